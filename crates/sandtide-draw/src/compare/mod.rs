//! Saved studies side by side. Each is measured against the first.

mod changes;
mod curves;
mod differences;
mod story;

use std::collections::BTreeMap;
use std::io;

use sandtide_geo::{Coord, Notes, Raster, Result};
use sandtide_study::Summary;
use serde_json::{Value, json};

use crate::page;
use crate::privacy::Audience;
use crate::report::split_folder;
use crate::words::count;
use changes::Changes;
use differences::{Difference, differences};
use story::Story;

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
    /// Its page's.
    audience: Audience,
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
        audience: Audience,
        notes: &mut dyn Notes,
    ) -> std::result::Result<Self, E> {
        let mut studies =
            vec![Study { name: first.name.clone(), summary: first.summary.clone(), changes: None }];
        for other in others {
            studies.push(Study::new(other?, &first, audience, notes)?);
        }
        Ok(Self {
            differences: differences(&Vec::from_iter(
                studies.iter().map(|study| &study.summary.record),
            )),
            studies,
            audience,
        })
    }

    /// For programs.
    pub fn json(&self) -> Value {
        let study = |study: &Study| {
            let summary = study.summary.to_json(&[]);
            let people = study.changes.as_ref().and_then(|changes| changes.people);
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

    /// For each study but the first, what changed, and who gained or lost.
    pub fn words(&self) -> Vec<String> {
        self.stories(&self.table()[0][1..], |path| path, Audience::Planner)
    }

    fn stories(
        &self,
        names: &[String],
        shorten: fn(&str) -> &str,
        audience: Audience,
    ) -> Vec<String> {
        let story = |(number, study): (usize, &Study)| {
            let differing =
                self.differences.iter().filter(|own| own.values[0] != own.values[number]);
            let differences = differing.map(|own| {
                let texts = distinct(own.texts(|path| path), own.texts(shorten));
                (&*own.name, [texts[0].clone(), texts[number].clone()])
            });
            let story = Story {
                names: [&names[0], &names[number]],
                summaries: [&self.studies[0].summary, &study.summary],
                differences: differences.collect(),
                changes: study.changes.as_ref()?,
                audience,
            };
            Some(story.sentences().join(" "))
        };
        self.studies.iter().enumerate().filter_map(story).collect()
    }

    /// A page is sent on, so it names no more of a path than it must.
    pub fn page(&self) -> io::Result<String> {
        let rows = self.rows(last_part);
        let stories = self.stories(&rows[0][1..], last_part, self.audience);
        let names = &rows[0][1..];
        let first = &self.studies[0];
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
            "stories": stories,
            "shows_homes": self.audience == Audience::Planner,
            "chart": chart,
            "maps": Value::from_iter(maps),
            "keys": changes::keys(),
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
            amounts("on one plan", &|study| study.summary.trapped_on_one_plan),
            amounts("with orders", &|study| study.summary.trapped_with_orders),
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
    fn new(
        own: SavedStudy,
        first: &SavedStudy,
        audience: Audience,
        notes: &mut dyn Notes,
    ) -> Result<Self> {
        Ok(Self {
            changes: Some(Changes::new(first, &own, audience, notes)?),
            name: own.name,
            summary: own.summary,
        })
    }
}

fn last_part(path: &str) -> &str {
    split_folder(path.trim_end_matches(std::path::is_separator)).1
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
