//! Which ways cars may use, in which directions, and how many of them fit.
//!
//! Access follows OpenStreetMap's wiki and OSRM's car profile, but what is only private stays open. The usual
//! speeds and capacities are MATSim's.

use crate::ground::roads::access::{self, Tags, is_among};
use crate::units::Speed;

/// How a road is driven.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Driving {
    pub speed: Speed,
    /// Along its line, and against it. There are none against a one-way street.
    pub lanes: [f64; 2],
    /// Cars an hour in each lane.
    pub capacity: f64,
}

/// Each class with its km/h, and its cars an hour in a lane. Any other is like a residential street.
const USUAL: [(&str, f64, f64); 7] = [
    ("motorway", 120.0, 2000.0),
    ("trunk", 80.0, 2000.0),
    ("primary", 80.0, 1500.0),
    ("secondary", 60.0, 1000.0),
    ("tertiary", 45.0, 600.0),
    ("unclassified", 45.0, 600.0),
    ("living_street", 15.0, 300.0),
];
const RESIDENTIAL: (&str, f64, f64) = ("residential", 30.0, 600.0);
const OTHER_ROADS: [&str; 4] = ["residential", "service", "road", "unknown"];
/// The most particular comes first.
const ACCESS_KEYS: [&str; 4] = ["motorcar", "motor_vehicle", "vehicle", "access"];
const FORBIDDEN: [&str; 7] =
    ["no", "military", "agricultural", "forestry", "emergency", "psv", "bus"];
const WELCOME: [&str; 4] = ["yes", "designated", "permissive", "destination"];
/// The barriers on a node that a car gets past.
const PASSABLE: &[&[&str]] = &[
    &["no", "entrance", "sally_port", "arch", "cattle_grid", "height_restrictor"],
    &["gate", "swing_gate", "lift_gate", "sliding_gate", "bump_gate", "hampshire_gate"],
    &["toll_booth", "border_control"],
];
/// `FT` and `TF` are Esri's, for "from the start to the end" and the other way.
const ALONG: [&str; 7] = ["yes", "true", "1", "1.0", "y", "t", "ft"];
const AGAINST: [&str; 4] = ["-1", "-1.0", "reverse", "tf"];

/// Every key that these rules read of a way, besides those for walkers.
pub const WAY_KEYS: [&str; 9] = [
    "motorcar",
    "motor_vehicle",
    "vehicle",
    "oneway",
    "junction",
    "maxspeed",
    "lanes",
    "lanes:forward",
    "lanes:backward",
];

impl Driving {
    /// That of a class with one lane each way.
    pub fn usual(class: &str) -> Self {
        let (_, speed, capacity) = row_of(class).unwrap_or(RESIDENTIAL);
        // A ramp is slower and narrower than its road.
        let (speed, capacity) = match class.ends_with("_link") {
            true => (speed.min(60.0), capacity.min(1500.0)),
            false => (speed, capacity),
        };
        Self { speed: Speed(speed / 3.6), lanes: [1.0; 2], capacity }
    }

    pub fn reversed(self) -> Self {
        Self { lanes: [self.lanes[1], self.lanes[0]], ..self }
    }

    /// Of a road that is listed twice, as files do that give each direction its own line.
    pub fn with_twin(self, twin: Self) -> Self {
        Self {
            speed: Speed(self.speed.0.min(twin.speed.0)),
            lanes: [0, 1].map(|way| self.lanes[way].max(twin.lanes[way])),
            capacity: self.capacity.min(twin.capacity),
        }
    }
}

fn row_of(class: &str) -> Option<(&'static str, f64, f64)> {
    let class = class.trim_end_matches("_link");
    USUAL.into_iter().find(|(name, ..)| name.eq_ignore_ascii_case(class))
}

/// No home has its drive on one.
pub(crate) fn is_motorway(class: &str) -> bool {
    row_of(class).is_some_and(|(name, ..)| name == "motorway")
}

/// For OpenStreetMap's own ways, where an unknown class is closed.
pub fn may_drive(tags: Tags<'_, '_>) -> bool {
    let class = access::class_of(tags);
    let is_road = row_of(class).is_some() || is_among(&OTHER_ROADS, class);
    !class.is_empty() && may_drive_if(is_road, tags)
}

/// For a user's own lines, which are all roads unless their columns say otherwise.
pub(crate) fn may_drive_own(tags: Tags<'_, '_>) -> bool {
    match access::is_known(access::class_of(tags)) {
        true => may_drive(tags),
        false => !access::is_no_way(tags) && may_drive_if(true, tags),
    }
}

fn may_drive_if(is_road: bool, tags: Tags<'_, '_>) -> bool {
    let is_let_in = ACCESS_KEYS[..2].iter().any(|key| is_among(&WELCOME, tags(key)));
    access::is_there(tags) && !is_forbidden(tags) && (is_road || is_let_in)
}

fn is_forbidden(tags: Tags<'_, '_>) -> bool {
    let sign = ACCESS_KEYS.iter().map(|key| tags(key)).find(|sign| !sign.is_empty());
    sign.is_some_and(|sign| is_among(&FORBIDDEN, sign))
}

/// Whether a car gets past a node of a way.
pub(crate) fn may_pass(tags: Tags<'_, '_>) -> bool {
    let barrier = tags("barrier");
    // A crossing's signs and kerbs are for those who cross there.
    if ["", "kerb"].contains(&barrier) && tags("highway") == "crossing" {
        return true;
    }
    let is_passable = barrier.is_empty() || PASSABLE.iter().any(|kinds| kinds.contains(&barrier));
    tags("locked") != "yes" && may_drive_if(is_passable, tags)
}

/// Whether a way may be driven along its line, and against it. Only in OpenStreetMap's own lines does a
/// motorway's direction mean anything by itself.
pub(crate) fn directions(tags: Tags<'_, '_>, is_from_osm: bool) -> [bool; 2] {
    let is_implied = is_from_osm
        && (tags("highway") == "motorway"
            || ["roundabout", "circular"].contains(&tags("junction")));
    match tags("oneway") {
        "" => [true, !is_implied],
        sign => [!is_among(&AGAINST, sign), !is_among(&ALONG, sign)],
    }
}

/// The lanes in each of the open `directions`, from those of the `whole` road and of `each` direction.
pub(crate) fn lanes(directions: [bool; 2], whole: Option<f64>, each: [Option<f64>; 2]) -> [f64; 2] {
    let is_two_way = directions == [true; 2];
    let shared = whole.map(|lanes| if is_two_way { lanes / 2.0 } else { lanes });
    [0, 1].map(|way| match directions[way] {
        true => each[way].or(shared).map_or(1.0, |lanes| lanes.floor().max(1.0)),
        false => 0.0,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of<T>(text: &str, rule: impl Fn(Tags<'_, '_>) -> T) -> T {
        let pairs = || text.split_whitespace().filter_map(|pair| pair.split_once('='));
        rule(&|key| pairs().find(|(own, _)| *own == key).map_or("", |(_, value)| value))
    }

    #[test]
    fn ways_are_open_by_their_class_and_their_signs() {
        for open in [
            "highway=motorway_link",
            "highway=service access=private",
            "highway=track motor_vehicle=yes",
            "highway=service access=no motorcar=yes",
        ] {
            assert!(of(open, may_drive), "{open}");
        }
        for closed in [
            "highway=footway access=yes",
            "highway=track",
            "highway=residential motor_vehicle=no",
            "highway=service access=emergency",
            "highway=construction motorcar=yes",
            "man_made=pier",
        ] {
            assert!(!of(closed, may_drive) && !of(closed, may_drive_own), "{closed}");
        }
        assert!(of("highway=lane", may_drive_own) && !of("highway=lane", may_drive));
    }

    #[test]
    fn bollards_and_locked_gates_stop_a_car() {
        assert!(of("barrier=gate", may_pass) && of("highway=crossing barrier=kerb", may_pass));
        assert!(!of("barrier=bollard", may_pass) && !of("barrier=gate locked=yes", may_pass));
    }

    #[test]
    fn one_way_streets_have_all_their_lanes() {
        let ways = |text| of(text, |tags| directions(tags, true));
        assert_eq!(lanes(ways("oneway=-1"), Some(3.0), [None; 2]), [0.0, 3.0]);
        assert_eq!(lanes(ways("junction=roundabout"), None, [None; 2]), [1.0, 0.0]);
        assert_eq!(lanes(ways("highway=motorway oneway=no"), Some(5.0), [None; 2]), [2.0, 2.0]);
        assert_eq!(lanes(ways(""), Some(3.0), [Some(2.0), None]), [2.0, 1.0]);
    }
}
