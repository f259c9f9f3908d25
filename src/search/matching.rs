//! The terms that one word of a query stands for.

use foldhash::HashMap;

use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::Result;
use crate::index::{Snapshot, Zone, term};
use crate::text::Profile;

/// What another form with the same stem is worth, beside the form as typed. A power of two, so
/// that sums do not depend on the order of the postings.
const INFLECTED: f64 = 0.5;

#[derive(Default)]
pub struct Matches {
    /// The matching terms of the text.
    pub terms: Vec<String>,
    /// For each document, the weighted occurrences in each [`Zone`].
    pub weights: HashMap<DocumentId, [f64; 2]>,
}

impl Matches {
    /// The form itself in every language, and the forms with its stem in the query's.
    pub fn of(snapshot: &Snapshot, form: &str, lang: Lang) -> Result<Self> {
        let stemmer = Profile::stemmer(lang).filter(|_| !form.contains(|c: char| c.is_numeric()));
        let stem =
            |form: &str| stemmer.as_ref().map_or_else(|| form.to_owned(), |stemmer| stemmer.stem(form).into_owned());
        let wanted = stem(form);
        // A stemmer may rewrite the stem's last letter, so the search for forms starts before it.
        let shared = form.chars().zip(wanted.chars()).take_while(|(a, b)| a == b).count();
        let start: String = form.chars().take(shared.saturating_sub(1).max(2)).collect();

        let mut matches = Self::default();
        let counted = snapshot.languages()?.into_iter().map(|lang| (Zone::Text, Some(lang)));
        for (zone, counted_as) in counted.chain([(Zone::Text, None), (Zone::Title, None)]) {
            let (exact, label) = (term(counted_as, form), term(counted_as, "").len());
            let inflects = stemmer.is_some() && counted_as.is_none_or(|other| other == lang);
            let prefix = if inflects { term(counted_as, &start) } else { exact.clone() };
            let is_match = |term: &str| term == exact || (inflects && stem(&term[label..]) == wanted);
            snapshot.each_term(zone, &prefix, is_match, |term, postings| {
                let worth = if term == exact { 1.0 } else { INFLECTED };
                for posting in postings {
                    matches.weights.entry(posting.document).or_default()[zone as usize] +=
                        worth * f64::from(posting.count);
                }
                matches.terms.extend((zone == Zone::Text).then(|| term.to_owned()));
            })?;
        }
        Ok(matches)
    }
}
