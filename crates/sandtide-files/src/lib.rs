//! Opening inputs and staging results on disk.

mod error;
mod inputs;
mod note;

pub use error::{Error, Result};
pub use inputs::Inputs;
pub use note::Note;
