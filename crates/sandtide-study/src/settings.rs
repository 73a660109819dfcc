//! A study's settings. Their defaults stand here, and nowhere else.

use sandtide::Corners;
use sandtide_geo::{Budget, TimeUnit};

use crate::{Error, Result};

/// Three walks and three runs in meters a second, from the USGS Pedestrian Evacuation Analyst. Here
/// they are true speeds on the flat.
pub const SPEEDS: [f64; 6] = [0.91, 1.22, 1.52, 1.79, 2.68, 3.85];

/// How layers become a scene.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The unit of the hazard raster's times.
    pub hazard_unit: TimeUnit,
    /// Makes the hazard a zone, which is all taken at this minute.
    pub hazard_time: Option<f64>,
    /// The hazard takes all ground within this many meters of it.
    pub hazard_buffer: f64,
    /// Makes the hazard come this many minutes sooner.
    pub margin: f64,
    /// The least area of spared ground that counts as a refuge, in square meters.
    pub min_refuge: f64,
    /// The share of their speed that people keep off the roads, before land cover. With none, or 0, they
    /// keep to the roads.
    pub off_road: Option<f64>,
    /// The column that counts people. By default, one with a usual name.
    pub people_column: Option<String>,
    /// The column with people's own delays. A blank is the departure's.
    pub delay_column: Option<String>,
    /// The same for their speeds.
    pub speed_column: Option<String>,
    /// The refuges' column with the people that each holds. A blank is no limit.
    pub capacity_column: Option<String>,
    /// The minutes that it takes to get up a refuge, before the hazard reaches its foot. With 0, the hazard
    /// never takes a refuge.
    pub climb: f64,
    /// The names of refuges to do without. One that has no name goes by its number.
    pub without_refuges: Vec<String>,
    /// Otherwise a place among the refuges that no one can reach is an error.
    pub may_lose_refuges: bool,
    /// The rule for diagonal steps.
    pub corners: Corners,
    /// In meters. By default the finest raster's, and at most 10 with vector roads or barriers.
    pub cell_size: Option<f64>,
    /// How far a person or a refuge may be moved to reach walkable ground, in meters.
    pub snap: f64,
    /// A scene that needs more memory is refused.
    pub budget: Budget,
}

/// When people leave, and how fast they go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Departure {
    /// Minutes after time 0.
    pub delay: f64,
    /// Meters a second, on a flat road.
    pub speed: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            hazard_unit: TimeUnit::Minutes,
            hazard_time: None,
            hazard_buffer: 0.0,
            margin: 0.0,
            min_refuge: 10_000.0,
            off_road: None,
            people_column: None,
            delay_column: None,
            speed_column: None,
            capacity_column: None,
            climb: 0.0,
            without_refuges: Vec::new(),
            may_lose_refuges: false,
            corners: Corners::OneOpen,
            cell_size: None,
            snap: 500.0,
            budget: Budget::default(),
        }
    }
}

impl Default for Departure {
    fn default() -> Self {
        Self { delay: 0.0, speed: SPEEDS[1] }
    }
}

impl Settings {
    pub(crate) fn checked(mut self) -> Result<Self> {
        self.off_road = self.off_road.filter(|&factor| factor != 0.0);
        self.cell_size.map_or(Ok(()), |meters| require_above_zero("cell size", meters))?;
        self.off_road.map_or(Ok(()), |factor| require_above_zero("off-road factor", factor))?;
        require_from_zero("hazard's time", self.hazard_time.unwrap_or(0.0))?;
        require_from_zero("hazard's buffer", self.hazard_buffer)?;
        require_from_zero("margin", self.margin)?;
        require_from_zero("climb", self.climb)?;
        require_from_zero("snap", self.snap)?;
        require_from_zero("least refuge", self.min_refuge)?;
        Ok(self)
    }
}

impl Departure {
    pub(crate) fn check(self) -> Result<()> {
        require_above_zero("speed", self.speed).and(require_from_zero("delay", self.delay))
    }
}

/// The minutes that a walk on the flat takes, at a speed in meters a second.
pub(crate) fn minutes_for(meters: f64, speed: f64) -> f64 {
    meters / (60.0 * speed)
}

fn require_above_zero(name: &'static str, value: f64) -> Result<()> {
    (1e-9..1e15).contains(&value).then_some(()).ok_or(Error::BadSetting { name, value })
}

fn require_from_zero(name: &'static str, value: f64) -> Result<()> {
    (0.0..1e15).contains(&value).then_some(()).ok_or(Error::BadSetting { name, value })
}
