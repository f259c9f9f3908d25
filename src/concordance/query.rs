//! From the words that a user typed to the pattern that finds them.

use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::{Condition, Hits, Pattern, Snapshot, Subcorpus, TypeId, Within};
use crate::text::paradigm::Cell;
use crate::text::{Label, Profile, Words, clean};

pub const MAX_QUERY_WORDS: usize = 100;

/// A query's cleaned text and its tokens, by the rules that cut the corpus.
pub fn analyse(query: &str, lang: Lang) -> Result<(String, Words)> {
    let text = clean(query);
    let words = Words::of(&text, Profile::of(Some(lang)));
    match words.tokens().len() {
        0 => Err(Failure::Usage("the query has no word or number in it".into())),
        count if count > MAX_QUERY_WORDS => {
            Err(Failure::Usage(format!("the query has {count} words, over the limit of {MAX_QUERY_WORDS}").into()))
        }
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

    /// A phrase crosses only the punctuation that it has itself.
    pub fn phrase(self, text: &str, words: &Words) -> Result<Pattern> {
        if self.by_lemma && !self.snapshot.lexicons.of(Some(self.lang)).has_lemmas() {
            return Err(self.lang.lacks_lexicon("lemmas"));
        }
        let (literal, mut slots) = (|text: &str| Condition::Literal(text).types(&self.snapshot.segments), Vec::new());
        let mut last_end = None;
        for token in words.tokens() {
            let gap = &text[last_end.replace(token.span().end).unwrap_or(token.span().start)..token.span().start];
            for mark in gap.matches(|c| c != ' ') {
                slots.push(literal(mark)?);
            }
            slots.push(if token.is_word { self.types(words.form(token))? } else { literal(words.form(token))? });
        }
        // Numbers never count, so a query of numbers alone finds them in any text.
        Ok(Pattern::new(slots, if words.words().next().is_some() { Within::CountedText } else { Within::AllText }))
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
