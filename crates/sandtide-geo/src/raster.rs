//! Values on a grid.

use sandtide::{Cell, Grid, Real, Shape};

use crate::{Crs, Error, Frame, Note, Notes, Result, Unit, Vertical, height_unit};

/// The type of a raster's values in memory: `f64` or `f32`.
pub trait Sample: Real + Into<f64> {
    /// NaN.
    const NODATA: Self;

    /// The nearest value of this type.
    fn narrow(value: f64) -> Self;

    /// Whether it is NaN.
    fn is_nodata(self) -> bool {
        self.into().is_nan()
    }
}

impl Sample for f64 {
    const NODATA: Self = f64::NAN;

    fn narrow(value: f64) -> Self {
        value
    }
}

impl Sample for f32 {
    const NODATA: Self = f32::NAN;

    fn narrow(value: f64) -> Self {
        value as f32
    }
}

/// One band of values on a grid. NaN is nodata.
#[derive(Clone, Debug)]
pub struct Raster<F> {
    /// Where it lies.
    pub frame: Frame,
    /// With any scale and offset applied.
    pub values: Grid<F>,
    /// What its source says of the values.
    pub metadata: Metadata,
}

/// What a raster's source says of its values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// They were stored in single precision.
    pub is_single: bool,
    /// Their unit, as it is spelled there.
    pub unit: Option<String>,
    /// What it calls them: their standard name, their long name and their description. It may be empty.
    pub title: String,
    /// What they have been multiplied by, as the source asks.
    pub scale: Option<f64>,
    /// They are the times of a spread that was stopped at this one.
    pub limit: Option<f64>,
    /// What they measure, if they are lengths.
    pub vertical: Vertical,
}

/// A grid that is read a piece of a row at a time, so that it need not be held whole.
pub trait Rows<T>: Sync {
    /// Its rows and columns.
    fn shape(&self) -> Shape;

    /// Fills `values` with the cells from `first` on, which must all be in its row.
    fn read(&self, first: Cell, values: &mut [T]);
}

impl<T: Copy + Sync> Rows<T> for Grid<T> {
    fn shape(&self) -> Shape {
        Grid::shape(self)
    }

    fn read(&self, first: Cell, values: &mut [T]) {
        values.copy_from_slice(&self.view().row(first.row)[first.col..][..values.len()]);
    }
}

impl<F> Raster<F> {
    /// Panics unless the two have one shape.
    pub fn new(frame: Frame, values: Grid<F>) -> Self {
        assert_eq!(frame.shape, values.shape());
        Self { frame, values, metadata: Metadata::default() }
    }

    /// A matrix that lies nowhere.
    pub fn bare(values: Grid<F>) -> Self {
        Self::new(Frame::bare(values.shape()), values)
    }
}

impl<F: Sample> Raster<F> {
    /// The values as heights in meters. They are converted if the band or its system declares another unit,
    /// and turned over if they are depths.
    pub fn into_meters(mut self, notes: &mut dyn Notes) -> Result<Self> {
        let layer = self.frame.name.clone();
        let crs = self.frame.crs.as_ref();
        let Metadata { unit, scale, .. } = &self.metadata;
        match height_unit(&layer, unit.as_deref(), crs.and_then(Crs::height_unit), *scale)? {
            Some(1.0) => {}
            Some(meters) => {
                let convert = |height: &mut F| *height = F::narrow((*height).into() * meters);
                self.values.values_mut().iter_mut().for_each(convert);
                notes.add(Note::HeightsConverted { layer, meters });
            }
            None if crs.is_some_and(|crs| matches!(crs.unit(), Unit::Meters(0.3..0.31))) => {
                return Err(Error::HeightsMayBeFeet { layer });
            }
            None => {}
        }
        if std::mem::take(&mut self.metadata.vertical) == Vertical::Down {
            for value in self.values.values_mut() {
                *value = F::narrow(0.0 - (*value).into());
            }
        }
        self.metadata.unit = Some("m".into());
        Ok(self)
    }
}
