//! The bytes of a file, or of standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::ops::Deref;
use std::path::Path;

use anyhow::{Context, Result};
use memmap2::Mmap;
use sandtide_text::say;

/// Below this, copying a file is cheaper than mapping it.
const WORTH_MAPPING: u64 = 1 << 20;

pub struct Input {
    /// What messages call it.
    pub name: String,
    bytes: Box<dyn Deref<Target = [u8]>>,
}

impl Input {
    /// Reads standard input if there is no path, or it is `-`.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let (name, bytes) = match path.filter(|&path| path != "-") {
            Some(path) => (path.display().to_string(), read_file(path)),
            None => (say!("standard input"), read_standard_input()),
        };
        let bytes = bytes.with_context(|| say!("cannot read {name}", name))?;
        Ok(Self { name, bytes })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

fn read_file(path: &Path) -> io::Result<Box<dyn Deref<Target = [u8]>>> {
    let file = File::open(path)?;
    if file.metadata()?.len() >= WORTH_MAPPING {
        // SAFETY: the map is only read, as plain bytes. As with any program that maps its input,
        // the file must not be rewritten while it runs; the manual says so.
        if let Ok(map) = unsafe { Mmap::map(&file) } {
            return Ok(Box::new(map));
        }
    }
    read_all(file)
}

fn read_standard_input() -> io::Result<Box<dyn Deref<Target = [u8]>>> {
    if io::stdin().is_terminal() {
        let key = if cfg!(windows) { say!("Ctrl-Z and Enter") } else { "Ctrl-D".into() };
        let prompt = say!("Type or paste the input, then press {key} on a new line.", key);
        let _ = writeln!(io::stderr(), "{prompt}");
    }
    read_all(io::stdin().lock())
}

fn read_all(mut reader: impl Read) -> io::Result<Box<dyn Deref<Target = [u8]>>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(Box::new(bytes))
}
