//! What the studies were given that is not the same for all.

use std::collections::{BTreeMap, BTreeSet};

use sandtide_study::Record;
use serde_json::{Map, Value};

use crate::words::figure;

/// For an option that the release which wrote a study did not record.
const UNRECORDED: &str = "unknown";

pub(super) struct Difference {
    /// Its key in the summaries.
    pub name: String,
    /// One for each study.
    pub values: Vec<Value>,
    is_file: bool,
}

pub(super) fn differences(records: &[&Record]) -> Vec<Difference> {
    let mut found = Vec::new();
    for (key, values) in differing(records.iter().map(|record| record.inputs.clone())) {
        let name = if key == "people" { "people_file".into() } else { key };
        found.push(Difference { name, values, is_file: true });
    }
    found.extend(edits(records));
    let settings = differing(records.iter().map(|record| record.settings.clone()));
    let grids = differing(records.iter().map(|record| record.grid.entries()));
    for (name, values) in settings.into_iter().chain(grids) {
        found.push(Difference { name, values, is_file: false });
    }
    found
}

/// The keys whose values differ among the studies that recorded them.
fn differing(sections: impl Iterator<Item = Map<String, Value>>) -> Vec<(String, Vec<Value>)> {
    let sections = Vec::from_iter(sections);
    let keys: BTreeSet<&String> = sections.iter().flat_map(Map::keys).collect();
    let mut found = Vec::new();
    for key in keys {
        let recorded = Vec::from_iter(sections.iter().filter_map(|section| section.get(key)));
        if recorded.iter().any(|&value| value != recorded[0]) {
            let value = |section: &Map<String, Value>| {
                section.get(key).cloned().unwrap_or(UNRECORDED.into())
            };
            found.push((key.clone(), sections.iter().map(value).collect()));
        }
    }
    found
}

/// The roles in which two studies read other content under one name.
fn edits(records: &[&Record]) -> Vec<Difference> {
    let mut known = BTreeMap::new();
    let mut edited = BTreeSet::new();
    for own in records.iter().flat_map(|record| &record.hashes) {
        if *known.entry((&own.input, &own.name)).or_insert(&own.hash) != &own.hash {
            edited.insert(&own.input);
        }
    }
    let difference = |role: &String| {
        let hashes = |record: &&Record| {
            let own = record.hashes.iter().filter(|own| own.input == *role);
            own.map(|own| format!("{} ({})", own.name, own.hash)).collect()
        };
        let values = records.iter().map(hashes).collect();
        Difference { name: format!("{role}_content"), values, is_file: true }
    };
    let mut found = Vec::from_iter(edited.into_iter().map(difference));
    // Layers in memory share their role's name, so one study alone may have several hashes under it.
    found.retain(|own: &Difference| own.values.iter().any(|value| *value != own.values[0]));
    found
}

impl Difference {
    pub fn texts(&self, shorten: fn(&str) -> &str) -> Vec<String> {
        self.values
            .iter()
            .map(|value| text(value, if self.is_file { shorten } else { |text| text }))
            .collect()
    }
}

fn text(value: &Value, shorten: fn(&str) -> &str) -> String {
    let all = |values: &mut dyn Iterator<Item = &Value>, between| {
        Vec::from_iter(values.map(|value| text(value, shorten))).join(between)
    };
    match value {
        Value::String(text) => shorten(text).replace(char::is_control, " "),
        Value::Array(values) if !values.is_empty() => all(&mut values.iter(), ", "),
        Value::Object(size) => all(&mut size.values().rev(), " x "),
        Value::Bool(is_on) => if *is_on { "yes" } else { "no" }.into(),
        other => other.as_f64().map_or("none".into(), figure),
    }
}
