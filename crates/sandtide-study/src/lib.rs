//! The evacuation study: who gets out, by which route, and how late they can leave.
//!
//! A [`Study`] names the layers. They are put on one grid as a scene, of which [`Study::evacuate`] and
//! [`Study::escape`] ask their questions. All times are minutes.

mod escape;
mod evacuate;
mod files;
mod grid;
mod ground;
mod layers;
mod people;
mod safety;
mod scene;
mod snap;
mod sources;
mod summary;

use std::path::PathBuf;

use sandtide::Corners;

pub use escape::{Escape, Tightest, Way};
pub use evacuate::{Evacuation, SPEEDS, Status};
pub use layers::Layers;
pub use people::Group;
pub use summary::{Moves, Summary};

use crate::{Place, TimeUnit};

/// A study's layers and settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Study {
    /// A raster of the time at which each cell is taken. +∞ and nodata mean never.
    pub hazard: PathBuf,
    /// The unit of those times.
    pub hazard_unit: TimeUnit,
    /// Refuges, which the hazard never takes. If there are none, safety is the ground that it never
    /// reaches.
    pub safe: Vec<Place>,
    /// Without `safe`: the least area of such ground that counts, in square meters.
    pub min_refuge: f64,
    /// A vector file or a raster. People keep to roads, unless `off_road` is set.
    pub roads: Option<PathBuf>,
    /// The share of their speed that people keep off the roads, before land cover.
    pub off_road: Option<f64>,
    /// Ground that no one can enter, not even by road.
    pub barriers: Vec<Place>,
    /// A raster of classes, and a table of their speed factors.
    pub land_cover: Option<(PathBuf, PathBuf)>,
    /// A raster of heights in meters, for slope.
    pub elevation: Option<PathBuf>,
    /// Meters a second, on a flat road.
    pub speed: f64,
    /// How long after time 0 people leave.
    pub delay: f64,
    /// Makes the hazard come this much sooner.
    pub margin: f64,
    /// The rule for diagonal steps.
    pub corners: Corners,
    /// In meters. By default the finest raster's, and at most 10 with vector roads or barriers.
    pub cell_size: Option<f64>,
    /// How far a person or a refuge may be moved to reach walkable ground, in meters.
    pub snap: f64,
}

impl Study {
    /// Open, flat ground at 1.22 m/s, with no delay.
    pub fn new(hazard: PathBuf) -> Self {
        Self {
            hazard,
            hazard_unit: TimeUnit::Minutes,
            safe: Vec::new(),
            min_refuge: 10_000.0,
            roads: None,
            off_road: None,
            barriers: Vec::new(),
            land_cover: None,
            elevation: None,
            speed: 1.22,
            delay: 0.0,
            margin: 0.0,
            corners: Corners::OneOpen,
            cell_size: None,
            snap: 500.0,
        }
    }

    fn validate(&self) -> crate::Result<()> {
        let above_zero = [
            ("speed", Some(self.speed)),
            ("cell size", self.cell_size),
            ("off-road factor", self.off_road),
        ];
        let from_zero = [
            ("delay", self.delay),
            ("margin", self.margin),
            ("snap", self.snap),
            ("least refuge", self.min_refuge),
        ];
        let bad_above = above_zero
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .find(|(_, value)| !(1e-9..1e15).contains(value));
        match bad_above.or(from_zero.into_iter().find(|(_, value)| !(0.0..1e15).contains(value))) {
            Some((name, value)) => Err(crate::error::invalid!("the {name} cannot be {value}")),
            None => Ok(()),
        }
    }
}
