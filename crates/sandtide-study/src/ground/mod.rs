//! Where one can go, and how fast. It is built once, and knows no hazard.

pub mod barriers;
pub mod cells;
pub mod cover;
pub mod extent;
pub mod layout;
pub mod position;
pub mod roads;
pub mod streets;
pub mod terrain;
