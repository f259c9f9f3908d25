//! The postings of one language turned back into text: each document as a row of term numbers.

use foldhash::HashMap;
use rayon::prelude::*;
use tantivy::postings::Postings;
use tantivy::schema::IndexRecordOption::WithFreqsAndPositions;
use tantivy::{DocSet, TERMINATED};

use super::snapshot::{Segment, unreadable};
use super::{Marks, Snapshot, Term, Zone};
use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::Result;
use crate::text::Strings;

pub struct Layout<'a> {
    snapshot: &'a Snapshot,
    label: String,
    /// In byte order. Some may occur only in documents that are gone.
    pub terms: Strings,
    /// For each term, a figure that grows with its count.
    pub sizes: Vec<usize>,
    /// For each segment, the numbers of its terms.
    numbers: Vec<Vec<u32>>,
}

impl<'a> Layout<'a> {
    pub fn new(snapshot: &'a Snapshot, lang: Lang) -> Result<Self> {
        let (label, numbers) = (Term::label(Some(lang)), vec![Vec::new(); snapshot.segments.len()]);
        let mut merged = snapshot.merged_terms(&label)?;
        let mut layout = Self { snapshot, label, terms: Strings::default(), sizes: Vec::new(), numbers };
        while merged.advance() {
            let mut size = 0;
            for (segment, info) in merged.current_segment_ords_and_term_infos() {
                layout.numbers[segment].push(layout.terms.len() as u32);
                size += info.positions_range.len();
            }
            layout.terms.push(&String::from_utf8_lossy(merged.key()));
            layout.sizes.push(size);
        }
        Ok(layout)
    }

    /// Each document has a value for each position: 0 where no word of the language counts, and else
    /// its [`Marks`] with its term's number plus one. `documents` come with about their lengths.
    pub fn rows(&self, documents: &[(DocumentId, u32)]) -> Result<HashMap<DocumentId, Vec<u32>>> {
        let (lengths, label): (HashMap<DocumentId, u32>, _) = (documents.iter().copied().collect(), &self.label);
        let segments = self.snapshot.segments.par_iter().zip(&self.numbers);
        let rows = segments.map(|(segment, numbers)| rows(segment, label, numbers, &lengths));
        Ok(rows.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

fn rows(
    segment: &Segment,
    label: &str,
    numbers: &[u32],
    lengths: &HashMap<DocumentId, u32>,
) -> Result<Vec<(DocumentId, Vec<u32>)>> {
    let room = |id: &Option<DocumentId>| Some(Vec::with_capacity(*lengths.get(&(*id)?)? as usize * 5 / 4));
    let mut rows: Vec<Option<Vec<u32>>> = segment.documents.iter().map(room).collect();
    if rows.iter().all(Option::is_none) {
        return Ok(Vec::new());
    }
    let (mut terms, mut positions) = (segment.terms(Zone::Text, label)?, Vec::new());
    for number in numbers {
        let Some((_, info)) = terms.next() else { break };
        let mut postings =
            segment.zone(Zone::Text).read_postings_from_terminfo(info, WithFreqsAndPositions).map_err(unreadable)?;
        while postings.doc() != TERMINATED {
            if let Some(Some(row)) = rows.get_mut(postings.doc() as usize) {
                postings.positions(&mut positions);
                for (at, marks) in positions.iter().map(|&position| Marks::split(position)) {
                    if at as usize >= row.len() {
                        row.resize(at as usize + 1, 0);
                    }
                    row[at as usize] = marks.with(number + 1);
                }
            }
            postings.advance();
        }
    }
    Ok(segment.documents.iter().zip(rows).filter_map(|(id, row)| Some(((*id)?, row?))).collect())
}
