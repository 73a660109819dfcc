//! Without Linux's `/proc`, a child's memory and time are known only when it ends, and only its process group
//! can be found.

use std::io;

use super::Usage;

pub struct Family;

impl Family {
    pub fn adopt_orphans() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn die_with_parent() {}

    pub fn own_peak_memory() -> u64 {
        0
    }

    pub fn peak_memory_of(_: u32) -> u64 {
        0
    }

    pub fn usage(&self) -> Usage {
        Usage::default()
    }

    pub fn kill(&self) {}
}
