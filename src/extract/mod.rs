//! The bytes of one document to its title, date, links and paragraphs of main text. No I/O.

mod date;
mod decode;
mod format;
pub mod html;
mod markdown;
pub mod package;
mod pdf;
mod plain;
mod prose;
mod rtf;
mod subtitles;
mod wikitext;
pub mod xml;

use serde::{Deserialize, Serialize};

pub use decode::{declared_in_markup, decode, encoding_of, is_binary, is_encoding};
pub use format::{ContentType, extension, looks_like_html};

use crate::document::{Body, Document, Encoded, Format, RawDocument, Reason, Skip};
use crate::text::clean;

/// Real pages stay under 10 MB; the one-page HTML standard has 15.
pub const MAX_PAGE_BYTES: usize = 32 << 20;
/// A text is held in memory whole. This is some 40 million words.
pub const MAX_TEXT_BYTES: usize = 256 << 20;

/// What is packed may grow so many times, and by [`FREE_BYTES`] more. Text grows up to ten times, and logs fifty.
pub const MAX_RATIO: u64 = 200;
const FREE_BYTES: u64 = 64 << 20;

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
        Body::File(_, file) if file.bytes.is_empty() => Err(Reason::Empty.into()),
        Body::File(format, file) => match format {
            Format::Html | Format::Xhtml => Ok(read_page(*format, file, scope)?.into_document(url)),
            Format::Text => {
                Ok(Document { paragraphs: plain::paragraphs(&file_text(file, MAX_TEXT_BYTES)?), ..Document::default() })
            }
            Format::Markdown => markdown::read(&file_text(file, MAX_PAGE_BYTES)?),
            Format::Subtitles => Ok(subtitles::read(&file_text(file, MAX_PAGE_BYTES)?)),
            Format::Tei => xml::read_tei(&page_text(file)?),
            Format::Pdf => pdf::read(&file.bytes),
            Format::Rtf => rtf::read(&file.bytes),
            Format::Package => package::read(&file.bytes),
        },
        Body::Parsed(document) => Ok(Document::clone(document)),
        Body::Wikitext { text, title, date } => Ok(wikitext::read(text)?.finish(title, date)),
        Body::Row { text, .. } if text.trim().is_empty() => Err(Reason::Empty.into()),
        Body::Row { text, title, date } => Ok(Document {
            title: title.as_deref().map(clean).filter(|title| !title.is_empty()),
            date: date.as_deref().and_then(date::parse),
            paragraphs: plain::lines(text),
            ..Document::default()
        }),
    }
}

/// A web page, with what each of its blocks was taken for.
pub fn read_page(format: Format, page: &Encoded, scope: TextScope) -> Result<html::Reading, Skip> {
    let syntax = if format == Format::Xhtml { html::Syntax::Xml } else { html::Syntax::Html };
    html::read(&page_text(page)?, syntax, scope)
}

/// A web page as text.
pub fn page_text(page: &Encoded) -> Result<std::borrow::Cow<'_, str>, Skip> {
    checked_text(page, MAX_PAGE_BYTES, decode::declared_in_markup(&page.bytes))
}

/// A file of up to `limit` bytes as text.
pub fn file_text(file: &Encoded, limit: usize) -> Result<std::borrow::Cow<'_, str>, Skip> {
    checked_text(file, limit, None)
}

pub fn too_large(limit: usize) -> Skip {
    Reason::TooLarge.because(format_args!("over {} MB", limit >> 20))
}

/// Refuses what would unpack beyond the ratio.
pub fn check_ratio(packed: u64, unpacked: u64) -> Result<(), Skip> {
    match unpacked > packed.saturating_mul(MAX_RATIO).saturating_add(FREE_BYTES) {
        true => Err(Reason::TooLarge.because(format_args!("it unpacks to over {MAX_RATIO} times its size"))),
        false => Ok(()),
    }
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
