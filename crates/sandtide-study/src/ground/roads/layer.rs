//! A layer of roads, with what is known of each.

use std::collections::BTreeSet;

use sandtide_geo::{
    Column, Coord, Features, Part, Region, SpeedUnit, column_key, excerpt, meters_in, tidy,
};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::ground::roads::access;
use crate::ground::roads::cars::{self, Driving};
use crate::ground::roads::overture::{self, Overture};
use crate::ground::roads::speeds::{RoadClass, RoadSpeeds};
use crate::ground::roads::tags::{self, TagColumns};
use crate::layers::columns::require_column;
use crate::note::Note;
use crate::pace::{FASTEST_WALK, Mode};
use crate::units::{Meters, Speed};

const MOST_LISTED: usize = 30;
/// Where Geofabrik's shapefiles keep `highway`.
const GEOFABRIK_CLASS: &str = "fclass";
/// SUMO's widths for a sidewalk or a path, and for one beside the larger roads.
const USUAL_WIDTH: Meters = Meters(2.0);
const WIDE: (Meters, [&str; 3]) = (Meters(3.0), ["trunk", "primary", "secondary"]);

/// One feature of a layer of roads. What holds for all of its links belongs here.
#[derive(Clone, Debug, Default)]
pub struct Road {
    /// Empty if it has none.
    pub name: String,
    /// Such as `residential`. Empty if it has none.
    pub class: String,
    /// Its speed on foot, as a multiple of the walking speed. It is 0 if no one walks there.
    pub(crate) factor: f64,
    /// What walkers have of it.
    pub(crate) width: Meters,
    /// `None` if no one drives there.
    pub(crate) driving: Option<Driving>,
}

impl Road {
    pub(crate) fn is_open(&self) -> bool {
        self.factor > 0.0 || self.driving.is_some()
    }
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
    /// A table of `speeds` is for the cars. If no one drives, it decides which classes are open.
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
        let modes = description.ground.modes();
        let reader = Reader::new(features);
        let classes = match speeds {
            Some(speeds) => reader.classes(speeds, description, notes)?,
            None => Vec::new(),
        };
        let mut items = Vec::with_capacity(features.count());
        for row in 0..features.count() {
            let class = classes.get(row).copied().flatten();
            let mut road = reader.road(row, modes, class);
            if speeds.is_some() && modes == [Mode::Foot] {
                road.factor = class.map_or(0.0, |own| own.speed.0 / description.ground.speed.0);
            }
            items.push(road);
        }
        let count = items.iter().filter(|road| !road.is_open()).count();
        if count > 0 && speeds.is_none() {
            let whom = match modes {
                [Mode::Foot] => "walkers",
                [Mode::Car] => "cars",
                _ => "walkers and cars",
            };
            let layer = features.name.clone();
            notes.push(Note::ClosedByTags { layer, whom, count, all: items.len() });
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

/// Reads each feature's tags, wherever its layer keeps them.
struct Reader<'a> {
    features: &'a Features,
    columns: TagColumns<'a>,
    overture: Option<Overture<'a>>,
    geofabrik: Option<&'a Column>,
    /// Whether it has every river and fence too, as GDAL's layer of lines does.
    has_every_way: bool,
}

impl<'a> Reader<'a> {
    fn new(features: &'a Features) -> Self {
        let columns = TagColumns::new(&features.attributes);
        Self {
            features,
            overture: Overture::new(&features.attributes),
            geofabrik: features.attributes.find(&[GEOFABRIK_CLASS]),
            has_every_way: columns.has("highway") && columns.has("other_tags"),
            columns,
        }
    }

    fn tag(&self, row: usize, key: &str) -> &'a str {
        match (key, self.columns.get(row, key), self.geofabrik) {
            ("highway", "", Some(classes)) => classes.get(row),
            // Geofabrik's letters stand for "from the start" and "to the start".
            ("oneway", "F", Some(_)) => "yes",
            ("oneway", "T", Some(_)) => "-1",
            (_, value, _) => value,
        }
    }

    fn class(&self, row: usize) -> &'a str {
        match &self.overture {
            Some(overture) => overture.class(row),
            None => access::class_of(&|key| self.tag(row, key)),
        }
    }

    /// `given` is its row in the table of speeds.
    fn road(&self, row: usize, modes: &[Mode], given: Option<RoadClass>) -> Road {
        let class = self.class(row);
        let name = match &self.overture {
            Some(overture) => overture.name(row),
            None => self.tag(row, "name").into(),
        };
        let driving = modes.contains(&Mode::Car).then(|| self.driving(row, given)).flatten();
        let in_meters = |unit: &str| if unit.is_empty() { Some(1.0) } else { meters_in(unit) };
        // Beside cars, walkers do not have the whole width.
        let own_width = self.columns.least(row, "width", in_meters).filter(|_| driving.is_none());
        let usual_width = if access::is_among(&WIDE.1, class) { WIDE.0 } else { USUAL_WIDTH };
        Road {
            name,
            class: class.into(),
            factor: f64::from(modes.contains(&Mode::Foot) && self.may_walk(row)),
            width: own_width.map(Meters).or(given.and_then(|own| own.width)).unwrap_or(usual_width),
            driving,
        }
    }

    fn may_walk(&self, row: usize) -> bool {
        let tags = |key: &str| self.tag(row, key);
        match &self.overture {
            Some(overture) => overture.may_walk(row),
            None if self.has_every_way => access::may_walk(&tags),
            None => access::may_walk_own(&tags),
        }
    }

    fn directions(&self, row: usize) -> [bool; 2] {
        let tags = |key: &str| self.tag(row, key);
        let may_drive = if self.has_every_way { cars::may_drive } else { cars::may_drive_own };
        let is_from_osm = self.columns.is_export || !self.features.end_nodes().is_empty();
        match &self.overture {
            Some(overture) => overture.directions(row),
            None if may_drive(&tags) => cars::directions(&tags, is_from_osm),
            None => [false; 2],
        }
    }

    fn driving(&self, row: usize, given: Option<RoadClass>) -> Option<Driving> {
        let directions = Some(self.directions(row)).filter(|own| own.contains(&true))?;
        let count = |key| self.columns.least(row, key, |unit| unit.is_empty().then_some(1.0));
        let each = ["lanes:forward", "lanes:backward"].map(count);
        let limit = match &self.overture {
            Some(overture) => overture.speed_limit(row).map(|speed| speed.0),
            None => self.columns.least(row, "maxspeed", meters_a_second),
        };
        let usual = Driving::usual(self.class(row));
        let speed = limit.into_iter().chain(given.map(|own| own.speed.0)).reduce(f64::min);
        let driving = Driving {
            speed: speed.map_or(usual.speed, Speed),
            lanes: cars::lanes(directions, count("lanes"), each),
            capacity: given.and_then(|own| own.capacity).unwrap_or(usual.capacity),
        };
        (driving.speed.0 > 0.0).then_some(driving)
    }

    /// Each feature's row in a table. Only cars have speeds to fall back on.
    fn classes(
        &self,
        speeds: &RoadSpeeds,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Option<RoadClass>>> {
        let features = self.features;
        let ground = &description.ground;
        let column = ground.road_column.as_ref().map(|name| require_column(features, name));
        let column = column.transpose()?;
        let mut missing = BTreeSet::new();
        let mut rows = Vec::new();
        for row in 0..features.count() {
            let class = column.map_or_else(|| self.class(row), |column| column.get(row));
            let found = speeds.of(class);
            let is_needed = match ground.drive {
                Some(_) => self.directions(row).contains(&true),
                None => !access::is_minor(self.class(row)),
            };
            if found.is_none() && is_needed && !features.parts_of(row).is_empty() {
                missing.insert(class);
            }
            rows.push(found);
        }
        let is_for_walkers = ground.drive.is_none() && description.travel.to.is_empty();
        let mut used = rows.iter().flatten().map(|row| row.speed);
        if let Some(Speed(speed)) = used.find(|&speed| is_for_walkers && speed > FASTEST_WALK) {
            return Err(Error::TooFastToWalk(tidy(speed)));
        }
        if missing.is_empty() {
            return Ok(rows);
        }
        let listed = missing.iter().take(MOST_LISTED).map(|class| format!("`{}`", excerpt(class)));
        let listed = Vec::from_iter(listed).join(", ");
        let table = speeds.name.clone();
        let layer = features.name.clone();
        let count = missing.len();
        if ground.drive.is_none() || rows.iter().all(Option::is_none) {
            return Err(Error::MissingClasses { table, layer, count, listed });
        }
        notes.push(Note::UsualSpeeds { table, listed });
        Ok(rows)
    }
}

/// In one of a speed limit's units, which is km/h unless it is named.
fn meters_a_second(unit: &str) -> Option<f64> {
    let unit: SpeedUnit = if unit.is_empty() { "km/h" } else { unit }.parse().ok()?;
    Some(unit.meters_a_minute / 60.0)
}
