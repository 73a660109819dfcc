//! `summary.json`: a study's totals, and the record of its run.

pub mod plan;
pub mod record;
pub mod rounding;
pub mod stored;
pub mod study;
pub mod travel;
