//! Learns, from text with no labels, how often each slot is used and what each class stands beside.
//!
//! A reading's frequency is KWJP's count of its lemma, which stays fixed, times the share of its
//! slot. Each round gives every token's readings their chances, and fits both the slots' shares and a
//! log-linear model of the class to those. Words with one reading anchor the rest.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::table::{Row, Table};
use freqdict::training::text::context::{self, Line, NUMBER, SYMBOLS, Symbol, VERB_KINDS};
use freqdict::training::text::format::{CLASSES, Interpretation};
use freqdict::training::text::setting::{Setting, find_settings};
use freqdict::training::text::{Profile, Words, clean};

/// The commonest forms are symbols of their own.
const OWN_SYMBOLS: usize = 420;
const UNKNOWN: Symbol = NUMBER + 1;
/// The values that `Line::cues` can give.
const CUES: usize = 4 * SYMBOLS + VERB_KINDS * VERB_KINDS;
const ROUNDS: usize = 8;
const STEP: f32 = 0.25;
/// A lemma's own use of its slots outweighs that of its family after so many occurrences.
const OWN_EVIDENCE: f32 = 30.0;

/// One reading of a form, and its expected count.
#[derive(Clone, Copy)]
pub struct Weighted {
    pub row: Row,
    pub slot: usize,
    pub weight: f32,
}

pub struct Model<'a> {
    pub table: &'a Table,
    /// Each slot's class, and the slot that stands for all with its family and place.
    pub classes: Vec<usize>,
    places: Vec<usize>,
    shares: Vec<f32>,
    /// By lemma and place: how much more than others the lemma uses the place.
    habits: HashMap<(u32, usize), f32>,
    own_symbols: HashMap<String, Symbol>,
    kinds: HashMap<Vec<usize>, Symbol>,
    pub verbs: Vec<u8>,
    pub odds: Vec<f32>,
}

struct Paragraph {
    /// Numbers in the vocabulary; `None` for a token that is no word.
    forms: Vec<Option<u32>>,
    settings: Vec<Setting>,
    is_modern: bool,
}

#[derive(Default)]
pub struct Text {
    vocabulary: Vec<(String, f32)>,
    numbers: HashMap<String, u32>,
    paragraphs: Vec<Paragraph>,
}

impl Text {
    /// Older text teaches context, but not how often slots are used today.
    pub fn add(&mut self, text: &str, is_modern: bool) {
        for line in text.lines().map(clean) {
            let (words, mut settings) = (Words::of(&line, Profile::of(None)), Vec::new());
            find_settings(&line, &words, &mut settings);
            let mut number = |form: &str| {
                let number = *self.numbers.entry(form.to_owned()).or_insert(self.vocabulary.len() as u32);
                if number as usize == self.vocabulary.len() {
                    self.vocabulary.push((form.to_owned(), 0.0));
                }
                self.vocabulary[number as usize].1 += if is_modern { 1.0 } else { 0.02 };
                number
            };
            let forms = words.tokens().iter().map(|token| token.is_word.then(|| number(words.form(token)))).collect();
            self.paragraphs.push(Paragraph { forms, settings, is_modern });
        }
    }
}

impl<'a> Model<'a> {
    pub fn train(table: &'a Table, text: &Text) -> Self {
        let mut names: Vec<&str> = table.slots.iter().map(|slot| slot.class.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        assert!(names.len() <= CLASSES, "{} classes", names.len());
        let first_like = |at: usize| {
            let key = |at: usize| (table.slots[at].family, &table.slots[at].place);
            (0..at).find(|&other| key(other) == key(at)).unwrap_or(at)
        };
        let mut model = Self {
            table,
            classes: table.slots.iter().map(|slot| names.partition_point(|name| *name < slot.class.as_str())).collect(),
            places: (0..table.slots.len()).map(first_like).collect(),
            shares: Vec::new(),
            habits: HashMap::default(),
            own_symbols: HashMap::default(),
            kinds: HashMap::default(),
            verbs: vec![0; SYMBOLS],
            odds: vec![0.0; CUES * CLASSES],
        };
        model.fit_shares(&BTreeMap::new());
        let (mut squares, mut random) = (vec![1.0; CUES * CLASSES], fastrand::Rng::with_seed(1));
        for round in 0..ROUNDS {
            // Symbols are chosen once the slots' shares are roughly known, and the odds start again.
            if round < 3 {
                model.choose_symbols(text);
                model.odds.fill(0.0);
                squares.fill(1.0);
            }
            // The novels are sixteen times as long as the modern text.
            let is_taken = |paragraph: &&Paragraph| paragraph.is_modern || (round >= 2 && random.u8(..8) == 0);
            let mut paragraphs: Vec<&Paragraph> = text.paragraphs.iter().filter(is_taken).collect();
            random.shuffle(&mut paragraphs);
            let uses = model.round(text, &paragraphs, &mut squares);
            model.fit_shares(&uses);
            if round >= 3 {
                model.fit_habits(&uses);
            }
        }
        model
    }

    pub fn weighted(&self, rows: &[Row]) -> Vec<Weighted> {
        let mut readings: Vec<Weighted> = Vec::new();
        for &row in rows {
            for &slot in &self.table.tags[row.tags as usize] {
                let place = self.places[slot];
                let is_repeat = |other: &Weighted| (other.row.lemma, self.places[other.slot]) == (row.lemma, place);
                if !readings.iter().any(is_repeat) {
                    let count = self.table.lemmas[row.lemma as usize].count(self.table.slots[slot].family);
                    let habit = self.habits.get(&(row.lemma, place)).copied().unwrap_or(1.0);
                    readings.push(Weighted { row, slot, weight: count * self.shares[place] * habit });
                }
            }
        }
        readings
    }

    /// The classes that make up a form, the commonest first.
    fn kind(&self, readings: &[Weighted]) -> Vec<usize> {
        let mut classes: BTreeMap<usize, f32> = BTreeMap::new();
        readings.iter().for_each(|reading| *classes.entry(self.classes[reading.slot]).or_default() += reading.weight);
        let mut classes: Vec<(usize, f32)> = classes.into_iter().collect();
        classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        classes.iter().take(3).filter(|class| class.1 >= classes[0].1 / 12.0).map(|class| class.0).collect()
    }

    pub fn symbol(&self, form: &str, readings: &[Weighted]) -> Symbol {
        let kind = self.kind(readings);
        let by_kind = || (1..=kind.len()).rev().find_map(|length| self.kinds.get(&kind[..length]));
        let is_numeral = |reading: &Weighted| self.table.slots[reading.slot].family == "romandig";
        if form.len() > 1 && readings.iter().max_by(|a, b| a.weight.total_cmp(&b.weight)).is_some_and(is_numeral) {
            return NUMBER;
        }
        self.own_symbols.get(form).or_else(by_kind).copied().unwrap_or(UNKNOWN)
    }

    fn readings(&self, form: &str) -> Vec<Weighted> {
        self.table.forms.get(form).map(|rows| self.weighted(rows)).unwrap_or_default()
    }

    fn choose_symbols(&mut self, text: &Text) {
        let mut forms: Vec<&(String, f32)> = text.vocabulary.iter().collect();
        forms.sort_by(|a, b| b.1.total_cmp(&a.1));
        let verb = |readings: &[Weighted]| {
            let commonest = readings.iter().max_by(|a, b| a.weight.total_cmp(&b.weight));
            // A form that may well be no verb, as `może`, must not hide the clause's true verb.
            let verb = commonest.map_or(0, |reading| self.table.slots[reading.slot].verb);
            let share = |is_verb| {
                let some = readings.iter().filter(|reading| (self.table.slots[reading.slot].verb > 0) == is_verb);
                some.map(|reading| reading.weight).sum::<f32>()
            };
            if share(true) > 2.0 * share(false) { verb } else { 0 }
        };
        let mut kinds: BTreeMap<Vec<usize>, (f32, u8)> = BTreeMap::new();
        for (form, count) in &forms[OWN_SYMBOLS..] {
            let readings = self.readings(form);
            let kind = self.kind(&readings);
            if let Some(&first) = kind.first() {
                kinds.entry(vec![first]).or_insert((0.0, verb(&readings))).0 = f32::INFINITY;
                kinds.entry(kind).or_insert((0.0, verb(&readings))).0 += count;
            }
        }
        let mut kinds: Vec<_> = kinds.into_iter().collect();
        kinds.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
        let mut verbs = vec![0; usize::from(UNKNOWN) + 1];
        let mut next = |verb: u8| {
            verbs.push(verb);
            verbs.len() as Symbol - 1
        };
        let own = forms[..OWN_SYMBOLS].iter().map(|(form, _)| (form.clone(), next(verb(&self.readings(form)))));
        self.own_symbols = own.collect();
        kinds.truncate(SYMBOLS - OWN_SYMBOLS - usize::from(UNKNOWN) - 1);
        self.kinds = kinds.into_iter().map(|(kind, (_, verb))| (kind, next(verb))).collect();
        verbs.resize(SYMBOLS, 0);
        self.verbs = verbs;
    }

    /// One pass of AdaGrad. Returns how often the modern text uses each lemma in each place.
    fn round(&mut self, text: &Text, paragraphs: &[&Paragraph], squares: &mut [f32]) -> BTreeMap<(u32, usize), f32> {
        let readings: Vec<Vec<Weighted>> = text.vocabulary.iter().map(|(form, _)| self.readings(form)).collect();
        let symbols: Vec<Symbol> =
            text.vocabulary.iter().zip(&readings).map(|((form, _), readings)| self.symbol(form, readings)).collect();
        let mut priors = [1e-3; CLASSES];
        for form in paragraphs.iter().flat_map(|paragraph| paragraph.forms.iter().flatten()) {
            let readings = &readings[*form as usize];
            let sum: f32 = readings.iter().map(|reading| reading.weight).sum();
            readings.iter().for_each(|reading| priors[self.classes[reading.slot]] += f64::from(reading.weight / sum));
        }
        let all: f64 = priors.iter().sum();
        let (mut uses, mut line, mut chances) = (BTreeMap::new(), Line::default(), Vec::new());
        for paragraph in paragraphs {
            let symbol = |form: &Option<u32>| form.map_or(NUMBER, |form| symbols[form as usize]);
            line.fill(paragraph.settings.iter().map(|setting| setting.joint).zip(paragraph.forms.iter().map(symbol)));
            for (at, form) in paragraph.forms.iter().enumerate() {
                let Some(readings) = form.map(|form| &readings[form as usize]).filter(|all| !all.is_empty()) else {
                    continue;
                };
                let (cues, mut lifts) = (line.cues(at, &self.verbs), [0.0_f32; CLASSES]);
                for cue in cues {
                    lifts.iter_mut().zip(&self.odds[cue * CLASSES..]).for_each(|(sum, odds)| *sum += odds);
                }
                lifts.iter_mut().for_each(|lift| *lift = lift.exp());
                let mut errors: [f32; CLASSES] =
                    std::array::from_fn(|class| lifts[class] * (priors[class] / all) as f32);
                let expected: f32 = errors.iter().sum();
                errors.iter_mut().for_each(|error| *error /= expected);
                chances.clear();
                chances.extend(readings.iter().map(|Weighted { row, slot, weight }| {
                    let lift =
                        if row.flags & Interpretation::IS_ABBREVIATION == 0 { lifts[self.classes[*slot]] } else { 1.0 };
                    weight * lift * context::fit(row.flags, paragraph.settings[at], line.is_beside_number(at), 0.0)
                }));
                let sum: f32 = chances.iter().sum();
                for (reading, chance) in readings.iter().zip(&chances) {
                    errors[self.classes[reading.slot]] -= chance / sum;
                    if paragraph.is_modern {
                        *uses.entry((reading.row.lemma, self.places[reading.slot])).or_default() += chance / sum;
                    }
                }
                for start in cues.map(|cue| cue * CLASSES) {
                    for ((odds, square), error) in self.odds[start..].iter_mut().zip(&mut squares[start..]).zip(errors)
                    {
                        *square += error * error;
                        *odds -= STEP * error / square.sqrt();
                    }
                }
            }
        }
        uses
    }

    fn fit_shares(&mut self, uses: &BTreeMap<(u32, usize), f32>) {
        let mut counts: Vec<f32> =
            (0..self.places.len()).map(|at| if self.places[at] == at { 1.0 } else { 0.0 }).collect();
        uses.iter().for_each(|(&(_, place), count)| counts[place] += count);
        // The pronouns among the nouns have places of their own.
        let family = |at: usize| (self.table.slots[at].family, self.table.slots[at].place.starts_with("pronoun"));
        let total =
            |at| (0..counts.len()).filter(|&other| family(other) == family(at)).map(|at| counts[at]).sum::<f32>();
        self.shares = (0..counts.len()).map(|at| counts[at] / total(at)).collect();
    }

    /// `oczy` is commoner than `oko`, and `mamy` than the share of the first person would say.
    fn fit_habits(&mut self, uses: &BTreeMap<(u32, usize), f32>) {
        let family = |place: usize| self.table.slots[place].family;
        let mut totals: HashMap<(u32, &str), f32> = HashMap::default();
        uses.iter().for_each(|(&(lemma, place), count)| *totals.entry((lemma, family(place))).or_default() += count);
        self.habits.clear();
        for (&(lemma, name), &total) in totals.iter().filter(|(_, total)| **total >= OWN_EVIDENCE / 3.0) {
            for place in (0..self.places.len()).filter(|&at| self.places[at] == at && family(at) == name) {
                let (own, usual) = (uses.get(&(lemma, place)).copied().unwrap_or(0.0), self.shares[place]);
                self.habits.insert((lemma, place), (own + OWN_EVIDENCE * usual) / (total + OWN_EVIDENCE) / usual);
            }
        }
    }
}
