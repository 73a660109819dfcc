//! Command lines that can be pasted.

use std::borrow::Cow;

/// How words are quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Posix,
    /// PowerShell and `cmd` both. Where they differ, PowerShell.
    Windows,
}

impl Shell {
    /// That of the system which this runs on.
    pub const OWN: Self = if cfg!(windows) { Self::Windows } else { Self::Posix };

    pub fn quote(self, word: &str) -> Cow<'_, str> {
        let plain = if self == Self::Posix { "-_./:,=" } else { r"-_./:\" };
        if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || plain.contains(c)) {
            return word.into();
        }
        match self {
            Self::Posix => shlex::try_quote(word).unwrap_or(word.into()),
            // PowerShell acts on these between double quotes.
            Self::Windows if word.contains(['$', '`', '"', '“', '”', '„']) => {
                let doubled = |c| [Some(c), "'‘’‚‛".contains(c).then_some(c)].into_iter().flatten();
                format!("'{}'", String::from_iter(word.chars().flat_map(doubled))).into()
            }
            // A last backslash would take the quote for part of the name.
            Self::Windows if word.ends_with('\\') => format!("\"{word}.\"").into(),
            Self::Windows => format!("\"{word}\"").into(),
        }
    }

    pub fn join<'a>(self, words: impl IntoIterator<Item = &'a str>) -> String {
        Vec::from_iter(words.into_iter().map(|word| self.quote(word))).join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_its_own_quotes() {
        for (word, posix, windows) in [
            ("town", "town", "town"),
            ("마을", "마을", "마을"),
            ("my town", "'my town'", r#""my town""#),
            ("cell:1,2", "cell:1,2", r#""cell:1,2""#),
            (r"C:\a b\", r#""C:\\a b\\""#, r#""C:\a b\.""#),
            ("a&b", "'a&b'", r#""a&b""#),
            ("$5", "'$5'", "'$5'"),
        ] {
            assert_eq!([Shell::Posix.quote(word), Shell::Windows.quote(word)], [posix, windows]);
        }
        assert_eq!(Shell::Windows.quote("Bo's $5"), "'Bo''s $5'");
    }
}
