//! OpenStreetMap's tags, as a layer of roads holds them: in columns, or in the `other_tags` that GDAL writes.

use sandtide_geo::{Attributes, Column, column_key, parse_number};

use crate::ground::roads::access::{self, NO_WAY_KEYS, WAY_KEYS};
use crate::ground::roads::cars;

/// Those that the rules of access do not read.
const OTHER_KEYS: [&str; 6] = ["name", "layer", "bridge", "tunnel", "width", "other_tags"];
/// The columns in which exports keep a way's id.
const ID_KEYS: [&str; 3] = ["osmid", "osmwayid", "wayid"];
/// Overpass Turbo's, whose key is only `id`.
const OVERPASS_ID: &str = "@id";
const UNSET: [&str; 10] = ["", "no", "n", "f", "false", "0", "0.0", "none", "nan", "null"];

pub(crate) struct TagColumns<'a> {
    columns: Vec<(&'static str, &'a Column)>,
    others: Option<&'a Column>,
    ids: Option<&'a Column>,
    /// Whether `layer` is OpenStreetMap's. A drawing program's is a name, or a number that means something else.
    has_layers: bool,
    /// Whether the lines are OpenStreetMap's ways.
    pub is_export: bool,
}

/// Where a road runs, with regard to the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Height {
    /// Roads on different levels pass over each other.
    pub level: i32,
    /// Whether it is a bridge or a tunnel.
    pub is_deck: bool,
}

/// Whether a column with this key may hold a tag.
pub(crate) fn is_tag_column(key: &str) -> bool {
    ID_KEYS.contains(&key) || all_keys().chain([OVERPASS_ID]).any(|tag| column_key(tag) == key)
}

/// The keys of every tag that a study reads of a way.
pub fn all_keys() -> impl Iterator<Item = &'static str> {
    WAY_KEYS.into_iter().chain(NO_WAY_KEYS).chain(cars::WAY_KEYS).chain(OTHER_KEYS)
}

impl<'a> TagColumns<'a> {
    pub fn new(attributes: &'a Attributes) -> Self {
        let find = |key: &str| attributes.find(&[&column_key(key)]);
        let of_overpass = attributes.columns.iter().find(|column| column.name == OVERPASS_ID);
        let ids = attributes.find(&ID_KEYS).or(of_overpass);
        let others = find("other_tags");
        Self {
            columns: all_keys().filter_map(|key| Some((key, find(key)?))).collect(),
            others,
            ids,
            has_layers: ["bridge", "tunnel", "other_tags"].iter().any(|key| find(key).is_some())
                || find("layer").is_some_and(|column| column.name == "layer"),
            is_export: ids.or(others).is_some(),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.columns.iter().any(|(own, _)| *own == key)
    }

    /// A feature's value for a key, or nothing. Of a list, it is the one that is worst for a walker.
    pub fn get(&self, row: usize, key: &str) -> &'a str {
        match self.text(row, key) {
            list if is_list(list) => access::strictest(items_of(list)),
            value => value,
        }
    }

    /// The least of a key's amounts above 0. `unit` gives the factor for what follows a number.
    pub fn least(&self, row: usize, key: &str, unit: fn(&str) -> Option<f64>) -> Option<f64> {
        let amount = |text: &str| {
            let end = text.rfind(|last: char| last.is_ascii_digit())? + 1;
            Some(parse_number(&text[..end])? * unit(text[end..].trim())?)
        };
        let text = self.text(row, key);
        let between: &[char] = if is_list(text) { &[',', ';'] } else { &[';', '|'] };
        let amounts = text.split(between).map(bare).filter_map(amount);
        amounts.filter(|&amount| amount > 0.0 && amount.is_finite()).reduce(f64::min)
    }

    fn text(&self, row: usize, key: &str) -> &'a str {
        let column = self.columns.iter().find(|(own, _)| *own == key);
        match column.map_or("", |(_, column)| column.get(row).trim()) {
            "" => self.others.and_then(|others| in_hstore(others.get(row), key)).unwrap_or(""),
            text => text,
        }
    }

    pub fn height(&self, row: usize) -> Height {
        let is_set =
            |key| !UNSET.iter().any(|unset| self.get(row, key).eq_ignore_ascii_case(unset));
        let is_bridge = is_set("bridge");
        // A passage through a building runs on the ground.
        let is_tunnel = is_set("tunnel") && self.get(row, "tunnel") != "building_passage";
        let layer = self.get(row, "layer").parse::<f64>().unwrap_or(0.0);
        let is_layer = self.has_layers && layer != 0.0 && (-5.0..=5.0).contains(&layer);
        let level =
            if is_layer { layer as i32 } else { i32::from(is_bridge) - i32::from(is_tunnel) };
        // Nothing says which part of several merged ways is the bridge, so all of it follows the ground.
        let is_merged = self.ids.is_some_and(|ids| is_list(ids.get(row).trim()));
        Height { level, is_deck: (is_bridge || is_tunnel) && !is_merged }
    }
}

/// OSMnx merges ways into one edge, and lists their values as in `['primary', 'motorway']`.
fn is_list(text: &str) -> bool {
    text.starts_with('[') && text.ends_with(']')
}

fn items_of(list: &str) -> impl Iterator<Item = &str> + Clone {
    list.split(',').map(bare)
}

fn bare(item: &str) -> &str {
    item.trim_matches(['[', ']', '\'', '"', ' '])
}

/// The value of a key in text such as `"bridge"=>"yes","layer"=>"1"`.
fn in_hstore<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("\"{key}\"=>\""))?;
    rest.split('"').next()
}
