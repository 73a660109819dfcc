//! Evacuation studies and travel times, by the command's own code.

use std::path::PathBuf;
use std::sync::OnceLock;

use pyo3::prelude::*;
use sandtide_draw::{Audience, Basemap, Presentation};
use sandtide_files::Inputs;
use sandtide_files::study::{self, Run, Scenarios};
use sandtide_formats::Options;
use sandtide_study::{Description, Input, Scenario};

use crate::advice::warnings;
use crate::description::Request;
use crate::layers::source;
use crate::results::{Answer, Study};
use crate::run::{Threads, run_on_pool};

/// Gives the study, and what to warn of.
#[pyfunction]
pub fn evacuate(
    py: Python<'_>,
    request: Request<'_>,
    threads: Threads,
) -> PyResult<(Study, Vec<String>)> {
    answer(py, request, threads, |run, description| {
        let (evacuation, basemap) = run.evacuate(description)?;
        Ok((Answer::Evacuation(evacuation), basemap))
    })
}

/// The same for scenarios, each with its name, its weight, and whether that is a yearly rate. `hazard_of`
/// gives the layer of the one at a position.
#[pyfunction]
pub fn evacuate_each(
    py: Python<'_>,
    request: Request<'_>,
    rows: Vec<(String, f64, bool)>,
    hazard_of: Py<PyAny>,
    threads: Threads,
) -> PyResult<(Study, Vec<String>)> {
    let failure = OnceLock::<PyErr>::new();
    let found = answer(py, request, threads, |run, mut description| {
        description.plan.scenarios =
            Some(Input { name: "hazard".into(), hash: None, source: None });
        let system = run.inputs.options().crs.clone();
        let sources = &mut |index: usize| {
            let hazard =
                Python::attach(|py| source(&hazard_of.bind(py).call1((index,))?, system.as_ref()));
            hazard.map(|hazard| (hazard, None)).map_err(|error| {
                failure.get_or_init(|| error);
                sandtide_study::Error::Unloaded.into()
            })
        };
        let row = |(name, weight, is_yearly): (String, f64, bool)| {
            let place = format!("scenario {name}");
            (Scenario { name, weight, is_yearly, delay: None }, place)
        };
        let scenarios = Scenarios { rows: rows.into_iter().map(row).collect(), sources };
        let (evacuation, basemap) = run.evacuate_each(description, scenarios)?;
        Ok((Answer::Evacuation(evacuation), basemap))
    });
    failure.into_inner().map_or(found, Err)
}

/// The same for travel times.
#[pyfunction]
pub fn travel(
    py: Python<'_>,
    request: Request<'_>,
    threads: Threads,
) -> PyResult<(Study, Vec<String>)> {
    answer(py, request, threads, |run, description| {
        let (travel, basemap) = run.travel(description)?;
        Ok((Answer::Travel(travel), basemap))
    })
}

/// Gives JSON, and what to warn of.
#[pyfunction]
pub fn compare(
    py: Python<'_>,
    folders: Vec<PathBuf>,
    page: Option<PathBuf>,
    shows_homes: bool,
) -> PyResult<(String, Vec<String>)> {
    run_on_pool(py, None, |_| {
        let (mut inputs, mut notes) = (
            Inputs::new(Options { budget: sandtide_files::budget(), ..Options::default() }),
            Vec::new(),
        );
        let comparison = study::compare(
            &folders,
            page.as_deref(),
            Audience::new(shows_homes),
            &mut inputs,
            &mut notes,
        )?;
        Ok((comparison.json().to_string(), warnings(&notes)))
    })
}

type Answered = sandtide_files::Result<(Answer, Option<Basemap>)>;

fn answer(
    py: Python<'_>,
    request: Request<'_>,
    threads: Threads,
    work: impl FnOnce(&mut Run, Description) -> Answered + Send,
) -> PyResult<(Study, Vec<String>)> {
    let (description, options) = request.describe()?;
    run_on_pool(py, threads, move |engine| {
        let mut inputs = Inputs::new(options);
        let mut notes = Vec::new();
        let (answer, basemap) =
            work(&mut Run { inputs: &mut inputs, engine, notes: &mut notes }, description)?;
        // The files are the command's, down to their wording.
        let presentation =
            Presentation { basemap, warnings: sandtide_flags::advice::warnings(&notes) };
        let inputs = inputs.files().iter().filter_map(|file| file.canonicalize().ok()).collect();
        Ok((Study { answer, presentation, inputs, threads }, warnings(&notes)))
    })
}
