//! GeoJSON, CSV points and shapefiles, burned onto a grid.
#![no_main]

use sandtide_geo::{Inputs, Place};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [path, ..] = sandtide_fuzz::files(["places.shp", "places.dbf", "places.prj"], input);
    let frame = sandtide_fuzz::frame();
    let is_on_grid = |cell, _| assert!(frame.shape.contains(cell));
    let _ = Place::locate(&[Place::File(path)], &frame, &mut Inputs::default(), is_on_grid);
});
