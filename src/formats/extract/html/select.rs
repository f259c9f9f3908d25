//! What each block of a page is.

use std::ops::Range;

use super::features::PageContext;
use super::layout::{Layout, is_code};
use super::part::PagePart;
use super::tags::Tag;
use super::{cues, forum, hints, model};

/// A page with fewer blocks of links around its text is plain. The model has learnt from portals and blogs, and would
/// prune the short lines of a poem or a manual, so on such a page it judges only what lies outside the running text.
const CLUTTERED: usize = 25;
/// A page with fewer is a bare document, from which the model may take nothing.
const FRAMED: usize = 3;

pub fn parts(layout: &Layout<'_>) -> Vec<PagePart> {
    if let Some(parts) = forum::parts(layout) {
        return parts;
    }
    let ruled = by_rules(layout);
    let asked = Vec::from_iter((0..ruled.len()).filter(|&index| is_asked(layout, index, ruled[index])));
    if asked.is_empty() {
        return ruled;
    }
    let context = PageContext::new(layout, &ruled);
    let mut parts = ruled.clone();
    for index in asked {
        parts[index] = match (model::is_main_text(&context.features(index)), ruled[index]) {
            (true, _) => PagePart::MainText,
            (false, PagePart::MainText) => PagePart::Unlikely,
            (false, other) => other,
        };
    }
    parts
}

/// Classifies each block of a page that is no forum's.
pub fn by_rules(layout: &Layout<'_>) -> Vec<PagePart> {
    let count = layout.shapes.len();
    let (container, is_plain) = (layout.blocks_of(layout.container), layout.outer_links < CLUTTERED);
    let span = if is_plain { plain_span(layout) } else { container.clone() };
    let mut parts: Vec<PagePart> = (0..count).map(|index| part(layout, index, &span)).collect();
    if let Some(headline) = layout.headline {
        let is_lead = |index: usize| layout.shapes[index].prose > 60.0 && layout.shapes[index].linked < 0.3;
        if parts[headline] != PagePart::Hidden
            && (span.contains(&headline) || !matches!(parts[headline], PagePart::Menu | PagePart::Footer))
        {
            parts[headline] = PagePart::Headline;
        }
        for index in (headline..span.start).take(12).filter(|&index| is_lead(index)) {
            if parts[index] == PagePart::Outside {
                parts[index] = PagePart::MainText;
            }
        }
    }
    parts
}

/// Whether a block is of a kind that the model learns to judge.
pub fn is_open(layout: &Layout<'_>, index: usize, part: PagePart) -> bool {
    match part {
        PagePart::Headline | PagePart::Code | PagePart::Consent | PagePart::Hidden => false,
        PagePart::Comment | PagePart::CommentDetails | PagePart::Caption => false,
        _ => layout.blocks_of(layout.container).contains(&index) || !layout.shapes[index].is_link(),
    }
}

/// Whether the model may overrule the rules on a block of this page.
pub fn is_asked(layout: &Layout<'_>, index: usize, part: PagePart) -> bool {
    let is_plain = layout.outer_links < CLUTTERED;
    match part {
        _ if !is_open(layout, index, part) => false,
        PagePart::MainText if is_plain => layout.outer_links >= FRAMED && !layout.body.contains(&index),
        _ => !is_plain || layout.shapes[index].prose > 0.0,
    }
}

/// On a plain page all is main text that is not marked otherwise, unless the page says where it is.
fn plain_span(layout: &Layout<'_>) -> Range<usize> {
    let is_declared = |&node: &usize| {
        matches!(layout.page.nodes[node].tag, Tag::Main | Tag::Article)
            && layout.clean.over(layout.blocks_of(node)) >= 0.8 * layout.clean.total()
    };
    let declared = layout
        .ancestors(layout.page.blocks.get(heaviest(layout)).map_or(0, |block| block.node))
        .filter(is_declared)
        .last();
    layout.blocks_of(declared.unwrap_or(0)).clone()
}

fn heaviest(layout: &Layout<'_>) -> usize {
    let prose = |index: usize| layout.clean.over(&(index..index + 1));
    (0..layout.shapes.len()).max_by(|&a, &b| prose(a).total_cmp(&prose(b))).unwrap_or(0)
}

fn part(layout: &Layout<'_>, index: usize, span: &Range<usize>) -> PagePart {
    let (shape, hints) = (&layout.shapes[index], layout.hints_of(index));
    let is_short = shape.size < 100.0 && !shape.ends_sentence;
    let has_cue = |cue| shape.cues & cue != 0;
    let named = [
        (hints::HIDDEN, PagePart::Hidden),
        (hints::CONSENT, PagePart::Consent),
        (hints::MENU, PagePart::Menu),
        (hints::FOOTER, PagePart::Footer),
        (hints::SIDE, PagePart::Sidebar),
        (hints::TEASER, PagePart::Teaser),
        (hints::ADVERT, PagePart::Advert),
        (hints::TOOLS | hints::PROMPT, PagePart::Controls),
        (hints::CAPTION, PagePart::Caption),
        (hints::BYLINE, PagePart::Byline),
    ];
    let named = named.into_iter().find(|(hint, _)| hints & hint != 0).map(|(_, part)| part);
    if hints & hints::COMMENTS != 0 || layout.comments.contains(&index) {
        return match named {
            Some(part @ (PagePart::Hidden | PagePart::Consent)) => part,
            None if is_comment_text(layout, index) => PagePart::Comment,
            _ => PagePart::CommentDetails,
        };
    }
    match named {
        Some(part) => part,
        None if is_code(layout, index) => PagePart::Code,
        None if shape.linked > 0.6 && !is_linked_sentence(layout, index) => PagePart::Links,
        None if !span.contains(&index) => PagePart::Outside,
        None if has_cue(cues::COOKIES) && is_about_consent(layout, index) => PagePart::Consent,
        None if has_cue(cues::TEASER) && (shape.linked > 0.2 || (is_short && shape.words <= 3.0)) => PagePart::Teaser,
        None if has_cue(cues::LEGAL) && shape.size < 200.0 && index + 4 > layout.shapes.len() && index > 0 => {
            PagePart::Footer
        }
        None if has_cue(cues::CREDIT)
            && is_short
            && (shape.has_date || shape.words <= 5.0)
            && shape.capitalised > 0.2 =>
        {
            PagePart::Byline
        }
        None if hints & hints::FORM != 0 && is_short => PagePart::Controls,
        None if hints & hints::HEADER != 0 && is_short && !layout.blocks_of(layout.container).contains(&index) => {
            PagePart::Outside
        }
        None if shape.linked > 0.3 && shape.prose == 0.0 && shape.signs > 0.0 => PagePart::Links,
        None => PagePart::MainText,
    }
}

fn is_comment_text(layout: &Layout<'_>, index: usize) -> bool {
    let shape = &layout.shapes[index];
    let is_label = layout.tag_of(index).is_heading() || shape.has_date || shape.cues != 0 || shape.words < 3.0;
    shape.linked < 0.5
        && layout.hints_of(index) & hints::FORM == 0
        && (shape.size > 100.0 || (shape.ends_sentence && !shape.has_date) || !is_label)
}

/// A sentence of an article may be mostly links, but it is still a sentence.
fn is_linked_sentence(layout: &Layout<'_>, index: usize) -> bool {
    let shape = &layout.shapes[index];
    shape.ends_sentence && shape.linked < 0.9 && shape.words >= 6.0 && layout.tag_of(index) == Tag::Paragraph
}

/// Whether a block is a cookie banner that no class names as one: it stands apart from the text, and speaks of this
/// site's cookies.
fn is_about_consent(layout: &Layout<'_>, index: usize) -> bool {
    let text = layout.page.blocks[index].text.to_lowercase();
    let is_apart = index < 2 || index + 3 > layout.shapes.len() || !layout.blocks_of(layout.core).contains(&index);
    let verbs =
        ["używa", "korzysta", "akcept", "zgadza", "zgodę", "we use", "uses", "accept", "verwende", "nutz", "kullan"];
    is_apart && text.len() < 600 && verbs.iter().any(|verb| text.contains(verb))
}
