//! A finished study or travel times, for `sandtide._study_results`.

use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sandtide::{Cell, Grid};
use sandtide_draw::{OrdersTable, PeopleTable, Presentation, Reader, finding};
use sandtide_files::{Outputs, study};
use sandtide_geo::Rows;
use sandtide_study::{Evacuation, Measure, Travel};

use crate::arguments::{array, collect};
use crate::run::{Threads, raise, run_on_pool};

#[expect(clippy::large_enum_variant, reason = "a study has only one")]
pub enum Answer {
    Evacuation(Evacuation),
    Travel(Travel),
}

#[pyclass(frozen, module = "sandtide._native")]
pub struct Study {
    pub answer: Answer,
    pub presentation: Presentation,
    /// As absolute paths, since the working folder may change before it is saved.
    pub inputs: Vec<PathBuf>,
    pub threads: Threads,
}

impl Study {
    fn evacuation(&self) -> &Evacuation {
        let (Answer::Evacuation(trips) | Answer::Travel(Travel { trips, .. })) = &self.answer;
        trips
    }
}

#[pymethods]
impl Study {
    fn summary(&self) -> String {
        let warnings = &self.presentation.warnings;
        match &self.answer {
            Answer::Evacuation(evacuation) => evacuation.summary.to_json(warnings),
            Answer::Travel(travel) => travel.summary.to_json(warnings),
        }
        .to_string()
    }

    fn finding(&self) -> Vec<String> {
        match &self.answer {
            Answer::Evacuation(evacuation) => finding::sentences(evacuation),
            Answer::Travel(travel) => finding::of_travel(travel),
        }
    }

    /// The grid's placement, if it has one, and its system as well-known text.
    fn location(&self) -> (Option<[[f64; 2]; 3]>, Option<String>) {
        let frame = self.evacuation().scene.frame();
        let placement =
            frame.transform.map(|grid| [grid.origin, grid.across, grid.down].map(Into::into));
        (placement, frame.crs.as_ref().and_then(|crs| crs.wkt()))
    }

    fn raster<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let measure = match (name, &self.answer) {
            ("status", _) => return array(py, whole(&self.evacuation().statuses())?),
            ("nearest", Answer::Travel(travel)) => return array(py, whole(&travel.nearest())?),
            ("deadline", _) => Measure::Deadline,
            ("needed_speed", _) => Measure::NeededSpeed,
            ("saves", _) => Measure::Saves,
            ("chance", _) => Measure::Chance,
            _ => Measure::Walk,
        };
        array(py, whole(&self.evacuation().raster(measure))?)
    }

    /// The table's columns, how many of those come before the input's own, those as text, and each row's feature. `None` without people.
    #[expect(clippy::type_complexity, reason = "it is one Python tuple")]
    fn people<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<Option<(Bound<'py, PyDict>, usize, Vec<(String, Vec<&str>)>, Vec<u32>)>> {
        let table = match &self.answer {
            Answer::Evacuation(evacuation) => PeopleTable::new(evacuation),
            Answer::Travel(travel) => PeopleTable::of_travel(travel),
        };
        let Some(table) = table else { return Ok(None) };
        let (rows, columns) = (Vec::from_iter(table.rows()), PyDict::new(py));
        for (name, reader) in table.columns().concat() {
            match reader {
                Reader::Number(number) => columns
                    .set_item(name, PyArray1::from_vec(py, collect(rows.iter().map(number))?)),
                Reader::Text(text) => columns.set_item(name, collect(rows.iter().map(text))?),
            }?;
        }
        let features = collect(rows.iter().map(|row| row.group.feature))?;
        let own = table.own_columns().into_iter().map(|(name, column)| {
            (name, features.iter().map(|&row| column.get(row as usize)).collect())
        });
        Ok(Some((columns, table.columns()[0].len(), own.collect(), features)))
    }

    /// As JSON, the header and the rows of the table of orders. `None` without any.
    fn orders(&self) -> Option<String> {
        Some(serde_json::json!(OrdersTable::new(self.evacuation())?.values()).to_string())
    }

    fn report(&self, py: Python<'_>) -> PyResult<String> {
        run_on_pool(py, self.threads, |_| match &self.answer {
            Answer::Evacuation(evacuation) => {
                Ok(sandtide_draw::report(evacuation, &self.presentation)?)
            }
            Answer::Travel(travel) => Ok(sandtide_draw::travel_report(travel, &self.presentation)?),
        })
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let mut outputs = Outputs::default();
        self.inputs.iter().for_each(|input| outputs.protect(input));
        run_on_pool(py, self.threads, |_| match &self.answer {
            Answer::Evacuation(evacuation) => {
                study::save(evacuation, &self.presentation, &folder, outputs)
            }
            Answer::Travel(travel) => {
                study::save_travel(travel, &self.presentation, &folder, outputs)
            }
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
