//! Places, durations, systems and level curves, as typed after a flag.
#![no_main]

use sandtide_geo::{Crs, Inputs, Place, parse_duration, read_level_curve};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // Without a slash, a name cannot lead to a file outside the working folder.
    let text = String::from_utf8_lossy(input).replace('/', "");
    assert!(parse_duration(&text).ok().is_none_or(f64::is_finite));
    let _ = text.parse::<Crs>();
    let _ = read_level_curve(&text, &mut Inputs::default());
    if let Ok(place) = text.parse::<Place>() {
        let frame = sandtide_fuzz::frame();
        let is_on_grid = |cell, _| assert!(frame.shape.contains(cell));
        let _ = Place::locate(&[place], &frame, &mut Inputs::default(), is_on_grid);
    }
});
