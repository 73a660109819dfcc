//! Several solutions, side by side.

use std::path::Path;

use anyhow::Result;
use sandtide_check::{Error, Verdict};
use serde::Serialize;

use super::findings::Findings;
use super::json::{self, ReportJson};
use super::setup::{Checked, Setup};
use super::{FOUND_FAILURE, layout, quantity};
use crate::BAD_INPUT;

pub struct Class<'a> {
    puzzle: &'static str,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    file: &'a Path,
    findings: Result<Findings<'a>, &'a Error>,
}

#[derive(Serialize)]
pub struct ClassJson<'a> {
    puzzle: &'static str,
    solutions: Vec<SolutionJson<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum SolutionJson<'a> {
    Checked {
        file: String,
        #[serde(flatten)]
        report: Box<ReportJson<'a>>,
    },
    NotRun {
        file: String,
        verdict: &'static str,
        error: String,
    },
}

impl<'a> Class<'a> {
    pub fn new(setup: &'a Setup<'a>, entries: &'a [Result<Checked, Error>]) -> Result<Self> {
        let row = |(file, entry): (&'a Path, &'a Result<Checked, Error>)| {
            let findings = match entry {
                Ok(checked) => Ok(Findings::new(setup, checked)?),
                Err(error) => Err(error),
            };
            Ok(Row { file, findings })
        };
        Ok(Self {
            puzzle: setup.name(),
            rows: setup.sources().zip(entries).map(row).collect::<Result<_>>()?,
        })
    }

    /// A file that does not compile has failed. One that could not even be tried is bad input.
    pub fn status(&self) -> u8 {
        let status = |row: &Row<'_>| match &row.findings {
            Ok(findings) if findings.evidence.is_empty() => 0,
            Ok(_) | Err(Error::Compile(..)) => FOUND_FAILURE,
            Err(_) => BAD_INPUT,
        };
        self.rows.iter().map(status).max().unwrap_or(0)
    }

    pub fn json(&self) -> ClassJson<'_> {
        let solutions = self.rows.iter().map(|Row { file, findings }| {
            let file = file.display().to_string();
            match findings {
                Ok(findings) => {
                    SolutionJson::Checked { file, report: Box::new(ReportJson::new(findings)) }
                }
                Err(error) => SolutionJson::NotRun {
                    file,
                    verdict: why_not_run(error),
                    error: error.to_string(),
                },
            }
        });
        ClassJson { puzzle: self.puzzle, solutions: solutions.collect() }
    }

    pub fn table(&self) -> String {
        let heading = ["Solution", "Verdict", "Time", "Mistake"].map(String::from);
        let lines: Vec<_> =
            [heading].into_iter().chain(self.rows.iter().flat_map(Row::lines)).collect();
        let has_passed = |row: &&Row<'_>| {
            row.findings.as_ref().is_ok_and(|findings| findings.evidence.is_empty())
        };
        let (passed, all) = (self.rows.iter().filter(has_passed).count(), self.rows.len());
        let advice = if passed < all { " Check one alone to see why it fails." } else { "" };
        format!("{}\n{passed} of {all} passed.{advice}\n", layout::columns(&lines))
    }
}

impl Row<'_> {
    /// One for each kind of failure.
    fn lines(&self) -> Vec<[String; 4]> {
        let (file, spelled) =
            (layout::printable(&self.file.to_string_lossy()), |name: &str| name.replace('_', " "));
        let findings = match &self.findings {
            Ok(findings) => findings,
            Err(error) => {
                let cause = if matches!(error, Error::Compile(..)) {
                    String::new()
                } else {
                    error.to_string()
                };
                return vec![[
                    file,
                    spelled(why_not_run(error)),
                    "-".into(),
                    layout::printable(&cause),
                ]];
            }
        };
        let slowest = findings.report.slowest.as_ref().map(|&(time, _)| time).unwrap_or_default();
        if findings.evidence.is_empty() {
            return vec![[file, "passed".into(), quantity::time(slowest), String::new()]];
        }
        let opens_file = findings
            .report
            .file_use
            .as_ref()
            .map(|usage| format!("line {} opens a file", usage.line));
        let lines = findings.evidence.iter().map(|evidence| {
            let failure = evidence.failure;
            let time = match failure.verdict() {
                Verdict::TimeLimit => format!("over {}", quantity::time(findings.limits.time)),
                _ => quantity::time(slowest.max(failure.run.time)),
            };
            let mistake =
                evidence.mistake.as_ref().map(|named| named.clause.clone()).or(opens_file.clone());
            [
                file.clone(),
                spelled(json::verdict(failure.verdict())),
                time,
                mistake.unwrap_or_default(),
            ]
        });
        lines.collect()
    }
}

fn why_not_run(error: &Error) -> &'static str {
    if matches!(error, Error::Compile(..)) { "compile_error" } else { "not_run" }
}
