//! Grids with real costs. One file for each question; [`relax`] solves them all.

mod angles;
mod compiled;
mod deadline;
mod escape;
mod flood;
mod ground;
mod known;
mod lengths;
mod level_curve;
mod links;
mod nearest;
mod number;
mod origins;
mod places;
mod relax;
mod routes;
mod slope;
mod smooth;
mod spread;
mod step;
mod terrain;

pub use angles::ANY_ANGLE_REACH;
pub use angles::wind::PerCell;
pub use deadline::{Deadline, SideDoor, Steps, deadline};
pub use escape::{Escape, Escaped, escape};
pub use flood::{Flood, flood};
pub use ground::{Corners, Ground};
pub use lengths::{CellSize, Extent};
pub use level_curve::LevelCurve;
pub use number::Real;
pub use places::{Field, Places};
pub use routes::{NO_PLACE, Route, RouteLinks, Routes};
pub use slope::slope_factors;
pub use spread::{Spread, StartTimes, spread};
