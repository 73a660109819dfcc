//! `sandtide._native`. The Python package has already made every array aligned, C-ordered and of the
//! working type, so this only borrows them, and runs the engine without the interpreter's lock.

mod advice;
mod arguments;
mod arrival;
mod description;
mod ground;
mod layers;
mod questions;
mod results;
mod routes;
mod run;
mod study;
mod units;

use pyo3::prelude::*;

// It serves only this module, which is linked on its own, and acts only while a command runs.
#[global_allocator]
static ALLOCATOR: sandtide_cli::Refusing = sandtide_cli::Refusing;

#[pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::arrival::{arrival, minutes_in, names_column, names_curve, to_minutes};
    #[pymodule_export]
    use crate::description::study_defaults;
    #[pymodule_export]
    use crate::ground::{
        cells_of, compass, ground_sizes, is_same_system, meters_a_minute, true_north, wraps,
    };
    #[pymodule_export]
    use crate::questions::{deadline, erode, escape, flood, solve, spread, spread_open};
    #[pymodule_export]
    use crate::results::Study;
    #[pymodule_export]
    use crate::routes::Routes;
    #[pymodule_export]
    use crate::study::{compare, evacuate, evacuate_each, travel};
    #[pymodule_export]
    use crate::units::{
        axis_role, coordinate_factor, declares_rate, degrees_in_heading, grows_downward,
        height_unit, meters_in, spacing, turn_of_heading,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const ANY_ANGLE_REACH: usize = sandtide::ANY_ANGLE_REACH;
    #[pymodule_export]
    const MAX_CELLS: usize = sandtide::MAX_CELLS;

    /// The `numpy` crate sets itself up on first use, and would panic on a Ctrl-C in the middle of it.
    #[pyfunction]
    fn set_up_numpy(py: Python<'_>) -> PyResult<()> {
        use numpy::PyArrayMethods;
        numpy::PyArray1::from_vec(py, vec![0.0]).try_readonly()?;
        Ok(())
    }

    #[pyfunction]
    fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| sandtide_cli::run(arguments))
    }
}
