//! A world file, a `.prj` and an `.aux.xml`.
#![no_main]

use sandtide_geo::{Coord, GroundSizes, Place};

const GRID: &[u8] = b"\x93NUMPY\x01\x00\x3c\x00{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2), }\n\x01\x01\x01\x01@@@@";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (names, files) = (["a", "a.wld", "a.prj", "a.aux.xml"], [GRID, input].concat());
    if let Ok(raster) =
        sandtide_fuzz::decode(&names, &files, |decoder| decoder.raster::<f64>("a".as_ref()))
    {
        let _ = GroundSizes::of(&raster.frame, &mut ());
        sandtide_fuzz::locate(Place::LonLat(Coord { x: 9.0, y: 45.0 }), raster.frame);
    }
});
