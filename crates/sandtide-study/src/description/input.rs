//! A study's layers and tables, before they are read.

use std::path::PathBuf;
use std::str::FromStr;

use sandtide_geo::Place;

/// Where something comes from. It parses from any of a command's PLACES.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file that is still to be read.
    File(PathBuf),
    /// Spelled out, or in memory already.
    Given(Place),
    /// A table in memory, with what messages call it.
    Table(String, Vec<TableRow>),
    /// The study's own roads.
    Roads,
}

/// A class, with what a table says of it.
#[derive(Clone, Debug)]
pub struct TableRow {
    /// As text, also where it is a number.
    pub class: String,
    /// Its value as text.
    pub text: String,
    /// The same as a number, if it is one.
    pub number: Option<f64>,
}

/// One of a study's inputs. Its name and hash stay when its source has been read.
#[derive(Clone, Debug)]
pub struct Input {
    /// A path, or the like.
    pub name: String,
    /// Of its content, once that has been read. A place that is spelled out has none.
    pub hash: Option<String>,
    /// `None` once it has been read.
    pub source: Option<Source>,
}

impl FromStr for Source {
    type Err = sandtide_geo::Error;

    /// Places may start with a minus, so a flag that lacks its value would swallow the next flag.
    fn from_str(text: &str) -> sandtide_geo::Result<Self> {
        const FORMS: &str =
            "X,Y, lonlat:LON,LAT, cell:ROW,COL, below:HEIGHT, edge, nodata or a file";
        if text.starts_with("--") {
            return Err(sandtide_geo::Error::BadPlace(FORMS));
        }
        Ok(Place::parse(text)?.map_or_else(|| Self::File(text.into()), Self::Given))
    }
}

impl Source {
    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Given(place) => place.to_string(),
            Self::Table(name, _) => name.clone(),
            Self::Roads => "roads".into(),
        }
    }
}

impl From<Source> for Input {
    fn from(source: Source) -> Self {
        Self { name: source.name(), hash: None, source: Some(source) }
    }
}

impl From<PathBuf> for Input {
    fn from(path: PathBuf) -> Self {
        Source::File(path).into()
    }
}
