//! Counts and measures, read off the postings.
//!
//! A [`Dictionary`] is one language of one snapshot: its forms and lemmas with their figures, and its
//! running text as numbers. It is computed once and cached. A [`Listing`] is the part of it that
//! a caller asked for; n-grams, letters and single sources are counted from the running text on demand.

mod article;
mod collocations;
mod entry;
mod examples;
pub mod file;
mod filter;
mod grams;
mod letters;
mod listing;
mod measures;
mod options;
mod spelling;
mod suggest;
mod table;
mod text;
mod vocabulary;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

pub use article::{Article, SourceCount, WordCount, WordOptions, article};
pub use collocations::{Collocation, reflexive_verbs};
pub use entry::{Entry, columns};
pub use examples::{Example, examples};
pub use listing::Listing;
pub use options::{Sort, TopOptions, Unit};
pub use suggest::{SuggestOptions, Suggestion, correction, suggest};

use crate::corpus::{Described, DocumentId};
use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::{Arrays, Cache, Census, Running, Segments, Snapshot};
use crate::text::{Alphabetical, Lexicons};
use table::Table;
use text::{Part, Text};
use vocabulary::{Numbered, Reading, Vocabulary};

pub struct Dictionary {
    pub lang: Lang,
    pub forms: Words,
    /// Empty without a lexicon.
    pub lemmas: Words,
    /// By symbol of the text.
    readings: Vec<Reading>,
    pub text: Text,
}

pub struct Words {
    pub vocabulary: Vocabulary,
    pub table: Table,
}

#[derive(Debug, Clone, Copy)]
pub struct Size {
    pub lang: Lang,
    pub words: u64,
    pub distinct_words: u64,
}

/// The dictionaries of one snapshot that have been read so far.
#[derive(Default)]
pub struct Dictionaries(Mutex<BTreeMap<Lang, Arc<Dictionary>>>);

/// The numbers of the cache's arrays.
const SIZE: usize = 0;
const PARTS: usize = 1;
const SOURCES: usize = 2;
const READINGS: usize = 4;
const SYMBOLS: usize = 5;
const FORMS: usize = 6;
const LEMMAS: usize = FORMS + Vocabulary::ARRAYS + Table::ARRAYS;

fn cache_name(lang: Lang) -> String {
    format!("{lang}.words")
}

impl Dictionaries {
    /// The languages that have words, the largest first.
    pub fn sizes(&self, snapshot: &Snapshot) -> Result<Vec<Size>> {
        let cached = |lang| Cache::open(&snapshot.segments, &cache_name(lang))?.array(SIZE)?.try_into().ok();
        let known = Vec::from_iter(snapshot.languages().into_iter().map(|lang| (lang, cached(lang))));
        let missing = Vec::from_iter(known.iter().filter(|known| known.1.is_none()).map(|known| known.0));
        let (made, mut sizes) = (self.of_all(snapshot, &missing)?, Vec::new());
        for (lang, size) in known {
            let [words, distinct_words] = size.unwrap_or_else(|| made[&lang].forms.size());
            sizes.extend((words > 0).then_some(Size { lang, words, distinct_words }));
        }
        sizes.sort_by_key(|size| (Reverse(size.words), size.lang));
        Ok(sizes)
    }

    /// The language that was asked for, or else the largest.
    pub fn language(&self, snapshot: &Snapshot, asked: Option<&str>) -> Result<Lang> {
        let (asked, sizes) = (asked.map(Lang::from_option).transpose()?, self.sizes(snapshot)?);
        sizes.iter().map(|size| size.lang).find(|&lang| asked.is_none_or(|asked| asked == lang)).ok_or_else(|| {
            let known: Vec<&str> = sizes.iter().map(|size| size.lang.as_str()).collect();
            Failure::NoWords(match asked {
                Some(lang) if !known.is_empty() => {
                    format!("the corpus has no words in {lang}, only in {}", known.join(", "))
                }
                _ => "the corpus has no words yet; `freqdict status` shows what was skipped, and why".into(),
            })
        })
    }

    /// The same, without computing a dictionary where the answer is plain, as each checkpoint of a running build would need.
    pub fn language_of_queries(&self, snapshot: &Snapshot, asked: Option<&str>) -> Result<Lang> {
        match (asked.map(Lang::from_option).transpose()?, &snapshot.languages()[..]) {
            // Before a build's first checkpoint, a query finds nothing, which is no error.
            (asked, []) => Ok(asked.unwrap_or(Lang::PL)),
            (None, &[only]) => Ok(only),
            (Some(lang), languages) if languages.contains(&lang) => Ok(lang),
            _ => self.language(snapshot, asked),
        }
    }

    pub fn choose(&self, snapshot: &Snapshot, asked: Option<&str>) -> Result<Arc<Dictionary>> {
        self.of(snapshot, self.language(snapshot, asked)?)
    }

    pub fn of(&self, snapshot: &Snapshot, lang: Lang) -> Result<Arc<Dictionary>> {
        Ok(self.of_all(snapshot, &[lang])?[&lang].clone())
    }

    /// Returns all that are loaded, which include these.
    fn of_all(&self, snapshot: &Snapshot, languages: &[Lang]) -> Result<BTreeMap<Lang, Arc<Dictionary>>> {
        let (Snapshot { segments, lexicons, .. }, mut missing) = (snapshot, Vec::new());
        let mut loaded = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for &lang in languages {
            match loaded.get(&lang).cloned().or_else(|| Dictionary::load(segments, lang).map(Arc::new)) {
                Some(dictionary) => drop(loaded.insert(lang, dictionary)),
                None => missing.push(lang),
            }
        }
        if !missing.is_empty() {
            let in_order = snapshot.store.documents_in_order()?;
            let compute =
                |&lang: &Lang| Ok((lang, Arc::new(Dictionary::compute(segments, &in_order, lang, lexicons)?)));
            loaded.extend(missing.par_iter().with_max_len(1).map(compute).collect::<Result<Vec<_>>>()?);
        }
        Ok(loaded.clone())
    }
}

impl Words {
    fn size(&self) -> [u64; 2] {
        [self.table.totals[0], self.table.by_count.len() as u64]
    }

    pub fn count(&self, word: usize) -> u64 {
        self.table.figures[word].count
    }
}

impl Dictionary {
    fn compute(segments: &Arc<Segments>, in_order: &[Described], lang: Lang, lexicons: &Lexicons) -> Result<Self> {
        let Census { terms, uses, symbols, runs, running } = Census::of(segments, lang)?;
        let text = Text::new(in_order, running, runs);
        let (readings, [forms, lemmas]) =
            Numbered::new(&terms, &symbols, &uses, lang, lexicons.of(Some(lang))).describe();
        drop((terms, uses, symbols));
        let words = |vocabulary: Vocabulary, item: fn(&Reading) -> u32| {
            if vocabulary.words.len() == 0 {
                return Ok(Words { vocabulary, table: Table::default() });
            }
            let (items, mut counts) = (Vec::from_iter(readings.iter().map(item)), vec![0; vocabulary.words.len()]);
            readings.iter().zip(&items).for_each(|(reading, &item)| counts[item as usize] += reading.count);
            Table::of_counts(&text, &text.parts, &items, &counts).map(|table| Words { vocabulary, table })
        };
        let (forms, lemmas) =
            rayon::join(|| words(forms, |reading| reading.form), || words(lemmas, |reading| reading.lemma));
        let dictionary = Self { lang, forms: forms?, lemmas: lemmas?, readings, text };
        dictionary.store(segments);
        Ok(dictionary)
    }

    fn store(&self, segments: &Segments) {
        let (size, mut arrays) = (self.forms.size(), Arrays::default());
        arrays.add(&size);
        arrays.add(&self.text.parts);
        arrays.add_strings(&self.text.sources);
        arrays.add(&self.readings);
        arrays.add(&self.text.running.symbols);
        for words in [&self.forms, &self.lemmas] {
            words.vocabulary.store(&mut arrays);
            words.table.store(&mut arrays);
        }
        arrays.store(segments, &cache_name(self.lang));
    }

    fn load(segments: &Arc<Segments>, lang: Lang) -> Option<Self> {
        let cache = Cache::open(segments, &cache_name(lang))?;
        let words = |first| {
            let (vocabulary, table) =
                rayon::join(|| Vocabulary::load(&cache, first), || Table::load(&cache, first + Vocabulary::ARRAYS));
            Some(Words { vocabulary: vocabulary?, table: table? })
        };
        let (forms, (lemmas, readings, symbols)) =
            rayon::join(|| words(FORMS), || (words(LEMMAS), cache.array(READINGS), cache.array(SYMBOLS)));
        let text = Text {
            parts: cache.array(PARTS)?,
            sources: cache.strings(SOURCES)?,
            running: Running::new(segments, symbols?),
        };
        Some(Self { lang, forms: forms?, lemmas: lemmas?, readings: readings?, text })
    }

    pub fn has_lexicon(&self) -> bool {
        self.lemmas.vocabulary.words.len() > 0
    }

    fn need_lexicon(&self, for_what: &str) -> Result<()> {
        if self.has_lexicon() { Ok(()) } else { Err(self.lang.lacks_lexicon(for_what)) }
    }

    /// The lemmas, or for any other unit the forms.
    pub fn words(&self, unit: Unit) -> Result<&Words> {
        if unit == Unit::Lemma { self.need_lexicon("lemmas").map(|()| &self.lemmas) } else { Ok(&self.forms) }
    }

    pub fn find(&self, unit: Unit, word: &str) -> Option<usize> {
        self.words(unit).ok()?.vocabulary.find(word, &Alphabetical::new(self.lang))
    }

    /// The lemma, or for any other unit the form, that each symbol of the text stands for.
    pub fn items(&self, unit: Unit) -> Vec<u32> {
        self.readings.iter().map(|reading| if unit == Unit::Lemma { reading.lemma } else { reading.form }).collect()
    }

    /// Visits each of the documents with its forms or lemmas, in the order of the text.
    pub fn each_document(
        &self,
        parts: &[Part],
        unit: Unit,
        mut visit: impl FnMut(DocumentId, &[u32]) -> Result<()>,
    ) -> Result<()> {
        let (items, mut visited) = (self.items(unit), Ok(()));
        self.text.each(parts, |start, symbols| {
            if visited.is_ok() {
                let words: Vec<u32> = table::words(symbols).map(|symbol| items[symbol as usize]).collect();
                visited = visit(parts[start.document as usize].run.id, &words);
            }
        })?;
        visited
    }

    /// The documents of these sources; with none, all.
    fn parts(&self, sources: &[String]) -> Result<Vec<Part>> {
        let names = &self.text.sources;
        let number = |source: &String| {
            let source = crate::text::clean(source);
            names.iter().position(|name| name == source).ok_or_else(|| {
                let some = names.iter().take(5).collect::<Vec<_>>().join(", ");
                Failure::Usage(format!(
                    "no source {source:?} has words in {}; {} do, such as {some}",
                    self.lang,
                    names.len()
                ))
            })
        };
        let wanted = sources.iter().map(number).collect::<Result<Vec<_>>>()?;
        let is_wanted = |part: &Part| wanted.is_empty() || wanted.contains(&(part.source as usize));
        Ok(self.text.parts.iter().copied().filter(is_wanted).collect())
    }
}
