//! What the fuzzers share. Most parsers read files, so each input is written to a folder first.

use std::fs;
use std::path::PathBuf;

use sandtide::Shape;
use sandtide_geo::{Frame, Transform};
use tempfile::TempDir;

/// Splits one input into several files.
const SEPARATOR: &[u8] = b"@@@@";

thread_local! {
    static FOLDER: TempDir = TempDir::new().unwrap();
}

pub fn file(name: &str, contents: &[u8]) -> PathBuf {
    let path = FOLDER.with(|folder| folder.path().join(name));
    fs::write(&path, contents).unwrap();
    path
}

/// Writes the parts of `input` to the named files. Those with no part are removed.
pub fn files<const N: usize>(names: [&str; N], input: &[u8]) -> [PathBuf; N] {
    let mut rest = Some(input);
    names.map(|name| {
        let Some(bytes) = rest else {
            let path = file(name, b"");
            fs::remove_file(&path).unwrap();
            return path;
        };
        let end = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        rest = end.map(|end| &bytes[end + SEPARATOR.len()..]);
        file(name, &bytes[..end.unwrap_or(bytes.len())])
    })
}

/// 20 x 20 cells, with small coordinates that a fuzzer can hit.
pub fn frame() -> Frame {
    Frame {
        name: "grid".into(),
        shape: Shape::new(20, 20).unwrap(),
        transform: Some(Transform::north_up([0.0, 10.0], 0.5, 0.5)),
        crs: "EPSG:4326".parse().ok(),
    }
}
