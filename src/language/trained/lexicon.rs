//! The table of forms that a pack was trained with, and the analysis of a word by it.
//!
//! A row is usually a whole word. For a language with too many forms to list, rows may be stems and suffixes that name the
//! continuation classes by which they are chained. The lexicon's tags may be of any tagset: they serve only as features.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::features::Feature;
use super::table::Table;

/// The class before a word's first morph, and after its last.
const EDGE: u32 = 0;
/// The search for a word's morphs ends after so many steps, whatever the classes allow.
const MAX_STEPS: usize = 400;
const MAX_SUFFIX_BYTES: usize = 16;
/// The shortest parts of a compound that has no hyphen. Shorter ones are mostly there by chance.
const MIN_FIRST_PART: usize = 3;
const MIN_LAST_PART: usize = 3;

/// A row of a user's table of forms. The form and the lemma are in lower case.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LexiconRow {
    pub form: CompactString,
    /// Empty for a suffix.
    pub lemma: CompactString,
    pub tag: CompactString,
    /// The class that the morph before this one must name as its `next`. Empty at the start of a word.
    pub class: CompactString,
    /// The class of the morphs that may follow. Empty at the end of a word.
    pub next: CompactString,
}

#[derive(Serialize, Deserialize)]
pub struct Lexicon {
    morphs: Table<Vec<Morph>>,
    edits: Vec<Edit>,
    tag_sets: Vec<TagSet>,
    has_suffixes: bool,
}

/// The rows of one form that differ only in their tags' features.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Morph {
    edit: u32,
    tag_set: u32,
    class: u32,
    next: u32,
}

/// Tags that begin with the same part of speech.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TagSet {
    pub part_of_speech: Feature,
    pub whole: Feature,
    /// Each value that any of the tags has, and each tag.
    pub values: Vec<Feature>,
}

/// One way to read a word.
pub struct Reading<'a> {
    pub lemma: CompactString,
    pub stem: &'a TagSet,
    pub suffixes: Vec<&'a TagSet>,
    pub fit: Fit,
}

/// How much of a word the lexicon lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Whole,
    BothParts,
    LastPart,
}

impl Reading<'_> {
    /// A feature for the whole chain of tags.
    pub fn feature(&self) -> Feature {
        self.suffixes.iter().fold(self.stem.whole, |feature, suffix| feature.with(suffix.whole))
    }
}

/// Gives each different value the next number.
fn number<T: Ord>(numbers: &mut BTreeMap<T, u32>, value: T) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(value).or_insert(next)
}

fn in_order<T>(numbers: BTreeMap<T, u32>) -> Vec<T> {
    let mut values = Vec::from_iter(numbers);
    values.sort_by_key(|&(_, number)| number);
    values.into_iter().map(|(value, _)| value).collect()
}

fn tag_parts(tag: &str) -> impl Iterator<Item = &str> {
    tag.split([':', '|', '+', ';', ',', ' '])
}

impl TagSet {
    fn new(part_of_speech: &str, tags: &BTreeSet<&str>) -> Self {
        let part_of_speech = Feature::named("listed").with_text(part_of_speech);
        let values = tags.iter().flat_map(|tag| tag_parts(tag).skip(1).chain([*tag]));
        Self {
            part_of_speech,
            whole: tags.iter().fold(part_of_speech, |feature, tag| feature.with_text(tag)),
            values: Vec::from_iter(BTreeSet::from_iter(values.map(|value| part_of_speech.with_text(value)))),
        }
    }
}

impl Lexicon {
    pub fn new(rows: &[LexiconRow]) -> Self {
        let mut rows = Vec::from_iter(rows);
        rows.sort_unstable();
        let (mut edits, mut tag_sets) = (BTreeMap::new(), BTreeMap::new());
        let mut classes = BTreeMap::from([("", EDGE)]);
        let mut morphs = BTreeMap::new();
        for rows in rows.chunk_by(|a, b| a.form == b.form) {
            let mut groups = BTreeMap::<_, BTreeSet<&str>>::new();
            for LexiconRow { lemma, tag, class, next, .. } in rows {
                groups.entry((lemma, tag_parts(tag).next().unwrap_or_default(), class, next)).or_default().insert(tag);
            }
            let mut own = Vec::new();
            for ((lemma, part_of_speech, class, next), tags) in groups {
                own.push(Morph {
                    edit: number(&mut edits, Edit::between(&rows[0].form, lemma)),
                    tag_set: number(&mut tag_sets, (part_of_speech, tags)),
                    class: number(&mut classes, class),
                    next: number(&mut classes, next),
                });
            }
            morphs.insert(&rows[0].form, own);
        }
        Self {
            morphs: Table::new(morphs),
            edits: in_order(edits),
            tag_sets: in_order(tag_sets)
                .iter()
                .map(|(part_of_speech, tags)| TagSet::new(part_of_speech, tags))
                .collect(),
            has_suffixes: classes.len() > 1,
        }
    }

    /// Must be called after the lexicon is read from a file.
    pub fn make_index(&mut self) {
        self.morphs.make_index();
    }

    pub fn is_whole(&self) -> bool {
        let is_whole =
            |morph: &Morph| (morph.edit as usize) < self.edits.len() && (morph.tag_set as usize) < self.tag_sets.len();
        self.morphs.values().iter().flatten().all(is_whole)
    }

    pub fn is_empty(&self) -> bool {
        self.morphs.len() == 0
    }

    /// The readings of a listed word, or else those of its longest listed last part.
    pub fn analyse(&self, form: &str) -> Vec<Reading<'_>> {
        let mut readings = self.readings(form);
        if !readings.is_empty() || self.is_empty() {
            return readings;
        }
        let after_hyphen = form.rfind('-').map(|hyphen| hyphen + 1);
        // A chain of suffixes fits the end of too many words to say anything about a compound.
        let last_start = form.char_indices().nth_back(MIN_LAST_PART - 1).filter(|_| !self.has_suffixes);
        let starts = form.char_indices().skip(MIN_FIRST_PART).take_while(|&start| Some(start) <= last_start);
        for start in after_hyphen.into_iter().chain(starts.map(|(start, _)| start)) {
            readings = self.readings(&form[start..]);
            for reading in &mut readings {
                reading.lemma.insert_str(0, &form[..start]);
                reading.fit = if self.lists_first_part(&form[..start]) { Fit::BothParts } else { Fit::LastPart };
            }
            if !readings.is_empty() {
                break;
            }
        }
        readings
    }

    /// Whether the first part of a compound is a word, with or without a linking letter.
    fn lists_first_part(&self, part: &str) -> bool {
        let unlinked = part.char_indices().next_back().map_or(part, |(last, _)| &part[..last]);
        [part, unlinked].iter().any(|part| self.morphs.get(part).is_some())
    }

    pub fn readings(&self, form: &str) -> Vec<Reading<'_>> {
        let (mut readings, mut steps) = (Vec::new(), 0);
        let ends = form.char_indices().map(|(end, _)| end).skip(1).filter(|_| self.has_suffixes).chain([form.len()]);
        for end in ends {
            for stem in self.morphs_of(&form[..end], EDGE) {
                self.each_chain(&form[end..], stem.next, &mut Vec::new(), &mut steps, &mut |suffixes| {
                    readings.extend(self.edits[stem.edit as usize].apply(&form[..end]).map(|lemma| Reading {
                        lemma,
                        stem: &self.tag_sets[stem.tag_set as usize],
                        suffixes: suffixes.to_vec(),
                        fit: Fit::Whole,
                    }));
                });
            }
        }
        readings
    }

    fn morphs_of(&self, text: &str, class: u32) -> impl Iterator<Item = &Morph> {
        self.morphs.get(text).into_iter().flatten().filter(move |morph| morph.class == class)
    }

    /// Visits each chain of suffixes that starts in `class` and spells `rest`.
    fn each_chain<'a>(
        &'a self,
        rest: &str,
        class: u32,
        chain: &mut Vec<&'a TagSet>,
        steps: &mut usize,
        visit: &mut dyn FnMut(&[&'a TagSet]),
    ) {
        if rest.is_empty() != (class == EDGE) || *steps >= MAX_STEPS {
            return;
        }
        *steps += 1;
        if rest.is_empty() {
            return visit(chain);
        }
        for end in (1..=rest.len().min(MAX_SUFFIX_BYTES)).filter(|&end| rest.is_char_boundary(end)) {
            for suffix in self.morphs_of(&rest[..end], class) {
                chain.push(&self.tag_sets[suffix.tag_set as usize]);
                self.each_chain(&rest[end..], suffix.next, chain, steps, visit);
                chain.pop();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lemmas(rows: &[&str], form: &str) -> Vec<CompactString> {
        let row = |row: &&str| {
            let mut cells = row.split(',');
            let [form, lemma, tag, class, next] = [(); 5].map(|()| cells.next().unwrap_or_default().into());
            LexiconRow { form, lemma, tag, class, next }
        };
        Lexicon::new(&Vec::from_iter(rows.iter().map(row)))
            .analyse(form)
            .into_iter()
            .map(|reading| reading.lemma)
            .collect()
    }

    #[test]
    fn a_compound_has_the_lemma_of_its_longest_last_part() {
        let rows = ["häuser,haus", "user,user"];
        assert_eq!(lemmas(&rows, "baumhäuser"), ["baumhaus"]);
        assert_eq!(lemmas(&rows, "eu-häuser"), ["eu-haus"]);
        assert!(lemmas(&rows, "bäume").is_empty());
    }

    #[test]
    fn suffixes_follow_their_classes_to_the_end_of_the_word() {
        let rows = ["kitap,kitap,Noun", "kitap,kitap,Noun,,A", "lar,,Plur,A,B", "lar,,Plur,A,", "da,,Loc,B,"];
        for form in ["kitap", "kitaplar", "kitaplarda"] {
            assert_eq!(lemmas(&rows, form), ["kitap"]);
        }
        for form in ["kitapda", "kitaplarlar", "lar", "kitaplard"] {
            assert!(lemmas(&rows, form).is_empty(), "{form}");
        }
    }

    #[test]
    fn classes_that_allow_endless_readings_do_not_hang() {
        let rows = ["a,a,X,,A", "a,,X,A,A", "aa,,Y,A,A", "a,,X,A,"];
        assert!(lemmas(&rows, &"a".repeat(64)).len() <= MAX_STEPS);
    }
}
