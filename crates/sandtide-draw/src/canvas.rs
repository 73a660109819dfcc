//! Pixels, with text and lines on them.

use std::io::{self, Write};
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};

use crate::color::{self, Rgb};

static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is valid"));

/// Edges are smoothed in so few steps that a GIF's palette holds them all.
const COVERAGE_STEPS: f32 = 6.0;

/// Across and down, in pixels.
pub type Spot = [f32; 2];

#[derive(Clone)]
pub struct Canvas {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Rgb>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![color::PAPER; width * height] }
    }

    /// Colors a rectangle by the position within it.
    pub fn fill(
        &mut self,
        [left, top]: [usize; 2],
        [width, height]: [usize; 2],
        color: impl Fn(usize, usize) -> Rgb,
    ) {
        for y in 0..height {
            let row = &mut self.pixels[(top + y) * self.width + left..][..width];
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = color(x, y);
            }
        }
    }

    /// Writes a line whose left end is level with the middle of its digits.
    pub fn text(&mut self, [mut x, y]: Spot, text: &str, size: f32, color: Rgb) {
        let font = FONT.as_scaled(size);
        for character in text.chars() {
            let glyph = font
                .glyph_id(character)
                .with_scale_and_position(size, point(x, (y + 0.31 * size).round()));
            x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                self.tint([corner.x + x as f32, corner.y + y as f32], color, coverage)
            });
        }
    }

    pub fn centered_text(&mut self, [x, y]: Spot, text: &str, size: f32, color: Rgb) {
        self.text([x - text_width(text, size) / 2.0, y], text, size, color);
    }

    /// A line with round ends. From a spot to itself, that is a disc.
    pub fn line(&mut self, from: Spot, to: Spot, radius: f32, color: Rgb) {
        let span = |axis: usize| {
            (from[axis].min(to[axis]) - radius - 1.0) as i32
                ..=(from[axis].max(to[axis]) + radius) as i32
        };
        let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
        for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x as f32, y as f32))) {
            let [px, py] = [x + 0.5 - from[0], y + 0.5 - from[1]];
            let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
            self.tint([x, y], color, radius + 0.5 - (px - along * dx).hypot(py - along * dy));
        }
    }

    fn tint(&mut self, [x, y]: Spot, color: Rgb, coverage: f32) {
        if (0.0..self.width as f32).contains(&x) && (0.0..self.height as f32).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.width + x as usize];
            *pixel = color::blend(
                *pixel,
                color,
                (coverage.clamp(0.0, 1.0) * COVERAGE_STEPS).round() / COVERAGE_STEPS,
            );
        }
    }

    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}

pub fn text_width(text: &str, size: f32) -> f32 {
    let font = FONT.as_scaled(size);
    text.chars().map(|character| font.h_advance(font.glyph_id(character))).sum()
}

/// Lines of at most `width` pixels.
pub fn wrap(text: &str, size: f32, width: f32) -> Vec<String> {
    crate::words::wrap(text, |line| text_width(line, size) <= width)
}
