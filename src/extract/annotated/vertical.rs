//! The vertical format of the Corpus Workbench and Sketch Engine: a token or a tag of structure on each line.

use std::borrow::Cow;
use std::io::BufRead;
use std::ops::ControlFlow;

use quick_xml::escape::unescape;

use super::lines::each_line;
use super::{Documents, GivenToken};
use crate::document::{Reason, Skip};
use crate::extract::xml::Element;

/// Korp's way to name the columns.
const HEADER: &str = "<!-- #vrt positional-attributes:";
/// The words by which the usual order of columns is checked.
const SAMPLE: usize = 200;

/// The place of each value on a token's line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Columns {
    word: usize,
    lemma: Option<usize>,
    /// Whether lemmas end in a letter for their part of speech, as Sketch Engine's `lempos` does: `house-n`.
    is_lempos: bool,
    tag: Option<usize>,
    universal_tag: Option<usize>,
    features: Option<usize>,
}

impl Columns {
    const USUAL: Self =
        Self { word: 0, lemma: Some(1), is_lempos: false, tag: Some(2), universal_tag: None, features: None };

    /// Names are parted by commas or spaces, and a column of any other name is passed over. `None` if none is the word.
    pub fn named(names: &str) -> Option<Self> {
        let names = Vec::from_iter(
            names.split(if names.contains(',') { ',' } else { ' ' }).map(|name| name.trim().to_lowercase()),
        );
        let find = |wanted: &[&str]| wanted.iter().find_map(|wanted| names.iter().position(|name| name == wanted));
        let lemma = find(&["lemma", "base"]);
        Some(Self {
            word: find(&["word", "form", "token", "orth"])?,
            lemma: lemma.or(find(&["lempos"])),
            is_lempos: lemma.is_none(),
            tag: find(&["tag", "xpos", "ctag"]),
            universal_tag: find(&["upos", "pos", "msd"]),
            features: find(&["feats"]),
        })
    }
}

pub fn begins(lines: &[&str]) -> bool {
    let tokens = Vec::from_iter(lines.iter().filter(|line| structure(line).is_none()));
    let has_columns =
        |line: &&&str| line.split_once('\t').is_some_and(|(word, _)| !word.trim().is_empty() && !word.contains('>'));
    lines.first().is_some_and(|first| {
        first.starts_with(HEADER) || (first.starts_with('<') && tokens.len() >= 3 && tokens.iter().all(has_columns))
    })
}

/// What stands between the angle brackets of a line that is a tag.
fn structure(line: &str) -> Option<&str> {
    let inside = line.trim().strip_prefix('<')?.strip_suffix('>')?;
    let is_token = inside.split_once('\t').is_some_and(|(first, _)| first.is_empty() || first.ends_with('>'));
    (!is_token && inside.starts_with(|first: char| first.is_alphabetic() || "/!?".contains(first))).then_some(inside)
}

/// Counts the signs that a file without a header has its columns in another order than the usual.
#[derive(Default)]
struct OrderCheck {
    words: usize,
    /// How many of them begin as their second column does, and as their third.
    alike: [usize; 2],
    lempos: usize,
}

impl OrderCheck {
    fn add(&mut self, cells: &[Cow<'_, str>]) {
        let initial = |column: usize| cells.get(column)?.chars().flat_map(char::to_lowercase).next();
        if self.words < SAMPLE
            && initial(0).is_some_and(char::is_alphabetic)
            && cells.get(1).is_some_and(|second| second != "_")
        {
            self.words += 1;
            self.alike = [0, 1].map(|index| self.alike[index] + usize::from(initial(index + 1) == initial(0)));
            self.lempos +=
                usize::from(cells[1..].iter().any(|cell| matches!(cell.as_bytes(), [_, .., b'-', b'a'..=b'z'])));
        }
    }

    fn verdict(&self) -> Result<(), Skip> {
        let (lemma, [second, third]) = (if 2 * self.lempos > self.words { "lempos" } else { "lemma" }, self.alike);
        let likely = match () {
            () if third > second && 2 * third > self.words => format!("word,tag,{lemma}"),
            () if self.words >= 20 && 4 * second < self.words => "word,tag".to_owned(),
            () if lemma == "lempos" => "word,lempos,tag".to_owned(),
            () => return Ok(()),
        };
        Err(Reason::BadRow.because(format_args!(
            "its columns do not seem to be word, lemma and tag; name them, as in --columns {likely}"
        )))
    }
}

pub fn read(text: impl BufRead, mut columns: Option<Columns>, documents: &mut Documents<'_>) -> Result<(), Skip> {
    let (mut check, mut is_in_sentence, mut width, is_named) = (OrderCheck::default(), false, None, columns.is_some());
    let read = each_line(text, |number, line| {
        if let Some(names) = line.strip_prefix(HEADER).filter(|_| !is_named) {
            columns = Columns::named(names.trim_end().trim_end_matches("-->").trim());
            width = None;
        } else if let Some(tag) = structure(line) {
            follow(tag, documents, &mut is_in_sentence, &check)?;
        } else if line.trim().is_empty() {
            (!is_in_sentence).then(|| documents.builder.part_sentences());
        } else {
            // Sketch Engine's files are not escaped, so an ampersand that opens no entity is itself.
            let cells = Vec::from_iter(line.split('\t').map(|cell| unescape(cell).unwrap_or(cell.into())));
            if *width.get_or_insert(cells.len()) == 1 && line.trim().split(' ').nth(2).is_some() {
                return Err(Reason::BadRow
                    .because(format_args!("line {number} has several words and no tab, so it is no vertical file")));
            }
            if columns.is_none() {
                check.add(&cells);
                (check.words == SAMPLE).then(|| check.verdict()).transpose()?;
            }
            documents.push(token(&cells, columns.unwrap_or(Columns::USUAL)));
        }
        Ok(if documents.is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    check.verdict().and(read)
}

fn token<'a>(cells: &'a [Cow<'_, str>], columns: Columns) -> GivenToken<'a> {
    let cell = |column: Option<usize>| column.and_then(|column| cells.get(column)).map_or("", |cell| cell);
    let lemma = cell(columns.lemma);
    GivenToken {
        written: cell(Some(columns.word)),
        lemma: lemma.rsplit_once('-').filter(|_| columns.is_lempos).map_or(lemma, |(lemma, _)| lemma),
        tag: cell(columns.tag),
        universal_tag: cell(columns.universal_tag),
        features: cell(columns.features),
    }
}

/// Takes in a tag of structure. Any but these is passed over.
fn follow(tag: &str, documents: &mut Documents<'_>, is_in_sentence: &mut bool, check: &OrderCheck) -> Result<(), Skip> {
    let (is_end, element) = (tag.starts_with('/'), Element::from_tag(tag.trim_matches('/')));
    match element.name() {
        "g" => documents.builder.glue(),
        "s" | "sentence" => {
            documents.builder.part_sentences();
            *is_in_sentence = !is_end && !tag.ends_with('/');
        }
        "p" | "paragraph" | "head" if is_end => documents.builder.close_paragraph(),
        name @ ("p" | "paragraph" | "head") => documents.builder.start_paragraph(name == "head"),
        // One may stand inside the other, and then the document has the attributes of both.
        "doc" | "text" => {
            check.verdict()?;
            if is_end || documents.builder.tokens() > 0 {
                documents.end(false);
                documents.attributes.clear();
            }
            documents.attributes.extend(element.attributes());
        }
        _ => {}
    }
    Ok(())
}
