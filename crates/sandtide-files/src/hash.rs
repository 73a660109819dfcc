//! Hashes of an input's content, which tell an edited file from the one that an earlier study read.

use std::hash::{Hash, Hasher};
use std::io;
use std::sync::Arc;

use sandtide_geo::{Coord, Features, Layer, Place, Raster};
use sandtide_study::Source;
use twox_hash::XxHash64;

const CHUNK: u64 = 1 << 20;

/// Of the bytes of a file and of its companions, one after another. For one file it is what `xxhsum` prints.
pub(crate) fn of_files(files: &[Arc<dyn sandtide_formats::Source>]) -> io::Result<String> {
    let mut hasher = XxHash64::default();
    let mut chunk = Vec::new();
    for file in files {
        for offset in (0..file.size()).step_by(CHUNK as usize) {
            chunk.resize((file.size() - offset).min(CHUNK) as usize, 0);
            file.read_at(offset, &mut chunk)?;
            hasher.write(&chunk);
        }
    }
    Ok(spelled(&hasher))
}

/// Of a layer or a table that is in memory. Any other source has none.
pub(crate) fn of_given(source: &Source) -> Option<String> {
    let mut hasher = XxHash64::default();
    match source {
        Source::Given(Place::Layer(layer)) => match &**layer {
            Layer::Features(features) => add_features(features, &mut hasher),
            Layer::Raster(raster) => add_raster(raster, &mut hasher),
        },
        Source::Table(_, rows) => {
            for row in rows {
                (&row.class, &row.text).hash(&mut hasher);
            }
        }
        _ => return None,
    }
    Some(spelled(&hasher))
}

/// Of several hashes.
pub(crate) fn of_hashes(hashes: &[Option<String>]) -> String {
    let mut hasher = XxHash64::default();
    for hash in hashes.iter().flatten() {
        hasher.write(hash.as_bytes());
    }
    spelled(&hasher)
}

fn spelled(hasher: &XxHash64) -> String {
    format!("xxh64:{:016x}", hasher.finish())
}

fn add_point(point: Coord, hasher: &mut XxHash64) {
    hasher.write_u64(point.x.to_bits());
    hasher.write_u64(point.y.to_bits());
}

fn add_raster(raster: &Raster<f64>, hasher: &mut XxHash64) {
    raster.frame.crs.as_ref().map(ToString::to_string).hash(hasher);
    raster.metadata.unit.hash(hasher);
    for corner in raster.frame.corners() {
        add_point(corner, hasher);
    }
    for &value in raster.values.values() {
        // Nodata has many spellings.
        hasher.write_u64(if value.is_nan() { f64::NAN } else { value }.to_bits());
    }
}

fn add_features(features: &Features, hasher: &mut XxHash64) {
    features.crs.as_ref().map(ToString::to_string).hash(hasher);
    for parts in features.iter() {
        for path in parts.iter().flat_map(|part| part.paths()) {
            hasher.write_u64(path.len() as u64);
            for &point in path {
                add_point(point, hasher);
            }
        }
        hasher.write_u64(0);
    }
    for column in &features.attributes.columns {
        column.name.hash(hasher);
        for row in 0..features.count() {
            column.get(row).hash(hasher);
        }
    }
}
