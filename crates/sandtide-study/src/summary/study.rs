//! The summary of an evacuation. The fields are the keys of `summary.json`.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::evacuation::status::Status;
use crate::summary::plan::{Bottleneck, Closure, OnlyWay, ScenarioCount, Site, Zone};
use crate::summary::record::Record;
use crate::summary::rounding::rounded;
use crate::support::rank::Rank;
use crate::units::{Minutes, Speed};

/// Square meters for each person in a refuge, from FEMA P-646.
pub(crate) const FLOOR_AREA: f64 = 0.93;
/// The version of `summary.json`. Keys may be added without changing it.
pub const FORMAT: u32 = 1;

/// A study's totals. The trapped include those with no route. Counts of people are `None` if none were
/// given, and the answers of a plan if they were not asked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// See [`FORMAT`].
    pub format: u32,
    /// Everyone.
    #[serde(serialize_with = "rounded")]
    pub people: Option<f64>,
    /// Those who reach no refuge in time. Along roads that includes queues.
    #[serde(serialize_with = "rounded")]
    pub trapped: Option<f64>,
    /// The same if each had the streets to themselves.
    #[serde(serialize_with = "rounded")]
    pub trapped_without_queues: Option<f64>,
    /// The same if each took the quickest way to the nearest refuge.
    #[serde(serialize_with = "rounded")]
    pub trapped_unguided: Option<f64>,
    /// The same at the slowest of the usual speeds.
    #[serde(serialize_with = "rounded")]
    pub trapped_if_slow: Option<f64>,
    /// Those of the trapped whose own ground the hazard never reaches.
    #[serde(serialize_with = "rounded")]
    pub trapped_on_spared_ground: Option<f64>,
    /// If everyone had the same delay.
    pub trapped_by_delay: Vec<AtDelay>,
    /// The same in square meters of walkable ground. It is not stored.
    #[serde(skip)]
    pub trapped_area_by_delay: Vec<AtDelay>,
    /// `None` if no one travels and gets out.
    pub clearance_min: Option<Clearance>,
    /// The one that takes longest to pass, unless that is under a minute.
    pub longest_queue: Option<LongestQueue>,
    /// They add up to everyone.
    pub people_by_status: ByStatus,
    /// The slowest first, and last those whom no speed saves.
    pub people_by_needed_speed: Vec<AtSpeed>,
    /// Those who get out.
    pub people_by_refuge: Vec<Sent>,
    /// By their ids.
    pub refuges: Vec<RefugeUse>,
    /// Those who could reach a refuge in time but find no room. `None` without capacities.
    #[serde(serialize_with = "rounded")]
    pub without_place: Option<f64>,
    /// Where to build. Each saves the most after those before it, and one that would save no one is left out.
    pub sites: Option<Vec<Site>>,
    /// No choice of as many sites saves more. If the chosen ones save this many, they are the best.
    #[serde(serialize_with = "rounded")]
    pub sites_save_at_most: Option<f64>,
    /// Which bridge matters, the worst first.
    pub closures: Option<Vec<Closure>>,
    /// In the order of their file.
    pub zones: Option<Vec<Zone>>,
    /// Those who reach no refuge without some one link. `None` on open ground.
    #[serde(serialize_with = "rounded")]
    pub one_way_out: Option<f64>,
    /// Those links, the most needed first.
    pub only_ways_out: Option<Vec<OnlyWay>>,
    /// No plan of routes and departures leaves fewer outside a refuge.
    #[serde(serialize_with = "rounded")]
    pub trapped_at_least: Option<f64>,
    /// Those whom the orders leave outside one.
    #[serde(serialize_with = "rounded")]
    pub trapped_with_orders: Option<f64>,
    /// The most worth widening first.
    pub bottlenecks: Option<Vec<Bottleneck>>,
    /// In the order of their table. The study's counts are then their weighted means.
    pub scenarios: Option<Vec<ScenarioCount>>,
    /// The mean if each person has one route for all of them.
    #[serde(serialize_with = "rounded")]
    pub trapped_on_one_plan: Option<f64>,
    /// The sum of each one's trapped times its rate.
    pub trapped_a_year: Option<f64>,
    /// The one with the most people in one minute.
    pub busiest_street: Option<BusiestStreet>,
    /// Of walkable ground and refuges.
    pub area_m2_by_status: ByStatus,
    /// People who do not stand on walkable ground.
    pub moved_people: Moves,
    /// Refuges that do not.
    pub moved_refuges: Moves,
    /// The hazard's first and last time as given.
    pub hazard_range_min: Option<[Minutes; 2]>,
    /// What the study was given.
    #[serde(flatten)]
    pub record: Record,
}

/// A point on the curve of the trapped.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct AtDelay {
    #[serde(serialize_with = "rounded")]
    pub delay_min: Minutes,
    #[serde(rename = "people", serialize_with = "rounded")]
    pub trapped: f64,
}

/// The times by which shares of those who get out have reached their refuges.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the keys say it all")]
pub struct Clearance {
    #[serde(rename = "50", serialize_with = "rounded")]
    pub half: Minutes,
    #[serde(rename = "90", serialize_with = "rounded")]
    pub most: Minutes,
    #[serde(rename = "100", serialize_with = "rounded")]
    pub all: Minutes,
}

/// A queue at its longest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LongestQueue {
    /// Its road's, or nothing.
    pub name: String,
    /// Of its link's end, in the study's system.
    pub x: f64,
    /// The same.
    pub y: f64,
    /// `car` or `foot`.
    pub mode: String,
    /// In cars or walkers.
    #[serde(serialize_with = "rounded")]
    pub length: f64,
    /// When it is that long.
    #[serde(serialize_with = "rounded")]
    pub at_min: Minutes,
}

/// Those for whom a speed is the slowest that gets them out.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct AtSpeed {
    pub speed_m_s: Option<Speed>,
    #[serde(serialize_with = "rounded")]
    pub people: f64,
}

/// An amount for each [`Status`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "they are the statuses")]
pub struct ByStatus {
    #[serde(serialize_with = "rounded")]
    pub safe: f64,
    #[serde(serialize_with = "rounded")]
    pub no_hurry: f64,
    #[serde(serialize_with = "rounded")]
    pub gets_out: f64,
    #[serde(serialize_with = "rounded")]
    pub trapped: f64,
    #[serde(serialize_with = "rounded")]
    pub no_route: f64,
    /// Those who find no room, and are in none of the others. It is left out without capacities.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "rounded")]
    pub no_place: Option<f64>,
}

/// Those who end up in a refuge.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Sent {
    pub refuge: String,
    #[serde(serialize_with = "rounded")]
    pub people: f64,
}

/// How large a refuge must be.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RefugeUse {
    /// Its own, or else its number.
    pub name: String,
    /// Those who end up there.
    #[serde(serialize_with = "rounded")]
    pub people: f64,
    /// Those who can reach it in time, and no other. Travel and the first release do not count them.
    #[serde(serialize_with = "rounded")]
    pub no_other: Option<f64>,
    /// The people that it holds, if there is a limit.
    #[serde(serialize_with = "rounded")]
    pub capacity: Option<f64>,
    /// What its people need.
    #[serde(serialize_with = "rounded")]
    pub floor_area_m2: f64,
}

/// A street's end, and its load.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct BusiestStreet {
    pub x: f64,
    pub y: f64,
    #[serde(serialize_with = "rounded")]
    pub people: f64,
    #[serde(serialize_with = "rounded")]
    pub people_in_a_minute: f64,
    #[serde(serialize_with = "rounded")]
    pub width_m: f64,
}

/// How many lie off walkable ground, and how far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Moves {
    #[serde(serialize_with = "rounded")]
    pub count: f64,
    #[serde(serialize_with = "rounded")]
    pub mean_m: f64,
    #[serde(serialize_with = "rounded")]
    pub max_m: f64,
}

impl Summary {
    /// The contents of `summary.json`.
    pub fn to_json(&self, warnings: &[String]) -> Value {
        with_warnings(self, warnings)
    }

    /// The people who reach no refuge in time, or 0 if none were given.
    pub fn trapped(&self) -> f64 {
        self.trapped.unwrap_or(0.0)
    }

    /// The trapped, and those who find no room.
    pub fn lost(&self) -> f64 {
        self.trapped() + self.without_place.unwrap_or(0.0)
    }

    /// The refuges that anyone reaches, the busiest first.
    pub fn busiest_refuges(&self) -> Vec<&RefugeUse> {
        let mut refuges: Vec<_> =
            self.refuges.iter().filter(|refuge| refuge.people > 0.0).collect();
        refuges.most_first(|refuge| refuge.people);
        refuges
    }
}

pub(crate) fn with_warnings(summary: &impl Serialize, warnings: &[String]) -> Value {
    let mut json = serde_json::to_value(summary).expect("a summary's keys are all text");
    json["warnings"] = warnings.into();
    json
}

impl ByStatus {
    /// Of all statuses.
    pub fn total(&self) -> f64 {
        Status::ALL.iter().map(|&status| self[status]).sum::<f64>() + self.no_place.unwrap_or(0.0)
    }

    /// Of those with no way out.
    pub fn lost(&self) -> f64 {
        self.trapped + self.no_route
    }
}

impl Index<Status> for ByStatus {
    type Output = f64;

    fn index(&self, status: Status) -> &f64 {
        [&self.safe, &self.no_hurry, &self.gets_out, &self.trapped, &self.no_route][status.index()]
    }
}

impl IndexMut<Status> for ByStatus {
    fn index_mut(&mut self, status: Status) -> &mut f64 {
        match status {
            Status::Safe => &mut self.safe,
            Status::NoHurry => &mut self.no_hurry,
            Status::GetsOut => &mut self.gets_out,
            Status::Trapped => &mut self.trapped,
            Status::NoRoute => &mut self.no_route,
        }
    }
}
