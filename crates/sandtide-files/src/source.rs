//! Reading a place or a layer from its source.

use sandtide_formats::Wanted;
use sandtide_geo::{Backdrop, Layer, Place, Raster, Region, Sample};
use sandtide_study::Source;

use crate::{Error, Inputs, Note, Result};

impl Inputs {
    /// With its file read.
    pub(crate) fn place_of(
        &mut self,
        source: Source,
        wanted: &Wanted,
        notes: &mut Vec<Note>,
    ) -> Result<Place> {
        match source {
            Source::File(path) => Ok(self.layer(&path, wanted, notes)?.into()),
            Source::Given(place) => Ok(place),
            other => Err(Error::NotALayer(other.name())),
        }
    }

    /// Fails for a place that is spelled out.
    pub(crate) fn layer_of(
        &mut self,
        source: Source,
        wanted: &Wanted,
        notes: &mut Vec<Note>,
    ) -> Result<Layer> {
        match self.place_of(source, wanted, notes)? {
            Place::Layer(layer) => Ok(*layer),
            place => Err(Error::NotALayer(place.to_string())),
        }
    }

    /// Fails for anything but a raster.
    pub(crate) fn raster_of(
        &mut self,
        source: Source,
        notes: &mut Vec<Note>,
    ) -> Result<Raster<f64>> {
        if let Source::File(path) = &source {
            return self.raster(path, notes);
        }
        match self.layer_of(source, &Wanted::default(), notes)? {
            Layer::Raster(raster) => Ok(raster),
            Layer::Features(features) => Err(Error::NotARaster(features.name)),
        }
    }

    /// The ground that each source names.
    pub fn regions<F: Sample>(
        &mut self,
        sources: &[Source],
        backdrop: Backdrop<'_, F>,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Region>> {
        let mut regions = Vec::new();
        for source in sources {
            let place = self.place_of(source.clone(), &Wanted::default(), notes)?;
            regions.push(place.into_region(backdrop, notes)?);
        }
        Ok(regions)
    }
}
