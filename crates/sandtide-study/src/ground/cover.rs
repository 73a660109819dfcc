//! Classes of ground, and the share of their speed that people keep on each.

use std::collections::{BTreeMap, BTreeSet};

use sandtide::unit::Mask;
use sandtide::{Cell, Grid};
use sandtide_geo::{Raster, column_key, excerpt};

use crate::error::{Error, Result};

/// The speed factors of the USGS Pedestrian Evacuation Analyst.
const NAMED_FACTORS: [(&str, f64); 8] = [
    ("road", 1.0),
    ("developed", 0.9091),
    ("light brush", 0.8333),
    ("heavy brush", 0.6667),
    ("sand", 0.5556),
    ("wetland", 0.5556),
    ("water", 0.0),
    ("building", 0.0),
];
const MOST_LISTED: usize = 200;

/// A raster of classes, with their meaning.
#[derive(Clone, Debug)]
pub struct LandCover {
    /// Whole numbers.
    pub raster: Raster<f64>,
    /// It must have every class that is used.
    pub classes: Classes,
}

/// What each class of ground is.
#[derive(Clone, Debug, Default)]
pub struct Classes {
    /// What messages call the table.
    pub name: String,
    covers: BTreeMap<i64, Cover>,
}

/// One kind of ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cover {
    factor: f64,
    /// One can walk round a building, but any other ground with a factor of 0 may be a river.
    is_water: bool,
}

fn names() -> String {
    NAMED_FACTORS.map(|(name, _)| name).join(", ")
}

impl Cover {
    /// From a name such as `sand`, or else from the `number` that the text is.
    pub fn new(text: &str, number: Option<f64>) -> Result<Self> {
        let key = column_key(text);
        let named =
            NAMED_FACTORS.iter().find(|(name, _)| column_key(name) == key.trim_end_matches('s'));
        match named.copied().or(number.map(|factor| ("", factor))) {
            Some((name, factor @ 0.0..=2.0)) => {
                Ok(Self { factor, is_water: factor == 0.0 && name != "building" })
            }
            _ => Err(Error::BadFactor { text: excerpt(text), names: names() }),
        }
    }
}

impl Classes {
    /// With no classes yet.
    pub fn new(name: String) -> Self {
        Self { name, covers: BTreeMap::new() }
    }

    /// Fails if the class already has another factor.
    pub fn insert(&mut self, class: i64, cover: Cover) -> Result<()> {
        match self.covers.insert(class, cover) {
            Some(earlier) if earlier.factor != cover.factor => Err(Error::ClassTwice(class)),
            _ => Ok(()),
        }
    }

    /// Turns the classes of `layer` into speed factors, leaving nodata, and gives the cells of water. A
    /// class that the table lacks is an error where it `is_used`.
    pub(crate) fn apply(
        &self,
        layer: &str,
        values: &mut Grid<f64>,
        is_used: impl Fn(Cell) -> bool,
    ) -> Result<Mask> {
        let mut water = Mask::new(values.shape())?;
        let mut missing = BTreeSet::new();
        for cell in values.shape().cells() {
            let value = values[cell];
            if value.is_nan() {
                continue;
            }
            if value.fract() != 0.0 {
                return Err(Error::NotAClass { layer: layer.into(), value });
            }
            let Some(cover) = self.covers.get(&(value as i64)) else {
                missing.extend(is_used(cell).then_some(value as i64));
                continue;
            };
            values[cell] = cover.factor;
            if cover.is_water {
                water.insert(cell);
            }
        }
        if missing.is_empty() {
            return Ok(water);
        }
        let listed: Vec<_> = missing.iter().take(MOST_LISTED).map(i64::to_string).collect();
        let table = self.name.clone();
        let layer = layer.into();
        let count = missing.len();
        Err(Error::MissingClasses { table, layer, count, listed: listed.join(", ") })
    }
}
