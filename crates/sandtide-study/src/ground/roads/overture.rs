//! The columns of Overture's road segments. Several hold lists of rules, each for a part of the line.

use sandtide_geo::{Attributes, Column};
use serde_json::Value;

use crate::ground::roads::access;
use crate::ground::roads::tags::Height;

/// The [keys](sandtide_geo::column_key) of the columns that are read. A shapefile cuts the longer names short.
const COLUMNS: [&[&str]; 7] = [
    &["subtype"],
    &["class"],
    &["names"],
    &["connectors"],
    &["levelrules", "levelrule"],
    &["roadflags"],
    &["accessrestrictions", "accessres"],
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
    /// Whether the file says where its segments meet. They share a vertex there.
    pub has_connectors: bool,
}

impl<'a> Overture<'a> {
    /// `None` unless the layer has a column that only Overture has.
    pub fn new(attributes: &'a Attributes) -> Option<Self> {
        let [subtype, class, names, connectors, levels, flags, restrictions] =
            COLUMNS.map(|keys| attributes.find(keys));
        connectors.or(levels).or(flags).or(restrictions)?;
        let has_connectors = connectors.is_some();
        Some(Self { subtype, class, names, levels, flags, restrictions, has_connectors })
    }

    pub fn class(&self, row: usize) -> &'a str {
        text(self.class, row)
    }

    pub fn name(&self, row: usize) -> String {
        parsed(self.names, row)["primary"].as_str().unwrap_or_default().into()
    }

    /// A segment that is closed to walkers anywhere is closed as a whole.
    pub fn may_walk(&self, row: usize) -> bool {
        let is_road = ["", "road"].contains(&text(self.subtype, row));
        let is_absent = rules(self.flags, row)
            .iter()
            .any(|rule| has_flag(rule, "is_under_construction") || has_flag(rule, "is_abandoned"));
        // A shapefile cuts a long list short too, and then nothing tells whom it keeps out.
        let is_cut_short = parsed(self.restrictions, row).is_null()
            && text(self.restrictions, row).contains("denied");
        let mut foot = if is_cut_short { "no" } else { "" };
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
        is_road && !is_absent && access::may_walk_own(&tags)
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
            let (is_bridge, is_tunnel) = (is("is_bridge"), is("is_tunnel"));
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
