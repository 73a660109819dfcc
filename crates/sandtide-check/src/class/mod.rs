//! Who handed in what, in a course site's export.

mod archive;

use std::path::{Path, PathBuf};
use std::{fs, io};

use sandtide_text::say;

use crate::source::Source;
use crate::{Error, Language, Result};

/// Below this many folders, no code is looked for.
const MOST_DEPTH: usize = 16;
/// What tools leave among a person's files.
const CLUTTER: [&str; 8] = [
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "venv",
    "CMakeFiles",
    "Thumbs.db",
    "desktop.ini",
    "target",
];
const USUAL_NAMES: [&str; 2] = ["main", "solution"];

/// What one person handed in.
#[derive(Debug)]
pub struct Submission {
    /// The name of their folder or file.
    pub student: String,
    /// That folder or file, which no other solution may read.
    pub place: PathBuf,
    /// What there is to check.
    pub code: Code,
}

/// The program in a submission.
#[derive(Debug)]
pub enum Code {
    /// One source file.
    File {
        /// Where it is.
        path: PathBuf,
        /// What its user calls it. That of an archive's file begins with the archive's.
        name: PathBuf,
    },
    /// There is none.
    Missing,
    /// It cannot be told, for this reason.
    Unclear(String),
}

impl Submission {
    /// A source file that was named by itself.
    pub fn of_file(file: &Path) -> Self {
        let code = Code::File { path: file.into(), name: file.into() };
        Self { student: file.display().to_string(), place: file.into(), code }
    }
}

/// Whether a path names a folder or an archive, and not a single solution.
pub fn is_class(path: &Path) -> bool {
    path.is_dir() || archive::is_one(path)
}

/// Finds the submissions of classes.
pub struct Roster<'a> {
    /// An empty folder, into which archives are unpacked.
    pub scratch: &'a Path,
    /// What a solution may define in place of a whole program.
    pub function: Option<&'a str>,
    /// Files and folders that have another use in the check, and so are nobody's submission.
    pub others: &'a [PathBuf],
}

impl Roster<'_> {
    /// One for each folder in a class's folder or archive, and for each source file beside those.
    pub fn read(&self, class: &Path) -> Result<Vec<Submission>> {
        let unreadable = |error| Error::Unreadable(class.into(), error);
        let mut unpacker = archive::Unpacker::new(self.scratch);
        let root = if class.is_dir() { class.into() } else { unpacker.unpack(class)? };
        let mut submissions = Vec::new();
        for place in self.places(&root).map_err(unreadable)? {
            let name = class.join(place.strip_prefix(&root).unwrap_or(&place));
            let student = place.file_name().unwrap_or_default().to_string_lossy().into();
            // One student's damaged archive must not cost the others their marks.
            let code = match self.code_in(&place, &name, &mut unpacker) {
                Ok(code) => code,
                Err(error @ Error::FolderFull(_)) => return Err(error),
                Err(error) => Code::Unclear(error.to_string()),
            };
            submissions.push(Submission { student, place, code });
        }
        if submissions.is_empty() {
            return Err(Error::Unusable(class.into(), say!("it holds no solutions")));
        }
        Ok(submissions)
    }

    fn places(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let others: Vec<_> = self.others.iter().flat_map(fs::canonicalize).collect();
        let mut all = entries(folder)?;
        all.retain(|path| fs::canonicalize(path).is_ok_and(|real| !others.contains(&real)));
        let is_work = |path: &PathBuf| is_class(path) || Language::of(path).is_ok();
        let work: Vec<_> = all.iter().filter(|path| is_work(path)).collect();
        // An archive of a folder has that one folder at its top.
        if let [only] = work[..]
            && only.is_dir()
        {
            let inner = entries(only)?;
            if inner.iter().any(|path| path.is_dir())
                || inner.iter().filter(|it| is_work(it)).count() > 1
            {
                return self.places(only);
            }
        }
        // Beside folders, a loose document is the site's own. Among files, it is someone's answer.
        if all.iter().any(|path| path.is_dir()) {
            all.retain(is_work);
        }
        Ok(all)
    }

    fn code_in(
        &self,
        place: &Path,
        name: &Path,
        unpacker: &mut archive::Unpacker<'_>,
    ) -> Result<Code> {
        let mut files = files_in(place, name)?;
        if !files.iter().any(|(path, _)| Language::of(path).is_ok()) {
            for (path, name) in std::mem::take(&mut files) {
                if archive::is_one(&path) {
                    let folder = unpacker.unpack(&path).map_err(|error| error.about(&name))?;
                    files.extend(files_in(&folder, &name)?);
                }
            }
        }
        files.retain(|(path, _)| Language::of(path).is_ok());
        narrow(&mut files, |path| Source::read(path).is_ok_and(|it| it.is_program(self.function)));
        narrow(&mut files, |path| {
            let stem = path.file_stem().unwrap_or_default();
            USUAL_NAMES.iter().any(|usual| stem.eq_ignore_ascii_case(usual))
        });
        if files.len() > 1 {
            let short = |(_, own): &(_, PathBuf)| {
                own.strip_prefix(name).unwrap_or(own).display().to_string()
            };
            let files = files.iter().map(short).collect::<Vec<_>>().join(", ");
            return Ok(Code::Unclear(say!("any of these may be the solution: {files}", files)));
        }
        Ok(files.pop().map_or(Code::Missing, |(path, name)| Code::File { path, name }))
    }
}

/// Of several files, keeps those that pass a test, unless none does.
fn narrow(files: &mut Vec<(PathBuf, PathBuf)>, test: impl Fn(&Path) -> bool) {
    if files.len() > 1 && files.iter().any(|(path, _)| test(path)) {
        files.retain(|(path, _)| test(path));
    }
}

/// Each file at or below a place, with its name if the place has that `name`.
fn files_in(place: &Path, name: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut files = Vec::new();
    let mut unvisited = vec![(place.to_path_buf(), name.to_path_buf(), 0)];
    while let Some((path, name, depth)) = unvisited.pop() {
        if !path.is_dir() {
            files.push((path, name));
        } else if depth < MOST_DEPTH {
            for inner in entries(&path).map_err(|error| Error::Unreadable(name.clone(), error))? {
                // A link could lead to someone else's work.
                if !inner.is_symlink() {
                    let name = name.join(inner.file_name().unwrap_or_default());
                    unvisited.push((inner, name, depth + 1));
                }
            }
        }
    }
    files.sort();
    Ok(files)
}

/// What a person put in a folder, in order of the names.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !is_clutter(&entry.file_name().to_string_lossy()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || CLUTTER.contains(&name)
}
