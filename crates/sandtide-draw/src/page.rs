//! HTML pages that hold everything they need.

use std::io::{self, Read};

use base64::Engine;
use flate2::Compression;
use flate2::read::ZlibEncoder;
use serde_json::Value;

macro_rules! assets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../assets/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = &assets![
    "page.html",
    "page.css",
    "unpack.js",
    "replay.html",
    "replay.js",
    "study.html",
    "axes.html",
    "tables.html",
    "report.html",
    "travel.html",
    "compare.html",
    "report.css",
    "viewport.js",
    "layers.js",
    "places.js",
    "legend.js",
    "labels.js",
    "painter.js",
    "report.js"
];

/// Every value is escaped, so names from the user's files stay text.
pub fn render(template: &str, context: &Value) -> io::Result<String> {
    let mut templates = minijinja::Environment::new();
    templates.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    templates.add_filter("figure", crate::words::figure);
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    let added = ASSETS.iter().try_for_each(|&(name, source)| templates.add_template(name, source));
    added.and_then(|()| templates.get_template(template)?.render(context)).map_err(io::Error::other)
}

/// For `unpackBytes` in `unpack.js`.
pub fn pack_bytes(bytes: &[u8]) -> String {
    let mut packed = Vec::new();
    ZlibEncoder::new(bytes, Compression::default())
        .read_to_end(&mut packed)
        .expect("reading from memory cannot fail");
    base64(&packed)
}

pub fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// For `unpackFloats`. Each byte of the numbers is stored with its like, which compresses better.
pub fn pack_floats(numbers: impl IntoIterator<Item = f32>) -> String {
    let numbers = Vec::from_iter(numbers);
    let plane = |byte: usize| numbers.iter().map(move |number| number.to_le_bytes()[byte]);
    pack_bytes(&(0..4).flat_map(plane).collect::<Vec<_>>())
}
