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

/// Who walks, and where to.
#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    pub speed: f64,
    /// For each refuge, whether it counts. The others are ground like any. `None` means all.
    pub open: Option<&'a [bool]>,
}

/// A step from one spot to the next.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub to: Spot,
    pub minutes: f64,
    /// It must begin before this minute.
    pub latest: f64,
}

/// Adds the moves from a spot to a list.
pub(crate) type Moves<'a> = dyn Fn(Spot, &mut Vec<Move>) + Sync + 'a;

/// For each spot, the route that stays open longest.
pub(crate) struct Routes {
    pub deadlines: Vec<f64>,
    /// The minutes that it takes.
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
    fn refuge_of(&self, spot: Spot, walk: Walk) -> Option<u32>;

    /// The refuge that holds a position, walkable or not.
    fn refuge_at(&self, site: &Site, pixel: Pixel) -> Option<u32>;

    /// `None` if there is no foothold within the snapping distance, on this side of the barriers.
    fn approach(&self, site: &Site, from: Pixel) -> Option<Approach>;

    /// Both are the same where there is only one.
    fn exits(&self, foothold: Foothold, walk: Walk) -> [Exit; 2];

    /// The ways from those spots to the foothold.
    fn entrances(&self, foothold: Foothold) -> [Exit; 2];

    /// The flat meters between two footholds on one way, and the minute by which they must be walked.
    fn between(&self, from: Foothold, to: Foothold) -> (f64, f64);

    /// Whether a refuge at one position shelters someone at the other. They are in one cell, or `HALF_STREET` apart at most.
    fn shelters(&self, site: &Site, refuge: Pixel, person: Pixel) -> bool;

    /// Lends the moves at this speed to some `work`.
    fn with_moves(
        &self,
        site: &Site,
        speed: f64,
        engine: &Engine,
        work: &mut dyn FnMut(&Moves<'_>) -> Result<()>,
    ) -> Result<()>;

    /// Footholds all over a polygon in pixel space, each with its share of the walkable ground, in any unit.
    fn cover(&self, site: &Site, polygon: &Polygon) -> Vec<(Foothold, f64)>;

    /// For each spot, the minute before which one must leave it.
    fn deadlines(&self, site: &Site, walk: Walk, engine: &Engine) -> Result<Vec<f64>>;

    fn routes(&self, site: &Site, walk: Walk, engine: &Engine) -> Result<Routes>;

    /// For each spot, the minutes to safety, ignoring the hazard.
    fn walks(&self, site: &Site, speed: f64, engine: &Engine) -> Result<Vec<f64>>;

    /// The same walks, with the next spot on each.
    fn nearest(&self, site: &Site, speed: f64, engine: &Engine) -> Result<(Vec<f64>, Vec<Spot>)>;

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

impl Walk<'_> {
    /// To any refuge.
    pub fn at(speed: f64) -> Self {
        Self { speed, open: None }
    }

    pub fn may_end_in(self, refuge: u32) -> bool {
        self.open.is_none_or(|open| open[refuge as usize])
    }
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
    pub fn deadline_at(&self, deadlines: &[f64], foothold: Foothold, walk: Walk) -> f64 {
        let [back, on] =
            self.exits(foothold, walk).map(|exit| exit.deadline(deadlines, walk.speed));
        back.max(on)
    }

    pub fn walk_at(&self, walks: &[f64], foothold: Foothold, speed: f64) -> f64 {
        let [back, on] = self.exits(foothold, Walk::at(speed)).map(|exit| exit.walk(walks, speed));
        back.min(on)
    }

    /// The start of the route that stays open longest, and of two such the shorter.
    pub fn first_exit(&self, routes: &Routes, foothold: Foothold, walk: Walk) -> Exit {
        let [back, on] = self.exits(foothold, walk);
        let merit = |exit: Exit| {
            (exit.deadline(&routes.deadlines, walk.speed), -exit.walk(&routes.walks, walk.speed))
        };
        if back.spot != on.spot && merit(on) > merit(back) { on } else { back }
    }
}
