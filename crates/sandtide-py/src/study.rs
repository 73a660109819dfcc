//! The evacuation study, by the command's own code.

use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sandtide::{Cell, Grid};
use sandtide_draw::words::corners_name;
use sandtide_draw::{Basemap, PEOPLE_COLUMNS, PeopleRow, PeopleTable, Presentation};
use sandtide_files::study::{ClassSource, Request};
use sandtide_files::{Inputs, Note, Outputs, Source};
use sandtide_formats::Options;
use sandtide_geo::{Rows, tidy};
use sandtide_study::{Classes, Cover, Departure, Evacuation, Measure, Settings};

use crate::advice::{refuse, warnings};
use crate::arguments::{array, collect, corners};
use crate::layers::{crs, source};
use crate::run::{Threads, raise, run_on_pool};

/// `sandtide._study.Question`.
#[derive(FromPyObject)]
pub struct Question<'py> {
    hazard: Bound<'py, PyAny>,
    safe: Vec<Bound<'py, PyAny>>,
    roads: Option<Bound<'py, PyAny>>,
    barriers: Vec<Bound<'py, PyAny>>,
    elevation: Option<Bound<'py, PyAny>>,
    land_cover: Option<(Bound<'py, PyAny>, Bound<'py, PyAny>)>,
    people: Option<Bound<'py, PyAny>>,
    basemap: Vec<Bound<'py, PyAny>>,
    hazard_unit: String,
    hazard_time: Option<f64>,
    hazard_buffer: f64,
    delay: f64,
    speed: f64,
    margin: f64,
    min_refuge: f64,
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

#[pyclass(frozen, module = "sandtide._native")]
pub struct Study {
    evacuation: Evacuation,
    presentation: Presentation,
    /// As absolute paths, since the working folder may change before it is saved.
    inputs: Vec<PathBuf>,
    threads: Threads,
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
        ("snap", settings.snap),
    ];
    numbers.into_iter().try_for_each(|(name, value)| defaults.set_item(name, value))?;
    defaults.set_item("hazard_unit", settings.hazard_unit.symbol())?;
    defaults.set_item("corners", corners_name(settings.corners))?;
    Ok(defaults)
}

/// Gives the study, and what to warn of.
#[pyfunction]
pub fn evacuate(
    py: Python<'_>,
    question: Question<'_>,
    threads: Threads,
) -> PyResult<(Study, Vec<String>)> {
    let system = question.crs.as_deref().map(crs).transpose()?;
    let one = |layer: &Bound<'_, PyAny>| source(layer, system.as_ref());
    let all = |layers: &[Bound<'_, PyAny>]| layers.iter().map(one).collect::<PyResult<Vec<_>>>();
    let request = Request {
        hazard: one(&question.hazard)?,
        safe: all(&question.safe)?,
        roads: question.roads.as_ref().map(one).transpose()?,
        barriers: all(&question.barriers)?,
        land_cover: question
            .land_cover
            .as_ref()
            .map(|(raster, table)| PyResult::Ok((one(raster)?, classes(table)?)))
            .transpose()?,
        elevation: question.elevation.as_ref().map(one).transpose()?,
        people: question.people.as_ref().map(one).transpose()?,
    };
    let basemap = all(&question.basemap)?;
    let settings = Settings {
        hazard_unit: question.hazard_unit.parse().map_err(refuse)?,
        hazard_time: question.hazard_time,
        hazard_buffer: question.hazard_buffer,
        margin: question.margin,
        min_refuge: question.min_refuge,
        off_road: question.off_road,
        people_column: question.people_column,
        corners: corners(&question.corners),
        cell_size: question.cell_size,
        snap: question.snap,
        ..Settings::default()
    };
    let departure = Departure { delay: question.delay, speed: question.speed };
    let (band, variable, title, credit) =
        (question.band, question.variable, question.title, question.credit);
    run_on_pool(py, threads, move |engine| {
        let mut inputs =
            Inputs::new(Options { band, variable, crs: system, budget: sandtide_files::budget() });
        let (mut notes, mut own) = (Vec::new(), Vec::new());
        let basemap = Source::picture(basemap, &mut inputs, &mut notes)?;
        let scene = request.into_scene(settings, &mut inputs, &mut notes)?;
        let basemap =
            basemap.map(|picture| Basemap::new(picture, &scene, &mut notes)).transpose()?;
        let evacuation = scene.evacuate(departure, engine, &mut own)?;
        notes.extend(own.into_iter().map(Note::from));
        // The files are the command's, down to their wording.
        let presentation = Presentation {
            title,
            credit,
            basemap,
            warnings: sandtide_cli::advice::warnings(&notes),
        };
        let inputs = inputs.files().iter().filter_map(|file| file.canonicalize().ok()).collect();
        Ok((Study { evacuation, presentation, inputs, threads }, warnings(&notes)))
    })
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

#[pymethods]
impl Study {
    fn summary(&self) -> String {
        sandtide_draw::summary_json(&self.evacuation, &self.presentation.warnings).to_string()
    }

    fn finding(&self) -> Vec<String> {
        sandtide_draw::words::finding(&self.evacuation)
    }

    /// The grid's placement, if it has one, and its system as well-known text.
    fn location(&self) -> (Option<[[f64; 2]; 3]>, Option<String>) {
        let frame = self.evacuation.scene.frame();
        let placement =
            frame.transform.map(|grid| [grid.origin, grid.across, grid.down].map(Into::into));
        (placement, frame.crs.as_ref().and_then(|crs| crs.wkt()))
    }

    fn raster<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let measure = match name {
            "status" => return array(py, whole(&self.evacuation.statuses())?),
            "deadline" => Measure::Deadline,
            "walk" => Measure::Walk,
            _ => Measure::NeededSpeed,
        };
        array(py, whole(&self.evacuation.raster(measure))?)
    }

    /// The table's columns, the input's own as text, and each row's feature. `None` without people.
    #[expect(clippy::type_complexity, reason = "it is one Python tuple")]
    fn people<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<Option<(Bound<'py, PyDict>, Vec<(String, Vec<&str>)>, Vec<u32>)>> {
        let Some(table) = PeopleTable::new(&self.evacuation) else { return Ok(None) };
        let (rows, columns, names): (Vec<_>, _, _) =
            (table.rows().collect(), PyDict::new(py), self.evacuation.scene.refuge_names());
        let numbers = |value: fn(&PeopleRow<'_>) -> f64| {
            collect(rows.iter().map(value)).map(|all| PyArray1::from_vec(py, all))
        };
        let [x, y, count, deadline, status, refuge, moved, walk, needed_speed] = PEOPLE_COLUMNS;
        columns.set_item(x, numbers(|row| tidy(row.group.position.x))?)?;
        columns.set_item(y, numbers(|row| tidy(row.group.position.y))?)?;
        columns.set_item(count, numbers(|row| row.count)?)?;
        columns.set_item(deadline, numbers(|row| row.outcome.deadline)?)?;
        columns.set_item(status, collect(rows.iter().map(|row| row.outcome.status.name()))?)?;
        columns.set_item(
            refuge,
            collect(
                rows.iter().map(|row| row.outcome.refuge.map(|refuge| &names[refuge as usize])),
            )?,
        )?;
        columns.set_item(moved, numbers(|row| row.group.moved().unwrap_or(0.0))?)?;
        columns.set_item(walk, numbers(|row| row.outcome.walk)?)?;
        columns.set_item(needed_speed, numbers(|row| row.outcome.needed_meters_a_second())?)?;
        let features = collect(rows.iter().map(|row| row.group.feature))?;
        let own = table.own_columns().into_iter().map(|(name, column)| {
            (name, features.iter().map(|&row| column.get(row as usize)).collect())
        });
        Ok(Some((columns, own.collect(), features)))
    }

    fn report(&self, py: Python<'_>) -> PyResult<String> {
        run_on_pool(py, self.threads, |_| {
            Ok(sandtide_draw::report(&self.evacuation, &self.presentation)?)
        })
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let mut outputs = Outputs::default();
        self.inputs.iter().for_each(|input| outputs.protect(input));
        run_on_pool(py, self.threads, |_| {
            sandtide_files::study::save(&self.evacuation, &self.presentation, &folder, outputs)
        })
    }
}

fn whole<T: Clone + Default>(rows: &impl Rows<T>) -> PyResult<Grid<T>> {
    let mut grid = Grid::filled(rows.shape(), T::default()).map_err(raise)?;
    for (row, values) in grid.values_mut().chunks_mut(rows.shape().cols()).enumerate() {
        rows.read(Cell::new(row, 0), values);
    }
    Ok(grid)
}
