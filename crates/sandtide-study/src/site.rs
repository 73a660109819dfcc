//! What walking on the grid and walking on a road network both stand on.

use sandtide_geo::{Frame, GroundSizes};

use crate::Settings;
use crate::barriers::Barriers;
use crate::hazard::Hazard;
use crate::plane::Plane;

pub(crate) struct Site {
    pub settings: Settings,
    /// The study's grid. Positions everywhere are in its pixel space.
    pub frame: Frame,
    pub sizes: GroundSizes,
    pub plane: Plane,
    pub hazard: Hazard,
    pub barriers: Barriers,
    /// What messages call a place where walks end.
    pub goal: &'static str,
}

impl Site {
    /// The minute before which one must be at a refuge, given the `gate` of the ground that it stands on.
    pub fn deadline_at_foot(&self, gate: impl FnOnce() -> f64) -> f64 {
        if self.settings.climb > 0.0 { gate() - self.settings.climb } else { f64::INFINITY }
    }
}
