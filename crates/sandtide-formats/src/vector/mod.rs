//! Reading points, lines and polygons.

mod geojson;
mod points;
mod shapefile;

use std::collections::HashMap;
use std::path::Path;

use sandtide_geo::{Attributes, Column, Features, Layer};

use crate::format::Format;
use crate::store::File;
use crate::{Columns, Decoder, Result, Wanted};

impl Decoder<'_> {
    /// Features or a raster, whichever the file holds. The layer is named `path`.
    pub fn layer(&mut self, path: &Path, wanted: &Wanted) -> Result<Layer> {
        let file = self.open(path)?;
        let Some(mut features) = self.features(&file, wanted)? else {
            return self.read_raster(&file).map(Layer::Raster);
        };
        features.name = file.name();
        features.crs = features.crs.or_else(|| self.options.crs.clone());
        Ok(Layer::Features(features))
    }

    /// `None` means that the file is not a vector file.
    fn features(&mut self, file: &File, wanted: &Wanted) -> Result<Option<Features>> {
        match Format::of(file)? {
            Format::Shapefile => shapefile::read(self, file, wanted.columns).map(Some),
            Format::Matrix => self.with_text(file, |decoder, text| {
                if text.trim_start().starts_with('{') {
                    geojson::read(decoder, file, text, wanted.columns).map(Some)
                } else {
                    points::read(text, wanted.columns, decoder.options.budget)
                }
            }),
            _ => Ok(None),
        }
    }
}

/// Gathers attributes in formats where each feature names its own.
struct NamedColumns {
    wanted: Columns,
    columns: Vec<Column>,
    /// Where each name is in `columns`, if it is wanted.
    places: HashMap<String, Option<usize>>,
}

impl NamedColumns {
    fn new(wanted: Columns) -> Self {
        Self { wanted, columns: Vec::new(), places: HashMap::new() }
    }

    /// Rows must come in order. Of two values for one name and row, the first counts.
    fn set(&mut self, row: usize, name: &str, value: &str) {
        if !self.places.contains_key(name) {
            let place = self.wanted.include(name).then_some(self.columns.len());
            self.columns.extend(place.map(|_| Column::new(name)));
            self.places.insert(name.into(), place);
        }
        if let Some(place) =
            self.places[name].filter(|&place| self.columns[place].get(row).is_empty())
        {
            self.columns[place].set(row, value);
        }
    }

    fn finish(self) -> Attributes {
        Attributes { columns: self.columns, ..Attributes::default() }
    }
}
