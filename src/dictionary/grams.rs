//! Runs of two or three words, counted exactly, in time that is linear in the text.
//!
//! One pass deals the occurrences into partitions, each of which is a stretch of the alphabet for their first word. The
//! partitions wait in a temporary file, at twenty bytes for each occurrence, and are sorted one at a time.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::Dictionary;
use super::measures::{Figures, TextPosition, measure};
use super::spill::{IN_MEMORY_BYTES, SpillWriter, Spilled};
use super::table::{Table, Totals};
use super::text::{BREAK, Part};
use crate::error::{At, Result};
use crate::index::Segments;

/// The numbers of the forms. A pair's third is 0.
pub type Gram = [u32; 3];

/// How much is held in memory.
pub struct Room {
    /// The occurrences of one partition, unless one word opens more than that.
    partition: u64,
    /// The occurrences that wait to be written, in all partitions together.
    buffered: usize,
    /// The size at which an array of results moves to a file.
    result_bytes: usize,
}

pub const ROOM: Room = Room { partition: 2 << 20, buffered: 2 << 20, result_bytes: IN_MEMORY_BYTES };

/// The n-grams that were counted, in alphabetical order.
pub struct Grams {
    pub grams: Spilled<Gram>,
    pub table: Table,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Occurrence {
    gram: Gram,
    /// An index into the parts, and the words before it in that part.
    document: u32,
    offset: u32,
}

#[derive(Default)]
struct Partition {
    buffer: Vec<Occurrence>,
    /// The bytes of the file that hold its other occurrences.
    stored: Vec<Range<u64>>,
}

/// The occurrences of the text, dealt out.
struct Partitions<'a> {
    segments: &'a Segments,
    all: Vec<Partition>,
    buffered: usize,
    file: Option<File>,
}

/// The n-grams that occur at least `floor` times in these documents.
pub fn count(dictionary: &Dictionary, parts: &[Part], length: usize, floor: u64, room: &Room) -> Result<Grams> {
    let (segments, whole) = (&*dictionary.text.running.segments, dictionary.text.whole(parts));
    let mut partitions = deal(dictionary, parts, length, room)?;
    let starts = Vec::from_iter(
        parts.iter().scan(0, |end, part| Some(std::mem::replace(end, *end + u64::from(part.run.words)))),
    );
    let place = |&Occurrence { document, offset, .. }: &Occurrence| TextPosition {
        position: starts[document as usize] + u64::from(offset),
        document,
        source: parts[document as usize].source,
    };
    let (mut grams, mut figures) =
        (SpillWriter::new(segments, room.result_bytes), SpillWriter::new(segments, room.result_bytes));
    let (mut occurrences, mut found) = (0, Vec::new());
    for index in 0..partitions.all.len() {
        partitions.take(index, &mut found)?;
        occurrences += found.len() as u64;
        found.par_sort_unstable_by_key(|&Occurrence { gram: [a, b, c], document, offset }| {
            (u128::from(a) << 96 | u128::from(b) << 64 | u128::from(c) << 32 | u128::from(document), offset)
        });
        let measured = found.par_chunk_by(|a, b| a.gram == b.gram).filter(|same| same.len() as u64 >= floor);
        for (gram, own) in measured
            .map(|same| (same[0].gram, measure(same.iter().map(place), &whole)))
            .collect_vec_list()
            .into_iter()
            .flatten()
        {
            grams.push(gram)?;
            figures.push(own)?;
        }
    }
    drop((partitions, found));
    Ok(Grams {
        grams: grams.finish()?,
        table: Table::new(figures.finish()?, Totals { rate_base: whole.total, occurrences }),
    })
}

fn deal<'a>(dictionary: &'a Dictionary, parts: &[Part], length: usize, room: &Room) -> Result<Partitions<'a>> {
    let forms: Vec<u32> = dictionary.readings.iter().map(|reading| reading.form).collect();
    let partition_of = partition_numbers(&dictionary.forms.table.figures, room.partition);
    let all = (0..=partition_of.last().copied().unwrap_or(0)).map(|_| Partition::default()).collect();
    let (mut partitions, mut written) =
        (Partitions { segments: &dictionary.text.running.segments, all, buffered: 0, file: None }, Ok(()));
    dictionary.text.each(parts, |start, symbols| {
        let mut run_offset = 0;
        for run in symbols.split(|&symbol| symbol == BREAK) {
            for (offset, words) in (run_offset..).zip(run.windows(length)) {
                let gram: Gram = std::array::from_fn(|at| words.get(at).map_or(0, |&word| forms[word as usize]));
                partitions.all[partition_of[gram[0] as usize] as usize].buffer.push(Occurrence {
                    gram,
                    document: start.document,
                    offset,
                });
            }
            run_offset += run.len() as u32;
            partitions.buffered += run.len();
            if partitions.buffered > room.buffered && written.is_ok() {
                written = partitions.write_buffers();
            }
        }
    })?;
    written.map(|()| partitions)
}

/// For each form, the partition of the n-grams that it opens.
fn partition_numbers(forms: &[Figures], room: u64) -> Vec<u32> {
    let (mut partition, mut filled) = (0, 0);
    let number = |figures: &Figures| {
        if filled > 0 && filled + figures.count > room {
            (partition, filled) = (partition + 1, 0);
        }
        filled += figures.count;
        partition
    };
    forms.iter().map(number).collect()
}

impl Partitions<'_> {
    fn write_buffers(&mut self) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(self.segments.temporary_file()?),
        };
        let mut end = file.stream_position().at(self.segments.corpus_dir())?;
        for Partition { buffer, stored } in self.all.iter_mut().filter(|partition| !partition.buffer.is_empty()) {
            let (bytes, start) = (bytemuck::cast_slice(buffer), end);
            file.write_all(bytes).at(self.segments.corpus_dir())?;
            end += bytes.len() as u64;
            stored.push(start..end);
            buffer.clear();
        }
        self.buffered = 0;
        Ok(())
    }

    /// Replaces `found` with one partition's occurrences.
    fn take(&mut self, index: usize, found: &mut Vec<Occurrence>) -> Result<()> {
        let Partition { buffer, stored } = std::mem::take(&mut self.all[index]);
        found.clear();
        for (mut file, bytes) in self.file.iter().flat_map(|file| stored.iter().map(move |bytes| (file, bytes))) {
            let start = found.len();
            found.resize(start + (bytes.end - bytes.start) as usize / size_of::<Occurrence>(), Occurrence::zeroed());
            let read = file
                .seek(SeekFrom::Start(bytes.start))
                .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut found[start..])));
            read.at(self.segments.corpus_dir())?;
        }
        found.extend(buffer);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::dictionary::Dictionaries;
    use crate::index::Snapshot;

    #[test]
    fn spilling_to_disk_changes_no_figure() {
        let (folder, options) =
            (tempfile::tempdir().unwrap(), crate::BuildOptions { demo: true, ..Default::default() });
        crate::build(folder.path(), &options, |_| ControlFlow::Continue(())).unwrap();
        let dictionary = Dictionaries::default().choose(&Snapshot::open(folder.path()).unwrap(), None).unwrap();
        let counted = |room: &Room| count(&dictionary, &dictionary.text.parts, 3, 1, room).unwrap();
        let [cramped, roomy] = [&Room { partition: 100, buffered: 300, result_bytes: 1000 }, &ROOM].map(counted);
        assert!(matches!((&cramped.grams, &roomy.grams), (Spilled::InFile(_), Spilled::InMemory(_))));
        let shown =
            |Grams { grams, table }: &Grams| format!("{:?} {:?} {:?}", &grams[..], &table.figures[..], table.totals);
        assert_eq!(shown(&cramped), shown(&roomy));
    }
}
