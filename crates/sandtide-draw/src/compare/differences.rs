//! What the studies were given that is not the same for all. Files are known only by their paths.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::words::figure;

pub(super) struct Difference {
    /// Its key in the summaries.
    pub name: String,
    /// One for each study.
    pub values: Vec<Value>,
    is_file: bool,
}

pub(super) fn differences(summaries: &[&Value]) -> Vec<Difference> {
    let mut found = Vec::new();
    for section in ["inputs", "settings", "grid"] {
        let keys: BTreeSet<&String> = summaries
            .iter()
            .filter_map(|summary| summary[section].as_object())
            .flat_map(|all| all.keys())
            .collect();
        for key in keys {
            let values = Vec::from_iter(summaries.iter().map(|summary| {
                summary[section].get(key).cloned().unwrap_or_else(|| before_it_was_recorded(key))
            }));
            if values.iter().any(|value| *value != values[0]) {
                let name = if section == "inputs" && key == "people" { "people_file" } else { key };
                found.push(Difference { name: name.into(), values, is_file: section == "inputs" });
            }
        }
    }
    found
}

/// What a key's value was in a release whose summaries lack it.
fn before_it_was_recorded(key: &str) -> Value {
    match key {
        "walked_along" => json!("cells"),
        "hazard_buffer_m" | "climb_min" => json!(0.0),
        "candidates" => json!([]),
        _ => Value::Null,
    }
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
        other => other.as_f64().map_or("none".into(), figure),
    }
}
