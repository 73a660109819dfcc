//! Each option of a study, once: its help, its flag, its default, and its key in the summary.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{ArgAction, Args, ValueEnum};
use sandtide_geo::TimeUnit;
use serde::{Deserialize, Serialize};

use crate::description::delay::{self, Delay};
use crate::description::hazard_time::{self, HazardTime};
use crate::description::input::{Input, Source};
use crate::pace::Mode;
use crate::units::{Meters, Minutes, Speed};

/// Three walks and three runs, from the USGS Pedestrian Evacuation Analyst. Here they are true speeds
/// on the flat.
pub const SPEEDS: [Speed; 6] =
    [Speed(0.91), Speed(1.22), Speed(1.52), Speed(1.79), Speed(2.68), Speed(3.85)];

/// The hazard, and what is safe from it.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default)]
pub struct HazardOptions {
    /// When the hazard takes each cell. +inf means never
    #[arg(long, value_name = "RASTER", value_parser = file(), required = true)]
    #[serde(skip)]
    pub hazard: Option<Input>,

    /// The unit of the hazard's times [default: the one that it declares, or else min]
    #[arg(long, value_name = "s|min|h")]
    pub hazard_unit: Option<TimeUnit>,

    /// What a time of 0 means. It is needed where much of the hazard is 0, and none is +inf
    #[arg(long, value_name = "MEANING", value_enum, conflicts_with = "hazard_time")]
    pub hazard_zero: Option<Zero>,

    /// The hazard is a zone, as polygons or as the cells that are not 0, and takes all of it at this time. Or it is perimeters, with their times or dates in this column
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    #[serde(flatten, with = "hazard_time")]
    pub hazard_time: Option<HazardTime>,

    /// The hazard takes all ground within this distance of it [default: only the nodata beside it]
    #[arg(long, value_name = "METERS", allow_negative_numbers = true)]
    #[serde(rename = "hazard_buffer_m")]
    pub hazard_buffer: Option<Meters>,

    /// How long after time 0 people leave, such as 90s, 20min or 2h. Or a curve: rayleigh:START,SIGMA, lognormal:MEDIAN,SIGMA, points such as 0:0,5min:0.04,30min:1, or a CSV of them
    #[arg(long, value_name = "T", allow_hyphen_values = true, default_value_t = Self::default().delay)]
    #[serde(flatten, with = "delay")]
    pub delay: Delay,

    /// Refuges, which the hazard never takes. `spared` is the ground that it never reaches [default: spared, if that is +inf]
    #[arg(long, value_name = "PLACES", value_parser = place, allow_hyphen_values = true)]
    #[serde(skip)]
    pub safe: Vec<Input>,

    /// The least area of spared ground that counts as a refuge
    #[arg(long, value_name = "M2", default_value_t = Self::default().min_refuge)]
    #[serde(rename = "min_refuge_m2")]
    pub min_refuge: f64,

    /// Make the hazard come this much sooner
    #[arg(long, value_name = "T", allow_hyphen_values = true, default_value_t = Self::default().margin)]
    #[serde(rename = "margin_min")]
    pub margin: Minutes,

    /// The time that it takes to get up a refuge, before the hazard reaches its foot
    #[arg(long, value_name = "T", allow_hyphen_values = true, default_value_t = Self::default().climb)]
    #[serde(rename = "climb_min")]
    pub climb: Minutes,
}

impl Default for HazardOptions {
    fn default() -> Self {
        Self {
            hazard: None,
            hazard_unit: None,
            hazard_zero: None,
            hazard_time: None,
            hazard_buffer: None,
            delay: Delay::At(Minutes::ZERO),
            safe: Vec::new(),
            min_refuge: 10_000.0,
            margin: Minutes::ZERO,
            climb: Minutes::ZERO,
        }
    }
}

/// Where one can go, and how fast.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default)]
pub struct GroundOptions {
    /// Keep people on these roads: a vector file, OpenStreetMap, or a raster
    #[arg(long, value_name = "FILE", value_parser = file())]
    #[serde(skip)]
    pub roads: Option<Input>,

    /// Let people leave the roads, at this share of their speed
    #[arg(long, value_name = "FACTOR", requires = "roads")]
    pub off_road: Option<f64>,

    /// Ground that no one can enter, not even by road
    #[arg(long, value_name = "PLACES", value_parser = place, allow_hyphen_values = true)]
    #[serde(skip)]
    pub barriers: Vec<Input>,

    /// Heights, to make slopes slower
    #[arg(long, value_name = "RASTER", value_parser = file())]
    #[serde(skip)]
    pub elevation: Option<Input>,

    /// Classes of ground
    #[arg(long, value_name = "RASTER", value_parser = file(), requires = "classes")]
    #[serde(skip)]
    pub land_cover: Option<Input>,

    /// Each class with its speed factor, or a name such as developed, sand or water
    #[arg(long, value_name = "TABLE.csv", value_parser = file(), requires = "land_cover")]
    #[serde(skip)]
    pub classes: Option<Input>,

    /// The walking speed on a flat road
    #[arg(long, value_name = "M/S", default_value_t = Self::default().speed)]
    #[arg(value_parser = |text: &str| positive(text).map(Speed))]
    #[serde(rename = "speed_m_s")]
    pub speed: Speed,

    /// Everyone goes by car, or this share of them. The rest walk
    #[arg(long, value_name = "SHARE", num_args = 0..=1, default_missing_value = "1")]
    #[arg(value_parser = share, requires = "roads")]
    pub drive: Option<f64>,

    /// The people in each car
    #[arg(long, value_name = "PEOPLE", default_value_t = Self::default().per_car)]
    #[arg(value_parser = positive, requires = "drive")]
    pub per_car: f64,

    /// Each class of road with its speed, under a heading such as `speed (km/h)`, and optionally a lane's `capacity` in cars an hour and the walkers' `width`
    #[arg(long, value_name = "TABLE.csv", value_parser = file(), requires = "roads")]
    #[serde(skip)]
    pub road_speeds: Option<Input>,

    /// The roads' column that holds those classes [default: highway]
    #[arg(long, value_name = "NAME", requires = "road_speeds")]
    pub road_column: Option<String>,

    /// The rule for diagonal steps
    #[arg(long, value_name = "RULE", value_enum, default_value_t = Self::default().corners)]
    pub corners: Corners,

    /// The grid's cell size [default: the finest raster's, at most 10 with vector roads or barriers]. It is needed for a bare matrix
    #[arg(long, value_name = "METERS", value_parser = |text: &str| positive(text).map(Meters))]
    #[serde(rename = "asked_cell_size_m")]
    pub cell_size: Option<Meters>,

    /// How far a person or a refuge may be from walkable ground
    #[arg(long, value_name = "METERS", default_value_t = Self::default().snap)]
    #[serde(rename = "snap_m")]
    pub snap: Meters,
}

impl Default for GroundOptions {
    fn default() -> Self {
        Self {
            roads: None,
            off_road: None,
            barriers: Vec::new(),
            elevation: None,
            land_cover: None,
            classes: None,
            speed: SPEEDS[1],
            drive: None,
            per_car: 2.0,
            road_speeds: None,
            road_column: None,
            corners: Corners::OneOpen,
            cell_size: None,
            snap: Meters(500.0),
        }
    }
}

impl GroundOptions {
    /// Those in which anyone travels. The rasters are for the first.
    pub fn modes(&self) -> &'static [Mode] {
        match self.drive {
            None | Some(0.0) => &[Mode::Foot],
            Some(1.0) => &[Mode::Car],
            Some(_) => &[Mode::Foot, Mode::Car],
        }
    }

    /// Of all people.
    pub fn share_of(&self, mode: Mode) -> f64 {
        let by_car = self.drive.unwrap_or(0.0);
        if mode == Mode::Car { by_car } else { 1.0 - by_car }
    }

    /// The people in a car, or in one walker.
    pub fn people_in_one(&self, mode: Mode) -> f64 {
        if mode == Mode::Car { self.per_car } else { 1.0 }
    }
}

/// Who is where.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[serde(default)]
pub struct PeopleOptions {
    /// Points or polygons, each one person or with a column of counts, or a raster of counts
    #[arg(long, value_name = "FILE", value_parser = file())]
    #[serde(skip)]
    pub people: Option<Input>,

    /// The column that counts them, or `none` for one each [default: one named people, population or count]
    #[arg(long, value_name = "NAME", requires = "people")]
    pub people_column: Option<String>,

    /// Whether only their places matter, as for the start of an escape.
    #[arg(skip)]
    #[serde(skip)]
    pub are_uncounted: bool,
}

/// What an evacuation is asked, besides who gets out.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[serde(default)]
pub struct PlanOptions {
    /// The people's column with their own delays. A blank is --delay
    #[arg(long, value_name = "NAME", requires = "people")]
    pub delay_column: Option<String>,

    /// The people's column with their own speeds, in its heading's unit or else m/s. A blank is --speed
    #[arg(long, value_name = "NAME", requires = "people")]
    pub speed_column: Option<String>,

    /// The standard deviation of walking speeds around --speed
    #[arg(long, value_name = "M/S", requires = "people")]
    #[serde(rename = "speed_sd_m_s")]
    pub speed_sd: Option<f64>,

    /// Find who should leave when and by which way, and how many no plan can save
    #[arg(long, requires_all = ["people", "roads"])]
    pub orders: bool,

    /// Study many hazards: a table with `name`, `hazard`, `weight` or a yearly `rate`, and optionally `barriers` and `delay`
    #[arg(long, value_name = "TABLE.csv", value_parser = file(), requires = "people")]
    #[serde(skip)]
    pub scenarios: Option<Input>,

    /// Find the best sites for this many new refuges
    #[arg(long, value_name = "K", requires = "people")]
    pub add_refuges: Option<usize>,

    /// Choose those sites among these places [default: all walkable ground]
    #[arg(long, value_name = "PLACES", value_parser = place, allow_hyphen_values = true)]
    #[arg(requires = "add_refuges")]
    #[serde(skip)]
    pub candidates: Vec<Input>,

    /// The refuges' column with the people that each holds, or `none`. A blank is no limit [default: capacity]
    #[arg(long, value_name = "NAME", requires_all = ["people", "safe"])]
    pub capacity_column: Option<String>,

    /// Leave out the refuge of this name. One that has no name goes by its number
    #[arg(long, value_name = "NAME", requires = "safe", allow_hyphen_values = true)]
    pub without_refuge: Vec<String>,

    /// Count the trapped with each of a file's features as a barrier, or with `roads`, without each road
    #[arg(long, value_name = "FILE|roads", requires = "people")]
    #[arg(value_parser = PathBufValueParser::new().map(file_or_roads))]
    #[serde(skip)]
    pub closures: Option<Input>,

    /// Count the people and the trapped in each of these polygons
    #[arg(long, value_name = "FILE", value_parser = file(), requires = "people")]
    #[serde(skip)]
    pub zones: Option<Input>,
}

/// What travel times are asked, where there is no hazard.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default)]
pub struct TravelOptions {
    /// Where people go, such as clinics
    #[arg(long, value_name = "PLACES", value_parser = place, allow_hyphen_values = true, required = true)]
    #[serde(skip)]
    pub to: Vec<Input>,

    /// Count the people and the ground within each of these times
    #[arg(long, value_name = "T,T,...", value_delimiter = ',', default_values_t = Self::default().bands)]
    #[serde(rename = "bands_min")]
    pub bands: Vec<Minutes>,
}

impl Default for TravelOptions {
    fn default() -> Self {
        Self { to: Vec::new(), bands: [15.0, 30.0, 60.0].map(Minutes).into() }
    }
}

/// What a report shows besides the study itself.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[serde(default)]
pub struct ReportOptions {
    /// The report's heading
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,

    /// Whom the report credits for the data or the study
    #[arg(long, value_name = "TEXT")]
    pub credit: Option<String>,

    /// A georeferenced photograph or map, to put beneath the report's: any raster, or a JPEG
    // Python may give a raster for each band.
    #[arg(long, value_name = "RASTER", value_parser = file(), action = ArgAction::Set)]
    #[serde(skip)]
    pub basemap: Vec<Input>,

    /// Show single homes in the report, which is then not fit to send on [default: only groups of 10 or more]
    #[arg(long)]
    pub show_homes: bool,
}

/// How files are read. Every command that reads maps has flags for these.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadingOptions {
    /// Of rasters that have several, from 1.
    pub band: Option<NonZeroUsize>,
    /// Of NetCDF files that have several.
    pub variable: Option<String>,
    /// The system of the inputs that lack one.
    #[serde(rename = "assumed_crs")]
    pub crs: Option<String>,
}

/// What a time of 0 in a hazard means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Zero {
    /// The hazard never takes that ground
    Never,
    /// It is there from the start
    Start,
}

/// The rule for diagonal steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Corners {
    /// A diagonal step needs one of the two cells that it passes to be open
    OneOpen,
    /// It needs both
    BothOpen,
    /// It needs neither, as in scikit-image and GRASS
    Any,
}

impl From<Corners> for sandtide::Corners {
    fn from(rule: Corners) -> Self {
        match rule {
            Corners::OneOpen => Self::OneOpen,
            Corners::BothOpen => Self::BothOpen,
            Corners::Any => Self::Any,
        }
    }
}

fn file() -> impl TypedValueParser<Value = Input> {
    PathBufValueParser::new().map(Input::from)
}

fn place(text: &str) -> sandtide_geo::Result<Input> {
    text.parse::<Source>().map(Input::from)
}

fn file_or_roads(path: PathBuf) -> Input {
    if path.as_os_str() == "roads" { Source::Roads.into() } else { path.into() }
}

/// From 0 to 1, or a percentage with its sign.
fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a share such as 0.5 or 50%")
}

/// Parses a flag's number, which must be above 0.
pub fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|&number: &f64| number > 0.0 && number.is_finite());
    number.ok_or("expected a number above 0")
}
