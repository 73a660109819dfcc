//! Which file is likely to be which layer. The user sees each guess before anything is run.

use std::path::Path;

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
    role: Option<&'static str>,
}

/// Where two files could be one layer, as the steps of a series could be the hazard, neither is guessed.
pub fn roles(files: &Held) -> Vec<Guess> {
    let options = Options { budget: BUDGET, ..Options::default() };
    let mut inputs = Inputs::in_memory(options, files.clone());
    let is_companion = |path: &Path| {
        path.extension()
            .is_some_and(|end| COMPANIONS.iter().any(|own| end.eq_ignore_ascii_case(own)))
    };
    let paths = Vec::from_iter(files.keys().filter(|path| !is_companion(path)));
    let contents = Vec::from_iter(paths.iter().map(|path| contents_of(path, &mut inputs)));
    let named = Vec::from_iter(paths.iter().zip(&contents).map(|(path, &own)| by_name(path, own)));
    let likely = Vec::from_iter(named.iter().zip(contents).map(|(role, own)| {
        role.or(by_contents(own).filter(|&usual| !named.contains(&Some(usual))))
    }));
    let is_clear = |role: &&str| {
        ["safe", "barriers"].contains(role)
            || likely.iter().flatten().filter(|it| *it == role).count() == 1
    };
    let guess = |(path, role): (&std::path::PathBuf, &Option<&'static str>)| Guess {
        name: path.display().to_string(),
        role: role.filter(is_clear),
    };
    paths.into_iter().zip(&likely).map(guess).collect()
}

fn contents_of(path: &Path, inputs: &mut Inputs) -> Contents {
    match inputs.layer(path, &Wanted::default(), &mut Vec::new()) {
        Ok(Layer::Raster(_)) => Contents::Raster,
        Ok(Layer::Features(features)) => match features.parts().first() {
            Some(Part::Point(_)) if features.count() <= MOST_REFUGES => Contents::FewPoints,
            Some(Part::Point(_)) => Contents::ManyPoints,
            Some(Part::Line(_)) => Contents::Lines,
            Some(Part::Polygon(_)) => Contents::Polygons,
            None => Contents::Other,
        },
        Err(_) => Contents::Other,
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
