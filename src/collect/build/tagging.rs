//! Tags texts that a program holds in memory, and tells where each token stands in them.

use std::sync::Arc;

use serde::Serialize;

use crate::base::document::{Lang, Paragraph};
use crate::base::error::Result;
use crate::language::tags::universal_tag;
use crate::language::trained::TrainedPack;
use crate::language::{Analyser, Lexicons, clean};

/// One token of one text.
#[derive(Serialize)]
pub struct TaggedToken {
    /// The index of its text.
    pub row: usize,
    /// Its range in that text, in code points.
    pub start: usize,
    pub end: usize,
    /// The token as it is written there.
    pub spelling: String,
    /// A number or a punctuation mark is no word, and has none of the fields that follow.
    pub is_word: bool,
    pub form: Option<String>,
    pub lemma: Option<String>,
    pub tag: Option<String>,
    pub pos: Option<String>,
    pub upos: Option<String>,
    pub feats: Option<String>,
}

/// A line as the tokeniser needs it, with the way back to the text that it came from.
#[derive(Default)]
struct CleanLine<'a> {
    text: String,
    /// For each run between spaces: its first byte in `text`, its first code point in the original, and the run as written.
    runs: Vec<(usize, usize, &'a str)>,
}

impl<'a> CleanLine<'a> {
    /// `first` is the number of code points before the line.
    fn of(line: &'a str, mut first: usize) -> Self {
        let mut cleaned = Self::default();
        for run in line.split(char::is_whitespace) {
            let text = clean(run);
            if !text.is_empty() {
                cleaned.runs.push((cleaned.text.len(), first, run));
                cleaned.text.extend([&text, " "]);
            }
            first += run.chars().count() + 1;
        }
        cleaned.text.pop();
        cleaned
    }

    /// The code point of the original that a byte of the clean line came from. Cleaning composes accents and drops soft
    /// hyphens, so within a run it is the end of the longest beginning that cleans to no more than the bytes before it.
    fn original_place(&self, byte: usize) -> usize {
        let index = self.runs.partition_point(|run| run.0 <= byte) - 1;
        let (start, first, run) = self.runs[index];
        if run.get(..byte - start) == Some(&self.text[start..byte])
            && run[byte - start..].chars().next().is_none_or(|next| next.is_ascii())
        {
            return first + self.text[start..byte].chars().count();
        }
        let ends = Vec::from_iter(run.char_indices().map(|(at, c)| at + c.len_utf8()));
        first + ends.partition_point(|&end| clean(&run[..end]).len() <= byte - start)
    }
}

/// Gives `visit` every token of each text. Each line is a paragraph.
pub fn tag<'a>(
    texts: impl Iterator<Item = &'a str>,
    lang: Lang,
    pack: Option<Arc<TrainedPack>>,
    mut visit: impl FnMut(TaggedToken),
) -> Result<()> {
    if let Some(pack) = pack.as_ref().filter(|pack| pack.lang != lang) {
        return Err(super::plan::pack_of_other_language(pack.lang, lang.as_str()));
    }
    let lexicons = Lexicons { packs: pack.map(|pack| (pack.lang, pack)).into_iter().collect(), ..Lexicons::default() };
    if !lexicons.of(Some(lang)).has_tagger() {
        return Err(lang.lacks_tags("tags"));
    }
    let mut analyser = Analyser::new(lexicons);
    let known = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    for (row, text) in texts.enumerate() {
        crate::base::stop::check()?;
        let (characters, mut first) = (Vec::from_iter(text.chars()), 0);
        for written in text.split('\n') {
            let line = CleanLine::of(written, first);
            first += written.chars().count() + 1;
            let paragraph = Paragraph { lang: Some(lang), ..Paragraph::new(line.text.clone()) };
            analyser.analyse_paragraph(&paragraph);
            analyser.each_token(&paragraph, |found| {
                let [start, end] = [found.span.start, found.span.end].map(|byte| line.original_place(byte));
                let (words, label) = (&analyser.words, analyser.label(found.label));
                let word = found.index.filter(|&index| words.tokens()[index].is_word);
                let texts = word.map(|index| {
                    let form = words.form(&words.tokens()[index]);
                    [
                        form,
                        analyser.head(index),
                        label.tag,
                        label.part_of_speech,
                        universal_tag(label),
                        label.features(),
                    ]
                });
                let ([form, lemma, tag, pos, upos, feats], spelling) =
                    (texts.unwrap_or_default().map(known), characters[start..end].iter().collect());
                visit(TaggedToken {
                    row,
                    start,
                    end,
                    spelling,
                    is_word: word.is_some(),
                    form,
                    lemma,
                    tag,
                    pos,
                    upos,
                    feats,
                });
            });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_found_where_it_was_written_however_cleaning_changed_it() {
        let texts = ["Ala  ma\r\n\n\u{feff}„z\u{307}o\u{301}łwia”, ko\u{ad}ta i 2 ﬁgi.", "", "😀Tak"];
        let mut found = Vec::new();
        tag(texts.into_iter(), crate::language::Language::DEFAULT, None, |token| found.push(token)).unwrap();
        let words =
            Vec::from_iter(found.iter().filter_map(|token| Some((token.form.as_deref()?, token.spelling.as_str()))));
        let expected = [
            ("ala", "Ala"),
            ("ma", "ma"),
            ("żółwia", "z\u{307}o\u{301}łwia"),
            ("kota", "ko\u{ad}ta"),
            ("i", "i"),
            ("figi", "ﬁgi"),
            ("tak", "Tak"),
        ];
        assert_eq!(words, expected);
        assert_eq!(
            String::from_iter(found.iter().filter(|token| !token.is_word).map(|token| token.spelling.as_str())),
            "„”,2.😀"
        );
        assert_eq!(found.last().map(|token| (token.row, token.start, token.end)), Some((2, 1, 4)));
    }
}
