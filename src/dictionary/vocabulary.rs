//! The forms and lemmas of a corpus, and what its casing and the lexicon say of each.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::document::Lang;
use crate::index::{Arrays, Cache, Term, Uses};
use crate::text::lemmas::Facts;
use crate::text::{Alphabetical, Lexicon, Profile, Strings, without_diacritics};

/// Where the lexicon is silent, a word is a variant of the same with diacritics if that is this much commoner.
const VARIANT: u64 = 10;

/// What a symbol of the running text stands for.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Reading {
    pub form: u32,
    pub lemma: u32,
    pub count: u64,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Traits {
    pub capital_share: f64,
    /// For a form, its commonest lemma.
    pub lemma: u32,
    flags: u32,
}

impl Traits {
    pub fn is_name(&self) -> bool {
        self.flags & 1 != 0
    }

    pub fn in_lexicon(&self) -> bool {
        self.flags & 2 != 0
    }
}

/// Forms, or lemmas. Their numbers are their places in the alphabet.
#[derive(Default)]
pub struct Vocabulary {
    pub words: Strings,
    pub traits: Vec<Traits>,
    /// The usual spelling with capitals, where there is any.
    cases: Strings,
    /// What a form is a variant of, or a lemma's part of speech; else empty.
    notes: Strings,
}

impl Vocabulary {
    pub const ARRAYS: usize = 7;

    pub fn usual_case(&self, word: usize) -> &str {
        if self.traits[word].capital_share > 0.5 { self.with_capitals(word) } else { self.words.get(word) }
    }

    pub fn with_capitals(&self, word: usize) -> &str {
        self.cases.get(word)
    }

    pub fn note(&self, word: usize) -> Option<&str> {
        Some(self.notes.get(word)).filter(|note| !note.is_empty())
    }

    pub fn find(&self, word: &str, alphabet: &Alphabetical) -> Option<usize> {
        let key = alphabet.key(word);
        self.words.search_by(|other| alphabet.key(other).cmp(&key))
    }

    pub fn store<'a>(&'a self, arrays: &mut Arrays<'a>) {
        [&self.words, &self.cases, &self.notes].into_iter().for_each(|strings| arrays.add_strings(strings));
        arrays.add(&self.traits);
    }

    pub fn load(cache: &Cache, first: usize) -> Option<Self> {
        let (words, cases, notes) = (cache.strings(first)?, cache.strings(first + 2)?, cache.strings(first + 4)?);
        Some(Self { words, cases, notes, traits: cache.array(first + 6)? })
    }
}

/// One term, and how the text uses it.
#[derive(Clone, Copy)]
struct Used<'a> {
    head: &'a str,
    form: &'a str,
    spelling: &'a str,
    uses: &'a Uses,
    symbol: u32,
}

struct Described {
    case: String,
    note: String,
    traits: Traits,
}

/// Terms whose forms and lemmas have been numbered, and are still to be described.
pub struct Numbered<'a> {
    /// By symbol. Without a lexicon, no lemma is numbered.
    readings: Vec<Reading>,
    by_head: Vec<Used<'a>>,
    /// Each lemma's part of those.
    lemmas: Vec<Range<u32>>,
    by_form: Vec<Used<'a>>,
    lang: Lang,
    lexicon: Lexicon<'a>,
}

impl<'a> Numbered<'a> {
    pub fn new(terms: &'a Strings, symbols: &[u32], uses: &'a [Uses], lang: Lang, lexicon: Lexicon<'a>) -> Self {
        let used = |at: usize| {
            let Term { head, form, spelling, .. } = Term::parse(terms.get(at));
            Used { head, form, spelling, uses: &uses[at], symbol: symbols[at] }
        };
        let occurring = Vec::from_iter((0..terms.len()).filter(|&at| uses[at].count > 0));
        let (by_head, alphabet): (Vec<Used<'_>>, _) =
            (occurring.into_par_iter().map(used).collect(), Alphabetical::new(lang));
        let number_lemmas = || {
            let (mut groups, mut heads, mut end) = (Vec::new(), Vec::new(), 0);
            for group in by_head.chunk_by(|a, b| a.head == b.head).filter(|_| lexicon.has_lemmas()) {
                heads.push(group[0].head);
                groups.push(end..end + group.len() as u32);
                end += group.len() as u32;
            }
            let lemmas = Vec::from_iter(alphabet.order(&heads).into_iter().map(|place| groups[place as usize].clone()));
            let mut readings = vec![Reading::default(); symbols.len() + 1];
            for (number, group) in (0..).zip(&lemmas) {
                group.clone().for_each(|at| readings[by_head[at as usize].symbol as usize].lemma = number);
            }
            (readings, lemmas)
        };
        let sort_forms = || {
            let order = alphabet.order(&Vec::from_iter(by_head.iter().map(|used| used.form)));
            order.into_par_iter().map(|place| by_head[place as usize]).collect::<Vec<_>>()
        };
        let ((mut readings, lemmas), by_form) = rayon::join(number_lemmas, sort_forms);
        for (number, group) in (0..).zip(by_form.chunk_by(|a, b| a.form == b.form)) {
            for used in group {
                let reading = &mut readings[used.symbol as usize];
                (reading.form, reading.count) = (number, used.uses.count);
            }
        }
        Self { readings, by_head, lemmas, by_form, lang, lexicon }
    }

    /// Returns the readings by symbol, the forms and the lemmas.
    pub fn describe(self) -> (Vec<Reading>, [Vocabulary; 2]) {
        let vocabularies = rayon::join(|| self.forms(), || self.lemmas());
        (self.readings, vocabularies.into())
    }

    fn forms(&self) -> Vocabulary {
        let (groups, profile) =
            (Vec::from_iter(self.by_form.chunk_by(|a, b| a.form == b.form)), Profile::of(Some(self.lang)));
        let mut described: Vec<Described> =
            groups.par_iter().map(|group| describe_form(group, &self.readings, profile, self.lexicon)).collect();
        find_variants(&groups, &mut described);
        vocabulary(groups.iter().map(|group| group[0].form).collect(), described)
    }

    fn lemmas(&self) -> Vocabulary {
        let (group, profile) =
            (|at: &Range<u32>| &self.by_head[at.start as usize..at.end as usize], Profile::of(Some(self.lang)));
        let described = self.lemmas.par_iter().map(|at| describe_lemma(group(at), profile, self.lexicon)).collect();
        vocabulary(self.lemmas.iter().map(|at| group(at)[0].head).collect(), described)
    }
}

fn vocabulary(words: Strings, described: Vec<Described>) -> Vocabulary {
    Vocabulary {
        words,
        traits: described.iter().map(|word| word.traits).collect(),
        cases: described.iter().map(|word| &word.case).collect(),
        notes: described.iter().map(|word| &word.note).collect(),
    }
}

fn count(group: &[Used<'_>]) -> u64 {
    group.iter().map(|used| used.uses.count).sum()
}

/// The first of the largest runs of terms that have one form and one lemma.
fn commonest<'a, 'b>(group: &'a [Used<'b>], is_wanted: impl Fn(&Used<'b>) -> bool) -> &'a Used<'b> {
    let runs = group.chunk_by(|a, b| (a.head, a.form) == (b.head, b.form));
    runs.rev().max_by_key(|run| (is_wanted(&run[0]), count(run))).map_or(&group[0], |run| &run[0])
}

fn describe_form(group: &[Used<'_>], readings: &[Reading], profile: &Profile, lexicon: Lexicon<'_>) -> Described {
    let Used { head, form, symbol, .. } = commonest(group, |_| true);
    let facts = lexicon.facts(form, head);
    let (case, traits) = casing(form, group, &facts, profile);
    let traits = Traits { lemma: readings[*symbol as usize].lemma, ..traits };
    Described { case, note: facts.variant_of.unwrap_or_default(), traits }
}

/// A lemma is described by its commonest form that is no abbreviation.
fn describe_lemma(group: &[Used<'_>], profile: &Profile, lexicon: Lexicon<'_>) -> Described {
    let lemma = group[0].head;
    let form = commonest(group, |used| used.form.len() + 1 >= lemma.len()).form;
    let mut facts = lexicon.facts(form, lemma);
    facts.is_listed = facts.is_listed || lexicon.facts(lemma, lemma).is_listed;
    let (case, traits) = casing(lemma, group, &facts, profile);
    Described { case, note: facts.part_of_speech.to_owned(), traits }
}

/// A word that only ever opens a sentence is written as the lexicon has it.
fn casing(word: &str, group: &[Used<'_>], facts: &Facts<'_>, profile: &Profile) -> (String, Traits) {
    let (telling, capitals) =
        group.iter().fold((0, 0), |sum, used| (sum.0 + used.uses.telling, sum.1 + used.uses.capitals));
    let mut spellings: Vec<(&str, u64)> = Vec::new();
    for used in group.iter().filter(|used| used.uses.capitals > 0) {
        match spellings.iter_mut().find(|spelling| spelling.0 == used.spelling) {
            Some(spelling) => spelling.1 += used.uses.capitals,
            None => spellings.push((used.spelling, used.uses.capitals)),
        }
    }
    let is_name = facts.is_name_with(capitals, telling);
    let case = match spellings.iter().rev().max_by_key(|spelling| spelling.1) {
        Some((spelling, _)) => respelled(word, spelling, profile),
        None if is_name && facts.is_acronym => word.to_uppercase(),
        None if is_name => profile.capitalised(word),
        None => String::new(),
    };
    let capital_share = if telling > 0 { capitals as f64 / telling as f64 } else { f64::from(is_name) };
    (case, Traits { capital_share, lemma: 0, flags: u32::from(is_name) | u32::from(facts.is_listed) << 1 })
}

/// `word` with the capitals of a spelling of one of its forms: `pis` and `PiS-u` give `PiS`.
fn respelled(word: &str, spelling: &str, profile: &Profile) -> String {
    if spelling.is_empty() {
        return profile.capitalised(word);
    }
    let mut capitals = spelling.chars().map(char::is_uppercase);
    let letter = |letter: char| match capitals.next() {
        Some(true) => profile.capitalised(letter.encode_utf8(&mut [0; 4])),
        _ => letter.to_string(),
    };
    word.chars().map(letter).collect()
}

/// Links the spellings without diacritics that the lexicon does not know, and unlinks those that are far
/// too common for slips, as `tedy` is in old books.
fn find_variants(groups: &[&[Used<'_>]], described: &mut [Described]) {
    let marked = groups.iter().filter(|group| !group[0].form.is_ascii());
    let mut counts: HashMap<&str, u64> = HashMap::with_capacity_and_hasher(groups.len() / 2, Default::default());
    counts.extend(marked.map(|group| (group[0].form, count(group))));
    let mut commonest: HashMap<String, (u64, &str)> = HashMap::default();
    for (&form, &count) in counts.iter().filter(|(_, count)| **count >= VARIANT) {
        let best = commonest.entry(without_diacritics(form)).or_default();
        *best = (count, form).max(*best);
    }
    let of_origin = |word: &Described| counts.get(word.note.as_str()).copied().unwrap_or(0) as f64;
    let variants = groups.iter().zip(&*described).filter(|(_, word)| !word.note.is_empty());
    let (plain, marked) =
        variants.fold((1.0, 1.0), |sum, (group, word)| (sum.0 + count(group) as f64, sum.1 + of_origin(word)));
    for (group, word) in groups.iter().zip(described) {
        let (form, count) = (group[0].form, count(group));
        if word.note.is_empty() && !word.traits.in_lexicon() {
            let origin = commonest.get(form).filter(|best| best.0 >= VARIANT * count);
            word.note.push_str(origin.map_or("", |best| best.1));
        } else if count as f64 > (of_origin(word) + 1.0) * (100.0 * plain / marked).max(0.5) + 10.0 {
            word.note.clear();
        }
    }
}
