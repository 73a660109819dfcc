//! From the names of a study's inputs to its layers.

use std::path::PathBuf;

use sandtide_formats::{Columns, Wanted};
use sandtide_geo::{Coord, Crs, Extent, Frame, Layer, Place, Rect, Reprojection, Unit, bounds};
use sandtide_study::{
    Classes, Cover, LandCover, Layers, REFUGE_COLUMNS, ROAD_COLUMNS, RoadSpeeds, Settings,
};

use crate::error::InFile;
use crate::{Error, Inputs, Note, Result, Source};

/// Roads are read this many meters beyond everything else, since a route may go round.
const DETOUR: f64 = 2000.0;
const METERS_IN_A_DEGREE: f64 = 111_000.0;

/// Where each of a study's [`Layers`] comes from.
#[derive(Debug, Default)]
#[expect(missing_docs, reason = "they are the fields of `Layers`")]
pub struct Request {
    pub hazard: Option<Source>,
    pub safe: Vec<Source>,
    pub roads: Option<Source>,
    pub barriers: Vec<Source>,
    pub land_cover: Option<(Source, ClassSource)>,
    pub elevation: Option<Source>,
    pub people: Option<Source>,
    pub road_speeds: Option<RoadSpeedSource>,
    pub candidates: Vec<Source>,
    pub zones: Option<Source>,
    /// For the report: a picture's file, or a raster for each band.
    pub basemap: Vec<Source>,
}

/// Where the meaning of a land cover's classes comes from.
#[derive(Debug)]
pub enum ClassSource {
    /// A table that is still to be read.
    File(PathBuf),
    /// In memory already.
    Given(Classes),
}

/// Where the speeds of the roads come from.
#[derive(Debug)]
pub struct RoadSpeedSource {
    /// Each class with its speed.
    pub table: SpeedTable,
    /// The roads' column that holds their classes.
    pub column: String,
    /// The speed on foot, in meters a second.
    pub walking: f64,
}

/// Classes of road, each with its speed.
#[derive(Debug)]
pub enum SpeedTable {
    /// Still to be read.
    File(PathBuf),
    /// In meters a second.
    Given(Vec<(String, f64)>),
}

impl Request {
    pub(super) fn read(
        self,
        settings: &Settings,
        inputs: &mut Inputs,
        notes: &mut Vec<Note>,
    ) -> Result<Layers> {
        let hazard = self
            .hazard
            .map(|source| source.into_layer(&Wanted::default(), inputs, notes))
            .transpose()?;
        let mut layers = Layers { hazard, ..Layers::default() };
        layers.elevation =
            self.elevation.map(|source| source.into_raster(inputs, notes)).transpose()?;
        if let Some((raster, classes)) = self.land_cover {
            let raster = raster.into_raster(inputs, notes)?;
            layers.land_cover = Some(LandCover { raster, classes: classes.read(inputs, notes)? });
        }
        layers.road_speeds =
            self.road_speeds.map(|source| source.read(inputs, notes)).transpose()?;
        let mut places = |sources: Vec<Source>, columns| {
            let wanted = Wanted { columns, ..Wanted::default() };
            sources
                .into_iter()
                .map(|source| source.into_place(&wanted, inputs, notes))
                .collect::<Result<Vec<_>>>()
        };
        let keys_or_all =
            |keys, is_one_named| if is_one_named { Columns::All } else { Columns::Keys(keys) };
        layers.barriers = places(self.barriers, Columns::None)?;
        layers.safe =
            places(self.safe, keys_or_all(REFUGE_COLUMNS, settings.capacity_column.is_some()))?;
        layers.people = places(Vec::from_iter(self.people), Columns::All)?.pop();
        layers.candidates = places(self.candidates, Columns::None)?;
        layers.zones = places(Vec::from_iter(self.zones), Columns::Keys(REFUGE_COLUMNS))?.pop();
        let wanted = Wanted {
            columns: keys_or_all(ROAD_COLUMNS, layers.road_speeds.is_some()),
            roads_within: area_of(&layers),
        };
        layers.roads =
            self.roads.map(|source| source.into_layer(&wanted, inputs, notes)).transpose()?;
        Ok(layers)
    }
}

impl RoadSpeedSource {
    fn read(self, inputs: &mut Inputs, notes: &mut Vec<Note>) -> Result<RoadSpeeds> {
        let mut speeds = RoadSpeeds::new("road_speeds".into(), self.column);
        match self.table {
            SpeedTable::Given(rows) => rows
                .iter()
                .try_for_each(|(class, speed)| speeds.insert(class, *speed, self.walking))?,
            SpeedTable::File(path) => {
                speeds.name = path.display().to_string();
                for row in inputs.road_speeds(&path, &speeds.column, notes)? {
                    let added = speeds.insert(&row.class, row.speed, self.walking);
                    added
                        .map_err(|cause| Error::InLine { line: row.line, cause })
                        .in_file(&path)?;
                }
            }
        }
        Ok(speeds)
    }
}

impl ClassSource {
    fn read(self, inputs: &mut Inputs, notes: &mut Vec<Note>) -> Result<Classes> {
        let path = match self {
            Self::File(path) => path,
            Self::Given(classes) => return Ok(classes),
        };
        let mut classes = Classes::new(path.display().to_string());
        for row in inputs.classes(&path, notes)? {
            let added = Cover::new(&row.text, row.number)
                .and_then(|cover| classes.insert(row.class, cover));
            added.map_err(|cause| Error::InLine { line: row.line, cause }).in_file(&path)?;
        }
        Ok(classes)
    }
}

/// Where roads matter: around the hazard, the refuges and the people, in the hazard's system. Without a
/// hazard, a raster of the ground stands in for it.
fn area_of(layers: &Layers) -> Option<Extent> {
    let (hazard, crs) = match (
        &layers.hazard,
        layers.elevation.as_ref().or(layers.land_cover.as_ref().map(|cover| &cover.raster)),
    ) {
        (Some(hazard), _) => outline_of(hazard),
        (None, Some(raster)) => (raster.frame.corners().into(), raster.frame.crs.clone()),
        (None, None) => return None,
    };
    let others = layers.elevation.iter().chain(layers.land_cover.iter().map(|cover| &cover.raster));
    let crs = crs.or_else(|| others.into_iter().find_map(|raster| raster.frame.crs.clone()));
    let mut points = hazard;
    for place in layers.safe.iter().chain(&layers.people) {
        let (own, from) = match place {
            Place::Layer(layer) => outline_of(layer),
            Place::Point(point) => (vec![*point], None),
            Place::LonLat(point) => (vec![*point], Some(Crs::wgs84())),
            _ => continue,
        };
        // What cannot be reprojected is refused later, with its reason.
        match from
            .zip(crs.as_ref())
            .zip(own.first())
            .map(|((from, to), &near)| Reprojection::new(&from, to, near))
        {
            Some(Ok(way)) => {
                points.extend(own.into_iter().filter_map(|point| way.apply(point).ok()))
            }
            Some(Err(_)) => {}
            None => points.extend(own),
        }
    }
    let held = bounds(points)?;
    let margin = match crs.as_ref().map(Crs::unit) {
        Some(Unit::Degrees(degrees)) => {
            let y = DETOUR / METERS_IN_A_DEGREE / degrees;
            Coord { x: y / (held.center().y * degrees).to_radians().cos().max(0.01), y }
        }
        Some(Unit::Meters(meters)) => Coord { x: DETOUR, y: DETOUR } / meters,
        _ => Coord { x: DETOUR, y: DETOUR },
    };
    Some(Extent { bounds: Rect::new(held.min() - margin, held.max() + margin), crs })
}

/// The corners of a layer, and their system.
fn outline_of(layer: &Layer) -> (Vec<Coord>, Option<Crs>) {
    match layer {
        Layer::Raster(sandtide_geo::Raster {
            frame: frame @ Frame { transform: Some(_), .. },
            ..
        }) => (frame.corners().into(), frame.crs.clone()),
        Layer::Raster(_) => (Vec::new(), None),
        Layer::Features(features) => {
            let held = bounds(features.parts().iter().flat_map(|part| part.points()));
            (
                held.iter().flat_map(|held| held.to_lines().map(|side| side.start)).collect(),
                features.crs.clone(),
            )
        }
    }
}
