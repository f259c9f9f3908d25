//! How much of a text a list of words covers.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::dictionary::{Dictionaries, Listing, TopOptions, Unit, WordCount};
use crate::base::document::Lang;
use crate::base::error::{Failure, Message, Result};
use crate::base::phrase::phrase;
use crate::collect::build::{ExtractOptions, Extracted, ReadOptions, preview};
use crate::formats::lists::{ListReader, in_own_language};
use crate::language::lemmas::FormFacts;
use crate::language::setting::CaseShape;
use crate::language::tags::universal_tag;
use crate::language::{Alphabetical, Analyser, Lexicons};
use crate::store::index::Snapshot;

/// Which texts to measure, and against which words.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CoverageOptions {
    /// The texts. All of each is taken to be in the list's language.
    pub read: ReadOptions,
    /// The forms or lemmas that are known.
    pub top: TopOptions,
    /// A list that stands in for the corpus. Of `top`, only `lang`, `limit` and `unit` apply to it.
    pub subject: Option<PathBuf>,
    /// Take the words of this [subcorpus](crate::Corpus::subcorpus).
    pub conditions: Vec<String>,
}

/// How well a word list covers one text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Coverage {
    /// The text's address.
    pub url: String,
    /// Its words: those that are covered, the names, and those that are missing.
    pub words: u64,
    /// The words, names apart, that the list has.
    pub covered: u64,
    /// The words that are names.
    pub names: u64,
    /// `covered`, as a percentage of the words that are no names.
    pub percent: Option<f64>,
    /// The other words, the most frequent first.
    pub missing: Vec<WordCount>,
    /// Why the text has no words.
    pub reason: Option<String>,
}

struct KnownWords {
    lang: Lang,
    lexicons: Lexicons,
    unit: Unit,
    words: HashSet<String>,
}

#[derive(Default)]
struct WordUses {
    count: u64,
    /// The occurrences that are tagged as names.
    names: u64,
    telling: u64,
    capitals: u64,
    /// One of its forms, with that form's lemma.
    reading: (String, String),
}

pub fn coverage(
    dir: &std::path::Path,
    options: &CoverageOptions,
    visit: &mut dyn FnMut(Coverage) -> ControlFlow<()>,
) -> Result<()> {
    if !matches!(options.top.unit, None | Some(Unit::Form | Unit::Lemma)) {
        return Err(Failure::Usage("coverage is by forms or lemmas".into()));
    }
    let known = match &options.subject {
        Some(_) if options.top.balance_by.is_some() => {
            return Err(Failure::Usage("[[balance_by]] needs a corpus; a list has no documents".into()));
        }
        Some(list) => of_list(list, options)?,
        None => {
            let snapshot = Snapshot::open_part(dir, &options.conditions)?;
            let dictionary = Dictionaries::default().choose(&snapshot, options.top.lang.as_deref())?;
            let listing = Listing::with_fields(Some(&snapshot.store), &dictionary, &options.top)?;
            let words = listing.entries().map(|entry| entry.word).collect();
            KnownWords { lang: dictionary.lang, lexicons: snapshot.lexicons, unit: listing.unit, words }
        }
    };
    let read = ReadOptions { assume_lang: Some(known.lang.to_string()), ..options.read.clone() };
    let mut analyser = Analyser::new(known.lexicons.clone());
    preview(&ExtractOptions { read, ..ExtractOptions::default() }, &mut |text| {
        visit(measure(text, &known, &mut analyser))
    })
}

fn of_list(path: &std::path::Path, options: &CoverageOptions) -> Result<KnownWords> {
    let top = &options.top;
    let mut names = top.changed().into_iter().map(|(name, _)| name).chain(options.conditions.first().map(|_| "where"));
    if let Some(name) = names.find(|&name| name != "n") {
        return Err(Failure::Usage(Message::about(name, "needs a corpus, and does not apply to [[subject]]")));
    }
    let (list, lang) = in_own_language(top.lang.as_deref(), |lang| ListReader::new(lang).read_known_words(path))?;
    let lexicons = Lexicons::default();
    let unit = top.unit.unwrap_or(if list.holds_lemmas { Unit::Lemma } else { Unit::Form });
    if unit == Unit::Lemma && !lexicons.of(Some(lang)).has_lemmas() {
        return Err(lang.lacks_lexicon("lemmas"));
    }
    let mut limit = top.limit.unwrap_or(usize::MAX);
    if limit < list.words.len() && list.is_alphabetical(lang) {
        limit = list.words.len();
        top.notices
            .add(phrase!("The list is alphabetical and has no commonest words, so all of its words count as known."));
    }
    let mut words = HashSet::from_iter(list.words.into_iter().take(limit));
    if unit == Unit::Lemma {
        // A learner who knows the form `psy` is taken to know its lemma, `pies`.
        let heads = words.iter().map(|word| (word, lexicons.of(Some(lang)).heads(word)));
        let lemmas = Vec::from_iter(
            heads.filter(|(word, heads)| !heads.contains(word)).map(|(_, mut heads)| heads.swap_remove(0)),
        );
        words.extend(lemmas);
    }
    Ok(KnownWords { lang, lexicons, unit, words })
}

/// Measures one text. Names are recognised as the dictionary does it, by the lexicon or the tags, and by capitals.
fn measure(text: Extracted, known: &KnownWords, analyser: &mut Analyser) -> Coverage {
    let mut words: HashMap<String, WordUses> = HashMap::default();
    for paragraph in text.text.lines() {
        analyser.analyse(paragraph, Some(known.lang));
        for (at, token) in analyser.words.tokens().iter().enumerate().filter(|(_, token)| token.is_word) {
            let (form, lemma, setting) = (analyser.words.form(token), analyser.head(at), analyser.settings[at]);
            let word = if known.unit == Unit::Lemma { lemma } else { form };
            let uses = words
                .entry(word.to_owned())
                .or_insert_with(|| WordUses { reading: (form.into(), lemma.into()), ..WordUses::default() });
            uses.count += 1;
            uses.names += u64::from(universal_tag(analyser.label(analyser.analyses[at].label)) == "PROPN");
            uses.telling += u64::from(setting.tells_case);
            uses.capitals += u64::from(setting.tells_case && setting.shape != CaseShape::Lower);
        }
    }
    let (lexicon, alphabet) = (known.lexicons.of(Some(known.lang)), Alphabetical::new(known.lang));
    let mut coverage = Coverage { url: text.url, reason: text.reason, ..Coverage::default() };
    for (word, WordUses { count, names, telling, capitals, reading }) in words {
        coverage.words += count;
        let facts = match lexicon.has_tagger() && !lexicon.lists_names() {
            true => FormFacts { is_name: Some(2 * names > count), ..FormFacts::default() },
            false => lexicon.facts(&reading.0, &reading.1),
        };
        if lexicon.has_lemmas() && facts.is_name_with(capitals, telling) {
            coverage.names += count;
        } else if known.words.contains(&word) {
            coverage.covered += count;
        } else {
            coverage.missing.push(WordCount { word, count });
        }
    }
    coverage.missing.sort_by_cached_key(|missing| (Reverse(missing.count), alphabet.key(&missing.word)));
    let others = coverage.words - coverage.names;
    coverage.percent = (others > 0).then(|| 100.0 * coverage.covered as f64 / others as f64);
    coverage
}
