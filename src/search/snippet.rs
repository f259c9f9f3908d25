//! The passage of a document that has the most of a query's words.

use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;

use super::Catalogue;
use super::matching::Matches;
use super::query::Place;
use crate::concordance::Passages;
use crate::corpus::{DocumentId, Store};
use crate::error::Result;
use crate::index::Snapshot;

/// Tokens shown before and after the first match.
const BEFORE: usize = 8;
const AFTER: usize = 24;

/// A match in a document's text.
#[derive(Clone, Copy)]
pub struct TextMatch {
    text_position: u32,
    /// The index of the query's word that stands there.
    word: u8,
}

/// The places of all matches in the documents with these numbers, in order.
pub fn places<'a>(
    snapshot: &Snapshot,
    catalogue: &Catalogue,
    words: impl Iterator<Item = &'a Matches>,
    numbers: &[u32],
) -> Result<HashMap<u32, Vec<TextMatch>>> {
    let documents = catalogue.list(numbers.iter().copied().sorted_unstable());
    let mut places = vec![Vec::new(); documents.numbers.len()];
    for (word, matches) in (0..).zip(words).filter(|(_, matches)| matches.place == Place::Anywhere) {
        documents.each_occurrence(&snapshot.segments, matches, |index, segment, _, mut positions| {
            // The title and the address follow the text.
            while let [earlier @ .., last] = positions
                && !segment.paragraph_at(*last)?.1.zone().is_text()
            {
                positions = earlier;
            }
            for &position in positions {
                let text_position = segment.text_position(documents.spans[index].start, position)?;
                places[index].push(TextMatch { text_position, word });
            }
            Ok(())
        })?;
    }
    // Each type's matches are in order already, which this sort makes use of.
    places.iter_mut().for_each(|places| places.sort_by_key(|place| place.text_position));
    Ok(documents.numbers.into_iter().zip(places).collect())
}

/// The first of the places that begin a passage with the most different words, and then with the most matches.
fn richest(places: &[TextMatch]) -> Option<usize> {
    let (mut counts, mut variety, mut end, mut best) = ([0_u32; 256], 0, 0, (0, None));
    for (first, &TextMatch { text_position: position, word }) in places.iter().enumerate() {
        while let Some(&TextMatch { word: later, .. }) =
            places.get(end).filter(|later| later.text_position <= position + AFTER as u32)
        {
            variety += u64::from(counts[usize::from(later)] == 0);
            counts[usize::from(later)] += 1;
            end += 1;
        }
        let worth = variety << 32 | (end - first) as u64;
        if worth > best.0 {
            best = (worth, Some(first));
        }
        counts[usize::from(word)] -= 1;
        variety -= u64::from(counts[usize::from(word)] == 0);
    }
    best.1
}

/// The text, and the bytes of it that match. A document that matches by its title shows its start.
pub fn best(store: &Store, document: DocumentId, places: &[TextMatch]) -> Result<(String, Vec<Range<usize>>)> {
    let window = |first: usize| {
        places[first..]
            .iter()
            .take_while(move |place| place.text_position <= places[first].text_position + AFTER as u32)
    };
    let Some(first) = richest(places) else {
        let start = store.block(document, 0)?.into_iter().next().unwrap_or_default().text;
        return Ok((start.split(' ').take(BEFORE + AFTER).collect::<Vec<_>>().join(" "), Vec::new()));
    };
    let mut passages = Passages::new(store, document)?;
    let passage = passages.at(places[first].text_position)?;
    let shown = passage.around(BEFORE, AFTER);
    let opening = if shown.start > 0 { "… " } else { "" };
    let closing = if shown.end < passage.text.len() { " …" } else { "" };
    let tokens = window(first).filter_map(|place| {
        passage.tokens.get(passage.at + (place.text_position - places[first].text_position) as usize)
    });
    let shift = |byte: usize| byte - shown.start + opening.len();
    let mut marks: Vec<_> = tokens.map(|token| shift(token.span().start)..shift(token.span().end)).collect();
    marks.dedup();
    Ok((format!("{opening}{}{closing}", &passage.text[shown]), marks))
}
