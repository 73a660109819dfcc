//! A puzzle's [`Replay`], in every medium.

mod files;
mod still;
mod text;

use sandtide_puzzles::{Look, Replay};

pub use files::{write_gif, write_html};
pub use still::write_png;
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
        let ground = color_of(look);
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
    let walked = replay.route().iter().chain(replay.best_try()).copied();
    for cell in walked.chain(replay.ends().into_iter().flatten()).chain(replay.caught_at()) {
        if let look @ (Look::Walker | Look::Trail | Look::Exit | Look::Caught) =
            replay.look(cell, step)
        {
            let block = &mut looks[blocks.index_of(cell)];
            *block = if look == Look::Trail && *block == Look::Walker { *block } else { look };
        }
    }
    looks
}

/// What happened in a step, and after the last one the verdict.
pub fn story(replay: &Replay, step: u32) -> String {
    let caption = replay.caption(step);
    if step == replay.last_step() { format!("{caption} {}", replay.verdict()) } else { caption }
}

/// A story for which room must be kept. The first step's may explain the picture.
pub fn longest_story(replay: &Replay) -> String {
    let [first, last] =
        [replay.last_step().min(1), replay.last_step()].map(|step| story(replay, step));
    if first.len() > last.len() { first } else { last }
}

/// The character on a colored cell, for the looks whose color does not say it all.
fn badge(replay: &Replay, look: Look) -> Option<char> {
    use Look::*;
    matches!(look, Sand(_) | Given { .. } | Falling | Walker | Exit | Caught)
        .then(|| replay.symbol(look))
}

/// A look's red, green and blue.
pub fn color_of(look: Look) -> [u8; 3] {
    let sand = |left: u8| color::blend([252, 240, 204], [190, 160, 96], f32::from(left - 1) / 8.0);
    match look {
        Look::Floor | Look::Hole => [244, 241, 234],
        Look::Wall => color::WALL,
        Look::Taken => [0, 114, 178],
        Look::Front => [86, 180, 233],
        Look::Reach => [248, 226, 140],
        Look::Trail => [230, 159, 0],
        Look::Walker | Look::Falling | Look::Given { is_falling: true, .. } => color::ROUTE,
        Look::Exit => [0, 158, 115],
        Look::Caught => [204, 121, 167],
        Look::Solid => sand(5),
        Look::Sand(strength) | Look::Given { strength, .. } => sand(strength),
    }
}

fn title(replay: &Replay) -> String {
    format!("{}: {}", replay.puzzle().name(), replay.puzzle().question())
}
