//! Flags that several commands share.

use std::num::NonZeroUsize;

use clap::ValueEnum;
use sandtide::Engine;
use sandtide_formats::Options;
use sandtide_geo::{Budget, Crs};

pub const PLACES_HELP: &str = "PLACES are X,Y in the raster's system, lonlat:LON,LAT, cell:ROW,COL, edge, \
    nodata, below:HEIGHT in the elevation, or a file: a raster, GeoJSON, a shapefile, a GeoPackage as \
    FILE or FILE:LAYER, KML, a zip of one, or a CSV or workbook of points, as FILE or \
    FILE:X,Y. Their flags can be repeated.";

#[derive(clap::Args)]
pub struct Threads {
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

impl Threads {
    pub fn engine(&self) -> Engine {
        Engine::default().threads(self.threads)
    }
}

/// For every command that reads rasters.
#[derive(clap::Args)]
pub struct MapOptions {
    /// The band to read from rasters that have several, from 1 [default: 1]
    #[arg(long, value_name = "N")]
    pub band: Option<NonZeroUsize>,
    /// The variable to read from NetCDF files that have several
    #[arg(long, value_name = "NAME")]
    pub variable: Option<String>,
    /// The coordinate system of the inputs that lack one
    #[arg(long, value_name = "EPSG:N")]
    pub crs: Option<Crs>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub threads: Threads,
}

impl MapOptions {
    /// For a command that reads only what sandtide wrote.
    pub fn plain(json: bool, threads: Threads) -> Self {
        Self { band: None, variable: None, crs: None, json, threads }
    }

    pub fn reading(&self, budget: Budget) -> Options {
        let (variable, crs) = (self.variable.clone(), self.crs.clone());
        Options { band: self.band.map(usize::from), variable, crs, budget }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Connectivity {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

impl From<Connectivity> for sandtide::Connectivity {
    fn from(flag: Connectivity) -> Self {
        match flag {
            Connectivity::Four => Self::Four,
            Connectivity::Eight => Self::Eight,
        }
    }
}
