//! Flags that several commands share.

use std::num::NonZeroUsize;

use clap::ValueEnum;
use sandtide::Engine;
use sandtide_files::Source;
use sandtide_formats::Options;
use sandtide_geo::{Budget, Crs};

pub const PLACES_HELP: &str = "PLACES are X,Y in the raster's system, lonlat:LON,LAT, cell:ROW,COL, edge, \
    nodata, below:HEIGHT in the elevation, or a file: a raster, GeoJSON, a shapefile, a GeoPackage as \
    FILE or FILE:LAYER, KML, a zip of one, or a CSV of points. Their flags can be repeated.";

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

#[derive(Clone, Copy, ValueEnum)]
pub enum Corners {
    /// A diagonal step needs one of the two cells that it passes to be open
    OneOpen,
    /// It needs both
    BothOpen,
    /// It needs neither, as in scikit-image and GRASS
    Any,
}

impl From<Corners> for sandtide::Corners {
    fn from(flag: Corners) -> Self {
        match flag {
            Corners::OneOpen => Self::OneOpen,
            Corners::BothOpen => Self::BothOpen,
            Corners::Any => Self::Any,
        }
    }
}

/// One of the PLACES. They may start with a minus, so a flag that lacks its value swallows the next flag.
pub fn place(text: &str) -> Result<Source, sandtide_geo::Error> {
    const FORMS: &str = "X,Y, lonlat:LON,LAT, cell:ROW,COL, below:HEIGHT, edge, nodata or a file";
    if text.starts_with("--") { Err(sandtide_geo::Error::BadPlace(FORMS)) } else { text.parse() }
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&number: &f64| number > 0.0 && number.is_finite())
        .ok_or("expected a number above 0")
}
