//! A GeoPackage and its write-ahead log.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    sandtide_fuzz::burn(&["a.gpkg", "a.gpkg-wal"], input);
});
