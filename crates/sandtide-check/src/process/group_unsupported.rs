//! Without process groups, a solution's children could outlive the check, so nothing is started.

use std::io;
use std::process::{Command, ExitStatus};

use super::{Exit, Usage};

pub enum Launcher {}
pub enum Group {}

impl Launcher {
    pub fn new() -> io::Result<Self> {
        Err(io::Error::other("`check` needs Linux or macOS; on Windows, use WSL"))
    }

    pub fn start(&self, _: &mut Command) -> io::Result<Group> {
        match *self {}
    }
}

impl Group {
    pub fn try_wait(&mut self) -> io::Result<Option<Exit>> {
        match *self {}
    }

    pub fn usage(&mut self) -> Usage {
        match *self {}
    }
}

pub fn describe(status: ExitStatus) -> String {
    status.to_string()
}
