//! What `check` prints for people.

use std::time::Duration;

use sandtide::Cell;
use sandtide::unit::NEVER;
use sandtide_check::{Ending, Failure, Limits, Origin, Verdict};
use sandtide_draw::replay;
use sandtide_puzzles::Replay;
use sandtide_puzzles::judge::{Judge, Mistake, Recipe, Trace};

use super::findings::{Evidence, Findings, NamedMistake, SHORT_INPUT};
use super::layout::{WIDTH, columns, excerpt, indented, labelled, printable};
use super::quantity;

/// Below this, a time is mostly noise.
const LEAST_TELLING_TIME: Duration = Duration::from_millis(10);

pub fn tell(findings: &Findings<'_>) -> String {
    if findings.evidence.is_empty() {
        return passed(findings) + &scaling(findings);
    }
    let mut parts: Vec<_> =
        findings.evidence.iter().map(|evidence| failed(findings, evidence)).collect();
    if findings.setup.flags.keep_going {
        let (failed, kinds) = (findings.report.failed, findings.evidence.len());
        let ways =
            if kinds == 1 { "in one way".into() } else { format!("in {kinds} different ways") };
        parts.push(format!(
            "Failed {failed} of {} inputs tried, {ways}.\n",
            failed + findings.report.passed
        ));
    }
    parts.join(&format!("\n{}\n\n", "-".repeat(WIDTH / 2)))
}

fn failed(findings: &Findings<'_>, evidence: &Evidence<'_>) -> String {
    let (failure, test) = (evidence.failure, &evidence.failure.test);
    let mut parts = vec![headline(findings, failure)];
    if let Some(NamedMistake { clause, .. }) = &evidence.mistake {
        parts[0] += &format!("Your answers match a solution in which {clause}.\n");
    }
    if test.input.len() <= SHORT_INPUT {
        let lines: Vec<_> = test.input.lines().map(printable).collect();
        parts.push(format!("Input:\n{}", indented(&lines.join("\n"))));
    }
    match failure.verdict() {
        Verdict::TimeLimit => {
            parts[0] += &scaling(findings);
            parts.extend(growth(failure, findings.limits));
        }
        Verdict::MemoryLimit => {}
        Verdict::TooMuchOutput if failure.run.output.is_empty() => {}
        _ => parts
            .push(labelled("Expected:", &test.expected) + &labelled("Yours:", &failure.run.output)),
    }
    if !failure.run.errors.trim().is_empty() {
        parts.push(format!("Its standard error:\n{}", indented(&excerpt(&failure.run.errors))));
    }
    let is_about_rule = matches!(failure.verdict(), Verdict::WrongAnswer | Verdict::Crash);
    if let Some(hint) = hint(findings, evidence) {
        parts.push(format!("{hint}\n"));
    } else if let Some(replay) = evidence.replay.as_ref().filter(|_| is_about_rule) {
        parts.push(explanation(replay, evidence.mistake.as_ref()));
    }
    parts.push(next_steps(findings, evidence));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// For failures that the waves would not explain.
pub fn hint(findings: &Findings<'_>, Evidence { failure, .. }: &Evidence<'_>) -> Option<String> {
    let (test, output) = (&failure.test, &failure.run.output);
    if let Some(own) = &test.disputed_by {
        let own = excerpt(own).replace('\n', " ");
        return Some(format!("The saved answer may be wrong: sandtide's own is {own}."));
    }
    if let Some(usage) = &findings.report.file_use {
        return Some(format!(
            "Line {} opens a file: {}\nIs that left over from testing? A judge uses only standard input and output.",
            usage.line,
            excerpt(&usage.code)
        ));
    }
    let hint = match failure.run.ending {
        Ending::Crashed(_) if output.split_whitespace().eq(test.expected.split_whitespace()) => {
            "The answer is right, but a solution must also end with exit status 0."
        }
        Ending::Finished if output.trim().is_empty() => {
            "It printed nothing. A solution reads standard input and prints its answer, in every case."
        }
        Ending::Stalled => "It hardly used the processor. Does it sleep, or wait for something?",
        _ => return None,
    };
    Some(hint.into())
}

/// Why the right answer is right. Where a named mistake moves the front, that says more.
fn explanation(replay: &Replay, mistake: Option<&NamedMistake>) -> String {
    // A place in the queue shows in no cell's time.
    let mistake = mistake.filter(|named| named.mistake != Mistake::ReadingOrder);
    if let Some([right, wrong]) = mistake.and_then(|named| named.traces.as_ref())
        && right.front.shape() == wrong.front.shape()
        && right.parts_from(wrong).is_some()
    {
        return comparison(replay, right, wrong).unwrap_or_default();
    }
    let strip = replay::strip(replay, WIDTH - 2).map(|strip| indented(&strip));
    format!("{}{}\n", strip.unwrap_or_default(), replay.verdict())
}

/// The two time fields side by side, if they fit.
fn comparison(replay: &Replay, right: &Trace, wrong: &Trace) -> Option<String> {
    let shape = right.front.shape();
    let times = [right, wrong].into_iter().flat_map(|trace| trace.front.values());
    let digits =
        times.filter(|&&time| time != NEVER).max().map_or(1, |time| time.to_string().len());
    let row_of = |trace: &Trace, row| {
        let shown = |cell| match trace.front[cell] {
            NEVER if replay.is_wall(cell) => format!("{:>digits$} ", '#'),
            NEVER => format!("{:>digits$} ", '-'),
            time => format!("{time:>digits$} "),
        };
        (0..shape.cols()).map(|col| shown(Cell::new(row, col))).collect::<String>()
    };
    let rows = (0..shape.rows()).map(|row| [row_of(right, row), row_of(wrong, row)]);
    let lines: Vec<_> =
        [["By the rule", "With that mistake"].map(String::from)].into_iter().chain(rows).collect();
    let fits = 2 * shape.cols() * (digits + 1) + 5 <= WIDTH && shape.rows() <= 16;
    fits.then(|| format!("{} (- is never):\n{}", replay.times_label(), indented(&columns(&lines))))
}

fn passed(Findings { report, limits, setup, .. }: &Findings<'_>) -> String {
    let inputs =
        if report.passed == 1 { "1 input".into() } else { format!("all {} inputs", report.passed) };
    let slowest = report.slowest.as_ref().map(|(time, origin)| {
        format!(
            "Slowest:     {} of {}, on {origin}\n",
            quantity::time(*time),
            quantity::time(limits.time)
        )
    });
    let seed = if setup.flags.tests.is_some() {
        String::new()
    } else {
        format!(" (seed {})", setup.flags.seed)
    };
    let (peak, most) = (quantity::bytes(report.peak_memory), quantity::bytes(limits.memory));
    format!(
        "Passed {inputs}{seed}.\n{}Peak memory: {peak} of {most}\n",
        slowest.unwrap_or_default()
    )
}

/// Says where a time limit comes from, if it is not the one in the manual.
fn scaling(Findings { limits, setup, .. }: &Findings<'_>) -> String {
    let factor = setup.limit_factor();
    if factor == 1.0 {
        return String::new();
    }
    let usual = quantity::time(limits.time.div_f64(factor));
    format!("Time limit:  {factor} times the usual {usual}, for this machine's speed\n")
}

fn headline(Findings { limits, setup, .. }: &Findings<'_>, failure: &Failure) -> String {
    let (input, kind) = match &failure.test.origin {
        Origin::File(path) => (format!("on {}", printable(&path.to_string_lossy())), String::new()),
        origin @ Origin::Seed(_) => (format!("on {origin}"), String::new()),
        origin => (
            format!("on input {} (seed {})", failure.number, setup.flags.seed),
            format!(" on {origin}"),
        ),
    };
    let mut text = match &failure.run.ending {
        Ending::Finished => format!("Wrong answer {input}"),
        Ending::Crashed(how) => format!("Crash {input}: {}", printable(how)),
        Ending::OutOfTime | Ending::Stalled => {
            format!("Time limit {input}: over {}{kind}", quantity::time(limits.time))
        }
        Ending::OutOfMemory => {
            format!("Memory limit {input}: over {}{kind}", quantity::bytes(limits.memory))
        }
        Ending::TooMuchOutput => format!("Too much output {input}{kind}"),
    };
    if let Some(objection) = &failure.objection {
        if failure.test.sample.as_ref().is_some_and(|sample| sample.shapes().len() > 1) {
            text += &format!(", in case {}", objection.case);
        }
        text.extend(objection.cause.iter().flat_map(|cause| [": ", cause]));
    }
    text + ".\n"
}

fn growth(failure: &Failure, limits: Limits) -> Option<String> {
    let (Origin::Recipe(slow), Ending::OutOfTime) = (&failure.test.origin, &failure.run.ending)
    else {
        return None;
    };
    if slow.rows * slow.cols <= 100 {
        return Some("On so small an input, look for a loop that never ends.\n".into());
    }
    let row = |recipe: &Recipe, time: String| {
        format!("  {:>4} x {:<4} {time:>12}\n", recipe.rows, recipe.cols)
    };
    let mut text = String::from("Processor time by size:\n");
    text.extend(failure.growth.iter().map(|(recipe, time)| row(recipe, quantity::time(*time))));
    text += &row(slow, format!("over {}", quantity::time(limits.time)));
    (!failure.growth.is_empty())
        .then(|| text + &rate_of_growth(&failure.growth).unwrap_or_default())
}

/// How the last two times compare, if both stand well clear of the time that it takes to start.
fn rate_of_growth(growth: &[(Recipe, Duration)]) -> Option<String> {
    let [_, .., (smaller, earlier), (larger, later)] = growth else { return None };
    let start = growth.iter().map(|&(_, time)| time).min()?;
    let (earlier, later) = (*earlier - start, *later - start);
    let cells = |recipe: &Recipe| (recipe.rows * recipe.cols) as f64;
    let (size, cost) = (cells(larger) / cells(smaller), later.div_duration_f64(earlier));
    let question = if cost > 2.0 * size { " Is some cell visited again and again?" } else { "" };
    (earlier.min(later) >= LEAST_TELLING_TIME.max(start / 2))
        .then(|| format!("{size:.0} times the cells took {cost:.0} times as long, not counting the start.{question}\n"))
}

fn next_steps(findings: &Findings<'_>, evidence: &Evidence<'_>) -> String {
    let (failure, mut text) = (evidence.failure, String::new());
    let is_in_file = evidence.saved.is_some() || matches!(failure.test.origin, Origin::File(_));
    if let Some(play) = &evidence.play {
        text += &format!("Replay:      {play}\n");
    } else if failure.test.input.len() > SHORT_INPUT && !is_in_file {
        text += "The input is too long to print; --save FILE writes it.\n";
    } else if evidence.replay.is_some() {
        text += "To replay it, write it with --save FILE, and give that to `sandtide play`.\n";
    }
    let origin = if failure.is_shrunk { "Shrunk from:" } else { "Made by:" };
    text.extend(evidence.generate.iter().map(|generate| format!("{origin:12} {generate}\n")));
    if let (Origin::Seed(seed), Some(generator)) =
        (&failure.test.origin, &findings.setup.flags.generator)
    {
        text += &format!(
            "{origin:12} {} {seed}, the smallest failing input seen\n",
            generator.display()
        );
    }
    text.extend(evidence.saved.map(|path| format!("Saved to:    {}\n", path.display())));
    let twin = findings.setup.judge.as_ref().and_then(Judge::counted_twin);
    if let Some(twin) = twin.filter(|_| failure.number <= 3 && evidence.mistake.is_none()) {
        text += &format!("If your solution reads a case count first, check it as {twin}.\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use sandtide_puzzles::judge::Kind;

    use super::*;

    fn rate(milliseconds: [u64; 4]) -> Option<String> {
        let timing = |(side, time)| {
            (
                Recipe { kind: Kind::Slowest, rows: side, cols: side, seed: 0 },
                Duration::from_millis(time),
            )
        };
        rate_of_growth(
            &[8, 16, 32, 64].into_iter().zip(milliseconds).map(timing).collect::<Vec<_>>(),
        )
    }

    #[test]
    fn growth_is_stated_only_where_the_times_can_show_it() {
        assert_eq!(rate([1, 1, 2, 40]), None);
        assert_eq!(rate([90, 95, 110, 300]), None);
        assert!(
            rate([90, 95, 190, 490])
                .unwrap()
                .ends_with("took 4 times as long, not counting the start.\n")
        );
        assert!(
            rate([1, 3, 31, 481])
                .unwrap()
                .contains("16 times as long, not counting the start. Is some cell")
        );
    }
}
