//! OpenStreetMap in XML, JSON, binary and bzip2, and GraphML.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    sandtide_fuzz::burn(&["a.osm"], input);
});
