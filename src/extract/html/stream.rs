//! The one pass over a page.

use super::head::Head;
use super::tags::Tag;
use super::tokens::{Attributes, Token, Tokens};
use super::tree::{Page, Tree};
use crate::document::{Reason, Skip};

/// Real pages have a few thousand; the one-page HTML standard has a third of this.
const MAX_ELEMENTS: usize = 1_000_000;

pub fn parse(html: &str) -> Result<(Page, Head), Skip> {
    let (mut tokens, mut tree, mut head) = (Tokens::new(html), Tree::new(html.len()), Head::default());
    let (mut elements, mut last_opened) = (0, Tag::Root);
    while let Some(token) = tokens.next() {
        match token {
            Token::Start { .. } if elements == MAX_ELEMENTS => {
                return Err(Reason::TooComplex.because(format_args!("over {MAX_ELEMENTS} elements")));
            }
            Token::Start { name, has_content, is_foreign } => {
                let tag = Some(name.tag()).filter(|&tag| !is_foreign || tag != Tag::Title).unwrap_or(Tag::Unseen);
                if is_foreign {
                    tokens.attributes = Attributes::default();
                }
                (elements, last_opened) = (elements + 1, tag);
                head.note(tag, &tokens.attributes);
                tree.open(name, tag, &tokens.attributes, has_content, &mut head);
            }
            Token::End(name) => tree.close(name, &mut head),
            Token::Text(text) if memchr::memchr(b'&', text.as_bytes()).is_none() => tree.text(text, &mut head),
            Token::Text(text) => tree.text(&htmlize::unescape(text), &mut head),
            Token::Raw(text) => head.raw_text(last_opened, text),
        }
    }
    Ok((tree.finish(&mut head), head))
}
