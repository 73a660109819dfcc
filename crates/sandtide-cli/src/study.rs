//! The flags and the wording that `evacuate` and `escape` share.

use std::path::PathBuf;

use sandtide_geo::study::Study;
use sandtide_geo::{Place, TimeUnit, parse_duration};

use crate::options::{Corners, positive};

#[derive(clap::Args)]
pub struct StudyOptions {
    /// When the hazard takes each cell. +inf and nodata mean never
    #[arg(long, value_name = "RASTER")]
    hazard: PathBuf,
    /// The unit of the hazard's times
    #[arg(long, value_name = "s|min|h", default_value = "min")]
    hazard_unit: TimeUnit,
    /// How long after time 0 people leave, such as 90s, 20min or 2h
    #[arg(long, value_name = "T", default_value = "0", value_parser = parse_duration, allow_hyphen_values = true)]
    delay: f64,
    /// Refuges, which the hazard never takes [default: the ground that it never reaches]
    #[arg(long, value_name = "PLACES", allow_hyphen_values = true)]
    safe: Vec<Place>,
    /// Without --safe: the least area of such ground that counts as a refuge
    #[arg(long, value_name = "M2", default_value = "10000")]
    min_refuge: f64,
    /// Keep people on these roads: a vector file or a raster
    #[arg(long, value_name = "FILE")]
    roads: Option<PathBuf>,
    /// Let people leave the roads, at this share of their speed
    #[arg(long, value_name = "FACTOR", requires = "roads")]
    off_road: Option<f64>,
    /// Ground that no one can enter, not even by road
    #[arg(long, value_name = "PLACES", allow_hyphen_values = true)]
    barriers: Vec<Place>,
    /// Heights in meters, to make slopes slower
    #[arg(long, value_name = "RASTER")]
    elevation: Option<PathBuf>,
    /// Classes of ground
    #[arg(long, value_name = "RASTER", requires = "classes")]
    land_cover: Option<PathBuf>,
    /// Each class with its speed factor, or a name such as developed, sand or water
    #[arg(long, value_name = "TABLE.csv", requires = "land_cover")]
    classes: Option<PathBuf>,
    /// The walking speed on a flat road
    #[arg(long, value_name = "M/S", default_value = "1.22", value_parser = positive)]
    speed: f64,
    /// Make the hazard come this much sooner
    #[arg(long, value_name = "T", default_value = "0", value_parser = parse_duration, allow_hyphen_values = true)]
    margin: f64,
    /// The rule for diagonal steps
    #[arg(long, value_name = "RULE", default_value = "one-open")]
    corners: Corners,
    /// The grid's cell size [default: the finest raster's, at most 10 with vector roads or barriers]
    #[arg(long, value_name = "METERS", value_parser = positive)]
    cell_size: Option<f64>,
    /// How far a person or a refuge may be moved to reach walkable ground
    #[arg(long, value_name = "METERS", default_value = "500")]
    snap: f64,
}

impl StudyOptions {
    pub fn study(&self) -> Study {
        let mut study = Study::new(self.hazard.clone());
        (study.hazard_unit, study.delay, study.margin) =
            (self.hazard_unit, self.delay, self.margin);
        (study.safe, study.min_refuge) = (self.safe.clone(), self.min_refuge);
        // A factor of 0 is the same as none.
        (study.roads, study.off_road) =
            (self.roads.clone(), self.off_road.filter(|&factor| factor != 0.0));
        (study.barriers, study.elevation) = (self.barriers.clone(), self.elevation.clone());
        study.land_cover = self.land_cover.clone().zip(self.classes.clone());
        (study.speed, study.corners) = (self.speed, self.corners.into());
        (study.cell_size, study.snap) = (self.cell_size, self.snap);
        study
    }
}
