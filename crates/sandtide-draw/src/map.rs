//! Any time field as a picture.

use std::io::{self, Write};

use sandtide::Cell;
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
    /// +∞ is never, NaN is nodata, and [`WALL`] a wall.
    pub times: &'a (dyn Fn(Cell) -> f64 + Sync),
    /// Heights in meters, for hillshade.
    pub elevation: Option<&'a (dyn Fn(Cell) -> f64 + Sync)>,
    /// Drawn darker.
    pub roads: Option<&'a Runs>,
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

    fn keys(&self, shown: &[f64], unreached: &str) -> Vec<(Key, String)> {
        let has_route = self.routes.iter().any(|route| route.len() > 1);
        let keys = [
            (shown.contains(&f64::INFINITY), Key::Cell(Fill::Solid(color::NEVER)), unreached),
            (shown.contains(&WALL), Key::Cell(Fill::Solid(color::WALL)), "wall"),
            (shown.iter().any(|time| time.is_nan()), Key::Cell(Fill::Hatched), "no data"),
            (self.roads.is_some(), Key::Cell(Fill::Solid(color::shaded(color::NEVER, 0))), "road"),
            (has_route, Key::Route, "route"),
            (has_route || self.ends[0].is_some(), Key::Start, "start"),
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
                .filter(|time| time.is_finite())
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
        let (times, ramp) = (blocks.reduce(map.times, most_telling), map.ramp(blocks));
        let sheet = Sheet::new(&Plan {
            title: map.title,
            longest_caption,
            blocks,
            meters: map.sizes.and(map.frame.transform).map(|_| meters),
            ramp: times.iter().any(|time| time.is_finite()).then_some(&ramp),
            keys: map.keys(&times, unreached),
        });
        let mut light = map
            .elevation
            .map_or(vec![u8::MAX; times.len()], |elevation| blocks.hillshade(elevation, meters));
        map.roads
            .into_iter()
            .flat_map(Runs::spans)
            .flat_map(Span::cells)
            .for_each(|cell| light[blocks.index_of(cell)] = 0);
        Self { map, times, light, ramp, sheet }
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
                _ if time.is_nan() => Fill::Hatched,
                _ if time.is_finite() && time <= now => {
                    Fill::Solid(lit(color::ramp(self.ramp.share(time))))
                }
                _ => Fill::Solid(lit(color::NEVER)),
            }
        };
        let fills: Vec<_> = self.times.iter().enumerate().map(fill).collect();
        let mut canvas = self.sheet.paint(caption, &fills);
        let routes = self.map.routes;
        if self.ramp.is_whole {
            let digits =
                self.ramp.range.map(|end| figure(end).len()).into_iter().fold(1, usize::max);
            self.sheet.label(&mut canvas, &fills, digits, |cell| {
                let is_covered = self.map.ends.contains(&Some(cell))
                    || routes.iter().any(|route| route.contains(&cell));
                Some((self.map.times)(cell))
                    .filter(|&time| time.is_finite() && time <= now && !is_covered)
                    .map(figure)
            });
        }
        routes.iter().for_each(|route| self.sheet.route(&mut canvas, route));
        for [start, end] in routes
            .iter()
            .map(|route| [route.first().copied(), route.last().copied()])
            .chain([self.map.ends])
        {
            end.into_iter().for_each(|cell| self.sheet.mark(&mut canvas, cell, Key::End));
            start.into_iter().for_each(|cell| self.sheet.mark(&mut canvas, cell, Key::Start));
        }
        canvas
    }
}

/// The earlier time; then never, then a wall, and last nodata.
fn most_telling(a: f64, b: f64) -> f64 {
    if a == WALL || b == WALL { a.max(b) } else { a.min(b) }
}
