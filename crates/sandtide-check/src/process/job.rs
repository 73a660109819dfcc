//! A child in a Windows job object of its own.

use std::io;
use std::os::windows::io::{
    AsHandle, AsRawHandle, BorrowedHandle, HandleOrNull, OwnedHandle, RawHandle,
};
use std::process::{Command, ExitStatus};
use std::ptr;
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject};
use sandtide_text::{say, word};
use windows_sys::Win32::Foundation::{self as status, FILETIME};
use windows_sys::Win32::System::JobObjects::{self as jobs, JOBOBJECTINFOCLASS};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading as threading;

use super::{Exit, Usage};

/// The memory of this many processes of a job is added up.
const MOST_MEMBERS: usize = 256;
/// A job's own limit counts memory that is never touched, so it only stops what outruns the watch.
const UNTOUCHED_BYTES: u64 = 2 << 30;

pub struct Launcher;

/// Dropping this ends the child and all that it started. So does the end of this process.
pub struct Group {
    child: Box<dyn ChildWrapper>,
    /// Limits and counts them. The wrapper's own job, which ends them, lies inside it.
    job: OwnedHandle,
}

#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    numbers: [usize; MOST_MEMBERS],
}

impl Launcher {
    pub fn new() -> Self {
        Self
    }

    pub fn misses_orphans(&self) -> bool {
        false
    }

    pub fn start(&self, command: Command, most_bytes: u64) -> io::Result<Group> {
        let job = limited_job(most_bytes)?;
        // The wrapper starts the child paused, so it joins this job before it can start another.
        let join = |command: &mut Command| {
            let mut child = command.spawn()?;
            // SAFETY: both handles are open.
            let done = unsafe {
                jobs::AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle())
            };
            succeeded(done).inspect_err(|_| _ = child.kill()).map(|()| child)
        };
        // In a process group of its own, Ctrl-C does not end it before the check has heard.
        let mut flags = CreationFlags(Default::default());
        flags.0.0 = threading::CREATE_NEW_PROCESS_GROUP;
        let child = CommandWrap::from(command).wrap(flags).wrap(JobObject).spawn_with(join)?;
        Ok(Group { child, job })
    }
}

fn limited_job(most_bytes: u64) -> io::Result<OwnedHandle> {
    // SAFETY: the result is null, or a new handle that nothing else owns.
    let job = unsafe { owned(jobs::CreateJobObjectW(ptr::null(), ptr::null())) }?;
    let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
        JobMemoryLimit: most_bytes.saturating_add(UNTOUCHED_BYTES).try_into().unwrap_or(usize::MAX),
        ..Default::default()
    };
    // The second keeps a crash from opening a dialog.
    limits.BasicLimitInformation.LimitFlags = jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | jobs::JOB_OBJECT_LIMIT_JOB_MEMORY;
    let (class, size) = (jobs::JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the job is open, and the structure is that of the class.
    let done = unsafe {
        jobs::SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
    };
    succeeded(done).map(|()| job)
}

fn succeeded(done: i32) -> io::Result<()> {
    if done == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// The handle must be null, or open and owned by nothing else.
unsafe fn owned(handle: RawHandle) -> io::Result<OwnedHandle> {
    // SAFETY: the caller vouches for it.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    handle.try_into().map_err(|_| io::Error::last_os_error())
}

impl Group {
    pub fn try_wait(&mut self) -> io::Result<Option<Exit>> {
        // The wrapper would wait for the whole job.
        let status = self.child.inner_mut().try_wait()?;
        Ok(status.map(|status| Exit { status, usage: self.usage() }))
    }

    /// The most that this ever gives is what the group has used.
    pub fn usage(&mut self) -> Usage {
        let mut account = jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let mut members = Members { assigned: 0, listed: 0, numbers: [0; MOST_MEMBERS] };
        // SAFETY: each is the structure of its class.
        unsafe {
            self.query(jobs::JobObjectBasicAccountingInformation, &mut account);
            self.query(jobs::JobObjectBasicProcessIdList, &mut members);
        }
        let members = members.numbers.iter().take(members.listed as usize).filter_map(open);
        let held =
            members.map(|member| memory_of(member.as_handle()).WorkingSetSize).sum::<usize>();
        // Wine keeps no account of a job's time.
        let ticks =
            ticks_of(self.leader()).max((account.TotalUserTime + account.TotalKernelTime) as u64);
        let memory = held.max(memory_of(self.leader()).PeakWorkingSetSize) as u64;
        Usage { time: Duration::from_nanos(100 * ticks), memory }
    }

    fn leader(&self) -> BorrowedHandle<'_> {
        self.child.process_handle().expect("a child has a handle")
    }

    /// If the system refuses, `facts` stay as they are.
    ///
    /// # Safety
    /// `T` must be laid out as the structure of the class.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, facts: &mut T) {
        let (job, size) = (self.job.as_raw_handle(), size_of::<T>() as u32);
        let (facts, no_length) = (ptr::from_mut(facts).cast(), ptr::null_mut());
        // SAFETY: the job is open, and no more than `size` bytes are written.
        unsafe { jobs::QueryInformationJobObject(job, class, facts, size, no_length) };
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Its files cannot be deleted until every process has gone.
        let _ = self.child.kill();
    }
}

fn open(&number: &usize) -> Option<OwnedHandle> {
    let rights = threading::PROCESS_QUERY_LIMITED_INFORMATION | threading::PROCESS_VM_READ;
    // SAFETY: the result is null, or a new handle that nothing else owns.
    unsafe { owned(threading::OpenProcess(rights, 0, number as u32)) }.ok()
}

fn memory_of(process: BorrowedHandle<'_>) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the size is that of the structure.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters
}

/// Processor time, in units of 100 ns.
fn ticks_of(process: BorrowedHandle<'_>) -> u64 {
    let mut times = [FILETIME::default(); 4];
    let [start, end, kernel, user] = &mut times;
    // SAFETY: the handle is open, and each time has a place of its own.
    unsafe { threading::GetProcessTimes(process.as_raw_handle(), start, end, kernel, user) };
    let ticks =
        |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    ticks(kernel) + ticks(user)
}

/// How a process ended, with the usual reason.
pub fn describe(exit: ExitStatus) -> String {
    let code = exit.code().unwrap_or_default();
    let reason = match code {
        status::STATUS_ACCESS_VIOLATION => word("a bad index or pointer"),
        status::STATUS_STACK_OVERFLOW => word("a stack overflow"),
        status::STATUS_INTEGER_DIVIDE_BY_ZERO => word("a division by zero"),
        status::STATUS_STACK_BUFFER_OVERRUN => word("a failed assertion or an uncaught exception"),
        status::STATUS_DLL_NOT_FOUND => word("a DLL that it needs is not on the PATH"),
        0.. => return say!("exit status {code}", code),
        _ => return say!("exception {code}", code = format!("{code:#X}")),
    };
    say!("exception {code} ({reason})", code = format!("{code:#X}"), reason)
}
