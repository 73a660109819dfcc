//! What `evacuate`, `escape` and `travel` share.

use std::path::PathBuf;

use sandtide_draw::words::corners_name;
use sandtide_draw::{Basemap, Presentation};
use sandtide_files::study::{ClassSource, Request};
use sandtide_files::{Note, Source};
use sandtide_geo::{TimeUnit, parse_duration};
use sandtide_study::{Departure, Settings};

use crate::advice;
use crate::options::{Corners, place, positive};

#[derive(clap::Args)]
pub struct StudyOptions {
    /// When the hazard takes each cell. +inf and nodata mean never
    #[arg(long, value_name = "RASTER")]
    hazard: PathBuf,
    /// The unit of the hazard's times
    #[arg(long, value_name = "s|min|h", default_value = Settings::default().hazard_unit.symbol())]
    hazard_unit: TimeUnit,
    /// The hazard is a zone, as polygons or as the cells that are not 0, and takes all of it at this time
    #[arg(long, value_name = "T", value_parser = parse_duration, allow_hyphen_values = true, conflicts_with = "hazard_unit")]
    hazard_time: Option<f64>,
    /// The hazard takes all ground within this distance of it, such as a road through a fire
    #[arg(long, value_name = "METERS", default_value_t = Settings::default().hazard_buffer, allow_negative_numbers = true)]
    hazard_buffer: f64,
    /// How long after time 0 people leave, such as 90s, 20min or 2h
    #[arg(long, value_name = "T", default_value_t = Departure::default().delay, value_parser = parse_duration, allow_hyphen_values = true)]
    delay: f64,
    /// Refuges, which the hazard never takes. Without any, they are `spared`: the ground that it never reaches
    #[arg(long, value_name = "PLACES", value_parser = place, allow_hyphen_values = true)]
    safe: Vec<Source>,
    /// The least area of spared ground that counts as a refuge
    #[arg(long, value_name = "M2", default_value_t = Settings::default().min_refuge)]
    min_refuge: f64,
    /// Make the hazard come this much sooner
    #[arg(long, value_name = "T", default_value_t = Settings::default().margin, value_parser = parse_duration, allow_hyphen_values = true)]
    margin: f64,
    /// The time that it takes to get up a refuge, before the hazard reaches its foot
    #[arg(long, value_name = "T", default_value_t = Settings::default().climb, value_parser = parse_duration, allow_hyphen_values = true)]
    climb: f64,
    #[command(flatten)]
    ground: GroundOptions,
}

#[derive(clap::Args)]
pub struct GroundOptions {
    /// Keep people on these roads: a vector file, OpenStreetMap, or a raster
    #[arg(long, value_name = "FILE")]
    roads: Option<PathBuf>,
    /// Let people leave the roads, at this share of their speed
    #[arg(long, value_name = "FACTOR", requires = "roads")]
    off_road: Option<f64>,
    /// Ground that no one can enter, not even by road
    #[arg(long, value_name = "PLACES", value_parser = place, allow_hyphen_values = true)]
    barriers: Vec<Source>,
    /// Heights, to make slopes slower
    #[arg(long, value_name = "RASTER")]
    elevation: Option<PathBuf>,
    /// Classes of ground
    #[arg(long, value_name = "RASTER", requires = "classes")]
    land_cover: Option<PathBuf>,
    /// Each class with its speed factor, or a name such as developed, sand or water
    #[arg(long, value_name = "TABLE.csv", requires = "land_cover")]
    classes: Option<PathBuf>,
    /// The walking speed on a flat road
    #[arg(long, value_name = "M/S", default_value_t = Departure::default().speed, value_parser = positive)]
    pub speed: f64,
    /// The rule for diagonal steps
    #[arg(long, value_name = "RULE", default_value = corners_name(Settings::default().corners))]
    corners: Corners,
    /// The grid's cell size [default: the finest raster's, at most 10 with vector roads or barriers]
    #[arg(long, value_name = "METERS", value_parser = positive)]
    cell_size: Option<f64>,
    /// How far a person or a refuge may be moved to reach walkable ground
    #[arg(long, value_name = "METERS", default_value_t = Settings::default().snap)]
    snap: f64,
}

/// For the commands that count people, and write a folder.
#[derive(clap::Args)]
pub struct ResultOptions {
    /// Points or polygons, each one person or with a column of counts, or a raster of counts
    #[arg(long, value_name = "FILE")]
    people: Option<PathBuf>,
    /// The column that counts them [default: one named people, population or count]
    #[arg(long, value_name = "NAME", requires = "people")]
    people_column: Option<String>,
    /// The report's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Whom the report credits for the data or the study
    #[arg(long, value_name = "TEXT")]
    credit: Option<String>,
    /// A georeferenced photograph or map, to put beneath the report's: any raster, or a JPEG
    #[arg(long, value_name = "RASTER")]
    basemap: Option<PathBuf>,
    /// The folder for the results
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
}

pub fn file(path: &Option<PathBuf>) -> Option<Source> {
    path.clone().map(Source::File)
}

impl StudyOptions {
    pub fn departure(&self) -> Departure {
        Departure { delay: self.delay, speed: self.ground.speed }
    }

    pub fn request(&self) -> (Request, Settings) {
        let (request, settings) = self.ground.request();
        let settings = Settings {
            hazard_unit: self.hazard_unit,
            hazard_time: self.hazard_time,
            hazard_buffer: self.hazard_buffer,
            margin: self.margin,
            min_refuge: self.min_refuge,
            climb: self.climb,
            ..settings
        };
        (
            Request {
                hazard: Some(Source::File(self.hazard.clone())),
                safe: self.safe.clone(),
                ..request
            },
            settings,
        )
    }
}

impl GroundOptions {
    pub fn request(&self) -> (Request, Settings) {
        let request = Request {
            roads: file(&self.roads),
            barriers: self.barriers.clone(),
            land_cover: file(&self.land_cover).zip(self.classes.clone().map(ClassSource::File)),
            elevation: file(&self.elevation),
            ..Request::default()
        };
        (
            request,
            Settings {
                off_road: self.off_road,
                corners: self.corners.into(),
                cell_size: self.cell_size,
                snap: self.snap,
                ..Settings::default()
            },
        )
    }
}

impl ResultOptions {
    pub fn added_to(&self, (request, settings): (Request, Settings)) -> (Request, Settings) {
        let request = Request {
            people: file(&self.people),
            basemap: Vec::from_iter(file(&self.basemap)),
            ..request
        };
        (request, Settings { people_column: self.people_column.clone(), ..settings })
    }

    pub fn presentation(&self, basemap: Option<Basemap>, notes: &[Note]) -> Presentation {
        Presentation {
            title: self.title.clone(),
            credit: self.credit.clone(),
            basemap,
            warnings: advice::warnings(notes),
        }
    }
}
