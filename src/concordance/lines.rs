//! Makes lines of hits, from the stored text.

use super::{KwicLine, Passage, Passages, Side};
use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::{DocumentHits, Snapshot};
use crate::text::{Alphabetical, Profile, Words};

/// The tokens that are shown on each side.
const CONTEXT: usize = 8;

pub struct LocatedLine {
    pub line: KwicLine,
    /// The text position of its match in its document.
    pub position: u32,
}

/// Adds a line for each hit, which is `length` tokens long without its punctuation.
pub fn cite(snapshot: &Snapshot, hits: &DocumentHits<'_>, length: usize, lines: &mut Vec<LocatedLine>) -> Result<()> {
    let (document, segment) = (hits.document, &snapshot.segments[hits.document.segment as usize]);
    let mut passages = Passages::new(&snapshot.store, document.id)?;
    for &start in &hits.starts {
        let position = segment.text_position(document.first_position, start)?;
        lines.push(LocatedLine { line: line(&passages.at(position)?, length, document.url)?, position });
    }
    Ok(())
}

fn line(passage: &Passage<'_>, length: usize, url: &str) -> Result<KwicLine> {
    let last = passage.tokens.get(passage.at + length - 1).ok_or(Failure::Mismatch)?;
    let (start, end) = (passage.tokens[passage.at].span().start, last.span().end);
    let shown = passage.around(CONTEXT, length - 1 + CONTEXT);
    Ok(KwicLine {
        left: passage.text[shown.start..start].trim().to_owned(),
        matched: passage.text[start..end].to_owned(),
        right: passage.text[end..shown.end].trim().to_owned(),
        url: url.to_owned(),
    })
}

/// Sorts lines by the words on one side of the match, taking the nearest word first.
pub fn sort(lines: &mut [LocatedLine], side: Side, lang: Lang) {
    let (alphabet, profile, mut words) = (Alphabetical::new(lang), Profile::of(Some(lang)), Words::default());
    lines.sort_by_cached_key(|LocatedLine { line, .. }| {
        words.cut(if side == Side::Left { &line.left } else { &line.right }, profile);
        let mut forms: Vec<&str> = words.joined().split_terminator(' ').collect();
        if side == Side::Left {
            forms.reverse();
        }
        alphabet.key(&forms.join(" "))
    });
}
