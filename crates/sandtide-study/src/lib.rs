//! The evacuation study: who gets out, by which route, and how late they can leave. It has no I/O.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! [`Layers`] and [`Settings`] make a [`Scene`], which answers any number of questions:
//! [`Scene::evacuate`] for everyone, [`Scene::escape`] for one person, and [`Scene::travel`] without a hazard.
//! All times are minutes.
//!
//! ```
//! use sandtide::{Cell, Engine, Grid};
//! use sandtide_geo::{Layer, Place, Raster};
//! use sandtide_study::{Departure, Layers, Scene, Settings};
//!
//! let hazard = Raster::bare(Grid::from_rows(&[[9.0, 5.0, 0.0]])?);
//! let layers = Layers {
//!     safe: vec![Place::Cell(Cell::new(0, 2))],
//!     people: Some(Place::Cell(Cell::new(0, 0))),
//!     ..Layers::new(Layer::Raster(hazard))
//! };
//! let (engine, notes) = (&Engine::default(), &mut Vec::new());
//! let scene = Scene::new(layers, Settings::default(), notes)?;
//! for (delay, trapped) in [(4.0, 0.0), (5.0, 1.0)] {
//!     let evacuation = scene.evacuate(Departure { delay, ..Departure::default() }, engine, notes)?;
//!     assert_eq!(evacuation.summary.trapped(), trapped);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arrival;
mod assignment;
mod barriers;
mod capacity;
mod closures;
mod columns;
mod cover;
mod departures;
mod error;
mod escape;
mod evacuate;
mod evacuation;
mod extent;
mod grid;
mod hazard;
mod layers;
mod lists;
mod loads;
mod network;
mod note;
mod patch;
mod paths;
mod people;
mod plan;
mod plane;
mod queue;
mod refuges;
mod roads;
mod runs;
mod scene;
mod sets;
mod settings;
mod shapes;
mod site;
mod sites;
mod sources;
mod status;
mod summary;
mod travel;
mod ways;

pub use arrival::{Arrival, FirstArrival};
pub use closures::{Closure, Closures};
pub use cover::{Classes, Cover, LandCover};
pub use error::{Error, Result};
pub use escape::{Escape, Tightest, Way};
pub use evacuation::{CellOutcome, Evacuation, Measure, Outcome, Share};
pub use layers::{LayerNames, Layers, REFUGE_COLUMNS, ROAD_COLUMNS};
pub use loads::Street;
pub use note::{Distance, Note};
pub use paths::PathStop;
pub use people::{Group, People};
pub use plan::{Plan, Zone};
pub use roads::RoadSpeeds;
pub use runs::{Runs, Span};
pub use scene::Scene;
pub use settings::{Departure, SPEEDS, Settings};
pub use sites::{Site, Sites};
pub use status::Status;
pub use summary::{Moves, Summary};
pub use travel::{BANDS, Band, Travel};
pub use ways::{Spot, Stop};
