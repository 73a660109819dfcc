//! Runs the built command as a user would.

use std::ffi::OsString;
use std::io::Write;
use std::process::{Command, Stdio};

pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    /// Standard output, after checking that the run succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Checks that the run was refused, with a message that holds `cause`.
    #[track_caller]
    pub fn refused(self, cause: &str) {
        assert_eq!((self.status, &*self.out), (Some(2), ""), "{}", self.err);
        assert!(self.err.contains(cause), "{}", self.err);
    }
}

/// The words that start a program which was built for the target, perhaps under an emulator.
pub fn launch(program: impl Into<OsString>) -> Vec<OsString> {
    std::env::var_os("SANDTIDE_TEST_RUNNER").into_iter().chain([program.into()]).collect()
}

pub fn command() -> Command {
    let words = launch(env!("CARGO_BIN_EXE_sandtide"));
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).env("LANGUAGE", "en");
    command
}

pub fn run(command: &mut Command, input: &str) -> Run {
    let pipes = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = pipes.spawn().unwrap();
    // A refused command may exit without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}
