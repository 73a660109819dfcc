//! Where a walk may end.

use std::collections::BTreeMap;

use sandtide::unit::Mask;
use sandtide::{Cell, Connectivity, Grid};

use super::snap::{Snapper, center};
use crate::error::{invalid, refuse};
use crate::place::Layer;
use crate::vector::{Outline, Part};
use crate::{Inputs, Point, Result};

pub(super) const UNSAFE: u32 = u32::MAX;

pub(super) struct Safety {
    /// Each cell's position in `names`, or [`UNSAFE`]. Whoever is in such a cell is safe, even if it
    /// is not walkable.
    pub refuge: Grid<u32>,
    pub names: Vec<String>,
    /// How far each refuge that had to be moved was moved.
    pub moves: Vec<f64>,
}

impl Safety {
    fn none(snapper: &Snapper<'_>) -> Result<Self> {
        Ok(Self {
            refuge: Grid::filled(snapper.frame.shape, UNSAFE)?,
            names: Vec::new(),
            moves: Vec::new(),
        })
    }

    /// One refuge for each feature, each value of a raster, and each other place.
    pub fn at_refuges(
        layers: Vec<Layer>,
        snapper: &Snapper<'_>,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let mut safety = Self::none(snapper)?;
        for layer in layers {
            let items = if let Layer::Features(features) = &layer {
                features.items.clone()
            } else {
                Vec::new()
            };
            let mut cells: BTreeMap<u64, Vec<Cell>> = BTreeMap::new();
            layer.locate(snapper.frame, Outline::IfNeeded, 0, inputs, &mut |cell, label| {
                cells.entry(label.to_bits()).or_default().push(cell)
            })?;
            for (label, cells) in cells {
                let item = items.get((f64::from_bits(label) as usize).wrapping_sub(1));
                let name =
                    item.and_then(|item| item.attribute(&["name"])).filter(|name| !name.is_empty());
                let name = name.map_or_else(|| (safety.names.len() + 1).to_string(), String::from);
                let point = item.and_then(|item| match item.parts[..] {
                    [Part::Point(point)] => Some(snapper.frame.to_pixel(point)),
                    _ => None,
                });
                safety.add(name, cells, point, snapper, inputs)?;
            }
        }
        Ok(safety)
    }

    fn add(
        &mut self,
        name: String,
        mut cells: Vec<Cell>,
        point: Option<Point>,
        snapper: &Snapper<'_>,
        inputs: &mut Inputs,
    ) -> Result<()> {
        if !cells.iter().any(|&cell| snapper.factors[cell] > 0.0) {
            let snapped =
                cells.iter().filter_map(|&cell| snapper.snap(point.unwrap_or(center(cell))));
            let (cell, meters) = snapped.min_by(|a, b| a.1.total_cmp(&b.1)).ok_or_else(|| {
                invalid!("refuge {name} is not on walkable ground, and there is none within {} m on its side of the barriers; see --snap", snapper.limit)
            })?;
            let [width, height] = snapper.sizes.in_row(cell.row);
            if meters > 2.0 * width.max(height) {
                inputs.warn(format!("refuge {name} was moved {meters:.0} m to walkable ground, and that last stretch is not counted"));
            }
            self.moves.push(meters);
            cells.push(cell);
        }
        for cell in cells.into_iter().filter(|&cell| !snapper.barriers.cells.contains(cell)) {
            self.refuge[cell] = self.refuge[cell].min(self.names.len() as u32);
        }
        self.names.push(name);
        Ok(())
    }

    /// One refuge for each connected stretch of `spared` ground that is large enough and can be entered.
    pub fn on_spared_ground(spared: &Mask, least_area: f64, snapper: &Snapper<'_>) -> Result<Self> {
        let (mut safety, shape) = (Self::none(snapper)?, spared.shape());
        let mut seen = Mask::new(shape)?;
        for first in spared.cells() {
            if seen.contains(first) {
                continue;
            }
            seen.insert(first);
            let (mut pocket, mut area, mut visited) = (vec![shape.index_of(first) as u32], 0.0, 0);
            while let Some(cell) = pocket.get(visited).map(|&index| shape.cell_at(index as usize)) {
                (visited, area) = (visited + 1, area + snapper.sizes.area(cell.row));
                for near in shape.neighbors(cell, Connectivity::Four) {
                    if spared.contains(near) && !seen.contains(near) {
                        seen.insert(near);
                        pocket.push(shape.index_of(near) as u32);
                    }
                }
            }
            let cells = pocket.iter().map(|&index| shape.cell_at(index as usize));
            if area >= least_area * (1.0 - 1e-9)
                && cells.clone().any(|cell| snapper.factors[cell] > 0.0)
            {
                let number = safety.names.len() as u32;
                cells
                    .filter(|&cell| !snapper.barriers.cells.contains(cell))
                    .for_each(|cell| safety.refuge[cell] = number);
                safety.names.push(format!("safe ground {}", number + 1));
            }
        }
        if safety.names.is_empty() {
            refuse!(
                "there is no safe ground: the hazard spares no walkable area of {least_area} square meters; give refuges with --safe, or lower --min-refuge"
            );
        }
        Ok(safety)
    }
}
