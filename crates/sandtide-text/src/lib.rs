//! Bytes as text, for every reader in sandtide.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// The detector is slow, and sure of itself within this many bytes of the first that is not ASCII.
const SAMPLE: usize = 1 << 16;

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
    match bytes {
        // The detector never answers UTF-16, and such files without a mark are promised to load.
        [1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, ..] => UTF_16BE,
        _ => {
            let ascii = Encoding::ascii_valid_up_to(bytes);
            let (start, end) = (ascii.saturating_sub(SAMPLE), bytes.len().min(ascii + SAMPLE));
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes[start..end], end == bytes.len());
            detector.guess(None, Utf8Detection::Allow)
        }
    }
}
