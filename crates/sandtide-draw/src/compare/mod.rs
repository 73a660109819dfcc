//! Saved studies side by side. Each is measured against the first.

mod changes;
mod curves;
mod differences;

use std::collections::BTreeMap;
use std::io;

use sandtide_geo::{Coord, Notes, Raster, Result};
use sandtide_study::Summary;
use serde_json::{Value, json};

use crate::page;
use crate::report::split_folder;
use crate::words::count;
use changes::Changes;
use differences::{Difference, differences};

/// What a study's folder holds, whichever release wrote it.
pub struct SavedStudy {
    /// The folder's path.
    pub name: String,
    /// `summary.json`.
    pub summary: Summary,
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
    /// How many of them get a place in a refuge.
    pub placed: f64,
}

/// How some studies differ.
pub struct Comparison {
    studies: Vec<Study>,
    differences: Vec<Difference>,
}

struct Study {
    name: String,
    summary: Summary,
    /// The first has none.
    changes: Option<Changes>,
}

impl Comparison {
    /// Only two studies' rasters are held at a time.
    pub fn new<E: From<sandtide_geo::Error>>(
        first: SavedStudy,
        others: impl Iterator<Item = std::result::Result<SavedStudy, E>>,
        notes: &mut dyn Notes,
    ) -> std::result::Result<Self, E> {
        let mut studies =
            vec![Study { name: first.name.clone(), summary: first.summary.clone(), changes: None }];
        for other in others {
            studies.push(Study::new(other?, &first, notes)?);
        }
        Ok(Self {
            differences: differences(&Vec::from_iter(
                studies.iter().map(|study| &study.summary.record),
            )),
            studies,
        })
    }

    /// For programs.
    pub fn json(&self) -> Value {
        let study = |study: &Study| {
            let (summary, people) = (
                study.summary.to_json(&[]),
                study.changes.as_ref().and_then(|changes| changes.people),
            );
            json!({
                "folder": study.name,
                "people": summary["people"],
                "trapped": summary["trapped"],
                "without_place": summary["without_place"],
                "saved": people.map(|people| people.saved),
                "lost": people.map(|people| people.lost),
            })
        };
        let difference = |difference: &Difference| {
            json!({
                "name": difference.name,
                "values": difference.values,
            })
        };
        json!({
            "studies": Value::from_iter(self.studies.iter().map(study)),
            "differences": Value::from_iter(self.differences.iter().map(difference)),
        })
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
        let chart = curves::chart(self.studies.iter().map(|study| &study.summary).zip(names));
        let context = json!({
            "title": "Studies compared",
            "version": env!("CARGO_PKG_VERSION"),
            "data": null,
            "first": names[0],
            "has_people": first.summary.trapped.is_some(),
            "rows": rows,
            "has_differences": !self.differences.is_empty(),
            "chart": chart, "maps": Value::from_iter(maps), "keys": changes::keys(),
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
            amounts("people", &|study| study.summary.people),
            amounts("trapped", &|study| study.summary.trapped),
            amounts("without a place", &|study| study.summary.without_place),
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
}

impl Study {
    fn new(own: SavedStudy, first: &SavedStudy, notes: &mut dyn Notes) -> Result<Self> {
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
