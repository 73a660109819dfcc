//! Which of a student's files is the solution.

use std::path::{Path, PathBuf};

use sandtide_text::say;

use super::Code;
use crate::Language;
use crate::source::Source;

const USUAL_NAMES: [&str; 2] = ["main", "solution"];

/// One of a student's files.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Handed {
    pub path: PathBuf,
    /// What its user calls it.
    pub name: PathBuf,
    /// Its path within the submission.
    pub inner: PathBuf,
}

/// `function` is what a solution may define in place of a whole program.
pub(super) fn choose(all: &[Handed], function: Option<&str>) -> Code {
    let is_source = |file: &&Handed| Language::of(&file.path).is_ok() && !is_in_tests(file);
    let mut files: Vec<&Handed> = all.iter().filter(is_source).collect();
    narrow(&mut files, |file| !stem(file).to_lowercase().contains("test"));
    let source = |file: &Handed| Source::read(&file.path).ok();
    let mut programs = files.clone();
    programs.retain(|file| source(file).is_some_and(|source| source.is_program(function)));

    // A short `main` may leave the reading to another file.
    let starts_another = |file: &Handed| {
        let uses = |other: &&Handed| {
            let name = format!(r"\b{}\b", regex_lite::escape(&stem(other)));
            *other != file && source(file).is_some_and(|source| source.has(&name))
        };
        stem(file).eq_ignore_ascii_case("main") && programs.iter().any(uses)
    };
    narrow(&mut files, |file| programs.contains(&file) || starts_another(file));
    let least_depth = files.iter().map(|file| file.inner.iter().count()).min();
    narrow(&mut files, |file| Some(file.inner.iter().count()) == least_depth);
    // Programs in different folders may be different people's.
    if files.iter().all(|file| file.inner.parent() == files[0].inner.parent()) {
        narrow(&mut files, |file| USUAL_NAMES.contains(&&*stem(file).to_lowercase()));
    }
    match files[..] {
        [] => Code::Missing(listed(all)),
        [only] => {
            let passed_over = listed(programs.into_iter().filter(|other| *other != only));
            Code::File { path: only.path.clone(), name: only.name.clone(), passed_over }
        }
        _ => {
            Code::Unclear(say!("any of these may be the solution: {files}", files = listed(files)))
        }
    }
}

fn is_in_tests(file: &Handed) -> bool {
    let mut folders = file.inner.parent().into_iter().flat_map(Path::iter);
    folders.any(|folder| ["test", "tests"].iter().any(|name| folder.eq_ignore_ascii_case(name)))
}

fn stem(file: &Handed) -> String {
    file.inner.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Keeps the files that pass a test, unless none does.
fn narrow(files: &mut Vec<&Handed>, test: impl Fn(&Handed) -> bool) {
    if files.len() > 1 && files.iter().any(|file| test(file)) {
        files.retain(|file| test(file));
    }
}

fn listed<'a>(files: impl IntoIterator<Item = &'a Handed>) -> String {
    let names = files.into_iter().map(|file| file.inner.display().to_string());
    names.collect::<Vec<_>>().join(", ")
}
