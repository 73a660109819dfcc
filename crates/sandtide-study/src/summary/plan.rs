//! The answers of a plan, as `summary.json` holds them.

use sandtide_geo::{Coord, Part};
use serde::{Deserialize, Serialize};

use crate::summary::rounding::rounded;
use crate::units::Minutes;

/// A place for a new refuge.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Site {
    /// In the study's system.
    pub x: f64,
    /// The same.
    pub y: f64,
    /// The people whom it saves, and no earlier site does.
    #[serde(serialize_with = "rounded")]
    pub saves: f64,
    /// For all who go there once every site is built, since many who get out anyway would too.
    #[serde(serialize_with = "rounded")]
    pub floor_area_m2: f64,
}

/// The study without one bridge or road.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Closure {
    /// The feature's name, or its number from 1.
    pub name: String,
    /// In all.
    #[serde(serialize_with = "rounded")]
    pub trapped: f64,
    /// The same if each had the streets to themselves.
    #[serde(serialize_with = "rounded")]
    pub trapped_without_queues: f64,
    /// Whether the queues were not played again, but taken to trap as many as before.
    pub is_estimate: bool,
    /// Those who find no room. `None` without capacities, or if it was not recorded.
    #[serde(serialize_with = "rounded")]
    pub without_place: Option<f64>,
    /// Its shape, in the study's system. It is not stored.
    #[serde(skip)]
    pub parts: Vec<Part>,
}

/// The people in one zone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Zone {
    /// The feature's name, or its number from 1.
    pub name: String,
    /// Everyone.
    #[serde(serialize_with = "rounded")]
    pub people: f64,
    /// Those who reach no refuge in time.
    #[serde(serialize_with = "rounded")]
    pub trapped: f64,
    /// Those who find no room. `None` without capacities, or if it was not recorded.
    #[serde(serialize_with = "rounded")]
    pub without_place: Option<f64>,
    /// The last minute at which all of it can leave. `None` if there is no hurry, or no one has a route.
    #[serde(serialize_with = "rounded")]
    pub leave_by_min: Option<Minutes>,
    /// Those of the trapped whom no start would save. `None` if it was not recorded.
    #[serde(serialize_with = "rounded")]
    pub no_route: Option<f64>,
    /// Those who reach no refuge without some one link. `None` on open ground.
    #[serde(serialize_with = "rounded")]
    pub one_way_out: Option<f64>,
    /// Its shape, in the study's system. It is not stored.
    #[serde(skip)]
    pub parts: Vec<Part>,
}

/// A road that some people cannot do without.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OnlyWay {
    /// The road's name, or its number from 1.
    pub name: String,
    /// Of its link's end, in the study's system.
    pub x: f64,
    /// The same.
    pub y: f64,
    /// Those who reach no refuge without it.
    #[serde(serialize_with = "rounded")]
    pub people: f64,
}

/// A road that limits how many any plan can save.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bottleneck {
    /// The road's name, or its number from 1.
    pub name: String,
    /// Of its narrow place, in the study's system.
    pub x: f64,
    /// The same.
    pub y: f64,
    /// `car` or `foot`.
    pub mode: String,
    /// The most who can pass it in time.
    #[serde(serialize_with = "rounded")]
    pub people: f64,
    /// How many more the best plan could save. `None` if it was not tried.
    #[serde(serialize_with = "rounded")]
    pub one_more_lane_saves: Option<f64>,
    /// Whether it has a lane the other way that the orders do not use.
    pub can_reverse: bool,
}

/// One scenario's own study.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScenarioCount {
    /// As its table gives it.
    pub name: String,
    /// Its share of all the weights.
    pub weight: f64,
    /// How often it comes in a year.
    pub rate: Option<f64>,
    /// If everyone knew that it was this one.
    #[serde(serialize_with = "rounded")]
    pub trapped: f64,
    /// If everyone keeps to the one plan.
    #[serde(serialize_with = "rounded")]
    pub trapped_on_one_plan: f64,
}

impl Site {
    /// In the study's system.
    pub fn position(&self) -> Coord {
        Coord { x: self.x, y: self.y }
    }
}

impl Closure {
    /// The trapped, and those who find no room.
    pub fn lost(&self) -> f64 {
        self.trapped + self.without_place.unwrap_or(0.0)
    }
}

impl Zone {
    /// The trapped, and those who find no room.
    pub fn lost(&self) -> f64 {
        self.trapped + self.without_place.unwrap_or(0.0)
    }
}
