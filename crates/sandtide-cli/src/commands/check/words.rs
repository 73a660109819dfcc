//! What `check` prints for people.

use sandtide_check::{Ending, Failure, Origin, Verdict};
use sandtide_puzzles::judge::{Judge, Mistake};
use sandtide_text::say;

use super::findings::{Evidence, Findings, SHORT_INPUT};
use super::layout::{WIDTH, excerpt, indented, labelled, padded, printable};
use super::{hints, lesson, quantity};

/// The labels of the last lines take this many columns.
const LABEL_WIDTH: usize = 13;

pub fn tell(findings: &Findings<'_>) -> String {
    if findings.evidence.is_empty() {
        return passed(findings);
    }
    let mut parts: Vec<_> =
        findings.evidence.iter().map(|evidence| failed(findings, evidence)).collect();
    if findings.setup.flags.keep_going {
        let failed = findings.report.failed;
        let tried = failed + findings.report.passed;
        parts.push(match findings.evidence.len() {
            1 => say!("Failed {failed} of {tried} inputs tried, in one way.\n", failed, tried),
            kinds => say!(
                "Failed {failed} of {tried} inputs tried, in {kinds} different ways.\n",
                failed,
                tried,
                kinds
            ),
        });
    }
    parts.join(&format!("\n{}\n\n", "-".repeat(WIDTH / 2)))
}

fn failed(findings: &Findings<'_>, evidence: &Evidence<'_>) -> String {
    let (failure, test) = (evidence.failure, &evidence.failure.test);
    let mut opening = headline(findings, failure);
    if failure.verdict() == Verdict::TimeLimit {
        opening += &scaling(findings);
    }
    opening.extend(naming(evidence));
    let mut parts = vec![opening];
    if test.input.len() <= SHORT_INPUT {
        let lines: Vec<_> = test.input.lines().map(printable).collect();
        parts.push(format!("{}\n{}", say!("Input:"), indented(&lines.join("\n"))));
    }
    match failure.verdict() {
        Verdict::TimeLimit => parts.extend(lesson::growth(failure, findings.limits)),
        Verdict::MemoryLimit => {}
        Verdict::TooMuchOutput if failure.run.output.is_empty() => {}
        _ => parts.push(
            labelled(&say!("Expected:"), &test.expected)
                + &labelled(&say!("Yours:"), &failure.run.output),
        ),
    }
    if !failure.run.errors.trim().is_empty() {
        let errors = indented(&excerpt(&failure.run.errors));
        parts.push(format!("{}\n{errors}", say!("Its standard error:")));
    }
    parts.extend(teaching(findings, evidence));
    parts.extend(hints::tool(findings, failure).map(|hint| hint + "\n"));
    parts.push(next_steps(findings, evidence));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn naming(evidence: &Evidence<'_>) -> Option<String> {
    let clause = evidence.clause()?;
    let finding = match evidence.traces {
        Some(_) => say!("Your answers match a solution in which {clause}.", clause),
        None if evidence.waste.is_some()
            && is_about_rule(evidence.failure)
            && !evidence.has(Mistake::DeepRecursion) =>
        {
            say!(
                "This may not be the cause here, but your solution behaves like one in which {clause}.",
                clause
            )
        }
        None => say!("Your solution behaves like one in which {clause}.", clause),
    };
    let mut cures = Vec::from_iter(evidence.mistakes.iter().map(|named| &*named.cure));
    cures.dedup();
    Some(format!("{finding}\n{}\n", cures.join("\n")))
}

fn teaching(findings: &Findings<'_>, evidence: &Evidence<'_>) -> Option<String> {
    let failure = evidence.failure;
    if let Some(hint) = hints::cause(findings, failure) {
        return Some(hint + "\n");
    }
    let replay = evidence.replay.as_ref().filter(|_| is_about_rule(failure));
    let explanation = replay.map(|replay| lesson::explanation(replay, evidence));
    let waste = evidence.waste.as_ref().map(lesson::waste);
    explanation.into_iter().chain(waste).reduce(|first, second| first + "\n" + &second)
}

fn is_about_rule(failure: &Failure) -> bool {
    matches!(failure.verdict(), Verdict::WrongAnswer | Verdict::Crash)
        || failure.diagnosis.is_some()
}

fn passed(findings @ Findings { report, limits, setup, .. }: &Findings<'_>) -> String {
    let mut text = match report.passed {
        1 => say!("Passed 1 input"),
        count => say!("Passed all {count} inputs", count),
    };
    if setup.flags.tests.is_none() {
        text += &say!(" (seed {seed})", seed = setup.flags.seed);
    }
    if report.passed_more > 0 {
        text += &say!(", and {count} more small ones", count = report.passed_more);
    }
    text += ".\n";
    if let Some((time, origin)) = &report.slowest {
        let [time, limit] = [*time, limits.time].map(quantity::time);
        text +=
            &line(&say!("Slowest:"), &say!("{time} of {limit}, on {origin}", time, limit, origin));
    }
    let [peak, limit] = [report.peak_memory, limits.memory].map(quantity::bytes);
    text += &line(&say!("Peak memory:"), &say!("{peak} of {limit}", peak, limit));
    text += &scaling(findings);
    text.extend(hints::near_limit(findings).map(|hint| hint + "\n"));
    text
}

fn line(label: &str, text: &str) -> String {
    format!("{}{text}\n", padded(label, LABEL_WIDTH))
}

/// Says where a time limit comes from, if it is not the one in the manual.
fn scaling(Findings { limits, setup, .. }: &Findings<'_>) -> String {
    let factor = setup.limit_factor();
    if factor == 1.0 {
        return String::new();
    }
    let usual = quantity::time(limits.time.div_f64(factor));
    line(
        &say!("Time limit:"),
        &say!("{factor} times the usual {usual}, for this machine's speed", factor, usual),
    )
}

pub fn headline(Findings { limits, setup, .. }: &Findings<'_>, failure: &Failure) -> String {
    let origin = &failure.test.origin;
    let (input, kind) = match origin {
        Origin::File(_) | Origin::Seed(_) => (printable(&origin.to_string()), String::new()),
        Origin::Recipe(_) => (
            say!("input {number} (seed {seed})", number = failure.number, seed = setup.flags.seed),
            if failure.is_shrunk { String::new() } else { say!(" on {origin}", origin) },
        ),
    };
    let mut text = match &failure.run.ending {
        Ending::Finished => say!("Wrong answer on {input}", input),
        Ending::Crashed(how) => say!("Crash on {input}: {how}", input, how = printable(how)),
        Ending::OutOfTime | Ending::Stalled => {
            say!(
                "Time limit on {input}: over {limit}{kind}",
                input,
                limit = quantity::time(limits.time),
                kind
            )
        }
        Ending::OutOfMemory => {
            say!(
                "Memory limit on {input}: over {limit}{kind}",
                input,
                limit = quantity::bytes(limits.memory),
                kind
            )
        }
        Ending::TooMuchOutput => say!("Too much output on {input}{kind}", input, kind),
    };
    if let Some(objection) = &failure.objection {
        if failure.test.sample.as_ref().is_some_and(|sample| sample.shapes().len() > 1) {
            text += &say!(", in case {case}", case = objection.case);
        }
        text.extend(objection.cause.iter().flat_map(|cause| [": ", cause]));
    }
    text + ".\n"
}

fn next_steps(findings: &Findings<'_>, evidence: &Evidence<'_>) -> String {
    let (failure, mut text) = (evidence.failure, String::new());
    let is_in_file = evidence.saved.is_some() || matches!(failure.test.origin, Origin::File(_));
    if let Some(play) = &evidence.play {
        text += &line(&say!("Replay:"), play);
    } else if failure.test.input.len() > SHORT_INPUT && !is_in_file {
        text += &say!("The input is too long to print; --save FILE writes it.\n");
    } else if evidence.replay.is_some() {
        text +=
            &say!("To replay it, write it with --save FILE, and give that to `sandtide play`.\n");
    }
    let origin = if failure.is_shrunk { say!("Shrunk from:") } else { say!("Made by:") };
    text.extend(evidence.generate.iter().map(|generate| line(&origin, generate)));
    if let (Origin::Seed(seed), Some(generator)) =
        (&failure.test.origin, &findings.setup.flags.generator)
    {
        let generator = generator.display();
        text += &line(
            &origin,
            &say!("{generator} {seed}, the smallest failing input seen", generator, seed),
        );
    }
    text.extend(evidence.saved.map(|path| line(&say!("Saved to:"), &path.to_string_lossy())));
    let twin = findings.setup.judge.as_ref().and_then(Judge::counted_twin);
    if let Some(twin) = twin.filter(|_| failure.number <= 3 && evidence.mistakes.is_empty()) {
        text += &say!("If your solution reads a case count first, check it as {twin}.\n", twin);
    }
    text
}
