//! The occurrences of a word or phrase, in context.

mod passage;

use foldhash::HashMap;
use serde::Serialize;

pub use passage::Passages;

use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::{Snapshot, term};
use crate::text::{Profile, Token, Words, clean};

/// Tokens shown on each side.
const CONTEXT: usize = 8;
pub const MAX_QUERY_WORDS: usize = 100;

/// Which concordance lines to give.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct KwicOptions {
    /// By default, the corpus's largest language.
    pub lang: Option<String>,
    /// The most lines to give; by default, all.
    pub limit: Option<usize>,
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

/// The counted occurrences, in corpus order. A phrase crosses only the punctuation that it has itself.
pub fn lines(snapshot: &Snapshot, query: &str, lang: Lang, limit: Option<usize>) -> Result<Vec<KwicLine>> {
    let (query, words) = analyse(query, lang)?;
    let terms: Vec<String> =
        words.tokens().iter().map(|token| term(token.is_word.then_some(lang), words.form(token))).collect();
    let mut starts = phrase_starts(snapshot, &terms)?;
    let mut lines = Vec::new();
    for (document, _) in snapshot.store.sources_of_documents()? {
        let Some(positions) = starts.remove(&document) else { continue };
        let url = snapshot.store.heading(document)?.url;
        let mut passages = Passages::new(&snapshot.store, document)?;
        for position in positions {
            if limit == Some(lines.len()) {
                return Ok(lines);
            }
            let passage = passages.at(position)?;
            let found = passage.tokens.get(passage.at..passage.at + terms.len()).ok_or(Failure::Mismatch)?;
            if gaps(passage.text, found).zip(gaps(&query, words.tokens())).any(|(there, asked)| there != asked) {
                continue;
            }
            let (start, end) = (found[0].span().start, found[found.len() - 1].span().end);
            let shown = passage.around(CONTEXT, terms.len() - 1 + CONTEXT);
            lines.push(KwicLine {
                left: passage.text[shown.start..start].trim().to_owned(),
                matched: passage.text[start..end].to_owned(),
                right: passage.text[end..shown.end].trim().to_owned(),
                url: url.clone(),
            });
        }
    }
    Ok(lines)
}

/// The punctuation between each two tokens.
fn gaps<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = &'a str> {
    tokens.windows(2).map(|pair| text[pair[0].span().end..pair[1].span().start].trim())
}

fn phrase_starts(snapshot: &Snapshot, terms: &[String]) -> Result<HashMap<DocumentId, Vec<u32>>> {
    let mut starts: HashMap<DocumentId, Vec<u32>> = HashMap::default();
    for (offset, term) in (0..).zip(terms) {
        let mut continued = HashMap::default();
        snapshot.each_place(
            term,
            |document| offset == 0 || starts.contains_key(&document),
            |document, positions| {
                let is_followed = |start: &u32| positions.binary_search(&(start + offset)).is_ok();
                let kept = starts
                    .get(&document)
                    .map_or_else(|| positions.to_vec(), |starts| starts.iter().copied().filter(is_followed).collect());
                if !kept.is_empty() {
                    continued.insert(document, kept);
                }
            },
        )?;
        starts = continued;
    }
    Ok(starts)
}
