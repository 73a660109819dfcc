//! Tables of levels, of land-cover classes, and of people, through a whole study.
#![no_main]

use sandtide::Engine;
use sandtide_geo::study::Study;
use sandtide_geo::{Inputs, read_level_curve};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    const GRID: &str = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 100\n";
    let [classes, people] = sandtide_fuzz::files(["classes.csv", "people.csv"], input);
    let _ = read_level_curve(classes.to_str().unwrap(), &mut Inputs::default());
    let raster = |name, cells: &str| sandtide_fuzz::file(name, [GRID, cells].concat().as_bytes());
    let mut study = Study::new(raster("hazard.asc", "1 2\n3 inf\n"));
    study.land_cover = Some((raster("cover.asc", "1 1\n2 1\n"), classes));
    let people = Some(&*people).filter(|path| path.exists());
    let _ = study.evacuate(people, &mut Inputs::default(), &Engine::default());
});
