//! A snapshot's terms, and the documents and positions that have them.
//!
//! Search keeps a value for each document in an array, so it goes by their numbers in the snapshot.

use foldhash::HashMap;

use super::segment::Posted;
use super::{Snapshot, Term, Zone};
use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::Result;

/// Where one term's postings lie in one segment.
#[derive(Clone, Copy)]
pub struct Handle {
    segment: usize,
    pub zone: Zone,
    posted: Posted,
}

impl Handle {
    /// It includes the documents that are gone.
    pub fn documents(&self) -> u32 {
        self.posted.documents
    }
}

impl Snapshot {
    /// By number; `None` for a document that is gone.
    pub fn numbered(&self) -> impl Iterator<Item = Option<DocumentId>> {
        self.segments.seen.iter().flat_map(|seen| seen.documents.iter().copied())
    }

    /// By number, how many tokens each document has in `zone`.
    pub fn lengths(&self, zone: Zone) -> Vec<u32> {
        self.segments
            .seen
            .iter()
            .flat_map(|seen| &seen.segment.members)
            .map(|member| member.lengths[zone as usize])
            .collect()
    }

    /// Visits each term that begins with `prefix`, once for each segment that has it.
    pub fn each_handle(&self, zone: Zone, prefix: &str, mut visit: impl FnMut(Term<'_>, Handle)) -> Result<()> {
        for (segment, seen) in self.segments.seen.iter().enumerate() {
            let mut terms = seen.segment.terms(zone, prefix)?;
            while terms.advance()? {
                visit(Term::parse(terms.text()), Handle { segment, zone, posted: terms.posted });
            }
        }
        Ok(())
    }

    /// The terms of the text with this head, and with this form if one is given, unless all their documents are gone.
    pub fn terms(&self, counted_as: Option<Lang>, head: &str, form: Option<&str>) -> Result<Vec<Handle>> {
        let (mut handles, mut used) = (Vec::new(), Vec::new());
        self.each_handle(Zone::Text, &Term::prefix(counted_as, head), |term, handle| {
            handles.extend(form.is_none_or(|form| term.form == form).then_some(handle));
        })?;
        for handle in handles {
            let seen = &self.segments.seen[handle.segment];
            let is_used =
                seen.segment.postings(handle.posted)?.any(|one| seen.documents[one.document as usize].is_some());
            used.extend(is_used.then_some(handle));
        }
        Ok(used)
    }

    /// Visits the number of each document that has the term, gone or not, with its count there.
    pub fn each_count(&self, handle: &Handle, mut visit: impl FnMut(u32, u32)) -> Result<()> {
        let seen = &self.segments.seen[handle.segment];
        seen.segment.postings(handle.posted)?.for_each(|one| visit(seen.first_number + one.document, one.count));
        Ok(())
    }

    /// Visits each position of the term in the documents with these rising `numbers`, with that
    /// document's place among them.
    pub fn each_position(&self, handle: &Handle, numbers: &[u32], mut visit: impl FnMut(usize, u32)) -> Result<()> {
        let seen = &self.segments.seen[handle.segment];
        let place = |document: u32| numbers.partition_point(|&number| number < seen.first_number + document);
        let (mut at, end) = (place(0), place(seen.documents.len() as u32));
        if at == end {
            return Ok(());
        }
        for posting in seen.segment.postings(handle.posted)? {
            let number = seen.first_number + posting.document;
            if numbers[at] < number {
                let near = numbers[at..end].iter().take(8).position(|&other| other >= number);
                at = near.map_or_else(|| place(posting.document), |step| at + step);
            }
            if at == end {
                break;
            } else if numbers[at] == number {
                posting.positions().for_each(|position| visit(at, position));
            }
        }
        Ok(())
    }

    /// The positions, in order, that any of the terms has in each `wanted` document.
    pub fn places(
        &self,
        terms: &[Handle],
        wanted: impl Fn(DocumentId) -> bool,
    ) -> Result<HashMap<DocumentId, Vec<u32>>> {
        let mut places: HashMap<DocumentId, Vec<u32>> = HashMap::default();
        for handle in terms {
            let seen = &self.segments.seen[handle.segment];
            for posting in seen.segment.postings(handle.posted)? {
                if let Some(document) = seen.documents[posting.document as usize].filter(|&document| wanted(document)) {
                    places.entry(document).or_default().extend(posting.positions());
                }
            }
        }
        places.values_mut().for_each(|positions| positions.sort());
        Ok(places)
    }
}
