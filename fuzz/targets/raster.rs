//! Every raster format, with its georeferencing.
#![no_main]

use sandtide_geo::{GroundSizes, Inputs};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut inputs = Inputs::default();
    if let Ok(raster) = inputs.raster::<f32>(&sandtide_fuzz::file("raster", input))
        && raster.frame.shape.rows() < 1000
    {
        let _ = GroundSizes::of(&raster.frame, &mut inputs);
    }
});
