//! The columns of Overture's road segments. Several hold lists of rules, each for a part of the line.

use sandtide_geo::{Attributes, Column};
use serde_json::Value;

use crate::ground::roads::tags::Height;
use crate::ground::roads::{access, cars};
use crate::units::Speed;

/// The [keys](sandtide_geo::column_key) of the columns that are read. A shapefile cuts the longer names short.
const COLUMNS: [&[&str]; 8] = [
    &["subtype"],
    &["class"],
    &["names"],
    &["connectors"],
    &["levelrules", "levelrule"],
    &["roadflags"],
    &["accessrestrictions", "accessres"],
    &["speedlimits", "speedlimi"],
];

pub(crate) fn is_column(key: &str) -> bool {
    COLUMNS.iter().any(|keys| keys.contains(&key))
}

pub(crate) struct Overture<'a> {
    subtype: Option<&'a Column>,
    class: Option<&'a Column>,
    names: Option<&'a Column>,
    levels: Option<&'a Column>,
    flags: Option<&'a Column>,
    restrictions: Option<&'a Column>,
    limits: Option<&'a Column>,
    /// Whether the file says where its segments meet. They share a vertex there.
    pub has_connectors: bool,
}

impl<'a> Overture<'a> {
    /// `None` unless the layer has a column that only Overture has.
    pub fn new(attributes: &'a Attributes) -> Option<Self> {
        let [subtype, class, names, connectors, levels, flags, restrictions, limits] =
            COLUMNS.map(|keys| attributes.find(keys));
        connectors.or(levels).or(flags).or(restrictions)?;
        let has_connectors = connectors.is_some();
        Some(Self { subtype, class, names, levels, flags, restrictions, limits, has_connectors })
    }

    pub fn class(&self, row: usize) -> &'a str {
        text(self.class, row)
    }

    pub fn name(&self, row: usize) -> String {
        parsed(self.names, row)["primary"].as_str().unwrap_or_default().into()
    }

    fn is_there(&self, row: usize) -> bool {
        let is_absent = rules(self.flags, row)
            .iter()
            .any(|rule| has_flag(rule, "is_under_construction") || has_flag(rule, "is_abandoned"));
        ["", "road"].contains(&text(self.subtype, row)) && !is_absent
    }

    /// A shapefile cuts a long list short too, and then nothing tells whom it keeps out.
    fn is_cut_short(&self, row: usize) -> bool {
        parsed(self.restrictions, row).is_null() && text(self.restrictions, row).contains("denied")
    }

    /// Whether cars may go along a segment, and against it. What is closed anywhere is closed as a whole.
    pub fn directions(&self, row: usize) -> [bool; 2] {
        let tags = |key: &str| if key == "highway" { self.class(row) } else { "" };
        if !self.is_there(row) || self.is_cut_short(row) || !cars::may_drive_own(&tags) {
            return [false; 2];
        }
        let mut directions = [true; 2];
        for rule in rules(self.restrictions, row).iter().filter(|rule| is_for_cars(rule)) {
            let heading = &rule["when"]["heading"];
            let is_denied = rule["access_type"] == "denied";
            let always_holds = rule["between"].is_null() && rule["when"]["during"].is_null();
            for (is_open, name) in directions.iter_mut().zip(["forward", "backward"]) {
                // Leave to use a one-way street does not make it run both ways.
                let lifts = always_holds && (heading == name || name == "forward");
                if (heading.is_null() || heading == name) && (is_denied || lifts) {
                    *is_open = !is_denied;
                }
            }
        }
        directions
    }

    /// The lowest on any part of a segment.
    pub fn speed_limit(&self, row: usize) -> Option<Speed> {
        let speed = |rule: &Value| {
            let meters = if rule["max_speed"]["unit"] == "mph" { 1609.344 } else { 1000.0 };
            Some(
                rule["max_speed"]["value"].as_f64().filter(|&limit| limit > 0.0)? * meters / 3600.0,
            )
        };
        rules(self.limits, row).iter().filter_map(speed).reduce(f64::min).map(Speed)
    }

    /// A segment that is closed to walkers anywhere is closed as a whole.
    pub fn may_walk(&self, row: usize) -> bool {
        let mut foot = if self.is_cut_short(row) { "no" } else { "" };
        // The last rule that applies wins.
        for rule in rules(self.restrictions, row).iter().filter(|rule| is_for_walkers(rule)) {
            if rule["access_type"] == "denied" {
                foot = "no";
            } else if rule["between"].is_null() && rule["when"]["during"].is_null() {
                foot = if rule["when"]["mode"].is_null() { "" } else { "yes" };
            }
        }
        let tags = |key: &str| match key {
            "highway" => self.class(row),
            "foot" => foot,
            _ => "",
        };
        self.is_there(row) && access::may_walk_own(&tags)
    }

    /// The parts of a line in order, each with the share of the line at which it ends.
    pub fn heights(&self, row: usize) -> Vec<(f64, Height)> {
        let levels = rules(self.levels, row);
        let flags = rules(self.flags, row);
        let mut ends: Vec<f64> = levels.iter().chain(&flags).flat_map(span_of).collect();
        ends.retain(|&end| 0.0 < end && end < 1.0);
        ends.push(1.0);
        ends.sort_by(f64::total_cmp);
        ends.dedup();

        let mut parts = Vec::new();
        let mut start = 0.0;
        for end in ends {
            let applies = |rule: &&Value| span_of(rule)[0] <= start && end <= span_of(rule)[1];
            let is = |flag| flags.iter().filter(applies).any(|rule| has_flag(rule, flag));
            let is_bridge = is("is_bridge");
            let is_tunnel = is("is_tunnel");
            let level = match levels.iter().rfind(applies).and_then(|rule| rule["value"].as_i64()) {
                Some(level) if level != 0 => level as i32,
                _ => i32::from(is_bridge) - i32::from(is_tunnel),
            };
            parts.push((end, Height { level, is_deck: is_bridge || is_tunnel }));
            start = end;
        }
        parts
    }
}

fn text(column: Option<&Column>, row: usize) -> &str {
    column.map_or("", |column| column.get(row).trim())
}

fn parsed(column: Option<&Column>, row: usize) -> Value {
    serde_json::from_str(text(column, row)).unwrap_or_default()
}

fn rules(column: Option<&Column>, row: usize) -> Vec<Value> {
    match parsed(column, row) {
        Value::Array(rules) => rules,
        _ => Vec::new(),
    }
}

/// The shares of the line between which a rule holds.
fn span_of(rule: &Value) -> [f64; 2] {
    let between = &rule["between"];
    [between[0].as_f64().unwrap_or(0.0), between[1].as_f64().unwrap_or(1.0)]
}

fn has_flag(rule: &Value, flag: &str) -> bool {
    rule["values"].as_array().is_some_and(|flags| flags.iter().any(|own| own == flag))
}

/// A rule for one heading that names no mode is a one-way street's, and so is for vehicles.
fn is_for_walkers(rule: &Value) -> bool {
    let when = &rule["when"];
    match when["mode"].as_array() {
        Some(modes) => modes.iter().any(|mode| mode == "foot"),
        None => when["heading"].is_null() && when["vehicle"].is_null(),
    }
}

/// A rule on weights or heights is for trucks.
fn is_for_cars(rule: &Value) -> bool {
    let when = &rule["when"];
    let is_car = |mode: &Value| ["vehicle", "motor_vehicle", "car"].iter().any(|own| mode == own);
    when["vehicle"].is_null()
        && when["mode"].as_array().is_none_or(|modes| modes.iter().any(is_car))
}
