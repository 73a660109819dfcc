//! The share of their speed that people keep in each cell.

use sandtide::unit::Mask;
use sandtide::{Cell, Grid};
use sandtide_geo::{Frame, Outline, Raster, Resampling};

use crate::patch::Patch;
use crate::roads::Roads;
use crate::site::Site;
use crate::{LandCover, Note, Result, Runs};

/// Bridges and beaches are a smaller share of the walkable ground than this.
const SEA_PERCENT: usize = 5;

pub(crate) struct Surface {
    /// 0 is a wall.
    pub factors: Grid<f64>,
    /// In meters, on the study's grid.
    pub heights: Option<Raster<f64>>,
    /// Every cell that a road touches.
    pub roads: Option<Mask>,
}

impl Surface {
    /// Barriers override roads, and roads override land cover. Also tells which barriers close any ground.
    pub fn new(
        site: &mut Site,
        roads: Option<Roads>,
        cover: Option<LandCover>,
        elevation: Option<Raster<f64>>,
        notes: &mut Vec<Note>,
    ) -> Result<(Self, Vec<bool>)> {
        let frame = &site.frame;
        let (mut factors, water) = match cover {
            Some(cover) => {
                cover_factors(cover, frame, notes).map(|(factors, water)| (factors, Some(water)))?
            }
            None => (Grid::filled(frame.shape, 1.0)?, None),
        };
        let roads = roads.map(|roads| pave(&roads, site, &mut factors, notes)).transpose()?;
        let water = water.map(|water| {
            Runs::from_cells(frame.shape, water.cells().filter(|&cell| factors[cell] == 0.0))
        });
        site.barriers.water =
            water.map(|water| Patch::new(water, frame, frame, notes)).transpose()?;

        let mut closes = vec![false; site.barriers.items.len()];
        for span in &site.barriers.cells {
            closes[span.value as usize] |= span.cells().any(|cell| factors[cell] > 0.0);
        }
        site.barriers
            .cells
            .iter()
            .flat_map(|span| span.cells())
            .for_each(|cell| factors[cell] = 0.0);
        let heights = elevation
            .map(|raster| align_heights(raster, frame, &mut factors, notes))
            .transpose()?;
        Ok((Self { factors, heights, roads }, closes))
    }
}

/// Slows the ground off the roads, and gives their cells. Where roads meet, the faster counts.
fn pave(
    roads: &Roads,
    site: &Site,
    factors: &mut Grid<f64>,
    notes: &mut Vec<Note>,
) -> Result<Mask> {
    factors
        .values_mut()
        .iter_mut()
        .for_each(|factor| *factor *= site.settings.off_road.unwrap_or(0.0));
    let mut paved = Mask::new(site.frame.shape)?;
    roads.region.cells(&site.frame, Outline::Always, notes, |row, cols, label| {
        let own = roads.factor(label as usize);
        for cell in cols.map(|col| Cell::new(row, col)).filter(|_| own > 0.0) {
            factors[cell] = if paved.contains(cell) { factors[cell].max(own) } else { own };
            paved.insert(cell);
        }
    })?;
    Ok(paved)
}

fn cover_factors(
    cover: LandCover,
    frame: &Frame,
    notes: &mut Vec<Note>,
) -> Result<(Grid<f64>, Mask)> {
    let layer = cover.raster.frame.name.clone();
    let mut factors = cover.raster.align(frame, Resampling::Nearest, notes)?;
    let water = cover.classes.apply(&layer, &mut factors, |_| true)?;
    let cells = factors
        .values_mut()
        .iter_mut()
        .filter(|factor| factor.is_nan())
        .map(|factor| *factor = 0.0)
        .count();
    notes.extend((cells > 0).then_some(Note::NoClass { layer, cells }));
    Ok((factors, water))
}

/// Cells without a height become walls.
fn align_heights(
    raster: Raster<f64>,
    frame: &Frame,
    factors: &mut Grid<f64>,
    notes: &mut Vec<Note>,
) -> Result<Raster<f64>> {
    let layer = raster.frame.name.clone();
    let heights = raster.align(frame, Resampling::Bilinear, notes)?;
    let (mut lost, mut walkable, mut low) = (0, 0, 0);
    for (factor, height) in
        factors.values_mut().iter_mut().zip(heights.values()).filter(|(factor, _)| **factor > 0.0)
    {
        if height.is_finite() {
            (walkable, low) = (walkable + 1, low + usize::from(*height < 0.0));
        } else {
            (*factor, lost) = (0.0, lost + 1);
        }
    }
    notes.extend((lost > 0).then(|| Note::NoHeight { layer: layer.clone(), cells: lost }));
    let percent = 100 * low / walkable.max(1);
    notes.extend(
        (percent >= SEA_PERCENT).then(|| Note::BelowZero { layer: layer.clone(), percent }),
    );
    Ok(Raster::new(Frame { name: layer, ..frame.clone() }, heights))
}
