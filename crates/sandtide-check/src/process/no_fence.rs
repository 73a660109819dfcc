//! On these systems, nothing keeps a child to certain files.

use std::io;
use std::process::Command;

use super::Rights;

#[derive(Debug)]
pub struct Fence;

impl Fence {
    pub fn is_supported() -> bool {
        false
    }

    pub fn new(_: &Rights<'_>) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn surround(&self, _: &mut Command) -> io::Result<()> {
        Ok(())
    }
}
