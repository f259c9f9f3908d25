//! The two sides of a comparison, as lists of the same unit.

use std::path::Path;
use std::sync::Arc;

use super::CompareOptions;
use crate::corpus::Store;
use crate::dictionary::{Dictionaries, Dictionary, Listing, Sort, TopOptions, Unit};
use crate::document::Lang;
use crate::error::{Failure, Message, Result};
use crate::index::Snapshot;
use crate::lists::{Figure, List, ListReader};
use crate::text::{Lexicons, other_language};

pub enum Side {
    Corpus { name: String, snapshot: Box<Snapshot>, dictionary: Arc<Dictionary> },
    List(Box<List>),
}

impl Side {
    pub fn corpus(dir: &Path, name: String, lang: Option<&str>) -> Result<Self> {
        let snapshot = Box::new(Snapshot::open(dir)?);
        Ok(Self::Corpus { name, dictionary: Dictionaries::default().choose(&snapshot, lang)?, snapshot })
    }

    /// Opens the side that is compared, and returns it with the language that was asked for, or else with its own.
    pub fn subject(dir: &Path, options: &CompareOptions) -> Result<(Self, Lang)> {
        let subject = match options.subject.as_deref() {
            Some(list) if !Store::exists(list) => return subject_list(list, options),
            Some(other) => other,
            None => dir,
        };
        let name =
            std::path::absolute(subject).ok().and_then(|dir| Some(dir.file_name()?.to_string_lossy().into_owned()));
        let side = Self::corpus(subject, name.unwrap_or_else(|| "corpus".into()), options.lang.as_deref())?;
        let lang = if let Self::Corpus { dictionary, .. } = &side { dictionary.lang } else { Lang::PL };
        Ok((side, lang))
    }

    pub fn reference(path: &Path, lang: Lang, options: &CompareOptions) -> Result<Self> {
        if Store::exists(path) {
            return Self::corpus(path, path.display().to_string(), Some(lang.as_str()));
        }
        let reader = ListReader { lang, columns: options.columns.as_deref(), encoding: options.encoding.as_deref() };
        let mut list = reader.read(path)?;
        if let Some(total) = options.reference_total.map(|total| total as f64) {
            if list.figure != Figure::Counts || total < list.sum() {
                let has = if list.figure == Figure::Counts {
                    format!("counts that add up to {}", list.sum())
                } else {
                    "no counts".into()
                };
                let cause = format!("is the size of a list's text, but {} has {has}", list.name);
                return Err(Failure::Usage(Message::about("reference_total", cause)));
            }
            (list.total, list.is_cut) = (Some(total), total > list.sum());
        }
        Ok(Self::List(Box::new(list)))
    }

    pub fn holds_lemmas(&self) -> bool {
        matches!(self, Self::List(list) if list.holds_lemmas)
    }

    /// What gives forms their lemmas.
    pub fn lexicons(&self) -> Lexicons {
        if let Self::Corpus { snapshot, .. } = self { snapshot.lexicons.clone() } else { Lexicons::default() }
    }

    /// Adds to `notes` whatever it changes or doubts.
    pub fn list(&self, unit: Unit, context: &Context<'_>, notes: &mut Vec<String>) -> Result<List> {
        let mut list = match self {
            Self::Corpus { name, dictionary, .. } => return of_corpus(name, dictionary, unit, context.is_balanced),
            Self::List(list) => List::clone(list),
        };
        let (name, lang, lexicon) = (list.name.clone(), context.lang, context.lexicons.of(Some(context.lang)));
        if let Some(other) = other_language(&list.words, lang) {
            notes.push(format!("Warning: {name} seems to be in {other}, and not in {lang}."));
        }
        let mut entries: Vec<(String, f64)> = Vec::new();
        if let Some(endings) = &list.endings {
            let written = |(word, value): (&String, &f64)| (word.clone(), value - endings.get(word).unwrap_or(&0.0));
            entries.extend(list.words.iter().zip(&list.values).map(written).filter(|entry| entry.1 > 0.0));
            list.total = list.total.map(|total| total - endings.values().sum::<f64>());
        } else if unit == Unit::Lemma && !list.holds_lemmas {
            if !lexicon.has_lemmas() {
                return Err(lang.lacks_lexicon("lemmas"));
            }
            notes.push(format!("{name} holds forms; each was given its commonest lemma, without context."));
            entries.extend(list.words.iter().map(|form| lexicon.commonest_head(form)).zip(list.values.iter().copied()));
            list.is_summed = true;
        }
        if !entries.is_empty() {
            list.set_entries(entries, lang);
        }
        if unit == Unit::Form && list.holds_lemmas {
            notes.push(format!("Warning: {name} seems to hold lemmas, and is compared as forms."));
        }
        Ok(list)
    }
}

pub struct Context<'a> {
    pub lang: Lang,
    pub lexicons: &'a Lexicons,
    pub is_balanced: bool,
}

fn subject_list(path: &Path, options: &CompareOptions) -> Result<(Side, Lang)> {
    let read = |lang| {
        let reader = |columns| ListReader { lang, columns, encoding: options.encoding.as_deref() };
        if options.balanced {
            let list = reader(Some("word,balanced")).read(path)?;
            return Ok(List { figure: Figure::Rates, total: Some(1e6), ..list });
        }
        // `--columns` is for the references, and for a subject that cannot be read without it.
        reader(None)
            .read(path)
            .or_else(|failure| options.columns.as_deref().map_or(Err(failure), |given| reader(Some(given)).read(path)))
    };
    let mut lang = options.lang.as_deref().map_or(Ok(Lang::PL), Lang::from_option)?;
    let mut list = read(lang)?;
    if let Some(own) = other_language(&list.words, lang).filter(|_| options.lang.is_none()) {
        (lang, list) = (own, read(own)?);
    }
    Ok((Side::List(Box::new(list)), lang))
}

fn of_corpus(name: &str, dictionary: &Dictionary, unit: Unit, is_balanced: bool) -> Result<List> {
    let sort = if is_balanced { Sort::Balanced } else { Sort::Count };
    let listing = Listing::new(dictionary, &TopOptions { unit: Some(unit), sort, ..TopOptions::default() })?;
    let (words, table) = (&dictionary.words(unit)?.vocabulary.words, listing.table());
    Ok(List {
        name: name.to_owned(),
        words: listing.rows.iter().map(|row| words.get(row.item as usize).to_owned()).collect(),
        // In the balanced order, the word in the k-th place gets the k-th highest count.
        values: table.by_count.iter().map(|&item| table.figures[item as usize].count as f64).collect(),
        figure: if is_balanced { Figure::Rates } else { Figure::Counts },
        total: Some(table.totals.rate_base as f64),
        holds_lemmas: unit == Unit::Lemma,
        note: format!("a corpus, in {}", dictionary.lang),
        ..List::default()
    })
}
