//! What the index holds of a token, and of an address.

use super::terms::{Marks, Term};
use crate::text::Analyser;
use crate::text::setting::{Joint, Setting, Shape};

/// The words of an address that tell of its document: not its scheme, its top domain, its extension or a
/// local file's folders, and nothing for a row of a file.
pub fn address_words(address: &str) -> String {
    let Some(url) = url::Url::parse(address).ok().filter(|url| url.fragment().is_none() && url.has_authority()) else {
        return String::new();
    };
    let host =
        url.domain().and_then(|host| host.rsplit_once('.')).map_or("", |(name, _)| name.trim_start_matches("www."));
    let (folders, name) = url.path().rsplit_once('/').unwrap_or_default();
    let (folders, name) =
        (if url.has_host() { folders } else { "" }, name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let written = format!("{host} {folders} {name}");
    crate::text::clean(&percent_encoding::percent_decode_str(&written).decode_utf8_lossy())
        .replace(|c: char| !c.is_alphanumeric(), " ")
}

/// The term of one token of the analysed `text`.
pub fn term_of<'a>(analyser: &'a Analyser, text: &'a str, at: usize, counted_as: &'a str) -> Term<'a> {
    let token = &analyser.words.tokens()[at];
    let counted_as = if token.is_word { counted_as } else { "" };
    let spelling =
        if !counted_as.is_empty() && has_own_spelling(analyser.settings[at]) { &text[token.span()] } else { "" };
    Term { counted_as, head: analyser.head(at), form: analyser.words.form(token), spelling }
}

#[inline]
pub fn has_own_spelling(setting: Setting) -> bool {
    setting.tells_case & matches!(setting.shape, Shape::Upper | Shape::Mixed)
}

#[inline]
pub fn marks_of(setting: Setting) -> Marks {
    let mark = |mark, is_so| mark * u32::from(is_so);
    Marks(
        mark(Marks::FOLLOWS_BREAK, setting.joint != Joint::Space)
            | mark(Marks::TELLS_CASE, setting.tells_case)
            | mark(Marks::HAS_CAPITAL, setting.tells_case & (setting.shape != Shape::Lower)),
    )
}
