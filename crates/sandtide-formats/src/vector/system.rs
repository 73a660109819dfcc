//! A coordinate system by name, as GeoJSON and GraphML have spelled one over the years.

use sandtide_geo::{Crs, excerpt};

use crate::store::File;
use crate::{Decoder, Result, VectorError};

/// Names that are no EPSG code, with the one that they mean.
const ALIASES: [(&str, u32); 7] = [
    ("crs84", 4326),
    ("crs84h", 4326),
    ("crs83", 4269),
    ("crs27", 4267),
    ("900913", 3857),
    ("102100", 3857),
    ("102113", 3857),
];

/// The user's system stands in for one that is not known.
pub(super) fn named(decoder: &mut Decoder, file: &File, name: &str) -> Result<Crs> {
    let unknown = || VectorError::UnknownSystem(format!("`{}`", excerpt(name))).into();
    let stated = Crs::from_wkt(name).ok().filter(|_| name.trim_end().ends_with(']'));
    let known = stated.or_else(|| Crs::from_epsg(code_in(&name.to_lowercase())?));
    known.or_else(|| decoder.stand_in(file)).ok_or_else(unknown)
}

/// Of a compound system, the first is the horizontal one.
fn code_in(name: &str) -> Option<u32> {
    if name.contains("+proj=") {
        return code_of_proj_string(name);
    }
    let is_epsg = name.contains("epsg") || name.parse::<u32>().is_ok();
    let mut words = name.split(|mark: char| !mark.is_alphanumeric() && mark != '.');
    words.find_map(|word| {
        let alias = ALIASES.iter().find(|(alias, _)| *alias == word).map(|&(_, code)| code);
        // A shorter number is the registry's version.
        alias.or(word.parse().ok().filter(|_| is_epsg && word.len() >= 4))
    })
}

/// OSMnx projects a graph to its zone of UTM.
fn code_of_proj_string(name: &str) -> Option<u32> {
    let has = |wanted| name.split_whitespace().any(|word| word == wanted);
    if !has("+datum=wgs84") && !has("+ellps=wgs84") {
        return None;
    }
    if has("+proj=longlat") {
        return Some(4326);
    }
    let zone: u32 =
        name.split_whitespace().find_map(|it| it.strip_prefix("+zone="))?.parse().ok()?;
    let is_in_meters = has("+units=m") || !name.contains("+units");
    let first = if has("+south") { 32700 } else { 32600 };
    (has("+proj=utm") && is_in_meters && (1..=60).contains(&zone)).then(|| first + zone)
}
