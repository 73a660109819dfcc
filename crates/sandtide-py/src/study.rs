//! Evacuation studies and travel times, by the command's own code.

use std::path::PathBuf;

use pyo3::prelude::*;
use sandtide_draw::{Basemap, Presentation};
use sandtide_files::Inputs;
use sandtide_files::study::{self, Run};
use sandtide_formats::Options;
use sandtide_study::Description;

use crate::advice::warnings;
use crate::description::Request;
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

type Answered = sandtide_files::Result<(Answer, Option<Basemap>)>;

fn answer(
    py: Python<'_>,
    request: Request<'_>,
    threads: Threads,
    work: fn(&mut Run, Description) -> Answered,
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
