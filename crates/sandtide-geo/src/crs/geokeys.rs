//! A GeoTIFF's way of stating its system (OGC 19-008).

use std::sync::Arc;

use tiff_core::{Tag, TagValue};

use super::datum::{self, Datum};
use super::projection::{Method, Parameter, Projection};
use super::{Crs, Definition, System, Unit, registry, wkt_read};

const DIRECTORY: u16 = 34735;
const DOUBLES: u16 = 34736;
const TEXT: u16 = 34737;

const MODEL: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC: u16 = 2048;
const DATUM: u16 = 2050;
const MERIDIAN: u16 = 2051;
const ANGULAR_UNIT: u16 = 2054;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR: u16 = 2057;
const SEMI_MINOR: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const MERIDIAN_LONGITUDE: u16 = 2061;
const TO_WGS84: u16 = 2062;
const PROJECTED: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const USER_DEFINED: u16 = 32767;
/// Introduces well-known text in a citation. GDAL reads it too.
const ESRI_TEXT: &str = "ESRI PE String = ";

/// Each parameter, and the keys that may hold it.
const PARAMETERS: [(Parameter, &[u16]); 9] = [
    (Parameter::Parallel1, &[3078]),
    (Parameter::Parallel2, &[3079]),
    (Parameter::Longitude, &[3080, 3084, 3088, 3095]),
    (Parameter::Latitude, &[3081, 3085, 3089]),
    (Parameter::Easting, &[3082, 3086, 3090]),
    (Parameter::Northing, &[3083, 3087, 3091]),
    (Parameter::Scale, &[3092, 3093]),
    (Parameter::Azimuth, &[3094]),
    (Parameter::Skew, &[3096]),
];

/// The keys of a GeoTIFF.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoKeys {
    /// Of the standard: 0 or 1.
    minor_revision: u16,
    /// Each is a key, the tag that holds its value (or 0), a count, and an offset (or the value).
    entries: Vec<[u16; 4]>,
    doubles: Vec<f64>,
    text: String,
}

impl GeoKeys {
    /// From an image's tags, which `tag` gives by their numbers. Without any, there are no keys.
    pub fn read<'a>(tag: impl Fn(u16) -> Option<&'a TagValue>) -> Self {
        let directory = tag(DIRECTORY).and_then(TagValue::as_u16_slice).unwrap_or_default();
        Self {
            minor_revision: directory.get(2).copied().unwrap_or(0),
            entries: directory
                .as_chunks()
                .0
                .iter()
                .skip(1)
                .filter(|entry| entry[0] != 0)
                .copied()
                .collect(),
            doubles: tag(DOUBLES).and_then(TagValue::as_f64_vec).unwrap_or_default(),
            text: tag(TEXT).and_then(TagValue::as_str).unwrap_or_default().into(),
        }
    }

    /// Whether coordinates are those of cell centers, not corners.
    pub fn pixel_is_point(&self) -> bool {
        self.code(RASTER_TYPE) == Some(2)
    }

    /// The tags for a system, with coordinates at cell corners. They never hold a vertical system,
    /// since an output's values are not heights in it.
    pub fn tags(crs: &Crs) -> Vec<Tag> {
        // Citations may tell of the vertical system too, so such keys are made anew if they can be.
        let is_kept = crs.height_unit().is_none() || crs.epsg().is_none() && crs.wkt().is_none();
        let Self { minor_revision, mut entries, doubles, text } =
            crs.0.keys.clone().filter(|_| is_kept).unwrap_or_else(|| Self::describe(crs));
        entries
            .retain(|&[key, ..]| key != RASTER_TYPE && !(VERTICAL..=VERTICAL_UNIT).contains(&key));
        entries.push([RASTER_TYPE, 0, 1, 1]);
        entries.sort_unstable();
        entries.insert(0, [1, 1, minor_revision, entries.len() as u16]);
        // One byte for each, as the offsets count them.
        let text = text.replace(|c: char| !c.is_ascii(), "?");
        let doubles = (!doubles.is_empty()).then(|| Tag::new(DOUBLES, TagValue::Double(doubles)));
        let text = (!text.is_empty()).then(|| Tag::new(TEXT, TagValue::Ascii(text)));
        [Some(Tag::new(DIRECTORY, TagValue::Short(entries.concat()))), doubles, text]
            .into_iter()
            .flatten()
            .collect()
    }

    fn describe(crs: &Crs) -> Self {
        let code = crs.epsg().and_then(|code| u16::try_from(code).ok());
        let (entries, text) = match (code, crs.full_turn()) {
            (Some(code), Some(_)) => {
                (vec![[MODEL, 0, 1, 2], [GEOGRAPHIC, 0, 1, code]], String::new())
            }
            (Some(code), None) => (vec![[MODEL, 0, 1, 1], [PROJECTED, 0, 1, code]], String::new()),
            (None, _) => {
                let text =
                    format!("{ESRI_TEXT}{}|", crs.wkt().unwrap_or_default().replace('|', " "));
                (
                    vec![
                        [MODEL, 0, 1, USER_DEFINED],
                        [PROJECTED_CITATION, TEXT, text.chars().count() as u16, 0],
                    ],
                    text,
                )
            }
        };
        Self { entries, text, ..Self::default() }
    }

    /// The system that the keys state, by a code, as text or piece by piece. `None` if they state none.
    pub fn crs(&self) -> Option<Crs> {
        let is_geographic = match self.code(MODEL) {
            Some(model @ 1..=2) => model == 2,
            _ => [PROJECTED, METHOD, LINEAR_UNIT].into_iter().all(|key| self.entry(key).is_none()),
        };
        let code = self.code(if is_geographic { GEOGRAPHIC } else { PROJECTED });
        let mut system = code
            .and_then(registry::system)
            .or_else(|| self.esri_system().map(registry::identify))
            .unwrap_or_else(|| registry::identify(self.custom_system(is_geographic)));
        let states_something = code.or(self.code(MODEL)).is_some() || self.linear_unit().is_some();
        if !states_something && system.definition.is_none() && system.wkt.is_none() {
            return None;
        }
        system.epsg = system.epsg.or(code);
        // A stated unit overrides the code's own, and makes it another system.
        if let (Unit::Meters(_), Some(meters)) = (system.unit, self.linear_unit())
            && !system.unit.is_same(Unit::Meters(meters))
        {
            let unit = Unit::Meters(meters);
            system = System { unit, epsg: None, wkt: None, has_older_wkt: false, ..system };
        }
        let height_unit = self.height_unit().or(system.height_unit);
        Some(Crs(Arc::new(System { keys: Some(self.clone()), height_unit, ..system })))
    }

    fn entry(&self, key: u16) -> Option<[u16; 4]> {
        self.entries.iter().find(|entry| entry[0] == key).copied()
    }

    fn code(&self, key: u16) -> Option<u32> {
        self.entry(key)
            .filter(|entry| entry[1] == 0 && (1..USER_DEFINED).contains(&entry[3]))
            .map(|entry| entry[3].into())
    }

    fn numbers(&self, key: u16) -> Option<&[f64]> {
        let [_, _, count, offset] =
            self.entry(key).filter(|entry| entry[1] == DOUBLES)?.map(usize::from);
        self.doubles.get(offset..offset + count)
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.numbers(key)?.first().copied()
    }

    fn name(&self) -> &str {
        let citation = self
            .entry(CITATION)
            .and_then(|entry| self.text.get(entry[3].into()..)?.split(['|', '"']).next());
        citation.filter(|&name| name != "unknown").unwrap_or("a custom system")
    }

    fn linear_unit(&self) -> Option<f64> {
        let size = self.number(LINEAR_UNIT_SIZE).filter(|&meters| meters > 0.0);
        self.code(LINEAR_UNIT).and_then(meters_in).or(size)
    }

    /// A stated unit overrides the vertical system's own, as in lidar tiles that are in feet.
    fn height_unit(&self) -> Option<f64> {
        let of_system = || proj_core::lookup_vertical_epsg(self.code(VERTICAL)?);
        let stated = self.code(VERTICAL_UNIT).and_then(meters_in);
        stated.or_else(|| Some(of_system()?.linear_unit_to_meter()))
    }

    fn esri_system(&self) -> Option<System> {
        wkt_read::read(self.text.split_once(ESRI_TEXT)?.1.split('|').next()?).ok()
    }

    fn custom_system(&self, is_geographic: bool) -> System {
        let degrees = if self.code(ANGULAR_UNIT) == Some(9105) { 0.9 } else { 1.0 };
        if is_geographic {
            let definition = self.datum(degrees).map(|datum| Definition::new(datum, None));
            return System { definition, ..System::unplaced(self.name(), Unit::Degrees(degrees)) };
        }
        // Without a key for it, the unit of a projection is the meter.
        let meters = self.linear_unit().or(self.code(LINEAR_UNIT).is_none().then_some(1.0));
        let definition = self.datum(degrees).and_then(|datum| {
            // Programs disagree on whether the parameters are then in degrees or grads.
            let projection = self.projection(&datum, meters?).filter(|_| degrees == 1.0)?;
            Some(Definition::new(datum, Some(projection)))
        });
        let meters = if definition.is_some() { meters } else { self.linear_unit() };
        let unit = meters.map_or(Unit::Unknown, Unit::Meters);
        System { definition, ..System::unplaced(self.name(), unit) }
    }

    fn datum(&self, degrees: f64) -> Option<Datum> {
        let of_system = self.code(GEOGRAPHIC).and_then(|code| registry::system(code)?.definition);
        let known = of_system.map(|own| own.datum).or_else(|| Datum::from_epsg(self.code(DATUM)?));
        let mut datum = known.or_else(|| self.ellipsoid().map(Datum::unnamed))?;
        if datum.meridian == 0.0 {
            datum.meridian = match (self.number(MERIDIAN_LONGITUDE), self.code(MERIDIAN)) {
                (_, Some(8903)) => datum::PARIS,
                (Some(longitude), _) => longitude * degrees,
                (None, None | Some(8901)) => 0.0,
                (None, Some(_)) => return None,
            };
        }
        Some(Datum { to_wgs84: self.numbers(TO_WGS84).and_then(datum::shift), ..datum })
    }

    fn ellipsoid(&self) -> Option<proj_core::Ellipsoid> {
        let Some(a) = self.number(SEMI_MAJOR) else {
            return registry::ellipsoid(self.code(ELLIPSOID)?);
        };
        let from_minor = self.number(SEMI_MINOR).filter(|&b| b < a).map(|b| a / (a - b));
        datum::ellipsoid(a, self.number(INVERSE_FLATTENING).or(from_minor).unwrap_or(0.0))
    }

    fn projection(&self, datum: &Datum, meters: f64) -> Option<Projection> {
        if let Some(utm @ (16001..=16060 | 16101..=16160)) = self.code(PROJECTION) {
            let stated = [
                (Parameter::Longitude, f64::from(utm % 100) * 6.0 - 183.0),
                (Parameter::Scale, 0.9996),
                (Parameter::Easting, 5e5),
                (Parameter::Northing, if utm > 16100 { 1e7 } else { 0.0 }),
            ];
            return Some(Projection::new(Method::TransverseMercator, stated, datum.ellipsoid));
        }
        let stated = PARAMETERS.into_iter().filter_map(|(parameter, keys)| {
            let value = keys.iter().find_map(|&key| self.number(key))?;
            Some((parameter, if parameter.is_length() { value * meters } else { value }))
        });
        Some(Projection::new(method(self.code(METHOD)?)?, stated, datum.ellipsoid))
    }
}

/// The size of the length with this EPSG code.
fn meters_in(unit: u32) -> Option<f64> {
    match unit {
        9001 => Some(1.0),
        9002 => Some(0.3048),
        9003 => Some(1200.0 / 3937.0),
        9036 => Some(1000.0),
        _ => None,
    }
}

fn method(code: u32) -> Option<Method> {
    Some(match code {
        1 => Method::TransverseMercator,
        3 => Method::HotineFromOrigin,
        7 => Method::Mercator,
        8 | 9 => Method::ConformalConic,
        10 => Method::AzimuthalEqualArea,
        11 => Method::Albers,
        12 => Method::AzimuthalEquidistant,
        13 => Method::EquidistantConic,
        14 => Method::Stereographic,
        15 => Method::PolarStereographic,
        16 => Method::DoubleStereographic,
        17 => Method::Equirectangular,
        18 => Method::Cassini,
        22 => Method::Polyconic,
        24 => Method::Sinusoidal,
        27 => Method::TransverseMercatorSouth,
        28 => Method::CylindricalEqualArea,
        9815 => Method::HotineFromCenter,
        _ => return None,
    })
}
