//! A dictionary beside reference lists: how alike they are, and where they differ.
//!
//! Each `ComparedSource` becomes a list of forms or of lemmas. A `ListPair` joins two of them, and the summary, the
//! word table and the report are all read from the pairs.

mod cautions;
mod choosing;
mod conventions;
mod keywords;
pub mod measures;
pub mod pair;
mod references;
mod sides;
mod testing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use cautions::{cautions, short_name};
pub use keywords::{Keyness, Keyword, KeywordOptions, Keywords, Reference, keywords};
pub use sides::{ComparedSource, of_listing};

use crate::analysis::dictionary::{TopOptions, Unit};
use crate::base::document::Lang;
use crate::base::error::{Failure, Message, Result};
use crate::base::names::{Named, choice};
use crate::base::phrase::{Phrase, phrase};
use crate::base::ui_language::UiLanguage;
use crate::formats::lists::ValueKind;
use crate::language::Language;
use choosing::ComparedUnit;
use pair::{JoinedWord, ListPair};
use sides::SideSettings;

const DEPTHS: [usize; 4] = [10, 100, 1000, 10_000];
/// The highest false discovery rate of a keyword, by default.
const USUAL_MAX_Q: f64 = 0.05;
/// The words in each list of keywords.
pub const KEYWORDS: usize = 25;

/// What to compare.
#[derive(Debug, Clone, Args, Deserialize)]
#[non_exhaustive]
pub struct CompareOptions {
    /// Word lists, names of built-in lists, or folders of other corpora; by default, the language's general list.
    #[arg(value_name = "REFERENCE")]
    pub references: Vec<PathBuf>,
    /// A list that stands in for the corpus.
    #[arg(long, value_name = "LIST")]
    pub subject: Option<PathBuf>,
    /// The language; by default the corpus's largest, or the one that a subject seems to be in.
    #[arg(long)]
    pub lang: Option<String>,
    /// How many words make the top of a list.
    #[arg(long, value_name = "N", default_value_t = CompareOptions::default().top)]
    pub top: usize,
    /// The references' columns of words and counts, by name or by number from 1.
    #[arg(long, value_name = "WORD,COUNT")]
    pub columns: Option<String>,
    /// The encoding of the lists; by default it is detected.
    #[arg(long, value_name = "E")]
    pub encoding: Option<String>,
    /// Where to write a report: Markdown if the name ends in `.md`, and else HTML.
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// The report's language; English by default.
    #[arg(long, value_parser = ["en", "pl"])]
    pub report_lang: Option<String>,
    /// Write each of the report's charts and tables into a folder.
    #[arg(long, value_name = "DIR")]
    pub figures: Option<PathBuf>,
    /// Write the table of all words, as CSV, TSV, JSON Lines, Parquet or XLSX.
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Any unit but tags and letters; by default, lemmas where either side is a list of them, with their parts of speech
    /// where both have those, and for a list of phrases, n-grams of its own lengths.
    #[arg(long, value_parser = choice(Unit::NAMES))]
    pub unit: Option<Unit>,
    /// Give every source one vote: on both sides, compare the mean of a word's rates over the sources.
    #[arg(long)]
    pub balanced: bool,
    /// The number of words in the text of the one reference, if its list is cut.
    #[arg(long, value_name = "N")]
    pub reference_total: Option<u64>,
    /// The highest q, or false discovery rate, of a word that is named as commoner or rarer; 1 also names what may be chance.
    #[arg(long, value_name = "Q", default_value_t = USUAL_MAX_Q)]
    pub max_q: f64,
    /// Compare only this [subcorpus](crate::Corpus::subcorpus) of the subject.
    #[arg(skip)]
    #[serde(skip)]
    pub conditions: Vec<String>,
    /// Compare only the entries that pass these filters. Its language, unit, order and limit have no effect.
    #[arg(skip)]
    #[serde(skip)]
    pub filters: TopOptions,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self {
            references: Vec::new(),
            subject: None,
            lang: None,
            top: 60,
            columns: None,
            encoding: None,
            report: None,
            report_lang: None,
            figures: None,
            out: None,
            unit: None,
            balanced: false,
            reference_total: None,
            max_q: USUAL_MAX_Q,
            conditions: Vec::new(),
            filters: TopOptions::default(),
        }
    }
}

/// The subject beside one reference.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// The reference, as it was named.
    pub reference: String,
    /// What was compared: `form` or `lemma`.
    pub unit: String,
    /// Whether each part of speech of a lemma was compared apart. The lists of words here then write a lemma that has
    /// several as `piec (verb)`.
    pub by_pos: bool,
    /// The reference's distinct words, after lower-casing and merging.
    pub entries: u64,
    /// The sum of its counts, if it has any.
    #[serde(serialize_with = "whole_if_it_is")]
    pub total: Option<f64>,
    /// The words that both have.
    pub shared: u64,
    /// The words that both have in their top, which is no deeper than the shorter list.
    pub top_overlap: u64,
    /// Spearman's rho over the shared words.
    pub spearman: Option<f64>,
    /// Rank-biased overlap, extrapolated, with p = 0.9.
    pub rbo: f64,
    /// Jensen-Shannon divergence in bits, if both have counts or rates.
    pub js_divergence: Option<f64>,
    /// The words that both have in their top, by depth, as far as both lists reach.
    pub overlaps: BTreeMap<usize, u64>,
    /// The percentage of the subject's occurrences whose word the reference lists.
    pub subject_covered: Option<f64>,
    /// The percentage of the reference's listed occurrences whose word the subject has.
    pub reference_covered: Option<f64>,
    /// The words that the subject most clearly uses more.
    pub over_used: Vec<String>,
    /// The words that the subject most clearly uses less than the reference.
    pub under_used: Vec<String>,
    /// The subject's commonest words that the reference would be expected to list, and does not.
    pub only_in_subject: Vec<String>,
    /// The reference's commonest words that the subject would be expected to have, and does not.
    pub only_in_reference: Vec<String>,
    /// How the lists were read, and what to beware of.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// The notes that the report does not print itself, as phrases for a front end to put into its own words.
    #[serde(skip)]
    pub(crate) phrases: Vec<Phrase>,
}

fn whole_if_it_is<S: serde::Serializer>(total: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *total {
        Some(total) if total == total as u64 as f64 => serializer.serialize_u64(total as u64),
        other => other.serialize(serializer),
    }
}

/// The subject beside each reference: the summary, and the joined lists that it was made from.
pub struct ComparisonRun {
    pub subject: ComparedSource,
    pub lang: Lang,
    pub compared: Vec<(Comparison, ListPair)>,
}

pub fn compare(dir: &Path, options: &CompareOptions) -> Result<ComparisonRun> {
    check(options)?;
    let (subject, lang) = ComparedSource::subject(dir, options)?;
    let mut references = options.references.clone();
    if references.is_empty() {
        let has_lemmas = options.unit == Some(Unit::Lemma) || subject.holds_lemmas();
        let lacking = || Failure::Usage(phrase!("there is no built-in list for {lang}; name a reference", lang).into());
        references.push(Language::of(lang).general_list(has_lemmas).ok_or_else(lacking)?.into());
    }
    let lexicons = subject.lexicons();
    let context =
        SideSettings { lang, lexicons: &lexicons, corpus: subject.dictionary(), is_balanced: options.balanced };
    let mut compared = Vec::new();
    for path in &references {
        let reference = ComparedSource::reference(path, lang, options)?;
        let mut notes = Vec::from_iter(
            described(&subject).filter(|_| compared.is_empty()).into_iter().chain(described(&reference)),
        );
        let has_lemmas = [&subject, &reference].map(ComparedSource::holds_lemmas);
        let is_lemma = has_lemmas == [true; 2] || (has_lemmas.contains(&true) && lexicons.of(Some(lang)).has_lemmas());
        let untagged = [&subject, &reference].into_iter().position(|side| !side.has_parts_of_speech());
        let unit = match (options.unit, untagged) {
            (Some(Unit::LemmaPos), Some(side)) => {
                let cause = format!(
                    "cannot be lemma-pos: the {} does not count lemmas by their parts of speech",
                    ["subject", "reference"][side]
                );
                return Err(Failure::Usage(Message::about("unit", cause)));
            }
            (Some(unit), _) => unit,
            (None, None) if is_lemma => Unit::LemmaPos,
            (None, _) => {
                if is_lemma {
                    Unit::Lemma
                } else {
                    Unit::Form
                }
            }
        };
        let (sides, filters) =
            ([&subject, &reference], TopOptions { limit: None, sort: Default::default(), ..options.filters.clone() });
        let counted = ComparedUnit::of(sides, unit);
        let lists = counted.lists(sides, &filters, &context, &mut notes)?;
        if let Some((phrases, words)) =
            lists.iter().find(|list| list.holds_phrases).zip(lists.iter().find(|list| !list.holds_phrases))
        {
            let cause = phrase!(
                "{phrases} lists phrases, and {words} single words",
                phrases = phrases.name,
                words = words.name
            );
            return Err(Failure::Usage(cause.into()));
        }
        if unit == Unit::LemmaPos && options.unit.is_none() {
            notes.push(
                "Words were matched by lemma and part of speech; [[unit=lemma]] matches by the lemma alone.".into(),
            );
        }
        let mut pair = ListPair::new(lists, lang, lexicons.of(Some(lang)))?;
        counted.test(sides, &mut pair, options, &mut notes)?;
        compared.push((summary(&pair, &reference, unit, options.top, notes), pair));
    }
    Ok(ComparisonRun { subject, lang, compared })
}

fn check(options: &CompareOptions) -> Result<()> {
    let usage = |setting, cause: &'static str| Err(Failure::Usage(Message::about(setting, cause)));
    crate::formats::extract::check_encoding(options.encoding.as_deref())?;
    UiLanguage::named(options.report_lang.as_deref())?;
    crate::analysis::statistics::check_max_q(options.max_q)?;
    match () {
        _ if options.top == 0 => usage("top", "needs a number above 0"),
        _ if matches!(options.unit, Some(Unit::Tag | Unit::Letter | Unit::LetterPair)) => {
            Err(Failure::Usage("lists are compared by words or phrases, and not by tags or letters".into()))
        }
        _ if options.reference_total.is_some() && options.references.len() != 1 => {
            usage("reference_total", "is for one reference")
        }
        _ => Ok(()),
    }
}

fn described(side: &ComparedSource) -> Option<Phrase> {
    let ComparedSource::List(list) = side else { return None };
    let unit = if list.holds_phrases {
        "phrases"
    } else if list.holds_lemmas {
        "lemmas"
    } else {
        "forms"
    };
    Some(phrase!(
        "{name}: {count} entries, taken for {unit}; {note}.",
        name = list.name,
        count = list.words.len(),
        unit = Phrase::from(unit),
        note = list.note
    ))
}

fn summary(pair: &ListPair, reference: &ComparedSource, unit: Unit, top: usize, notes: Vec<Phrase>) -> Comparison {
    let as_read = if let ComparedSource::List(list) = reference { list } else { &pair.lists[1] };
    let words = |words: Vec<&JoinedWord>| words.into_iter().map(|word| word.label.clone()).collect();
    let depths = DEPTHS.into_iter().chain([top]).filter(|&depth| depth <= pair.depth());
    Comparison {
        reference: as_read.name.clone(),
        unit: if unit == Unit::LemmaPos { Unit::Lemma } else { unit }.name().into(),
        by_pos: unit == Unit::LemmaPos,
        entries: as_read.words.len() as u64,
        total: (as_read.figure == ValueKind::Counts).then(|| as_read.sum()),
        shared: pair.shared().count() as u64,
        // Beyond the end of the shorter list, the longer one would have a wider top.
        top_overlap: pair.overlap(top.min(pair.depth())),
        spearman: pair.spearman(),
        rbo: pair.rank_biased_overlap(),
        js_divergence: pair.js_divergence(),
        overlaps: depths.map(|depth| (depth, pair.overlap(depth))).collect(),
        subject_covered: pair.covered(0),
        reference_covered: pair.covered(1),
        over_used: words(pair.keywords(0, KEYWORDS)),
        under_used: words(pair.keywords(1, KEYWORDS)),
        only_in_subject: words(pair.only_in(0, KEYWORDS)),
        only_in_reference: words(pair.only_in(1, KEYWORDS)),
        notes: [Phrase::to_strings(&notes), cautions(pair, UiLanguage::English)].concat(),
        phrases: notes,
    }
}
