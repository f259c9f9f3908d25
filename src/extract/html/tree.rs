//! A light tree of a page: its elements, and its visible text in blocks.
//!
//! It follows the HTML standard's implied end tags and scopes as far as text extraction needs.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::head::Head;
use super::hints::{self, Hints};
use super::tags::{Name, Tag};
use super::tokens::Attributes;
use crate::text::clean;

/// Deeper elements are flattened into their ancestor, as browsers do at the same depth.
pub const MAX_DEPTH: usize = 512;

pub struct Node {
    /// Always an earlier node; the root, node 0, is its own parent.
    pub parent: usize,
    pub tag: Tag,
    pub hints: Hints,
    /// The same for elements with the same name and first class, digits apart.
    pub style: u32,
    /// The blocks that lie wholly inside it.
    pub blocks: Range<usize>,
}

/// Text between two block-level tags or line breaks.
#[derive(Default)]
pub struct Block {
    pub text: String,
    /// The innermost element around all of the text.
    pub node: usize,
    /// The innermost block-level one.
    pub holder: usize,
    /// Bytes of text as written, and how many of them are so marked.
    pub size: u32,
    pub linked: u32,
    pub bold: u32,
    pub italic: u32,
    pub code: u32,
    pub is_preformatted: bool,
    pub follows_image: bool,
    pub follows_input: bool,
}

pub struct Page {
    pub nodes: Vec<Node>,
    pub blocks: Vec<Block>,
}

type Marks = u8;
const UNSEEN: Marks = 1;
const LINKED: Marks = 1 << 1;
const BOLD: Marks = 1 << 2;
const ITALIC: Marks = 1 << 3;
const CODE: Marks = 1 << 4;
const PRE: Marks = 1 << 5;

struct Open {
    name: Name,
    tag: Tag,
    node: usize,
    holder: usize,
    own: Marks,
    /// Its own marks and its ancestors'.
    marks: Marks,
    link: Option<usize>,
}

pub struct Tree {
    page: Page,
    stack: Vec<Open>,
    /// Start tags beyond [`MAX_DEPTH`] whose end tags are still to come.
    flattened: usize,
    text: String,
    block: Block,
    /// The lowest that the stack has been since the block's first text.
    lowest: usize,
}

impl Tree {
    /// For a page of so many bytes.
    pub fn new(size: usize) -> Self {
        let root = Node { parent: 0, tag: Tag::Root, hints: 0, style: 0, blocks: 0..0 };
        let open = Open { name: Name::NONE, tag: Tag::Root, node: 0, holder: 0, own: 0, marks: 0, link: None };
        let mut page = Page { nodes: Vec::with_capacity(size / 64), blocks: Vec::with_capacity(size / 256) };
        page.nodes.push(root);
        Self { page, stack: vec![open], flattened: 0, text: String::new(), block: Block::default(), lowest: 0 }
    }

    fn top(&self) -> &Open {
        &self.stack[self.stack.len() - 1]
    }

    pub fn open(&mut self, name: Name, tag: Tag, attributes: &Attributes<'_>, has_content: bool, head: &mut Head) {
        if tag == Tag::Root {
            return;
        }
        self.close_implied(tag);
        let is_hidden = attributes.hidden || hides(attributes.style);
        if tag.is_block() && !is_hidden {
            self.end_block(head);
        }
        match tag {
            Tag::Image => {
                self.block.follows_image |= self.block.size == 0;
                if let Some(link) = self.top().link {
                    head.add_anchor_text(link, &htmlize::unescape(attributes.alt));
                }
            }
            Tag::Input => self.block.follows_input |= attributes.kind != "hidden",
            _ => {}
        }
        if matches!(tag, Tag::Image | Tag::Input | Tag::Label) {
            self.text.push(' ');
        }
        let link = if tag == Tag::Anchor { head.add_link(attributes, false) } else { None };
        if !has_content {
            return;
        }
        if self.stack.len() > MAX_DEPTH {
            self.flattened += 1;
            return;
        }
        let names = [attributes.class, attributes.id, attributes.role, attributes.itemprop];
        let named = names.iter().filter(|names| !names.is_empty()).map(|names| hints::of_names(names));
        let hints = named.fold(hints::of_tag(tag), |all, one| all | one);
        let own = match tag {
            _ if is_hidden || (hints & hints::HIDDEN != 0 && !tag.is_block()) => UNSEEN,
            Tag::Unseen => UNSEEN,
            Tag::Anchor if attributes.address.is_some() => LINKED,
            Tag::Bold => BOLD,
            Tag::Italic => ITALIC,
            Tag::Code => CODE,
            Tag::Pre => PRE,
            _ => 0,
        };
        let (node, top, at) = (self.page.nodes.len(), self.top(), self.page.blocks.len());
        let holder = if tag.is_block() { node } else { top.holder };
        let open = Open { name, tag, node, holder, own, marks: top.marks | own, link: link.or(top.link) };
        let style = style(name, if attributes.class.is_empty() { attributes.id } else { attributes.class });
        self.page.nodes.push(Node { parent: top.node, tag, hints, style, blocks: at..at });
        self.stack.push(open);
    }

    /// Closes what the standard lets a start tag close.
    fn close_implied(&mut self, tag: Tag) {
        let in_list = |open: Tag| open == Tag::List || open.is_table_part();
        let open = match tag {
            _ if self.flattened > 0 => return,
            Tag::Item | Tag::Term => self.find(|open| open.tag == tag, in_list),
            Tag::Cell | Tag::Row | Tag::Rows => self.find(|open| open.tag == tag, |open| open == Tag::Table),
            Tag::Anchor => {
                if let Some(at) = self.find(|open| open.tag == tag, Tag::is_table_part) {
                    self.close_inline(at);
                }
                return;
            }
            _ => None,
        };
        let ends_paragraph = tag.is_block() && tag != Tag::Break;
        let paragraph = |open: &Open| open.tag == Tag::Paragraph || (open.tag.is_heading() && tag.is_heading());
        let scope = |open: Tag| open.is_block() || open == Tag::Unseen;
        if let Some(at) = open.or_else(|| ends_paragraph.then(|| self.find(paragraph, scope))?) {
            self.pop_to(at);
        }
    }

    pub fn close(&mut self, name: Name, head: &mut Head) {
        let tag = name.tag();
        if tag == Tag::Root {
            return;
        }
        let open = match tag {
            _ if self.flattened > 0 => {
                self.flattened -= 1;
                None
            }
            Tag::Heading(_) => self.find(|open| open.tag.is_heading(), Tag::is_table_part),
            _ if tag.is_table_part() => self.find(|open| open.name == name, |open| open == Tag::Table),
            _ => self.find(|open| open.name == name, Tag::is_table_part),
        };
        if tag.is_block() && open.is_none_or(|at| self.stack[at].own != UNSEEN) {
            self.end_block(head);
        }
        match open {
            Some(at) if tag.is_block() || tag == Tag::Unseen => self.pop_to(at),
            Some(at) => self.close_inline(at),
            None => {}
        }
    }

    /// The innermost open element that passes `wanted`, looking no further than a `limit`.
    fn find(&self, wanted: impl Fn(&Open) -> bool, limit: impl Fn(Tag) -> bool) -> Option<usize> {
        let at = self.stack.iter().rposition(|open| wanted(open) || limit(open.tag))?;
        (at > 0 && wanted(&self.stack[at])).then_some(at)
    }

    /// In `<b><p>one</b> two`, the bold ends and the paragraph goes on.
    fn close_inline(&mut self, at: usize) {
        if !self.stack[at..].iter().any(|open| open.tag.is_block()) {
            return self.pop_to(at);
        }
        let ended = &mut self.stack[at];
        let was_link = ended.tag == Tag::Anchor;
        (ended.name, ended.tag, ended.own) = (Name::NONE, Tag::Inline, 0);
        for index in at..self.stack.len() {
            self.stack[index].marks = self.stack[index - 1].marks | self.stack[index].own;
            self.stack[index].link.take_if(|_| was_link);
        }
    }

    fn pop_to(&mut self, height: usize) {
        // A pending block that these elements hold whole is theirs too.
        let end = self.page.blocks.len();
        let is_pending = self.block.size > 0;
        for open in self.stack.drain(height..) {
            let holds_pending = is_pending && open.tag.is_block() && open.own != UNSEEN;
            self.page.nodes[open.node].blocks.end = end + usize::from(holds_pending);
        }
        self.lowest = self.lowest.min(height);
    }

    pub fn text(&mut self, text: &str, head: &mut Head) {
        let &Open { marks, link, .. } = self.top();
        if marks & UNSEEN != 0 {
            return;
        }
        if let Some(link) = link.filter(|_| self.block.size > 0 || !text.trim_ascii().is_empty()) {
            head.add_anchor_text(link, text);
        }
        let size = text.trim_ascii().len() as u32;
        if size == 0 {
            return self.text.push(' ');
        }
        if marks & PRE != 0 && text.contains("\n\n") {
            for piece in text.split("\n\n") {
                self.text(piece, head);
                self.end_block(head);
            }
            return;
        }
        self.text.push_str(text);
        if self.block.size == 0 {
            self.lowest = self.stack.len();
        }
        let (around, block) = (&self.stack[self.lowest - 1], &mut self.block);
        (block.node, block.holder) = (around.node, around.holder);
        block.is_preformatted |= marks & PRE != 0;
        block.size += size;
        let marked = [
            (LINKED, &mut block.linked),
            (BOLD, &mut block.bold),
            (ITALIC, &mut block.italic),
            (CODE, &mut block.code),
        ];
        for (mark, bytes) in marked {
            *bytes += if marks & mark != 0 { size } else { 0 };
        }
    }

    fn end_block(&mut self, head: &mut Head) {
        if self.top().marks & UNSEEN != 0 {
            return;
        }
        if self.block.size > 0 {
            if let Some(link) = self.top().link {
                head.add_anchor_text(link, " ");
            }
            let block = Block { text: clean(&self.text), ..std::mem::take(&mut self.block) };
            if !block.text.is_empty() {
                self.page.blocks.push(block);
            }
        }
        self.text.clear();
    }

    pub fn finish(mut self, head: &mut Head) -> Page {
        self.pop_to(1);
        self.end_block(head);
        let count = self.page.blocks.len();
        self.page.nodes[0].blocks.end = count;
        // A pending block may have come to nothing.
        self.page.nodes.iter_mut().for_each(|node| node.blocks.end = node.blocks.end.min(count));
        self.page
    }
}

fn hides(style: &str) -> bool {
    !style.is_empty()
        && style.split(';').filter_map(|declaration| declaration.split_once(':')).any(|(property, value)| {
            let value = value.split('!').next().unwrap_or_default().trim();
            let is = |a: &str, b: &str| property.trim().eq_ignore_ascii_case(a) && value.eq_ignore_ascii_case(b);
            is("display", "none") || is("visibility", "hidden")
        })
}

fn style(name: Name, classes: &str) -> u32 {
    let class = classes.trim_ascii_start().bytes().take_while(|&byte| byte != b' ');
    let class =
        class.filter(u8::is_ascii_alphabetic).fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    FixedState::default().hash_one((name, class)) as u32
}
