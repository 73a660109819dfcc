//! A `.prj` and a world file.
#![no_main]

use sandtide_geo::{GroundSizes, Inputs, Place};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    const HEADER: &[u8] =
        b"\x93NUMPY\x01\x00\x3c\x00{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2), }\n";
    let path = sandtide_fuzz::file("grid.npy", &[HEADER, &[1; 4]].concat());
    sandtide_fuzz::files(["grid.npy.wld", "grid.npy.prj"], input);
    let mut inputs = Inputs::default();
    if let Ok(raster) = inputs.raster::<f64>(&path) {
        let _ = GroundSizes::of(&raster.frame, &mut inputs);
        let _ = Place::locate(&[Place::LonLat([9.0, 45.0])], &raster.frame, &mut inputs, |_, _| {});
    }
});
