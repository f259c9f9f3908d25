//! The occurrences of a word or phrase, in context.

mod page;
mod passage;

use foldhash::HashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use page::{Group, Narrowing, Page, page};
pub use passage::{Passage, Passages};

use crate::corpus::{Described, DocumentId};
use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::{Handle, Snapshot};
use crate::text::{Alphabetical, Profile, Token, Words, clean};

/// Tokens shown on each side.
const CONTEXT: usize = 8;
/// The words on each side that are a word's neighbours, unless punctuation comes first.
pub const WINDOW: usize = 3;
pub const MAX_QUERY_WORDS: usize = 100;

/// Which concordance lines to give.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct KwicOptions {
    /// By default, the corpus's largest language.
    pub lang: Option<String>,
    /// The most lines to give; by default, all.
    pub limit: Option<usize>,
    /// Take each word of the query as a lemma, and find all its forms.
    pub by_lemma: bool,
    /// Look in these sources alone.
    pub sources: Vec<String>,
    /// Choose so many lines at random, the same each time.
    pub sample: Option<usize>,
    /// Order the lines by the words on this side, the nearest first. By default, they are in corpus order.
    pub sort: Option<Side>,
}

/// One side of a concordance line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Side {
    /// Before the match.
    Left,
    /// After it.
    Right,
}

/// One occurrence, with its context inside its paragraph.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct KwicLine {
    /// The text before it.
    pub left: String,
    /// The word or phrase as it is written there.
    #[serde(rename = "match")]
    pub matched: String,
    /// The text after it.
    pub right: String,
    /// The document's address.
    pub url: String,
}

/// A query's cleaned text and its tokens, by the rules that cut the corpus.
pub fn analyse(query: &str, lang: Lang) -> Result<(String, Words)> {
    let text = clean(query);
    let words = Words::of(&text, Profile::of(Some(lang)));
    match words.tokens().len() {
        0 => Err(Failure::Usage("the query has no word or number in it".into())),
        count if count > MAX_QUERY_WORDS => {
            Err(Failure::Usage(format!("the query has {count} words, over the limit of {MAX_QUERY_WORDS}")))
        }
        _ => Ok((text, words)),
    }
}

/// The counted terms of a form, or of a lemma. A word that is no lemma of the corpus stands for its own lemma.
/// With `only`, they are those of that head.
pub fn terms_of(
    snapshot: &Snapshot,
    lang: Lang,
    word: &str,
    is_lemma: bool,
    only: Option<&str>,
) -> Result<Vec<Handle>> {
    let (heads, is_wanted) =
        (snapshot.lexicons.of(Some(lang)).heads(word), |head: &str| only.is_none_or(|only| only == head));
    if !is_lemma {
        let terms =
            heads.iter().filter(|head| is_wanted(head)).map(|head| snapshot.terms(Some(lang), head, Some(word)));
        return Ok(terms.collect::<Result<Vec<_>>>()?.concat());
    }
    for lemma in [word.to_owned()].into_iter().chain(heads) {
        let terms = snapshot.terms(Some(lang), &lemma, None)?;
        if !terms.is_empty() {
            return Ok(if is_wanted(&lemma) { terms } else { Vec::new() });
        }
    }
    Ok(Vec::new())
}

/// A document's address, and where the query's words stand in it one after another.
struct Found {
    document: DocumentId,
    url: String,
    source: String,
    starts: Vec<u32>,
}

/// A line, with its position in its document.
pub struct Cited {
    pub line: KwicLine,
    pub position: u32,
}

/// The counted occurrences. A phrase crosses only the punctuation that it has itself.
pub fn lines(snapshot: &Snapshot, query: &str, lang: Lang, options: &KwicOptions) -> Result<Vec<KwicLine>> {
    let (query, words) = analyse(query, lang)?;
    let mut found = find(snapshot, &words, lang, options, None)?;
    if let Some(size) = options.sample {
        sample(snapshot, &mut found, size, |passage| is_line(passage, &query, &words))?;
    }
    Ok(cite(snapshot, &found, (&query, &words), lang, options)?.into_iter().map(|cited| cited.line).collect())
}

fn cite(
    snapshot: &Snapshot,
    found: &[Found],
    (query, words): (&str, &Words),
    lang: Lang,
    options: &KwicOptions,
) -> Result<Vec<Cited>> {
    let (limit, mut lines) = (options.limit.unwrap_or(usize::MAX), Vec::new());
    for Found { document, url, starts, .. } in found.iter().filter(|found| !found.starts.is_empty()) {
        let mut passages = Passages::new(&snapshot.store, *document)?;
        for &start in starts {
            if options.sort.is_none() && lines.len() == limit {
                return Ok(lines);
            }
            let passage = passages.at(start)?;
            if is_line(&passage, query, words)? {
                lines.push(Cited { line: line(&passage, words.tokens().len(), url), position: start });
            }
        }
    }
    if let Some(side) = options.sort {
        sort(&mut lines, side, lang);
        lines.truncate(limit);
    }
    Ok(lines)
}

/// In corpus order. With a `lemma`, a word is found only where it is a form of that.
fn find(
    snapshot: &Snapshot,
    words: &Words,
    lang: Lang,
    options: &KwicOptions,
    lemma: Option<&str>,
) -> Result<Vec<Found>> {
    if options.by_lemma && !snapshot.lexicons.of(Some(lang)).has_lemmas() {
        return Err(lang.lacks_lexicon("lemmas"));
    }
    let mut starts: Option<HashMap<DocumentId, Vec<u32>>> = None;
    for (offset, token) in (0..).zip(words.tokens()) {
        let terms = match words.form(token) {
            word if token.is_word => terms_of(snapshot, lang, word, options.by_lemma, lemma)?,
            other => snapshot.terms(None, other, Some(lemma.unwrap_or(other)))?,
        };
        let places = snapshot.places(&terms, |id| starts.as_ref().is_none_or(|starts| starts.contains_key(&id)))?;
        let Some(starts) = &mut starts else {
            starts = Some(places);
            continue;
        };
        starts.retain(|document, starts| {
            let positions = places.get(document).map_or(&[][..], Vec::as_slice);
            starts.retain(|start| positions.binary_search(&(start + offset)).is_ok());
            !starts.is_empty()
        });
    }
    let (mut starts, mut found) = (starts.unwrap_or_default(), Vec::new());
    let documents = snapshot.store.documents_in_order()?;
    let sources: Vec<String> = options.sources.iter().map(|source| clean(source)).collect();
    if let Some(source) = sources.iter().find(|&source| documents.iter().all(|document| document.source != *source)) {
        return Err(Failure::Usage(format!("there is no source {source:?}; `freqdict urls --format csv` shows them")));
    }
    for Described { id: document, source, url, .. } in documents {
        let starts = starts.remove(&document).filter(|_| sources.is_empty() || sources.contains(&source));
        found.extend(starts.map(|starts| Found { document, url, source, starts }));
    }
    Ok(found)
}

/// Keeps the first `size` lines in an order that only each line's own place decides.
fn sample(
    snapshot: &Snapshot,
    found: &mut [Found],
    size: usize,
    is_line: impl Fn(&Passage<'_>) -> Result<bool>,
) -> Result<()> {
    let mut lots = Vec::new();
    for (number, Found { url, starts, .. }) in found.iter_mut().enumerate() {
        lots.extend(starts.drain(..).map(|start| (xxh3_64_with_seed(url.as_bytes(), start.into()), number, start)));
    }
    lots.sort_unstable();
    let mut missing = size;
    for (_, number, start) in lots {
        if missing == 0 {
            break;
        }
        if is_line(&Passages::new(&snapshot.store, found[number].document)?.at(start)?)? {
            found[number].starts.push(start);
            missing -= 1;
        }
    }
    found.iter_mut().for_each(|found| found.starts.sort_unstable());
    Ok(())
}

/// Whether the punctuation there is the query's.
fn is_line(passage: &Passage<'_>, query: &str, words: &Words) -> Result<bool> {
    let found = passage.tokens.get(passage.at..passage.at + words.tokens().len()).ok_or(Failure::Mismatch)?;
    Ok(gaps(passage.text, found).eq(gaps(query, words.tokens())))
}

fn line(passage: &Passage<'_>, length: usize, url: &str) -> KwicLine {
    let (start, end) = (passage.tokens[passage.at].span().start, passage.tokens[passage.at + length - 1].span().end);
    let shown = passage.around(CONTEXT, length - 1 + CONTEXT);
    KwicLine {
        left: passage.text[shown.start..start].trim().to_owned(),
        matched: passage.text[start..end].to_owned(),
        right: passage.text[end..shown.end].trim().to_owned(),
        url: url.to_owned(),
    }
}

/// The punctuation between each two tokens.
fn gaps<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = &'a str> {
    tokens.windows(2).map(|pair| text[pair[0].span().end..pair[1].span().start].trim())
}

fn sort(lines: &mut [Cited], side: Side, lang: Lang) {
    let (alphabet, profile, mut words) = (Alphabetical::new(lang), Profile::of(Some(lang)), Words::default());
    lines.sort_by_cached_key(|Cited { line, .. }| {
        words.cut(if side == Side::Left { &line.left } else { &line.right }, profile);
        let mut forms: Vec<&str> = words.joined().split_terminator(' ').collect();
        if side == Side::Left {
            forms.reverse();
        }
        alphabet.key(&forms.join(" "))
    });
}
