//! Routes as GeoJSON (RFC 7946).

use sandtide::Cell;
use serde_json::{Value, json};

use crate::crs::Reprojection;
use crate::{Crs, Frame, Inputs, Point, Result};

/// A collection of lines on one grid.
pub struct RouteFile<'a> {
    frame: &'a Frame,
    to_lonlat: Option<Reprojection>,
    features: Vec<Value>,
}

impl<'a> RouteFile<'a> {
    /// If longitudes and latitudes cannot be had, it says so, and uses the grid's own coordinates.
    pub fn new(frame: &'a Frame, inputs: &mut Inputs) -> Self {
        let to_lonlat = frame
            .crs
            .as_ref()
            .filter(|_| frame.transform.is_some())
            .map(|crs| Reprojection::new(crs, &Crs::wgs84()));
        let obstacle = match &to_lonlat {
            Some(Ok(_)) => None,
            Some(Err(cause)) => Some(cause.to_string()),
            None => Some(format!("{} has no known coordinate system", frame.name)),
        };
        if let Some(obstacle) = obstacle {
            inputs.warn(format!("{obstacle}, so the route is in the raster's own coordinates, not in longitude and latitude"));
        }
        Self { frame, to_lonlat: to_lonlat.and_then(Result::ok), features: Vec::new() }
    }

    /// Adds a line through the centers of `cells`. Without cells, the feature has no geometry.
    pub fn add(&mut self, cells: &[Cell], properties: Value) -> Result<()> {
        let mut points =
            cells.iter().map(|&cell| self.position(cell)).collect::<Result<Vec<_>>>()?;
        if let [only] = points[..] {
            points.push(only);
        }
        let geometry =
            (!points.is_empty()).then(|| json!({ "type": "LineString", "coordinates": points }));
        self.features
            .push(json!({ "type": "Feature", "properties": properties, "geometry": geometry }));
        Ok(())
    }

    fn position(&self, cell: Cell) -> Result<Point> {
        let Some(to_lonlat) = &self.to_lonlat else { return Ok(self.frame.center(cell)) };
        let [lon, lat] = to_lonlat.apply(self.frame.center(cell))?;
        Ok([(lon + 180.0).rem_euclid(360.0) - 180.0, lat].map(|angle| (angle * 1e8).round() / 1e8))
    }

    /// The file's contents.
    pub fn finish(self) -> String {
        json!({ "type": "FeatureCollection", "features": self.features }).to_string() + "\n"
    }
}
