//! Many hazards on one town.
//!
//! `each` is read when it is needed, and dropped again. Each has its `own` study, and all are met with `one_plan`.
//! `ensemble` puts those together.

pub mod each;
pub mod ensemble;
pub mod one_plan;
pub mod own;
