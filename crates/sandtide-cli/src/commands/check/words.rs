//! What `check` prints for people.

use std::time::Duration;

use sandtide_check::{Ending, Failure, Limits, Verdict};
use sandtide_draw::replay;
use sandtide_puzzles::judge::Recipe;

use super::findings::{Evidence, Findings, SHORT_INPUT};
use super::quantity;

const WIDTH: usize = 96;
const MOST_LINES: usize = 12;

pub fn tell(findings: &Findings<'_>) -> String {
    let Some(evidence) = &findings.evidence else { return passed(findings) };
    let failure = evidence.failure;
    let mut parts = vec![headline(findings, failure)];
    if evidence.input.len() <= SHORT_INPUT {
        parts.push(format!("Input:\n{}", indented(&evidence.input)));
    }
    match failure.verdict() {
        Verdict::TimeLimit => parts.extend(growth(failure, findings.limits)),
        Verdict::MemoryLimit => {}
        Verdict::TooMuchOutput if failure.run.output.is_empty() => {}
        _ => parts.push(
            labelled("Expected:", &evidence.expected) + &labelled("Yours:", &failure.run.output),
        ),
    }
    if !failure.run.errors.trim().is_empty() {
        parts.push(format!("Its standard error:\n{}", indented(&excerpt(&failure.run.errors))));
    }
    if let Some(hint) = hint(evidence) {
        parts.push(format!("{hint}\n"));
    } else if matches!(failure.verdict(), Verdict::WrongAnswer | Verdict::Crash) {
        let strip = replay::strip(&evidence.replay, WIDTH - 2).map(|strip| indented(&strip));
        parts.push(format!("{}{}\n", strip.unwrap_or_default(), evidence.replay.verdict()));
    }
    parts.push(next_steps(findings, evidence));
    parts.join("\n")
}

/// For mistakes that the waves would not explain.
fn hint(Evidence { failure, expected, .. }: &Evidence<'_>) -> Option<&'static str> {
    let output = &failure.run.output;
    match failure.verdict() {
        Verdict::Crash if output.split_whitespace().eq(expected.split_whitespace()) => {
            Some("The answer is right, but a solution must also end with exit status 0.")
        }
        Verdict::WrongAnswer if output.trim().is_empty() => Some(
            "It printed nothing. A solution reads standard input and prints its answer, in every case.",
        ),
        _ => None,
    }
}

fn passed(Findings { report, limits, seed, .. }: &Findings<'_>) -> String {
    let inputs =
        if report.passed == 1 { "1 input".into() } else { format!("all {} inputs", report.passed) };
    let slowest = report.slowest.map(|(time, recipe)| {
        format!(
            "Slowest:     {} of {}, on {}\n",
            quantity::time(time),
            quantity::time(limits.time),
            named(recipe)
        )
    });
    let (peak, most) = (quantity::bytes(report.peak_memory), quantity::bytes(limits.memory));
    format!(
        "Passed {inputs} (seed {seed}).\n{}Peak memory: {peak} of {most}\n",
        slowest.unwrap_or_default()
    )
}

fn headline(Findings { report, limits, seed, .. }: &Findings<'_>, failure: &Failure) -> String {
    let input = format!("on input {} (seed {seed})", report.passed + 1);
    let kind = named(failure.recipe);
    let mut text = match &failure.run.ending {
        Ending::Finished => format!("Wrong answer {input}"),
        Ending::Crashed(how) => format!("Crash {input}: {how}"),
        Ending::OutOfTime => {
            format!("Time limit {input}: over {} on {kind}", quantity::time(limits.time))
        }
        Ending::OutOfMemory => {
            format!("Memory limit {input}: over {} on {kind}", quantity::bytes(limits.memory))
        }
        Ending::TooMuchOutput => format!("Too much output {input}, {kind}"),
    };
    if let Some(mistake) = &failure.mistake {
        if failure.sample.shapes().len() > 1 {
            text += &format!(", in case {}", mistake.case);
        }
        text.extend(mistake.cause.iter().flat_map(|cause| [": ", cause]));
    }
    text + ".\n"
}

fn named(Recipe { kind, rows, cols, .. }: Recipe) -> String {
    format!("a {rows} x {cols} input of the kind `{kind}`")
}

fn growth(failure: &Failure, limits: Limits) -> Option<String> {
    let cells = |recipe: &Recipe| (recipe.rows * recipe.cols) as f64;
    let row = |recipe: &Recipe, time: String| {
        format!("  {:>4} x {:<4} {time:>12}\n", recipe.rows, recipe.cols)
    };
    let is_tiny = cells(&failure.recipe) <= 100.0;
    let Some((largest, time)) = failure.growth.last().filter(|_| !is_tiny) else {
        return is_tiny.then(|| "On so small an input, look for a loop that never ends.\n".into());
    };
    let mut text = String::from("Time by size:\n");
    text.extend(failure.growth.iter().map(|(recipe, time)| row(recipe, quantity::time(*time))));
    text += &row(&failure.recipe, format!("over {}", quantity::time(limits.time)));
    // Below a few milliseconds, the time to start hides the growth.
    if let [.., (before, earlier), _] = &failure.growth[..]
        && *time > Duration::from_millis(20).max(2 * *earlier)
    {
        let (size, cost) = (cells(largest) / cells(before), time.div_duration_f64(*earlier));
        text += &format!("{size:.0} times the cells took {cost:.0} times as long.");
        text += if cost > 1.5 * size { " Is some cell visited again and again?\n" } else { "\n" };
    }
    Some(text)
}

fn next_steps(findings: &Findings<'_>, evidence: &Evidence<'_>) -> String {
    let mut text = match &evidence.play {
        Some(play) => format!("Replay:      {play}\n"),
        None => "The input is too long to print; --save FILE writes it.\n".into(),
    };
    let origin = if evidence.failure.is_shrunk { "Shrunk from:" } else { "Made by:" };
    text += &format!("{origin:12} {}\n", evidence.generate);
    text.extend(findings.saved.map(|path| format!("Saved to:    {}\n", path.display())));
    if let Some(twin) = findings.judge.counted_twin().filter(|_| findings.report.passed < 3) {
        text += &format!("If your solution reads a case count first, check it as {twin}.\n");
    }
    text
}

/// A label, with the text's lines in a column beside it.
fn labelled(label: &str, text: &str) -> String {
    let text = if text.trim().is_empty() { "(nothing)".into() } else { excerpt(text) };
    format!("{label:10}{}\n", text.replace('\n', "\n          "))
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

/// The first and last lines, cut to the width. What a terminal would obey or hide is spelled out.
fn excerpt(text: &str) -> String {
    let shown = |line: &str| {
        let mut text = String::new();
        for letter in line.chars().take(WIDTH) {
            match letter {
                '\t' | '\'' | '"' | '\\' => text.push(letter),
                _ => text.extend(letter.escape_debug()),
            }
        }
        if line.chars().nth(WIDTH).is_some() { text + "..." } else { text }
    };
    let lines = text.trim_end().lines();
    let (count, half) = (lines.clone().count(), MOST_LINES / 2);
    let kept = lines.enumerate().filter_map(|(index, line)| match index {
        _ if count <= MOST_LINES || index < half || index >= count - half => Some(shown(line)),
        _ => (index == half).then(|| "...".into()),
    });
    kept.collect::<Vec<_>>().join("\n")
}
