//! The engine's routes, kept for Python to ask about.

use numpy::ndarray::ArrayView2;
use numpy::{Element, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sandtide::{Grid, Real, Route, RouteLinks, Shape};

use crate::arguments::{array, collect, grid, is_single};
use crate::run::raise;

/// Cells and times.
pub type RouteArrays<'py> = (Bound<'py, PyAny>, Bound<'py, PyArray1<f64>>);

pub fn route_arrays(py: Python<'_>, route: Route) -> PyResult<RouteArrays<'_>> {
    let coordinate =
        |at: sandtide::Cell| [route.cells[at.row].row, route.cells[at.row].col][at.col] as isize;
    let pairs = Shape::new(route.cells.len(), 2).and_then(|shape| Grid::from_fn(shape, coordinate));
    Ok((array(py, pairs.map_err(raise)?)?, PyArray1::from_vec(py, route.times)))
}

/// The fields of [`RouteLinks`].
type Stored<'py> =
    (Bound<'py, PyAny>, Bound<'py, PyArray1<u32>>, bool, bool, Option<Bound<'py, PyAny>>);

enum Precision {
    Double(sandtide::Routes<f64>),
    Single(sandtide::Routes<f32>),
}

#[pyclass(frozen, module = "sandtide._native")]
pub struct Routes(Precision);

impl From<sandtide::Routes<f64>> for Routes {
    fn from(routes: sandtide::Routes<f64>) -> Self {
        Self(Precision::Double(routes))
    }
}

impl From<sandtide::Routes<f32>> for Routes {
    fn from(routes: sandtide::Routes<f32>) -> Self {
        Self(Precision::Single(routes))
    }
}

macro_rules! either {
    ($precision:expr, $routes:ident => $body:expr) => {
        match $precision {
            Precision::Double($routes) => $body,
            Precision::Single($routes) => $body,
        }
    };
}

#[pymethods]
impl Routes {
    /// Restores routes from their `times` and `links`, which it checks.
    #[new]
    fn new(
        times: &Bound<'_, PyAny>,
        links: PyReadonlyArray2<'_, u8>,
        origins: PyReadonlyArray1<'_, u32>,
        is_inward: bool,
        wraps: bool,
        costs: Option<PyReadonlyArray2<'_, f32>>,
    ) -> PyResult<Self> {
        let (origins, []) = origins.as_slice()?.as_chunks() else { return Err(damaged()) };
        let stored = RouteLinks {
            links: grid(&links)?,
            origins,
            is_inward,
            wraps,
            costs: costs.as_ref().map(grid).transpose()?,
        };
        if is_single(times) {
            restore::<f32>(&times.extract()?, stored).map(Self::from)
        } else {
            restore::<f64>(&times.extract()?, stored).map(Self::from)
        }
    }

    /// The arguments of `new` that follow the times.
    fn links<'py>(&self, py: Python<'py>) -> PyResult<Stored<'py>> {
        let stored = either!(&self.0, routes => routes.links());
        let links = array(py, stored.links.map(|&link| link).map_err(raise)?)?;
        let origins = collect(stored.origins.as_flattened().iter().copied())?;
        let costs = stored
            .costs
            .map(|costs| array(py, costs.map(|&cost| cost).map_err(raise)?))
            .transpose()?;
        Ok((links, PyArray1::from_vec(py, origins), stored.is_inward, stored.wraps, costs))
    }

    /// A read-only view of the field.
    fn times<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        either!(&this.get().0, routes => lend(&routes.field().times, this))
    }

    fn route<'py>(
        &self,
        py: Python<'py>,
        cell: (usize, usize),
    ) -> PyResult<Option<RouteArrays<'py>>> {
        let route = either!(&self.0, routes => routes.route(cell.into())).map_err(raise)?;
        route.map(|route| route_arrays(py, route)).transpose()
    }

    fn nearest<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let nearest =
            py.detach(|| either!(&self.0, routes => routes.nearest_as(-1, |place| place as isize)));
        array(py, nearest.map_err(raise)?)
    }
}

fn restore<F: Element + Real>(
    times: &PyReadonlyArray2<'_, F>,
    stored: RouteLinks<'_>,
) -> PyResult<sandtide::Routes<F>> {
    sandtide::Routes::from_links(grid(times)?, stored).map_err(raise)?.ok_or_else(damaged)
}

fn damaged() -> PyErr {
    PyValueError::new_err("the stored routes are damaged: their links do not lead to their places")
}

fn lend<'py, F: Element>(
    times: &Grid<F>,
    owner: &Bound<'py, Routes>,
) -> PyResult<Bound<'py, PyAny>> {
    let shape = (times.shape().rows(), times.shape().cols());
    let view = ArrayView2::from_shape(shape, times.values()).expect("a grid fills its shape");
    // SAFETY: the array keeps `owner` alive, and a frozen class never moves or changes its grid.
    let lent = unsafe { PyArray2::borrow_from_array(&view, owner.clone().into_any()) };
    lent.getattr("flags")?.setattr("writeable", false)?;
    Ok(lent.into_any())
}
