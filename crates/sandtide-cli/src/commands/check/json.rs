//! What `check --json` prints.

use sandtide_check::{Ending, Origin, Verdict};
use sandtide_puzzles::Replay;
use sandtide_puzzles::judge::Sample;
use serde::Serialize;

use super::findings::{Evidence, Findings};
use super::hints;

#[derive(Serialize)]
pub struct ReportJson<'a> {
    puzzle: &'a str,
    verdict: &'static str,
    passed: usize,
    passed_more: usize,
    failed: usize,
    seed: u64,
    time_limit_s: f64,
    time_factor: f64,
    memory_limit_bytes: u64,
    slowest_s: Option<f64>,
    peak_memory_bytes: u64,
    failure: Option<FailureJson<'a>>,
    other_failures: Vec<FailureJson<'a>>,
}

#[derive(Serialize)]
struct FailureJson<'a> {
    verdict: &'static str,
    kind: &'static str,
    cells: Option<usize>,
    input: &'a str,
    expected: &'a str,
    output: &'a str,
    stderr: &'a str,
    cause: Option<&'a str>,
    mistake: Option<MistakeJson<'a>>,
    second_mistake: Option<MistakeJson<'a>>,
    hint: Option<String>,
    explanation: Option<String>,
    generate: Option<&'a str>,
    play: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    generator_seed: Option<u64>,
    growth: Vec<TimingJson>,
    growth_exponent: Option<f64>,
}

#[derive(Serialize)]
struct MistakeJson<'a> {
    name: &'static str,
    description: &'a str,
    cure: &'a str,
}

#[derive(Serialize)]
struct TimingJson {
    rows: usize,
    cols: usize,
    time_s: f64,
}

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::WrongAnswer => "wrong_answer",
        Verdict::TimeLimit => "time_limit",
        Verdict::MemoryLimit => "memory_limit",
        Verdict::Crash => "crash",
        Verdict::TooMuchOutput => "too_much_output",
    }
}

impl<'a> ReportJson<'a> {
    pub fn new(findings: &'a Findings<'a>) -> Self {
        let report = findings.report;
        let mut failures =
            findings.evidence.iter().map(|evidence| FailureJson::new(findings, evidence));
        Self {
            puzzle: findings.setup.name(),
            verdict: verdict(report.verdict()),
            passed: report.passed,
            passed_more: report.passed_more,
            failed: report.failed,
            seed: findings.setup.flags.seed,
            time_limit_s: findings.limits.time.as_secs_f64(),
            time_factor: findings.setup.limit_factor(),
            memory_limit_bytes: findings.limits.memory,
            slowest_s: report.slowest.as_ref().map(|(time, _)| time.as_secs_f64()),
            peak_memory_bytes: report.peak_memory,
            failure: failures.next(),
            other_failures: failures.collect(),
        }
    }
}

impl<'a> FailureJson<'a> {
    fn new(findings: &Findings<'_>, evidence: &'a Evidence<'a>) -> Self {
        let (failure, test) = (evidence.failure, &evidence.failure.test);
        let growth = failure.growth.timings.iter().map(|(recipe, time)| TimingJson {
            rows: recipe.rows,
            cols: recipe.cols,
            time_s: time.as_secs_f64(),
        });
        let mut mistakes = evidence.mistakes.iter().map(|named| MistakeJson {
            name: named.mistake.name(),
            description: &named.clause,
            cure: &named.cure,
        });
        let (kind, file, generator_seed) = match &test.origin {
            Origin::Recipe(recipe) => (recipe.kind.name(), None, None),
            Origin::File(path) => ("saved", Some(path.display().to_string()), None),
            Origin::Seed(seed) => ("generated", None, Some(*seed)),
        };
        Self {
            verdict: verdict(failure.verdict()),
            kind,
            cells: test.sample.as_ref().map(Sample::cell_count),
            input: &test.input,
            expected: &test.expected,
            output: &failure.run.output,
            stderr: &failure.run.errors,
            cause: match &failure.run.ending {
                Ending::Crashed(how) => Some(how),
                _ => failure.objection.as_ref().and_then(|objection| objection.cause.as_deref()),
            },
            mistake: mistakes.next(),
            second_mistake: mistakes.next(),
            hint: hints::cause(findings, failure).or_else(|| hints::tool(findings, failure)),
            explanation: evidence.replay.as_ref().map(Replay::verdict),
            generate: evidence.generate.as_deref(),
            play: evidence.play.as_deref(),
            file,
            generator_seed,
            growth: growth.collect(),
            growth_exponent: failure.growth.exponent,
        }
    }
}
