//! Saved studies side by side. Each is measured against the first.

mod changes;
mod differences;

use std::collections::BTreeMap;
use std::io;

use sandtide_geo::{Coord, Notes, Raster, Result};
use serde_json::{Value, json};

use crate::page;
use crate::report::split_folder;
use crate::words::{count, figure, round_step, ticks};
use changes::Changes;
use differences::{Difference, differences};

/// Okabe and Ito's. Later curves repeat them in dashes.
const CURVE_COLORS: [&str; 6] = ["#1b1f24", "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00"];

/// What a study's folder holds, whichever release wrote it.
pub struct SavedStudy {
    /// The folder's path.
    pub name: String,
    /// `summary.json`.
    pub summary: Value,
    /// `status.tif`.
    pub statuses: Raster<f32>,
    /// The rows of `people.csv`, if it is there.
    pub people: Option<Vec<SavedPeople>>,
}

/// One of those rows.
pub struct SavedPeople {
    /// In the study's system.
    pub position: Coord,
    /// How many they are.
    pub count: f64,
    /// Whether they get a place in a refuge.
    pub survive: bool,
}

/// How some studies differ.
pub struct Comparison {
    studies: Vec<Study>,
    differences: Vec<Difference>,
}

struct Study {
    name: String,
    summary: Value,
    /// The first has none.
    changes: Option<Changes>,
}

impl Comparison {
    /// Only two studies' rasters are held at a time.
    pub fn new<E: From<sandtide_geo::Error>>(
        first: SavedStudy,
        others: impl Iterator<Item = std::result::Result<SavedStudy, E>>,
        notes: &mut impl Notes,
    ) -> std::result::Result<Self, E> {
        let mut studies =
            vec![Study { name: first.name.clone(), summary: first.summary.clone(), changes: None }];
        for other in others {
            studies.push(Study::new(other?, &first, notes)?);
        }
        Ok(Self {
            differences: differences(&Vec::from_iter(studies.iter().map(|study| &study.summary))),
            studies,
        })
    }

    /// For programs.
    pub fn json(&self) -> Value {
        let study = |study: &Study| {
            let (summary, people) =
                (&study.summary, study.changes.as_ref().and_then(|changes| changes.people));
            json!({
                "folder": study.name, "people": summary["people"], "trapped": summary["trapped"], "without_place": summary["without_place"],
                "saved": people.map(|people| people.saved), "lost": people.map(|people| people.lost),
            })
        };
        let difference = |difference: &Difference| json!({ "name": difference.name, "values": difference.values });
        json!({ "studies": Value::from_iter(self.studies.iter().map(study)), "differences": Value::from_iter(self.differences.iter().map(difference)) })
    }

    /// The totals and the differences, with a column for each study. The first row is the header.
    pub fn table(&self) -> Vec<Vec<String>> {
        self.rows(|path| path)
    }

    /// A page is sent on, so it names no more of a path than it must.
    pub fn page(&self) -> io::Result<String> {
        let rows = self.rows(|path| split_folder(path.trim_end_matches(std::path::is_separator)).1);
        let (names, first) = (&rows[0][1..], &self.studies[0]);
        let maps = self.studies.iter().zip(names).filter_map(|(study, name)| {
            Some(json!({ "name": name, "map": study.changes.as_ref()?.map }))
        });
        let context = json!({
            "title": "Studies compared", "version": env!("CARGO_PKG_VERSION"), "data": null, "first": names[0],
            "has_people": first.summary["trapped"].is_number(), "rows": rows, "has_differences": !self.differences.is_empty(),
            "chart": self.chart(names), "maps": Value::from_iter(maps), "keys": changes::keys(),
        });
        page::render("compare.html", &context)
    }

    fn rows(&self, shorten: fn(&str) -> &str) -> Vec<Vec<String>> {
        let row = |name: &str, cells: Vec<String>| [vec![name.into()], cells].concat();
        let amounts = |name: &str, amount: &dyn Fn(&Study) -> Option<f64>| {
            let all = Vec::from_iter(self.studies.iter().map(amount));
            all.iter().any(Option::is_some).then(|| {
                row(name, all.into_iter().map(|amount| amount.map_or("-".into(), count)).collect())
            })
        };
        let people = |study: &Study| study.changes.as_ref()?.people;
        let totals = [
            amounts("people", &|study| study.summary["people"].as_f64()),
            amounts("trapped", &|study| study.summary["trapped"].as_f64()),
            amounts("without a place", &|study| study.summary["without_place"].as_f64()),
            amounts("saved", &|study| Some(people(study)?.saved)),
            amounts("lost", &|study| Some(people(study)?.lost)),
        ];
        let header = row(
            "",
            distinct(
                self.studies.iter().map(|study| study.name.clone()).collect(),
                self.studies.iter().map(|study| shorten(&study.name).into()).collect(),
            ),
        );
        let differences = self
            .differences
            .iter()
            .map(|own| row(&own.name, distinct(own.texts(|path| path), own.texts(shorten))));
        [header].into_iter().chain(totals.into_iter().flatten()).chain(differences).collect()
    }

    /// The curves and the axes, in hundredths of the plot. Null if no study has people.
    fn chart(&self, names: &[String]) -> Value {
        let point = |point: &Value| Some((point["delay_min"].as_f64()?, point["people"].as_f64()?));
        let curves: Vec<Vec<(f64, f64)>> = self
            .studies
            .iter()
            .map(|study| {
                study.summary["trapped_by_delay"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(point)
                    .collect()
            })
            .collect();
        let (last, most) =
            curves.iter().flatten().fold((1f64, 1f64), |(last, most), &(delay, people)| {
                (last.max(delay), most.max(people))
            });
        let step = round_step(most / 5.0).max(1.0);
        let top = (most / step).ceil() * step;
        let (x, y) =
            (|delay: f64| 100.0 * delay / last, |people: f64| 100.0 - 100.0 * people / top);
        let line = |(number, (curve, name)): (usize, (&Vec<(f64, f64)>, &String))| {
            json!({
                "name": name, "color": CURVE_COLORS[number % CURVE_COLORS.len()], "dashes": if number == 0 { "none".into() } else { format!("{} 4", 4 + 8 * number) },
                "points": Vec::from_iter(curve.iter().map(|&(delay, people)| format!("{:.2},{:.2}", x(delay), y(people)))).join(" "),
            })
        };
        let lines = Vec::from_iter(
            curves
                .iter()
                .zip(names)
                .enumerate()
                .filter(|(_, (curve, _))| !curve.is_empty())
                .map(line),
        );
        json!((!lines.is_empty()).then(|| json!({
            "lines": lines,
            "across": Vec::from_iter(ticks([0.0, last], 7, 0.0).into_iter().map(|delay| (x(delay), figure(delay)))),
            "up": Vec::from_iter(ticks([0.0, top], 5, 1.0).into_iter().map(|people| (y(people), count(people)))),
        })))
    }
}

impl Study {
    fn new(own: SavedStudy, first: &SavedStudy, notes: &mut impl Notes) -> Result<Self> {
        Ok(Self {
            changes: Some(Changes::new(first, &own, notes)?),
            name: own.name,
            summary: own.summary,
        })
    }
}

/// The short texts, with a number after those that would pass for one with another full text.
fn distinct(full: Vec<String>, short: Vec<String>) -> Vec<String> {
    let mut meanings = BTreeMap::<&String, Vec<&String>>::new();
    for (full, short) in full.iter().zip(&short) {
        let known = meanings.entry(short).or_default();
        known.extend((!known.contains(&full)).then_some(full));
    }
    let numbered = |(full, short): (&String, &String)| match &meanings[short][..] {
        [_] => short.clone(),
        all => format!("{short} ({})", 1 + all.iter().take_while(|&&other| other != full).count()),
    };
    full.iter().zip(&short).map(numbered).collect()
}
