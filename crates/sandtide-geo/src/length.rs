//! Units of length, for files and for Python's arrays alike.

use crate::{Error, Result, excerpt};

const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;
/// The kinds of foot differ by two millionths, and attributes seldom say which is meant.
const SAME_UNIT: f64 = 1e-5;
/// From a word that begins with one of these on, a unit names what its heights are counted from.
const DATUMS: [&str; 11] =
    ["above", "relative", "asl", "amsl", "msl", "mllw", "mlw", "mhhw", "mhw", "navd", "ngvd"];

/// The meters in a unit of length, as GDAL, CF and people spell it. It may have a factor or a datum, as in
/// `1000 metre` or `ft NAVD88`.
pub fn meters_in(unit: &str) -> Option<f64> {
    let lower = unit.trim().to_lowercase();
    let (factor, rest) =
        match lower.split_once(' ').map(|(first, rest)| (first.parse::<f64>(), rest)) {
            Some((Ok(factor), rest)) => (factor, rest),
            _ => (1.0, &*lower),
        };
    let words = Vec::from_iter(rest.split(|letter: char| !letter.is_alphanumeric()));
    let is_datum = |from: usize| {
        let tail = words[from..].concat();
        tail == "ahd" || DATUMS.iter().any(|datum| tail.starts_with(datum))
    };
    let end = (1..words.len()).find(|&from| is_datum(from)).unwrap_or(words.len());
    Some(factor * of_name(&words[..end].concat())?)
        .filter(|meters| meters.is_normal() && *meters > 0.0)
}

fn of_name(name: &str) -> Option<f64> {
    let name = name.replace("metre", "meter").replace("feet", "ft").replace("foot", "ft");
    Some(match &*name.replace("meters", "meter") {
        "m" | "gpm" | "meter" => 1.0,
        "dm" | "decimeter" => 0.1,
        "cm" | "centimeter" => 0.01,
        "mm" | "millimeter" => 0.001,
        "km" | "kilometer" => 1000.0,
        "inch" | "inches" => 0.0254,
        "ft" | "internationalft" | "intlft" | "ftinternational" | "ftintl" => FOOT,
        "usft" | "ftus" | "surveyft" | "ussurveyft" | "ftussurvey" => SURVEY_FOOT,
        _ => return None,
    })
}

/// The meters in a unit of a layer's heights, once their `scale` is applied, if it declares one. The layer's
/// own `unit` overrides the one `of_system`.
pub fn height_unit(
    layer: &str,
    unit: Option<&str>,
    of_system: Option<f64>,
    scale: Option<f64>,
) -> Result<Option<f64>> {
    let is_foot = |meters: f64| (0.3047..0.3049).contains(&meters);
    // Where both say the same, the system knows which foot it is.
    let own = unit.and_then(meters_in);
    let declared = of_system.filter(|&meters| own.is_none_or(|own| is_same(own, meters))).or(own);
    // A scale of one foot is how a user converts the heights, and the old unit stays on the file.
    if scale.is_some_and(is_foot) && declared.is_none_or(is_foot) {
        return Ok(Some(1.0));
    }
    match unit.filter(|unit| declared.is_none() && names_feet(unit)) {
        Some(unit) => Err(Error::BadHeightUnit { layer: layer.into(), unit: excerpt(unit) }),
        None => Ok(declared),
    }
}

/// What turns coordinates in a unit of `own` meters into those of a system whose unit has `of_system`.
pub fn coordinate_factor(own: f64, of_system: f64) -> f64 {
    if is_same(own, of_system) { 1.0 } else { own / of_system }
}

fn is_same(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() <= SAME_UNIT
}

/// A foot of some rarer kind must not pass for a meter.
fn names_feet(unit: &str) -> bool {
    let is_foot = |word: &str| ["ft", "foot", "feet"].contains(&word);
    unit.to_lowercase().split(|character: char| !character.is_alphabetic()).any(is_foot)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_may_have_a_factor_and_a_datum() {
        for (unit, meters) in [
            ("Metres", 1.0),
            ("m a.s.l.", 1.0),
            ("meters above sea level", 1.0),
            ("m AHD", 1.0),
            ("1000 metre", 1000.0),
            ("0.5 km", 500.0),
            ("ft NAVD88", FOOT),
            ("feet (international)", FOOT),
            ("US survey foot", SURVEY_FOOT),
            ("Foot_US", SURVEY_FOOT),
            ("ft (US), MLLW", SURVEY_FOOT),
        ] {
            assert_eq!(meters_in(unit), Some(meters), "{unit}");
        }
        for unit in
            ["", "1", "0 m", "m/s", "m s-1", "m2", "degrees_north", "Clarke's foot", "nan m"]
        {
            assert_eq!(meters_in(unit), None, "{unit}");
        }
    }
}
