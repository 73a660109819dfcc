//! The descendants of this process, from the list that any system gives. An orphan is known only if it
//! was seen while its parent lived.

use std::cell::RefCell;
use std::collections::HashSet;
use std::time::Duration;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::Usage;

/// A process's number and its start, since numbers are used again.
type Identity = (Pid, u64);

pub struct Family {
    /// Children from before the check, which are none of its business.
    elders: HashSet<Identity>,
    members: RefCell<HashSet<Identity>>,
}

impl Family {
    pub fn adopt_orphans() -> Self {
        let elders = list(ProcessesToUpdate::All).processes().values().map(identity).collect();
        Self { elders, members: RefCell::default() }
    }

    pub fn die_with_parent() {}

    pub fn own_peak_memory() -> u64 {
        Self::peak_memory_of(std::process::id())
    }

    /// Only what it holds now is known.
    pub fn peak_memory_of(pid: u32) -> u64 {
        let pid = Pid::from_u32(pid);
        list(ProcessesToUpdate::Some(&[pid])).process(pid).map_or(0, Process::memory)
    }

    /// The bytes that all descendants hold now, and the time that they have taken.
    pub fn usage(&self) -> Usage {
        let system = list(ProcessesToUpdate::All);
        let members = self.members(&system);
        let milliseconds = members.iter().map(|member| member.accumulated_cpu_time()).sum();
        let memory = members.iter().map(|member| member.memory()).sum();
        Usage { time: Duration::from_millis(milliseconds), memory }
    }

    /// Ends those that were seen, and their descendants. The rest have ended with their process group.
    pub fn kill(&self) {
        if !self.members.borrow().is_empty() {
            self.members(&list(ProcessesToUpdate::All)).iter().for_each(|member| _ = member.kill());
            self.members.take();
        }
    }

    fn members<'a>(&self, system: &'a System) -> Vec<&'a Process> {
        let (mut known, own) = (self.members.borrow_mut(), Pid::from_u32(std::process::id()));
        let is_member = |process: &&Process| {
            let parent = |child: &&'a Process| system.process(child.parent()?);
            let line = std::iter::successors(system.process(process.pid()), parent);
            (line.take_while(|forebear| !self.elders.contains(&identity(forebear)))).any(
                |forebear| forebear.parent() == Some(own) || known.contains(&identity(forebear)),
            )
        };
        let members = Vec::from_iter(system.processes().values().filter(is_member));
        *known = members.iter().map(|member| identity(member)).collect();
        members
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
        let family = Family::adopt_orphans();
        assert_eq!(family.usage().memory, 0);
        let mut shell = Command::new("sh");
        let mut shell =
            shell.args(["-c", "sleep 600 & echo; wait"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(shell.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        assert!(family.usage().memory > 0 && Family::peak_memory_of(shell.id()) > 0);
        assert_eq!(family.members.borrow().len(), 2);

        shell.kill().and_then(|()| shell.wait()).unwrap();
        family.kill();
        // The pipe closes only with the last process that has it.
        assert_eq!(output.read_to_end(&mut Vec::new()).unwrap(), 0);
    }
}
