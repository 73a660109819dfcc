//! Routes as GeoJSON (RFC 7946).

use std::io::Write;

use sandtide_geo::{Coord, Crs, Frame, Pixel, Reprojection};
use serde_json::{Value, json};

use crate::{Error, Note, Result};

/// A collection of lines on one grid, written as they come.
pub struct RouteFile<'a, W> {
    frame: &'a Frame,
    to_lonlat: Option<Reprojection>,
    out: W,
    is_empty: bool,
}

impl<'a, W: Write> RouteFile<'a, W> {
    /// If longitudes and latitudes cannot be had, it says so, and uses the grid's own coordinates.
    pub fn new(mut out: W, frame: &'a Frame, notes: &mut Vec<Note>) -> Result<Self> {
        let to_lonlat = frame
            .crs
            .as_ref()
            .filter(|_| frame.transform.is_some())
            .map(|crs| Reprojection::new(crs, &Crs::wgs84(), frame.middle()));
        let obstacle = match &to_lonlat {
            Some(Ok(_)) => None,
            Some(Err(cause)) => Some(cause.to_string()),
            None => Some(format!("{} has no known coordinate system", frame.name)),
        };
        if let Some(obstacle) = obstacle {
            notes.push(Note::RouteNotInLonLat { obstacle });
        }
        out.write_all(b"{\"features\":[")?;
        Ok(Self { frame, to_lonlat: to_lonlat.and_then(|result| result.ok()), out, is_empty: true })
    }

    /// Adds a line through these positions. Without any, the feature has no geometry.
    pub fn add(&mut self, line: impl IntoIterator<Item = Pixel>, properties: Value) -> Result<()> {
        let mut points =
            line.into_iter().map(|pixel| self.position(pixel)).collect::<Result<Vec<_>>>()?;
        // Past the date line longitudes count on, or a map would draw the line right round the globe.
        for index in (1..points.len()).filter(|_| self.to_lonlat.is_some()) {
            points[index][0] -= 360.0 * ((points[index][0] - points[index - 1][0]) / 360.0).round();
        }
        if let [only] = points[..] {
            points.push(only);
        }
        let geometry =
            (!points.is_empty()).then(|| json!({ "type": "LineString", "coordinates": points }));
        let comma = if std::mem::take(&mut self.is_empty) { "" } else { "," };
        let feature = json!({ "type": "Feature", "properties": properties, "geometry": geometry });
        Ok(write!(self.out, "{comma}{feature}")?)
    }

    fn position(&self, pixel: Pixel) -> Result<[f64; 2]> {
        let point = self.frame.to_coord(pixel);
        let Some(to_lonlat) = &self.to_lonlat else { return Ok(point.into()) };
        let Coord { x: lon, y: lat } =
            to_lonlat.apply(point).map_err(|cause| Error::Unwritable(cause.to_string()))?;
        Ok([(lon + 180.0).rem_euclid(360.0) - 180.0, lat].map(|angle| (angle * 1e8).round() / 1e8))
    }

    /// Ends the file.
    pub fn finish(mut self) -> Result<()> {
        Ok(self.out.write_all(b"],\"type\":\"FeatureCollection\"}\n")?)
    }
}
