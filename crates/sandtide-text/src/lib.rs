//! Bytes as text for every reader in sandtide, and sentences in its user's language.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.

mod locale;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

pub use locale::{Locale, counted, fill, numbered, word};

/// The text in a file that does not say how it is encoded, without any byte-order mark. UTF-8 is
/// borrowed, and other text takes up to three times the file's size.
///
/// ```
/// assert_eq!(sandtide_text::decode(b"Pe\xF1\xF3n"), "Peñón");
/// assert_eq!(sandtide_text::decode(b"\xFF\xFEh\0i\0"), "hi");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

/// What a browser would take such a file for. A byte-order mark overrides this.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // The detector would say the same, but reads only some megabytes a second.
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// A person's text for a cell of a spreadsheet, which would run one that starts like a formula.
///
/// ```
/// assert_eq!(sandtide_text::as_cell("=1+2"), "'=1+2");
/// assert_eq!(sandtide_text::as_cell("Peñón"), "Peñón");
/// ```
pub fn as_cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}
