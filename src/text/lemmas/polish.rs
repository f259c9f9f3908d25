//! The built-in Polish lexicon: a form's readings, and the choice between them.

use std::sync::LazyLock;

use compact_str::CompactString;

use super::Facts;
use super::context::{Line, fit};
use super::format::{
    CLASSES, Entry, Interpretation, LONGEST_ENDING, PARTS_OF_SPEECH, PER_NAT, RARITY_PER_NAT, SECTIONS, Section,
};
use super::graph::{Graph, State};
use crate::text::prefetch;
use crate::text::setting::Setting;

pub static POLISH: LazyLock<Polish> = LazyLock::new(|| {
    Polish::read(include_bytes!("../../../dictionaries/pl/lexicon.bin")).expect("the tests read the same file")
});

/// The letters that each plain one may stand for.
const DIACRITICS: [(char, &str); 8] =
    [('a', "ą"), ('c', "ć"), ('e', "ę"), ('l', "ł"), ('n', "ń"), ('o', "ó"), ('s', "ś"), ('z', "żź")];

pub struct Polish {
    forms: Graph,
    /// Where its first two bytes lead each form. Those states have by far the most arcs.
    openings: Vec<Option<State>>,
    endings: Graph,
    entries: &'static [Entry],
    readings: &'static [Interpretation],
    letters: &'static [u8],
    verbs: &'static [u8],
    odds: &'static [i8],
}

/// A form's entry, and the spelling that the entry's readings apply to.
struct Found {
    entry: Entry,
    spelling: CompactString,
    /// Whether the entry is the form's own, and no guess.
    is_own: bool,
}

impl Polish {
    pub fn read(mut file: &'static [u8]) -> Option<Self> {
        let mut sections = [&file[..0]; SECTIONS];
        for section in &mut sections {
            let (length, rest) = file.split_first_chunk()?;
            (*section, file) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        }
        let section = |section: Section| sections[section as usize];
        let forms = Graph(section(Section::Forms).as_chunks().0);
        Some(Self {
            forms,
            openings: forms.after_two_bytes(),
            endings: Graph(section(Section::Endings).as_chunks().0),
            entries: bytemuck::try_cast_slice(section(Section::Entries)).ok()?,
            readings: bytemuck::try_cast_slice(section(Section::Readings)).ok()?,
            letters: section(Section::Letters),
            verbs: section(Section::Verbs),
            odds: bytemuck::cast_slice(section(Section::Odds)),
        })
    }

    /// The form's own entry; or that of the form with diacritics; or that of its last part, as in
    /// `biało-zielonego`; or that of its ending.
    fn find(&self, form: &str) -> Found {
        if let Some(entry) = self.own(form) {
            return Found { entry, spelling: form.into(), is_own: true };
        }
        if let Some((spelling, entry)) = self.with_diacritics(form).into_iter().next() {
            return Found { entry, spelling, is_own: false };
        }
        let last_part = form.rsplit_once('-').filter(|(_, last)| last.len() > 3).and_then(|(_, last)| self.own(last));
        let keeps_front = |entry: &Entry| self.readings(entry).iter().all(|reading| reading.front == 0);
        let entry = last_part.filter(keeps_front).unwrap_or_else(|| self.by_ending(form));
        Found {
            entry: Entry { flags: entry.flags & Entry::IS_AMBIGUOUS, ..entry },
            spelling: form.into(),
            is_own: false,
        }
    }

    fn own(&self, form: &str) -> Option<Entry> {
        let number = match form.as_bytes().split_first_chunk() {
            Some((&pair, rest)) => {
                self.forms.number(self.forms.walk(self.openings[usize::from(u16::from_be_bytes(pair))]?, rest)?)
            }
            None => self.forms.get(form),
        };
        Some(self.entries[number?])
    }

    /// The longest listed ending that leaves two letters before it. The empty ending changes nothing.
    fn by_ending(&self, form: &str) -> Entry {
        let longest = form.chars().count().saturating_sub(2).min(LONGEST_ENDING);
        let mut backwards: String = form.chars().rev().take(longest).collect();
        loop {
            if let Some(number) = self.endings.get(&backwards) {
                return self.entries[number];
            }
            backwards.pop().expect("the empty ending is listed");
        }
    }

    /// The words in use that differ from `form` by added diacritics alone, those with fewest first.
    pub fn with_diacritics(&self, form: &str) -> Vec<(CompactString, Entry)> {
        let mut found = Vec::new();
        self.add_diacritics(form, self.forms.start(), &mut CompactString::default(), &mut found);
        let is_word = |entry: &Entry| entry.has(Entry::IS_LISTED) && entry.has(Entry::IS_ATTESTED);
        found.retain(|(spelling, entry)| spelling != form && is_word(entry));
        found.sort_by_key(|(spelling, _)| spelling.len());
        found
    }

    fn add_diacritics(
        &self,
        rest: &str,
        state: State,
        spelling: &mut CompactString,
        found: &mut Vec<(CompactString, Entry)>,
    ) {
        let Some(typed) = rest.chars().next() else {
            return found.extend(self.forms.number(state).map(|number| (spelling.clone(), self.entries[number])));
        };
        let marked = DIACRITICS.iter().find(|letter| letter.0 == typed).map_or("", |letter| letter.1);
        for letter in [typed].into_iter().chain(marked.chars()) {
            if let Some(next) = self.forms.walk(state, letter.encode_utf8(&mut [0; 4]).as_bytes()) {
                spelling.push(letter);
                self.add_diacritics(&rest[typed.len_utf8()..], next, spelling, found);
                spelling.pop();
            }
        }
    }

    /// The commonest first, and those of one lemma together.
    fn readings(&self, entry: &Entry) -> &'static [Interpretation] {
        &self.readings[u32::from_le_bytes(entry.first_reading) as usize..][..entry.readings.into()]
    }

    /// The two parts of the lemma.
    fn edited<'a>(&self, spelling: &'a str, reading: &Interpretation) -> [&'a str; 2] {
        let kept = spelling.get(reading.front.into()..spelling.len().saturating_sub(reading.back.into()));
        let letters = &self.letters[u32::from_le_bytes(reading.letters_start) as usize..][..reading.letters.into()];
        [kept.unwrap_or_default(), str::from_utf8(letters).unwrap_or_default()]
    }

    #[inline]
    pub fn prefetch_readings(&self, entry: &Entry) {
        self.readings(entry).first().inspect(|&first| prefetch(first));
    }

    /// Which of the entry's lemmas is the likeliest for a line's token.
    pub fn choose(&self, entry: &Entry, line: &Line, token: usize, setting: Setting, plain: f32) -> u32 {
        let (cues, is_beside_number) = (line.cues(token, self.verbs), line.is_beside_number(token));
        let chance = |reading: &Interpretation| {
            let odds: i32 = cues.iter().map(|cue| i32::from(self.odds[cue * CLASSES + reading.class as usize])).sum();
            // The dot after an abbreviation ends no sentence, which the odds do not know.
            let odds = if reading.has(Interpretation::IS_ABBREVIATION) { 0.0 } else { odds as f32 / PER_NAT };
            (odds - f32::from(reading.rarity) / RARITY_PER_NAT).exp()
                * fit(reading.flags, setting, is_beside_number, plain)
        };
        let lemmas = self.readings(entry).chunk_by(have_one_lemma).map(|same| same.iter().map(chance).sum::<f32>());
        lemmas.zip(0..).reduce(|best, other| if other.0 > best.0 { other } else { best }).map_or(0, |best| best.1)
    }

    /// Visits the two parts of each of a form's lemmas, the commonest first. Returns its entry.
    pub fn each_lemma(&self, form: &str, mut visit: impl FnMut([&str; 2])) -> Entry {
        let Found { entry, spelling, .. } = self.find(form);
        self.readings(&entry).chunk_by(have_one_lemma).for_each(|same| visit(self.edited(&spelling, &same[0])));
        entry
    }

    pub fn facts(&self, form: &str, lemma: &str) -> Facts<'static> {
        let Found { entry, spelling, is_own } = self.find(form);
        let has_lemma = |reading: &&Interpretation| {
            let [kept, letters] = self.edited(&spelling, reading);
            lemma.strip_prefix(kept) == Some(letters)
        };
        let reading = self.readings(&entry).iter().find(has_lemma);
        let known = reading.filter(|_| is_own || spelling != form);
        let after = u32::from_le_bytes(entry.first_reading) as usize + usize::from(entry.readings);
        Facts {
            is_listed: is_own && entry.has(Entry::IS_LISTED),
            variant_of: match () {
                () if spelling != form => Some(spelling.to_string()),
                () => entry.has(Entry::IS_VARIANT).then(|| self.edited(form, &self.readings[after]).concat()),
            },
            is_name: known.map(|reading| reading.has(Interpretation::IS_NAME | Interpretation::IS_ACRONYM)),
            is_acronym: known.is_some_and(|reading| reading.has(Interpretation::IS_ACRONYM)),
            part_of_speech: reading.map_or("", |reading| PARTS_OF_SPEECH[usize::from(reading.part_of_speech)]),
        }
    }

    pub fn is_abbreviation(&self, form: &str) -> bool {
        let is_one = |reading: &Interpretation| PARTS_OF_SPEECH[usize::from(reading.part_of_speech)] == "abbreviation";
        self.own(form).is_some_and(|entry| self.readings(&entry).iter().any(is_one))
    }
}

fn have_one_lemma(a: &Interpretation, b: &Interpretation) -> bool {
    (a.front, a.back, a.letters_start) == (b.front, b.back, b.letters_start)
}
