//! The terms that one word of a query stands for.

use foldhash::HashMap;

use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::Result;
use crate::index::{Snapshot, Term, Zone};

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
    /// The forms with the same lemma or stem, in each of the corpus's languages.
    pub fn of(snapshot: &Snapshot, form: &str, lang: Lang) -> Result<Self> {
        let (mut matches, mut prefixes) = (Self::default(), std::collections::BTreeSet::new());
        for counted_as in snapshot.languages()?.into_iter().chain([lang]) {
            for head in snapshot.lexicons.of(Some(counted_as)).heads(form).into_iter().chain([form.to_owned()]) {
                prefixes.extend([Some(counted_as), None].map(|label| Term::prefix(label, &head)));
            }
        }
        for (zone, prefix) in prefixes.iter().flat_map(|prefix| [(Zone::Text, prefix), (Zone::Title, prefix)]) {
            snapshot.each_term(
                zone,
                prefix,
                |_| true,
                |term, postings| {
                    let worth = if Term::parse(term).form == form { 1.0 } else { INFLECTED };
                    for posting in postings {
                        matches.weights.entry(posting.document).or_default()[zone as usize] +=
                            worth * f64::from(posting.count);
                    }
                    matches.terms.extend((zone == Zone::Text).then(|| term.to_owned()));
                },
            )?;
        }
        Ok(matches)
    }
}
