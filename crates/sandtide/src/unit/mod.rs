//! Grids on which every step takes one tick, and time is a whole number.
//!
//! Cells are held as bits, in [`Mask`]s, and advance thousands at a time. Work is linear in cells,
//! however many waves there are.
//!
//! # Example: the hedgehog crosses a crumbling castle
//!
//! Any time field is a valid hazard. Here it is the wave in which each part of a castle falls.
//!
//! ```
//! use sandtide::unit::{self, Hazard, Mask, Strength, Wait};
//! use sandtide::{Cell, Engine, Grid};
//!
//! let engine = Engine::default();
//! let castle = Grid::from_rows(&[
//!     [0, 0, 0, 0, 0, 0],
//!     [9, 9, 4, 4, 3, 9],
//!     [9, 9, 9, 9, 9, 9],
//! ])?;
//! let falls = unit::erode(&Strength::new(&castle, &engine)?).times(&engine)?;
//! assert_eq!(falls.view().row(1)[2..5], [3, 2, 1]);
//!
//! // The hedgehog keeps to the middle row, and the den is at its west end.
//! let rampart = Mask::from_fn(castle.shape(), |cell| cell.row == 1)?;
//! let den = Mask::from_cells(castle.shape(), [Cell::new(1, 0)])?;
//! let hazard = Hazard::Field(falls.view());
//!
//! // Each cell falls just behind it.
//! let start = Cell::new(1, 4);
//! let route = unit::escape(&rampart, start, &den, hazard).route(&engine)?;
//! assert_eq!(route.map(|route| route.arrival()), Some(4));
//! let wait = unit::deadline(&rampart, &den, hazard).longest_wait(start, &engine)?;
//! assert_eq!(wait, Wait::AtMost(0));
//!
//! // One cell further east the ground never falls, but the way out is gone in time.
//! let stranded = unit::escape(&rampart, Cell::new(1, 5), &den, hazard).arrival(&engine)?;
//! assert_eq!(stranded, None);
//! # Ok::<(), sandtide::Error>(())
//! ```

// Each question is one file. `erode`, `spread` and `escape` state their rule once, as bit operations on a row and
// its two neighbors. Below them:
//
// - `layout`, `mask` and `packer` hold cells as bits, in strips of 48 columns that repeat their neighbors' edges.
//   So any 64 words are a tile with its halo, which is 8 cells wide.
// - `waves/round` runs a round of eight waves on one tile, in vector registers.
// - `waves/tiles` runs rounds over the tiles near a wide front, on threads when there are thousands.
// - `waves/queue` runs single waves over single words, when the front is thin.
// - `waves/board` and `waves/frontier` are what those two share: the masks, and where the front can advance next.
// - `waves/recorder` keeps nothing, the waves' sizes, or the time field.

mod chase;
mod deadline;
mod erode;
mod escape;
mod front;
mod layout;
mod mask;
mod packer;
mod radix_queue;
mod spread;
mod strength;
#[doc(hidden)]
pub mod thaw;
mod waves;

pub use chase::{ExitRule, Hazard, MAX_SPEED};
pub use deadline::{Deadline, NO_HURRY, NO_ROUTE, Wait, deadline};
pub use erode::{Erode, Outside, erode};
pub use escape::{Escape, Route, escape};
pub use front::Summary;
pub use mask::Mask;
pub use packer::Packer;
pub use spread::{Spread, spread};
pub use strength::{Strength, StrengthPacker};

/// The time of a cell that never falls or is never reached. It is later than every real time.
pub const NEVER: u32 = u32::MAX;
