//! Time fields and routes, for the eye.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! | To draw | Start at |
//! | --- | --- |
//! | Any time field, with routes, as PNG or GIF | [`Map`] |
//! | A puzzle step by step, as text, PNG, GIF or HTML | [`replay`] |
//! | An evacuation study, or travel times, as one HTML file | [`report()`], [`travel_report`] |
//! | Its finding and what to do, in words | [`finding`], [`advice`] |
//! | A page to print for each of its orders | [`handouts()`] |
//! | Saved studies side by side | [`Comparison`] |
//! | A study's people, for programs | [`PeopleTable`] |

pub mod advice;
mod animation;
mod blocks;
mod canvas;
mod color;
mod compare;
pub mod finding;
mod gazetteer;
mod handouts;
mod map;
mod orders;
mod page;
mod people;
mod privacy;
pub mod replay;
mod report;
mod sheet;
pub mod words;

pub use animation::MOST_FRAMES;
pub use color::STATUS_COLORS;
pub use compare::{Comparison, SavedPeople, SavedStudy};
pub use gazetteer::{Gazetteer, coordinates};
pub use handouts::handouts;
pub use map::{Map, SEA, WALL};
pub use orders::{OrderRow, OrdersTable};
pub use people::{PeopleRow, PeopleTable, Reader};
pub use privacy::{Audience, LEAST_GROUP};
pub use report::{Basemap, Presentation, on_map, report, travel_report};
