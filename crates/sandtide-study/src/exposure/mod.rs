//! One hazard read onto a ground. It takes time in proportion to the ground, and leaves that as it is.

pub mod exposed;
pub mod person;
pub mod stretches;
pub mod threat;
