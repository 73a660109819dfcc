//! Python's arguments in the engine's terms, and grids on their way back.
//!
//! An argument with two forms is told apart by looking. A derived enum would try one form and drop
//! the error, and a pending Ctrl-C with it.

use numpy::{
    Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sandtide::unit::Mask;
use sandtide::{
    Cell, CellSize, Connectivity, Corners, Engine, Error, Extent, Grid, GridRef, Ground, Places,
    Real, Shape,
};

use crate::run::raise;

pub fn grid<'a, T: Element>(array: &'a PyReadonlyArray2<'_, T>) -> PyResult<GridRef<'a, T>> {
    // A Fortran-ordered array would give its slice too, column by column.
    if !array.is_c_contiguous() {
        return Err(PyValueError::new_err("the array is not in C order"));
    }
    let shape = Shape::new(array.shape()[0], array.shape()[1]).map_err(raise)?;
    GridRef::new(shape, array.as_slice()?).map_err(raise)
}

pub fn is_single(array: &Bound<'_, PyAny>) -> bool {
    array.is_instance_of::<PyArray2<f32>>()
}

/// Hands the grid's memory over to NumPy.
pub fn array<T: Element>(py: Python<'_>, grid: Grid<T>) -> PyResult<Bound<'_, PyAny>> {
    let shape = [grid.shape().rows(), grid.shape().cols()];
    Ok(PyArray1::from_vec(py, grid.into_values()).reshape(shape)?.into_any())
}

/// Raises `MemoryError` where `Iterator::collect` would abort.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> PyResult<Vec<T>> {
    let (mut values, bytes) = (Vec::new(), items.len().saturating_mul(size_of::<T>()));
    values.try_reserve_exact(items.len()).map_err(|_| raise(Error::OutOfMemory { bytes }))?;
    values.extend(items);
    Ok(values)
}

/// The mask of bytes that `sandtide._arrays.flags` has made, so that each is 0 or 1.
pub fn mask(flags: GridRef<'_, u8>, engine: &Engine) -> sandtide::Result<Mask> {
    let values = bytemuck::checked::cast_slice::<u8, bool>(flags.values());
    Mask::from_grid(GridRef::new(flags.shape(), values)?, engine)
}

pub fn connectivity(neighbors: u8) -> Connectivity {
    if neighbors == 4 { Connectivity::Four } else { Connectivity::Eight }
}

pub fn corners(name: &str) -> Corners {
    match name {
        "any" => Corners::Any,
        "both-open" => Corners::BothOpen,
        _ => Corners::OneOpen,
    }
}

pub enum PlacesArgument<'py> {
    Flags(PyReadonlyArray2<'py, u8>),
    Pairs(PyReadonlyArray2<'py, usize>),
}

impl<'py> FromPyObject<'_, 'py> for PlacesArgument<'py> {
    type Error = PyErr;

    fn extract(places: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let is_flags = places.is_instance_of::<PyArray2<u8>>();
        Ok(if is_flags { Self::Flags(places.extract()?) } else { Self::Pairs(places.extract()?) })
    }
}

pub enum OwnedPlaces {
    List(Vec<Cell>),
    Mask(Mask),
}

impl PlacesArgument<'_> {
    pub fn to_owned(&self) -> PyResult<OwnedPlaces> {
        match self {
            Self::Flags(flags) => {
                mask(grid(flags)?, &Engine::default()).map(OwnedPlaces::Mask).map_err(raise)
            }
            Self::Pairs(pairs) => {
                let pairs = pairs.as_array();
                let cells = pairs.outer_iter().map(|pair| Cell::new(pair[0], pair[1]));
                collect(cells).map(OwnedPlaces::List)
            }
        }
    }
}

impl OwnedPlaces {
    pub fn view(&self) -> Places<'_> {
        match self {
            Self::List(cells) => Places::List(cells),
            Self::Mask(mask) => Places::Mask(mask),
        }
    }
}

pub enum ExtentArgument<'py> {
    ByRow(PyReadonlyArray1<'py, f64>),
    Uniform(f64),
}

impl<'py> FromPyObject<'_, 'py> for ExtentArgument<'py> {
    type Error = PyErr;

    fn extract(extent: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let is_array = extent.is_instance_of::<PyArray1<f64>>();
        Ok(if is_array { Self::ByRow(extent.extract()?) } else { Self::Uniform(extent.extract()?) })
    }
}

impl ExtentArgument<'_> {
    fn view(&self) -> PyResult<Extent<'_>> {
        Ok(match self {
            Self::ByRow(extents) => Extent::ByRow(extents.as_slice()?),
            Self::Uniform(extent) => Extent::Uniform(*extent),
        })
    }
}

/// `sandtide._arguments.CellSize`.
#[derive(FromPyObject)]
pub struct CellSizeArgument<'py>(ExtentArgument<'py>, ExtentArgument<'py>, bool);

impl CellSizeArgument<'_> {
    pub fn view(&self) -> PyResult<CellSize<'_>> {
        Ok(CellSize { height: self.0.view()?, width: self.1.view()? })
    }

    pub fn wraps(&self) -> bool {
        self.2
    }
}

/// The attributes of `sandtide._arguments.Ground`.
#[derive(FromPyObject)]
pub struct GroundArgument<'py, F: Element> {
    cost: PyReadonlyArray2<'py, F>,
    elevation: Option<PyReadonlyArray2<'py, F>>,
    cell_size: CellSizeArgument<'py>,
    connectivity: u8,
    corners: String,
}

impl<F: Element + Real> GroundArgument<'_, F> {
    pub fn view(&self) -> PyResult<Ground<'_, F>> {
        Ok(Ground::new(grid(&self.cost)?)
            .elevation(self.elevation.as_ref().map(grid).transpose()?)
            .cell_size(self.cell_size.view()?)
            .wraps(self.cell_size.wraps())
            .connectivity(connectivity(self.connectivity))
            .corners(corners(&self.corners)))
    }
}

/// Rows of (row, column), and the time known at each. Given only for a window on a larger grid.
#[derive(FromPyObject)]
pub struct KnownArgument<'py, F: Element>(PyReadonlyArray2<'py, usize>, PyReadonlyArray1<'py, F>);

impl<F: Element + Real> KnownArgument<'_, F> {
    pub fn to_vec(&self) -> PyResult<Vec<(Cell, F)>> {
        let (pairs, times) = (self.0.as_array(), self.1.as_array());
        let known = pairs.outer_iter().zip(times);
        collect(known.map(|(pair, &time)| (Cell::new(pair[0], pair[1]), time)))
    }
}
