//! Where a walk may end. Those that were given, and the ground that a hazard spares, make a `listing`.
//! Those of them that have `entries` are the refuges that are `kept`.

pub mod areas;
pub mod entries;
pub mod kept;
pub mod listing;
