//! Finds the terms in a dictionary's running text, and gives the same key to all the inflections of one.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::Dictionary;
use super::text::BREAK;
use super::vocabulary::SymbolEntries;
use crate::language::Profile;
use crate::language::tags::TagScheme;
use crate::language::terms::{CitationForms, LENGTHS, PhraseRole, Phrases, TaggedWord, TermWord};

/// A term's words in their dictionary form, as numbers of [`TermFinder::words`]. A shorter term is filled up with [`NONE`].
pub type TermKey = [u32; *LENGTHS.end()];
pub const NONE: u32 = u32::MAX;

pub struct TermKeyPart {
    pub spelled: String,
    pub lemma: u32,
    /// Its nominative plural, if it is an adjective or a noun that has one in the corpus.
    pub plural: Option<String>,
}

pub struct FoundTerm {
    pub key: TermKey,
    /// The number of words before it in its document.
    pub offset: u32,
    /// A bit for each of its words that changes with its noun, that one included.
    pub inflected: u16,
    pub is_plural: bool,
    /// The lemmas of the words before and after it, if those could belong to a longer term. Else [`NONE`].
    pub neighbours: [u32; 2],
}

/// The ways in which a word may stand in a key: with one of three endings of an adjective, as an adjective in the plural, or
/// unchanged.
const SHAPES: usize = 5;
const PLURAL: usize = 3;
const UNCHANGED: usize = 4;

pub struct TermFinder<'a> {
    dictionary: &'a Dictionary,
    scheme: TagScheme,
    /// It is empty for Polish tags, from which the forms can be made.
    citation_forms: CitationForms<'a>,
    /// The role that each symbol of the text can have in a term.
    roles: Vec<TermWord>,
    shapes: Vec<[u32; SHAPES]>,
    /// The commonest nominative plural of each noun that has one and does not name men, by the number of its lemma.
    plurals: HashMap<u32, &'a str>,
    plural_lemmas: HashSet<u32>,
    pub words: Vec<TermKeyPart>,
    numbers: HashMap<String, u32>,
}

impl<'a> TermFinder<'a> {
    pub fn new(dictionary: &'a Dictionary) -> Self {
        let profile = Profile::of(Some(dictionary.lang));
        let scheme = TagScheme::of(dictionary.lang, dictionary.labels.tags.iter());
        let role = |reading: &SymbolEntries| {
            if reading.count > 0 {
                TermWord::of(&tagged(dictionary, reading), scheme, profile)
            } else {
                TermWord::default()
            }
        };
        let roles = Vec::from_iter(dictionary.readings.iter().map(role));
        let universal = dictionary.readings.iter().zip(&roles).filter(|_| scheme == TagScheme::Universal);
        let citation_forms =
            CitationForms::new(universal.map(|(reading, &role)| (tagged(dictionary, reading), role, reading.count)));
        let mut nouns = Vec::from_iter(
            dictionary
                .readings
                .iter()
                .zip(&roles)
                .filter(|(_, role)| scheme == TagScheme::Nkjp && role.is_listed_plural())
                .map(|(reading, _)| reading),
        );
        nouns.sort_by_key(|reading| reading.count);
        let plurals =
            HashMap::from_iter(nouns.into_iter().map(|reading| (reading.lemma, tagged(dictionary, reading).form)));
        // A noun that does not inflect, such as `euro`, is its own plural too, so the noun must also be mostly plural.
        let mut leads = HashMap::<u32, i64>::default();
        for (reading, role) in dictionary.readings.iter().zip(&roles).filter(|(_, role)| role.role == PhraseRole::Noun)
        {
            *leads.entry(reading.lemma).or_default() += reading.count as i64 * if role.is_plural() { 1 } else { -1 };
        }
        let is_own_plural = |(&lemma, &form): (&u32, &&str)| {
            (dictionary.lemmas.vocabulary.words.get(lemma as usize) == form && leads[&lemma] > 0).then_some(lemma)
        };
        let plural_lemmas = plurals.iter().filter_map(is_own_plural).collect();
        Self {
            dictionary,
            scheme,
            citation_forms,
            shapes: vec![[NONE; SHAPES]; roles.len()],
            roles,
            plurals,
            plural_lemmas,
            words: Vec::new(),
            numbers: HashMap::default(),
        }
    }

    /// Visits the terms of one document.
    pub fn each(&mut self, symbols: &[u32], mut visit: impl FnMut(FoundTerm)) {
        let (mut phrases, mut roles, mut offset) = (Phrases::new(self.scheme), Vec::new(), 0);
        for run in symbols.split(|&symbol| symbol == BREAK) {
            roles.clear();
            roles.extend(run.iter().map(|&symbol| self.roles[symbol as usize]));
            phrases.each(&roles, |term| {
                let (noun, mut key) = (roles[term.head], [NONE; _]);
                let shape = if noun.is_plural() && self.has_no_singular(run[term.head]) {
                    PLURAL
                } else {
                    noun.adjective_ending()
                };
                for (slot, at) in key.iter_mut().zip(term.words.clone()) {
                    *slot = self.word(run[at], if term.inflects(at, &roles) { shape } else { UNCHANGED }, noun);
                }
                let neighbour = |at: usize| match roles.get(at).map(|word| word.role) {
                    Some(PhraseRole::Noun | PhraseRole::Adjective | PhraseRole::Preposition) => {
                        self.dictionary.readings[run[at] as usize].lemma
                    }
                    _ => NONE,
                };
                visit(FoundTerm {
                    key,
                    offset: offset + term.words.start as u32,
                    inflected: (0..)
                        .zip(term.words.clone())
                        .map(|(bit, at)| u16::from(term.inflects(at, &roles)) << bit)
                        .sum(),
                    is_plural: noun.is_plural() && !noun.is_of_men(),
                    neighbours: [neighbour(term.words.start.wrapping_sub(1)), neighbour(term.words.end)],
                });
            });
            offset += run.len() as u32;
        }
    }

    /// Whether a noun's lemma is itself a plural, as `dane` and `drzwi` are.
    fn has_no_singular(&self, symbol: u32) -> bool {
        self.plural_lemmas.contains(&{ self.dictionary.readings[symbol as usize].lemma })
    }

    fn word(&mut self, symbol: u32, shape: usize, noun: TermWord) -> u32 {
        if self.shapes[symbol as usize][shape] == NONE {
            let reading = &self.dictionary.readings[symbol as usize];
            let (word, is_noun) =
                (tagged(self.dictionary, reading), self.roles[symbol as usize].role == PhraseRole::Noun);
            let spelled = match shape {
                UNCHANGED => word.form.to_owned(),
                _ if self.scheme == TagScheme::Universal => {
                    self.citation_forms.get(&word, self.roles[symbol as usize], noun, false)
                }
                PLURAL if !is_noun => word.plural_adjective(),
                _ => word.nominative(noun),
            };
            let number = *self.numbers.entry(spelled).or_insert_with_key(|spelled| {
                self.words.push(TermKeyPart { spelled: spelled.clone(), lemma: reading.lemma, plural: None });
                self.words.len() as u32 - 1
            });
            let lacks_plural = shape != UNCHANGED && self.words[number as usize].plural.is_none();
            if lacks_plural && self.scheme == TagScheme::Universal {
                self.words[number as usize].plural =
                    Some(self.citation_forms.get(&word, self.roles[symbol as usize], noun, true));
            } else if lacks_plural {
                let of_noun = || {
                    self.plurals
                        .get(&{ reading.lemma })
                        .filter(|_| word.label.part_of_speech == "noun")
                        .map(|&form| form.to_owned())
                };
                self.words[number as usize].plural = if is_noun { of_noun() } else { Some(word.plural_adjective()) };
            }
            self.shapes[symbol as usize][shape] = number;
        }
        self.shapes[symbol as usize][shape]
    }

    pub fn singular(&self, key: &TermKey) -> String {
        self.spelled(key).map(|word| &word.spelled).join(" ")
    }

    /// `None` if the plural of one of its inflected words is unknown.
    pub fn plural(&self, key: &TermKey, inflected: u16) -> Option<String> {
        let words = self.spelled(key).enumerate().map(|(at, word)| {
            if inflected >> at & 1 == 1 { word.plural.as_deref() } else { Some(word.spelled.as_str()) }
        });
        words.collect::<Option<Vec<_>>>().map(|words| words.join(" "))
    }

    fn spelled<'s>(&'s self, key: &'s TermKey) -> impl Iterator<Item = &'s TermKeyPart> {
        key.iter().take_while(|&&word| word != NONE).map(|&word| &self.words[word as usize])
    }
}

fn tagged<'a>(dictionary: &'a Dictionary, reading: &SymbolEntries) -> TaggedWord<'a> {
    TaggedWord {
        form: dictionary.forms.vocabulary.words.get(reading.form as usize),
        lemma: dictionary.lemmas.vocabulary.words.get(reading.lemma as usize),
        label: dictionary.label(reading),
    }
}
