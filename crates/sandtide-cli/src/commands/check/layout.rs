//! Text from a solution, made fit to print, and text in columns.

use sandtide_text::say;
use unicode_width::UnicodeWidthStr;

pub const WIDTH: usize = 96;
const MOST_LINES: usize = 12;

/// A label, with the text's lines in a column beside it.
pub fn labelled(label: &str, text: &str) -> String {
    let text = if text.trim().is_empty() { say!("(nothing)") } else { excerpt(text) };
    format!("{}{}\n", padded(label, 10), text.replace('\n', "\n          "))
}

/// A text with blanks after it, to fill so many columns of a terminal.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

/// A line in which what a terminal would obey or hide is spelled out.
pub fn printable(line: &str) -> String {
    let mut text = String::new();
    for letter in line.chars() {
        match letter {
            '\t' | '\'' | '"' | '\\' => text.push(letter),
            _ => text.extend(letter.escape_debug()),
        }
    }
    text
}

/// The first and last lines, printable and cut to the width.
pub fn excerpt(text: &str) -> String {
    let shown = |line: &str| match line.char_indices().nth(WIDTH) {
        Some((end, _)) => printable(&line[..end]) + "...",
        None => printable(line),
    };
    let lines = text.trim_end().lines();
    let (count, half) = (lines.clone().count(), MOST_LINES / 2);
    let kept = lines.enumerate().filter_map(|(index, line)| match index {
        _ if count <= MOST_LINES || index < half || index >= count - half => Some(shown(line)),
        _ => (index == half).then(|| "...".into()),
    });
    kept.collect::<Vec<_>>().join("\n")
}

/// Lines whose parts stand below each other.
pub fn columns<const N: usize>(lines: &[[String; N]]) -> String {
    let widths: [_; N] =
        std::array::from_fn(|at| lines.iter().map(|line| line[at].width()).max().unwrap_or(0));
    let padded = |(part, width): (&String, usize)| padded(part, width + 3);
    let line = |parts: &[String; N]| {
        parts.iter().zip(widths).map(padded).collect::<String>().trim_end().to_owned() + "\n"
    };
    lines.iter().map(line).collect()
}
