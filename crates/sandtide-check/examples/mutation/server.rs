//! All the mutants of a solution in one program, so that it is compiled and started only once.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::mutants::Mutant;

pub struct Server {
    child: Child,
    replies: BufReader<ChildStdout>,
}

pub struct Reply {
    pub output: String,
    /// How often its loops turned.
    pub turns: u64,
}

impl Server {
    /// The original is number 0, and the mutants follow it.
    pub fn start(folder: &Path, original: &str, mutants: &[Mutant]) -> Result<Self> {
        let sources = [original].into_iter().chain(mutants.iter().map(|mutant| &*mutant.source));
        let mut text = fs::read_to_string(folder.join("harness.h"))?;
        for (number, source) in sources.enumerate() {
            text += &format!("namespace mutant{number} {{\n{source}Entry entry(solve);\n}}\n");
        }
        let build = tempfile::tempdir()?;
        let [source, program] = ["mutants.cpp", "mutants"].map(|name| build.path().join(name));
        fs::write(&source, text)?;
        let flags = ["-std=c++17", "-Og", "-fwrapv", "-w", "-o"];
        let status = Command::new("c++")
            .args(flags)
            .args([&program, &source])
            .status()
            .context("cannot run c++")?;
        ensure!(status.success(), "a mutant does not compile");
        let mut child =
            Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let replies = BufReader::new(child.stdout.take().context("no pipe from the server")?);
        Ok(Self { child, replies })
    }

    /// Nothing, if the mutant goes out of bounds, out of memory or over `most_turns`.
    pub fn run(&mut self, number: usize, input: &str, most_turns: u64) -> Result<Option<Reply>> {
        let requests = self.child.stdin.as_mut().context("no pipe to the server")?;
        requests.write_all(format!("{number} {most_turns} {}:{input}", input.len()).as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let (turns, length) = header
            .trim()
            .split_once(' ')
            .with_context(|| format!("mutant {number} ended the server"))?;
        let mut output = vec![0; length.parse()?];
        self.replies.read_exact(&mut output)?;
        let output = String::from_utf8_lossy(&output).into();
        Ok(turns.parse().ok().map(|turns| Reply { output, turns }))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // This closes its input, at which it ends.
        let _ = self.child.wait();
    }
}
