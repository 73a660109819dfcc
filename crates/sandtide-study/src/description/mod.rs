//! All that a study is asked. The command and the page parse it from flags, Python fills it in, and the
//! summary records it.

pub mod input;
pub mod options;
pub mod study;
