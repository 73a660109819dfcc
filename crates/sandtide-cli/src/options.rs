//! Flags that several commands share.

use std::num::NonZeroUsize;

use sandtide::Engine;

#[derive(clap::Args)]
pub struct Threads {
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Threads {
    pub fn engine(&self) -> Engine {
        Engine::default().threads(self.threads)
    }
}
