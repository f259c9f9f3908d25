//! The passage of a document that has the most of a query's words.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use super::matching::Matches;
use crate::concordance::Passages;
use crate::corpus::{DocumentId, Store};
use crate::error::Result;
use crate::index::{Snapshot, Zone};

/// Tokens shown before and after the first match.
const BEFORE: usize = 8;
const AFTER: usize = 24;

/// A position, and the number of the query's word that stands there.
pub type Place = (u32, usize);

/// The places of all matches in the documents with these numbers, in order.
pub fn places<'a>(
    snapshot: &Snapshot,
    words: impl Iterator<Item = &'a Matches>,
    mut numbers: Vec<u32>,
) -> Result<HashMap<u32, Vec<Place>>> {
    numbers.sort_unstable();
    let mut places = vec![Vec::new(); numbers.len()];
    for (word, matches) in words.enumerate() {
        for (handle, ..) in matches.terms.iter().filter(|term| term.0.zone == Zone::Text) {
            snapshot.each_position(handle, &numbers, |at, position| places[at].push((position, word)))?;
        }
    }
    places.iter_mut().for_each(|places| places.sort_unstable());
    Ok(numbers.into_iter().zip(places).collect())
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
