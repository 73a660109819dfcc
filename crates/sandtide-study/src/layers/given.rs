//! What a study is given.

use sandtide_geo::{Features, Layer, Place, Raster};

use crate::ground::cover::LandCover;
use crate::ground::roads::speeds::RoadSpeeds;

/// A study's inputs other than its hazard, each on its own grid and in its own system.
#[derive(Clone, Debug, Default)]
pub struct Layers {
    /// Where walks end. None means [`Place::Spared`], if the hazard has +∞ to say where that is.
    pub safe: Vec<Place>,
    /// People keep to these, unless they may leave the roads.
    pub roads: Option<Layer>,
    /// For travel by other means than on foot.
    pub road_speeds: Option<RoadSpeeds>,
    /// Ground that no one can enter, not even by road.
    pub barriers: Vec<Place>,
    /// Classes of ground, with their speeds.
    pub land_cover: Option<LandCover>,
    /// Heights, for slope.
    pub elevation: Option<Raster<f64>>,
    /// Points, polygons, or a raster of counts.
    pub people: Option<Place>,
    /// Where new refuges may stand. None means anywhere.
    pub candidates: Vec<Place>,
    /// What to lose, one at a time.
    pub closures: Option<Closures>,
    /// Polygons by which to count the people.
    pub zones: Option<Place>,
}

/// What to lose, one at a time.
#[derive(Clone, Debug)]
pub enum Closures {
    /// Each feature becomes a barrier.
    Barriers(Box<Features>),
    /// Each road is taken away.
    Roads,
}

impl Layers {
    /// The rasters of the ground itself.
    pub(crate) fn ground_rasters(&self) -> impl Iterator<Item = &Raster<f64>> {
        self.land_cover.iter().map(|cover| &cover.raster).chain(&self.elevation)
    }
}
