//! Which frames an animation has, and its GIF.

use std::io::{self, Write};
use std::ops::Range;

use crate::canvas::Canvas;

/// An animation with more steps than this shows evenly spaced ones, the first and the last among them.
pub const MOST_FRAMES: usize = 200;

/// The steps to show, of those from 0 to `last`.
pub fn sample(last: u32) -> Vec<u32> {
    let gaps = u64::from(last).min(MOST_FRAMES as u64 - 1);
    (0..=gaps).map(|frame| (frame * u64::from(last) / gaps.max(1)) as u32).collect()
}

/// How long a frame stays, so that a short animation can be followed and a long one does not drag.
pub fn milliseconds_per_frame(frames: usize) -> u16 {
    (9000 / frames).clamp(50, 700) as u16
}

/// The frames must be of one size.
pub fn write_gif(out: impl Write, frames: impl ExactSizeIterator<Item = Canvas>) -> io::Result<()> {
    const LAST_FRAME_MILLISECONDS: u16 = 4000;
    let count = frames.len();
    let mut frames = frames.peekable();
    let (width, height) = frames.peek().map_or((1, 1), |first| (first.width, first.height));
    let mut encoder =
        gif::Encoder::new(out, width as u16, height as u16, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    let mut shown = None;
    while let Some(canvas) = frames.next() {
        let mut frame = changes(shown.as_ref(), &canvas);
        frame.delay =
            frames.peek().map_or(LAST_FRAME_MILLISECONDS, |_| milliseconds_per_frame(count)) / 10;
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        shown = Some(canvas);
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

/// The rectangle that differs, with the unchanged pixels transparent. That leaves the palette to the rest.
fn changes(shown: Option<&Canvas>, next: &Canvas) -> gif::Frame<'static> {
    let is_new = |&at: &usize| shown.is_none_or(|shown| shown.pixels[at] != next.pixels[at]);
    let new_pixels = Vec::from_iter((0..next.pixels.len()).filter(is_new));
    let rows = span(new_pixels.iter().map(|at| at / next.width));
    let columns = span(new_pixels.iter().map(|at| at % next.width));
    let mut pixels = vec![[0; 4]; rows.len() * columns.len()];
    for at in new_pixels {
        let [red, green, blue] = next.pixels[at];
        let row = at / next.width - rows.start;
        let column = at % next.width - columns.start;
        pixels[row * columns.len() + column] = [red, green, blue, 255];
    }
    let (width, height) = (columns.len() as u16, rows.len() as u16);
    let frame = gif::Frame::from_rgba_speed(width, height, pixels.as_flattened_mut(), 5);
    let (top, left) = (rows.start as u16, columns.start as u16);
    gif::Frame { top, left, dispose: gif::DisposalMethod::Keep, ..frame }
}

/// From the least to the greatest. A frame has at least one pixel.
fn span(places: impl Iterator<Item = usize> + Clone) -> Range<usize> {
    let first = places.clone().min().unwrap_or(0);
    let last = places.max().unwrap_or(0);
    first..last + 1
}
