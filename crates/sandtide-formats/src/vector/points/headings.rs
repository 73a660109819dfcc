//! Which columns of a table hold its places.

use sandtide_geo::{column_key, excerpt};

use super::angles::Hemisphere;
use super::place_in_field;
use crate::table::Row;
use crate::{Result, VectorError};

/// The words for each axis, as [keys](column_key). Of two that begin alike, the longer comes first.
type Words = [&'static [&'static str]; 2];

const DEGREES: Words = [
    &[
        "longitude",
        "longitud",
        "longitudine",
        "long",
        "lon",
        "lng",
        "経度",
        "東経",
        "경도",
        "经度",
        "經度",
        "längengrad",
    ],
    &["latitude", "latitud", "latitudine", "lat", "緯度", "北緯", "위도", "纬度", "breitengrad"],
];
/// Japan's X points north, so its headings are not among these.
const PLANE: Words = [
    &[
        "x",
        "easting",
        "east",
        "pointx",
        "xcoord",
        "xcoordinate",
        "coordx",
        "coordenadax",
        "utmx",
        "xutm",
        "x좌표",
        "좌표x",
    ],
    &[
        "y",
        "northing",
        "north",
        "pointy",
        "ycoord",
        "ycoordinate",
        "coordy",
        "coordenaday",
        "utmy",
        "yutm",
        "y좌표",
        "좌표y",
    ],
];
/// Columns that hold both coordinates, as the portals of open data write them.
const JOINED: [&str; 12] = [
    "geopoint2d",
    "geopoint",
    "latlon",
    "latlng",
    "latlong",
    "location",
    "location1",
    "georeference",
    "wkt",
    "geometry",
    "geom",
    "thegeom",
];

pub(super) enum Places {
    /// The longitude and the latitude, with the hemispheres that their headings name.
    Degrees {
        columns: [usize; 2],
        hemispheres: [Option<Hemisphere>; 2],
    },
    /// The x and the y.
    Plane {
        columns: [usize; 2],
    },
    Joined {
        column: usize,
    },
}

/// The columns that the user names, as `X,Y` or `lonlat:LON,LAT`.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub x: &'a str,
    pub y: &'a str,
    is_lonlat: bool,
}

impl<'a> Choice<'a> {
    /// What follows a file's name: any sheet, and then any columns.
    pub fn parse(part: Option<&'a str>) -> (Option<&'a str>, Option<Self>) {
        let Some(part) = part else { return (None, None) };
        let (before, last) = part.rsplit_once(':').unwrap_or(("", part));
        let Some((x, y)) = last.split_once(',') else { return (Some(part), None) };
        let sheet = before.strip_suffix("lonlat").map(|sheet| sheet.trim_end_matches(':'));
        let choice = Self { x: x.trim(), y: y.trim(), is_lonlat: sheet.is_some() };
        (Some(sheet.unwrap_or(before)).filter(|sheet| !sheet.is_empty()), Some(choice))
    }

    fn places(self, names: &[String]) -> Option<Places> {
        let find = |wanted: &str| {
            let alike = || names.iter().position(|name| column_key(name) == column_key(wanted));
            names.iter().position(|name| name == wanted).or_else(alike)
        };
        let [x, y] = [find(self.x)?, find(self.y)?];
        let is = |axis: usize, column: usize| stem(&names[column], DEGREES[axis]).is_some();
        match [x, y] {
            _ if x == y => None,
            // Their names say which is which, in either order.
            _ if is(0, y) && is(1, x) && !is(0, x) => Some(Places::degrees(names, [y, x])),
            _ if self.is_lonlat || is(0, x) && is(1, y) => Some(Places::degrees(names, [x, y])),
            _ => Some(Places::Plane { columns: [x, y] }),
        }
    }
}

impl Places {
    /// `None` if the row of `names` is no header. Plain headings win over such as `OriginLat`.
    pub fn find(names: &[String], below: &[Row], choice: Option<Choice>) -> Result<Option<Self>> {
        if let Some(choice) = choice {
            return Ok(choice.places(names));
        }
        let [degrees, plane] = [DEGREES, PLANE].map(|words| pairs(names, words));
        for is_plain in [true, false] {
            let among = |pairs: &[Pair]| {
                let alike = pairs.iter().filter(|pair| pair.stem.is_empty() == is_plain);
                alike.map(|pair| pair.columns).collect::<Vec<_>>()
            };
            match (&among(&degrees)[..], &among(&plane)[..]) {
                ([], []) => {}
                (&[columns], _) => return Ok(Some(Self::degrees(names, columns))),
                ([], &[columns]) => return Ok(Some(Self::Plane { columns })),
                ([], several) | (several, _) => return Err(several_pairs(names, several).into()),
            }
        }
        let holds_places = |&column: &usize| {
            JOINED.contains(&&*column_key(&names[column]))
                && below.iter().any(|row| place_in_field(row.get(column)).is_some())
        };
        Ok((0..names.len()).find(holds_places).map(|column| Self::Joined { column }))
    }

    fn degrees(names: &[String], columns: [usize; 2]) -> Self {
        let hemispheres = columns.map(|column| {
            let mut words = names[column].split([' ', '_', '(', '[', '（']).skip(1);
            words.find_map(Hemisphere::named)
        });
        Self::Degrees { columns, hemispheres }
    }

    pub fn columns(&self) -> Vec<usize> {
        match *self {
            Self::Degrees { columns, .. } | Self::Plane { columns } => columns.into(),
            Self::Joined { column } => vec![column],
        }
    }
}

/// Two columns whose headings differ only in the word for the axis.
struct Pair {
    stem: String,
    columns: [usize; 2],
}

fn pairs(names: &[String], words: Words) -> Vec<Pair> {
    /// No header has more, and matching them takes the square of this.
    const MOST: usize = 64;
    let [eastings, mut northings] = words.map(|words| {
        let stems =
            names.iter().enumerate().filter_map(|(at, name)| Some((at, stem(name, words)?)));
        stems.take(MOST).collect::<Vec<_>>()
    });
    let mut pairs: Vec<Pair> = Vec::new();
    for (x, stem) in eastings {
        let Some(found) = northings.iter().position(|(y, other)| *other == stem && *y != x) else {
            continue;
        };
        let (y, _) = northings.remove(found);
        // A GIS adds `longitude` beside `lon`, but `lon (home)` and `lon (work)` are two places.
        let is_repeated = pairs.iter().any(|pair| pair.stem == stem) && !names[x].contains('(');
        if !is_repeated {
            pairs.push(Pair { stem, columns: [x, y] });
        }
    }
    pairs
}

/// What is left of a heading without its word for an axis and any hemisphere, if it has such a word.
fn stem(name: &str, words: &[&str]) -> Option<String> {
    let mut parts = name.split([' ', '_']);
    let first = parts.next()?;
    let rest = parts.filter(|part| part.contains('(') || Hemisphere::named(part).is_none());
    let key = column_key(&Vec::from_iter([first].into_iter().chain(rest)).join(" "));
    let whole = column_key(name);
    if words.contains(&&*whole) || words.contains(&&*key) {
        return Some(String::new());
    }
    let without = |word: &&str| {
        // A short word counts only at an end, and a letter only as a word of its own.
        let stands_alone =
            || name.split([' ', '_', '.']).any(|part| part.eq_ignore_ascii_case(word));
        match word.len() {
            1 if !stands_alone() => None,
            1..=5 => key.strip_prefix(word).or(key.strip_suffix(word)).map(String::from),
            _ => key.contains(word).then(|| key.replacen(word, "", 1)),
        }
    };
    words.iter().find_map(without)
}

fn several_pairs(names: &[String], pairs: &[[usize; 2]]) -> VectorError {
    let spelled =
        |&[x, y]: &[usize; 2]| format!("`:{},{}`", excerpt(&names[x]), excerpt(&names[y]));
    VectorError::SeveralPairs(pairs.iter().map(spelled).collect::<Vec<_>>().join(" or "))
}
