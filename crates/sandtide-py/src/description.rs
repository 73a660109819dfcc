//! A study's description from Python's values. It knows no option by name.

use std::collections::BTreeMap;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyList, PyString};
use sandtide_formats::Options;
use sandtide_study::{Description, Input, ReadingOptions, Source};
use serde_json::{Map, Number, Value};

use crate::advice::refuse;
use crate::layers::{crs, source};

/// `sandtide._description.Request`.
#[derive(FromPyObject)]
pub struct Request<'py> {
    settings: BTreeMap<String, Bound<'py, PyAny>>,
    /// `None` among them stands for the study's own roads.
    inputs: BTreeMap<String, Vec<Option<Bound<'py, PyAny>>>>,
}

/// As JSON, the settings that the command's flags default to.
#[pyfunction]
pub fn study_defaults() -> String {
    Value::Object(Description::default().to_json()).to_string()
}

impl Request<'_> {
    /// With how its files are to be read.
    pub fn describe(&self) -> PyResult<(Description, Options)> {
        let mut settings = Map::new();
        for (key, value) in &self.settings {
            settings.insert(key.clone(), setting(key, value)?);
        }
        let mut description = Description::from_json(&settings).map_err(refuse)?;
        let ReadingOptions { band, variable, crs: system } = description.reading.clone();
        let system = system.as_deref().map(crs).transpose()?;
        for (key, values) in &self.inputs {
            let mut inputs = Vec::new();
            for value in values {
                let given =
                    value.as_ref().map(|value| source(value, system.as_ref())).transpose()?;
                inputs.push(Input::from(given.unwrap_or(Source::Roads)));
            }
            description.set_inputs(key, inputs).map_err(refuse)?;
        }
        let budget = sandtide_files::budget();
        Ok((description, Options { band: band.map(usize::from), variable, crs: system, budget }))
    }
}

/// By way of JSON's text, a number could lose its last bit.
fn setting(key: &str, value: &Bound<'_, PyAny>) -> PyResult<Value> {
    if value.is_instance_of::<PyString>() {
        return value.extract::<String>().map(Value::from);
    }
    if value.is_instance_of::<PyBool>() {
        return value.extract::<bool>().map(Value::from);
    }
    if value.is_instance_of::<PyInt>() {
        return value.extract::<u64>().map(Value::from);
    }
    if let Ok(list) = value.cast::<PyList>() {
        return list.iter().map(|item| setting(key, &item)).collect();
    }
    let number: f64 = value.extract()?;
    let finite = Number::from_f64(number).map(Value::Number);
    finite.ok_or_else(|| PyValueError::new_err(format!("{key} cannot be {number}")))
}
