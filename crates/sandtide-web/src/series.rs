//! A series of depths as the hazard, by way of the raster that `sandtide arrival` would write.

use std::io::Cursor;
use std::sync::Arc;

use clap::Parser;
use sandtide_files::{Held, Inputs};
use sandtide_flags::{MapOptions, SeriesFlags, advice};
use sandtide_formats::encode;
use sandtide_geo::{Raster, Statistics};

use crate::refusal::Result;
use crate::study::BUDGET;

/// `scenario.ts` gives it as the hazard.
pub const OUTPUT: &str = "arrival-from-depths.tif";

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Flags {
    #[command(flatten)]
    series: SeriesFlags,
    #[command(flatten)]
    map: MapOptions,
}

pub struct Series {
    /// What follows `sandtide arrival`.
    pub words: Vec<String>,
    pub tiff: Arc<Vec<u8>>,
    pub notes: Vec<String>,
}

impl Series {
    pub fn read(words: &[String], files: &Held) -> Result<Self> {
        let Flags { series, map } = Flags::try_parse_from(words)?;
        let inputs = &mut Inputs::in_memory(map.reading(BUDGET), files.clone());
        let mut notes = Vec::new();
        let Raster { frame, values, metadata } = series.arrival(inputs, &mut notes)?.raster;
        let mut tiff = Cursor::new(Vec::new());
        encode::tiff(&mut tiff, &frame, &values, Statistics::of(values.values()), metadata.limit)
            .map_err(sandtide_files::Error::from)?;
        Ok(Self {
            words: words.into(),
            tiff: tiff.into_inner().into(),
            notes: advice::lines(&notes).collect(),
        })
    }
}
