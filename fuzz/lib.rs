//! What the fuzzers share.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use sandtide::{Grid, Shape};
use sandtide_formats::{Columns, Decoder, Options, RoadsWanted, Wanted};
use sandtide_geo::{
    Backdrop, Budget, Coord, Crs, Frame, Outline, Place, Raster, Region, Size, Transform,
};
use sandtide_study::{Mode, WayRules};

/// Splits one input into several files.
const SEPARATOR: &[u8] = b"@@@@";

/// Calls `read` with a decoder of files that are the parts of `input`. Those with no part are missing.
pub fn decode<T>(names: &[&str], input: &[u8], read: impl FnOnce(&mut Decoder) -> T) -> T {
    let (mut store, mut rest) = (BTreeMap::new(), Some(input));
    for name in names {
        let Some(bytes) = rest else { break };
        let end = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        rest = end.map(|end| &bytes[end + SEPARATOR.len()..]);
        store.insert(name.into(), Arc::new(bytes[..end.unwrap_or(bytes.len())].to_vec()));
    }
    let options = Options { budget: Budget { bytes: 2e8 }, ..Options::default() };
    read(&mut Decoder { store: &mut store, options: &options, notes: &mut Vec::new() })
}

/// Reads the first file with all its columns, and burns it onto a grid.
pub fn burn(names: &[&str], input: &[u8]) {
    let rules = WayRules::of(&[Mode::Foot, Mode::Car]);
    let roads = RoadsWanted {
        within: Some(frame().extent()),
        class_of: sandtide_study::class_of,
        may_use: rules.may_use,
        stops: rules.stops,
        keys: sandtide_study::road_keys().collect(),
    };
    let wanted = Wanted { roads: Some(roads), ..Wanted::of(Columns::All) };
    if let Ok(layer) = decode(names, input, |decoder| decoder.layer(Path::new(names[0]), &wanted)) {
        locate(layer.into(), frame());
    }
}

/// Marks a place's cells, which panics if one is off the grid.
pub fn locate(place: Place, frame: Frame) {
    let base = Raster::new(frame.clone(), Grid::filled(frame.shape, 1.0f64).unwrap());
    if let Ok(region) = place.into_region(Backdrop::new(&base, None), &mut ()) {
        let _ = Region::mask(&[region], &frame, Outline::Always, &mut ());
    }
}

/// 20 x 20 cells, with small coordinates that a fuzzer can hit.
pub fn frame() -> Frame {
    Frame {
        name: "grid".into(),
        shape: Shape::new(20, 20).unwrap(),
        transform: Some(Transform::north_up(Coord { x: 0.0, y: 10.0 }, Size::square(0.5))),
        crs: Some(Crs::wgs84()),
    }
}
