//! The bytes of one document to its title, date, links and paragraphs of main text. No I/O.

mod date;
mod decode;
pub mod html;
mod plain;

use serde::{Deserialize, Serialize};

pub use decode::{decode, is_encoding};

use crate::document::{Body, Document, Encoded, RawDocument, Reason, Skip};
use crate::text::clean;

/// Real pages stay under 10 MB; the one-page HTML standard has 15.
pub const MAX_PAGE_BYTES: usize = 32 << 20;
/// A text is held in memory whole. This is some 40 million words.
pub const MAX_TEXT_BYTES: usize = 256 << 20;

/// How much of a web page is read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TextScope {
    /// The article, or the posts of a forum.
    #[default]
    Main,
    /// Also the readers' comments under an article.
    WithComments,
    /// All visible text, menus and keyword lists too.
    All,
}

/// The paragraphs come without a language.
pub fn extract(raw: &RawDocument, scope: TextScope) -> Result<Document, Skip> {
    let url = &raw.origin.url;
    match &raw.body {
        Body::Html(page) => Ok(html::read(&page_text(page)?, scope)?.into_document(url)),
        Body::Text(file) => {
            let text = file_text(file, MAX_TEXT_BYTES)?;
            Ok(Document { paragraphs: plain::paragraphs(&text), ..Document::default() })
        }
        Body::Row { text, .. } if text.trim().is_empty() => Err(Reason::Empty.into()),
        Body::Row { text, title, date } => Ok(Document {
            title: title.as_deref().map(clean).filter(|title| !title.is_empty()),
            date: date.as_deref().and_then(date::parse),
            paragraphs: plain::lines(text),
            ..Document::default()
        }),
    }
}

/// A web page as text.
pub fn page_text(page: &Encoded) -> Result<std::borrow::Cow<'_, str>, Skip> {
    checked_text(page, MAX_PAGE_BYTES, decode::declared_in_markup(&page.bytes))
}

/// A file of up to `limit` bytes as text.
pub fn file_text(file: &Encoded, limit: usize) -> Result<std::borrow::Cow<'_, str>, Skip> {
    checked_text(file, limit, None)
}

/// For bytes whose name or declared type does not say.
pub fn looks_like_html(bytes: &[u8]) -> bool {
    let head = decode(&bytes[..bytes.len().min(1024)], Some("utf-8")).to_ascii_lowercase();
    let has = |tag: &&str| head.contains(tag);
    head.trim_start().starts_with('<')
        && ["<!doctype html", "<html", "<head>", "<body", "<p>", "<div", "<meta ", "<h1"].iter().any(has)
}

pub fn too_large(limit: usize) -> Skip {
    Reason::TooLarge.because(format_args!("over {} MB", limit >> 20))
}

fn checked_text<'a>(
    input: &'a Encoded,
    limit: usize,
    in_markup: Option<&'static str>,
) -> Result<std::borrow::Cow<'a, str>, Skip> {
    if input.bytes.len() > limit {
        return Err(too_large(limit));
    }
    if decode::is_binary(&input.bytes, input.charset.as_deref()) {
        return Err(Reason::Binary.into());
    }
    let charset = input.charset.as_deref().filter(|label| is_encoding(label)).or(in_markup);
    let text = decode(&input.bytes, charset);
    if text.trim_start().is_empty() { Err(Reason::Empty.into()) } else { Ok(text) }
}
