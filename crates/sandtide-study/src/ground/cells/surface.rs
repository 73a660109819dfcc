//! The share of their speed that people keep in each cell.

use geo::Polygon;
use sandtide::unit::Mask;
use sandtide::{Cell, Grid};
use sandtide_geo::{Frame, Outline, Pixel, Raster, Resampling, burn};

use crate::error::Result;
use crate::geometry::patch::Patch;
use crate::geometry::runs::Runs;
use crate::ground::barriers::Barriers;
use crate::ground::cells::shore::Shore;
use crate::ground::cover::LandCover;
use crate::ground::layout::Layout;
use crate::ground::position::{Position, Snap};
use crate::ground::roads::layer::Roads;
use crate::note::Note;
use crate::units::Meters;

/// Bridges and beaches are a smaller share of the walkable ground than this.
const SEA_PERCENT: usize = 5;

pub(crate) struct Surface {
    /// 0 is a wall.
    pub factors: Grid<f64>,
    /// Every cell that a road touches.
    pub roads: Option<Mask>,
    shore: Shore,
}

impl Surface {
    /// Roads override land cover. The cover's water that no road bridges goes to the `barriers`.
    pub fn new(
        frame: &Frame,
        cover: Option<LandCover>,
        roads: Option<&Roads>,
        off_road: Option<f64>,
        barriers: &mut Barriers,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let (factors, water) = match cover {
            Some(cover) => {
                let (factors, water) = cover_factors(cover, frame, notes)?;
                (factors, Some(water))
            }
            None => (Grid::filled(frame.shape, 1.0)?, None),
        };
        let mut surface = Self { factors, roads: None, shore: Shore::default() };
        if let Some(roads) = roads {
            surface.pave(roads, off_road.unwrap_or(0.0), frame, notes)?;
        }
        if let Some(water) = water {
            let unbridged = water.cells().filter(|&cell| !surface.is_walkable(cell));
            let runs = Runs::from_cells(frame.shape, unbridged);
            barriers.water = Some(Patch::new(runs, frame, frame, notes)?);
        }
        Ok(surface)
    }

    pub fn is_walkable(&self, cell: Cell) -> bool {
        self.factors[cell] > 0.0
    }

    /// Slows the ground off the roads. Where roads meet, the faster counts.
    fn pave(
        &mut self,
        roads: &Roads,
        off_road: f64,
        frame: &Frame,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let factors = &mut self.factors;
        for factor in factors.values_mut() {
            *factor *= off_road;
        }
        let mut paved = Mask::new(frame.shape)?;
        let is_raster = roads.region.features().is_none();
        roads.region.cells(frame, Outline::Always, notes, |row, cols, number| {
            let own = if is_raster { 1.0 } else { roads.factor(number as usize - 1) };
            for cell in cols.map(|col| Cell::new(row, col)).filter(|_| own > 0.0) {
                factors[cell] = if paved.contains(cell) { factors[cell].max(own) } else { own };
                paved.insert(cell);
            }
        })?;
        self.roads = Some(paved);
        Ok(())
    }

    /// Makes walls of the barriers' cells, and tells for each barrier whether it closes any ground.
    pub fn close(&mut self, barriers: &Barriers) -> Vec<bool> {
        let mut closes = vec![false; barriers.items.len()];
        for span in &barriers.cells {
            closes[span.value as usize] |= span.cells().any(|cell| self.is_walkable(cell));
        }
        for cell in barriers.cells.iter().flat_map(|span| span.cells()) {
            self.factors[cell] = 0.0;
        }
        closes
    }

    /// Gives the heights on the study's grid. Cells without one become walls.
    pub fn lay_on(
        &mut self,
        elevation: Raster<f64>,
        frame: &Frame,
        notes: &mut Vec<Note>,
    ) -> Result<Raster<f64>> {
        let layer = elevation.frame.name.clone();
        let heights = elevation.align(frame, Resampling::Bilinear, notes)?;
        let mut lost = 0;
        let mut walkable = 0;
        let mut low = 0;
        for (factor, &height) in self.factors.values_mut().iter_mut().zip(heights.values()) {
            if *factor == 0.0 {
                continue;
            }
            if height.is_finite() {
                walkable += 1;
                low += usize::from(height < 0.0);
            } else {
                *factor = 0.0;
                lost += 1;
            }
        }
        if lost > 0 {
            notes.push(Note::NoHeight { layer: layer.clone(), cells: lost });
        }
        let percent = 100 * low / walkable.max(1);
        if percent >= SEA_PERCENT {
            notes.push(Note::BelowZero { layer: layer.clone(), percent });
        }
        Ok(Raster::new(Frame { name: layer, ..frame.clone() }, heights))
    }

    /// The nearest walkable cell within a limit whose center `is_allowed`.
    pub fn snap(
        &self,
        layout: &Layout,
        from: Pixel,
        limit: Meters,
        is_allowed: &dyn Fn(Pixel) -> bool,
    ) -> Option<Snap> {
        let (cell, meters) =
            self.shore.nearest(layout, &self.factors, from, limit.0, is_allowed)?;
        let position = Position::in_cell(layout.frame.shape.index_of(cell));
        Some(Snap { position, meters: Meters(meters) })
    }

    /// The walkable cells of a polygon in pixel space, each with its area.
    pub fn within(&self, layout: &Layout, polygon: &Polygon) -> Vec<(Position, f64)> {
        let mut found = Vec::new();
        for (row, cols) in burn::polygon(&layout.frame, polygon) {
            let area = layout.sizes.in_row(row).area();
            for cell in cols.map(|col| Cell::new(row, col)).filter(|&cell| self.is_walkable(cell)) {
                found.push((Position::in_cell(layout.frame.shape.index_of(cell)), area));
            }
        }
        found
    }
}

/// Also gives the cells of water.
fn cover_factors(
    cover: LandCover,
    frame: &Frame,
    notes: &mut Vec<Note>,
) -> Result<(Grid<f64>, Mask)> {
    let layer = cover.raster.frame.name.clone();
    let mut factors = cover.raster.align(frame, Resampling::Nearest, notes)?;
    let water = cover.classes.apply(&layer, &mut factors, |_| true)?;
    let mut cells = 0;
    for factor in factors.values_mut().iter_mut().filter(|factor| factor.is_nan()) {
        *factor = 0.0;
        cells += 1;
    }
    if cells > 0 {
        notes.push(Note::NoClass { layer, cells });
    }
    Ok((factors, water))
}
