//! Sentences in the reader's language.
//!
//! As with gettext, the code holds the English, which is also the key to `korean.json`, and the
//! language is set once and not passed to each call. A language model wrote the Korean.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Display;
use std::sync::LazyLock;

static KOREAN: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("korean.json")).expect("the catalog is a map of texts")
});

/// Each Korean particle as it follows a consonant, and as it follows a vowel.
const PARTICLES: [(&str, &str); 4] = [("이", "가"), ("을", "를"), ("은", "는"), ("과", "와")];
/// Hangul's syllables come in runs of this many, of which the first has no final consonant.
const FINALS: u32 = 28;

thread_local! {
    static CURRENT: Cell<Locale> = const { Cell::new(Locale::English) };
}

/// A language that the puzzles are told in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Locale {
    English,
    Korean,
}

impl Locale {
    /// The language of a tag such as `ko-KR`. English stands in for any other.
    pub fn of_tag(tag: &str) -> Self {
        let language = tag.split(['-', '_', '.']).next().unwrap_or_default();
        if language.eq_ignore_ascii_case("ko") { Self::Korean } else { Self::English }
    }

    /// The language of this thread, which starts as English.
    pub fn current() -> Self {
        CURRENT.get()
    }

    /// From now on, this thread speaks it.
    pub fn adopt(self) {
        CURRENT.set(self);
    }

    /// Its tag, as HTML wants it.
    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Korean => "ko",
        }
    }
}

/// Like `format!` with named arguments, but in the thread's [`Locale`].
///
/// ```
/// use sandtide_text::{Locale, say};
///
/// let row = 2;
/// assert_eq!(say!("row {row}, column {column}", row, column = 3), "row 2, column 3");
/// Locale::Korean.adopt();
/// assert_eq!(say!("row {row}, column {column}", row, column = 3), "2행 3열");
/// ```
#[macro_export]
macro_rules! say {
    ($english:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        let gaps: &[(&str, &dyn ::std::fmt::Display)] =
            &[$((stringify!($name), &$crate::say!(@value $name $($value)?))),*];
        // The compiler checks that the gaps and the arguments agree.
        let _ = || _ = format_args!(concat!($english) $(, $name = 0)*);
        $crate::fill($crate::word($english), gaps)
    }};
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

/// A word or a text from a table, in the thread's language.
pub fn word(english: &str) -> &str {
    match Locale::current() {
        Locale::English => english,
        Locale::Korean => KOREAN.get(english).map_or(english, String::as_str),
    }
}

/// A count with its noun, such as "2 cells".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    let plural = if count == "1" || Locale::current() != Locale::English { "" } else { "s" };
    fill(word(&format!("{{count}} {noun}")), &[("count", &count)]) + plural
}

/// One of a series, such as "minute 2".
pub fn numbered(noun: &str, number: impl Display) -> String {
    fill(word(&format!("{noun} {{number}}")), &[("number", &number)])
}

/// Fills each `{name}` of a text. In `{name:이}`, the particle takes the form that suits the value.
pub fn fill(text: &str, gaps: &[(&str, &dyn Display)]) -> String {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{')
        && let Some((gap, after)) = after.split_once('}')
    {
        let (name, particle) = gap.split_once(':').unwrap_or((gap, ""));
        filled += before;
        if let Some((_, value)) = gaps.iter().find(|(known, _)| *known == name) {
            filled += &value.to_string();
        }
        filled += particle_after(&filled, particle);
        rest = after;
    }
    filled + rest
}

fn particle_after<'a>(text: &str, particle: &'a str) -> &'a str {
    let ends_in_vowel = match text.chars().next_back() {
        Some(last @ '가'..='힣') => (last as u32 - '가' as u32).is_multiple_of(FINALS),
        _ => false,
    };
    match PARTICLES.iter().find(|(usual, _)| *usual == particle) {
        Some((_, after_vowel)) if ends_in_vowel => after_vowel,
        _ => particle,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_particle_suits_the_noun_before_it() {
        assert_eq!(fill("{a:이} {b:을}", &[("a", &"물"), ("b", &"나무")]), "물이 나무를");
    }

    #[test]
    fn a_value_stays_text() {
        assert_eq!(fill("{a} {b}", &[("a", &"{b}"), ("b", &1)]), "{b} 1");
    }

    #[test]
    fn only_korean_tags_give_korean() {
        let locales = ["ko", "ko-KR", "ko_KR.UTF-8", "kok-IN", "C"].map(Locale::of_tag);
        assert_eq!(locales.map(Locale::tag), ["ko", "ko", "ko", "en", "en"]);
    }
}
