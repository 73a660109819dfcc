//! Every raster format, with its georeferencing.
#![no_main]

use sandtide_geo::GroundSizes;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(raster) =
        sandtide_fuzz::decode(&["a"], input, |decoder| decoder.raster::<f32>("a".as_ref()))
        && raster.frame.shape.rows() < 1000
    {
        let _ = GroundSizes::of(&raster.frame, &mut ());
    }
});
