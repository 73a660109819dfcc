//! Longitudes and latitudes as people type them.

use sandtide_geo::parse_number;

/// What may stand after degrees, minutes and seconds. People type whatever looks like the proper sign.
const SIGNS: &str = "°º˚ª:'′’´`\"″”“度分秒도분초";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hemisphere {
    North,
    South,
    East,
    West,
}

impl Hemisphere {
    /// By a letter or a word, in English, Spanish, French, Japanese or Korean.
    pub fn named(text: &str) -> Option<Self> {
        let word = text.trim_matches(|mark: char| !mark.is_alphabetic() || mark == 'º');
        Some(match &*word.to_lowercase() {
            "n" | "north" | "norte" | "nord" | "北緯" | "북위" => Self::North,
            "s" | "south" | "sur" | "sud" | "南緯" | "남위" => Self::South,
            "e" | "east" | "este" | "est" | "東経" | "동경" => Self::East,
            "w" | "o" | "west" | "oeste" | "ouest" | "西経" | "서경" => Self::West,
            _ => return None,
        })
    }

    pub fn is_of_latitude(self) -> bool {
        matches!(self, Self::North | Self::South)
    }

    /// In the west or the south, a number may have its minus or not.
    pub fn signed(side: Option<Self>, degrees: f64) -> f64 {
        if matches!(side, Some(Self::South | Self::West)) { -degrees.abs() } else { degrees }
    }
}

/// The degrees in a text such as `105°21'37.3" W` or `N 35.68`, and the hemisphere if it names one.
pub(super) fn parse(text: &str, is_latitude: bool) -> Option<(f64, Option<Hemisphere>)> {
    let is_letter = |mark: char| mark.is_alphabetic() && !SIGNS.contains(mark);
    let angle = text.trim_matches(is_letter).trim();
    let word: String = text.chars().filter(|&mark| is_letter(mark)).collect();
    let side = if word.is_empty() { None } else { Some(Hemisphere::named(&word)?) };
    if side.is_some_and(|side| side.is_of_latitude() != is_latitude) {
        return None;
    }

    let unsigned = angle.trim_start_matches(['-', '\u{2212}']);
    let parts = unsigned.split(|mark: char| mark.is_whitespace() || SIGNS.contains(mark));
    let parts: Vec<f64> =
        parts.filter(|it| !it.is_empty()).map(parse_number).collect::<Option<_>>()?;
    let (_, wholes) = parts.split_last()?;
    let is_sexagesimal = parts.len() <= 3
        && wholes.iter().all(|part| part.fract() == 0.0)
        && parts[1..].iter().all(|part| (0.0..=60.0).contains(part));
    let degrees: f64 = parts.iter().zip([1.0, 60.0, 3600.0]).map(|(part, per)| part / per).sum();
    let sign = if unsigned.len() < angle.len() { -1.0 } else { 1.0 };
    (is_sexagesimal && (0.0..=360.0).contains(&degrees)).then_some((sign * degrees, side))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longitude(text: &str) -> Option<f64> {
        parse(text, false).map(|(degrees, side)| Hemisphere::signed(side, degrees))
    }

    #[test]
    fn one_longitude_in_many_spellings() {
        for text in [
            "105°22'30\"W",
            "-105º22'30",
            "W 105 22.5",
            "105,375 O",
            "-105:22:30",
            "西経105度22分30秒",
        ] {
            assert_eq!(longitude(text), Some(-105.375), "{text}");
        }
    }

    #[test]
    fn a_slip_is_no_angle() {
        for text in
            ["104ª29'01\"57\"", "105°72'", "105.5°30'", "105 N", "1o5", "see map", "°", "nan W"]
        {
            assert_eq!(longitude(text), None, "{text}");
        }
    }
}
