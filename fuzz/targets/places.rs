//! GeoJSON, tables of points and shapefiles, burned onto a grid.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    sandtide_fuzz::burn(&["a.shp", "a.dbf", "a.prj", "a.cpg", "a.shx"], input);
});
