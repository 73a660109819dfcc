//! Encodings and blanks.

use std::borrow::Cow;

use super::lines::Lines;
use crate::Result;

/// The text without a byte-order mark, converted if it is UTF-16. Other bytes pass unchecked.
pub(super) fn to_utf8(input: &[u8]) -> Result<Cow<'_, [u8]>> {
    let (body, unit): (_, fn([u8; 2]) -> u16) = match input {
        [0xEF, 0xBB, 0xBF, body @ ..] => return Ok(body.into()),
        [0xFF, 0xFE, body @ ..] => (body, u16::from_le_bytes),
        [0xFE, 0xFF, body @ ..] => (body, u16::from_be_bytes),
        [1..=0x7F, 0, ..] => (input, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => (input, u16::from_be_bytes),
        _ => return Ok(input.into()),
    };
    let (pairs, odd_byte) = body.as_chunks();
    let mut text = String::new();
    // One unit of UTF-16 never needs more than three bytes of UTF-8.
    reserve(pairs.len() * 3, |bytes| text.try_reserve(bytes))?;
    let characters = char::decode_utf16(pairs.iter().copied().map(unit));
    text.extend(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)));
    if !odd_byte.is_empty() {
        let cause = "the UTF-16 text stops in the middle of a character";
        return Err(Lines::new(text.as_bytes()).error_at(text.len(), cause.into()));
    }
    Ok(text.into_bytes().into())
}

/// Runs a buffer's `try_reserve`, and reports its failure as the engine would.
pub(super) fn reserve<E>(
    bytes: usize,
    try_reserve: impl FnOnce(usize) -> std::result::Result<(), E>,
) -> Result<()> {
    try_reserve(bytes).map_err(|_| sandtide::Error::OutOfMemory { bytes }.into())
}

/// Each character with its offset. A byte that is not UTF-8 is read as Latin-1, which is how older
/// Windows editors save a no-break space.
pub(super) fn characters(text: &[u8]) -> impl Iterator<Item = (usize, char)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let (start, &first) = (offset, text.get(offset)?);
        let length = (first.leading_ones() as usize).max(1);
        let encoded = text.get(start..start + length).and_then(|bytes| str::from_utf8(bytes).ok());
        let character = encoded.and_then(|encoded| encoded.chars().next());
        offset += character.map_or(1, char::len_utf8);
        Some((start, character.unwrap_or(first.into())))
    })
}

/// Spaces of any width, zero included, stray byte-order marks, and the end-of-file mark of DOS.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{200B}' | '\u{2060}' | '\u{FEFF}' | '\u{1A}')
}

/// The runs of characters between blanks, each with its offset.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut rest = characters(text);
    std::iter::from_fn(move || {
        let (start, _) = rest.find(|&(_, character)| !is_blank(character))?;
        let end =
            rest.find(|&(_, character)| is_blank(character)).map_or(text.len(), |(end, _)| end);
        Some((start, &text[start..end]))
    })
}

/// Some input, made short and printable for a message.
pub(super) fn quote(text: &[u8]) -> String {
    const LONGEST: usize = 24;
    let shown = |(_, character): (usize, char)| match character {
        '\'' | '"' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    let start: String = characters(text).take(LONGEST).map(shown).collect();
    format!("`{start}{}`", if characters(text).nth(LONGEST).is_some() { "..." } else { "" })
}
