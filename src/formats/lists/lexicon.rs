//! A user's lexicon: a form, its lemma and perhaps its part of speech on each line.

use std::path::Path;

use compact_str::CompactString;
use foldhash::HashSet;

use super::columns::is_named;
use super::sheet::{NOT_TEXT, Row, Sheet, bad, bytes};
use crate::base::document::Lang;
use crate::base::error::Result;
use crate::language::Language;
use crate::language::trained::LexiconRow;
use crate::language::{Profile, UserLexicon, Words, clean};

const FORM_NAMES: &str = "form forms word wordform token forma słowo wyraz wortform";
const LEMMA_NAMES: &str = "lemma lemmas lemat headword base grundform";
const TAG_NAMES: &str = "pos tag upos";
/// The columns that chain stems and suffixes. Only training reads them.
const CLASS_NAMES: &str = "class";
const NEXT_NAMES: &str = "next";

/// Reads a user's lexicon, and returns it with a note of what was read, for the user to check.
pub fn read_lexicon(path: &Path, lang: Lang, has_pack: bool) -> Result<(UserLexicon, String)> {
    let (rows, note) = read_rows(path, lang, false)?;
    let entries = rows.into_iter().map(|row| [row.form, row.lemma, row.tag].map(String::from)).collect();
    Ok(match has_pack || Language::of(lang).is_tagged() {
        true => (UserLexicon::corrections(entries), format!("The list of corrections for {lang} {note}")),
        false => (UserLexicon::new(entries), format!("The lexicon for {lang} {note}")),
    })
}

/// As [`read_lexicon`], but a form keeps all its rows, and rows may be stems and suffixes.
pub fn read_training_lexicon(path: &Path, lang: Lang) -> Result<(Vec<LexiconRow>, String)> {
    read_rows(path, lang, true).map(|(rows, note)| (rows, format!("The lexicon {note}")))
}

/// Returns the rows, and the end of a sentence that sums them up.
fn read_rows(path: &Path, lang: Lang, has_classes: bool) -> Result<(Vec<LexiconRow>, String)> {
    let widths = if has_classes { 2..=5 } else { 2..=4 };
    let rows = Sheet::of(bytes(path)?, path, None, lang)?.rows(|row| widths.contains(&row.filled().count()));
    let named = |row: &Row, names| row.cells.iter().position(|cell| is_named(cell, names));
    let is_header = |row: &Row| named(row, FORM_NAMES).is_some() && named(row, LEMMA_NAMES).is_some();
    let header = rows.iter().take(10).position(is_header);
    let mut columns = header.map_or([Some(0), Some(1), Some(2), None, None], |at| {
        [FORM_NAMES, LEMMA_NAMES, TAG_NAMES, CLASS_NAMES, NEXT_NAMES].map(|names| named(&rows[at], names))
    });
    if !has_classes || columns[3..].contains(&None) {
        columns[3..].fill(None);
    }
    let (profile, mut words, mut entries, mut left_out) = (Profile::of(Some(lang)), Words::default(), Vec::new(), 0);
    for row in rows.into_iter().skip(header.map_or(0, |at| at + 1)).filter(|row| !is_header(row)) {
        let [form, lemma, tag, class, next] = columns.map(|column| column.map_or("", |column| row.cell(column)));
        let is_suffix = !class.is_empty();
        if form.is_empty()
            || (lemma.is_empty() && !is_suffix)
            || [form, lemma].iter().any(|cell| cell.starts_with(NOT_TEXT))
        {
            return Err(bad(path, format!("line {} needs a form and its lemma, both as text", row.line)));
        }
        let mut one_word = |written| {
            words.cut(&clean(written), profile);
            words.only_word().map(CompactString::from)
        };
        let spelled = match is_suffix {
            true => Some((profile.lowered(&clean(form)), CompactString::default())),
            false => one_word(form).zip(one_word(lemma)),
        };
        match spelled {
            Some((form, lemma)) => {
                entries.push(LexiconRow {
                    form,
                    lemma,
                    tag: clean(tag).into(),
                    class: class.into(),
                    next: next.into(),
                });
            }
            None => left_out += 1,
        }
    }
    if entries.len() <= left_out {
        return Err(bad(path, "most of its lines are not a form and a lemma of one word each"));
    }
    let forms = entries.iter().map(|entry| &entry.form).collect::<HashSet<_>>().len();
    let lemmas = entries.iter().map(|entry| &entry.lemma).collect::<HashSet<_>>().len();
    if header.is_none() && 5 * forms < 4 * lemmas {
        return Err(bad(
            path,
            "its lemmas seem to come first; head its columns `lemma` and `form`, in their true order",
        ));
    }
    let note =
        format!("has {forms} forms of {lemmas} lemmas; {left_out} lines that are not single words were left out.");
    Ok((entries, note))
}
