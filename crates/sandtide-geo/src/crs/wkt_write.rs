//! Well-known text in its first version, which is all that GDAL reads from a `.prj`.

use super::datum::{self, Datum};
use super::projection::{Method, Parameter, Projection};
use super::{System, Unit, registry};

/// `None` if the system is not wholly understood.
pub fn write(system: &System) -> Option<String> {
    let definition = system.definition.as_ref()?;
    let name = &system.name;
    let datum = &definition.datum;
    match (&definition.projection, system.unit) {
        (None, Unit::Degrees(degrees)) => Some(geographic(name, system.epsg, datum, degrees)),
        (Some(projection), Unit::Meters(meters)) if projection.is_understood() => {
            let base = registry::geographic_name(datum).unwrap_or_else(|| "unknown".into());
            let unit = match meters {
                1.0 => "metre",
                0.3048 => "foot",
                1000.0 => "kilometre",
                _ if Unit::Meters(1200.0 / 3937.0).is_same(system.unit) => "US survey foot",
                _ => "unknown",
            };
            Some(format!(
                r#"PROJCS[{},{},{},UNIT["{unit}",{meters}]{}{}]"#,
                quoted(name),
                geographic(&base, None, datum, 1.0),
                conversion(projection, meters)?,
                ending(projection, meters),
                authority(system.epsg),
            ))
        }
        _ => None,
    }
}

fn geographic(name: &str, code: Option<u32>, datum: &Datum, degrees: f64) -> String {
    let official = datum.code.and_then(registry::datum_names);
    // Older programs know the commonest datums only in these spellings.
    let datum_name = match datum.code {
        Some(datum::WGS84) => "WGS_1984",
        Some(6267) => "North_American_Datum_1927",
        Some(6269) => "North_American_Datum_1983",
        _ => official.map_or(&*datum.name, |(name, _)| name),
    };
    let radius = datum.ellipsoid.semi_major_axis();
    let flattening = datum.ellipsoid.flattening();
    let inverse_flattening = if flattening == 0.0 { 0.0 } else { tidy(1.0 / flattening) };
    let shift = datum.to_wgs84.map_or(String::new(), |shift| {
        format!(",TOWGS84[{}]", datum::terms(&shift).map(|term| tidy(term).to_string()).join(","))
    });
    let meridian = match datum.meridian {
        0.0 => "Greenwich",
        datum::PARIS => "Paris",
        _ => {
            official.map(|(_, name)| name).filter(|&name| name != "Greenwich").unwrap_or("unknown")
        }
    };
    let unit = match degrees {
        1.0 => "degree",
        0.9 => "grad",
        _ => "unknown",
    };
    format!(
        r#"GEOGCS[{},DATUM[{},SPHEROID["unknown",{radius},{inverse_flattening}]{shift}{}],PRIMEM["{meridian}",{}],UNIT["{unit}",{}]{}]"#,
        quoted(name),
        quoted(datum_name),
        authority(datum.code),
        datum.meridian,
        degrees.to_radians(),
        authority(code),
    )
}

fn conversion(projection: &Projection, meters: f64) -> Option<String> {
    use Parameter::{Latitude, Parallel1, Parallel2, Scale};
    let method = &projection.method;
    let touches_at_origin =
        [Parallel1, Parallel2].map(|each| projection.get(each)) == [projection.get(Latitude); 2];
    let (name, left_out): (_, &[_]) = match method {
        Method::ConformalConic if touches_at_origin => {
            ("Lambert_Conformal_Conic_1SP", &[Parallel1, Parallel2])
        }
        Method::ConformalConic if projection.is_neutral(Scale) => (method.name()?, &[Scale]),
        Method::ConformalConic => ("Lambert_Conformal_Conic", &[]),
        Method::WebMercator => ("Mercator_1SP", &[]),
        _ => (method.name()?, &[]),
    };
    let parameters = method.parameters().filter(|each| !left_out.contains(each)).map(|each| {
        let value = match projection.get(each) {
            degrees if each.is_angle() => tidy_angle(degrees),
            length if each.is_length() => tidy(length / meters),
            scale => tidy(scale),
        };
        format!(r#",PARAMETER["{}",{value}]"#, each.name(method))
    });
    Some(format!(r#"PROJECTION["{name}"]{}"#, String::from_iter(parameters)))
}

/// What GDAL needs beyond a method's name to tell it from a similar one.
fn ending(projection: &Projection, meters: f64) -> String {
    use Parameter::{Easting, Longitude, Northing, Scale};
    match projection.method {
        Method::KrovakSouth => r#",AXIS["Southing",SOUTH],AXIS["Westing",WEST]"#.into(),
        Method::Krovak => r#",AXIS["Easting",EAST],AXIS["Northing",NORTH]"#.into(),
        Method::WebMercator => {
            let [lon, x, y, k] = [Longitude, Easting, Northing, Scale].map(|p| projection.get(p));
            let unit = if meters == 1.0 { "units=m".into() } else { format!("to_meter={meters}") };
            format!(
                r#",EXTENSION["PROJ4","+proj=merc +a=6378137 +b=6378137 +lat_ts=0 +lon_0={lon} +x_0={x} +y_0={y} +k={k} +{unit} +nadgrids=@null +wktext +no_defs"]"#
            )
        }
        _ => String::new(),
    }
}

fn authority(code: Option<u32>) -> String {
    code.map_or(String::new(), |code| format!(r#",AUTHORITY["EPSG","{code}"]"#))
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Without the last digits, which a change of unit leaves ragged.
fn tidy(value: f64) -> f64 {
    format!("{value:.12e}").parse().unwrap_or(value)
}

/// As PROJ writes it. The registry has a digit less, but its angles are round numbers of seconds.
fn tidy_angle(degrees: f64) -> f64 {
    let microseconds = 3600e6;
    let restored = (degrees * microseconds).round() / microseconds;
    let best = if (restored - degrees).abs() < 1e-11 { restored } else { degrees };
    format!("{best:.14e}").parse().unwrap_or(degrees)
}
