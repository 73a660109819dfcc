//! Who handed in what, in a course site's export.

mod archive;
mod choice;
mod site;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sandtide_text::say;

use self::choice::Handed;
use self::site::SiteName;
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
/// How many archives deep a student's code is looked for.
const MOST_ARCHIVES: usize = 3;

/// What one person handed in.
#[derive(Debug)]
pub struct Submission {
    /// The name of their folder or file, without what a course site adds to it.
    pub student: String,
    /// Their folders and files, which no other solution may read.
    pub places: Vec<PathBuf>,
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
        /// A list of the other programs beside it.
        passed_over: String,
    },
    /// There is none among the files of this list.
    Missing(String),
    /// It cannot be told, for this reason.
    Unclear(String),
}

impl Submission {
    /// A source file that was named by itself.
    pub fn of_file(file: &Path) -> Self {
        let code = Code::File { path: file.into(), name: file.into(), passed_over: String::new() };
        Self { student: file.display().to_string(), places: vec![file.into()], code }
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
        for (student, places) in by_student(self.places(&root).map_err(unreadable)?) {
            let name = |place: &Path| class.join(place.strip_prefix(&root).unwrap_or(place));
            // One student's damaged archive must not cost the others their marks.
            let code = match self.handed_in(&places, &name, &mut unpacker) {
                Ok(files) => choice::choose(&files, self.function),
                Err(error @ Error::FolderFull(_)) => return Err(error),
                Err(error) => Code::Unclear(error.to_string()),
            };
            submissions.push(Submission { student, places, code });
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
            && SiteName::of(&name_of(only)).is_none()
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
            all.retain(|path| is_work(path) || SiteName::of(&name_of(path)).is_some());
        }
        Ok(all)
    }

    /// One student's files. `name` gives what the user calls a place.
    fn handed_in(
        &self,
        places: &[PathBuf],
        name: &dyn Fn(&Path) -> PathBuf,
        unpacker: &mut archive::Unpacker<'_>,
    ) -> Result<Vec<Handed>> {
        let mut files = Vec::new();
        let renamed = tempfile::tempdir_in(self.scratch)?.keep();
        for place in places {
            let mut top = Handed { path: place.clone(), name: name(place), inner: PathBuf::new() };
            if place.is_file() {
                top.inner = name_of(place).into();
                // Files that import each other need the names back that a site has changed.
                if let Some(site) = SiteName::of(&name_of(place))
                    .filter(|it| Language::of(it.file.as_ref()).is_ok())
                    && !renamed.join(&site.file).exists()
                {
                    top.path = renamed.join(&site.file);
                    top.inner = site.file.into();
                    fs::copy(place, &top.path)?;
                }
            }
            files.extend(files_in(top)?);
        }
        for _ in 0..MOST_ARCHIVES {
            if files.iter().any(|file| Language::of(&file.path).is_ok()) {
                break;
            }
            let archives: Vec<_> =
                files.extract_if(.., |file| archive::is_one(&file.path)).collect();
            for packed in archives {
                let path =
                    unpacker.unpack(&packed.path).map_err(|error| error.about(&packed.name))?;
                files.extend(files_in(Handed { path, ..packed })?);
            }
        }
        Ok(files)
    }
}

/// Each student with their places. Two of one name keep their ids.
fn by_student(places: Vec<PathBuf>) -> Vec<(String, Vec<PathBuf>)> {
    let mut by_name = BTreeMap::<String, BTreeMap<String, Vec<PathBuf>>>::new();
    for place in places {
        let name = name_of(&place);
        let (student, id) =
            SiteName::of(&name).map_or((name, String::new()), |it| (it.student, it.id));
        by_name.entry(student).or_default().entry(id).or_default().push(place);
    }
    let mut students = Vec::new();
    for (name, by_id) in by_name {
        let is_shared = by_id.len() > 1;
        for (id, places) in by_id {
            students
                .push((if is_shared { format!("{name} ({id})") } else { name.clone() }, places));
        }
    }
    students
}

fn name_of(place: &Path) -> String {
    place.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Each file at or below a place.
fn files_in(place: Handed) -> Result<Vec<Handed>> {
    let mut files = Vec::new();
    let mut unvisited = vec![(place, 0)];
    while let Some((place, depth)) = unvisited.pop() {
        if !place.path.is_dir() {
            files.push(place);
        } else if depth < MOST_DEPTH {
            let unreadable = |error| Error::Unreadable(place.name.clone(), error);
            // A link could lead to someone else's work.
            for path in
                entries(&place.path).map_err(unreadable)?.into_iter().filter(|it| !it.is_symlink())
            {
                let [name, inner] =
                    [&place.name, &place.inner].map(|outer| outer.join(name_of(&path)));
                unvisited.push((Handed { path, name, inner }, depth + 1));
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
