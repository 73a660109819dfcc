//! Java, whose compiler minds a file's name and whose runtime must be told a class.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use memchr::memmem;
use sandtide_text::say;

use crate::compiler::{Workshop, words};
use crate::source::regex;
use crate::{Error, Result};

/// The name `main` and its usual parameter, as a class file's constant pool holds them.
const MAIN_CONSTANT: &[u8] = b"\x01\x00\x04main";
const PARAMETER_CONSTANT: &[u8] = b"([Ljava/lang/String;)V";

/// Compiles a text that stands for the workshop's file, and gives the command that runs it. Without
/// a `class` to start, one with a `main` is looked for. Other classes may lie in its `home`.
pub(crate) fn build(
    workshop: &Workshop<'_>,
    text: &str,
    home: &Path,
    class: Option<&str>,
    heap_mib: u64,
) -> Result<Vec<OsString>> {
    let (file, classes) = (workshop.name, workshop.folder().join("classes"));
    // The compiler looks for the classes of the package `a.b` in the folder `a/b`.
    let package =
        regex(r"(?m)^\s*package\s+([\w.]+)").captures(text).map(|it| it[1].replace('.', "/"));
    let package = package.filter(|package| home.ends_with(package));
    let depth = package.map_or(0, |package| package.split('/').count());
    let home = home.ancestors().nth(depth).unwrap_or(home);
    let compile_as = |name: &str| {
        let copy = workshop.folder().join(format!("{name}.java"));
        fs::write(&copy, text)?;
        let javac = words!["javac", "-J-Duser.language=en", "-J-XX:-UsePerfData", "-proc:none"];
        let files = words!["-encoding", "UTF-8", "-sourcepath", home, "-d", classes, copy];
        workshop.compile(&copy, [javac, files].concat())
    };
    fs::create_dir(&classes)?;
    let mut name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    match compile_as(&name) {
        Err(Error::Compile(_, ref message)) if let Some(wanted) = name_asked_for(message) => {
            name = wanted.into();
            compile_as(&name)?
        }
        other => other?,
    };
    let Some(class) = class.map(String::from).or(main_class(&classes, &name)?) else {
        return Err(Error::Compile(file.into(), say!("no class has a `main` method")));
    };
    Ok([machine(heap_mib), words!["-cp", classes, class]].concat())
}

/// The start of a command that runs Java or Kotlin.
pub(crate) fn machine(heap_mib: u64) -> Vec<OsString> {
    words!["java", format!("-Xmx{heap_mib}m"), "-Xss256m", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
}

fn name_asked_for(message: &str) -> Option<&str> {
    Some(message.split_once("should be declared in a file named ")?.1.split_once(".java")?.0)
}

/// The full name of a class with a `main`: the `public` one if it has one, and otherwise `Main`.
fn main_class(root: &Path, public: &str) -> io::Result<Option<String>> {
    let (mut unvisited, mut names) = (vec![PathBuf::new()], Vec::new());
    while let Some(relative) = unvisited.pop() {
        let path = root.join(&relative);
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                unvisited.push(relative.join(entry?.file_name()));
            }
            continue;
        }
        let (bytes, name) = (
            fs::read(path)?,
            relative.with_extension("").to_string_lossy().replace(['/', '\\'], "."),
        );
        let has = |constant| memmem::find(&bytes, constant).is_some();
        let class = name.rsplit('.').next();
        let rank = [
            !has(PARAMETER_CONSTANT),
            class != Some(public),
            class != Some("Main"),
            name.contains('$'),
        ];
        names.extend(has(MAIN_CONSTANT).then_some((rank, name)));
    }
    Ok(names.into_iter().min().map(|(_, name)| name))
}
