//! Grids with real costs. One file for each question; [`relax`] solves them all.
//!
//! `spread`, `flood` and `deadline` each state a `Rule`: the time at a cell, given a neighbor's. `escape` uses
//! `spread`'s. A rule is written once over `Number`, which is a single value or a vector.
//!
//! | Below them | Job |
//! | --- | --- |
//! | `terrain`, `step`, `lengths`, `slope` | The checked inputs, and the terms of one step |
//! | `relax/schedule`, `relax/workers` | Which tile is next, on which thread. Tiles that touch never run together |
//! | `relax/lease` | A running tile's right to write its part of the field that all threads share |
//! | `relax/visit`, `sheet`, `sweep` | One tile in cache, swept by rows and, transposed, by columns. Only vectors that changed are swept |
//! | `relax/heap`, `relax/walk` | Dijkstra's search, which takes turns when tiles are revisited too often, and follows corridors without its heap |
//! | `angles/` | Any angle and wind: the `rule` for a `fan` of neighbors, and the `disc` of rays around a source. `relax/angled` sweeps it |
//! | `smooth` | A route at any angle, pulled straight where no wall is in the way |
//! | `links`, `relax/tight`, `origins`, `nearest`, `routes` | Links between cells, derived from the finished field, and the places that they lead to |
//!
//! A *window* is a tile with a rim of its neighbors' cells. A *sheet* is a window in one orientation, a *line* one
//! of its rows, and a *lane* a position along that. A *fan* holds the neighbors that a cell's time can come from, and
//! a *wedge* two of them side by side. A *link* is a cell's way back, by a *tight* step, which gives exactly its time.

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
