//! The evacuation study: who gets out, by which route, and how late they can leave. It has no I/O.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! A [`Description`] and its [`Layers`] make a [`Town`], which knows no hazard. Each [`Hazard`] on that makes a
//! [`Scene`], which is asked [`Scene::evacuate`] for everyone, or [`Scene::escape`] for one person. A scene
//! without a hazard is asked [`Scene::travel`].
//!
//! ```
//! use sandtide::{Cell, Engine, Grid};
//! use sandtide_geo::{Layer, Place, Raster};
//! use sandtide_study::{Description, Hazard, Layers, Minutes, Scene, Town};
//!
//! let notes = &mut Vec::new();
//! let mut description = Description::default();
//! description.hazard.delay = Minutes(4.0).into();
//! description.ground.cell_size = Some(sandtide_study::Meters(1.0));
//! let mut hazard = |times: [f64; 3]| {
//!     Hazard::new(Layer::Raster(Raster::bare(Grid::from_rows(&[times])?)), &description, notes)
//! };
//! let (late, early) = (hazard([9.0, 5.0, 1.0])?, hazard([9.0, 3.0, 1.0])?);
//! let layers = Layers {
//!     safe: vec![Place::Cell(Cell::new(0, 2))],
//!     people: Some(Place::Cell(Cell::new(0, 0))),
//!     ..Layers::default()
//! };
//! let town = Town::new(layers, Some(&late), &description, notes)?;
//! for (hazard, trapped) in [(late, 0.0), (early, 1.0)] {
//!     let scene = Scene::new(town.clone(), Some(hazard), description.clone(), notes)?;
//!     assert_eq!(scene.evacuate(&Engine::default(), notes)?.summary.trapped(), trapped);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capacity;
mod closures;
mod description;
mod error;
mod escape;
mod evacuate;
mod evacuation;
mod exposure;
mod geometry;
mod ground;
mod hazard;
mod layers;
mod note;
mod ordering;
mod orders;
mod pace;
mod people;
mod refuges;
mod scenarios;
mod scene;
mod search;
mod sites;
mod summary;
mod support;
mod town;
mod traffic;
mod travel;
mod units;

pub use description::delay::Delay;
pub use description::hazard_time::HazardTime;
pub use description::input::{Input, Source, TableRow};
pub use description::options::{
    Corners, GroundOptions, HazardOptions, PeopleOptions, PlanOptions, ReadingOptions,
    ReportOptions, SPEEDS, TravelOptions, Zero, positive,
};
pub use description::study::{Departure, Description, Question, Role};
pub use error::{Error, Result};
pub use escape::{Escape, Tightest, Way};
pub use evacuation::answer::Evacuation;
pub use evacuation::cells::{CellOutcome, Measure};
pub use evacuation::loads::Load;
pub use evacuation::outcome::{NO_PLACE, Outcome, Share};
pub use evacuation::paths::PathStop;
pub use evacuation::status::Status;
pub use geometry::runs::{Runs, Span};
pub use ground::cover::{Classes, Cover, LandCover};
pub use ground::roads::access::class_of;
pub use ground::roads::layer::{Road, is_road_column};
pub use ground::roads::rules::WayRules;
pub use ground::roads::speeds::{RoadClass, RoadSpeeds};
pub use ground::roads::tags::all_keys as road_keys;
pub use ground::streets::StreetLine;
pub use ground::terrain::{Ground, Link};
pub use hazard::arrival::{Arrival, FirstArrival};
pub use hazard::times::Hazard;
pub use layers::given::{Closures, Layers};
pub use note::{Distance, Note};
pub use orders::issue::{Leg, Order, Orders, compass};
pub use pace::Mode;
pub use people::groups::{Group, People};
pub use refuges::kept::Refuge;
pub use scenarios::each::{Scenario, Threatening};
pub use scenarios::ensemble::evacuate_all;
pub use scene::Scene;
pub use search::answers::Stop;
pub use summary::plan::{Bottleneck, Closure, OnlyWay, ScenarioCount, Site, Zone};
pub use summary::record::{CellSize, Grid, Hash, Record};
pub use summary::study::{
    AtDelay, AtSpeed, BusiestStreet, ByStatus, Clearance, FORMAT, LongestQueue, Moves, RefugeUse,
    Sent, Summary,
};
pub use summary::travel::{Band, Nearest, TravelSummary};
pub use support::ids::{NodeId, RefugeId, StopId, Waypoint};
pub use support::rank::Rank;
pub use town::Town;
pub use traffic::flows::{Flow, Moment};
pub use travel::Travel;
pub use units::{Meters, Minutes, Speed};
