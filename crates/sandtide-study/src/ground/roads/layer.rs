//! A layer of roads, with what is known of each.

use std::collections::BTreeSet;

use sandtide_geo::{Coord, Features, Part, Region, column_key, excerpt};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::ground::roads::access;
use crate::ground::roads::overture::{self, Overture};
use crate::ground::roads::speeds::RoadSpeeds;
use crate::ground::roads::tags::{self, TagColumns};
use crate::layers::columns::require_column;
use crate::note::Note;

const MOST_LISTED: usize = 30;
/// Where Geofabrik's shapefiles keep `highway`.
const GEOFABRIK_CLASS: &str = "fclass";

/// One feature of a layer of roads. What holds for all of its links belongs here.
#[derive(Clone, Debug, Default)]
pub struct Road {
    /// Empty if it has none.
    pub name: String,
    /// Such as `residential`. Empty if it has none.
    pub class: String,
    /// Its speed, as a multiple of the walking speed. 0 means that it is closed.
    pub(crate) factor: f64,
}

#[derive(Clone)]
pub(crate) struct Roads {
    pub region: Region,
    /// For each feature. A raster has none.
    pub items: Vec<Road>,
}

/// Whether a study reads this column of its roads, when they have no speeds by class.
pub fn is_road_column(name: &str) -> bool {
    let key = column_key(name);
    tags::is_tag_column(&key) || overture::is_column(&key) || key == GEOFABRIK_CLASS
}

impl Roads {
    /// A table of `speeds` decides which classes are open. Without one, the rules for walkers do.
    pub fn new(
        region: Region,
        speeds: Option<&RoadSpeeds>,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let Some(features) = region.features() else {
            if speeds.is_some() {
                return Err(Error::NoColumns { layer: region.name().into() });
            }
            return Ok(Self { region, items: Vec::new() });
        };
        let mut items = for_walkers(features);
        if let Some(speeds) = speeds {
            set_speeds(&mut items, features, speeds, description)?;
        } else {
            let count = items.iter().filter(|road| road.factor == 0.0).count();
            if count > 0 {
                let layer = features.name.clone();
                notes.push(Note::ClosedToWalkers { layer, count, all: items.len() });
            }
        }
        Ok(Self { region, items })
    }

    pub fn factor(&self, feature: usize) -> f64 {
        self.items[feature].factor
    }

    /// Closes a feature, and every other that has the same lines in either direction.
    pub fn close(&mut self, feature: usize) {
        let Some(features) = self.region.features() else { return };
        let lost: Vec<Coord> = features.parts_of(feature).iter().flat_map(Part::points).collect();
        for (road, parts) in self.items.iter_mut().zip(features.iter()) {
            let points = || parts.iter().flat_map(Part::points);
            if points().eq(lost.iter().copied()) || points().eq(lost.iter().rev().copied()) {
                road.factor = 0.0;
            }
        }
    }
}

fn for_walkers(features: &Features) -> Vec<Road> {
    let columns = TagColumns::new(&features.attributes);
    let overture = Overture::new(&features.attributes);
    let geofabrik = features.attributes.find(&[GEOFABRIK_CLASS]);
    // GDAL's layer of lines has every river and fence too.
    let has_every_way = columns.has("highway") && columns.has("other_tags");
    // OpenStreetMap's own files are read by these rules already.
    let are_all_open = !features.end_nodes().is_empty();
    let road = |row| {
        let tags = |key: &str| match (columns.get(row, key), geofabrik) {
            ("", Some(classes)) if key == "highway" => classes.get(row),
            (value, _) => value,
        };
        let (name, class, is_open) = match &overture {
            Some(overture) => (overture.name(row), overture.class(row), overture.may_walk(row)),
            None => {
                let rule = if has_every_way { access::may_walk } else { access::may_walk_own };
                (tags("name").into(), access::class_of(&tags), are_all_open || rule(&tags))
            }
        };
        Road { name, class: class.into(), factor: f64::from(is_open) }
    };
    (0..features.count()).map(road).collect()
}

fn set_speeds(
    roads: &mut [Road],
    features: &Features,
    speeds: &RoadSpeeds,
    description: &Description,
) -> Result<()> {
    let column = description.travel.road_column.as_deref().unwrap_or_default();
    let classes = require_column(features, column)?;
    let mut missing = BTreeSet::new();
    for (row, road) in roads.iter_mut().enumerate() {
        let class = classes.get(row);
        let speed = speeds.of(class);
        if speed.is_none() && !features.parts_of(row).is_empty() && !access::is_minor(&road.class) {
            missing.insert(class);
        }
        road.factor = speed.map_or(0.0, |speed| speed.0 / description.ground.speed.0);
    }
    if missing.is_empty() {
        return Ok(());
    }
    let listed: Vec<_> =
        missing.iter().take(MOST_LISTED).map(|class| format!("`{}`", excerpt(class))).collect();
    Err(Error::MissingClasses {
        table: speeds.name.clone(),
        layer: features.name.clone(),
        count: missing.len(),
        listed: listed.join(", "),
    })
}
