//! A replay in plain characters.

use std::io::{self, Write};

use sandtide::Cell;
use sandtide_puzzles::{Look, Replay};
use sandtide_text::say;
use unicode_width::UnicodeWidthStr;

use crate::animation::sample;

/// Writes the legend, each frame with its caption, and the verdict.
pub fn write_frames(replay: &Replay, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", legend(replay))?;
    for step in sample(replay.last_step()) {
        writeln!(out, "\n{}", replay.caption(step))?;
        (0..replay.shape().rows())
            .try_for_each(|row| writeln!(out, "{}", row_at(replay, row, step)))?;
    }
    writeln!(out, "\n{}", replay.verdict())
}

/// The frames side by side with their legend, or nothing if the grid is too large for that. Of
/// too many frames, the first and the last are shown.
pub fn strip(replay: &Replay, width: usize) -> Option<String> {
    const MOST_ROWS: usize = 16;
    const MOST_LINES: usize = 24;
    let shape = replay.shape();
    let last = replay.last_step();
    let pitch = shape.cols().max(last.to_string().len()).max(5) + 2;
    let abreast =
        Some(width / pitch).filter(|&abreast| abreast >= 2 && shape.rows() <= MOST_ROWS)?;
    let room = (abreast * (MOST_LINES / (shape.rows() + 1)).min(3)) as u32;
    let steps: Vec<_> =
        (0..=last).filter(|&step| step < room / 2 || last - step < room.div_ceil(2)).collect();
    let mut text = String::new();
    for steps in steps.chunks(abreast) {
        let mut line = |part: &dyn Fn(u32) -> String| {
            let padded = |part: String| format!("{part}{}", " ".repeat(pitch - part.width()));
            text += steps.iter().map(|&step| padded(part(step))).collect::<String>().trim_end();
            text.push('\n');
        };
        line(&|step| if step == 0 { say!("Start").to_lowercase() } else { step.to_string() });
        for row in 0..shape.rows() {
            line(&|step| row_at(replay, row, step));
        }
    }
    Some(text + &legend(replay))
}

fn row_at(replay: &Replay, row: usize, step: u32) -> String {
    (0..replay.shape().cols())
        .map(|col| replay.symbol(replay.look(Cell::new(row, col), step)))
        .collect()
}

fn legend(replay: &Replay) -> String {
    let entry = |(look, meaning)| match look {
        Look::Sand(_) => format!("1-9 {meaning}"),
        _ => format!("{} {meaning}", replay.symbol(look)),
    };
    replay.legend().into_iter().map(entry).collect::<Vec<_>>().join("   ")
}
