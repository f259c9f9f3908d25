//! The paragraphs of plain text.

use super::MAX_PARAGRAPHS;
use crate::document::Paragraph;
use crate::text::clean;

/// No real paragraph is so long, but a text that has lost its line breaks may be.
const MAX_PARAGRAPH_BYTES: usize = 1 << 20;
/// Such a text is cut into pieces of about this size.
const PIECE_BYTES: usize = 16 << 10;

/// A blank line ends a paragraph; in a text with none, a line break does.
pub fn paragraphs(text: &str) -> Vec<Paragraph> {
    let text = text.trim();
    let is_blank = |line: &str| line.trim_start().is_empty();
    if !split_lines(text).any(|(_, line)| is_blank(line)) {
        return lines(text);
    }
    let (ends, mut start) = (split_lines(text).filter(|(_, line)| is_blank(line)).map(|(at, _)| at), 0);
    cleaned(ends.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end)..end]))
}

/// Makes a paragraph of each line.
pub fn lines(text: &str) -> Vec<Paragraph> {
    cleaned(split_lines(text).map(|(_, line)| line))
}

/// It stops just beyond the limit of paragraphs, at which the document is refused.
fn cleaned<'a>(paragraphs: impl Iterator<Item = &'a str>) -> Vec<Paragraph> {
    let texts = paragraphs.flat_map(cut_if_overlong).map(clean).filter(|text| !text.is_empty());
    texts.take(MAX_PARAGRAPHS + 1).map(Paragraph::new).collect()
}

/// A paragraph is tokenised whole for each line that is shown of it, so an overlong one is cut: after a sentence if one
/// ends near, and else at a space. No word is cut.
pub fn cut_if_overlong(mut text: &str) -> impl Iterator<Item = &str> {
    let piece_bytes = if text.len() > MAX_PARAGRAPH_BYTES { PIECE_BYTES } else { text.len() };
    std::iter::from_fn(move || {
        let start = text.ceil_char_boundary(piece_bytes.min(text.len()));
        let near = &text[start..text.floor_char_boundary(start + PIECE_BYTES)];
        let gap = near.find(". ").map(|stop| stop + 1).or_else(|| text[start..].find(char::is_whitespace));
        let piece;
        (piece, text) = text.split_at(gap.map_or(text.len(), |gap| start + gap));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// Lines with their offsets. They end in LF, CR or CR LF, or in the CR CR LF of a file that Windows converted twice.
pub fn split_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (at, rest) = (start, text.get(start..)?);
        let len = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let line_end = ["\r\n", "\r\r\n"].into_iter().find(|end| rest[len..].starts_with(end));
        start += len + line_end.map_or(1, str::len);
        Some((at, &rest[..len]))
    })
}

#[cfg(test)]
mod tests {
    fn paragraphs(text: &str) -> Vec<String> {
        super::paragraphs(text).into_iter().map(|paragraph| paragraph.text).collect()
    }

    #[test]
    fn an_overlong_paragraph_is_cut_between_words() {
        for sentence in ["Żółw śpi. ", "żółw śpi "] {
            let text = sentence.repeat(100_000);
            let pieces = paragraphs(&text);
            assert!(pieces.iter().all(|piece| piece.len() < 2 * super::PIECE_BYTES));
            assert_eq!(pieces.join(" "), text.trim());
        }
    }

    #[test]
    fn blank_lines_end_paragraphs_with_any_line_end() {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            assert_eq!(paragraphs(&"a\nb\n \nc\n\n\nd\n".replace('\n', end)), ["a b", "c", "d"]);
            assert_eq!(paragraphs(&"\na\nb\n\n\n".replace('\n', end)), ["a", "b"]);
        }
    }
}
