//! The layout of a picture: a title, a caption, the grid, and its legend.

use sandtide::{Cell, Shape};

use crate::blocks::Blocks;
use crate::canvas::{Canvas, Spot, text_width, wrap};
use crate::color::{self, FAINT_INK, INK, PAPER, ROUTE, RULE, Rgb};
use crate::words::{figure, round_step, ticks};

const MARGIN: usize = 24;
const LEAST_WIDTH: usize = 600;
/// The most pixels that the grid takes, across and down.
const GRID_ROOM: [f64; 2] = [960.0, 800.0];
const LARGEST_CELL: f64 = 36.0;
/// A thinner grid is stretched to this.
const THINNEST_GRID: f64 = 16.0;
/// From this size, cells have lines between them and may hold text.
const ROOMY_CELL: f32 = 14.0;
const TITLE_SIZE: f32 = 24.0;
const TEXT_SIZE: f32 = 16.0;
const LINE: usize = 22;
const SWATCH: usize = 16;
const RAMP_HEIGHT: usize = 72;
const RAMP_WIDTH: usize = 400;

/// How a cell is filled.
#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    Solid(Rgb),
    Hatched,
}

/// What stands beside a meaning in the legend.
#[derive(Clone, Copy)]
pub enum Key {
    Cell(Fill),
    Route,
    Start,
    End,
}

pub struct Ramp {
    pub label: String,
    pub range: [f64; 2],
    pub is_whole: bool,
}

pub struct Plan<'a> {
    pub title: &'a str,
    /// Room is kept for this caption, or for any that is no longer.
    pub longest_caption: &'a str,
    pub blocks: Blocks,
    /// A block's width and height on the ground, if that is known.
    pub meters: Option<[f64; 2]>,
    pub ramp: Option<&'a Ramp>,
    pub keys: Vec<(Key, String)>,
}

/// A picture with everything but its caption and its cells.
pub struct Sheet {
    blank: Canvas,
    pub blocks: Blocks,
    caption_top: usize,
    corner: [usize; 2],
    size: [usize; 2],
}

/// Blocks that have a pixel each at least, when cells are `aspect` times as tall as they are wide.
pub fn blocks_for(grid: Shape, aspect: f64) -> Blocks {
    let room = [GRID_ROOM[0] * aspect.min(1.0), GRID_ROOM[1] / aspect.max(1.0)];
    Blocks::within(grid, room.map(|blocks| blocks as usize))
}

impl Sheet {
    pub fn new(plan: &Plan<'_>) -> Self {
        let size = grid_size(plan);
        let width = LEAST_WIDTH.max(size[0] + 2 * MARGIN);
        let room = (width - 2 * MARGIN) as f32;
        let title = wrap(plan.title, TITLE_SIZE, room);
        let caption_top = MARGIN + title.len() * 30;
        let top = caption_top + wrap(plan.longest_caption, TEXT_SIZE, room).len() * LINE + 10;
        let ramp_top = top + size[1] + 12 + plan.meters.map_or(0, |_| LINE);
        let keys_top = ramp_top + plan.ramp.map_or(0, |_| RAMP_HEIGHT);
        let places = flow(
            plan.keys
                .iter()
                .map(|(_, meaning)| SWATCH as f32 + 24.0 + text_width(meaning, TEXT_SIZE)),
            room,
        );
        let height = keys_top + places.last().map_or(0, |[_, down]| down + LINE) + MARGIN - 6;

        let mut blank = Canvas::new(width, height);
        for (number, line) in title.iter().enumerate() {
            blank.text([MARGIN as f32, (MARGIN + 30 * number + 10) as f32], line, TITLE_SIZE, INK);
        }
        let corner = [(width - size[0]) / 2, top];
        blank.fill(corner.map(|at| at - 1), size.map(|side| side + 2), |_, _| RULE);
        if let Some([meters, _]) = plan.meters {
            scale_bar(
                &mut blank,
                top + size[1] + 16,
                meters * plan.blocks.cols as f64 / size[0] as f64,
            );
        }
        if let Some(ramp) = &plan.ramp {
            ramp.draw(&mut blank, ramp_top);
        }
        for ((key, meaning), [across, down]) in plan.keys.iter().zip(places) {
            key.draw(&mut blank, [MARGIN + across, keys_top + down + 3], meaning);
        }
        Self { blank, blocks: plan.blocks, caption_top, corner, size }
    }

    /// The picture with a caption, and a fill for each block.
    pub fn paint(&self, caption: &str, fills: &[Fill]) -> Canvas {
        let mut canvas = self.blank.clone();
        for (number, line) in
            wrap(caption, TEXT_SIZE, (canvas.width - 2 * MARGIN) as f32).iter().enumerate()
        {
            canvas.text(
                [MARGIN as f32, (self.caption_top + LINE * number + 10) as f32],
                line,
                TEXT_SIZE,
                FAINT_INK,
            );
        }
        let [cols, rows] = [(self.size[0], self.blocks.cols), (self.size[1], self.blocks.rows)]
            .map(|(pixels, blocks)| {
                (0..=pixels).map(|at| at * blocks / pixels).collect::<Vec<_>>()
            });
        let has_lines = self.cell_side() >= ROOMY_CELL;
        canvas.fill(self.corner, self.size, |x, y| {
            let color = fills[rows[y] * self.blocks.cols + cols[x]].at(x, y);
            let is_line = has_lines && (cols[x] != cols[x + 1] || rows[y] != rows[y + 1]);
            if is_line { color::blend(color, color::ink_on(color), 0.12) } else { color }
        });
        canvas
    }

    /// Writes in the cells that have a text, if there is room for texts of `digits` characters.
    pub fn label(
        &self,
        canvas: &mut Canvas,
        fills: &[Fill],
        digits: usize,
        text: impl Fn(Cell) -> Option<String>,
    ) {
        let size = (self.cell_side() * 0.62).min(self.cell_side() * 1.5 / digits as f32);
        if size < 9.0 {
            return;
        }
        for (index, fill) in fills.iter().enumerate() {
            let cell = self.blocks.middle(index / self.blocks.cols, index % self.blocks.cols);
            if let (Some(text), Fill::Solid(ground)) = (text(cell), fill) {
                canvas.centered_text(self.spot(cell), &text, size, color::ink_on(*ground));
            }
        }
    }

    pub fn route(&self, canvas: &mut Canvas, cells: &[Cell]) {
        let mut spots: Vec<_> = cells.iter().map(|&cell| self.spot(cell)).collect();
        spots.dedup_by(|next, kept| (next[0] - kept[0]).hypot(next[1] - kept[1]) < 1.0);
        for (radius, color) in [(3.0, PAPER), (1.6, ROUTE)] {
            for step in spots.windows(2) {
                canvas.line(step[0], step[1], radius, color);
            }
        }
    }

    /// Marks a cell as a [`Key::Start`] or a [`Key::End`].
    pub fn mark(&self, canvas: &mut Canvas, cell: Cell, key: Key) {
        key.mark(canvas, self.spot(cell));
    }

    fn cell_side(&self) -> f32 {
        let sides = [
            self.size[0] as f32 / self.blocks.cols as f32,
            self.size[1] as f32 / self.blocks.rows as f32,
        ];
        sides[0].min(sides[1])
    }

    fn spot(&self, cell: Cell) -> Spot {
        let at = self.blocks.center_of(cell);
        let blocks = [self.blocks.cols, self.blocks.rows];
        [0, 1].map(|axis| {
            (self.corner[axis] as f64 + at[axis] * self.size[axis] as f64 / blocks[axis] as f64)
                as f32
        })
    }
}

fn grid_size(plan: &Plan<'_>) -> [usize; 2] {
    let aspect = plan.meters.map_or(1.0, |[width, height]| height / width);
    let extent = [plan.blocks.cols as f64, plan.blocks.rows as f64 * aspect];
    let scale = (GRID_ROOM[0] / extent[0]).min(GRID_ROOM[1] / extent[1]).min(LARGEST_CELL);
    // Cells of unequal pixels show, unless they are tiny.
    let scale = if scale >= 4.0 { scale.floor() } else { scale };
    extent.map(|side| (side * scale).max(THINNEST_GRID).ceil() as usize)
}

/// Where items of these widths go, when they are set in lines.
fn flow(widths: impl Iterator<Item = f32>, room: f32) -> Vec<[usize; 2]> {
    let (mut across, mut down) = (0.0, 0);
    let place = |width: f32| {
        if across > 0.0 && across + width > room + 16.0 {
            across = 0.0;
            down = down + LINE + 2;
        }
        across += width;
        [(across - width) as usize, down]
    };
    widths.map(place).collect()
}

fn scale_bar(canvas: &mut Canvas, y: usize, meters_per_pixel: f64) {
    let meters = round_step(70.0 * meters_per_pixel);
    let length = (meters / meters_per_pixel).round() as usize;
    let text = if meters >= 1000.0 {
        format!("{} km", figure(meters / 1000.0))
    } else {
        format!("{} m", figure(meters))
    };
    canvas.fill([MARGIN, y - 4], [length, 8], |x, y| {
        if y >= 6 || x < 2 || x >= length - 2 { INK } else { PAPER }
    });
    canvas.text([(MARGIN + length + 8) as f32, y as f32], &text, TEXT_SIZE, INK);
}

impl Fill {
    fn at(self, x: usize, y: usize) -> Rgb {
        match self {
            Self::Solid(color) => color,
            Self::Hatched if (x + y).is_multiple_of(7) => RULE,
            Self::Hatched => PAPER,
        }
    }
}

impl Key {
    fn draw(self, canvas: &mut Canvas, [left, top]: [usize; 2], meaning: &str) {
        let [x, y] = [left, top].map(|at| (at + SWATCH / 2) as f32);
        match self {
            Self::Cell(fill) => {
                canvas.fill([left, top], [SWATCH; 2], |_, _| RULE);
                canvas.fill([left + 1, top + 1], [SWATCH - 2; 2], |x, y| fill.at(x, y));
            }
            Self::Route => canvas.line([x - 7.0, y], [x + 7.0, y], 1.6, ROUTE),
            Self::Start | Self::End => self.mark(canvas, [x, y]),
        }
        canvas.text([x + 14.0, y], meaning, TEXT_SIZE, INK);
    }

    fn mark(self, canvas: &mut Canvas, spot: Spot) {
        let core = if matches!(self, Self::Start) { PAPER } else { ROUTE };
        for (radius, color) in [(8.0, PAPER), (6.5, ROUTE), (3.5, core)] {
            canvas.line(spot, spot, radius, color);
        }
    }
}

impl Ramp {
    /// Where a value lies, from 0 to 1. The halves keep the widest range finite.
    pub fn share(&self, value: f64) -> f64 {
        let [low, high] = self.range.map(|end| end / 2.0);
        if high > low { (value / 2.0 - low) / (high - low) } else { 0.0 }
    }

    fn draw(&self, canvas: &mut Canvas, top: usize) {
        canvas.text([MARGIN as f32, (top + 10) as f32], &self.label, TEXT_SIZE, INK);
        let span = self.share(self.range[1]) / (RAMP_WIDTH - 1) as f64;
        canvas.fill([MARGIN, top + 24], [RAMP_WIDTH, 14], |x, _| color::ramp(x as f64 * span));
        for tick in ticks(self.range, 6, f64::from(self.is_whole)) {
            let x = MARGIN + (self.share(tick).clamp(0.0, 1.0) * (RAMP_WIDTH - 1) as f64) as usize;
            let text = figure(tick);
            canvas.fill([x, top + 38], [1, 5], |_, _| INK);
            let left = (x as f32 - text_width(&text, 14.0) / 2.0).max(4.0);
            canvas.text([left, (top + 53) as f32], &text, 14.0, INK);
        }
    }
}
