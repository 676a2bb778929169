//! Makes words, lines and paragraphs of the glyphs that a PDF draws.
//!
//! A PDF says only where each glyph stands. They are taken in the order in which they are drawn, which is the order of
//! reading in what word processors, browsers and TeX write.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Vec2};
use hayro_interpret::{BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask};
use unicode_normalization::UnicodeNormalization;

/// The size of a glyph's square in its own coordinates. The distances below are in such squares, or ems.
const UNITS_PER_EM: f64 = 1000.0;
/// A wider gap is a space. Kerning stays under a tenth, and a tight space is about a fifth.
const MIN_SPACE: f64 = 0.13;
/// A glyph that stands further above or below the last is on another line. A superscript is not.
const MIN_LINE_SHIFT: f64 = 0.6;
/// A line that stands further below the last begins a paragraph. Double spacing comes to about 2.3.
const MIN_PARAGRAPH_SHIFT: f64 = 1.3;
/// A glyph that steps further back is no accent or overprint, but the start of other text.
const MAX_STEP_BACK: f64 = 1.5;
/// The width of a glyph whose font states none.
const USUAL_WIDTH: f64 = 0.5;
/// Accents that TeX draws as glyphs of their own, each with its combining form.
const ACCENTS: [(char, char); 8] = [
    ('´', '\u{301}'),
    ('`', '\u{300}'),
    ('¨', '\u{308}'),
    ('ˆ', '\u{302}'),
    ('˜', '\u{303}'),
    ('˚', '\u{30a}'),
    ('ˇ', '\u{30c}'),
    ('¸', '\u{327}'),
];

/// Where the last glyph was drawn, in the page's coordinates.
struct Pen {
    start: Point,
    end: Point,
    /// One em along the line.
    along: Vec2,
}

/// Collects the text of a document's pages, and passes over all else that they draw.
#[derive(Default)]
pub(super) struct TextDevice {
    text: String,
    pen: Option<Pen>,
    /// How far the last line stood below the one before, in ems.
    line_spacing: Option<f64>,
}

impl TextDevice {
    pub fn end_page(&mut self) {
        self.break_line();
        self.pen = None;
    }

    /// The text, with ligatures such as `ﬁ` as plain letters.
    pub fn into_text(self) -> String {
        let is_ligature = |c: char| ('\u{fb00}'..='\u{fb06}').contains(&c);
        let mut text = String::with_capacity(self.text.len());
        for c in self.text.nfc() {
            if is_ligature(c) { text.extend(c.nfkc()) } else { text.push(c) }
        }
        text
    }

    /// A word that a hyphen splits is joined again.
    fn break_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        match self.text.strip_suffix(['-', '\u{ad}', '\u{2010}']) {
            Some(start) if start.ends_with(char::is_lowercase) => self.text.truncate(start.len()),
            _ => self.text.push('\n'),
        }
    }

    /// Writes what lies between the last glyph and one that starts here. Says whether it is drawn over the last.
    fn move_to(&mut self, start: Point) -> bool {
        let Some(pen) = &self.pen else { return false };
        let step = start - pen.end;
        let gap = step.dot(pen.along) / pen.along.hypot2();
        let shift = (step.cross(pen.along) / pen.along.hypot2()).abs();
        if shift > MIN_LINE_SHIFT {
            let begins_paragraph = self.line_spacing.is_some_and(|spacing| shift > MIN_PARAGRAPH_SHIFT * spacing);
            self.line_spacing = Some(shift);
            self.break_line();
            if begins_paragraph && self.text.ends_with('\n') {
                self.text.push('\n');
            }
            return false;
        }
        if !(-MAX_STEP_BACK..=MIN_SPACE).contains(&gap) && !self.text.ends_with(' ') {
            self.text.push(' ');
        }
        (-MAX_STEP_BACK..-MIN_SPACE).contains(&gap)
    }

    fn add(&mut self, letters: &str, transform: Affine, width: f64) {
        let start = transform * Point::ZERO;
        // Text that is both filled and outlined is drawn twice.
        if self.pen.as_ref().is_some_and(|pen| pen.start == start && pen.end != start && self.text.ends_with(letters)) {
            return;
        }
        let is_over_last = self.move_to(start);
        let accent = ACCENTS.iter().find(|(spacing, _)| is_over_last && self.text.ends_with(*spacing));
        match accent {
            Some(&(_, combining)) => {
                self.text.pop();
                self.text.push_str(&letters.replace('ı', "i"));
                self.text.push(combining);
            }
            None if letters == " " && self.text.ends_with([' ', '\n']) => {}
            None => self.text.push_str(letters),
        }
        let along = transform * Point::new(UNITS_PER_EM, 0.0) - start;
        self.pen = Some(Pen { start, end: transform * Point::new(width, 0.0), along });
    }
}

impl Device<'_> for TextDevice {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let letters = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None => char::REPLACEMENT_CHARACTER.to_string(),
            };
            let width = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let width = width.map_or(USUAL_WIDTH * UNITS_PER_EM, f64::from);
            self.add(&letters, props.transform * glyph.transform(), width);
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'_>, _: &DrawMode) {}

    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {}

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode, _: bool, _: bool) {}

    fn pop_transparency_group(&mut self) {}
}
