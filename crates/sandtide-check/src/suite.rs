//! Where inputs come from, and what says which answers are right.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, fs};

use sandtide_puzzles::judge::{Judge, Objection, Recipe, Sample, seed_of};
use sandtide_text::{say, word};

use crate::{Candidate, Ending, Error, Limits, Result, Runner};

/// A reference is often a brute force.
const HELPER_LIMITS: Limits = Limits { time: Duration::from_secs(60), memory: 4 << 30 };
/// Up to this many bytes of tests are kept for the next solution.
const MOST_KEPT: usize = 128 << 20;
/// Where a judge's package keeps the tests that are shown, and the others.
pub const JUDGE_FOLDERS: [&str; 2] = ["sample", "secret"];
const ANSWER_EXTENSIONS: [&str; 3] = ["out", "ans", "OUT"];

/// What the solutions are given.
pub enum Inputs<'a> {
    /// A puzzle's own.
    Planned(&'a Judge),
    /// These files.
    Saved(Vec<PathBuf>),
    /// What a program prints for each seed.
    Generated(Box<Candidate>),
}

/// What answers an input that has no saved answer.
pub enum Answers<'a> {
    /// A puzzle's judge.
    Judge(&'a Judge),
    /// A solution that is trusted.
    Reference(Box<Candidate>),
    /// Nothing does.
    Saved,
}

/// Where one input comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// `generate` makes it.
    Recipe(Recipe),
    /// It was saved here.
    File(PathBuf),
    /// The generator prints it for this seed.
    Seed(u64),
}

/// An input with a right answer.
#[derive(Debug)]
pub struct Test {
    /// Where it, or the input that it was shrunk from, comes from.
    pub origin: Origin,
    /// As a solution reads it.
    pub input: String,
    /// A right output.
    pub expected: String,
    /// The input as a puzzle, if its judge agrees with `expected`.
    pub sample: Option<Sample>,
    /// The judge's own answer, if a saved one differs from it.
    pub disputed_by: Option<String>,
}

/// The tests of a check. Each solution of a class gets the same ones.
pub struct Suite<'a> {
    inputs: Inputs<'a>,
    answers: Answers<'a>,
    runner: &'a Runner<'a>,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    tests: HashMap<Origin, Arc<Test>>,
    room: usize,
    /// By their place in the order, since each takes a search.
    close_calls: HashMap<usize, Recipe>,
}

impl Test {
    pub(crate) fn of_sample(judge: &Judge, recipe: Recipe, sample: Sample) -> Result<Self> {
        let (input, expected) = (judge.text(&sample), judge.answer(&sample)?);
        Ok(Self {
            origin: Origin::Recipe(recipe),
            input,
            expected,
            sample: Some(sample),
            disputed_by: None,
        })
    }

    /// What is wrong with an output, if anything. Blanks between words do not matter.
    pub(crate) fn grade(&self, judge: Option<&Judge>, output: &str) -> Result<Option<Objection>> {
        if output.split_ascii_whitespace().eq(self.expected.split_ascii_whitespace()) {
            return Ok(None);
        }
        Ok(match judge.zip(self.sample.as_ref()) {
            Some((judge, sample)) => judge.grade(sample, output)?,
            None => Some(Objection { case: 1, cause: first_difference(&self.expected, output) }),
        })
    }
}

/// Where two outputs part, if they are too long to see it at a glance.
fn first_difference(expected: &str, output: &str) -> Option<String> {
    let lines = (1..).zip(expected.lines());
    let mut words = lines
        .flat_map(|(number, line)| line.split_ascii_whitespace().map(move |word| (number, word)));
    let mut given = output.split_ascii_whitespace();
    match words.find_map(|(line, word)| {
        Some((line, given.next())).filter(|(_, given)| *given != Some(word))
    }) {
        None => Some(say!("more output follows the answer")),
        Some((_, None)) => Some(say!("the output ends too early")),
        Some((1, _)) => None,
        Some((line, _)) => Some(say!("the first difference is in line {line} of the answer", line)),
    }
}

impl<'a> Suite<'a> {
    /// If it `is_shared` by several solutions, tests are kept and not made again.
    pub fn new(
        inputs: Inputs<'a>,
        answers: Answers<'a>,
        runner: &'a Runner<'a>,
        is_shared: bool,
    ) -> Self {
        let kept = Kept { room: if is_shared { MOST_KEPT } else { 0 }, ..Kept::default() };
        Self { inputs, answers, runner, kept: Mutex::new(kept) }
    }

    pub(crate) fn judge(&self) -> Option<&'a Judge> {
        if let Answers::Judge(judge) = self.answers { Some(judge) } else { None }
    }

    /// How many tests there are, if at most `cases` are wanted.
    pub fn count(&self, cases: usize) -> usize {
        if let Inputs::Saved(files) = &self.inputs { files.len().min(cases) } else { cases }
    }

    pub(crate) fn origins(
        &self,
        cases: usize,
        seed: u64,
    ) -> Result<Box<dyn Iterator<Item = Origin> + '_>> {
        Ok(match &self.inputs {
            Inputs::Planned(judge) => Box::new(judge.plan(cases, seed)?.map(Origin::Recipe)),
            Inputs::Saved(files) => Box::new(files.iter().take(cases).cloned().map(Origin::File)),
            Inputs::Generated(_) => {
                Box::new((0..cases).map(move |index| Origin::Seed(seed_of(seed, index))))
            }
        })
    }

    /// One of the small inputs that follow the planned ones, if there are such.
    pub(crate) fn further_origin(&self, index: usize, seed: u64) -> Result<Option<Origin>> {
        let Inputs::Planned(judge) = self.inputs else { return Ok(None) };
        let known = self.kept.lock().unwrap().close_calls.get(&index).copied();
        let recipe = known.map_or_else(|| judge.close_call(index, seed), Ok)?;
        self.kept.lock().unwrap().close_calls.insert(index, recipe);
        Ok(Some(Origin::Recipe(recipe)))
    }

    /// Makes a test, unless a generator's input is longer than `most_bytes`.
    pub(crate) fn test(&self, origin: Origin, most_bytes: usize) -> Result<Option<Arc<Test>>> {
        if let Some(test) = self.kept.lock().unwrap().tests.get(&origin).cloned() {
            return Ok((test.input.len() <= most_bytes).then_some(test));
        }
        let test = Arc::new(match (&origin, &self.inputs) {
            (&Origin::Recipe(recipe), Inputs::Planned(judge)) => {
                Test::of_sample(judge, recipe, judge.generate(recipe)?)?
            }
            (Origin::Seed(seed), Inputs::Generated(generator)) => {
                let role = word("generator");
                let input =
                    self.output_of(role, generator, &origin, &[seed.to_string().into()], "")?;
                if input.trim().is_empty() {
                    let cause = say!("it printed nothing");
                    return Err(Error::Helper { role, input: origin.to_string(), cause });
                }
                if input.len() > most_bytes {
                    return Ok(None);
                }
                self.answered(origin.clone(), input.as_bytes(), None)?
            }
            (Origin::File(path), _) => {
                let mut answers =
                    ANSWER_EXTENSIONS.iter().map(|extension| path.with_extension(extension));
                let saved = answers
                    .find(|answer| answer.exists() && answer != path)
                    .map(|answer| read(&answer));
                self.answered(
                    origin.clone(),
                    &read(path)?,
                    saved.transpose()?.as_deref().map(as_text),
                )?
            }
            _ => unreachable!("each origin is of the suite's own inputs"),
        });
        // A sample takes about twice the bytes of its text.
        let bytes = 3 * test.input.len() + test.expected.len();
        let mut kept = self.kept.lock().unwrap();
        if bytes <= kept.room && kept.tests.insert(origin, test.clone()).is_none() {
            kept.room -= bytes;
        }
        Ok(Some(test))
    }

    fn answered(&self, origin: Origin, bytes: &[u8], saved: Option<String>) -> Result<Test> {
        let unusable = |cause: String| Error::Unusable(origin.to_string().into(), cause);
        let (mut input, mut sample, mut disputed_by) = (as_text(bytes), None, None);
        let expected = match (&self.answers, saved) {
            (Answers::Judge(judge), saved) => {
                let read = judge.read(bytes).map_err(|error| unusable(error.to_string()))?;
                // A solution may count on the judge's layout, which a person's file need not have.
                input = judge.text(&read);
                let own = judge.answer(&read)?;
                match &saved {
                    Some(saved) if judge.grade(&read, saved)?.is_some() => {
                        disputed_by = Some(own.clone())
                    }
                    _ => sample = Some(read),
                }
                saved.unwrap_or(own)
            }
            (_, Some(saved)) => saved,
            (Answers::Reference(reference), None) => {
                self.output_of(word("reference"), reference, &origin, &[], &input)?
            }
            (Answers::Saved, None) => {
                return Err(unusable(say!("it has no .out file, and there is no reference")));
            }
        };
        Ok(Test { origin, input, expected, sample, disputed_by })
    }

    fn output_of(
        &self,
        role: &'static str,
        program: &Candidate,
        origin: &Origin,
        arguments: &[OsString],
        input: &str,
    ) -> Result<String> {
        let run = program.run(self.runner, arguments, input, HELPER_LIMITS)?;
        self.runner.require_room(1)?;
        let how = match run.ending {
            Ending::Finished => return Ok(run.output),
            Ending::Crashed(how) => how,
            Ending::OutOfTime | Ending::Stalled => {
                say!("it took over {seconds} s", seconds = HELPER_LIMITS.time.as_secs())
            }
            Ending::OutOfMemory => say!("it ran out of memory"),
            Ending::TooMuchOutput => say!("it printed over 16 MiB"),
        };
        let last_line =
            run.errors.trim_end().lines().last().map(|line| format!("\n{}", line.escape_debug()));
        Err(Error::Helper {
            role,
            input: origin.to_string(),
            cause: how + &last_line.unwrap_or_default(),
        })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Recipe(Recipe { kind, rows, cols, .. }) => out.write_str(&say!(
                "a {rows} x {cols} input of the kind `{kind}`",
                rows,
                cols,
                kind
            )),
            Self::File(path) => write!(out, "{}", path.display()),
            Self::Seed(seed) => out.write_str(&say!("the input of seed {seed}", seed)),
        }
    }
}

/// The `.in` files in a folder and in its `sample` and `secret`, the smallest first. A file stands for itself.
pub fn saved_inputs(place: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |error| Error::Unreadable(place.into(), error);
    if !place.metadata().map_err(unreadable)?.is_dir() {
        return Ok(vec![place.into()]);
    }
    let mut files = Vec::new();
    let inner = JUDGE_FOLDERS.iter().flat_map(|name| fs::read_dir(place.join(name))).flatten();
    for entry in fs::read_dir(place).map_err(unreadable)?.chain(inner) {
        let path = entry.map_err(unreadable)?.path();
        // An archive made on a Mac has a `._1.in` beside each `1.in`.
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if !is_hidden
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
        {
            let size =
                path.metadata().map_err(|error| Error::Unreadable(path.clone(), error))?.len();
            files.push((size, path));
        }
    }
    if files.is_empty() {
        return Err(Error::Unusable(place.into(), say!("the folder has no .in files")));
    }
    files.sort();
    Ok(files.into_iter().map(|(_, path)| path).collect())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| Error::Unreadable(path.into(), error))
}

/// Text as a judge would give it: UTF-8, with LF after each line.
fn as_text(bytes: &[u8]) -> String {
    let text = sandtide_text::decode(bytes).replace("\r\n", "\n");
    if text.ends_with('\n') || text.is_empty() { text } else { text + "\n" }
}
