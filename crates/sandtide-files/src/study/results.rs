//! Which files make up a study, wherever they go.

use std::io::{Seek, Write};

use sandtide_draw::{OrdersTable, PeopleTable, Presentation};
use sandtide_formats::encode;
use sandtide_geo::{Frame, Rows, Statistics};
use sandtide_study::{Evacuation, Measure, Travel};
use serde_json::Value;

use super::ownership::{
    CHANCE, DEADLINE, HANDOUTS, NEAREST, NEEDED_SPEED, ORDERS, PACKAGE, PEOPLE, REPORT, SAVES,
    STATUS, SUMMARY, TIME, WALK,
};
use crate::Result;

/// Takes results, one file at a time.
pub trait Sink {
    /// What one is written to.
    type File: Write + Seek;

    /// Makes a file of this name.
    fn add(&mut self, name: &str, write: impl FnOnce(&mut Self::File) -> Result<()>) -> Result<()>;
}

/// Every file of a study. Without the feature `geopackage`, that one is left out.
pub fn write_study(
    evacuation: &Evacuation,
    presentation: &Presentation,
    sink: &mut impl Sink,
) -> Result<()> {
    // These take one thread each, so they are made in memory while the others are written.
    let mut report = Ok(String::new());
    let mut package = Ok(None);
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| package = geopackage(evacuation));
        scope.spawn(|_| report = sandtide_draw::report(evacuation, presentation));
        add_people(sink, PeopleTable::new(evacuation))?;
        add_rasters(sink, evacuation)
    })?;
    if let Some(table) = OrdersTable::new(evacuation) {
        sink.add(ORDERS, |file| Ok(table.write_csv(file)?))?;
    }
    if let Some(page) = sandtide_draw::handouts(evacuation) {
        sink.add(HANDOUTS, |file| Ok(file.write_all(page?.as_bytes())?))?;
    }
    if let Some(bytes) = package.transpose() {
        sink.add(PACKAGE, |file| Ok(file.write_all(&bytes?)?))?;
    }
    add_words(sink, &evacuation.summary.to_json(&presentation.warnings), &report?)
}

#[cfg(feature = "geopackage")]
fn geopackage(evacuation: &Evacuation) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    super::package::write(evacuation, &mut bytes)?;
    Ok(Some(bytes))
}

#[cfg(not(feature = "geopackage"))]
fn geopackage(_: &Evacuation) -> Result<Option<Vec<u8>>> {
    Ok(None)
}

fn add_rasters(sink: &mut impl Sink, evacuation: &Evacuation) -> Result<()> {
    let frame = evacuation.scene.frame();
    let measures = [
        (DEADLINE, Measure::Deadline),
        (WALK, Measure::Walk),
        (NEEDED_SPEED, Measure::NeededSpeed),
    ];
    let saves = evacuation.summary.sites.is_some().then_some((SAVES, Measure::Saves));
    let chance = evacuation.summary.scenarios.is_some().then_some((CHANCE, Measure::Chance));
    for (name, measure) in measures.into_iter().chain(saves).chain(chance) {
        add_raster(sink, name, frame, &evacuation.raster(measure), evacuation.statistics(measure))?;
    }
    let statuses = &evacuation.statuses();
    let colors = &sandtide_draw::STATUS_COLORS;
    sink.add(STATUS, |file| Ok(encode::tiff_classes(file, frame, statuses, colors)?))
}

pub(super) fn write_travel(
    travel: &Travel,
    presentation: &Presentation,
    sink: &mut impl Sink,
) -> Result<()> {
    let trips = &travel.trips;
    let frame = travel.trips.scene.frame();
    add_people(sink, PeopleTable::of_travel(travel))?;
    add_raster(sink, TIME, frame, &trips.raster(Measure::Walk), trips.statistics(Measure::Walk))?;
    add_raster(sink, NEAREST, frame, &travel.nearest(), travel.statistics_of_nearest())?;
    add_words(
        sink,
        &travel.summary.to_json(&presentation.warnings),
        &sandtide_draw::travel_report(travel, presentation)?,
    )
}

fn add_people(sink: &mut impl Sink, table: Option<PeopleTable>) -> Result<()> {
    if let Some(table) = table.filter(PeopleTable::has_features) {
        sink.add(PEOPLE, |file| Ok(table.write_csv(file)?))?;
    }
    Ok(())
}

fn add_raster(
    sink: &mut impl Sink,
    name: &str,
    frame: &Frame,
    values: &impl Rows<f64>,
    statistics: Statistics,
) -> Result<()> {
    sink.add(name, |file| Ok(encode::tiff(file, frame, values, statistics, None)?))
}

fn add_words(sink: &mut impl Sink, summary: &Value, report: &str) -> Result<()> {
    sink.add(SUMMARY, |file| Ok(writeln!(file, "{summary:#}")?))?;
    sink.add(REPORT, |file| Ok(file.write_all(report.as_bytes())?))
}
