//! A language's counted words in corpus order, as numbers. Whatever depends on the order of words is read from it.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;

use super::measures::{Place, Whole};
use crate::corpus::{Described, DocumentId};
use crate::error::Result;
pub use crate::index::BREAK;
use crate::index::{Run, Running};
use crate::text::Strings;

/// One document's part of the text.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct Part {
    pub run: Run,
    pub source: u32,
}

/// A dictionary that was read from a file has no parts.
#[derive(Default)]
pub struct Text {
    pub running: Running,
    pub parts: Vec<Part>,
    pub sources: Strings,
}

impl Text {
    pub fn new(in_order: &[Described], running: Running, runs: Vec<Run>) -> Self {
        let runs: HashMap<DocumentId, Run> = runs.into_iter().map(|run| (run.id, run)).collect();
        let (mut parts, mut sources) = (Vec::<Part>::new(), Strings::default());
        for Described { id, source, .. } in in_order {
            let Some(&run) = runs.get(id) else { continue };
            let same = parts.last().map(|last| last.source).filter(|&last| sources.get(last as usize) == source);
            parts.push(Part { run, source: same.unwrap_or_else(|| sources.push(source)) });
        }
        Self { running, parts, sources }
    }

    pub fn whole(&self, parts: &[Part]) -> Whole {
        let mut sizes = vec![0; self.sources.len()];
        parts.iter().for_each(|part| sizes[part.source as usize] += u64::from(part.run.words));
        Whole::new(sizes)
    }

    /// Visits each document with the place of its first word, and its symbols, which begin with a [`BREAK`].
    pub fn each(&self, parts: &[Part], mut visit: impl FnMut(Place, &[u32])) -> Result<()> {
        let (mut place, mut symbols) = (Place::default(), Vec::new());
        for &Part { run, source } in parts {
            self.running.read(&run, &mut symbols)?;
            visit(Place { source, ..place }, &symbols);
            place.position += u64::from(run.words);
            place.document += 1;
        }
        Ok(())
    }
}
