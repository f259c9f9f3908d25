//! Where on a page the running text is: its headline, its container, and the clutter around.

use std::ops::Range;

use itertools::Itertools;

use super::cues;
use super::head::Head;
use super::hints::{self, Hints};
use super::shape::BlockShape;
use super::tags::Tag;
use super::tree::Page;

/// Sums of one measure over any range of blocks.
pub struct PrefixSums(Vec<f32>);

impl PrefixSums {
    pub fn new(values: impl Iterator<Item = f32>) -> Self {
        let running = values.scan(0.0, |sum, value| {
            *sum += f64::from(value);
            Some(*sum as f32)
        });
        Self(std::iter::once(0.0).chain(running).collect())
    }

    pub fn over(&self, blocks: &Range<usize>) -> f32 {
        (self.0[blocks.end] - self.0[blocks.start.min(blocks.end)]).max(0.0)
    }

    pub fn total(&self) -> f32 {
        self.0[self.0.len() - 1]
    }
}

pub struct Layout<'a> {
    pub page: &'a Page,
    pub head: &'a Head,
    pub shapes: Vec<BlockShape>,
    /// The block that repeats the page's title.
    pub headline: Option<usize>,
    /// For each node, its own hints and its ancestors', less those of mere wrappers.
    pub hints: Vec<Hints>,
    /// The blocks under a heading that announces readers' comments.
    pub comments: Range<usize>,
    pub size: PrefixSums,
    pub linked: PrefixSums,
    pub prose: PrefixSums,
    /// The amount of prose in each block that lies outside all clutter.
    pub clean: PrefixSums,
    /// The node with the most clean prose close beneath it.
    pub core: usize,
    /// The ancestor of the core that takes in the rest of the same text.
    pub container: usize,
    /// The blocks from the first to the last prose of the core.
    pub body: Range<usize>,
    /// The number of blocks of links outside the container.
    pub outer_links: usize,
}

impl<'a> Layout<'a> {
    pub fn new(page: &'a Page, head: &'a Head) -> Self {
        let shapes: Vec<BlockShape> = page.blocks.iter().map(BlockShape::of).collect();
        let mut layout = Self {
            page,
            head,
            headline: None,
            hints: Vec::new(),
            comments: 0..0,
            size: PrefixSums::new(shapes.iter().map(|shape| shape.size)),
            linked: PrefixSums::new(shapes.iter().map(|shape| shape.size * shape.linked)),
            prose: PrefixSums::new(shapes.iter().map(|shape| shape.prose)),
            clean: PrefixSums(Vec::new()),
            core: 0,
            container: 0,
            body: 0..0,
            outer_links: 0,
            shapes,
        };
        layout.headline = layout.find_headline();
        layout.hints = layout.inherit_hints();
        layout.clean = layout.clean_prose();
        layout.comments = layout.find_comments();
        layout.clean = layout.clean_prose();
        layout.core = layout.find_core();
        layout.container = layout.widen(layout.core);
        layout.body = layout.find_body();
        let is_outer = |index: &usize| !layout.blocks_of(layout.container).contains(index);
        layout.outer_links = layout.shapes.iter().positions(BlockShape::is_link).filter(is_outer).count();
        layout
    }

    pub fn hints_of(&self, block: usize) -> Hints {
        self.hints[self.page.blocks[block].node]
    }

    pub fn tag_of(&self, block: usize) -> Tag {
        self.page.nodes[self.page.blocks[block].holder].tag
    }

    pub fn blocks_of(&self, node: usize) -> &Range<usize> {
        &self.page.nodes[node].blocks
    }

    pub fn link_share(&self, blocks: &Range<usize>) -> f32 {
        self.linked.over(blocks) / self.size.over(blocks).max(1.0)
    }

    /// A node and all above it, the root last.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node != 0).then(|| self.page.nodes[node].parent))
    }

    fn find_headline(&self) -> Option<usize> {
        let titles =
            [self.head.title().unwrap_or_default(), self.head.social_title.clone()].map(|title| letters(&title));
        let mut best = (0.0, None);
        for (index, block) in self.page.blocks.iter().enumerate() {
            let shape = &self.shapes[index];
            let holder = &self.page.nodes[block.holder];
            let is_named = (holder.hints | self.page.nodes[block.node].hints) & hints::TITLE != 0;
            let rank = match holder.tag {
                _ if shape.size > 300.0 => continue,
                Tag::Heading(1) => 1.0,
                Tag::Heading(2) => 0.6,
                Tag::Heading(_) => 0.4,
                _ if is_named => 0.3,
                _ if shape.linked > 0.0 || shape.words < 3.0 => continue,
                _ => 0.0,
            };
            let text = letters(&block.text);
            let agreement = |title: &String| {
                let (short, long) = if text.len() < title.len() { (&text, title) } else { (title, &text) };
                let share = short.len() as f32 / long.len().max(1) as f32;
                if share > 0.25 && long.contains(short.as_str()) { 0.6 + share } else { 0.0 }
            };
            let agreement = titles.iter().map(agreement).fold(0.0, f32::max);
            // A site's name heads every page; an article's headline has prose close behind it.
            let following = self.prose.over(&(index + 1..(index + 25).min(self.shapes.len())));
            let score =
                rank + agreement + (following / 800.0).min(0.8) + (shape.words / 20.0).min(0.3) - 0.4 * shape.linked;
            if (agreement > 0.0 || (rank == 1.0 && shape.linked < 0.5)) && score > best.0 {
                best = (score, Some(index));
            }
        }
        best.1
    }

    /// Passes each element's hints down to its descendants, except a wrapper's: `<div class="with-sidebar">` around the
    /// whole article does not make the article a sidebar.
    fn inherit_hints(&self) -> Vec<Hints> {
        let nodes = &self.page.nodes;
        let has_headline = |blocks: &Range<usize>| self.headline.is_some_and(|at| blocks.contains(&at));
        // These often outweigh a short article, so their size alone does not make them wrappers.
        let weighty = hints::COMMENTS | hints::CONSENT | hints::FOOTER | hints::HIDDEN;
        let mut inherited = vec![0; nodes.len()];
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let prose = self.prose.over(&node.blocks);
            let is_wrapper = (has_headline(&node.blocks) && prose > (0.2 * self.prose.total()).min(400.0))
                || (prose > 0.95 * self.prose.total() && prose > 1500.0);
            inherited[index] = inherited[node.parent] | if is_wrapper { 0 } else { node.hints & weighty };
        }
        let blocks = self.page.blocks.iter().zip(&self.shapes);
        let light =
            PrefixSums::new(blocks.map(|(block, shape)| if inherited[block.node] == 0 { shape.prose } else { 0.0 }));
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let share = light.over(&node.blocks) / light.total().max(1.0);
            let is_landmark = matches!(node.tag, Tag::Nav | Tag::Aside | Tag::Caption | Tag::Dialog);
            // The names of `<main>` tell of the links that lead to it, as `skip-to-content` does.
            let is_wrapper = if node.tag == Tag::Main {
                true
            } else if has_headline(&node.blocks) {
                share > 0.25
            } else {
                share > 0.6
                    && !is_landmark
                    && (light.total() > 600.0 || share == 1.0 && self.link_share(&node.blocks) < 0.3)
            };
            let lasting = hints::CONTENT | hints::BODY | hints::CODE | hints::QUOTE | hints::SIGNATURE;
            let own = node.hints & !weighty & if is_wrapper { lasting } else { Hints::MAX };
            inherited[index] |= inherited[node.parent] | own;
        }
        inherited
    }

    fn clean_prose(&self) -> PrefixSums {
        PrefixSums::new(self.shapes.iter().enumerate().map(|(index, shape)| {
            let is_clutter = self.hints_of(index) & hints::CLUTTER != 0
                || self.comments.contains(&index)
                || (shape.cues & (cues::LEGAL | cues::COOKIES) != 0 && shape.size < 500.0);
            if is_clutter { 0.0 } else { shape.prose }
        }))
    }

    fn find_comments(&self) -> Range<usize> {
        let (start, end) = (self.headline.unwrap_or(0), self.shapes.len());
        let announces = |&index: &usize| {
            let shape = &self.shapes[index];
            let is_heading = self.tag_of(index).is_heading() && shape.words <= 4.0;
            let is_count = shape.words <= 3.0 && shape.digits > 0.0;
            // In the singular it heads the author's own commentary.
            let is_singular = || matches!(letters(&self.page.blocks[index].text).as_str(), "komentarz" | "kommentar");
            shape.cues & cues::COMMENTS != 0
                && !is_singular()
                && !shape.ends_sentence
                && shape.linked < 0.5
                && (is_heading || is_count || shape.words <= 2.0)
                && self.hints_of(index) & (hints::SIDE | hints::MENU | hints::TOOLS | hints::BYLINE) == 0
                && self.clean.over(&(start..index)) > if is_heading { 150.0 } else { 600.0 }
        };
        (start..end).find(announces).map_or(0..0, |at| at..end)
    }

    fn find_core(&self) -> usize {
        let nodes = &self.page.nodes;
        let mut scores = vec![0.0; nodes.len()];
        for (index, block) in self.page.blocks.iter().enumerate() {
            let prose = self.clean.over(&(index..index + 1));
            if prose == 0.0 {
                continue;
            }
            // Text far below the headline, or above it, is likelier to be another text.
            let nearness = match self.headline {
                Some(at) if at > index => 0.4,
                Some(at) => 0.5 + 0.5 / (1.0 + (self.size.over(&(at..index)) - self.clean.over(&(at..index))) / 2000.0),
                None => 1.0,
            };
            let groups = self.ancestors(block.holder).filter(|&node| node == 0 || nodes[node].blocks.len() > 1);
            let mut last = 0;
            let widening = groups.filter(|&node| std::mem::replace(&mut last, nodes[node].blocks.len()) != last);
            for (node, share) in widening.zip([1.0, 0.5, 0.25]) {
                scores[node] += prose * nearness * share;
            }
        }
        let score = |node: usize| {
            let bonus = if self.hints[node] & hints::BODY != 0 { 1.5 } else { 1.0 };
            scores[node] * bonus * (1.0 - self.link_share(&nodes[node].blocks))
        };
        let scored = (0..nodes.len()).filter(|&node| scores[node] > 0.0);
        scored.max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0)
    }

    fn find_body(&self) -> Range<usize> {
        let core = self.blocks_of(self.core);
        let prose = || core.clone().filter(|&index| self.clean.over(&(index..index + 1)) > 40.0);
        prose().next().unwrap_or(core.start)..prose().next_back().map_or(core.end, |last| last + 1)
    }

    /// The ancestor where clean prose outweighs links and stray text the most.
    fn widen(&self, core: usize) -> usize {
        let worth = |node: usize| {
            let blocks = self.blocks_of(node);
            let (clean, linked) = (self.clean.over(blocks), self.linked.over(blocks));
            clean - 1.5 * linked - 0.3 * (self.size.over(blocks) - clean - linked)
        };
        self.ancestors(core).fold(core, |best, node| if worth(node) > 1.1 * worth(best).max(0.0) { node } else { best })
    }
}

/// A text's letters in lower case, for comparing a title with a headline, which differ in case, quotes and dashes.
pub fn letters(text: &str) -> String {
    let mut letters = String::with_capacity(text.len());
    for c in text.chars().filter(|c| c.is_alphanumeric()) {
        if c.is_ascii() { letters.push(c.to_ascii_lowercase()) } else { letters.extend(c.to_lowercase()) }
    }
    letters
}

/// Whether a block is program code. `<pre>` also holds poems and old letters, which have few signs and whole sentences.
pub fn is_code(layout: &Layout<'_>, index: usize) -> bool {
    let (block, shape) = (&layout.page.blocks[index], &layout.shapes[index]);
    let is_prose = shape.signs < 0.005 && shape.digits < 0.05 && shape.words >= 5.0 && shape.commas + shape.stops > 0.0;
    let is_named = layout.hints_of(index) & hints::CODE != 0;
    // Authors also use `<code>` for its typeface, and paste whole tables into `<pre>`.
    let is_in_code = 10 * block.code >= 9 * block.size && !(is_prose && shape.ends_sentence && shape.words >= 12.0);
    let is_preformatted = block.is_preformatted && layout.tag_of(index) != Tag::Cell;
    is_in_code || (block.is_preformatted && is_named) || (!is_prose && (is_preformatted || is_named))
}
