//! What `check --json` prints.

use sandtide_check::{Ending, Verdict};
use serde::Serialize;

use super::findings::{Evidence, Findings};

#[derive(Serialize)]
pub struct ReportJson<'a> {
    puzzle: &'a str,
    verdict: &'static str,
    passed: usize,
    seed: u64,
    time_limit_s: f64,
    memory_limit_bytes: u64,
    slowest_s: Option<f64>,
    peak_memory_bytes: u64,
    failure: Option<FailureJson<'a>>,
}

#[derive(Serialize)]
struct FailureJson<'a> {
    kind: &'static str,
    cells: usize,
    input: &'a str,
    expected: &'a str,
    output: &'a str,
    stderr: &'a str,
    cause: Option<&'a str>,
    explanation: String,
    generate: &'a str,
    play: Option<&'a str>,
    growth: Vec<TimingJson>,
}

#[derive(Serialize)]
struct TimingJson {
    rows: usize,
    cols: usize,
    time_s: f64,
}

impl<'a> ReportJson<'a> {
    pub fn new(findings: &'a Findings<'a>) -> Self {
        let report = findings.report;
        Self {
            puzzle: findings.judge.puzzle().name(),
            verdict: match report.verdict() {
                Verdict::Passed => "passed",
                Verdict::WrongAnswer => "wrong_answer",
                Verdict::TimeLimit => "time_limit",
                Verdict::MemoryLimit => "memory_limit",
                Verdict::Crash => "crash",
                Verdict::TooMuchOutput => "too_much_output",
            },
            passed: report.passed,
            seed: findings.seed,
            time_limit_s: findings.limits.time.as_secs_f64(),
            memory_limit_bytes: findings.limits.memory,
            slowest_s: report.slowest.map(|(time, _)| time.as_secs_f64()),
            peak_memory_bytes: report.peak_memory,
            failure: findings.evidence.as_ref().map(FailureJson::new),
        }
    }
}

impl<'a> FailureJson<'a> {
    fn new(evidence: &'a Evidence<'a>) -> Self {
        let failure = evidence.failure;
        let growth = failure.growth.iter().map(|(recipe, time)| TimingJson {
            rows: recipe.rows,
            cols: recipe.cols,
            time_s: time.as_secs_f64(),
        });
        Self {
            kind: failure.recipe.kind.name(),
            cells: failure.sample.cell_count(),
            input: &evidence.input,
            expected: &evidence.expected,
            output: &failure.run.output,
            stderr: &failure.run.errors,
            cause: match &failure.run.ending {
                Ending::Crashed(how) => Some(how),
                _ => failure.mistake.as_ref().and_then(|mistake| mistake.cause.as_deref()),
            },
            explanation: evidence.replay.verdict(),
            generate: &evidence.generate,
            play: evidence.play.as_deref(),
            growth: growth.collect(),
        }
    }
}
