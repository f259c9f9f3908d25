//! The terms that one word of a query stands for, and what each is worth.

use std::collections::BTreeMap;

use super::catalogue::Catalogue;
use super::query::{Way, Word};
use crate::document::Lang;
use crate::error::Result;
use crate::index::{Handle, Snapshot, Term, Zone};
use crate::lists::Synonyms;
use crate::text::{Analyser, Lexicon, Profile, Words, plain_letters, without_diacritics};

/// Beside the form as typed. They are sums of powers of two, so that no sum depends on its order.
pub const INFLECTED: f32 = 0.75;
/// A rarer lemma of the form, a synonym, or a spelling with other diacritics.
pub const RELATED: f32 = 0.25;

#[derive(Default)]
pub struct Matches {
    /// As the dictionary would spell it.
    pub form: String,
    /// Whether it, or its head, is one.
    pub is_stop_word: bool,
    /// Each with its worth, and whether it is the form itself, give or take its diacritics.
    pub terms: Vec<(Handle, f32, bool)>,
    /// The heads to look for in anchors, each with its worth.
    pub heads: Vec<(String, f32)>,
}

pub struct Matcher<'a> {
    pub snapshot: &'a Snapshot,
    pub catalogue: &'a Catalogue,
    pub lang: Lang,
    pub synonyms: Option<&'a Synonyms>,
}

/// Heads and their worth. At 0, only the forms themselves match.
type Heads = BTreeMap<String, f32>;

fn add(heads: &mut Heads, head: String, worth: f32) {
    let known = heads.entry(head).or_default();
    *known = known.max(worth);
}

impl Matcher<'_> {
    /// Neighbours choose between a form's lemmas, as they do in the text.
    pub fn find_all(&self, words: &[Word]) -> Result<Vec<Matches>> {
        let mut analyser = Analyser::new(self.snapshot.lexicons.clone());
        analyser.analyse(&Vec::from_iter(words.iter().map(|word| word.written.as_str())).join(" "), Some(self.lang));
        let has_context = words.len() > 1 && analyser.settings.len() == words.len();
        words.iter().enumerate().map(|(at, word)| self.find(word, has_context.then(|| analyser.head(at)))).collect()
    }

    /// The word is read by the rules of each of the corpus's languages. `meant` is its head in the query's own.
    fn find(&self, word: &Word, meant: Option<&str>) -> Result<Matches> {
        let form_in = |lang| Words::of(&word.written, Profile::of(Some(lang))).joined().trim_end().to_owned();
        let mut matches = Matches { form: form_in(self.lang), ..Matches::default() };
        if matches!(word.way, Way::Prefix | Way::Suffix | Way::Inside) {
            return self.by_pattern(word, matches);
        }
        let head = meant
            .map_or_else(|| self.snapshot.lexicons.of(Some(self.lang)).commonest_head(&matches.form), str::to_owned);
        matches.is_stop_word =
            [&matches.form, &head].iter().any(|word| Profile::of(Some(self.lang)).is_stop_word(word));
        let (mut forms, mut by_label) = (Vec::new(), BTreeMap::<Option<Lang>, Heads>::new());
        for &lang in &self.catalogue.languages {
            let form = form_in(lang);
            for (head, worth) in self.heads(&form, lang, word.way, meant.filter(|_| lang == self.lang))? {
                // Text that does not count has no language in its terms.
                add(by_label.entry(None).or_default(), head.clone(), worth);
                add(by_label.entry(Some(lang)).or_default(), head, worth);
            }
            forms.push(form);
        }
        let is_typed = |form: &str| forms.iter().any(|typed| typed == form);
        let is_respelled = |form: &str| {
            word.way != Way::Exact && forms.iter().any(|typed| is_plainer(typed, form) || is_plainer(form, typed))
        };
        for (label, zone) in self.places(word) {
            for (head, &worth) in by_label.get(&label).into_iter().flatten() {
                self.snapshot.each_handle(zone, &Term::prefix(label, head), |term, handle| {
                    // Other diacritics spell the same word only where the lemma is the one that the form mostly has.
                    let is_form = is_typed(term.form) || (worth >= INFLECTED && is_respelled(term.form));
                    if is_form || (word.way == Way::Inflected && worth > 0.0) {
                        matches.terms.push((handle, if is_typed(term.form) { 1.0 } else { worth }, is_form));
                    }
                })?;
            }
        }
        if word.way == Way::Inflected && !word.in_title {
            matches.heads.extend(by_label.remove(&None).into_iter().flatten().filter(|head| head.1 > 0.0));
        }
        Ok(matches)
    }

    /// Any form that has this head.
    pub fn by_head(&self, head: &str, lang: Option<Lang>) -> Result<Matches> {
        let mut matches = Matches::default();
        for label in lang.into_iter().map(Some).chain([None]) {
            self.snapshot.each_handle(Zone::Text, &Term::prefix(label, head), |_, handle| {
                matches.terms.push((handle, 1.0, false))
            })?;
        }
        Ok(matches)
    }

    /// Each label of terms with each zone that has it.
    fn places(&self, word: &Word) -> Vec<(Option<Lang>, Zone)> {
        let counted = self.catalogue.languages.iter().map(|&lang| (Some(lang), Zone::Text));
        let places = counted.chain(Zone::ALL.map(|zone| (None, zone)));
        places.filter(|place| !word.in_title || place.1 == Zone::Title).collect()
    }

    fn heads(&self, form: &str, lang: Lang, way: Way, meant: Option<&str>) -> Result<Heads> {
        let (lexicon, mut heads) = (self.snapshot.lexicons.of(Some(lang)), Heads::from([(form.to_owned(), 0.0)]));
        // `nie` must not find every `on`.
        let is_stop_word = Profile::of(Some(lang)).is_stop_word(form);
        let mut own = lexicon.heads(form);
        own.sort_by_key(|head| Some(head.as_str()) != meant);
        for (at, head) in own.iter().enumerate() {
            add(
                &mut heads,
                head.clone(),
                if at == 0 {
                    INFLECTED
                } else if is_stop_word {
                    0.0
                } else {
                    RELATED
                },
            );
        }
        if way != Way::Exact && !is_stop_word {
            let is_word = lexicon.facts(form, &own[0]).is_listed;
            let spellings = if is_word { lexicon.with_diacritics(form) } else { self.spellings(form, lang, lexicon)? };
            for spelling in spellings {
                let (most, worth) = if is_word { (1, RELATED) } else { (usize::MAX, INFLECTED) };
                lexicon.heads(&spelling).into_iter().take(most).for_each(|head| add(&mut heads, head, worth));
            }
        }
        if let Some(synonyms) = self.synonyms.filter(|_| way == Way::Inflected && !is_stop_word) {
            for synonym in synonyms.of(&[form.to_owned(), own[0].clone()], lang) {
                add(&mut heads, lexicon.commonest_head(&synonym), RELATED);
            }
        }
        Ok(heads)
    }

    /// The forms that add diacritics to this one: the lexicon's, and those of the corpus whose heads begin as they do.
    fn spellings(&self, form: &str, lang: Lang, lexicon: Lexicon<'_>) -> Result<Vec<String>> {
        let (profile, mut spellings, mut starts) =
            (Profile::of(Some(lang)), lexicon.with_diacritics(form), vec![Term::label(Some(lang))]);
        if !spellings.is_empty()
            || form.chars().count() < 3
            || form.contains(char::is_numeric)
            || !profile.has_diacritics()
        {
            return Ok(spellings);
        }
        for typed in form.chars().take((form.chars().count() / 2).clamp(2, 4)) {
            starts = starts
                .iter()
                .flat_map(|start| profile.letters_typed_as(typed).map(move |letter| format!("{start}{letter}")))
                .collect();
        }
        for start in starts {
            self.snapshot.each_handle(Zone::Text, &start, |term, _| {
                spellings.extend(is_plainer(form, term.form).then(|| term.form.to_owned()))
            })?;
        }
        Ok(spellings)
    }

    /// Terms are ordered by their heads, so a pattern of forms has to look at them all.
    fn by_pattern(&self, word: &Word, mut matches: Matches) -> Result<Matches> {
        let (typed, is_plain) = (matches.form.as_str(), matches.form.is_ascii());
        let fits = |form: &str| match word.way {
            Way::Prefix => form.starts_with(typed),
            Way::Suffix => form.ends_with(typed),
            _ => form.contains(typed),
        };
        for (label, zone) in self.places(word) {
            self.snapshot.each_handle(zone, &Term::label(label), |term, handle| {
                let is_folded = || is_plain && !term.form.is_ascii() && fits(&without_diacritics(term.form));
                let worth = if fits(term.form) { Some(1.0) } else { is_folded().then_some(RELATED) };
                matches.terms.extend(worth.map(|worth| (handle, worth, worth == 1.0)));
            })?;
        }
        Ok(matches)
    }
}

/// Whether `plain` is `marked` with some of its diacritics left out.
fn is_plainer(plain: &str, marked: &str) -> bool {
    plain.len() < marked.len()
        && plain.chars().count() == marked.chars().count()
        && plain
            .chars()
            .zip(marked.chars().zip(plain_letters(marked)))
            .all(|(typed, (letter, bare))| typed == letter || typed == bare)
}
