//! The record of a run: all of its description, and its grid.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::description::study::{Description, Question, entries};
use crate::ground::terrain::Ground;
use crate::summary::rounding::rounded;
use crate::units::Meters;

/// What a study was given. A key that is missing is one that the release which wrote it did not record.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// For each role, the name of its input, or a list of them.
    pub inputs: Map<String, Value>,
    /// For each input that has content of its own.
    pub hashes: Vec<Hash>,
    /// The other options.
    pub settings: Map<String, Value>,
    /// The one that the results are on.
    pub grid: Grid,
    /// As they were worded for the user.
    pub warnings: Vec<String>,
}

/// Tells whether two inputs of one name are the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hash {
    /// Its role's key.
    pub input: String,
    /// Its name.
    pub name: String,
    /// Of its content.
    pub hash: String,
}

/// A study's grid.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub crs: Option<String>,
    pub cell_size_m: CellSize,
}

/// In the grid's middle row.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct CellSize {
    #[serde(serialize_with = "rounded")]
    width: f64,
    #[serde(serialize_with = "rounded")]
    height: f64,
}

impl Grid {
    /// As `summary.json` has it.
    pub fn entries(&self) -> Map<String, Value> {
        entries(self)
    }
}

impl Record {
    pub(crate) fn new(description: &Description, question: Question, ground: &Ground) -> Self {
        let mut inputs = Map::new();
        let mut hashes = Vec::new();
        for role in description.roles() {
            if role.only_in.is_some_and(|own| own != question) {
                continue;
            }
            let mut names = role.inputs.iter().map(|input| input.name.as_str());
            inputs.insert(
                role.key.into(),
                if role.is_list { names.collect() } else { names.next().into() },
            );
            for input in role.inputs {
                let hash = |hash| Hash { input: role.key.into(), name: input.name.clone(), hash };
                hashes.extend(input.hash.clone().map(hash));
            }
        }
        let mut settings = description.settings(question);
        // Without a buffer, the hazard still takes the nodata beside it.
        if let Some(buffer) = settings.get_mut("hazard_buffer_m") {
            let meters = description.hazard.hazard_buffer;
            *buffer = meters.unwrap_or_default().0.into();
            settings.insert("closes_nodata".into(), (meters != Some(Meters::ZERO)).into());
        }
        settings.insert(
            "walked_along".into(),
            if ground.walks_lines() { "lines" } else { "cells" }.into(),
        );
        if question == Question::Evacuation {
            settings.insert("queues".into(), ground.walks_lines().into());
        }

        let frame = ground.frame();
        let cell = ground.layout.plane.cell;
        let grid = Grid {
            rows: frame.shape.rows(),
            cols: frame.shape.cols(),
            crs: frame.crs.as_ref().map(ToString::to_string),
            cell_size_m: CellSize { width: cell.width, height: cell.height },
        };
        Self { inputs, hashes, settings, grid, warnings: Vec::new() }
    }
}
