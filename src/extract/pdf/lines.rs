//! A page's glyphs as lines, in the order in which they are drawn, which keeps columns apart.

use foldhash::HashSet;
use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{Dict, Name};
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, RenderContent, SoftMask, TransformExt, interpret_page,
};

/// A glyph's own units to its font's size.
const EM: f64 = 1000.0;
/// In font sizes: kerning stays under it, and the thinnest space of justified text does not.
const SPACE: f64 = 0.14;
/// Old TeX draws an accent and its letter apart.
const ACCENTS: [(&str, char); 8] = [
    ("´", '\u{301}'),
    ("˙", '\u{307}'),
    ("˛", '\u{328}'),
    ("¨", '\u{308}'),
    ("ˇ", '\u{30c}'),
    ("˘", '\u{306}'),
    ("¸", '\u{327}'),
    ("˝", '\u{30b}'),
];

pub struct Line {
    pub text: String,
    /// On the baseline, with y growing downwards.
    pub start: Point,
    pub end: Point,
    pub size: f64,
}

#[derive(Default)]
pub struct Page {
    pub lines: Vec<Line>,
    pub has_images: bool,
    /// Bold can be faked by drawing a glyph twice.
    drawn: HashSet<(u32, i64, i64)>,
    /// For each open span of marked content, whether it is a running head or a watermark.
    spans: Vec<bool>,
    accent: Option<char>,
}

pub fn of_pages(pdf: &Pdf) -> impl Iterator<Item = Page> {
    let cache = InterpreterCache::new();
    pdf.pages().iter().map(move |source| {
        let ((width, height), mut page) = (source.render_dimensions(), Page::default());
        let (turn, area) =
            (source.initial_transform(true).to_kurbo(), Rect::new(0.0, 0.0, width.into(), height.into()));
        let settings = InterpreterSettings { render_content: RenderContent::PAGE, ..InterpreterSettings::default() };
        interpret_page(source, &mut Context::new(turn, area, &cache, pdf.xref(), settings), &mut page);
        page.lines.retain(|line| !line.text.trim().is_empty());
        page
    })
}

impl Page {
    fn add(&mut self, text: &str, place: Affine, width: f64) {
        let (start, end) = (place * Point::ZERO, place * Point::new(width, 0.0));
        let (along, size) =
            ((place * Point::new(1.0, 0.0) - start).normalize(), (place * Point::new(0.0, EM) - start).hypot());
        let cell = |coordinate: f64| (coordinate * 12.0 / size).round() as i64;
        if !self.drawn.insert((text.chars().next().map_or(0, u32::from), cell(start.x), cell(start.y))) {
            return;
        }
        // From the end of the last line, along it and across it, in font sizes.
        let step = self.lines.last().map(|line| {
            let step = (start - line.end) / size.max(line.size);
            Vec2::new(step.dot(along), step.cross(along))
        });
        if let Some((_, accent)) = ACCENTS.iter().find(|accent| accent.0 == text) {
            match (self.lines.last_mut(), step) {
                (Some(line), Some(step)) if step.x < -0.25 && step.x > -1.0 && step.y.abs() < 0.6 => {
                    line.text.push(*accent)
                }
                _ => self.accent = Some(*accent),
            }
            return;
        }
        match (self.lines.last_mut(), step) {
            (Some(line), Some(step)) if step.y.abs() < 0.6 && (-1.0..4.0).contains(&step.x) => {
                let is_note_mark =
                    step.y.abs() > 0.2 && size < 0.85 * line.size && text.starts_with(|c: char| c.is_ascii_digit());
                line.text.extend((step.x > SPACE || is_note_mark).then_some(' '));
                line.text.push_str(text);
                line.end = end;
                // A line that begins with a note's mark has the size of its text.
                line.size = if line.text.len() <= 4 { size.max(line.size) } else { line.size };
            }
            _ => self.lines.push(Line { text: text.to_owned(), start, end, size }),
        }
        self.lines.last_mut().into_iter().for_each(|line| line.text.extend(self.accent.take()));
    }
}

impl Device<'_> for Page {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        for glyph in run.glyphs().iter().filter(|_| !self.spans.contains(&true)).collect::<Vec<_>>() {
            let width = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawing) => drawing.advance_width(),
            };
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.into(),
                Some(BfString::String(letters)) => letters,
                None => char::REPLACEMENT_CHARACTER.into(),
            };
            self.add(&text, props.transform * glyph.transform(), width.map_or(EM / 2.0, f64::from));
        }
    }

    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {
        self.has_images = true;
    }

    fn begin_marked_content(&mut self, tag: &[u8], properties: Option<&Dict<'_>>) {
        let kind = properties.and_then(|properties| properties.get::<Name<'_>>(b"Type"));
        self.spans.push(tag == b"Artifact" && kind.is_some_and(|kind| &*kind == b"Pagination"));
    }

    fn end_marked_content(&mut self) {
        self.spans.pop();
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'_>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
