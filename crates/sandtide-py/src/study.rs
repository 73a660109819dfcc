//! Evacuation studies and travel times, by the command's own code.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sandtide_draw::words::corners_name;
use sandtide_draw::{Basemap, Presentation};
use sandtide_files::Inputs;
use sandtide_files::study::{
    self, ClassSource, ClosureSource, Questions, Request, RoadSpeedSource, Run, SpeedTable,
};
use sandtide_formats::Options;
use sandtide_geo::Crs;
use sandtide_study::{BANDS, Classes, Cover, Departure, Settings};

use crate::advice::{refuse, warnings};
use crate::arguments::corners;
use crate::layers::{crs, source};
use crate::results::{Answer, Study};
use crate::run::{Threads, run_on_pool};

type Object<'py> = Bound<'py, PyAny>;

/// `sandtide._ground.Ground`.
#[derive(FromPyObject)]
pub struct Ground<'py> {
    safe: Vec<Object<'py>>,
    roads: Option<Object<'py>>,
    barriers: Vec<Object<'py>>,
    elevation: Option<Object<'py>>,
    land_cover: Option<(Object<'py>, Object<'py>)>,
    people: Option<Object<'py>>,
    basemap: Vec<Object<'py>>,
    speed: f64,
    off_road: Option<f64>,
    people_column: Option<String>,
    corners: String,
    cell_size: Option<f64>,
    snap: f64,
    title: Option<String>,
    credit: Option<String>,
    band: Option<usize>,
    variable: Option<String>,
    crs: Option<String>,
}

/// `sandtide._study.Question`.
#[derive(FromPyObject)]
pub struct Question<'py> {
    hazard: Object<'py>,
    hazard_unit: String,
    hazard_time: Option<f64>,
    hazard_buffer: f64,
    delay: f64,
    margin: f64,
    min_refuge: f64,
    climb: f64,
    delay_column: Option<String>,
    speed_column: Option<String>,
    capacity_column: Option<String>,
    without_refuges: Vec<String>,
    add_refuges: Option<usize>,
    candidates: Vec<Object<'py>>,
    closes_roads: bool,
    closures: Option<Object<'py>>,
    zones: Option<Object<'py>>,
}

/// The settings that the command's flags default to.
#[pyfunction]
pub fn study_defaults(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    let (settings, departure, defaults) =
        (Settings::default(), Departure::default(), PyDict::new(py));
    let numbers = [
        ("delay", departure.delay),
        ("speed", departure.speed),
        ("hazard_buffer", settings.hazard_buffer),
        ("margin", settings.margin),
        ("min_refuge", settings.min_refuge),
        ("climb", settings.climb),
        ("snap", settings.snap),
    ];
    numbers.into_iter().try_for_each(|(name, value)| defaults.set_item(name, value))?;
    defaults.set_item("hazard_unit", settings.hazard_unit.symbol())?;
    defaults.set_item("corners", corners_name(settings.corners))?;
    defaults.set_item("bands", BANDS)?;
    Ok(defaults)
}

/// Gives the study, and what to warn of.
#[pyfunction]
pub fn evacuate(
    py: Python<'_>,
    ground: Ground<'_>,
    question: Question<'_>,
    threads: Threads,
) -> PyResult<(Study, Vec<String>)> {
    let (system, (request, settings)) = (ground.system()?, ground.request()?);
    let one = |layer: &Object<'_>| source(layer, system.as_ref());
    let request = Request {
        hazard: Some(one(&question.hazard)?),
        candidates: question.candidates.iter().map(one).collect::<PyResult<_>>()?,
        zones: question.zones.as_ref().map(one).transpose()?,
        ..request
    };
    let closures = question.closures.as_ref().map(one).transpose()?.map(ClosureSource::Features);
    let questions = Questions {
        add_refuges: question.add_refuges,
        closures: closures.or(question.closes_roads.then_some(ClosureSource::Roads)),
    };
    let settings = Settings {
        hazard_unit: question.hazard_unit.parse().map_err(refuse)?,
        hazard_time: question.hazard_time,
        hazard_buffer: question.hazard_buffer,
        margin: question.margin,
        min_refuge: question.min_refuge,
        climb: question.climb,
        delay_column: question.delay_column,
        speed_column: question.speed_column,
        capacity_column: question.capacity_column,
        without_refuges: question.without_refuges,
        ..settings
    };
    let departure = Departure { delay: question.delay, speed: ground.speed };
    ground.answer(py, threads, |run| {
        let (evacuation, basemap) = run.evacuate(request, settings, departure, questions)?;
        Ok((Answer::Evacuation(evacuation), basemap))
    })
}

/// The same for travel times. The roads' speeds come with the column of their classes.
#[pyfunction]
pub fn travel(
    py: Python<'_>,
    ground: Ground<'_>,
    bands: Vec<f64>,
    road_speeds: Option<(Object<'_>, String)>,
    threads: Threads,
) -> PyResult<(Study, Vec<String>)> {
    let ((mut request, settings), speed) = (ground.request()?, ground.speed);
    if let Some((table, column)) = road_speeds {
        let table = if table.hasattr("__fspath__")? {
            SpeedTable::File(table.extract()?)
        } else {
            SpeedTable::Given(table.extract()?)
        };
        request.road_speeds = Some(RoadSpeedSource { table, column, walking: speed });
    }
    ground.answer(py, threads, |run| {
        let (travel, basemap) = run.travel(request, settings, speed, &bands)?;
        Ok((Answer::Travel(travel), basemap))
    })
}

/// Gives JSON, and what to warn of.
#[pyfunction]
pub fn compare(
    py: Python<'_>,
    folders: Vec<PathBuf>,
    page: Option<PathBuf>,
) -> PyResult<(String, Vec<String>)> {
    run_on_pool(py, None, |_| {
        let (mut inputs, mut notes) = (
            Inputs::new(Options { budget: sandtide_files::budget(), ..Options::default() }),
            Vec::new(),
        );
        let comparison = study::compare(&folders, page.as_deref(), &mut inputs, &mut notes)?;
        Ok((comparison.json().to_string(), warnings(&notes)))
    })
}

impl Ground<'_> {
    fn system(&self) -> PyResult<Option<Crs>> {
        self.crs.as_deref().map(crs).transpose()
    }

    fn request(&self) -> PyResult<(Request, Settings)> {
        let system = self.system()?;
        let one = |layer: &Object<'_>| source(layer, system.as_ref());
        let all = |layers: &[Object<'_>]| layers.iter().map(one).collect::<PyResult<Vec<_>>>();
        let request = Request {
            safe: all(&self.safe)?,
            roads: self.roads.as_ref().map(one).transpose()?,
            barriers: all(&self.barriers)?,
            land_cover: self
                .land_cover
                .as_ref()
                .map(|(raster, table)| PyResult::Ok((one(raster)?, classes(table)?)))
                .transpose()?,
            elevation: self.elevation.as_ref().map(one).transpose()?,
            people: self.people.as_ref().map(one).transpose()?,
            basemap: all(&self.basemap)?,
            ..Request::default()
        };
        let settings = Settings {
            off_road: self.off_road,
            people_column: self.people_column.clone(),
            corners: corners(&self.corners),
            cell_size: self.cell_size,
            snap: self.snap,
            ..Settings::default()
        };
        Ok((request, settings))
    }

    fn answer(
        self,
        py: Python<'_>,
        threads: Threads,
        work: impl FnOnce(&mut Run) -> sandtide_files::Result<(Answer, Option<Basemap>)> + Send,
    ) -> PyResult<(Study, Vec<String>)> {
        let (crs, Self { band, variable, title, credit, .. }) = (self.system()?, self);
        run_on_pool(py, threads, move |engine| {
            let (mut inputs, mut notes) = (
                Inputs::new(Options { band, variable, crs, budget: sandtide_files::budget() }),
                Vec::new(),
            );
            let (answer, basemap) =
                work(&mut Run { inputs: &mut inputs, engine, notes: &mut notes })?;
            // The files are the command's, down to their wording.
            let presentation = Presentation {
                title,
                credit,
                basemap,
                warnings: sandtide_flags::advice::warnings(&notes),
            };
            let inputs =
                inputs.files().iter().filter_map(|file| file.canonicalize().ok()).collect();
            Ok((Study { answer, presentation, inputs, threads }, warnings(&notes)))
        })
    }
}

/// From a path, or from rows of a class, its text and the number that the text is.
fn classes(table: &Bound<'_, PyAny>) -> PyResult<ClassSource> {
    if table.hasattr("__fspath__")? {
        return table.extract().map(ClassSource::File);
    }
    let mut classes = Classes::new("classes".into());
    for (class, text, number) in table.extract::<Vec<(i64, String, Option<f64>)>>()? {
        Cover::new(&text, number).and_then(|cover| classes.insert(class, cover)).map_err(refuse)?;
    }
    Ok(ClassSource::Given(classes))
}
