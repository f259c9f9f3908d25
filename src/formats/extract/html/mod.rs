//! The main text of a web page.
//!
//! One pass of lol_html ([`stream`]) feeds a light tree with implied end tags
//! ([`tree`]), which leaves a flat list of text blocks and the elements around them. [`layout`]
//! measures those, and [`select`] gives each block its [`PagePart`]: by rules, by the markup of posts
//! on a [`forum`], and on a cluttered page by a small [`model`]. A few [`editions`] need no judging.

mod attributes;
mod cues;
mod editions;
mod features;
mod forum;
mod head;
mod hints;
mod layout;
mod memo;
mod model;
mod part;
mod select;
mod shape;
mod stream;
mod tags;
mod tree;

use encoding_rs::{Encoding, UTF_8};
use itertools::Itertools;

pub use head::reservation;
pub use part::PagePart;
pub use stream::Syntax;

use super::{TextScope, books, chats};
use crate::base::document::{Document, Paragraph, ScriptNeed, Skip};
use crate::language::clean;
use editions::Edition;
use head::Head;
use layout::Layout;
use tree::Page;

/// With fewer bytes of main text, a page only says something like "Loading, please wait".
const MIN_MAIN_TEXT: usize = 120;
/// With fewer bytes of visible text, a page is a shell for its scripts to fill.
const MIN_VISIBLE_TEXT: usize = 400;
/// The most descriptions of pictures that are kept of one page, and the most bytes of each.
const MAX_PICTURES: usize = 500;
const MAX_PICTURE_BYTES: usize = 1000;

/// A page whose blocks have been judged.
pub struct JudgedPage {
    page: Page,
    head: Head,
    parts: Vec<PagePart>,
    scope: TextScope,
    /// The encoding of the bytes that it was read from.
    pub encoding: &'static Encoding,
}

pub fn read(html: &str, syntax: Syntax, scope: TextScope) -> Result<JudgedPage, Skip> {
    let edition = editions::of_page(html);
    let reading = judge(stream::parse(html, syntax, edition)?, edition, scope);
    if reading.blocks().any(|(_, _, kept)| kept) || reading.head.fallback.len() < MIN_FALLBACK {
        return Ok(reading);
    }
    // Some forums, and pages of frames, have their whole text in `<noscript>` or `<noframes>`.
    let (page, inner) = stream::parse(&reading.head.fallback, syntax, None)?;
    let mut head = reading.head;
    head.links.extend(inner.links);
    Ok(judge((page, head), None, scope))
}

/// A shorter fallback only asks the reader to turn scripts or frames on.
const MIN_FALLBACK: usize = 1000;

fn judge((page, head): (Page, Head), edition: Option<&Edition>, scope: TextScope) -> JudgedPage {
    let parts = edition.and_then(|edition| parts_in_edition(&page, edition));
    let parts = parts.unwrap_or_else(|| select::parts(&Layout::new(&page, &head)));
    JudgedPage { page, head, parts, scope, encoding: UTF_8 }
}

/// Classifies the blocks by a publisher's markup, or returns `None` if the page only looked like that publisher's.
fn parts_in_edition(page: &Page, edition: &Edition) -> Option<Vec<PagePart>> {
    let is_notice = books::notices(&Vec::from_iter(page.blocks.iter().map(|block| block.text.as_str())));
    let marks_its_text = page.blocks.iter().any(|block| block.is_edition_text);
    let part = |(at, block): (usize, &tree::Block)| {
        if is_notice.get(at) == Some(&true) {
            PagePart::Footer
        } else if marks_its_text && !block.is_edition_text {
            PagePart::Outside
        } else if edition.is_chat && chats::is_note(&block.text) {
            PagePart::Controls
        } else if !edition.is_chat && block.linked == block.size {
            // A book's table of contents repeats its headings.
            PagePart::Links
        } else {
            PagePart::MainText
        }
    };
    (marks_its_text || !is_notice.is_empty()).then(|| page.blocks.iter().enumerate().map(part).collect())
}

impl JudgedPage {
    /// Each visible block's text, what it was taken for, and whether it is kept.
    pub fn blocks(&self) -> impl Iterator<Item = (&str, PagePart, bool)> {
        let blocks = self.page.blocks.iter().zip(&self.parts);
        blocks.map(|(block, &part)| (block.text.as_str(), part, part.is_kept(self.scope)))
    }

    fn scripts(&self) -> ScriptNeed {
        let (mut main, mut visible) = (0, 0);
        for (text, part, _) in self.blocks() {
            main += if part.is_kept(TextScope::Main) { text.len() } else { 0 };
            visible += text.len();
        }
        if !self.head.has_script || main >= MIN_MAIN_TEXT {
            ScriptNeed::None
        } else if visible < MIN_VISIBLE_TEXT {
            ScriptNeed::Likely
        } else {
            ScriptNeed::Possible
        }
    }

    fn pictures(&self) -> Vec<String> {
        let alternative_texts = self.head.alternative_texts.iter().map(|text| clean(&htmlize::unescape(text)));
        let captions = self.blocks().filter(|block| block.1 == PagePart::Caption).map(|block| block.0.to_owned());
        let cut = |mut text: String| {
            text.truncate(text.floor_char_boundary(MAX_PICTURE_BYTES));
            text
        };
        captions.chain(alternative_texts).filter(|text| !text.is_empty()).map(cut).unique().take(MAX_PICTURES).collect()
    }

    pub fn into_document(self, url: &str) -> Document {
        let (scripts, pictures) = (self.scripts(), self.pictures());
        let headline = self.blocks().find(|block| block.1 == PagePart::Headline).map(|block| block.0.to_owned());
        let blocks = self.page.blocks.into_iter().zip(self.parts);
        let paragraphs = blocks.filter(|(_, part)| part.is_kept(self.scope)).map(|(block, part)| Paragraph {
            is_heading: part == PagePart::Headline || self.page.nodes[block.holder].tag.is_heading(),
            ..Paragraph::new(block.text)
        });
        Document {
            title: self.head.title().or(headline),
            date: self.head.date(),
            fields: self.head.fields(),
            paragraphs: paragraphs.collect(),
            damaged_words: 0,
            is_web_page: true,
            pictures,
            scripts,
            // A page's links are resolved only for a crawl, since nothing else follows them.
            pointers: if url.starts_with("http") {
                self.head.into_pointers(url, self.encoding)
            } else {
                self.head.robot_rules()
            },
        }
    }
}

#[cfg(test)]
mod tests;

/// What `scripts/training/extractor.py` learns from.
#[cfg(feature = "training")]
pub mod training {
    pub use super::features::NAMES;
    use super::{Layout, PagePart, Skip, Syntax, features, forum, select, stream};

    /// One block of a page.
    pub struct Row {
        pub text: String,
        /// What the rules take it for.
        pub part: PagePart,
        /// Its features, if it is of a kind that the model learns from.
        pub features: Option<features::Features>,
        /// Whether the model is asked about it.
        pub is_asked: bool,
    }

    pub fn rows(html: &str) -> Result<Vec<Row>, Skip> {
        let (page, head) = stream::parse(html, Syntax::Html, None)?;
        let layout = Layout::new(&page, &head);
        let (is_forum, parts) =
            forum::parts(&layout).map_or_else(|| (false, select::by_rules(&layout)), |parts| (true, parts));
        let context = features::PageContext::new(&layout, &parts);
        let row = |(index, &part): (usize, &PagePart)| Row {
            text: page.blocks[index].text.clone(),
            part,
            features: (!is_forum && select::is_open(&layout, index, part)).then(|| context.features(index)),
            is_asked: !is_forum && select::is_asked(&layout, index, part),
        };
        Ok(parts.iter().enumerate().map(row).collect())
    }
}
