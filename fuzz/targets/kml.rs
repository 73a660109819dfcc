//! KML.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    sandtide_fuzz::burn(&["a.kml"], input);
});
