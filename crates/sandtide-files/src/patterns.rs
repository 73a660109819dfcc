//! Patterns such as `depth/*.asc`, for shells that pass them on as they are.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::error::InFile;
use crate::{Error, Result};

/// Puts its matches, in order, in the place of each pattern. The name of a file that exists is no pattern.
pub fn expand_patterns(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let expand = |path: &PathBuf| match matches(path) {
        None => Ok(vec![path.clone()]),
        Some(found) if found.is_empty() => Err(Error::NoMatch).in_file(path),
        Some(found) => Ok(found),
    };
    Ok(paths.iter().map(expand).collect::<Result<Vec<_>>>()?.concat())
}

fn matches(path: &Path) -> Option<Vec<PathBuf>> {
    // A real folder may have brackets in its name, and a file may have them before its `:VARIABLE`.
    let real = path.ancestors().find(|part| part.exists()).unwrap_or(Path::new(""));
    let rest = path.strip_prefix(real).ok()?.to_str()?;
    let has_part = |(at, _)| real.join(&rest[..at]).is_file();
    if !rest.contains(['*', '?', '[']) || rest.match_indices(':').any(has_part) {
        return None;
    }
    let pattern = Path::new(&Pattern::escape(real.to_str()?)).join(rest);
    let options = MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    Some(glob::glob_with(pattern.to_str()?, options).ok()?.flatten().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_not_a_file_is_a_pattern() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("run [2]");
        std::fs::create_dir(&folder).unwrap();
        for name in ["1.asc", "2.asc", "._1.asc", "1.prj", "[1].nc"] {
            std::fs::write(folder.join(name), "").unwrap();
        }
        let expand = |name: &str| expand_patterns(&[folder.join(name)]);
        assert_eq!(expand("*.asc").unwrap(), [folder.join("1.asc"), folder.join("2.asc")]);
        assert_eq!(expand("[0-1].asc").unwrap(), [folder.join("1.asc")]);
        for name in ["[1].nc", "[1].nc:depth", "missing.asc"] {
            assert_eq!(expand(name).unwrap(), [folder.join(name)]);
        }
        assert!(matches!(expand("*.tif").unwrap_err().root(), Error::NoMatch));
    }
}
