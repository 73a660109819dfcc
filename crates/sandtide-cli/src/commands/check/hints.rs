//! Advice on a failure, besides the name of its mistake.

use sandtide_check::{Ending, Failure, Language};
use sandtide_text::say;

use super::findings::Findings;
use super::layout::excerpt;
use super::quantity;

/// For failures that the waves would not explain.
pub fn cause(findings: &Findings<'_>, failure: &Failure) -> Option<String> {
    let test = &failure.test;
    if let Some(own) = &test.disputed_by {
        let own = excerpt(own).replace('\n', " ");
        return Some(say!("The saved answer may be wrong: sandtide's own is {own}.", own));
    }
    if let Some(usage) = &findings.report.file_use {
        return Some(say!(
            "Line {line} opens a file: {code}\nIs that left over from testing? A judge uses only standard input and output.",
            line = usage.line,
            code = excerpt(&usage.code)
        ));
    }
    let output = &failure.run.output;
    match failure.run.ending {
        Ending::Crashed(_) if output.split_whitespace().eq(test.expected.split_whitespace()) => {
            Some(say!("The answer is right, but a solution must also end with exit status 0."))
        }
        Ending::Finished if output.trim().is_empty() => Some(say!(
            "It printed nothing. A solution reads standard input and prints its answer, in every case."
        )),
        Ending::Stalled => {
            Some(say!("It hardly used the processor. Does it sleep, or wait for something?"))
        }
        _ => None,
    }
}

/// Another tool that would help.
pub fn tool(findings: &Findings<'_>, failure: &Failure) -> Option<String> {
    if let Some(time) = failure.time_needed {
        return Some(say!(
            "Its answer is right, after {time}, and its time grows no faster than the grid. PyPy would most likely pass: submit it as PyPy3, and check it with PYTHON=pypy3.",
            time = quantity::time(time)
        ));
    }
    let can_sanitize = findings.language.is_some_and(Language::has_sanitizers);
    let has_crashed = matches!(failure.run.ending, Ending::Crashed(_));
    (has_crashed && can_sanitize && !findings.setup.flags.sanitize)
        .then(|| say!("Check it again with --sanitize, which shows the line of a bad index."))
}

/// For a solution that passed.
pub fn near_limit(findings: &Findings<'_>) -> Option<String> {
    let (slowest, _) = findings.report.slowest.as_ref()?;
    let is_near = *slowest > findings.limits.time / 2;
    (is_near && findings.language == Some(Language::Python)).then(|| {
        say!("That is near the limit, and a judge may allow less. If it does, submit it as PyPy3, which would most likely pass.")
    })
}
