//! Reading points, lines and polygons.

mod collector;
mod geojson;
#[cfg(feature = "geopackage")]
mod geopackage;
mod graphml;
mod kml;
mod osm;
mod points;
mod shapefile;
mod system;
mod wkt;

use std::path::Path;

use sandtide_geo::{Features, Layer};

use self::collector::Collector;
#[cfg(feature = "geopackage")]
pub(crate) use self::geopackage::{LARGEST, quoted};
use crate::archive::Sought;
use crate::dataset::{Dataset, Target};
use crate::format::Format;
use crate::{Decoder, Result, Wanted, advice};

impl Decoder<'_> {
    /// Features or a raster, whichever the file holds. The layer is named `path`.
    pub fn layer(&mut self, path: &Path, wanted: &Wanted) -> Result<Layer> {
        let name = path.display().to_string();
        Dataset::open(self, path, Sought::Layer)?.read(self, |decoder, target| {
            let Some(mut features) = decoder.features(target, wanted)? else {
                let mut raster = decoder.chosen_band(target)?;
                raster.frame.name = name;
                return Ok(Layer::Raster(raster));
            };
            features.name = name;
            features.crs = features.crs.or_else(|| decoder.options.crs.clone());
            Ok(Layer::Features(features))
        })
    }

    /// `None` means that the file is not a vector file.
    fn features(&mut self, target: &Target, wanted: &Wanted) -> Result<Option<Features>> {
        let file = &target.file;
        let collector = Collector::new(wanted.columns, self.options.budget);
        Ok(Some(match target.format {
            Format::Shapefile => shapefile::read(self, file, collector)?,
            #[cfg(feature = "geopackage")]
            Format::GeoPackage => geopackage::read(self, file, target.part.as_deref(), collector)?,
            #[cfg(not(feature = "geopackage"))]
            Format::GeoPackage => return Err(crate::Error::LeftOut("GeoPackage")),
            Format::GeoJson => self.with_text(file, |decoder, text| {
                geojson::read(decoder, file, text, collector.beside(text))
            })?,
            Format::Kml => kml::read(self, file, collector)?,
            Format::GraphMl => graphml::read(self, file, collector)?,
            Format::OsmPbf | Format::OsmXml | Format::OsmJson => {
                osm::read(target, wanted.roads.as_ref(), collector)?
            }
            Format::Table | Format::Workbook => {
                return points::read(self, target, wanted, collector);
            }
            Format::OtherVector(name) => return Err(advice::unsupported_vector(name, file)),
            Format::Unknown => return Err(advice::unknown(file)),
            _ => return Ok(None),
        }))
    }
}
