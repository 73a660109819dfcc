//! A child's descendants, from the list that any system gives. An orphan is known only if it was seen
//! while its parent lived.

use std::collections::HashSet;
use std::io;
use std::process::Child;
use std::time::Duration;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::Usage;

/// A process's number and its start, since numbers are used again.
type Identity = (Pid, u64);

/// Here, runs share nothing.
pub struct Orphanage;

/// Dropping this ends the members that were seen. The rest have ended with their process group.
pub struct Family {
    /// Until it has been seen, and so has an identity.
    leader: Option<Pid>,
    members: HashSet<Identity>,
}

impl Orphanage {
    pub fn open() -> Self {
        Self
    }

    /// That is so on every such system, and the manual says it.
    pub fn misses_orphans(&self) -> bool {
        false
    }

    pub fn raise(&self, start: impl FnOnce() -> io::Result<Child>) -> io::Result<(Child, Family)> {
        let child = start()?;
        let family = Family { leader: Some(Pid::from_u32(child.id())), members: HashSet::new() };
        Ok((child, family))
    }
}

impl Family {
    pub fn found() {}

    pub fn own_peak_memory() -> u64 {
        Self::peak_memory_of(std::process::id())
    }

    /// Only what it holds now is known.
    pub fn peak_memory_of(pid: u32) -> u64 {
        let pid = Pid::from_u32(pid);
        list(ProcessesToUpdate::Some(&[pid])).process(pid).map_or(0, Process::memory)
    }

    /// The bytes that all members hold now, and the time that they have taken.
    pub fn usage(&mut self) -> Usage {
        let system = list(ProcessesToUpdate::All);
        let members = self.members(&system);
        let milliseconds = members.iter().map(|member| member.accumulated_cpu_time()).sum();
        let memory = members.iter().map(|member| member.memory()).sum();
        Usage { time: Duration::from_millis(milliseconds), memory }
    }

    fn members<'a>(&mut self, system: &'a System) -> Vec<&'a Process> {
        self.members.extend(self.leader.take().and_then(|pid| system.process(pid)).map(identity));
        let is_member = |process: &&'a Process| {
            let parent = |child: &&'a Process| system.process(child.parent()?);
            let mut line = std::iter::successors(Some(*process), parent);
            line.any(|forebear| self.members.contains(&identity(forebear)))
        };
        let members = Vec::from_iter(system.processes().values().filter(is_member));
        self.members = members.iter().map(|member| identity(member)).collect();
        members
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        if !self.members.is_empty() {
            for member in self.members(&list(ProcessesToUpdate::All)) {
                member.kill();
            }
        }
    }
}

fn identity(process: &Process) -> Identity {
    (process.pid(), process.start_time())
}

fn list(which: ProcessesToUpdate<'_>) -> System {
    let mut system = System::new();
    let facts = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
    system.refresh_processes_specifics(which, true, facts);
    system
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_grandchild_is_counted_and_ended_even_once_it_is_an_orphan() {
        let mut shell = Command::new("sh");
        shell.args(["-c", "sleep 600 & echo; wait"]).stdout(Stdio::piped());
        let (mut shell, mut family) = Orphanage::open().raise(|| shell.spawn()).unwrap();
        let mut output = BufReader::new(shell.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        assert!(family.usage().memory > 0 && Family::peak_memory_of(shell.id()) > 0);
        assert_eq!(family.members.len(), 2);

        shell.kill().and_then(|()| shell.wait()).unwrap();
        drop(family);
        // The pipe closes only with the last process that has it.
        assert_eq!(output.read_to_end(&mut Vec::new()).unwrap(), 0);
    }
}
