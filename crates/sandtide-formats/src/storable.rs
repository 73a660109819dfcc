//! The precisions in which rasters are read and written.

use std::path::Path;

use sandtide_geo::{Frame, Raster, Rows, Sample, Statistics};

use crate::encode::{self, Sink};
use crate::{Decoder, Result};

/// `f32` or `f64`.
pub trait Storable: Sample + npyz::AutoSerialize + tiff_writer::TiffWriteSample {
    #[doc(hidden)]
    fn codec() -> &'static Codec<Self>;
}

type WriteTiff<F> = fn(&mut dyn Sink, &Frame, &dyn Rows<F>, Statistics, Option<f64>) -> Result<()>;

/// As a `static`, this has the readers and the writer compiled here, and not in each crate that calls them.
pub struct Codec<F> {
    pub(crate) read: fn(&mut Decoder<'_>, &Path) -> Result<Raster<F>>,
    pub(crate) write_tiff: WriteTiff<F>,
}

impl<F: Storable> Codec<F> {
    const fn new() -> Self {
        Self { read: |decoder, path| decoder.read_raster(path), write_tiff: encode::write_floats }
    }
}

impl Storable for f32 {
    fn codec() -> &'static Codec<Self> {
        static SINGLE: Codec<f32> = Codec::new();
        &SINGLE
    }
}

impl Storable for f64 {
    fn codec() -> &'static Codec<Self> {
        static DOUBLE: Codec<f64> = Codec::new();
        &DOUBLE
    }
}
