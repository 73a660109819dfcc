//! All that a study is asked. The command and the page parse it from flags, Python fills it in, and the
//! summary records it.

pub mod delay;
pub mod hazard_time;
pub mod input;
pub mod options;
pub mod study;
