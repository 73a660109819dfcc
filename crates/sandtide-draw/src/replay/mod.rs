//! A puzzle's [`Replay`], in every medium.

mod files;
mod terminal;
mod text;

use sandtide_puzzles::{Look, Replay};

pub use files::{write_gif, write_html, write_png};
pub use terminal::play;
pub use text::{strip, write_frames};

use crate::blocks::Blocks;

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
fn story(replay: &Replay, step: u32) -> String {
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
