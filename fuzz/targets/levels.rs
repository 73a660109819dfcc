//! Tables of levels, by number or by date.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = sandtide_fuzz::decode(&["a"], input, |decoder| decoder.level_curve("a".as_ref()));
});
