//! A child's descendants, as Linux's `/proc` shows them.
//!
//! A child adopts the orphans below it, so while it lives, all that it started descends from it, even
//! beside other runs. When it ends they pass to this process, which ends any child that it did not start.

use std::io;
use std::process::Child;
use std::sync::{Arc, Mutex, RwLock};
use std::time::Duration;

use procfs::ProcResult;
use procfs::process::{Process, Stat, all_processes};
use rustix::process::{self as system, Pid, Signal, WaitOptions};

use super::Usage;

/// What the runs of one check share.
pub struct Orphanage {
    /// The children that are no orphans: those from before the check, and those that lead a run.
    known: Mutex<Vec<i32>>,
    /// Is read-locked from the start of a child until it is known.
    births: RwLock<()>,
    can_adopt: bool,
}

/// Dropping this ends what is left of a child that has been waited for.
pub struct Family {
    leader: i32,
    orphanage: Arc<Orphanage>,
}

impl Orphanage {
    /// From now on, orphans become children of this process, so that leaving a group hides nothing.
    pub fn open() -> Self {
        let can_adopt = system::set_child_subreaper(Some(system::getpid())).is_ok();
        Self { known: Mutex::new(own_children()), births: RwLock::new(()), can_adopt }
    }

    /// QEMU refuses to pass orphans on. Under it, only one that stayed in its group is ended.
    pub fn misses_orphans(&self) -> bool {
        !self.can_adopt
    }

    pub fn raise(
        self: &Arc<Self>,
        start: impl FnOnce() -> io::Result<Child>,
    ) -> io::Result<(Child, Family)> {
        let _birth = self.births.read().unwrap();
        let child = start()?;
        let leader = child.id() as i32;
        self.known.lock().unwrap().push(leader);
        Ok((child, Family { leader, orphanage: self.clone() }))
    }

    fn strangers(&self) -> Vec<Pid> {
        let known = self.known.lock().unwrap();
        let strangers = own_children().into_iter().filter(|pid| !known.contains(pid));
        strangers.filter_map(Pid::from_raw).collect()
    }

    /// The children of a killed orphan become orphans, and go in the next round.
    fn kill_orphans(&self) {
        // Mostly there are none, and then no other run has to wait.
        if self.strangers().is_empty() {
            return;
        }
        let _no_births = self.births.write().unwrap();
        loop {
            let mut orphans = self.strangers();
            orphans.retain(|&pid| system::kill_process(pid, Signal::KILL).is_ok());
            if orphans.is_empty() {
                return;
            }
            for pid in orphans {
                let _ = system::waitpid(Some(pid), WaitOptions::empty());
            }
        }
    }
}

impl Family {
    /// For a child to call. It also dies with the check, in case that is killed before it can tidy up.
    pub fn found() {
        let _ = system::set_parent_process_death_signal(Some(Signal::KILL));
        let _ = system::set_child_subreaper(Some(system::getpid()));
    }

    pub fn own_peak_memory() -> u64 {
        Self::peak_memory_of(std::process::id())
    }

    pub fn peak_memory_of(pid: u32) -> u64 {
        let status = Process::new(pid as i32).and_then(|process| process.status());
        status.ok().and_then(|status| status.vmhwm.or(status.vmrss)).unwrap_or(0) * 1024
    }

    /// The bytes that all members hold now, and the time that they and their late children took.
    pub fn usage(&mut self) -> Usage {
        let all = processes();
        let mut unvisited = vec![self.leader];
        let mut members = Vec::new();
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
}

impl Drop for Family {
    fn drop(&mut self) {
        self.orphanage.known.lock().unwrap().retain(|&pid| pid != self.leader);
        self.orphanage.kill_orphans();
    }
}

/// Most kernels list each thread's children, which is far quicker to read than every process.
fn own_children() -> Vec<i32> {
    let listed = || -> ProcResult<Vec<i32>> {
        let mut children = Vec::new();
        for thread in Process::myself()?.tasks()? {
            children.extend(thread?.children()?.into_iter().map(|pid| pid as i32));
        }
        Ok(children)
    };
    listed().unwrap_or_else(|_| {
        let is_child = |process: &Stat| process.ppid as u32 == std::process::id();
        processes().into_iter().filter(is_child).map(|child| child.pid).collect()
    })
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
