//! Postings by the documents' numbers in one snapshot, for search, which keeps a value for each in an array.

use tantivy::postings::{Postings, TermInfo};
use tantivy::schema::IndexRecordOption::{WithFreqs, WithFreqsAndPositions};
use tantivy::{DocSet, TERMINATED};

use super::snapshot::unreadable;
use super::{Marks, Snapshot, Term, Zone};
use crate::corpus::DocumentId;
use crate::error::Result;

/// Where one term's postings lie in one segment.
#[derive(Clone)]
pub struct Handle {
    segment: usize,
    pub zone: Zone,
    info: TermInfo,
}

impl Handle {
    /// It includes the documents that are gone.
    pub fn documents(&self) -> u32 {
        self.info.doc_freq
    }
}

impl Snapshot {
    /// By number; `None` for a document that is gone.
    pub fn numbered(&self) -> impl Iterator<Item = Option<DocumentId>> {
        self.segments.iter().flat_map(|segment| segment.documents.iter().copied())
    }

    /// Equal for two snapshots only if they number their documents alike.
    pub fn numbering(&self) -> u64 {
        let names = self.segments.iter().map(|segment| segment.reader.segment_id().uuid_string());
        xxhash_rust::xxh3::xxh3_64(names.collect::<String>().as_bytes())
    }

    /// By number, about how many tokens each document has in `zone`.
    pub fn lengths(&self, zone: Zone) -> Result<Vec<u32>> {
        let mut lengths = Vec::new();
        for segment in &self.segments {
            let norms = segment.reader.get_fieldnorms_reader(zone.field())?;
            lengths.extend((0..segment.documents.len() as u32).map(|doc| norms.fieldnorm(doc)));
        }
        Ok(lengths)
    }

    /// Visits each term that begins with `prefix`, once for each segment that has it.
    pub fn each_handle(
        &self,
        zone: Zone,
        prefix: &str,
        mut visit: impl FnMut(Term<'_>, &dyn Fn() -> Handle),
    ) -> Result<()> {
        for (segment, stored) in self.segments.iter().enumerate() {
            let mut terms = stored.terms(zone, prefix)?;
            while let Some((term, info)) = terms.next() {
                visit(Term::parse(str::from_utf8(term).unwrap_or_default()), &|| Handle {
                    segment,
                    zone,
                    info: info.clone(),
                });
            }
        }
        Ok(())
    }

    /// Visits the number of each document that has the term, gone or not, with its count there.
    pub fn each_count(&self, handle: &Handle, mut visit: impl FnMut(u32, u32)) -> Result<()> {
        let segment = &self.segments[handle.segment];
        let mut blocks =
            segment.zone(handle.zone).read_block_postings_from_terminfo(&handle.info, WithFreqs).map_err(unreadable)?;
        while !blocks.docs().is_empty() {
            blocks
                .docs()
                .iter()
                .zip(blocks.freqs())
                .for_each(|(&doc, &count)| visit(segment.first_number + doc, count));
            blocks.advance();
        }
        Ok(())
    }

    /// Visits each position of the term in the documents with these rising `numbers`, with that
    /// document's place among them.
    pub fn each_position(&self, handle: &Handle, numbers: &[u32], mut visit: impl FnMut(usize, u32)) -> Result<()> {
        let segment = &self.segments[handle.segment];
        let (first, mut positions) = (segment.first_number, Vec::new());
        let [mut at, end] =
            [0, segment.documents.len() as u32].map(|doc| numbers.partition_point(|&number| number < first + doc));
        if at == end {
            return Ok(());
        }
        let mut postings = segment
            .zone(handle.zone)
            .read_postings_from_terminfo(&handle.info, WithFreqsAndPositions)
            .map_err(unreadable)?;
        while at < end && postings.doc() != TERMINATED {
            match (first + postings.doc()).cmp(&numbers[at]) {
                std::cmp::Ordering::Less => drop(postings.seek(numbers[at] - first)),
                std::cmp::Ordering::Greater
                    if numbers.get(at + 8).is_none_or(|&next| next >= first + postings.doc()) =>
                {
                    at += 1
                }
                std::cmp::Ordering::Greater => {
                    at += numbers[at..end].partition_point(|&number| number < first + postings.doc())
                }
                std::cmp::Ordering::Equal => {
                    postings.positions(&mut positions);
                    positions.iter().for_each(|&position| visit(at, Marks::split(position).0));
                    at += 1;
                }
            }
        }
        Ok(())
    }
}
