//! Documents as numbers of terms, on their way into a segment.

use std::ops::Range;

use foldhash::HashMap;

use super::Zone;
use super::segment::Member;
use super::tokens::{address_words, has_own_spelling, marks_of, term_of};
use crate::corpus::Indexable;
use crate::document::Lang;
use crate::text::{Analyser, Strings, prefetch};

/// No term has this number. It stands between two paragraphs.
pub const GAP: u32 = 0;

const COUNTED: usize = Zone::ALL.len();

pub struct Draft {
    /// Each with the sign of its zone. One may be there twice.
    pub terms: Strings,
    /// Each term's number, with its marks.
    pub tokens: Vec<u32>,
    /// Where the tokens of each zone of each document start.
    pub starts: Vec<u32>,
    pub members: Vec<Member>,
    /// The paragraphs that count: their documents' numbers, their languages and their tokens.
    pub counted: Vec<(u32, Lang, Range<u32>)>,
    /// For each zone, and then for the words that count: the term of each of the analyser's numbers, so
    /// that a token costs no string.
    known: [Vec<u32>; COUNTED + 1],
    analyser_round: u32,
    spelled: HashMap<String, u32>,
}

impl Draft {
    /// With room for so many tokens.
    pub fn new(tokens: usize) -> Self {
        let (tokens, (starts, members, counted, known, spelled)) = (Vec::with_capacity(tokens), Default::default());
        Self { terms: [""].into_iter().collect(), tokens, starts, members, counted, known, analyser_round: 0, spelled }
    }

    pub fn add(&mut self, document: &Indexable, analyser: &mut Analyser) {
        let (title, address) = (document.title.as_deref().unwrap_or_default(), address_words(&document.url));
        let lengths = Zone::ALL.map(|zone| {
            self.starts.push(self.tokens.len() as u32);
            let mut add = |text: &str, lang, counts| self.add_paragraph(zone, text, lang, counts, analyser);
            let paragraphs = document.paragraphs.iter();
            match zone {
                Zone::Text => paragraphs.zip(&document.counts).map(|(p, &counts)| add(&p.text, p.lang, counts)).sum(),
                Zone::Title => add(title, document.lang, false),
                Zone::Headings => paragraphs.filter(|p| p.is_heading).map(|p| add(&p.text, p.lang, false)).sum(),
                Zone::Address => add(&address, document.lang, false),
            }
        });
        self.members.push(Member { id: document.id, lengths });
    }

    /// Returns the number of its tokens.
    fn add_paragraph(
        &mut self,
        zone: Zone,
        text: &str,
        lang: Option<Lang>,
        counts: bool,
        analyser: &mut Analyser,
    ) -> u32 {
        analyser.analyse(text, lang);
        if std::mem::replace(&mut self.analyser_round, analyser.round()) != analyser.round() {
            self.known.iter_mut().for_each(Vec::clear);
        }
        let (lang, start) = (lang.filter(|_| counts), self.tokens.len() as u32);
        let counted_as = lang.as_ref().map_or("", Lang::as_str);
        (0..analyser.settings.len()).filter_map(|at| self.known[COUNTED].get(analyser.number(at))).for_each(prefetch);
        for (at, (token, &setting)) in analyser.words.tokens().iter().zip(&analyser.settings).enumerate() {
            let (counts, number) = (lang.is_some() & token.is_word, analyser.number(at));
            let write = |into: &mut String| {
                into.push(zone.sign());
                term_of(analyser, text, at, counted_as).write(into);
            };
            let term = if counts && has_own_spelling(setting) {
                let mut term = String::new();
                write(&mut term);
                *self.spelled.entry(term).or_insert_with_key(|term| self.terms.push(term))
            } else {
                let known = &mut self.known[if counts { COUNTED } else { zone as usize }];
                if number >= known.len() {
                    known.resize(number + 1024, GAP);
                }
                if known[number] == GAP {
                    known[number] = self.terms.push_with(write);
                }
                known[number]
            };
            self.tokens.push(marks_of(setting).with(term));
        }
        let end = self.tokens.len() as u32;
        self.counted.extend(lang.map(|lang| (self.members.len() as u32, lang, start..end)));
        self.tokens.push(GAP);
        end - start
    }
}
