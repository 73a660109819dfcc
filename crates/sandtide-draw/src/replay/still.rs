//! A whole replay in one picture: when each cell is taken and, beside that, when the walker can be there.

use std::io::{self, Write};

use sandtide::Cell;
use sandtide::unit::NEVER;
use sandtide_puzzles::{Look, Replay};

use super::{color_of, title};
use crate::canvas::{Canvas, wrap};
use crate::color;
use crate::sheet::{self, Fill, Key, Plan, Ramp, Sheet};

/// One of the picture's grids.
struct Panel<'a> {
    label: String,
    time: &'a (dyn Fn(Cell) -> Option<u32> + Sync),
    /// Cells that are colored for what they are, and not for their time. Later ones cover earlier ones.
    marks: Vec<Mark>,
}

struct Mark {
    cells: Vec<Cell>,
    look: Look,
    meaning: String,
}

/// Draws when each cell falls or is taken. If there is a walker, its own times stand beside that.
pub fn write_png(replay: &Replay, out: impl Write) -> io::Result<()> {
    let hazard_time = |cell| Some(replay.times()[cell]).filter(|&time| time != NEVER);
    let walker_time = |cell| replay.walker_time(cell);
    let [start, end] = replay.ends();
    let way = [replay.route(), replay.best_try()].concat();
    let mark = |look, cells: Vec<Cell>| {
        let (_, meaning) = replay.legend().into_iter().find(|&(known, _)| known == look)?;
        (!cells.is_empty()).then_some(Mark { cells, look, meaning })
    };
    let marks = |way| {
        let has_exit = replay.legend().iter().any(|&(look, _)| look == Look::Exit);
        let walkers = start.into_iter().chain(end.filter(|_| !has_exit)).collect();
        let marks = [
            mark(Look::Trail, way),
            mark(Look::Walker, walkers),
            mark(Look::Exit, end.into_iter().collect()),
            mark(Look::Caught, replay.caught_at().into_iter().collect()),
        ];
        marks.into_iter().flatten().collect()
    };
    let mut panels =
        vec![Panel { label: replay.times_label(), time: &hazard_time, marks: marks(Vec::new()) }];
    panels.extend(replay.walker_label().map(|label| Panel {
        label,
        time: &walker_time,
        marks: marks(way),
    }));

    // One scale for both, so that equal times have equal colors.
    let times = panels.iter().flat_map(|panel| replay.shape().cells().filter_map(panel.time));
    let last = times.max().unwrap_or(0);
    let canvases: Vec<_> = panels.iter().map(|panel| panel.draw(replay, last)).collect();
    let grids = side_by_side(&canvases);
    below(&heading(replay, grids.width), &grids).write_png(out)
}

impl Panel<'_> {
    fn draw(&self, replay: &Replay, last: u32) -> Canvas {
        let blocks = sheet::blocks_for(replay.shape(), 1.0);
        let ramp = Ramp { label: self.label.clone(), range: [0.0, last.into()], is_whole: true };
        // A block shows its earliest time, and is a wall only if all its cells are.
        let rank = |cell| {
            (self.time)(cell).map_or(u64::from(NEVER) + u64::from(replay.is_wall(cell)), u64::from)
        };
        let color = |rank: u64| match u32::try_from(rank) {
            Ok(NEVER) => color::NEVER,
            Ok(time) => color::ramp(ramp.share(time.into())),
            Err(_) => color::WALL,
        };
        let mut fills: Vec<_> = blocks
            .reduce(rank, u64::min)
            .into_iter()
            .map(|rank| Fill::Solid(color(rank)))
            .collect();
        let mut keys = vec![
            (Fill::Solid(color::NEVER), "never".into()),
            (Fill::Solid(color::WALL), "wall".into()),
        ];
        for Mark { cells, look, meaning } in &self.marks {
            let fill = Fill::Solid(color_of(*look));
            for &cell in cells {
                fills[blocks.index_of(cell)] = fill;
            }
            keys.push((fill, meaning.clone()));
        }
        let keys = keys.into_iter().filter(|(fill, _)| fills.contains(fill));
        let keys = keys.map(|(fill, meaning)| (Key::Cell(fill), meaning)).collect();
        let plan =
            Plan { title: "", longest_caption: "", blocks, meters: None, ramp: Some(&ramp), keys };
        let sheet = Sheet::new(&plan);
        let mut canvas = sheet.paint("", &fills);
        let den =
            |cell| (replay.look(cell, 0) == Look::Exit).then(|| replay.symbol(Look::Exit).into());
        let text = |cell| (self.time)(cell).map(|time| time.to_string()).or_else(|| den(cell));
        sheet.label(&mut canvas, &fills, last.to_string().len(), text);
        canvas
    }
}

/// The title and the verdict, across all the grids.
fn heading(replay: &Replay, width: usize) -> Canvas {
    const MARGIN: f32 = 24.0;
    let texts = [(title(replay), 24.0, color::INK), (replay.verdict(), 16.0, color::FAINT_INK)];
    let lines: Vec<_> = (texts.into_iter())
        .flat_map(|(text, size, ink)| {
            wrap(&text, size, width as f32 - 2.0 * MARGIN)
                .into_iter()
                .map(move |line| (line, size, ink))
        })
        .collect();
    let pitch = |size: f32| size + 6.0;
    let height = MARGIN + lines.iter().map(|&(_, size, _)| pitch(size)).sum::<f32>();
    let mut canvas = Canvas::new(width, height as usize);
    let mut top = MARGIN;
    for (line, size, ink) in lines {
        canvas.text([MARGIN, top + 10.0], &line, size, ink);
        top += pitch(size);
    }
    canvas
}

fn below(upper: &Canvas, lower: &Canvas) -> Canvas {
    let pixels = [&upper.pixels[..], &lower.pixels].concat();
    Canvas { width: upper.width, height: upper.height + lower.height, pixels }
}

fn side_by_side(parts: &[Canvas]) -> Canvas {
    let height = parts.iter().map(|part| part.height).max().unwrap_or(0);
    let mut whole = Canvas::new(parts.iter().map(|part| part.width).sum(), height);
    let mut left = 0;
    for part in parts {
        whole.fill([left, 0], [part.width, part.height], |x, y| part.pixels[y * part.width + x]);
        left += part.width;
    }
    whole
}
