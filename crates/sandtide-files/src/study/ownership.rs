//! Which files in a folder of results are sandtide's own, and so may be replaced.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use sandtide_study::Description;
use serde_json::Value;

use crate::error::InFile;
use crate::outputs::lock_folder;
use crate::{Error, Result};

pub(super) const DEADLINE: &str = "deadline.tif";
pub(super) const WALK: &str = "walk.tif";
pub(super) const NEEDED_SPEED: &str = "needed-speed.tif";
pub(super) const STATUS: &str = "status.tif";
pub(super) const SAVES: &str = "saves.tif";
pub(super) const CHANCE: &str = "chance.tif";
pub(super) const ORDERS: &str = "orders.csv";
pub(super) const HANDOUTS: &str = "handouts.html";
pub(super) const TIME: &str = "time.tif";
pub(super) const NEAREST: &str = "nearest.tif";
pub(super) const PACKAGE: &str = "study.gpkg";
pub(super) const SUMMARY: &str = "summary.json";
pub(super) const PEOPLE: &str = "people.csv";
pub(super) const REPORT: &str = "report.html";

/// Every release starts its tables with one of these.
const HEADERS: [&str; 2] =
    ["x,y,count,deadline,status,refuge,moved_m", "x,y,count,minutes,place,moved_m"];
/// No summary or report is larger, and no more of a file than this is read to tell whose it is.
const MOST_BYTES: u64 = 256 << 20;

/// What a run writes into its folder.
#[derive(Clone, Copy, Debug)]
pub enum Contents {
    /// An evacuation study.
    Study {
        /// Whether it has a map of where to build.
        has_sites: bool,
        /// Whether it has orders.
        has_orders: bool,
        /// Whether it has a map of chances.
        has_scenarios: bool,
    },
    /// Travel times.
    Travel,
}

impl Contents {
    /// That of the evacuation that is asked for.
    pub fn of(Description { plan, .. }: &Description) -> Self {
        Self::Study {
            has_sites: plan.add_refuges.is_some(),
            has_orders: plan.orders,
            has_scenarios: plan.scenarios.is_some(),
        }
    }

    /// The files that only some studies have, each with whether this has it.
    pub(super) fn extras(self) -> Vec<(&'static str, bool)> {
        match self {
            Self::Study { has_sites, has_orders, has_scenarios } => {
                vec![
                    (SAVES, has_sites),
                    (ORDERS, has_orders),
                    (HANDOUTS, has_orders),
                    (CHANCE, has_scenarios),
                ]
            }
            Self::Travel => Vec::new(),
        }
    }
}

/// A folder as it is before a run writes to it.
pub(super) struct Folder<'a> {
    path: &'a Path,
    /// Null if sandtide wrote none.
    pub summary: Value,
}

impl<'a> Folder<'a> {
    pub fn open(path: &'a Path) -> Self {
        let summary = serde_json::from_slice::<Value>(&read_end(&path.join(SUMMARY))).ok();
        Self {
            path,
            summary: summary.filter(|summary| summary["format"].is_number()).unwrap_or_default(),
        }
    }

    pub fn holds_study(&self) -> bool {
        self.summary["people_by_status"].is_object()
    }

    pub fn holds_travel(&self) -> bool {
        self.summary["people_by_place"].is_array()
    }

    /// Whether its table of people ends within its first line.
    pub fn has_part_of_a_header(&self) -> bool {
        HEADERS[0].as_bytes().starts_with(&read_end(&self.path.join(PEOPLE)))
    }

    /// Most files do not say who wrote them, but they never come without the summary that tells of them.
    pub fn is_ours(&self, name: &str) -> bool {
        let path = self.path.join(name);
        match name {
            _ if !path.exists() => true,
            REPORT | HANDOUTS => {
                String::from_utf8_lossy(&read_end(&path)).contains("Made with sandtide")
            }
            PEOPLE => HEADERS.iter().any(|header| starts_with(&path, header)),
            SAVES => self.holds_study() && self.summary["sites"].is_array(),
            CHANCE => self.holds_study() && self.summary["scenarios"].is_array(),
            ORDERS => {
                self.summary["trapped_with_orders"].is_number()
                    && starts_with(&path, "name,mode,people,")
            }
            PACKAGE => self.holds_study() && self.summary["refuges"].is_array(),
            TIME | NEAREST => self.holds_travel(),
            SUMMARY => self.holds_study() || self.holds_travel(),
            _ => self.holds_study(),
        }
    }
}

/// Fails if these results would replace a file that sandtide did not write, or mix with the other kind.
/// `has_rows` tells whether they will have a table of people.
pub fn check_folder(path: &Path, contents: Contents, has_rows: bool) -> Result<()> {
    if path.is_file() {
        return Err(Error::NotAFolder).in_file(path);
    }
    let _other_runs_wait = lock_folder(path);
    let folder = Folder::open(path);
    let own: &[&str] = match contents {
        Contents::Study { .. } if folder.holds_travel() => {
            return Err(Error::HoldsOther("travel times")).in_file(path);
        }
        Contents::Travel if folder.holds_study() => {
            return Err(Error::HoldsOther("an evacuation study")).in_file(path);
        }
        Contents::Study { .. } => &[DEADLINE, WALK, NEEDED_SPEED, STATUS, PACKAGE],
        Contents::Travel => &[TIME, NEAREST],
    };
    let extras = contents.extras().into_iter().chain([(PEOPLE, has_rows)]);
    let extras = extras.filter_map(|(name, has_it)| has_it.then_some(name));
    let mut names = own.iter().copied().chain([SUMMARY, REPORT]).chain(extras);
    match names.find(|name| !folder.is_ours(name)) {
        Some(name) => Err(Error::NotOurs(path.join(name))),
        None => Ok(()),
    }
}

fn starts_with(path: &Path, header: &str) -> bool {
    let mut start = vec![0; header.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == header.as_bytes()
}

/// Nothing, if it is not an ordinary file that can be read.
fn read_end(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(mut file) = path.is_file().then(|| File::open(path).ok()).flatten() {
        let start = file.metadata().map_or(0, |file| file.len().saturating_sub(MOST_BYTES));
        let _ = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut bytes));
    }
    bytes
}
