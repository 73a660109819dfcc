//! Places, durations, systems, level curves and the names of a series, as typed after a flag.
#![no_main]

use sandtide_formats::{Series, parse_level_curve};
use sandtide_geo::{Crs, Place, parse_duration};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    assert!(parse_duration(&text).ok().is_none_or(f64::is_finite));
    let _ = text.parse::<Crs>();
    let _ = parse_level_curve(&text);
    let _ = sandtide_fuzz::decode(&[&text], b"1", |decoder| {
        Series::new(decoder, &[(*text).into()], None)
    });
    if let Ok(Some(place)) = Place::parse(&text) {
        sandtide_fuzz::locate(place, sandtide_fuzz::frame());
    }
});
