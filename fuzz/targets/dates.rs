//! A column of dates, with a line for each field.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let fields: Vec<&str> = text.lines().collect();
    if let Ok(Some(minutes)) = sandtide_formats::minutes_of_dates(&fields) {
        assert!(minutes.len() == fields.len() && minutes.iter().all(|&minute| minute >= 0.0));
    }
});
