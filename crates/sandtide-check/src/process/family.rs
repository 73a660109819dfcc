//! The descendants of this process, as Linux's `/proc` shows them.

use std::io;

use procfs::process::{Process, Stat, all_processes};
use rustix::process::{self as system, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

pub struct Family {
    /// Children from before the check, which are none of its business.
    elders: Vec<i32>,
}

impl Family {
    /// From now on, orphans become children of this process, so that leaving a group hides nothing.
    pub fn adopt_orphans() -> io::Result<Self> {
        system::set_child_subreaper(Some(system::getpid()))?;
        let elders = Self { elders: Vec::new() }.children(&processes());
        Ok(Self { elders })
    }

    /// For a child to call, in case the check is killed before it can tidy up.
    pub fn die_with_parent() {
        let _ = system::set_parent_process_death_signal(Some(Signal::KILL));
    }

    pub fn own_peak_memory() -> u64 {
        Self::peak_memory_of(std::process::id())
    }

    pub fn peak_memory_of(pid: u32) -> u64 {
        let status = Process::new(pid as i32).and_then(|process| process.status());
        status.ok().and_then(|status| status.vmhwm.or(status.vmrss)).unwrap_or(0) * 1024
    }

    /// The bytes that all descendants hold now.
    pub fn memory(&self) -> u64 {
        let all = processes();
        let (mut unvisited, mut pages) = (self.children(&all), 0);
        while let Some(pid) = unvisited.pop() {
            pages += all.iter().find(|process| process.pid == pid).map_or(0, |process| process.rss);
            unvisited.extend(all.iter().filter(|child| child.ppid == pid).map(|child| child.pid));
        }
        pages * rustix::param::page_size() as u64
    }

    /// Ends every descendant. Those of a killed child become children, and go in the next round.
    pub fn kill(&self) {
        let without_waiting = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        // Mostly there is no child at all, which is far cheaper to ask than to list them.
        while system::waitid(WaitId::All, without_waiting).is_ok() {
            let mut children: Vec<_> =
                self.children(&processes()).into_iter().filter_map(Pid::from_raw).collect();
            children.retain(|&pid| system::kill_process(pid, Signal::KILL).is_ok());
            if children.is_empty() {
                return;
            }
            children
                .into_iter()
                .for_each(|pid| _ = system::waitpid(Some(pid), WaitOptions::empty()));
        }
    }

    fn children(&self, all: &[Stat]) -> Vec<i32> {
        let children = all.iter().filter(|process| process.ppid as u32 == std::process::id());
        children.map(|child| child.pid).filter(|pid| !self.elders.contains(pid)).collect()
    }
}

/// A process that ends while this reads is left out.
fn processes() -> Vec<Stat> {
    all_processes().into_iter().flatten().filter_map(|process| process.ok()?.stat().ok()).collect()
}
