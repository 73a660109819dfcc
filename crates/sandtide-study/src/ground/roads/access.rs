//! Which ways walkers may use, by OpenStreetMap's tags.
//!
//! It follows the wiki's pages on access and barriers, and OSRM's foot profile, with one difference: what is
//! only private stays open, since people who flee will take it.

/// Gives the value of a key, or nothing.
pub type Tags<'a, 'b> = &'a dyn Fn(&str) -> &'b str;

/// What a class of way is to a walker.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    /// Unless a sign says otherwise.
    Open,
    /// Unless it has a sidewalk, or a sign lets walkers on.
    Closed,
    /// It is not there to be walked, whatever its other tags say.
    Absent,
}

const CLASSES: &[(Class, &[&str])] = &[
    (Class::Open, &["trunk", "primary", "secondary", "tertiary", "unclassified", "residential"]),
    (Class::Open, &["living_street", "service", "road", "track", "pedestrian", "footway", "path"]),
    (Class::Open, &["steps", "cycleway", "bridleway", "corridor", "platform", "pier"]),
    (Class::Closed, &["motorway", "busway", "bus_guideway", "raceway", "via_ferrata"]),
    (Class::Absent, &["construction", "proposed", "planned", "abandoned", "razed", "no"]),
];
/// Ways that have no `highway`, each with the tag that makes it one. Its value is their class.
const OTHER_WAYS: [(&str, &str); 3] =
    [("man_made", "pier"), ("railway", "platform"), ("public_transport", "platform")];
const IMPASSABLE: [(&str, &str); 2] = [("impassable", "yes"), ("status", "impassable")];

/// Values of `foot` or `access` that keep everyone out.
const FORBIDDEN: [&str; 2] = ["no", "military"];
/// Values of `foot` that say that walkers can pass.
const WELCOME: [&str; 6] =
    ["yes", "designated", "permissive", "official", "destination", "customers"];
const SIDEWALK_KEYS: [&str; 4] = ["sidewalk", "sidewalk:both", "sidewalk:left", "sidewalk:right"];
const SIDEWALKS: [&str; 4] = ["yes", "both", "left", "right"];

/// The barriers on a node that a walker gets past. By the wiki, any other stops everyone.
const PASSABLE: &[&[&str]] = &[
    &[
        "no",
        "entrance",
        "sally_port",
        "arch",
        "kerb",
        "step",
        "cattle_grid",
        "bus_trap",
        "sump_buster",
    ],
    &[
        "gate",
        "wicket_gate",
        "kissing_gate",
        "swing_gate",
        "lift_gate",
        "sliding_gate",
        "bump_gate",
    ],
    &[
        "hampshire_gate",
        "door",
        "sliding_beam",
        "bar",
        "chain",
        "rope",
        "toll_booth",
        "border_control",
    ],
    &["stile", "horse_stile", "turnstile", "cycle_barrier", "motorcycle_barrier", "chicane"],
    &["bollard", "block", "planter", "log", "spikes", "height_restrictor"],
];

/// Every key that these rules read of a way.
pub const WAY_KEYS: [&str; 13] = [
    "highway",
    "man_made",
    "railway",
    "public_transport",
    "foot",
    "access",
    "motorroad",
    "impassable",
    "status",
    "sidewalk",
    "sidewalk:both",
    "sidewalk:left",
    "sidewalk:right",
];

/// A line with one of these and no class is a fence, a river or the like.
pub const NO_WAY_KEYS: [&str; 5] = ["barrier", "waterway", "aerialway", "power", "natural"];

/// Of a key's several values, one that closes the way, or else the first.
pub fn strictest<'a>(mut values: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let closes = |value: &&str| {
        is_among(&FORBIDDEN, value) || kind_of(value).is_some_and(|kind| kind != Class::Open)
    };
    values.clone().find(closes).or(values.next()).unwrap_or_default()
}

pub(super) fn is_among(values: &[&str], value: &str) -> bool {
    values.iter().any(|own| own.eq_ignore_ascii_case(value))
}

/// A way's class, or nothing if it is no road or path at all.
pub fn class_of<'b>(tags: Tags<'_, 'b>) -> &'b str {
    let other = OTHER_WAYS.iter().find(|(key, value)| tags(key) == *value);
    match (tags("highway"), other) {
        ("", Some((_, value))) => value,
        (highway, _) => highway,
    }
}

/// Piers and platforms often touch no street, and then are no way out for the homes beside them.
pub fn is_minor(class: &str) -> bool {
    OTHER_WAYS.iter().any(|(_, value)| *value == class)
}

/// For OpenStreetMap's own ways, where an unknown class is closed.
pub fn may_walk(tags: Tags<'_, '_>) -> bool {
    let class = class_of(tags);
    !class.is_empty() && may_walk_as(kind_of(class).unwrap_or(Class::Closed), tags)
}

/// For a user's own lines, which are all roads unless their columns say otherwise.
pub fn may_walk_own(tags: Tags<'_, '_>) -> bool {
    !is_no_way(tags) && may_walk_as(kind_of(class_of(tags)).unwrap_or(Class::Open), tags)
}

/// Whether a line is a fence, a river or the like.
pub(super) fn is_no_way(tags: Tags<'_, '_>) -> bool {
    let is_marked = |key: &&str| !["", "no"].contains(&tags(key));
    class_of(tags).is_empty() && NO_WAY_KEYS.iter().chain(&["railway"]).any(is_marked)
}

/// Whether a class is one of OpenStreetMap's.
pub(super) fn is_known(class: &str) -> bool {
    kind_of(class).is_some()
}

/// Whether a way is built, and can be passed by anyone at all.
pub(super) fn is_there(tags: Tags<'_, '_>) -> bool {
    let is_impassable = IMPASSABLE.iter().any(|(key, value)| tags(key) == *value);
    kind_of(class_of(tags)) != Some(Class::Absent) && !is_impassable
}

fn kind_of(class: &str) -> Option<Class> {
    // Geofabrik's files tell tracks apart, as in `track_grade2`.
    let class = class.trim_end_matches("_link").split("_grade").next().unwrap_or(class);
    CLASSES.iter().find(|(_, names)| is_among(names, class)).map(|&(kind, _)| kind)
}

fn may_walk_as(class: Class, tags: Tags<'_, '_>) -> bool {
    if !is_there(tags) {
        return false;
    }
    let has_sidewalk = SIDEWALK_KEYS.iter().any(|key| SIDEWALKS.contains(&tags(key)));
    let is_open = class == Class::Open && tags("motorroad") != "yes";
    signed(tags).unwrap_or(is_open || has_sidewalk)
}

/// Whether a walker gets past a node of a way.
pub fn may_pass(tags: Tags<'_, '_>) -> bool {
    let barrier = tags("barrier");
    // A crossing's signs are for those who cross there, and not for those on the road.
    if barrier.is_empty() && tags("highway") == "crossing" {
        return true;
    }
    let is_passable = barrier.is_empty() || PASSABLE.iter().any(|kinds| kinds.contains(&barrier));
    tags("locked") != "yes" && signed(tags).unwrap_or(is_passable)
}

/// What the access tags say of walkers, if they settle it. `foot` overrides `access`.
fn signed(tags: Tags<'_, '_>) -> Option<bool> {
    match tags("foot") {
        foot if is_among(&FORBIDDEN, foot) => Some(false),
        foot if is_among(&WELCOME, foot) => Some(true),
        "" if is_among(&FORBIDDEN, tags("access")) => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(rule: fn(Tags<'_, '_>) -> bool, text: &str) -> bool {
        let pairs = || text.split_whitespace().filter_map(|pair| pair.split_once('='));
        rule(&|key| pairs().find(|(own, _)| *own == key).map_or("", |(_, value)| value))
    }

    #[test]
    fn ways_are_open_by_their_class_their_signs_and_their_sidewalks() {
        for open in [
            "highway=primary_link",
            "man_made=pier",
            "railway=platform",
            "highway=service access=private",
            "highway=service access=no foot=destination",
            "highway=trunk motorroad=yes sidewalk:both=yes",
            "highway=motorway foot=yes",
        ] {
            assert!(holds(may_walk, open), "{open}");
        }
        for closed in [
            "waterway=river",
            "route=ferry foot=yes",
            "highway=motorway_link",
            "highway=motorway sidewalk=separate",
            "highway=trunk motorroad=yes",
            "highway=footway foot=no",
            "highway=service access=no sidewalk=both",
            "highway=construction foot=yes",
            "highway=track impassable=yes",
            "highway=unheard_of",
        ] {
            assert!(!holds(may_walk, closed), "{closed}");
        }
    }

    #[test]
    fn a_users_own_line_is_open_unless_it_says_otherwise() {
        assert!(holds(may_walk_own, "") && holds(may_walk_own, "highway=lane"));
        for closed in ["highway=proposed", "highway=Motorway", "foot=NO", "waterway=river"] {
            assert!(!holds(may_walk_own, closed), "{closed}");
        }
    }

    #[test]
    fn walls_and_locked_gates_stop_a_walker() {
        for open in [
            "",
            "highway=crossing foot=no",
            "barrier=gate",
            "barrier=gate access=private",
            "barrier=fence foot=yes",
        ] {
            assert!(holds(may_pass, open), "{open}");
        }
        for closed in [
            "barrier=wall",
            "barrier=yes",
            "barrier=gate locked=yes foot=yes",
            "barrier=gate access=no",
        ] {
            assert!(!holds(may_pass, closed), "{closed}");
        }
    }
}
