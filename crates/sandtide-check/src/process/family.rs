//! The descendants of this process, as Linux's `/proc` shows them.

use std::time::Duration;

use procfs::process::{Process, Stat, all_processes};
use rustix::process::{self as system, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::Usage;

pub struct Family {
    /// Children from before the check, which are none of its business.
    elders: Vec<i32>,
}

impl Family {
    /// From now on, orphans become children of this process, so that leaving a group hides nothing.
    pub fn adopt_orphans() -> Self {
        // QEMU refuses this. Under it, only an orphan that stayed in its group is ended.
        let _ = system::set_child_subreaper(Some(system::getpid()));
        Self { elders: Self { elders: Vec::new() }.children(&processes()) }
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

    /// The bytes that all descendants hold now, and the time that they and their late children took.
    pub fn usage(&self) -> Usage {
        let all = processes();
        let (mut unvisited, mut members) = (self.children(&all), Vec::new());
        while let Some(pid) = unvisited.pop() {
            members.extend(all.iter().find(|process| process.pid == pid));
            unvisited.extend(all.iter().filter(|child| child.ppid == pid).map(|child| child.pid));
        }
        let ticks =
            |member: &&Stat| member.utime + member.stime + (member.cutime + member.cstime) as u64;
        let bytes = |member: &&Stat| {
            let share = if members.len() > 1 { share_of_memory(member.pid) } else { None };
            share.unwrap_or(member.rss * procfs::page_size())
        };
        let milliseconds =
            members.iter().map(ticks).sum::<u64>() * 1000 / procfs::ticks_per_second();
        Usage { time: Duration::from_millis(milliseconds), memory: members.iter().map(bytes).sum() }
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

/// A process's resident bytes, with each shared page divided among those that share it.
fn share_of_memory(pid: i32) -> Option<u64> {
    match Process::new(pid).and_then(|process| process.smaps_rollup()) {
        Ok(rollup) => rollup.memory_map_rollup.0.first()?.extension.map.get("Pss").copied(),
        // It may have ended since it was listed, and then its pages count for the others.
        Err(_) => Process::new(pid)
            .and_then(|process| process.stat())
            .map_or(Some(0), |now| (now.rss == 0).then_some(0)),
    }
}

/// A process that ends while this reads is left out.
fn processes() -> Vec<Stat> {
    all_processes().into_iter().flatten().filter_map(|process| process.ok()?.stat().ok()).collect()
}
