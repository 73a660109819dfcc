//! Any raster, read for its colors.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = sandtide_fuzz::decode(&["in"], input, |decoder| decoder.picture("in".as_ref()));
});
