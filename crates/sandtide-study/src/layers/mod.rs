//! A study's inputs once they are read, and bringing them into one system.

pub mod base;
pub mod columns;
pub mod given;
pub mod nearby;
pub mod regions;
pub mod road_area;
