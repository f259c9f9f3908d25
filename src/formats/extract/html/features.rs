//! The numbers by which the model judges a block. None of them names a site.

use std::ops::Range;

use foldhash::HashMap;

use super::layout::{Layout, PrefixSums};
use super::part::PagePart;
use super::tags::Tag;
use super::{cues, hints};

/// What is worked out once for a page.
pub struct PageContext<'a> {
    layout: &'a Layout<'a>,
    /// The size of the blocks that the rules keep.
    kept: PrefixSums,
    /// For each block, a hash of the styles of its holder and two ancestors.
    paths: Vec<u32>,
    /// For each path, its prose in the core and its number of blocks.
    families: HashMap<u32, (f32, f32)>,
    repeats: HashMap<&'a str, f32>,
}

impl<'a> PageContext<'a> {
    pub fn new(layout: &'a Layout<'a>, parts: &[PagePart]) -> Self {
        let (page, core) = (layout.page, layout.blocks_of(layout.core));
        let clean = |index: usize| layout.clean.over(&(index..index + 1));
        let path = |holder| {
            layout.ancestors(holder).take(3).fold(0u32, |path, node| path.rotate_left(9) ^ page.nodes[node].style)
        };
        let paths: Vec<u32> = page.blocks.iter().map(|block| path(block.holder)).collect();
        let (mut families, mut repeats) = (HashMap::<u32, (f32, f32)>::default(), HashMap::default());
        for (index, block) in page.blocks.iter().enumerate() {
            let family = families.entry(paths[index]).or_default();
            *family = (family.0 + if core.contains(&index) { clean(index) } else { 0.0 }, family.1 + 1.0);
            *repeats.entry(block.text.as_str()).or_default() += 1.0;
        }
        let sizes = layout
            .shapes
            .iter()
            .zip(parts)
            .map(|(shape, &part)| if part == PagePart::MainText { shape.size } else { 0.0 });
        Self { layout, kept: PrefixSums::new(sizes), paths, families, repeats }
    }

    /// The blocks of the nearest ancestor that holds more than `blocks`.
    fn wider(&self, node: usize, blocks: &Range<usize>) -> usize {
        self.layout.ancestors(node).find(|&node| self.layout.blocks_of(node).len() > blocks.len()).unwrap_or(0)
    }
}

macro_rules! features {
    (|$context:ident, $index:ident| { $($setup:stmt;)* } $($name:ident: $value:expr,)*) => {
        pub const NAMES: &[&str] = &[$(stringify!($name)),*];
        pub type Features = [f32; NAMES.len()];

        impl PageContext<'_> {
            pub fn features(&self, $index: usize) -> Features {
                let $context = self;
                $($setup)*
                [$(f32::from($value)),*]
            }
        }
    };
}

features! {
    |context, index| {
        let layout = context.layout;
        let (block, shape, tag) = (&layout.page.blocks[index], &layout.shapes[index], layout.tag_of(index));
        let count = layout.shapes.len();
        let hint = |hint| layout.hints_of(index) & hint != 0;
        let cue = |cue| shape.cues & cue != 0;
        let this = index..index + 1;
        let parent_node = context.wider(block.holder, &this);
        let parent = layout.blocks_of(parent_node);
        let grandparent = layout.blocks_of(context.wider(parent_node, parent));
        let core = layout.blocks_of(layout.core);
        let core_prose = layout.clean.over(core).max(1.0);
        let body = &layout.body;
        let gap = if index < body.start { index + 1..body.start } else { body.end.min(index)..index };
        let neighbour = |at: usize| layout.shapes.get(at).copied().unwrap_or_default();
        let (before, after) = (neighbour(index.wrapping_sub(1)), neighbour(index + 1));
        let (above, below) = (index.saturating_sub(3)..index, index + 1..(index + 4).min(count));
        let family = context.families[&context.paths[index]];
        let opening = &block.text[..block.text.floor_char_boundary(40)];
        let has_headline = |node: &usize| layout.headline.is_some_and(|at| layout.blocks_of(*node).contains(&at));
        let with_headline = || layout.ancestors(block.holder).filter(has_headline);
        let (all_prose, since_headline) = (layout.prose.total().max(1.0), layout.headline.unwrap_or(0)..index);
        let levels = layout.ancestors(block.holder).take(12).take_while(|&node| layout.blocks_of(node).len() < core.len());
    }
    kept_by_rules: context.kept.over(&this) > 0.0,
    size: shape.size,
    linked: shape.linked,
    capitalised: shape.capitalised,
    digits: shape.digits,
    commas: shape.commas / shape.words,
    stops: shape.stops / shape.words,
    signs: shape.signs,
    ends_sentence: shape.ends_sentence,
    trails_off: shape.trails_off,
    bold: block.bold as f32 / block.size as f32,
    italic: block.italic as f32 / block.size as f32,
    follows_image: block.follows_image,
    repeats: context.repeats[block.text.as_str()],
    opens_description: shape.size > 40.0 && layout.head.description.contains(opening),
    is_paragraph: tag == Tag::Paragraph,
    is_heading: tag.is_heading(),
    is_item: matches!(tag, Tag::Item | Tag::Term),
    cue_teaser: cue(cues::TEASER),
    cue_credit: cue(cues::CREDIT),
    any_cue: cue(cues::TEASER | cues::CREDIT | cues::LEGAL | cues::COOKIES | cues::CALL),
    cue_call: cue(cues::CALL | cues::COMMENTS),
    in_clutter: hint(hints::CLUTTER),
    in_frame: hint(hints::MENU | hints::FOOTER | hints::SIDE),
    in_teaser: hint(hints::TEASER),
    in_prompt: hint(hints::TOOLS | hints::ADVERT | hints::PROMPT | hints::FORM),
    in_caption: hint(hints::CAPTION),
    in_byline: hint(hints::BYLINE),
    in_media: hint(hints::MEDIA),
    in_box: hint(hints::BOX),
    in_quote: hint(hints::QUOTE),
    in_body: hint(hints::BODY),
    in_lead: hint(hints::LEAD),
    in_core: core.contains(&index),
    in_container: layout.blocks_of(layout.container).contains(&index),
    within_body: body.contains(&index),
    before_body: index < body.start,
    gap_blocks: gap.len() as f32,
    gap_links: layout.linked.over(&gap),
    prose_after: layout.clean.over(&(index + 1..core.end.max(index + 1))),
    before_headline: layout.headline.is_some_and(|at| index < at),
    from_headline: layout.headline.map_or(1000.0, |at| index.abs_diff(at) as f32),
    levels_apart: levels.filter(|&node| layout.blocks_of(node).len() > 1).count() as f32,
    core_prose: core_prose,
    family_prose: family.0 / core_prose,
    family_blocks: family.1,
    parent_prose: layout.clean.over(parent) / core_prose,
    parent_density: layout.prose.over(parent) / layout.size.over(parent).max(1.0),
    parent_links: layout.link_share(parent),
    parent_block_size: layout.size.over(parent) / parent.len() as f32,
    grandparent_prose: layout.clean.over(grandparent) / core_prose,
    grandparent_links: layout.link_share(grandparent),
    before_size: before.size,
    before_linked: before.linked,
    after_size: after.size,
    after_linked: after.linked,
    kept_above: context.kept.over(&above),
    kept_below: context.kept.over(&below),
    links_above: layout.link_share(&above),
    links_below: layout.link_share(&below),
    outer_links: layout.outer_links as f32,
    kept_total: context.kept.total(),
    kept_share: context.kept.total() / all_prose,
    prose_share: layout.prose.over(parent) / all_prose,
    grandparent_share: layout.prose.over(grandparent) / all_prose,
    position: index as f32 / count as f32,
    blocks_after: (count - index) as f32,
    kept_before: context.kept.over(&(0..index)) / context.kept.total().max(1.0),
    kept_after: context.kept.over(&(index + 1..count)),
    prose_since_headline: layout.prose.over(&since_headline),
    links_since_headline: layout.linked.over(&since_headline),
    in_header: hint(hints::HEADER),
    in_article: with_headline().any(|node| layout.page.nodes[node].tag == Tag::Article),
    span_with_headline: with_headline().next().map_or(count, |node| layout.blocks_of(node).len()) as f32 / count as f32,
    parent_blocks: parent.len() as f32,
    in_parent_position: (parent.end - index) as f32,
    words: shape.words,
    word_length: shape.size / shape.words,
    after_prose: after.prose,
    before_prose: before.prose,
    same_before: index > 0 && context.paths[index - 1] == context.paths[index],
    same_after: index + 1 < count && context.paths[index + 1] == context.paths[index],
    parent_cues: parent.clone().take(12).any(|at| layout.shapes[at].cues & (cues::CALL | cues::LEGAL | cues::TEASER) != 0),
}
