//! The study's laws and plain twins, on seeded random towns.

mod imports;
mod laws;
mod plan;
mod queues;
mod twins;
