//! What separates words, and how a piece of input is shown in a message.

use std::borrow::Cow;

use crate::Result;
use crate::error::reserve;

/// The no-break space and the next-line mark of Latin-1.
const LATIN_1_BLANKS: [u8; 2] = [0xA0, 0x85];

/// The input as text, with spaces for the blanks of Latin-1 if those are all that keeps it from being
/// UTF-8. A grid has no words to tell its code page by, and two such blanks are also a Chinese letter.
pub(super) fn as_text(input: &[u8]) -> Result<Cow<'_, str>> {
    let text = sandtide_text::decode(input);
    let strays = || input.utf8_chunks().flat_map(|chunk| chunk.invalid());
    let is_utf_8 = matches!(text, Cow::Borrowed(_));
    if is_utf_8 || strays().next().is_none() || !strays().all(|byte| LATIN_1_BLANKS.contains(byte))
    {
        return Ok(text);
    }
    let mut plain = Vec::new();
    reserve(input.len(), |bytes| plain.try_reserve(bytes))?;
    for chunk in input.utf8_chunks() {
        plain.extend(chunk.valid().bytes().chain(chunk.invalid().iter().map(|_| b' ')));
    }
    Ok(sandtide_text::decode(&plain).into_owned().into())
}

/// Spaces of any width, zero included, stray byte-order marks, and the end-of-file mark of DOS.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{200B}' | '\u{2060}' | '\u{FEFF}' | '\u{1A}')
}

/// The runs of characters between blanks, each with its offset.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text.char_indices();
    std::iter::from_fn(move || {
        let (start, _) = rest.find(|&(_, character)| !is_blank(character))?;
        let end =
            rest.find(|&(_, character)| is_blank(character)).map_or(text.len(), |(end, _)| end);
        Some((start, &text[start..end]))
    })
}

/// Some input, made short and printable for a message.
pub(super) fn quote(text: &str) -> String {
    const LONGEST: usize = 24;
    let shown = |character: char| match character {
        '\'' | '"' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    let start: String = text.chars().take(LONGEST).map(shown).collect();
    format!("`{start}{}`", if text.chars().nth(LONGEST).is_some() { "..." } else { "" })
}
