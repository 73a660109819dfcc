//! A study's layers on one grid.

use sandtide::unit::Mask;
use sandtide::{Cell, Grid, Ground};

use super::safety::{Safety, UNSAFE};
use super::snap::{Barriers, Snapper};
use super::sources::Sources;
use super::{Layers, Study, ground};
use crate::place::Layer;
use crate::vector::Outline;
use crate::{Frame, GroundSizes, Inputs, Place, Raster, Resampling, Result, Statistics};

pub(super) struct Scene<'a> {
    pub study: &'a Study,
    pub frame: Frame,
    pub sizes: GroundSizes,
    /// Minutes, or +∞.
    pub hazard: Grid<f64>,
    /// The first and the last finite time in the hazard's file.
    pub hazard_range: Option<[f64; 2]>,
    hazard_frame: Frame,
    /// See [`ground::speed_factors`].
    pub factors: Grid<f64>,
    elevation: Option<Grid<f64>>,
    roads: Option<Mask>,
    barriers: Barriers,
    pub safety: Safety,
    /// The walkable cells of the refuges.
    pub safe: Mask,
}

impl<'a> Scene<'a> {
    /// Reads the layers, and the place of the `people`, which it returns.
    pub fn build(
        study: &'a Study,
        people: Option<&Place>,
        inputs: &mut Inputs,
    ) -> Result<(Self, Option<Layer>)> {
        study.validate()?;
        let sources = Sources::read(study, people, inputs)?;
        let (frame, sizes) = sources.grid(study.cell_size, inputs)?;
        let Sources { hazard, elevation, cover, roads, barriers, refuges, mut people } = sources;

        let parts = barriers.iter().flat_map(|layer| layer.parts_in_pixels(&frame)).collect();
        let barriers = Barriers { cells: cover_of(barriers, &frame, inputs)?, parts };
        let roads = study.roads.as_ref().map(|_| cover_of(roads, &frame, inputs)).transpose()?;
        let mut factors = ground::speed_factors(
            study,
            &frame,
            cover,
            [roads.as_ref(), Some(&barriers.cells)],
            inputs,
        )?;
        let elevation = elevation
            .map(|raster| align_elevation(raster, &frame, &mut factors, inputs))
            .transpose()?;

        let Statistics { valid, min, max, .. } = Statistics::of(hazard.values.values());
        let (hazard_frame, says_never) =
            (hazard.frame.clone(), hazard.values.values().contains(&f64::INFINITY));
        if min < 0.0 {
            inputs.warn(format!("{} has times before 0, down to {min}; if that means no data, the file must declare it", hazard_frame.name));
        }
        let mut hazard = hazard.align(&frame, Resampling::Earliest, inputs)?;
        let snapper = Snapper {
            frame: &frame,
            sizes: &sizes,
            factors: &factors,
            barriers: &barriers,
            limit: study.snap,
        };
        let safety = if refuges.is_empty() {
            let is_blank =
                |cell: Cell| hazard[cell].is_nan() && is_within(&hazard_frame, &frame, cell);
            let spared = Mask::from_fn(frame.shape, |cell| {
                if says_never { hazard[cell] == f64::INFINITY } else { is_blank(cell) }
            })?;
            let safety = Safety::on_spared_ground(&spared, study.min_refuge, &snapper)?;
            if !says_never {
                inputs.warn(format!("{} has no +inf to say never, so its nodata is taken as safe ground; check that none of it is merely unmodeled, or give --safe", hazard_frame.name));
            }
            safety
        } else {
            Safety::at_refuges(refuges, &snapper, inputs)?
        };
        hazard.values_mut().iter_mut().for_each(|time| *time = time.min(f64::INFINITY));
        let safe = Mask::from_fn(frame.shape, |cell| {
            safety.refuge[cell] != UNSAFE && factors[cell] > 0.0
        })?;
        let hazard_range = (valid > 0).then_some([min, max]);
        Ok((
            Self {
                study,
                frame,
                sizes,
                hazard,
                hazard_range,
                hazard_frame,
                factors,
                elevation,
                roads,
                barriers,
                safety,
                safe,
            },
            people.pop(),
        ))
    }

    pub fn into_layers(self) -> Layers {
        let Self { frame, sizes, hazard, factors, elevation, roads, safety, .. } = self;
        Layers {
            frame,
            sizes,
            hazard,
            speed_factors: factors,
            elevation,
            roads,
            refuges: safety.refuge,
        }
    }

    /// Minutes for each meter, at a speed in meters a second.
    pub fn costs(&self, speed: f64) -> Result<Grid<f64>> {
        Ok(self.factors.view().map(|factor| 1.0 / (60.0 * speed * factor))?)
    }

    pub fn ground<'g>(&'g self, costs: &'g Grid<f64>) -> Ground<'g, f64> {
        let ground = Ground::new(costs).elevation(self.elevation.as_ref().map(Grid::view));
        ground.cell_size(self.sizes.cell_size()).corners(self.study.corners)
    }

    pub fn deadline<'g>(&'g self, costs: &'g Grid<f64>) -> sandtide::Deadline<'g> {
        sandtide::deadline(self.ground(costs), &self.safe, &self.hazard).margin(self.study.margin)
    }

    pub fn snapper(&self) -> Snapper<'_> {
        Snapper {
            frame: &self.frame,
            sizes: &self.sizes,
            factors: &self.factors,
            barriers: &self.barriers,
            limit: self.study.snap,
        }
    }

    pub fn hazard_placement(&self) -> crate::Transform {
        self.hazard_frame.placement()
    }

    pub fn is_safe(&self, cell: Cell) -> bool {
        self.safety.refuge[cell] != UNSAFE
    }

    /// Warns if any of the cells lies beyond the hazard raster.
    pub fn warn_if_unmodeled(&self, mut used: impl Iterator<Item = Cell>, inputs: &mut Inputs) {
        if used.any(|cell| !is_within(&self.hazard_frame, &self.frame, cell)) {
            inputs.warn(format!(
                "ground beyond {} is used, where the hazard is taken never to come",
                self.hazard_frame.name
            ));
        }
    }
}

fn is_within(raster: &Frame, grid: &Frame, cell: Cell) -> bool {
    raster.cell_at(grid.center(cell)).is_some()
}

/// Every cell that the layers touch.
fn cover_of(layers: Vec<Layer>, frame: &Frame, inputs: &mut Inputs) -> Result<Mask> {
    let mut mask = Mask::new(frame.shape)?;
    layers.into_iter().try_for_each(|layer| {
        layer.locate(frame, Outline::Always, 0, inputs, &mut |cell, _| mask.insert(cell))
    })?;
    Ok(mask)
}

/// Cells without a height become walls.
fn align_elevation(
    raster: Raster<f64>,
    frame: &Frame,
    factors: &mut Grid<f64>,
    inputs: &mut Inputs,
) -> Result<Grid<f64>> {
    raster.warn_if_heights_may_be_feet(inputs);
    let name = raster.frame.name.clone();
    let heights = raster.align(frame, Resampling::Bilinear, inputs)?;
    let lost = factors
        .values_mut()
        .iter_mut()
        .zip(heights.values())
        .filter(|(factor, height)| **factor > 0.0 && !height.is_finite());
    let count = lost.map(|(factor, _)| *factor = 0.0).count();
    if count > 0 {
        inputs.warn(format!(
            "{name} has no height for {count} cells that would be walkable, so they are walls"
        ));
    }
    let walkable =
        || heights.values().iter().zip(factors.values()).filter(|&(_, &factor)| factor > 0.0);
    let percent =
        100 * walkable().filter(|&(&height, _)| height < 0.0).count() / walkable().count().max(1);
    // Bridges and beaches are a small share.
    if percent >= 5 {
        inputs.warn(format!("{percent}% of the walkable ground is below 0 in {name}; if that is the sea, add --barriers below:0"));
    }
    Ok(heights)
}
