//! Text in as much color as the terminal has.

use std::io;

use crossterm::queue;
use crossterm::style::{Color, Colors, ResetColor, SetColors};

pub type Rgb = [u8; 3];

/// The colors that the terminal has.
#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    None,
    Cube,
    Full,
}

impl Paint {
    pub fn detect() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        match &*variable("COLORTERM") {
            _ if !variable("NO_COLOR").is_empty() => Self::None,
            "truecolor" | "24bit" => Self::Full,
            _ => Self::Cube,
        }
    }

    /// Texts, each with its ink and its ground.
    pub fn line(self, parts: impl IntoIterator<Item = (String, Rgb, Rgb)>) -> io::Result<String> {
        let (mut out, mut current) = (Vec::new(), None);
        for (text, ink, ground) in parts {
            if self != Self::None && current.replace([ink, ground]) != Some([ink, ground]) {
                queue!(out, SetColors(Colors::new(self.color(ink), self.color(ground))))?;
            }
            out.extend(text.bytes());
        }
        if current.is_some() {
            queue!(out, ResetColor)?;
        }
        Ok(String::from_utf8_lossy(&out).into())
    }

    fn color(self, rgb: Rgb) -> Color {
        if self == Self::Full {
            Color::from((rgb[0], rgb[1], rgb[2]))
        } else {
            Color::AnsiValue(nearest_of_256(rgb))
        }
    }
}

/// The nearest in the 6 × 6 × 6 cube of a 256-color terminal, or among its grays.
fn nearest_of_256(rgb: Rgb) -> u8 {
    let [red, green, blue] =
        rgb.map(|level| if level < 115 { u8::from(level >= 48) } else { (level - 35) / 40 });
    if rgb[0] == rgb[1] && rgb[1] == rgb[2] && rgb[0] < 238 {
        232 + rgb[0].saturating_sub(3) / 10
    } else {
        16 + 36 * red + 6 * green + blue
    }
}
