//! The passage of a document that has the most of a query's words.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::matching::Matches;
use crate::concordance::Passages;
use crate::corpus::{DocumentId, Store};
use crate::error::Result;
use crate::index::Snapshot;

/// Tokens shown before and after the first match.
const BEFORE: usize = 8;
const AFTER: usize = 24;

/// A position, and the number of the query's word that stands there.
pub type Place = (u32, usize);

/// The places of all matches in each document, in order.
pub fn places(
    snapshot: &Snapshot,
    words: &[Matches],
    documents: impl Iterator<Item = DocumentId>,
) -> Result<HashMap<DocumentId, Vec<Place>>> {
    let wanted: HashSet<DocumentId> = documents.collect();
    let mut places: HashMap<DocumentId, Vec<Place>> = wanted.iter().map(|&document| (document, Vec::new())).collect();
    for (number, word) in words.iter().enumerate() {
        for term in &word.terms {
            let add = |document, positions: &[u32]| {
                places.entry(document).or_default().extend(positions.iter().map(|&at| (at, number)))
            };
            snapshot.each_place(term, |document| wanted.contains(&document), add)?;
        }
    }
    places.values_mut().for_each(|places| places.sort_unstable());
    Ok(places)
}

/// The text, and the bytes of it that match. A document that matches by its title shows its start.
pub fn best(store: &Store, document: DocumentId, places: &[Place]) -> Result<(String, Vec<Range<usize>>)> {
    let window =
        |first: usize| places[first..].iter().take_while(move |place| place.0 <= places[first].0 + AFTER as u32);
    let variety = |first: usize| window(first).fold(0u128, |seen, place| seen | 1 << place.1).count_ones();
    let Some(first) = (0..places.len()).max_by_key(|&first| (variety(first), window(first).count(), Reverse(first)))
    else {
        let start = store.block(document, 0)?.into_iter().next().unwrap_or_default().text;
        return Ok((start.split(' ').take(BEFORE + AFTER).collect::<Vec<_>>().join(" "), Vec::new()));
    };
    let mut passages = Passages::new(store, document)?;
    let passage = passages.at(places[first].0)?;
    let shown = passage.around(BEFORE, AFTER);
    let opening = if shown.start > 0 { "… " } else { "" };
    let closing = if shown.end < passage.text.len() { " …" } else { "" };
    let tokens =
        window(first).filter_map(|place| passage.tokens.get(passage.at + (place.0 - places[first].0) as usize));
    let shift = |byte: usize| byte - shown.start + opening.len();
    let mut marks: Vec<_> = tokens.map(|token| shift(token.span().start)..shift(token.span().end)).collect();
    marks.dedup();
    Ok((format!("{opening}{}{closing}", &passage.text[shown]), marks))
}
