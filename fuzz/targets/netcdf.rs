//! NetCDF, and any other raster, as a series.
#![no_main]

use sandtide_formats::Series;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    sandtide_fuzz::decode(&["1h"], input, |decoder| {
        let Ok(mut series) = Series::new(decoder, &["1h".into()], None) else { return };
        let steps = std::iter::from_fn(|| series.next(decoder).ok()?);
        assert!(
            steps.take(4).map(|(minute, _)| minute).is_sorted_by(|a, b| a.total_cmp(b).is_le())
        );
    });
});
