//! A replay as an animation or a page.

use std::io::{self, Write};

use sandtide_puzzles::{Look, Replay};
use sandtide_text::{Locale, say};
use serde_json::{Value, json};

use super::{badge, color_of, longest_story, looks, story, title};
use crate::animation::{self, milliseconds_per_frame, sample};
use crate::blocks::Blocks;
use crate::sheet::{self, Fill, Key, Plan, Sheet};
use crate::{color, page};

/// The most blocks across and down in a page, which holds every frame.
const PAGE_ROOM: [usize; 2] = [400, 300];

/// Draws a frame for the start and for each step, up to [`MOST_FRAMES`](crate::MOST_FRAMES).
pub fn write_gif(replay: &Replay, out: impl Write) -> io::Result<()> {
    let blocks = sheet::blocks_for(replay.shape(), 1.0);
    let fill = |look| Fill::Solid(color_of(look));
    let sheet = Sheet::new(&Plan {
        title: &title(replay),
        longest_caption: &longest_story(replay),
        blocks,
        meters: None,
        ramp: None,
        keys: replay
            .legend()
            .into_iter()
            .map(|(look, meaning)| (Key::Cell(fill(look)), meaning))
            .collect(),
    });
    let frame = |step| {
        let fills: Vec<_> = looks(replay, blocks, step).into_iter().map(fill).collect();
        let mut canvas = sheet.paint(&story(replay, step), &fills);
        sheet.label(&mut canvas, &fills, 1, |cell| {
            badge(replay, replay.look(cell, step)).map(String::from)
        });
        canvas
    };
    animation::write_gif(out, sample(replay.last_step()).into_iter().map(frame))
}

/// Writes a page that plays the same frames, and needs nothing else.
pub fn write_html(replay: &Replay, mut out: impl Write) -> io::Result<()> {
    let blocks = Blocks::within(replay.shape(), PAGE_ROOM);
    let steps = sample(replay.last_step());
    let mut palette: Vec<Look> = Vec::new();
    let mut code = |look| {
        let known = palette.iter().position(|&known| known == look);
        palette.extend(known.is_none().then_some(look));
        known.unwrap_or(palette.len() - 1) as u8
    };
    let cells: Vec<u8> =
        steps.iter().flat_map(|&step| looks(replay, blocks, step)).map(&mut code).collect();
    let style = |&look: &Look| {
        let ground = color_of(look);
        json!({
            "color": ground,
            "ink": color::css(color::ink_on(ground)),
            "badge": badge(replay, look),
        })
    };
    let key = |(look, meaning)| json!({ "color": color::css(color_of(look)), "meaning": meaning });
    let data = json!({
        "rows": blocks.rows, "cols": blocks.cols, "cells": page::pack_bytes(&cells),
        "palette": Value::from_iter(palette.iter().map(style)),
        "captions": Value::from_iter(steps.iter().map(|&step| story(replay, step))),
        "milliseconds": milliseconds_per_frame(steps.len()),
    });
    let mut notes = Vec::new();
    if blocks.size > 1 {
        notes.push(say!("Each square stands for {side} × {side} cells.", side = blocks.size));
    }
    let all = replay.last_step() as usize + 1;
    if steps.len() < all {
        notes.push(say!("{shown} of {all} steps are shown.", shown = steps.len(), all));
    }
    let labels = json!({
        "grid": say!("The grid"),
        "back": say!("Step back"),
        "forward": say!("Step forward"),
        "step": say!("Step"),
        "play": say!("Play"),
        "pause": say!("Pause"),
        "keys": say!("Keys: ← and → step, Space plays and pauses, Home and End go to the ends."),
    });
    let context = json!({
        "title": title(replay),
        "language": Locale::current().tag(),
        "labels": labels,
        "notes": notes.join(" "),
        "frames": steps.len(),
        "legend": Value::from_iter(replay.legend().into_iter().map(key)), "data": data,
    });
    out.write_all(page::render("replay.html", &context)?.as_bytes())
}
