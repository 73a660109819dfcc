//! Roads as directed links between junctions. Work and memory follow the roads, and not the grid.
//!
//! A `layer` becomes `lines`, `junctions` joins those into chains, and `survey` reads the slope and the
//! barriers along them, which gives the `network`.

pub mod access;
pub mod cars;
pub mod decks;
pub mod drawing;
pub mod gaps;
pub mod index;
pub mod junctions;
pub mod layer;
pub mod lines;
pub mod mesh;
pub mod network;
pub mod overture;
pub mod rules;
pub mod speeds;
pub mod survey;
pub mod tags;
