//! The one pass of lol_html over a page.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use lol_html::html_content::{Comment, Element, TextChunk, TextType};
use lol_html::{DocumentContentHandlers, ElementContentHandlers, HtmlRewriter, MemorySettings, Selector, Settings};

use super::head::Head;
use super::tags::{Name, Tag};
use super::tree::{Page, Tree};
use crate::document::{Reason, Skip};

/// Real pages have a few thousand; the one-page HTML standard has a third of this.
pub const MAX_ELEMENTS: usize = 1_000_000;

/// The attributes that extraction reads, with their entities still encoded.
#[derive(Default)]
pub struct Attributes<'a> {
    pub class: &'a str,
    pub id: &'a str,
    pub role: &'a str,
    pub itemprop: &'a str,
    pub style: &'a str,
    pub hidden: bool,
    /// `href` or `src`.
    pub address: Option<&'a str>,
    pub rel: &'a str,
    /// `name`, `property` or `http-equiv`.
    pub name: &'a str,
    /// `content` or `datetime`.
    pub content: &'a str,
    pub alt: &'a str,
    pub kind: &'a str,
}

struct State<'a> {
    html: &'a str,
    /// The end of the last start tag, text or comment.
    read_to: usize,
    elements: usize,
    /// What the raw text that may follow belongs to.
    last_opened: Tag,
    text: String,
    tree: Tree,
    head: Head,
}

/// Feeds lol_html `chunk` bytes at a time, which never changes the result.
pub fn parse(html: &str, chunk: usize) -> Result<(Page, Head), Skip> {
    static EVERY: LazyLock<Selector> = LazyLock::new(|| "*".parse().expect("`*` is a selector"));
    let state = RefCell::new(State {
        html,
        read_to: 0,
        elements: 0,
        last_opened: Tag::Root,
        text: String::new(),
        tree: Tree::new(),
        head: Head::default(),
    });
    let elements = ElementContentHandlers::default()
        .element(|element: &mut Element<'_, '_>| Ok(state.borrow_mut().start_tag(element)?));
    let rest = DocumentContentHandlers::default()
        .text(|text: &mut TextChunk<'_>| {
            state.borrow_mut().text(text);
            Ok(())
        })
        .comments(|comment: &mut Comment<'_>| {
            state.borrow_mut().reach(comment.source_location().bytes());
            Ok(())
        });
    let settings = Settings::new()
        .append_element_content_handler((Cow::Borrowed(&*EVERY), elements))
        .append_document_content_handler(rest)
        .with_memory_settings(MemorySettings::new().with_max_allowed_memory_usage(256 << 20))
        // Strict mode gives up on markup that browsers accept.
        .with_strict(false);
    let mut rewriter = HtmlRewriter::new(settings, |_: &[u8]| {});
    let written = html.as_bytes().chunks(chunk).try_for_each(|bytes| rewriter.write(bytes));
    written.and_then(|()| rewriter.end()).map_err(|error| Reason::TooComplex.because(error))?;
    let State { tree, mut head, .. } = state.into_inner();
    let page = tree.finish(&mut head);
    Ok((page, head))
}

impl<'a> State<'a> {
    /// Moves on to a token. lol_html reports only the end tags that match its own stack, which
    /// knows no implied ones; but all that lies between two tokens is end tags, so we read them.
    fn reach(&mut self, token: Range<usize>) {
        let between = self.html.as_bytes().get(self.read_to..token.start).unwrap_or_default();
        for at in (0..between.len()).filter(|&at| between[at..].starts_with(b"</")) {
            self.tree.close(Name::at(&between[at + 2..]), &mut self.head);
        }
        self.read_to = self.read_to.max(token.end);
    }

    fn start_tag(&mut self, element: &Element<'_, '_>) -> Result<(), String> {
        self.elements += 1;
        if self.elements > MAX_ELEMENTS {
            return Err(format!("over {MAX_ELEMENTS} elements"));
        }
        let span = element.source_location().bytes();
        self.reach(span.clone());
        let name = Name::at(&self.html.as_bytes()[span.start + 1..]);
        let is_foreign = !element.namespace_uri().ends_with("xhtml");
        let tag = if is_foreign && name.tag() == Tag::Title { Tag::Unseen } else { name.tag() };
        let is_bare = span.len() <= name.as_bytes().len() + 3;
        let attributes = if is_bare || is_foreign { Attributes::default() } else { self.attributes(element) };
        self.last_opened = tag;
        self.head.note(tag, &attributes);
        self.tree.open(name, tag, &attributes, element.can_have_content(), &mut self.head);
        Ok(())
    }

    /// Borrows from the source, where lol_html's own accessors would allocate.
    fn attributes(&self, element: &Element<'_, '_>) -> Attributes<'a> {
        let mut found = Attributes::default();
        let source = |at: Option<lol_html::html_content::SourceLocation>| {
            at.and_then(|at| self.html.get(at.bytes())).unwrap_or_default()
        };
        // Of two attributes with one name, the first holds.
        for attribute in element.attributes().iter().rev() {
            let name = source(attribute.name_source_location());
            if name.len() > "http-equiv".len() {
                continue;
            }
            let value = source(attribute.value_source_location());
            match Name::at(name.as_bytes()).as_bytes() {
                b"class" => found.class = value,
                b"id" => found.id = value,
                b"role" => found.role = value,
                b"itemprop" => found.itemprop = value,
                b"style" => found.style = value,
                b"hidden" => found.hidden = !value.eq_ignore_ascii_case("until-found"),
                b"href" | b"src" => found.address = Some(value),
                b"rel" => found.rel = value,
                b"name" | b"property" | b"http-equiv" => found.name = value,
                b"content" | b"datetime" => found.content = value,
                b"alt" => found.alt = value,
                b"type" => found.kind = value,
                _ => {}
            }
        }
        found
    }

    /// Text comes in arbitrary pieces, so entities are decoded only once a node is whole.
    fn text(&mut self, chunk: &TextChunk<'_>) {
        self.reach(chunk.source_location().bytes());
        let is_visible = matches!(chunk.text_type(), TextType::Data | TextType::PlainText);
        if !is_visible {
            return self.head.raw_text(self.last_opened, chunk.as_str());
        }
        self.text.push_str(chunk.as_str());
        if chunk.last_in_text_node() {
            if self.text.contains('&') {
                self.tree.text(&htmlize::unescape(&self.text), &mut self.head);
            } else {
                self.tree.text(&self.text, &mut self.head);
            }
            self.text.clear();
        }
    }
}
