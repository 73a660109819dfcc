//! The share of their speed that people keep in each cell.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sandtide::Grid;
use sandtide::unit::Mask;

use super::Study;
use crate::error::{InFile, invalid, refuse};
use crate::table::{Table, decode, key};
use crate::{Frame, Inputs, Raster, Resampling, Result};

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

/// Barriers override roads, and roads override land cover. 0 is a wall.
pub(super) fn speed_factors(
    study: &Study,
    frame: &Frame,
    cover: Option<Raster<f64>>,
    [roads, barriers]: [Option<&Mask>; 2],
    inputs: &mut Inputs,
) -> Result<Grid<f64>> {
    let mut factors = match cover.zip(study.land_cover.as_ref()) {
        Some((cover, (_, classes))) => cover_factors(cover, classes, frame, inputs)?,
        None => Grid::filled(frame.shape, 1.0)?,
    };
    if let Some(roads) = roads {
        if study.off_road.is_none() && study.land_cover.is_some() {
            inputs.warn("people keep to the roads, so the land cover has no effect; add --off-road 1 to let them cross it".into());
        }
        factors.values_mut().iter_mut().for_each(|factor| *factor *= study.off_road.unwrap_or(0.0));
        roads.cells().for_each(|cell| factors[cell] = 1.0);
    }
    barriers.into_iter().flat_map(Mask::cells).for_each(|cell| factors[cell] = 0.0);
    Ok(factors)
}

fn cover_factors(
    cover: Raster<f64>,
    table: &Path,
    frame: &Frame,
    inputs: &mut Inputs,
) -> Result<Grid<f64>> {
    inputs.files.push(table.into());
    let (name, classes) = (cover.frame.name.clone(), read_classes(table).in_file(table)?);
    let mut factors = cover.align(frame, Resampling::Nearest, inputs)?;
    let (mut missing, mut blank) = (BTreeSet::new(), 0);
    for value in factors.values_mut() {
        if value.fract().abs() > 0.0 {
            refuse!("{name} holds {value}, which is not a class: classes are whole numbers");
        }
        blank += usize::from(value.is_nan());
        let factor = if value.is_nan() { Some(&0.0) } else { classes.get(&(*value as i64)) };
        missing.extend(factor.is_none().then_some(*value as i64));
        *value = *factor.unwrap_or(&0.0);
    }
    if !missing.is_empty() {
        let listed: Vec<String> = missing.iter().take(200).map(i64::to_string).collect();
        refuse!(
            "{} lacks {} of the classes in {name}: {}",
            table.display(),
            missing.len(),
            listed.join(", ")
        );
    }
    if blank > 0 {
        inputs.warn(format!(
            "{name} has no class for {blank} cells of the grid, which are walkable only by road"
        ));
    }
    Ok(factors)
}

fn read_classes(path: &Path) -> Result<BTreeMap<i64, f64>> {
    let table = Table::parse(&decode(&std::fs::read(path)?))?;
    let header = table.find_header([
        &["class", "value", "code", "id"],
        &["factor", "speedfactor", "scv", "usgs", "speed", "cover", "name"],
    ]);
    let first_number =
        table.rows.iter().position(|row| matches!(table.number(row, 0), Ok(Some(_))));
    let (first, width, [class, factor]) = match header {
        Some((row, columns)) => (row + 1, table.rows[row].fields.len(), columns),
        None => {
            (first_number.ok_or_else(|| invalid!("it has no rows of class and factor"))?, 2, [0, 1])
        }
    };
    let mut classes = BTreeMap::new();
    for row in table.body(first, width) {
        let (row, names) = (row?, NAMED_FACTORS.map(|(name, _)| name).join(", "));
        let (line, field) = (row.line, row.fields.get(factor).unwrap_or_default());
        let class = table.number(row, class)?.filter(|class| class.fract() == 0.0);
        let class =
            class.ok_or_else(|| invalid!("line {line}: the class must be a whole number"))?;
        let named = NAMED_FACTORS
            .iter()
            .find(|(name, _)| key(name) == key(field).trim_end_matches('s'))
            .map(|&(_, factor)| factor);
        let factor = named
            .or(table.number(row, factor).ok().flatten())
            .filter(|factor| (0.0..=2.0).contains(factor));
        let factor = factor.ok_or_else(|| {
            invalid!("line {line}: `{field}` is neither a factor from 0 to 2 nor one of {names}")
        })?;
        if classes.insert(class as i64, factor).is_some_and(|earlier| earlier != factor) {
            refuse!("line {line}: class {class} already has another factor");
        }
    }
    Ok(classes)
}
