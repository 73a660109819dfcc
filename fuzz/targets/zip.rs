//! Zip archives, with whatever is in them, and workbooks.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    sandtide_fuzz::burn(&["a.zip"], input);
});
