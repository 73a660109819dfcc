//! Which file is likely to be which layer. The user sees each guess before anything is run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sandtide_files::{Held, Inputs};
use sandtide_formats::{Options, Wanted};
use sandtide_geo::{Layer, Part};
use serde::Serialize;

use crate::study::BUDGET;

/// These are read with the file that they stand beside.
const COMPANIONS: [&str; 17] = [
    "dbf", "shx", "prj", "cpg", "qpj", "qix", "sbn", "sbx", "qmd", "xml", "ovr", "msk", "wld",
    "tfw", "tifw", "pgw", "jgw",
];
/// The roles that several files may have.
const REPEATED: [&str; 4] = ["safe", "barriers", "depths", "unused"];
/// More points than this are homes rather than refuges.
const MOST_REFUGES: usize = 50;
/// Each flag, the contents that it takes, and how the words in such a file's name begin.
const SIGNS: [(&str, &[Contents], &[&str]); 10] = {
    use Contents::*;
    [
        ("classes", &[Other], &["class", "factor", "legend"]),
        ("land-cover", &[Raster, Other], &["cover", "landcover", "landuse", "nlcd", "lulc"]),
        ("elevation", &[Raster, Other], &["elev", "dem", "dtm", "height", "terrain", "topo"]),
        ("basemap", &[Raster, Other], &["basemap", "ortho", "photo", "aerial", "jpg", "jpeg"]),
        ("safe", ANY, &["refuge", "shelter", "safe", "assembly", "haven"]),
        ("people", ANY, &["people", "pop", "resident", "home", "house", "census", "address"]),
        ("roads", ANY, &["road", "street", "highway", "network", "path", "osm"]),
        ("hazard", ANY, &["hazard", "arrival", "inundation", "tsunami", "flood", "fire"]),
        ("barriers", ANY, &["barrier", "water", "river", "lake", "fence"]),
        ("zones", &[Polygons], &["zone", "district", "ward"]),
    ]
};
const ANY: &[Contents] = {
    use Contents::*;
    &[Raster, FewPoints, ManyPoints, Lines, Polygons, Other]
};

#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Raster,
    FewPoints,
    ManyPoints,
    Lines,
    Polygons,
    /// A table, or something that the study will refuse with its reason.
    Other,
}

#[derive(Serialize)]
pub struct Guess {
    name: String,
    /// A flag, `depths`, or `unused`. A file with none needs the user's word.
    role: Option<&'static str>,
    /// Why it cannot be read as a layer.
    fault: Option<String>,
}

/// Every file gets a guess, but for the companions of others. Where two could be one layer, neither is guessed.
pub fn roles(files: &Held) -> Vec<Guess> {
    let options = Options { budget: BUDGET, ..Options::default() };
    let mut inputs = Inputs::in_memory(options, files.clone());
    let paths = Vec::from_iter(files.keys().filter(|path| !is_companion(path, files)));
    let steps = steps_of_series(&paths, &mut inputs);
    let mut guesses = Vec::new();
    let mut usual_roles = Vec::new();
    for path in paths {
        let mut guess = Guess { name: path.display().to_string(), role: None, fault: None };
        let mut usual = None;
        if steps.contains(path) {
            guess.role = Some("depths");
        } else if is_prose(path) {
            guess.role = Some("unused");
        } else {
            let contents = contents_of(path, &mut inputs);
            let own = *contents.as_ref().unwrap_or(&Contents::Other);
            guess.role = by_name(path, own);
            // A table of classes or a picture is no layer.
            guess.fault =
                contents.err().filter(|_| !matches!(guess.role, Some("classes" | "basemap")));
            usual = by_contents(own).filter(|&role| role != "hazard" || steps.is_empty());
        }
        guesses.push(guess);
        usual_roles.push(usual);
    }
    let named = Vec::from_iter(guesses.iter().filter_map(|guess| guess.role));
    for (guess, usual) in guesses.iter_mut().zip(usual_roles) {
        guess.role = guess.role.or(usual.filter(|usual| !named.contains(usual)));
    }
    let likely = Vec::from_iter(guesses.iter().filter_map(|guess| guess.role));
    let is_clear = |role: &&str| {
        REPEATED.contains(role) || likely.iter().filter(|other| *other == role).count() == 1
    };
    for guess in &mut guesses {
        guess.role = guess.role.filter(is_clear);
    }
    guesses
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// One without its main file is listed, since that was meant to be given.
fn is_companion(path: &Path, files: &Held) -> bool {
    let stem =
        |path: &Path| Some((path.parent()?.to_owned(), path.file_prefix()?.to_ascii_lowercase()));
    has_ending(path, &COMPANIONS)
        && files.keys().any(|other| !has_ending(other, &COMPANIONS) && stem(other) == stem(path))
}

fn is_prose(path: &Path) -> bool {
    let stem = path.file_prefix().unwrap_or_default();
    has_ending(path, &["md", "pdf", "html", "docx"])
        || ["readme", "license", "licence", "copying"]
            .iter()
            .any(|own| stem.eq_ignore_ascii_case(own))
}

/// The files whose names differ only in their numbers, if any of them is a raster. A damaged one stays among
/// them, for the study to refuse.
fn steps_of_series<'a>(paths: &[&'a PathBuf], inputs: &mut Inputs) -> BTreeSet<&'a PathBuf> {
    let mut alike = BTreeMap::<String, Vec<&PathBuf>>::new();
    for path in paths {
        alike.entry(path.to_string_lossy().replace(char::is_numeric, "")).or_default().push(path);
    }
    let is_series = |own: &Vec<&PathBuf>| {
        own.len() > 1 && own.iter().any(|path| contents_of(path, inputs) == Ok(Contents::Raster))
    };
    alike.into_values().filter(is_series).flatten().collect()
}

fn contents_of(path: &Path, inputs: &mut Inputs) -> Result<Contents, String> {
    match inputs
        .layer(path, &Wanted::default(), &mut Vec::new())
        .map_err(|error| error.to_string())?
    {
        Layer::Raster(_) => Ok(Contents::Raster),
        Layer::Features(features) => Ok(match features.parts().first() {
            Some(Part::Point(_)) if features.count() <= MOST_REFUGES => Contents::FewPoints,
            Some(Part::Point(_)) => Contents::ManyPoints,
            Some(Part::Line(_)) => Contents::Lines,
            Some(Part::Polygon(_)) => Contents::Polygons,
            None => Contents::Other,
        }),
    }
}

fn by_name(path: &Path, contents: Contents) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let has =
        |sign: &&str| name.split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with(sign));
    // A table of classes can pass for a small matrix.
    let is_table = name.ends_with(".csv") && contents == Contents::Raster;
    let fits =
        |takes: &[Contents]| takes.contains(if is_table { &Contents::Other } else { &contents });
    SIGNS.iter().find(|(_, takes, signs)| fits(takes) && signs.iter().any(has)).map(|sign| sign.0)
}

fn by_contents(contents: Contents) -> Option<&'static str> {
    match contents {
        Contents::Raster => Some("hazard"),
        Contents::FewPoints => Some("safe"),
        Contents::ManyPoints => Some("people"),
        Contents::Lines => Some("roads"),
        Contents::Polygons | Contents::Other => None,
    }
}
