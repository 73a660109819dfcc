//! Reading the summary that any release wrote. All that an earlier one lacks is filled in here.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::summary::study::{FLOOR_AREA, FORMAT, Summary};

impl Summary {
    /// From the contents of a study's `summary.json`.
    pub fn from_stored(mut stored: Value) -> Result<Self> {
        if stored["format"] != FORMAT {
            return Err(Error::LaterFormat(stored["format"].to_string()));
        }
        if stored.get("refuges").is_none() {
            before_plans(&mut stored);
        }
        if stored.get("hashes").is_none() {
            before_hashes(&mut stored);
        }
        if stored["settings"].get("hazard_zero").is_none() {
            before_safe_defaults(&mut stored);
        }
        if stored.get("trapped_without_queues").is_none() {
            before_queues(&mut stored);
        }
        Ok(Self::deserialize(stored)?)
    }
}

/// The first release walked every road cell by cell, and had no plans.
fn before_plans(stored: &mut Value) {
    let refuge = |sent: &Value| {
        let floor_area = sent["people"].as_f64().map(|people| people * FLOOR_AREA);
        json!({ "name": sent["refuge"], "people": sent["people"], "floor_area_m2": floor_area })
    };
    stored["refuges"] =
        stored["people_by_refuge"].as_array().into_iter().flatten().map(refuge).collect();
    fill(stored, "inputs", json!({ "candidates": [], "zones": null, "basemap": [] }));
    let settings = json!({
        "walked_along": "cells",
        "hazard_time_min": null,
        "hazard_buffer_m": 0.0,
        "climb_min": 0.0,
        "people_column": null,
        "delay_column": null,
        "speed_column": null,
        "capacity_column": null,
        "without_refuge": [],
    });
    fill(stored, "settings", settings);
}

/// Until inputs had hashes, some options went unrecorded. Those of a plan show in its answers if they were not given.
fn before_hashes(stored: &mut Value) {
    stored["hashes"] = json!([]);
    if stored["closures"].is_null() {
        fill(stored, "inputs", json!({ "closures": null }));
    }
    if stored["sites"].is_null() {
        fill(stored, "settings", json!({ "add_refuges": null }));
    }
}

/// A time of 0 had one meaning, only a buffer closed nodata, and sites had no size.
fn before_safe_defaults(stored: &mut Value) {
    let has_buffer = stored["settings"]["hazard_buffer_m"].as_f64() > Some(0.0);
    fill(stored, "settings", json!({ "hazard_zero": null, "closes_nodata": has_buffer }));
    for site in
        stored["sites"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
    {
        let saves = site.get("saves").and_then(Value::as_f64);
        site.insert("floor_area_m2".into(), saves.map(|people| people * FLOOR_AREA).into());
    }
}

/// Everyone walked on empty streets, and left at one time.
fn before_queues(stored: &mut Value) {
    stored["trapped_without_queues"] = stored["trapped"].clone();
    for closure in
        stored["closures"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
    {
        closure.insert("trapped_without_queues".into(), closure.get("trapped").cloned().into());
        closure.insert("is_estimate".into(), false.into());
    }
    fill(stored, "inputs", json!({ "road_speeds": null, "scenarios": null }));
    let settings = json!({
        "hazard_time_column": null,
        "delay_curve": null,
        "drive": null,
        "road_column": null,
        "speed_sd_m_s": null,
        "queues": false,
        "orders": false,
    });
    fill(stored, "settings", settings);
}

/// Adds the entries that a section lacks.
fn fill(stored: &mut Value, section: &str, entries: Value) {
    if let (Some(section), Value::Object(entries)) = (stored[section].as_object_mut(), entries) {
        for (key, value) in entries {
            section.entry(key).or_insert(value);
        }
    }
}
