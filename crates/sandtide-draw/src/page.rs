//! HTML pages that hold everything they need.

use std::io::{self, Read};

use base64::Engine;
use flate2::Compression;
use flate2::read::ZlibEncoder;
use serde_json::Value;

macro_rules! assets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../assets/", $name)))),*] };
}

const TEMPLATES: &[(&str, &str)] = &assets![
    "page.html",
    "replay.html",
    "study.html",
    "axes.html",
    "tables.html",
    "report.html",
    "travel.html",
    "handouts.html",
    "compare.html"
];
/// Styles and scripts, which a template takes in as they are.
const ASSETS: &[(&str, &str)] = &assets![
    "page.css",
    "report.css",
    "handouts.css",
    "unpack.js",
    "replay.js",
    "viewport.js",
    "layers.js",
    "places.js",
    "legend.js",
    "labels.js",
    "streets.js",
    "traffic.js",
    "painter.js",
    "report.js"
];

/// Every value is escaped, so names from the user's files stay text. The page's script gets the context's `data`.
pub fn render(template: &str, context: &Value) -> io::Result<String> {
    let mut templates = minijinja::Environment::new();
    templates.set_loader(|name| Ok(find(TEMPLATES, name).map(String::from)));
    templates.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.add_filter("figure", crate::words::figure);
    templates.add_function("asset", |name: &str| match find(ASSETS, name) {
        Some(text) => minijinja::Value::from_safe_string(text.into()),
        None => minijinja::Value::UNDEFINED,
    });
    // Within a script, only a `<` can begin anything but text.
    let data = context["data"].to_string().replace('<', "\\u003c");
    templates.add_global("data_as_json", minijinja::Value::from_safe_string(data));
    templates.get_template(template).and_then(|page| page.render(context)).map_err(io::Error::other)
}

fn find(files: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    files.iter().find(|(own, _)| *own == name).map(|&(_, text)| text)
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
