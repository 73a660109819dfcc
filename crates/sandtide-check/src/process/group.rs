//! A child in a process group of its own.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::process::{self as system, Pid, Resource, Rlimit, Signal};
use sandtide_text::{say, word};
use signal_hook::{consts, low_level};
use wait4::Wait4;

use super::family::{Family, Orphanage};
use super::{Exit, Usage};

/// Judges allow deep recursion.
const STACK_BYTES: u64 = 256 << 20;
/// Adding up a family's memory reads a file for every process on the machine.
const CENSUS_INTERVAL: Duration = Duration::from_millis(50);

pub struct Launcher {
    orphanage: Arc<Orphanage>,
}

/// Dropping this ends the child and all that it started.
pub struct Group {
    leader: Child,
    has_ended: bool,
    family: Family,
    last_census: Instant,
}

impl Launcher {
    pub fn new() -> Self {
        Self { orphanage: Arc::new(Orphanage::open()) }
    }

    pub fn misses_orphans(&self) -> bool {
        self.orphanage.misses_orphans()
    }

    /// Memory is only watched, since a limit here would count what is never touched.
    pub fn start(&self, mut command: Command, _most_bytes: u64) -> io::Result<Group> {
        let prepare = || {
            Family::found();
            set_limit(Resource::Core, 0);
            set_limit(Resource::Stack, STACK_BYTES);
            Ok(())
        };
        // SAFETY: `prepare` makes only system calls: it allocates nothing and takes no lock.
        unsafe { command.process_group(0).pre_exec(prepare) };
        let (leader, family) = self.orphanage.raise(|| command.spawn())?;
        Ok(Group { leader, has_ended: false, family, last_census: Instant::now() })
    }
}

fn set_limit(resource: Resource, wanted: u64) {
    let maximum = system::getrlimit(resource).maximum;
    let current = Some(maximum.map_or(wanted, |maximum| maximum.min(wanted)));
    let _ = system::setrlimit(resource, Rlimit { current, maximum });
}

impl Group {
    pub fn try_wait(&mut self) -> io::Result<Option<Exit>> {
        let Some(end) = self.leader.try_wait4()? else { return Ok(None) };
        self.has_ended = true;
        // A child's figure starts at its parent's, so only one above that is the child's own.
        let is_own = end.rusage.maxrss > Family::own_peak_memory() + (1 << 20);
        Ok(Some(Exit {
            status: end.status,
            usage: Usage {
                time: end.rusage.utime + end.rusage.stime,
                memory: if is_own { end.rusage.maxrss } else { 0 },
            },
        }))
    }

    /// The most that this ever gives is what the group has used.
    pub fn usage(&mut self) -> Usage {
        let leader = Family::peak_memory_of(self.leader.id());
        if self.last_census.elapsed() < CENSUS_INTERVAL {
            return Usage { memory: leader, ..Usage::default() };
        }
        let family = self.family.usage();
        self.last_census = Instant::now();
        Usage { memory: leader.max(family.memory), ..family }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = system::kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        if !self.has_ended {
            let _ = self.leader.kill();
            let _ = self.leader.wait();
        }
    }
}

/// How a process ended, with the usual reason.
pub fn describe(status: ExitStatus) -> String {
    let Some(signal) = status.signal() else {
        return say!("exit status {code}", code = status.code().unwrap_or_default());
    };
    let name = low_level::signal_name(signal).map_or_else(|| signal.to_string(), Into::into);
    let reason = match signal {
        consts::SIGSEGV | consts::SIGBUS => word("a bad index or pointer, or a stack overflow"),
        consts::SIGABRT => word("a failed assertion or an uncaught exception"),
        consts::SIGFPE => word("a division by zero"),
        _ => return say!("signal {name}", name),
    };
    say!("signal {name} ({reason})", name, reason)
}
