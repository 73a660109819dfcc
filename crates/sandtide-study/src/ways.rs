//! Where people can walk. Every question is asked of this, and so holds for the grid and for roads alike.

use geo::Polygon;
use sandtide::Engine;
use sandtide_geo::Pixel;

use crate::settings::minutes_for;
use crate::site::Site;
use crate::{Result, Runs};

/// A place where routes branch: a cell of the grid, or a node of the road network. They are numbered from 0.
pub type Spot = u32;

/// Stands for no spot, and for no refuge.
pub(crate) const NONE: u32 = u32::MAX;

/// Any place on the ways.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Foothold {
    /// A cell of the grid, or an edge of the network.
    pub way: u32,
    /// The share of the edge that lies before it.
    pub along: f64,
}

/// The straight walk from somewhere to the nearest foothold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Approach {
    pub foothold: Foothold,
    pub meters: f64,
}

/// The way from a foothold to a spot next to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub spot: Spot,
    /// The flat meters that take as long.
    pub meters: f64,
    /// One must be at the spot before this minute.
    pub gate: f64,
}

/// For each spot, the route that stays open longest.
pub(crate) struct Routes {
    pub deadlines: Vec<f64>,
    /// The minutes that it takes. It may be empty where a foothold has only one exit.
    pub walks: Vec<f64>,
    /// The next spot on it, or [`NONE`].
    pub next: Vec<Spot>,
}

/// A position on a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// On the study's grid.
    pub pixel: Pixel,
    /// The minute at which one is there.
    pub time: f64,
}

/// The quickest way from a foothold to safety.
pub(crate) struct Trip {
    pub stops: Vec<Stop>,
    /// The stop that is least ahead of the hazard, and the minutes to spare there.
    pub tightest: Option<(usize, f64)>,
    pub end: Spot,
}

pub(crate) trait Ways: Send + Sync {
    fn spot_count(&self) -> usize;

    fn position(&self, spot: Spot) -> Pixel;

    fn position_of(&self, foothold: Foothold) -> Pixel;

    /// The refuge in which a walk ends at this spot.
    fn refuge_of(&self, spot: Spot) -> Option<u32>;

    /// The refuge that holds a position, walkable or not.
    fn refuge_at(&self, site: &Site, pixel: Pixel) -> Option<u32>;

    /// `None` if there is no foothold within the snapping distance, on this side of the barriers.
    fn approach(&self, site: &Site, from: Pixel) -> Option<Approach>;

    /// Both are the same where there is only one.
    fn exits(&self, foothold: Foothold) -> [Exit; 2];

    /// Footholds all over a polygon in pixel space, each with its share of the walkable ground, in any unit.
    fn cover(&self, site: &Site, polygon: &Polygon) -> Vec<(Foothold, f64)>;

    /// For each spot, the minute before which one must leave it.
    fn deadlines(&self, site: &Site, speed: f64, engine: &Engine) -> Result<Vec<f64>>;

    fn routes(&self, site: &Site, speed: f64, engine: &Engine) -> Result<Routes>;

    /// For each spot, the minutes to safety, ignoring the hazard.
    fn walks(&self, site: &Site, speed: f64, engine: &Engine) -> Result<Vec<f64>>;

    /// `None` if it is too late at `depart`.
    fn quickest(
        &self,
        site: &Site,
        from: Foothold,
        depart: f64,
        speed: f64,
        engine: &Engine,
    ) -> Result<Option<Trip>>;

    /// The cells that rasters have values for. Each span holds the position of its first cell among them.
    fn drawn_cells(&self) -> &Runs;

    /// The place that each drawn cell stands for. It is empty where the cells are the spots themselves.
    fn drawn_footholds(&self) -> &[Foothold];

    /// Turns a value for each spot into one for each drawn cell, or NaN if it is not walkable. `at` gives
    /// the value between spots.
    fn draw(&self, values: Vec<f64>, at: &(dyn Fn(&[f64], Foothold) -> f64 + Sync)) -> Vec<f64>;
}

impl Exit {
    pub fn deadline(self, deadlines: &[f64], speed: f64) -> f64 {
        deadlines[self.spot as usize].min(self.gate) - minutes_for(self.meters, speed)
    }

    pub fn walk(self, walks: &[f64], speed: f64) -> f64 {
        walks[self.spot as usize] + minutes_for(self.meters, speed)
    }
}

impl dyn Ways {
    pub fn deadline_at(&self, deadlines: &[f64], foothold: Foothold, speed: f64) -> f64 {
        let [back, on] = self.exits(foothold).map(|exit| exit.deadline(deadlines, speed));
        back.max(on)
    }

    pub fn walk_at(&self, walks: &[f64], foothold: Foothold, speed: f64) -> f64 {
        let [back, on] = self.exits(foothold).map(|exit| exit.walk(walks, speed));
        back.min(on)
    }

    /// The first spot of the route that stays open longest, and of two such the shorter.
    pub fn first_spot(&self, routes: &Routes, foothold: Foothold, speed: f64) -> Spot {
        let [back, on] = self.exits(foothold);
        let merit = |exit: Exit| {
            (exit.deadline(&routes.deadlines, speed), -exit.walk(&routes.walks, speed))
        };
        if back.spot != on.spot && merit(on) > merit(back) { on.spot } else { back.spot }
    }
}
