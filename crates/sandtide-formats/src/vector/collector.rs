//! Gathers a layer's features and the wanted attributes, within the budget.

use std::collections::HashMap;

use geo::{Coord, CoordsIter, Geometry};
use sandtide_geo::{Budget, Column, Features, Part};

use crate::{Columns, Result};

/// Lists grow by doubling.
const GROWTH: usize = 2;

pub(super) struct Collector {
    features: Features,
    wanted: Columns,
    /// Where each name is among the columns, if it is wanted.
    places: HashMap<String, Option<usize>>,
    budget: Budget,
    /// About how many bytes are in use.
    held: usize,
}

impl Collector {
    pub fn new(wanted: Columns, budget: Budget) -> Self {
        Self { features: Features::default(), wanted, places: HashMap::new(), budget, held: 0 }
    }

    /// Counts the file's text too.
    pub fn beside(self, text: &str) -> Self {
        Self { held: self.held + text.len(), ..self }
    }

    /// Fails unless so many more bytes fit, and counts them.
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.held = self.held.saturating_add(bytes);
        Ok(self
            .budget
            .require(self.held as f64, || format!("its first {} features", self.count() + 1))?)
    }

    pub fn count(&self) -> usize {
        self.features.count()
    }

    pub fn wants_any(&self) -> bool {
        !matches!(self.wanted, Columns::None)
    }

    /// The index of the column with this name, which is added if it is new. `None` if it is not wanted.
    pub fn column(&mut self, name: &str) -> Option<usize> {
        if let Some(&place) = self.places.get(name) {
            return place;
        }
        let columns = &mut self.features.attributes.columns;
        let place = self.wanted.include(name).then_some(columns.len());
        columns.extend(place.map(|_| Column::new(name)));
        self.places.insert(name.into(), place);
        self.held += GROWTH * (name.len() + size_of::<Column>());
        place
    }

    /// Gives the next feature a value. Of two in one column, the first counts.
    pub fn set(&mut self, column: usize, value: &str) {
        let row = self.count();
        let column = &mut self.features.attributes.columns[column];
        if !value.is_empty() && column.get(row).is_empty() {
            column.set(row, value);
            self.held += GROWTH * (value.len() + 2 * size_of::<usize>());
        }
    }

    /// Like [`Self::set`], if that column is wanted.
    pub fn set_named(&mut self, name: &str, value: &str) {
        if let Some(column) = self.column(name) {
            self.set(column, value);
        }
    }

    /// Ends the feature.
    pub fn push(&mut self, geometry: Option<Geometry>) -> Result<()> {
        let parts = self.features.parts().len();
        let points = geometry.as_ref().map_or(0, CoordsIter::coords_count);
        self.features.push(geometry);
        let parts = self.features.parts().len() - parts;
        self.reserve(
            GROWTH * (size_of::<usize>() + parts * size_of::<Part>()) + points * size_of::<Coord>(),
        )
    }

    pub fn finish(self) -> Features {
        self.features
    }
}
