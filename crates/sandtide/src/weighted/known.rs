//! Times that come from outside the grid, when it is a window on a larger one.

use super::number::Real;
use super::places::Places;
use super::relax::Seed;
use super::terrain::Terrain;
use crate::{Cell, Error, Result};

/// `None` if the grid stands alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known<'a, F>(pub Option<&'a [(Cell, F)]>);

impl<F: Real> Known<'_, F> {
    /// Checks these cells and the question's places, and gives the places on walls. A window needs no
    /// places, and its walls are for the owner of the whole grid to report.
    pub fn on_walls(
        self,
        name: &'static str,
        places: Places<'_>,
        terrain: &Terrain<'_, F>,
    ) -> Result<Vec<Cell>> {
        let on_walls = terrain.on_walls(name, places);
        let Some(known) = self.0 else { return on_walls };
        for &(cell, time) in known {
            let time: f64 = time.into();
            terrain.shape.require_cell("known", cell)?;
            Error::unless(!time.is_nan(), "known", "a number", time)?;
        }
        match on_walls {
            Ok(_)
            | Err(Error::NoPlaces { .. } | Error::OnWall { .. } | Error::AllOnWalls { .. }) => {
                Ok(Vec::new())
            }
            Err(error) => Err(error),
        }
    }

    /// They belong to no place, so no route can be traced to them.
    pub fn seeds(self) -> impl Iterator<Item = Seed<F>> {
        self.0.into_iter().flatten().map(|&(cell, time)| Seed { cell, time, place: 0 })
    }
}
