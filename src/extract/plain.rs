//! The paragraphs of plain text.

use crate::document::Paragraph;
use crate::text::clean;

/// A blank line ends a paragraph; in a text with none, a line break does.
pub fn paragraphs(text: &str) -> Vec<Paragraph> {
    let text = text.trim();
    let is_blank = |line: &str| line.trim_start().is_empty();
    if !split_lines(text).any(|(_, line)| is_blank(line)) {
        return lines(text);
    }
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, _) in split_lines(text).filter(|(_, line)| is_blank(line)) {
        pieces.push(&text[start..at]);
        start = at;
    }
    pieces.push(&text[start..]);
    cleaned(pieces.into_iter())
}

/// Each line is a paragraph.
pub fn lines(text: &str) -> Vec<Paragraph> {
    cleaned(split_lines(text).map(|(_, line)| line))
}

fn cleaned<'a>(pieces: impl Iterator<Item = &'a str>) -> Vec<Paragraph> {
    pieces.map(clean).filter(|text| !text.is_empty()).map(Paragraph::new).collect()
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
    fn blank_lines_end_paragraphs_with_any_line_end() {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            assert_eq!(paragraphs(&"a\nb\n \nc\n\n\nd\n".replace('\n', end)), ["a b", "c", "d"]);
            assert_eq!(paragraphs(&"\na\nb\n\n\n".replace('\n', end)), ["a", "b"]);
        }
    }
}
