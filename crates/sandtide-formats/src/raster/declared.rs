//! What GDAL's metadata says of a raster, in a TIFF's tag or in an `.aux.xml` beside any file.

use std::collections::BTreeMap;

use sandtide_geo::{Crs, Raster, Sample, Transform, excerpt, parse_number};

use super::narrow;
use super::nodata::Nodata;
use crate::store::File;
use crate::time::{Moment, TimeAxis};
use crate::xml::{self, Element};
use crate::{Decoder, RasterError, Result};

/// The item that holds the time at which a spread was stopped.
pub(crate) const LIMIT_ITEM: &str = "SANDTIDE_LIMIT";

#[derive(Default)]
pub(super) struct Declared {
    pub transform: Option<Transform>,
    pub crs: Option<Crs>,
    pub limit: Option<f64>,
    /// By their numbers from 0.
    bands: BTreeMap<usize, DeclaredBand>,
    /// `gdal_translate` keeps a NetCDF file's times in these.
    time_units: Option<String>,
    calendar: Option<String>,
}

#[derive(Clone, Default)]
pub(super) struct DeclaredBand {
    pub nodata: Option<f64>,
    pub unit: Option<String>,
    pub scale: Option<f64>,
    /// `gdal_translate` keeps these two attributes of a NetCDF variable.
    pub positive: String,
    pub standard_name: String,
    offset: Option<f64>,
    pub description: Option<String>,
    time: Option<f64>,
}

impl Declared {
    /// From the text of a TIFF's tag.
    pub fn in_tiff(text: &str) -> Result<Self> {
        let mut declared = Self::default();
        let result = xml::walk(text.as_bytes(), "TIFF's metadata", |item, _| {
            let band = item.attribute("sample").and_then(|band| band.parse().ok());
            let key = item.attribute("role").or_else(|| item.attribute("name"));
            declared.set(band, &key.unwrap_or_default(), item.text())
        });
        // Only an item with a role changes the values.
        if text.contains("role=") {
            result?;
        }
        Ok(declared)
    }

    /// `own`, overridden by the `.aux.xml` beside `file`.
    pub fn beside(decoder: &mut Decoder, file: &File, mut own: Self) -> Result<Self> {
        let names = ["aux.xml", "AUX.XML"].map(|ending| file.path.with_added_extension(ending));
        decoder.first_of(file, names, |decoder, aux| {
            decoder.with_text(aux, |decoder, text| {
                xml::walk(text.as_bytes(), ".aux.xml", |element, around| {
                    own.take(decoder, aux, element, around)
                })
            })
        })?;
        Ok(own)
    }

    fn take(
        &mut self,
        decoder: &mut Decoder,
        aux: &File,
        element: &Element,
        around: &[Element],
    ) -> Result<()> {
        let names = Vec::from_iter(around.iter().skip(1).map(Element::name));
        let text = element.text();
        let band = || around[1].attribute("band")?.parse::<usize>().ok()?.checked_sub(1);
        let key = || element.attribute("key").unwrap_or_default();
        match (&names[..], element.name()) {
            ([], "SRS") => self.crs = decoder.system(aux, text)?,
            // As ArcGIS writes it.
            (["Metadata", "GeodataXform", "SpatialReference"], "WKT") if self.crs.is_none() => {
                self.crs = decoder.system(aux, text)?;
            }
            ([], "GeoTransform") => {
                self.transform = Some(geotransform(text).ok_or(RasterError::GeoTransform)?)
            }
            (["Metadata"], "MDI") => self.set(None, &key(), text)?,
            (["PAMRasterBand", "Metadata"], "MDI") => self.set(band(), &key(), text)?,
            (["PAMRasterBand"], name) => self.set(band(), &name.to_lowercase(), text)?,
            _ => {}
        }
        Ok(())
    }

    fn set(&mut self, band: Option<usize>, key: &str, text: &str) -> Result<()> {
        let number = |what| {
            parse_number(text)
                .map(Some)
                .ok_or_else(|| RasterError::BadNumber { what, text: excerpt(text) })
        };
        match (band.map(|band| self.bands.entry(band).or_default()), key) {
            _ if text.is_empty() => {}
            (None, LIMIT_ITEM) => self.limit = number("limit")?,
            (None, "time#units") => self.time_units = Some(text.into()),
            (None, "time#calendar") => self.calendar = Some(text.into()),
            (Some(band), "nodatavalue") => band.nodata = number("nodata value")?,
            (Some(band), "scale") => band.scale = number("scale")?,
            (Some(band), "offset") => band.offset = number("offset")?,
            (Some(band), "unittype") => band.unit = Some(text.into()),
            (Some(band), "units" | "UNITS") if band.unit.is_none() => band.unit = Some(text.into()),
            (Some(band), "positive") => band.positive = text.into(),
            (Some(band), "standard_name") => band.standard_name = text.into(),
            (Some(band), "description") => band.description = Some(text.into()),
            (Some(band), "NETCDF_DIM_time") => band.time = parse_number(text),
            _ => {}
        }
        Ok(())
    }

    /// For the first band.
    pub fn scale_unless_scaled(&mut self, scale: f64, offset: f64) {
        let band = self.bands.entry(0).or_default();
        if band.scale.or(band.offset).is_none() {
            band.scale = Some(scale);
            band.offset = Some(offset);
        }
    }

    pub fn band(&self, index: usize) -> DeclaredBand {
        self.bands.get(&index).cloned().unwrap_or_default()
    }

    /// The times of so many bands, if each has one.
    pub fn times(&self, count: usize) -> Result<Option<Vec<Moment>>> {
        let bands = || (0..count).map(|index| self.bands.get(&index));
        let numbers: Option<Vec<f64>> = bands().map(|band| band?.time).collect();
        if let (Some(numbers), Some(units)) = (numbers, &self.time_units) {
            return Ok(Some(TimeAxis::new(units, self.calendar.as_deref())?.moments(&numbers)?));
        }
        Ok(bands().map(|band| Moment::in_description(band?.description.as_ref()?)).collect())
    }
}

impl DeclaredBand {
    /// Turns a stored value into the one that it stands for.
    pub fn unpack(&self, stored: f64) -> f64 {
        match (self.scale.unwrap_or(1.0), self.offset.unwrap_or(0.0)) {
            (1.0, 0.0) => stored,
            (scale, offset) => stored * scale + offset,
        }
    }

    /// For a raster that was read without regard to this.
    pub fn apply<F: Sample>(&self, mut raster: Raster<F>) -> Result<Raster<F>> {
        if self.nodata.or(self.scale).or(self.offset).is_none() {
            return Ok(raster);
        }
        let nodata = self.nodata.map(if raster.metadata.is_single {
            Nodata::single
        } else {
            Nodata::Double
        });
        for slot in raster.values.values_mut() {
            let stored = (*slot).into();
            let is_masked = nodata.is_some_and(|nodata| nodata.masks(stored));
            *slot = if is_masked { F::NODATA } else { narrow(self.unpack(stored))? };
        }
        Ok(raster)
    }
}

/// GDAL's six numbers.
pub(super) fn geotransform(text: &str) -> Option<Transform> {
    let words = text.split([',', ' ', '\t', '\r', '\n']).filter(|word| !word.is_empty());
    let [x, a, b, y, d, e] =
        words.take(7).map(parse_number).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some(Transform { origin: (x, y).into(), across: (a, d).into(), down: (b, e).into() })
}
