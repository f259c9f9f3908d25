//! The subcorpus that a request is about. It is in the address, as `where` and `source`.

use std::sync::Arc;

use itertools::Itertools;

use super::App;
use super::params::RequestParams;
use crate::{Corpus, Error};

/// The condition that a field has one of these values, whatever signs they hold.
pub fn one_of(field: &str, values: &[&str]) -> String {
    let is_plain = |value: &&str| !value.contains(['|', '=', '"', '\'']);
    match values {
        [value] if !value.starts_with('=') => format!("{field}={value}"),
        _ if values.iter().all(is_plain) => format!("{field}={}", values.join("|")),
        _ => format!("{field}~^(?:{})$", values.iter().map(|value| regex::escape(value)).join("|")),
    }
}

pub fn conditions(params: &RequestParams) -> Vec<String> {
    let sources = Vec::from_iter(params.all("source"));
    params.all("where").map(str::to_owned).chain((!sources.is_empty()).then(|| one_of("source", &sources))).collect()
}

impl App {
    pub(super) fn corpus_of(&self, params: &RequestParams) -> Result<Arc<Corpus>, Error> {
        self.corpus.part(conditions(params))
    }
}
