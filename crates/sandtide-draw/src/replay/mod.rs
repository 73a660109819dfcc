//! A puzzle's [`Replay`], in every medium.

mod files;
mod text;

use sandtide_puzzles::{Look, Replay};

pub use files::{write_gif, write_html, write_png};
pub use text::{strip, write_frames};

use crate::animation::{MOST_FRAMES, milliseconds_per_frame};
use crate::blocks::Blocks;
use crate::color;

/// How a look is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The cell's red, green and blue.
    pub ground: [u8; 3],
    /// Those of a character on it.
    pub ink: [u8; 3],
    /// That character, for the looks whose color does not say it all.
    pub badge: Option<char>,
}

impl Style {
    /// The style of a look, in every medium that has color.
    pub fn of(replay: &Replay, look: Look) -> Self {
        let ground = color::of_look(look);
        Self { ground, ink: color::ink_on(ground), badge: badge(replay, look) }
    }
}

/// A whole grid at one step, in square blocks of cells.
#[derive(Clone, Debug)]
pub struct Overview {
    /// The cells along each side of a block.
    pub scale: usize,
    /// The blocks in a row.
    pub cols: usize,
    /// Each block's look, in reading order.
    pub looks: Vec<Look>,
}

impl Overview {
    /// The finest that has at most so many columns and rows.
    pub fn within(replay: &Replay, step: u32, cols: usize, rows: usize) -> Self {
        let blocks = Blocks::within(replay.shape(), [cols, rows]);
        Self { scale: blocks.size, cols: blocks.cols, looks: looks(replay, blocks, step) }
    }
}

/// The pace at which a replay takes as long as its GIF.
pub fn steps_per_second(replay: &Replay) -> f64 {
    let frames = replay.last_step() as usize + 1;
    let steps_per_frame = (frames as f64 / MOST_FRAMES as f64).max(1.0);
    1000.0 / f64::from(milliseconds_per_frame(frames)) * steps_per_frame
}

/// Each block's look: that of its middle cell, unless the walker, its route or its exit is in it.
fn looks(replay: &Replay, blocks: Blocks, step: u32) -> Vec<Look> {
    let middle = |index| blocks.middle(index / blocks.cols, index % blocks.cols);
    let mut looks: Vec<_> =
        (0..blocks.rows * blocks.cols).map(|index| replay.look(middle(index), step)).collect();
    for cell in replay.ends().into_iter().flatten().chain(replay.route().iter().copied()) {
        if let look @ (Look::Walker | Look::Trail | Look::Exit) = replay.look(cell, step) {
            looks[blocks.index_of(cell)] = look;
        }
    }
    looks
}

/// What happened in a step, and after the last one the verdict.
pub fn story(replay: &Replay, step: u32) -> String {
    let caption = replay.caption(step);
    if step == replay.last_step() { format!("{caption} {}", replay.verdict()) } else { caption }
}

/// The character on a colored cell, for the looks whose color does not say it all.
fn badge(replay: &Replay, look: Look) -> Option<char> {
    matches!(look, Look::Sand(_) | Look::Falling | Look::Walker | Look::Exit)
        .then(|| replay.symbol(look))
}

fn title(replay: &Replay) -> String {
    format!("{}: {}", replay.puzzle().name(), replay.puzzle().question())
}
