//! One row of the dictionary, and its columns.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::options::Unit;
use crate::cells::{Column, columns};

/// One entry of the dictionary. It is serialised with the fields that its unit has.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// Its place in the chosen order, from 1, after the filters. Equal counts go in alphabetical order.
    pub rank: u64,
    /// The form, lemma, n-gram or letter, in lower case.
    pub word: String,
    /// Its occurrences.
    pub count: u64,
    /// Its occurrences in a million words; for letters, in a million letters or pairs.
    pub per_million: f64,
    /// log10 of `per_million`, plus 3.
    pub zipf: f64,
    /// The percentage of all occurrences that this entry and those above it make up.
    pub coverage: f64,
    /// The documents that have it.
    pub documents: u64,
    /// The sources that have it.
    pub sources: u64,
    /// Its `per_million` with every source given one vote.
    pub balanced: f64,
    /// Average reduced frequency: the count, less what comes in bursts. NaN if a file of the dictionary lacks it.
    pub arf: f64,
    /// Gries's deviation of proportions over the sources: 0 is even, and near 1 is in one place.
    pub dp: f64,
    /// Juilland's D over the sources: 1 is even, and 0 is in one place. `None` with one source.
    pub juilland_d: Option<f64>,
    /// Its most usual spelling away from the starts of sentences. For forms and lemmas.
    pub usual_case: Option<String>,
    /// How often it has a capital there, from 0 to 1. For forms and lemmas.
    pub capital_share: Option<f64>,
    /// Whether it is usually capitalised, and no common word. This and the next need a lexicon.
    pub is_name: Option<bool>,
    /// Whether the lexicon has it.
    pub in_lexicon: Option<bool>,
    /// A form's commonest lemma.
    pub lemma: Option<String>,
    /// The form with diacritics that this form probably stands for.
    pub variant_of: Option<String>,
    /// A lemma's part of speech.
    pub pos: Option<String>,
    pub(super) unit: Unit,
}

static COLUMNS: [Column<Entry>; 19] = columns! {
    Entry;
    rank: Whole,
    word: Text,
    count: Whole,
    per_million: Real,
    zipf: Real,
    coverage: Real,
    documents: Whole,
    sources: Whole,
    balanced: Real,
    arf: Real,
    dp: Real,
    juilland_d: Real,
    usual_case: Text,
    capital_share: Real,
    is_name: Flag,
    in_lexicon: Flag,
    lemma: Text,
    variant_of: Text,
    pos: Text,
};

pub fn columns(unit: Unit) -> impl Iterator<Item = &'static Column<Entry>> {
    let (figures, rest) = COLUMNS.split_at(12);
    let (traits, own) = match unit {
        Unit::Form => (&rest[..4], &rest[4..6]),
        Unit::Lemma => (&rest[..4], &rest[6..]),
        _ => (&rest[..0], &rest[..0]),
    };
    figures.iter().chain(traits).chain(own)
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(Some(columns(self.unit).count()))?;
        columns(self.unit).try_for_each(|column| fields.serialize_entry(column.name, &(column.cell)(self)))?;
        fields.end()
    }
}
