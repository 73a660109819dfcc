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
}
