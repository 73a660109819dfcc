//! Contest puzzles about fronts on grids. Each is a description (symbols, header, question and
//! wording) over the [`sandtide`] engine, and none has a search of its own.
//!
//! ```
//! use sandtide::Engine;
//! use sandtide_puzzles::{Detail, Puzzle};
//!
//! let hedgehog = Puzzle::named("hedgehog")?;
//! let solution = hedgehog.solve(b"1 4\nS.D*\n", Detail::Answer, &Engine::default())?;
//! assert_eq!(solution.output(), "2\n");
//! # Ok::<(), sandtide_puzzles::Error>(())
//! ```

mod board;
mod catalog;
mod error;
#[doc(hidden)]
pub mod judge;
mod limits;
mod lookup;
mod puzzle;
mod replay;
mod solve;
mod text;
mod thaw;
mod walk;

pub use error::{Error, Result};
pub use puzzle::Puzzle;
#[doc(hidden)]
pub use replay::{Look, Replay};
pub use solve::{Case, Detail, Outcome, Solution};
