//! A GeoPackage's shapes. The library's own builder would allocate whatever a blob claims, and recurse
//! as deep as it goes.

use std::mem::take;

use geo::{Coord, Geometry, GeometryCollection, LineString, MultiPoint, Polygon};
use geozero::GeomProcessor;
use geozero::error::{GeozeroError, Result};

use crate::error::damaged;
use crate::store::File;
use crate::xml::DEEPEST;
use crate::{Error, advice};

pub(super) fn read(mut blob: &[u8], file: &File) -> crate::Result<Geometry> {
    let mut builder = Builder::default();
    match geozero::wkb::process_gpkg_geom(&mut blob, &mut builder) {
        _ if builder.is_curved => Err(advice::unsupported_vector("a curved shape", file)),
        _ if builder.depth > DEEPEST => Err(Error::TooDeep { most: DEEPEST }),
        Err(cause) => Err(damaged("GeoPackage")(cause)),
        Ok(()) => Ok(Geometry::GeometryCollection(GeometryCollection(builder.parts))),
    }
}

#[derive(Default)]
struct Builder {
    parts: Vec<Geometry>,
    points: Vec<Coord>,
    /// `Some` inside a polygon.
    rings: Option<Vec<LineString>>,
    depth: usize,
    is_curved: bool,
}

impl Builder {
    fn refuse_curve(&mut self) -> Result<()> {
        self.is_curved = true;
        Err(GeozeroError::GeometryFormat)
    }
}

impl GeomProcessor for Builder {
    fn xy(&mut self, x: f64, y: f64, _: usize) -> Result<()> {
        self.points.push(Coord { x, y });
        Ok(())
    }

    fn empty_point(&mut self, _: usize) -> Result<()> {
        Ok(())
    }

    fn point_end(&mut self, index: usize) -> Result<()> {
        self.multipoint_end(index)
    }

    fn multipoint_end(&mut self, _: usize) -> Result<()> {
        self.parts.push(MultiPoint::from(take(&mut self.points)).into());
        Ok(())
    }

    fn linestring_end(&mut self, _: bool, _: usize) -> Result<()> {
        let line = self.points.drain(..).collect();
        match &mut self.rings {
            Some(rings) => rings.push(line),
            None => self.parts.push(line.into()),
        }
        Ok(())
    }

    fn polygon_begin(&mut self, _: bool, _: usize, _: usize) -> Result<()> {
        self.rings = Some(Vec::new());
        Ok(())
    }

    fn polygon_end(&mut self, _: bool, _: usize) -> Result<()> {
        let mut rings = self.rings.take().into_iter().flatten();
        self.parts.extend(rings.next().map(|outer| Polygon::new(outer, rings.collect()).into()));
        Ok(())
    }

    fn geometrycollection_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST { Err(GeozeroError::GeometryFormat) } else { Ok(()) }
    }

    fn geometrycollection_end(&mut self, _: usize) -> Result<()> {
        self.depth -= 1;
        Ok(())
    }

    fn circularstring_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.refuse_curve()
    }

    fn compoundcurve_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.refuse_curve()
    }

    fn curvepolygon_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.refuse_curve()
    }

    fn triangle_begin(&mut self, tagged: bool, size: usize, index: usize) -> Result<()> {
        self.polygon_begin(tagged, size, index)
    }

    fn triangle_end(&mut self, tagged: bool, index: usize) -> Result<()> {
        self.polygon_end(tagged, index)
    }
}
