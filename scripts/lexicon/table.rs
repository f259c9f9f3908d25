//! Every form with its lemmas and tags: Morfologik's, those that it lacks, and KWJP's counts.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use crate::Outcome;
use crate::tags::{self, Kind, Slot};
use freqdict::training::text::format::Interpretation;
use freqdict::training::text::{Profile, Words};

/// Words that take a person's ending, which Morfologik lists only without it.
const HOSTS: &str = "by aby ażeby żeby gdyby jakby oby choćby chociażby iżby jakoby czyżby byleby jeśliby jeżeliby że";
/// Prepositions with `niego` fused to them.
const FUSED: [(&str, &str); 8] = [
    ("doń", "do"),
    ("nań", "na"),
    ("zeń", "z"),
    ("weń", "w"),
    ("dlań", "dla"),
    ("odeń", "od"),
    ("przezeń", "przez"),
    ("oń", "o"),
];
/// Others that take one, where that spells no other word.
const RARE_HOSTS: &str = "ja ty my wy to co czy gdy kiedy bo ale gdzie jeśli jeżeli";
/// Endings, and their spelling before 1936.
const OLD_ENDINGS: [(&str, &str); 5] = [("ym", "em"), ("ymi", "emi"), ("im", "iem"), ("imi", "iemi"), ("ymś", "emś")];
/// An abbreviation is expanded if KWJP has its expansion so often.
const EXPANDED: f32 = 100.0;
const COMMON: f32 = 100.0;
/// The two sources often disagree on which of these a small word is.
const UNINFLECTED: [&str; 5] = ["conj", "comp", "part", "adv", "frag"];

pub struct Lemma {
    pub word: String,
    /// `Interpretation::IS_NAME` or `Interpretation::IS_ACRONYM`.
    pub flags: u8,
    pub counts: Vec<(String, f32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Row {
    pub lemma: u32,
    pub tags: u32,
    pub flags: u8,
    pub is_listed: bool,
}

#[derive(Default)]
pub struct Table {
    pub forms: BTreeMap<String, Vec<Row>>,
    pub lemmas: Vec<Lemma>,
    pub slots: Vec<Slot>,
    /// The slots of each row's tags.
    pub tags: Vec<Vec<usize>>,
    lemma_numbers: HashMap<String, u32>,
    tag_numbers: HashMap<(String, Kind), u32>,
    words: Words,
}

impl Lemma {
    /// KWJP lists what occurs five times. A name that it lacks is rarer than a word.
    pub fn count(&self, family: &str) -> f32 {
        let count = |family: &str| self.counts.iter().find(|count| count.0 == family).map(|count| count.1);
        let alike = || UNINFLECTED.into_iter().filter(|_| UNINFLECTED.contains(&family)).find_map(count);
        let listed = count(family).or_else(alike);
        listed.unwrap_or(match (self.counts.is_empty(), self.flags) {
            (false, _) => 2.0,
            (true, 0) => 0.5,
            (true, _) => 0.2,
        })
    }

    pub fn total(&self) -> f32 {
        self.counts.iter().map(|count| count.1).sum()
    }
}

impl Table {
    pub fn read(morfologik: &str, kwjp: &Path) -> Outcome<Self> {
        let mut table = Self::default();
        let mut counts = String::new();
        flate2::read::GzDecoder::new(std::fs::File::open(kwjp)?).read_to_string(&mut counts)?;
        for row in csv::Reader::from_reader(counts.as_bytes()).records() {
            let row = row?;
            if let Some(lemma) = table.lemma(&row[0]) {
                let family = if &row[1] == "xxs" { "xxx" } else { &row[1] };
                table.lemmas[lemma as usize].counts.push((family.to_owned(), row[2].parse()?));
            }
        }
        let rows: Vec<[&str; 3]> =
            morfologik.lines().filter_map(|line| line.split('\t').collect::<Vec<_>>().try_into().ok()).collect();
        for &[form, lemma, tags] in &rows {
            match (form, lemma) {
                _ if tags.starts_with("brev") => table.add_abbreviation(form, lemma, tags),
                ("się", _) => table.add(form, "się", "qub", 0, true),
                ("najbardziej", _) => table.add(form, "bardzo", "adv:sup", 0, true),
                (_, "się") => table.add(form, "siebie", tags, 0, true),
                _ => table.add(form, lemma, tags, 0, true),
            }
        }
        table.add_missing_forms();
        table.add_missing_lemmas(&rows);
        Ok(table)
    }

    fn one_word(&mut self, written: &str) -> Option<String> {
        self.words.cut(written, Profile::of(None));
        match self.words.tokens() {
            [token] if token.is_word && token.span().len() == written.len() => Some(self.words.form(token).to_owned()),
            _ => None,
        }
    }

    fn lemma(&mut self, written: &str) -> Option<u32> {
        if let Some(&number) = self.lemma_numbers.get(written) {
            return Some(number);
        }
        let flags = match written.chars().filter(|c| c.is_uppercase()).count() {
            0 => 0,
            1 => Interpretation::IS_NAME,
            _ if written.contains('-') => Interpretation::IS_NAME,
            _ => Interpretation::IS_ACRONYM,
        };
        let word = self.one_word(written)?;
        self.lemmas.push(Lemma { word, flags, counts: Vec::new() });
        self.lemma_numbers.insert(written.to_owned(), self.lemmas.len() as u32 - 1);
        self.lemma(written)
    }

    fn add(&mut self, form: &str, lemma: &str, tags: &str, flags: u8, is_listed: bool) {
        let key = (tags.to_owned(), Kind::of(lemma));
        let (Some(form), Some(lemma)) = (self.one_word(form), self.lemma(lemma)) else { return };
        let tags = *self.tag_numbers.entry(key).or_insert_with_key(|(tags, kind)| {
            let number = |slot: Slot| {
                self.slots.iter().position(|other| *other == slot).unwrap_or_else(|| {
                    self.slots.push(slot);
                    self.slots.len() - 1
                })
            };
            self.tags.push(tags::slots(tags, *kind).into_iter().map(number).collect());
            self.tags.len() as u32 - 1
        });
        let row = Row { lemma, tags, flags: flags | self.lemmas[lemma as usize].flags, is_listed };
        let rows = self.forms.entry(form).or_default();
        if !rows.contains(&row) {
            rows.push(row);
        }
    }

    /// A lemma is one word, so `np` stays itself.
    fn add_abbreviation(&mut self, form: &str, expansion: &str, tags: &str) {
        let expansion = if form == "tys" { "tysiąc" } else { expansion };
        let is_common =
            self.lemma(expansion).is_some_and(|lemma| self.lemmas[lemma as usize].count("brev") >= EXPANDED);
        if is_common && form.chars().all(char::is_lowercase) {
            let dot = if tags.contains(":npun") { 0 } else { Interpretation::NEEDS_DOT };
            let number = if form.chars().count() == 1 { Interpretation::NEEDS_NUMBER } else { 0 };
            self.add(form, expansion, tags, Interpretation::IS_ABBREVIATION | dot | number, true);
        }
        self.add(form, form, tags, 0, true);
    }

    fn add_missing_forms(&mut self) {
        for host in HOSTS.split(' ') {
            for ending in ["m", "ś", "śmy", "ście"] {
                self.add(&format!("{host}{ending}"), host, "comp:agl", 0, true);
            }
        }
        FUSED.iter().for_each(|(form, lemma)| self.add(form, lemma, "prep:wok", 0, true));
        for host in RARE_HOSTS.split(' ') {
            let rows = self.forms[host].clone();
            for ending in ["m", "ś", "śmy", "ście", "bym", "byś", "byśmy", "byście", "by"] {
                // Apart from the endings of a person, these are now written as two words.
                let own = rows.iter().filter(|row| self.lemmas[row.lemma as usize].word == host && row.flags == 0);
                let own = own.map(|&row| Row { is_listed: !ending.starts_with("by"), ..row }).collect();
                self.forms.entry(format!("{host}{ending}")).or_insert(own);
            }
        }
        self.add_old_spellings();
    }

    fn add_old_spellings(&mut self) {
        let mut old_forms = Vec::new();
        for (form, rows) in &self.forms {
            let is_common = |row: &&Row| row.flags == 0 && self.lemmas[row.lemma as usize].total() >= COMMON;
            let is_adjectival = |row: &&Row| {
                let slot = &self.slots[self.tags[row.tags as usize][0]];
                ["adjective", "pronoun"].contains(&slot.part_of_speech) || ["ppas", "pact"].contains(&slot.family)
            };
            let rows = Vec::from_iter(
                rows.iter().filter(is_common).filter(is_adjectival).map(|&row| Row { is_listed: false, ..row }),
            );
            let old = OLD_ENDINGS.iter().find_map(|(now, old)| Some(format!("{}{old}", form.strip_suffix(now)?)));
            // `moim` was `mojem`.
            old_forms.extend(old.filter(|_| !rows.is_empty()).map(|old| (old.replace("oie", "oje"), rows)));
        }
        for (form, rows) in old_forms {
            let known = self.forms.entry(form).or_default();
            if known.iter().all(|row| self.lemmas[row.lemma as usize].total() < COMMON) {
                known.extend(rows);
            }
        }
    }

    /// KWJP's lemmas that Morfologik lacks, mostly names. Each takes the endings of a lemma that ends as it does.
    fn add_missing_lemmas(&mut self, rows: &[[&str; 3]]) {
        let listed: HashSet<u32> = self.forms.values().flatten().map(|row| row.lemma).collect();
        let models =
            models(rows, |lemma| self.lemma_numbers.get(lemma).map_or(0.0, |&at| self.lemmas[at as usize].total()));
        let mut missing: Vec<(String, u32)> =
            self.lemma_numbers.iter().map(|(written, &at)| (written.clone(), at)).collect();
        // A common word that is already a form of another is a mistake of KWJP's tagger.
        missing.retain(|(_, at)| {
            let lemma = &self.lemmas[*at as usize];
            !listed.contains(at)
                && (lemma.flags != 0 || !self.forms.contains_key(&lemma.word) || lemma.count("xxx") > 50.0)
        });
        missing.sort();
        for (written, at) in missing {
            let lemma = &self.lemmas[at as usize];
            let Some((family, _)) = lemma.counts.iter().max_by(|a, b| a.1.total_cmp(&b.1)).cloned() else { continue };
            let model = endings(&written)
                .find_map(|ending| Some((ending, models.get(&(family.as_str(), lemma.flags != 0, ending))?)));
            match (family.as_str(), model) {
                ("subst" | "adj", Some((ending, forms))) if lemma.flags != Interpretation::IS_ACRONYM => {
                    let stem = &written[..written.len() - ending.len()];
                    let is_name = lemma.flags != 0;
                    for (end, tags) in forms {
                        let form = format!("{stem}{end}");
                        if is_name || self.forms.get(&form).is_none_or(|rows| rows.iter().all(|row| !row.is_listed)) {
                            self.add(&form, &written, tags, 0, false);
                        }
                    }
                }
                ("subst", _) => self.add(&written, &written, "subst:sg:nom.gen.acc.loc:m3", 0, false),
                ("xxx" | "romandig" | "interj" | "adv", _) => {
                    self.add(&written, &written, &family, 0, family == "romandig")
                }
                _ => {}
            }
        }
    }
}

/// The last four letters, then the last three, and so on. Two letters stay.
fn endings(word: &str) -> impl Iterator<Item = &str> {
    let skipped = word.chars().count().saturating_sub(4).max(2);
    word.char_indices().skip(skipped).map(|(at, _)| &word[at..])
}

type Paradigm<'a> = Vec<(&'a str, &'a str)>;

/// For a family, whether it is a name, and an ending: the commonest paradigm of the lemmas in use.
fn models<'a>(rows: &[[&'a str; 3]], count: impl Fn(&str) -> f32) -> HashMap<(&'a str, bool, &'a str), Paradigm<'a>> {
    let mut paradigms: BTreeMap<(&str, &str), Paradigm<'_>> = BTreeMap::new();
    for &[form, lemma, tags] in rows {
        if let Some((family @ ("subst" | "adj"), _)) = tags.split_once(':').filter(|_| count(lemma) > 0.0) {
            paradigms.entry((family, lemma)).or_default().push((form, tags));
        }
    }
    type Votes<'a> = BTreeMap<Vec<&'a str>, (u32, Paradigm<'a>)>;
    let mut votes: BTreeMap<(&str, bool, &str), Votes<'_>> = BTreeMap::new();
    for ((family, lemma), forms) in &paradigms {
        for ending in endings(lemma) {
            let stem = &lemma[..lemma.len() - ending.len()];
            let ends: Paradigm<'_> =
                forms.iter().filter_map(|(form, tags)| Some((form.strip_prefix(stem)?, *tags))).collect();
            let mut spellings: Vec<&str> = ends.iter().map(|end| end.0).collect();
            spellings.sort_unstable();
            spellings.dedup();
            if spellings.len() > 1 {
                let key = (*family, lemma.starts_with(char::is_uppercase), ending);
                votes.entry(key).or_default().entry(spellings).or_insert((0, ends)).0 += 1;
            }
        }
    }
    let winner =
        |votes: BTreeMap<_, (u32, _)>| votes.into_values().filter(|vote| vote.0 >= 2).max_by_key(|vote| vote.0);
    votes.into_iter().filter_map(|(key, votes)| Some((key, winner(votes)?.1))).collect()
}
