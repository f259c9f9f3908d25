//! Writes the lexicon's file: the readings worth keeping, spellings without diacritics, and endings.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::graph;
use crate::model::{Model, Weighted};
use freqdict::training::text::context::Symbol;
use freqdict::training::text::format::{
    Entry, Interpretation, LONGEST_ENDING, PARTS_OF_SPEECH, PER_NAT, RARITY_PER_NAT,
};
use freqdict::training::text::without_diacritics;

/// Readings that are expected less often, in KWJP's hundred million words, are not worth their room.
const SELDOM: f32 = 15.0;
/// A form is a variant if it is this much rarer than the same with diacritics.
const VARIANT: f32 = 100.0;
/// Unknown words are rare ones, so only the lemmas up to this count teach endings.
const RARE: f32 = 300.0;
/// The forms that must share an ending.
const ENDING_FORMS: usize = 20;

/// The bytes taken from the front and from the back, and the letters appended.
type Edit = (u8, u8, String);

#[derive(Clone)]
struct Choice {
    edit: Edit,
    flags: u8,
    reading: Weighted,
}

#[derive(Default)]
struct File {
    entries: Vec<Entry>,
    readings: Vec<Interpretation>,
    letters: String,
    numbers: HashMap<(u8, Symbol, Vec<Interpretation>), u32>,
    starts: HashMap<Vec<Interpretation>, u32>,
    letter_starts: HashMap<String, u32>,
}

pub fn pack(model: &Model<'_>) -> Vec<u8> {
    let mut file = File::default();
    let spellings = spellings(model);
    let forms =
        spellings.iter().filter_map(|(form, origins)| Some((form.as_str(), file.add_form(model, form, origins)?)));
    let forms = graph::build(&forms.collect::<Vec<_>>());
    let endings = endings(model, &mut file);
    let endings = graph::build(&endings.iter().map(|(ending, &number)| (ending.as_str(), number)).collect::<Vec<_>>());
    let odds: Vec<i8> = model.odds.iter().map(|odds| (odds * PER_NAT).round() as i8).collect();
    let sections: [&[u8]; _] = [
        forms.as_flattened(),
        endings.as_flattened(),
        bytemuck::cast_slice(&file.entries),
        bytemuck::cast_slice(&file.readings),
        file.letters.as_bytes(),
        &model.verbs,
        bytemuck::cast_slice(&odds),
    ];
    eprintln!("sections: {:?} bytes", sections.map(<[u8]>::len));
    sections.iter().flat_map(|bytes| [&(bytes.len() as u32).to_le_bytes()[..], bytes].concat()).collect()
}

/// Every form, and every spelling without diacritics, with the forms in use that it may stand for.
fn spellings<'a>(model: &Model<'a>) -> BTreeMap<String, Vec<&'a str>> {
    let mut spellings: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (form, rows) in &model.table.forms {
        spellings.entry(form.clone()).or_default();
        let is_in_use = rows.iter().any(|row| row.is_listed && model.table.lemmas[row.lemma as usize].total() > 0.0);
        if is_in_use && !form.is_ascii() {
            spellings.entry(without_diacritics(form)).or_default().push(form);
        }
    }
    spellings
}

fn edit(form: &str, lemma: &str) -> Edit {
    let shared =
        |rest: &str| rest.chars().zip(lemma.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
    let fronts = ["najnie", "naj", "nie", ""].into_iter().filter(|front| form.starts_with(front)).map(str::len);
    let (kept, front): (usize, _) =
        fronts.map(|front| (shared(&form[front..]), front)).max_by_key(|cut| cut.0).unwrap_or_default();
    (front as u8, (form.len() - front - kept) as u8, lemma[kept..].to_owned())
}

fn choices(model: &Model<'_>, form: &str, written: &str, flags: u8) -> Vec<Choice> {
    let readings = model.table.forms.get(form).map(|rows| model.weighted(rows)).unwrap_or_default();
    let choice = |reading: Weighted| {
        let edit = edit(written, &model.table.lemmas[reading.row.lemma as usize].word);
        Choice { edit, flags: reading.row.flags | flags, reading }
    };
    readings.into_iter().map(choice).collect()
}

fn weight<'a>(choices: impl IntoIterator<Item = &'a Choice>) -> f32 {
    choices.into_iter().map(|choice| choice.reading.weight).sum()
}

/// Sums the choices that context cannot tell apart, and drops those `negligible` times rarer than another. The commonest lemma comes first.
fn pruned(model: &Model<'_>, choices: Vec<Choice>, negligible: f32) -> Vec<Vec<Choice>> {
    let mut lemmas: BTreeMap<Edit, Vec<Choice>> = BTreeMap::new();
    for choice in choices {
        let same = lemmas.entry(choice.edit.clone()).or_default();
        let key = |choice: &Choice| (choice.flags, model.classes[choice.reading.slot]);
        match same.iter_mut().find(|other| key(other) == key(&choice)) {
            Some(other) => other.reading.weight += choice.reading.weight,
            None => same.push(choice),
        }
    }
    let mut lemmas: Vec<Vec<Choice>> = lemmas.into_values().collect();
    let all: Vec<Choice> = lemmas.concat();
    for same in &mut lemmas {
        let own = same.clone();
        // Capitals and dots can outweigh much, so a choice competes mainly with those that are written alike.
        let rivals = |among: &[Choice], choice: &Choice| {
            let rival = |other: &Choice| other.reading.weight * if other.flags == choice.flags { 1.0 } else { 0.01 };
            among.iter().map(rival).fold(0.0, f32::max)
        };
        same.retain(|choice| {
            choice.reading.weight * negligible >= rivals(&all, choice)
                && choice.reading.weight * 20.0 >= rivals(&own, choice)
        });
        same.sort_by(|a, b| usual_weight(b).total_cmp(&usual_weight(a)));
    }
    lemmas.retain(|same| !same.is_empty());
    let usual = |same: &[Choice]| same.iter().map(usual_weight).sum::<f32>();
    lemmas.sort_by(|a, b| usual(b).total_cmp(&usual(a)));
    lemmas
}

fn usual_weight(choice: &Choice) -> f32 {
    choice.reading.weight * if choice.flags & Interpretation::IS_RESTORED == 0 { 1.0 } else { 1.0 / VARIANT }
}

impl File {
    /// `None` for a spelling without diacritics that needs no entry: it is rare, or can stand for one lemma only.
    fn add_form(&mut self, model: &Model<'_>, form: &str, origins: &[&str]) -> Option<u32> {
        let own = choices(model, form, form, 0);
        let restored: Vec<Vec<Choice>> =
            origins.iter().map(|origin| choices(model, origin, form, Interpretation::IS_RESTORED)).collect();
        let best = origins.iter().zip(&restored).max_by(|a, b| weight(a.1).total_cmp(&weight(b.1)));
        let variant = best.filter(|(_, choices)| weight(*choices) > SELDOM.max(VARIANT * weight(&own)));
        // Where the form has the lemma anyway, the missing diacritics change nothing.
        let is_new = |choice: &&Choice| {
            variant.is_some() || (choice.reading.weight > SELDOM && own.iter().all(|other| other.edit != choice.edit))
        };
        let all: Vec<Choice> = own.iter().chain(restored.iter().flatten().filter(is_new)).cloned().collect();
        if own.is_empty() && all.iter().all(|choice| choice.edit == all[0].edit) {
            return None;
        }
        let (spelling, usual) = variant.map_or((form, &own), |(origin, choices)| (*origin, choices));
        let symbol = model.symbol(spelling, &usual.iter().map(|choice| choice.reading).collect::<Vec<_>>());
        let has = |flag: u8, is_so: bool| if is_so { flag } else { 0 };
        let is_attested = |choice: &Choice| model.table.lemmas[choice.reading.row.lemma as usize].total() > 0.0;
        let flags = has(Entry::IS_LISTED, own.iter().any(|choice| choice.reading.row.is_listed))
            | has(Entry::IS_ATTESTED, !form.is_ascii() && own.iter().any(is_attested));
        let variant = variant.map(|(origin, _)| edit(form, origin));
        let negligible = (weight(&all) / SELDOM).clamp(2.0, 400.0);
        Some(self.add(model, pruned(model, all, negligible), flags, symbol, variant))
    }

    fn add(
        &mut self,
        model: &Model<'_>,
        lemmas: Vec<Vec<Choice>>,
        mut flags: u8,
        symbol: Symbol,
        variant: Option<Edit>,
    ) -> u32 {
        let commonest = lemmas.iter().flatten().map(|choice| choice.reading.weight).fold(0.0, f32::max);
        let mut readings = Vec::new();
        for choice in lemmas.iter().flatten() {
            let name = model.table.slots[choice.reading.slot].part_of_speech;
            let part_of_speech = PARTS_OF_SPEECH.iter().position(|other| *other == name).unwrap_or_default() as u8;
            let mut reading = Interpretation { part_of_speech, flags: choice.flags, ..self.edit(&choice.edit) };
            if lemmas.len() > 1 {
                reading.class = model.classes[choice.reading.slot] as u8;
                reading.rarity = ((commonest / choice.reading.weight).ln() * RARITY_PER_NAT).round() as u8;
            }
            if lemmas.len() > 1 || readings.iter().all(|other: &Interpretation| other.flags != reading.flags) {
                readings.push(reading);
            }
        }
        let count = readings.len() as u8;
        flags |= if lemmas.len() > 1 { Entry::IS_AMBIGUOUS } else { 0 };
        flags |= if variant.is_some() { Entry::IS_VARIANT } else { 0 };
        readings.extend(variant.map(|edit| self.edit(&edit)));
        *self.numbers.entry((flags, symbol, readings)).or_insert_with_key(|(_, _, readings)| {
            let first = *self.starts.entry(readings.clone()).or_insert(self.readings.len() as u32);
            if first as usize == self.readings.len() {
                self.readings.extend(readings);
            }
            self.entries.push(Entry {
                first_reading: first.to_le_bytes(),
                readings: count,
                flags,
                symbol: symbol.to_le_bytes(),
            });
            self.entries.len() as u32 - 1
        })
    }

    /// Different letters start at different places, even the empty ones.
    fn edit(&mut self, (front, back, letters): &Edit) -> Interpretation {
        let start = *self.letter_starts.entry(letters.clone()).or_insert(self.letters.len() as u32);
        if start as usize == self.letters.len() {
            self.letters.extend([letters, " "]);
        }
        Interpretation {
            front: *front,
            back: *back,
            letters_start: start.to_le_bytes(),
            letters: letters.len() as u8,
            ..Interpretation::default()
        }
    }
}

/// Each ending, spelled backwards, that says more than the same less a letter.
fn endings(model: &Model<'_>, file: &mut File) -> BTreeMap<String, u32> {
    type Sums = BTreeMap<(Edit, u8, usize), Choice>;
    let mut votes: BTreeMap<String, (usize, Sums)> = BTreeMap::new();
    for form in model.table.forms.keys() {
        let mut own = choices(model, form, form, 0);
        let total = |choice: &Choice| model.table.lemmas[choice.reading.row.lemma as usize].total();
        own.retain(|choice| {
            (1.0..RARE).contains(&total(choice))
                && choice.flags & !(Interpretation::IS_NAME | Interpretation::IS_ACRONYM) == 0
        });
        // The rarer the lemma, the more it is like an unknown one.
        own.iter_mut().for_each(|choice| choice.reading.weight /= total(choice).powi(2));
        let mut ending = String::new();
        let longest = form.chars().count().saturating_sub(2).min(LONGEST_ENDING);
        for letter in form.chars().rev().take(longest).filter(|_| !own.is_empty()) {
            ending.push(letter);
            let (forms, sums) = votes.entry(ending.clone()).or_default();
            *forms += 1;
            for choice in own.iter().filter(|choice| choice.edit.0 == 0 && usize::from(choice.edit.1) <= ending.len()) {
                let key = (choice.edit.clone(), choice.flags, model.classes[choice.reading.slot]);
                sums.entry(key)
                    .and_modify(|sum| sum.reading.weight += choice.reading.weight)
                    .or_insert_with(|| choice.clone());
            }
        }
    }
    let unchanged = choices(model, "the", "the", 0).into_iter().filter(|choice| choice.flags == 0).take(1).collect();
    let mut endings =
        BTreeMap::from([(String::new(), file.add(model, vec![unchanged], 0, model.symbol("", &[]), None))]);
    for (ending, (forms, sums)) in votes {
        let all: Vec<Choice> = sums.into_values().collect();
        let symbol = model.symbol("", &all.iter().map(|choice| choice.reading).collect::<Vec<_>>());
        let lemmas = pruned(model, all, 6.0);
        if forms >= ENDING_FORMS && !lemmas.is_empty() {
            let number = file.add(model, lemmas, 0, symbol, None);
            let shorter = ending.char_indices().rev().find_map(|(at, _)| endings.get(&ending[..at]));
            if shorter != Some(&number) {
                endings.insert(ending, number);
            }
        }
    }
    endings
}
