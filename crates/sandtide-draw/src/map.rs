//! Any time field as a picture.

use std::io::{self, Write};

use sandtide::Cell;
use sandtide::unit::Mask;
use sandtide_geo::{Frame, GroundSizes, Size};
use sandtide_study::{Runs, Span};

use crate::animation::{self, MOST_FRAMES};
use crate::blocks::Blocks;
use crate::canvas::Canvas;
use crate::color;
use crate::sheet::{self, Fill, Key, Plan, Ramp, Sheet};
use crate::words::{figure, ticks};

/// The time that marks a wall in a [`Map`].
pub const WALL: f64 = f64::NEG_INFINITY;
/// The time that marks the sea, which is left out of the scale.
pub const SEA: f64 = f64::MIN;
/// More cells of sources than this are filled in, rather than each marked.
const MOST_MARKS: usize = 40;

/// A time field, and what to draw with it. Where cells share a pixel, it shows the earliest.
#[derive(Clone, Copy)]
pub struct Map<'a> {
    /// The first line.
    pub title: &'a str,
    /// A sentence below it, or nothing.
    pub caption: &'a str,
    /// What the times are, with their unit.
    pub label: &'a str,
    /// The grid.
    pub frame: &'a Frame,
    /// For the scale bar, and for cells that are not square.
    pub sizes: Option<&'a GroundSizes>,
    /// +∞ is never, NaN is nodata, [`WALL`] a wall, and [`SEA`] the sea.
    pub times: &'a (dyn Fn(Cell) -> f64 + Sync),
    /// Heights in meters, for hillshade.
    pub elevation: Option<&'a (dyn Fn(Cell) -> f64 + Sync)>,
    /// Drawn darker.
    pub roads: Option<&'a Runs>,
    /// Where the front starts.
    pub sources: Option<&'a Mask>,
    /// Each is drawn with its start and its end.
    pub routes: &'a [Vec<Cell>],
    /// A start and an end to mark besides.
    pub ends: [Option<Cell>; 2],
}

/// A map, reduced to what its pixels can show.
struct Drawing<'a> {
    map: &'a Map<'a>,
    times: Vec<f64>,
    light: Vec<u8>,
    sources: Vec<Cell>,
    ramp: Ramp,
    sheet: Sheet,
}

impl<'a> Map<'a> {
    /// A map with nothing but its times.
    pub fn new(frame: &'a Frame, times: &'a (dyn Fn(Cell) -> f64 + Sync)) -> Self {
        Self {
            title: "",
            caption: "",
            label: "",
            frame,
            sizes: None,
            times,
            elevation: None,
            roads: None,
            sources: None,
            routes: &[],
            ends: [None; 2],
        }
    }

    /// Draws the whole field.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        Drawing::new(self, self.caption, "never").paint(self.caption, f64::INFINITY).write_png(out)
    }

    /// Draws the front as it advances: a frame for each wave, or evenly spaced times.
    pub fn write_gif(&self, out: impl Write) -> io::Result<()> {
        let caption = |time: &str| format!("{}, up to {time}. {}", self.label, self.caption);
        let drawing = Drawing::new(self, &caption("-0000000000.0000"), "not yet, or never");
        let frames =
            drawing.moments().into_iter().map(|time| drawing.paint(&caption(&figure(time)), time));
        animation::write_gif(out, frames)
    }

    fn keys(&self, shown: &[f64], sources: &[Cell], unreached: &str) -> Vec<(Key, String)> {
        let has_route = self.routes.iter().any(|route| route.len() > 1);
        let keys = [
            (shown.contains(&f64::INFINITY), Key::Cell(Fill::Solid(color::NEVER)), unreached),
            (shown.contains(&SEA), Key::Cell(Fill::Solid(color::SEA)), "sea"),
            (shown.contains(&WALL), Key::Cell(Fill::Solid(color::WALL)), "wall"),
            (shown.iter().any(|time| time.is_nan()), Key::Cell(Fill::Hatched), "no data"),
            (self.roads.is_some(), Key::Cell(Fill::Solid(color::shaded(color::NEVER, 0))), "road"),
            (has_route, Key::Route, "route"),
            (sources.len() > MOST_MARKS, Key::Cell(Fill::Solid(color::ROUTE)), "source"),
            ((1..=MOST_MARKS).contains(&sources.len()), Key::Start, "source"),
            (sources.is_empty() && (has_route || self.ends[0].is_some()), Key::Start, "start"),
            (has_route || self.ends[1].is_some(), Key::End, "goal"),
        ];
        keys.into_iter()
            .filter(|key| key.0)
            .map(|(_, key, meaning)| (key, meaning.into()))
            .collect()
    }

    /// The range of every finite time, not only of those shown.
    fn ramp(&self, blocks: Blocks) -> Ramp {
        let nothing = (f64::INFINITY, f64::NEG_INFINITY, true);
        let of_cell = |cell| {
            Some((self.times)(cell))
                .filter(|&time| is_shown_on_scale(time))
                .map_or(nothing, |time| (time, time, time == time as i64 as f64))
        };
        let merge =
            |a: (f64, f64, bool), b: (f64, f64, bool)| (a.0.min(b.0), a.1.max(b.1), a.2 && b.2);
        let (low, high, is_whole) = blocks.reduce(of_cell, merge).into_iter().fold(nothing, merge);
        Ramp {
            label: self.label.into(),
            range: if low <= high { [low, high] } else { [0.0; 2] },
            is_whole,
        }
    }
}

impl<'a> Drawing<'a> {
    fn new(map: &'a Map<'a>, longest_caption: &str, unreached: &str) -> Self {
        let cell =
            map.sizes.map_or(Size::square(1.0), |sizes| sizes.in_row(map.frame.shape.rows() / 2));
        let blocks =
            sheet::blocks_for(map.frame.shape, cell.height / cell.width).north_up(map.frame);
        let meters = [cell.width, cell.height].map(|side| side * blocks.size as f64);
        let times = blocks.reduce(map.times, most_telling);
        let ramp = map.ramp(blocks);
        // The sea needs no mark, unless only a few of its cells are the source.
        let is_few = map.sources.is_some_and(|sources| sources.count() <= MOST_MARKS);
        let mut is_marked = vec![false; times.len()];
        let sources = map.sources.into_iter().flat_map(Mask::cells).filter(|&cell| {
            let time = (map.times)(cell);
            (is_few || time.is_finite() && time != SEA)
                && !std::mem::replace(&mut is_marked[blocks.index_of(cell)], true)
        });
        let sources: Vec<Cell> = sources.collect();
        let sheet = Sheet::new(&Plan {
            title: map.title,
            longest_caption,
            blocks,
            meters: map.sizes.and(map.frame.transform).map(|_| meters),
            ramp: times.iter().any(|&time| is_shown_on_scale(time)).then_some(&ramp),
            keys: map.keys(&times, &sources, unreached),
        });
        let mut light = map
            .elevation
            .map_or(vec![u8::MAX; times.len()], |elevation| blocks.hillshade(elevation, meters));
        for cell in map.roads.into_iter().flat_map(Runs::spans).flat_map(Span::cells) {
            light[blocks.index_of(cell)] = 0;
        }
        Self { map, times, light, sources, ramp, sheet }
    }

    fn moments(&self) -> Vec<f64> {
        let [low, high] = self.ramp.range;
        if self.ramp.is_whole && high - low < f64::from(u32::MAX) {
            // Erosion from outside the grid has no cell of wave 0, but it has a start.
            let start = if low == 1.0 { 0.0 } else { low };
            return animation::sample((high - start) as u32)
                .into_iter()
                .map(|step| start + f64::from(step))
                .collect();
        }
        // Round times read best in a caption.
        let between = ticks([low, high], MOST_FRAMES as u32 * 2 / 3, 0.0)
            .into_iter()
            .filter(|&time| low < time && time < high);
        [low].into_iter().chain(between).chain([high]).collect()
    }

    fn paint(&self, caption: &str, now: f64) -> Canvas {
        let fill = |(index, &time): (usize, &f64)| {
            let lit = |color| color::shaded(color, self.light[index]);
            match time {
                WALL => Fill::Solid(color::WALL),
                SEA => Fill::Solid(color::SEA),
                _ if time.is_nan() => Fill::Hatched,
                _ if time.is_finite() && time <= now => {
                    Fill::Solid(lit(color::ramp(self.ramp.share(time))))
                }
                _ => Fill::Solid(lit(color::NEVER)),
            }
        };
        let mut fills: Vec<_> = self.times.iter().enumerate().map(fill).collect();
        let (marked, filled) = self.sources.split_at(if self.sources.len() > MOST_MARKS {
            0
        } else {
            self.sources.len()
        });
        for &cell in filled {
            fills[self.sheet.blocks.index_of(cell)] = Fill::Solid(color::ROUTE);
        }
        let mut canvas = self.sheet.paint(caption, &fills);
        let routes = self.map.routes;
        if self.ramp.is_whole {
            let digits =
                self.ramp.range.map(|end| figure(end).len()).into_iter().fold(1, usize::max);
            self.sheet.label(&mut canvas, &fills, digits, |cell| {
                let is_covered = self.map.ends.contains(&Some(cell))
                    || marked.contains(&cell)
                    || routes.iter().any(|route| route.contains(&cell));
                Some((self.map.times)(cell))
                    .filter(|&time| is_shown_on_scale(time) && time <= now && !is_covered)
                    .map(figure)
            });
        }
        // Where a grid wraps, a route leaves it at one side and comes back at the other.
        let is_one_piece = |a: &Cell, b: &Cell| {
            !self.map.frame.wraps() || 2 * a.col.abs_diff(b.col) < self.map.frame.shape.cols()
        };
        routes
            .iter()
            .flat_map(|route| route.chunk_by(is_one_piece))
            .for_each(|piece| self.sheet.route(&mut canvas, piece));
        for &cell in marked {
            self.sheet.mark(&mut canvas, cell, Key::Start);
        }
        for [start, end] in routes
            .iter()
            .map(|route| [route.first().copied(), route.last().copied()])
            .chain([self.map.ends])
        {
            if let Some(cell) = end {
                self.sheet.mark(&mut canvas, cell, Key::End);
            }
            if let Some(cell) = start {
                self.sheet.mark(&mut canvas, cell, Key::Start);
            }
        }
        canvas
    }
}

fn is_shown_on_scale(time: f64) -> bool {
    time.is_finite() && time != SEA
}

/// The earlier time; then never, then a wall, and last nodata.
fn most_telling(a: f64, b: f64) -> f64 {
    if a == WALL || b == WALL { a.max(b) } else { a.min(b) }
}
