//! The flags that `evacuate` and `escape` share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use sandtide_draw::words::corners_name;
use sandtide_files::Source;
use sandtide_files::study::{ClassSource, Request};
use sandtide_geo::{TimeUnit, parse_duration};
use sandtide_study::{Departure, Scene, Settings};

use crate::job::Job;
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
    speed: f64,
    /// Make the hazard come this much sooner
    #[arg(long, value_name = "T", default_value_t = Settings::default().margin, value_parser = parse_duration, allow_hyphen_values = true)]
    margin: f64,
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

impl StudyOptions {
    pub fn departure(&self) -> Departure {
        Departure { delay: self.delay, speed: self.speed }
    }

    pub fn scene(
        &self,
        people: Option<Source>,
        people_column: Option<String>,
        job: &mut Job,
    ) -> Result<Arc<Scene>> {
        let file = |path: &Option<PathBuf>| path.clone().map(Source::File);
        let request = Request {
            hazard: Source::File(self.hazard.clone()),
            safe: self.safe.clone(),
            roads: file(&self.roads),
            barriers: self.barriers.clone(),
            land_cover: file(&self.land_cover).zip(self.classes.clone().map(ClassSource::File)),
            elevation: file(&self.elevation),
            people,
        };
        let settings = Settings {
            hazard_unit: self.hazard_unit,
            hazard_time: self.hazard_time,
            hazard_buffer: self.hazard_buffer,
            margin: self.margin,
            min_refuge: self.min_refuge,
            off_road: self.off_road,
            people_column,
            corners: self.corners.into(),
            cell_size: self.cell_size,
            snap: self.snap,
            ..Settings::default()
        };
        Ok(request.into_scene(settings, &mut job.inputs, &mut job.notes)?)
    }
}
