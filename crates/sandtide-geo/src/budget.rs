//! Refusing work that the machine cannot hold, before the system has to kill it.

use sandtide::Shape;

use crate::{Error, Result};

/// The memory that a job may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// All that it can have.
    pub bytes: f64,
}

impl Default for Budget {
    /// No limit.
    fn default() -> Self {
        Self { bytes: f64::INFINITY }
    }
}

impl Budget {
    /// Fails unless a grid of this shape fits.
    pub fn require_cells(self, shape: Shape, bytes_per_cell: usize) -> Result<()> {
        let needed = shape.cell_count() as f64 * bytes_per_cell as f64;
        self.require(needed, || format!("{shape} cells"))
    }

    /// Fails unless so many bytes fit. `what` names the things that need them.
    pub fn require(self, needed: f64, what: impl FnOnce() -> String) -> Result<()> {
        if needed > self.bytes {
            return Err(Error::TooLarge { what: what(), needed, available: self.bytes });
        }
        Ok(())
    }
}
