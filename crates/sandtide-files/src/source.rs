//! A place or a layer, before its file is read.

use std::path::PathBuf;
use std::str::FromStr;

use sandtide_formats::Wanted;
use sandtide_geo::{Backdrop, Layer, Picture, Place, Raster, Region, Sample};

use crate::{Error, Inputs, Note, Result};

/// Where one input comes from. It parses from any of a command's PLACES.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file that is still to be read.
    File(PathBuf),
    /// Spelled out, or in memory already.
    Given(Place),
}

impl FromStr for Source {
    type Err = sandtide_geo::Error;

    fn from_str(text: &str) -> sandtide_geo::Result<Self> {
        Ok(Place::parse(text)?.map_or_else(|| Self::File(text.into()), Self::Given))
    }
}

impl Source {
    /// With its file read.
    pub fn into_place(
        self,
        wanted: &Wanted,
        inputs: &mut Inputs,
        notes: &mut Vec<Note>,
    ) -> Result<Place> {
        match self {
            Self::File(path) => Ok(inputs.layer(&path, wanted, notes)?.into()),
            Self::Given(place) => Ok(place),
        }
    }

    /// Fails for a place that is spelled out.
    pub fn into_layer(
        self,
        wanted: &Wanted,
        inputs: &mut Inputs,
        notes: &mut Vec<Note>,
    ) -> Result<Layer> {
        match self.into_place(wanted, inputs, notes)? {
            Place::Layer(layer) => Ok(*layer),
            place => Err(Error::NotALayer(place.to_string())),
        }
    }

    /// Fails for anything but a raster.
    pub fn into_raster(self, inputs: &mut Inputs, notes: &mut Vec<Note>) -> Result<Raster<f64>> {
        if let Self::File(path) = &self {
            return inputs.raster(path, notes);
        }
        match self.into_layer(&Wanted::default(), inputs, notes)? {
            Layer::Raster(raster) => Ok(raster),
            Layer::Features(features) => Err(Error::NotARaster(features.name)),
        }
    }

    /// The picture in one file, or in a raster for each band. `None` if there are no sources.
    pub fn picture(
        sources: Vec<Self>,
        inputs: &mut Inputs,
        notes: &mut Vec<Note>,
    ) -> Result<Option<Picture>> {
        if let [Self::File(path)] = &sources[..] {
            return inputs.picture(path, notes).map(Some);
        }
        let bands = sources.into_iter().map(|source| source.into_raster(inputs, notes));
        let bands = bands.collect::<Result<Vec<_>>>()?;
        Ok((!bands.is_empty()).then(|| Picture::from_bands(&bands)).transpose()?)
    }

    /// The ground that each names.
    pub fn regions<F: Sample>(
        sources: &[Self],
        backdrop: Backdrop<'_, F>,
        inputs: &mut Inputs,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Region>> {
        let mut region = |source: &Self| {
            Ok(source
                .clone()
                .into_place(&Wanted::default(), inputs, notes)?
                .into_region(backdrop, notes)?)
        };
        sources.iter().map(&mut region).collect()
    }
}
