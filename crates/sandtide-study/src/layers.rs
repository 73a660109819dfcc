//! What a study is given.

use sandtide_geo::{Layer, Place, Raster};

use crate::{LandCover, RoadSpeeds};

/// The [keys](sandtide_geo::column_key) of the columns that a study reads from its refuges.
pub const REFUGE_COLUMNS: &[&str] = &["name"];
/// Those that it reads from its roads: their names, and OpenStreetMap's words for one passing over another.
pub const ROAD_COLUMNS: &[&str] = &["name", "layer", "bridge", "tunnel", "othertags"];

/// A study's inputs, each on its own grid and in its own system. The hazard's system is the study's.
#[derive(Clone, Debug, Default)]
pub struct Layers {
    /// When each cell is taken, where +∞ and nodata mean never. With a
    /// [`hazard_time`](crate::Settings::hazard_time), the zone that is taken. Without one, the scene is for
    /// [travel](crate::Scene::travel), in the system of its first raster or else of its first shapes.
    pub hazard: Option<Layer>,
    /// Refuges, which the hazard never takes. None means [`Place::Spared`].
    pub safe: Vec<Place>,
    /// People keep to these, unless [`off_road`](crate::Settings::off_road) is set.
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
    /// Polygons by which to count the people.
    pub zones: Option<Place>,
}

/// What each of the [`Layers`] was called.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "they are the fields of `Layers`")]
pub struct LayerNames {
    pub hazard: Option<String>,
    pub safe: Vec<String>,
    pub roads: Option<String>,
    pub barriers: Vec<String>,
    pub land_cover: Option<String>,
    pub classes: Option<String>,
    pub elevation: Option<String>,
    pub people: Option<String>,
    pub road_speeds: Option<String>,
    pub candidates: Vec<String>,
    pub zones: Option<String>,
}

impl Layers {
    /// Open, flat ground, with no people.
    pub fn new(hazard: Layer) -> Self {
        Self { hazard: Some(hazard), ..Self::default() }
    }

    pub(crate) fn names(&self) -> LayerNames {
        let all = |places: &[Place]| places.iter().map(Place::to_string).collect();
        LayerNames {
            hazard: self.hazard.as_ref().map(|hazard| hazard.name().into()),
            safe: all(&self.safe),
            roads: self.roads.as_ref().map(|roads| roads.name().into()),
            barriers: all(&self.barriers),
            land_cover: self.land_cover.as_ref().map(|cover| cover.raster.frame.name.clone()),
            classes: self.land_cover.as_ref().map(|cover| cover.classes.name.clone()),
            elevation: self.elevation.as_ref().map(|raster| raster.frame.name.clone()),
            people: self.people.as_ref().map(Place::to_string),
            road_speeds: self.road_speeds.as_ref().map(|speeds| speeds.name.clone()),
            candidates: all(&self.candidates),
            zones: self.zones.as_ref().map(Place::to_string),
        }
    }
}
