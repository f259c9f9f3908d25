//! Runs of two or three words, counted exactly in bounded memory.
//!
//! Each pass over the text takes the runs that begin with one stretch of the alphabet, and sorts them.

use rayon::prelude::*;

use super::Dictionary;
use super::measures::{Figures, Place, measure};
use super::table::Table;
use super::text::{BREAK, Part};
use crate::error::Result;

/// The numbers of the forms. A pair's third is 0.
pub type Gram = [u32; 3];

pub struct Room {
    /// The occurrences that one pass sorts, at 24 bytes each.
    pub occurrences: u64,
    /// The n-grams that are kept, at about 80 bytes each.
    pub grams: usize,
}

pub const ROOM: Room = Room { occurrences: 4 << 20, grams: 8_000_000 };

pub struct Grams {
    pub grams: Vec<Gram>,
    pub table: Table,
    /// Every n-gram with this count or more is there, and no other.
    pub floor: u64,
}

/// The floor rises if there is no room for all the n-grams above it.
pub fn count(dictionary: &Dictionary, parts: &[Part], length: usize, mut floor: u64, room: &Room) -> Result<Grams> {
    let (text, whole) = (&dictionary.text, dictionary.text.whole(parts));
    let forms: Vec<u32> = dictionary.readings.iter().map(|reading| reading.form).collect();
    let (mut grams, mut figures, mut total) = (Vec::<Gram>::new(), Vec::<Figures>::new(), 0);
    let mut found: Vec<(Gram, u32, u64)> = Vec::new();
    for first_words in stretches(&dictionary.forms.table.figures, room.occurrences) {
        found.clear();
        text.each(parts, |start, symbols| {
            let mut position = start.position;
            for run in symbols.split(|&symbol| symbol == BREAK) {
                for (position, words) in (position..).zip(run.windows(length)) {
                    if first_words.contains(&forms[words[0] as usize]) {
                        let gram = std::array::from_fn(|at| words.get(at).map_or(0, |&word| forms[word as usize]));
                        found.push((gram, start.document, position));
                    }
                }
                position += run.len() as u64;
            }
        })?;
        found.par_sort_unstable_by_key(|&([a, b, c], _, position)| (u64::from(a) << 32 | u64::from(b), c, position));
        total += found.len() as u64;
        for same in found.chunk_by(|a, b| a.0 == b.0) {
            while grams.len() >= room.grams {
                floor += 1;
                let mut kept = figures.iter().map(|figures| figures.count >= floor);
                grams.retain(|_| kept.next() == Some(true));
                figures.retain(|figures| figures.count >= floor);
            }
            if same.len() as u64 >= floor {
                let place = |&(_, document, position): &(Gram, u32, u64)| Place {
                    position,
                    document,
                    source: parts[document as usize].source,
                };
                grams.push(same[0].0);
                figures.push(measure(same.iter().map(place), &whole));
            }
        }
    }
    drop(found);
    Ok(Grams { grams, table: Table::new(figures, [whole.total, total]), floor })
}

/// Ranges of forms whose occurrences fit into one pass.
fn stretches(forms: &[Figures], room: u64) -> Vec<std::ops::Range<u32>> {
    let (mut stretches, mut start, mut sum) = (Vec::new(), 0, 0);
    for (form, figures) in (0..).zip(forms) {
        if sum > 0 && sum + figures.count > room {
            stretches.push(start..form);
            (start, sum) = (form, 0);
        }
        sum += figures.count;
    }
    stretches.push(start..forms.len() as u32);
    stretches
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::dictionary::Dictionaries;
    use crate::index::Snapshot;

    #[test]
    fn little_room_drops_only_the_rarest_and_changes_no_figure() {
        let (folder, options) =
            (tempfile::tempdir().unwrap(), crate::BuildOptions { demo: true, ..Default::default() });
        crate::build(folder.path(), &options, |_| ControlFlow::Continue(())).unwrap();
        let dictionary = Dictionaries::default().choose(&Snapshot::open(folder.path()).unwrap(), None).unwrap();
        let rows = |floor, room: &Room| {
            let Grams { grams, table, floor } = count(&dictionary, &dictionary.text.parts, 2, floor, room).unwrap();
            (format!("{grams:?} {:?} {:?}", table.figures, table.totals), floor)
        };
        let (cramped, floor) = rows(1, &Room { occurrences: 100, grams: 200 });
        assert!(floor > 2);
        assert_eq!(cramped, rows(floor, &ROOM).0);
    }
}
