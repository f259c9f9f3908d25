//! From the words that a user typed to their types in the index.

use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::{Condition, Hits, Pattern, Snapshot, Subcorpus, TypeId, Within};
use crate::phrase::phrase;
use crate::text::paradigm::Cell;
use crate::text::{Label, Profile, Words, clean};

pub const MAX_QUERY_WORDS: usize = 100;

/// A query's cleaned text and its tokens, by the rules that cut the corpus.
pub fn analyse(query: &str, lang: Lang) -> Result<(String, Words)> {
    let text = clean(query);
    let words = Words::of(&text, Profile::of(Some(lang)));
    match words.tokens().len() {
        0 => Err(Failure::Usage("the query has no word or number in it".into())),
        count if count > MAX_QUERY_WORDS => Err(Failure::Usage(
            phrase!("the query has {count} words, over the limit of {MAX_QUERY_WORDS}", count, MAX_QUERY_WORDS).into(),
        )),
        _ => Ok((text, words)),
    }
}

/// How the words of a query are looked up.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub snapshot: &'a Snapshot,
    pub lang: Lang,
    /// Whether a word stands for all the forms of a lemma.
    pub by_lemma: bool,
    /// If it is given, a word is found only where it has this lemma.
    pub only_lemma: Option<&'a str>,
    /// The same for these parts of speech, and for this cell of its paradigm.
    pub only_parts_of_speech: &'a [String],
    pub only_cell: Option<Cell>,
}

impl<'a> Lookup<'a> {
    pub fn new(snapshot: &'a Snapshot, lang: Lang, by_lemma: bool) -> Self {
        Self { snapshot, lang, by_lemma, only_lemma: None, only_parts_of_speech: &[], only_cell: None }
    }

    /// The counted occurrences of one word, which is spelled as the dictionary has it.
    pub fn word(self, word: &str) -> Result<Pattern> {
        Ok(Pattern::new(vec![self.types(word)?], Within::CountedText))
    }

    /// The types of a form, or of a lemma. A word that is no lemma of the corpus stands for its own lemma.
    pub fn types(self, word: &str) -> Result<Vec<TypeId>> {
        let segments = &self.snapshot.segments;
        let found =
            if self.by_lemma { self.lemma_types(word)? } else { Condition::Form(word, self.lang).types(segments)? };
        let mut wanted = Vec::new();
        for id in found {
            let (term, Label { tag, part_of_speech }) = (segments.token_type(id)?.term, segments.label(id)?);
            let is_wanted = self.only_lemma.is_none_or(|only| only == term.head)
                && self.only_cell.is_none_or(|only| only == Cell::of(tag, term.form))
                && (self.only_parts_of_speech.is_empty()
                    || self.only_parts_of_speech.iter().any(|only| only == part_of_speech));
            wanted.extend(is_wanted.then_some(id));
        }
        Ok(wanted)
    }

    fn lemma_types(self, word: &str) -> Result<Vec<TypeId>> {
        let segments = &self.snapshot.segments;
        for lemma in [word.to_owned()].into_iter().chain(self.snapshot.heads(word, self.lang)?) {
            let found = Condition::Head(&lemma, self.lang).types(segments)?;
            let pattern = &Pattern::new(vec![found.clone()], Within::CountedText);
            if (Hits { segments, pattern, subcorpus: &Subcorpus::all() }).exist()? {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }
}
