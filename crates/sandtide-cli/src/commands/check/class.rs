//! Several solutions, side by side.

use std::io::{self, Write};

use anyhow::Result;
use sandtide_check::{Code, Error, Verdict};
use sandtide_text::{as_cell, say, word};
use serde::Serialize;

use super::findings::{Evidence, Findings};
use super::json::{self, ReportJson};
use super::setup::{Entry, Setup};
use super::{FOUND_FAILURE, layout, quantity, words};
use crate::BAD_INPUT;

const MARKS_COLUMNS: [&str; 9] =
    ["student", "file", "verdict", "passed", "failed", "untried", "slowest_s", "mistake", "remark"];
/// Without it, Excel takes UTF-8 for the system's code page.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub struct Class<'a> {
    puzzle: &'static str,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    student: &'a str,
    file: Option<String>,
    /// A remark on the student's other programs, if they have any.
    passed_over: String,
    findings: Result<Findings<'a>, NotRun>,
}

/// Why a submission was given no input.
#[derive(Serialize)]
struct NotRun {
    verdict: &'static str,
    error: String,
}

#[derive(Serialize)]
pub struct ClassJson<'a> {
    puzzle: &'static str,
    solutions: Vec<SolutionJson<'a>>,
}

#[derive(Serialize)]
struct SolutionJson<'a> {
    student: &'a str,
    file: Option<&'a str>,
    #[serde(flatten)]
    report: Option<ReportJson<'a>>,
    #[serde(flatten)]
    not_run: Option<&'a NotRun>,
}

impl<'a> Class<'a> {
    pub fn new(setup: &'a Setup<'a>, entries: &'a [Entry]) -> Result<Self> {
        let rows = entries.iter().map(|entry| Row::new(setup, entry));
        Ok(Self { puzzle: setup.name(), rows: rows.collect::<Result<_>>()? })
    }

    /// Code that is missing or does not compile has failed. Code that could not be tried is bad input.
    pub fn status(&self) -> u8 {
        let status = |row: &Row<'_>| match row.verdict() {
            "passed" => 0,
            "not_run" => BAD_INPUT,
            _ => FOUND_FAILURE,
        };
        self.rows.iter().map(status).max().unwrap_or(0)
    }

    pub fn json(&self) -> ClassJson<'_> {
        let solutions = self.rows.iter().map(|row| SolutionJson {
            student: row.student,
            file: row.file.as_deref(),
            report: row.findings.as_ref().ok().map(ReportJson::new),
            not_run: row.findings.as_ref().err(),
        });
        ClassJson { puzzle: self.puzzle, solutions: solutions.collect() }
    }

    pub fn table(&self) -> String {
        let mut lines = vec![[say!("Solution"), say!("Verdict"), say!("Time"), say!("Mistake")]];
        lines.extend(self.rows.iter().flat_map(Row::lines));
        let passed = self.rows.iter().filter(|row| row.verdict() == "passed").count();
        let all = self.rows.len();
        let mut total = say!("{passed} of {all} passed.", passed, all);
        if passed < all {
            total += &say!(" Check one alone to see why it fails.");
        }
        format!("{}\n{total}\n", layout::columns(&lines))
    }

    /// A spreadsheet with a row for each student.
    pub fn write_marks(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        let mut table = csv::Writer::from_writer(out);
        table.write_record(MARKS_COLUMNS)?;
        for row in &self.rows {
            table.write_record(row.marks())?;
        }
        table.flush()
    }
}

impl<'a> Row<'a> {
    fn new(setup: &'a Setup<'a>, Entry { submission, outcome }: &'a Entry) -> Result<Self> {
        let not_run =
            |verdict, error: &dyn ToString| Err(NotRun { verdict, error: error.to_string() });
        let findings = match (outcome, &submission.code) {
            (Some(Ok(checked)), _) => Ok(Findings::new(setup, checked)?),
            (Some(Err(error @ Error::Compile(..))), _) => not_run("compile_error", error),
            (Some(Err(error)), _) => not_run("not_run", error),
            (None, Code::Unclear(cause)) => not_run("not_run", cause),
            (None, Code::Missing(files)) if !files.is_empty() => not_run(
                "no_code",
                &say!("none of these is a solution in a known language: {files}", files),
            ),
            (None, _) => not_run("no_code", &say!("there is no source file in a known language")),
        };
        let file = match &submission.code {
            Code::File { name, .. } => Some(name.display().to_string()),
            Code::Missing(_) | Code::Unclear(_) => None,
        };
        let passed_over = match &submission.code {
            Code::File { passed_over: files, .. } if !files.is_empty() => {
                say!("Not checked: {files}", files)
            }
            _ => String::new(),
        };
        Ok(Self { student: &submission.student, file, passed_over, findings })
    }

    fn verdict(&self) -> &'static str {
        match &self.findings {
            Ok(findings) => json::verdict(findings.report.verdict()),
            Err(not_run) => not_run.verdict,
        }
    }

    /// One for each kind of failure.
    fn lines(&self) -> Vec<[String; 4]> {
        let line = |verdict: &str, time: String, remark: &str| {
            let verdict = word(&verdict.replace('_', " ")).into();
            [
                layout::printable(self.student),
                verdict,
                time,
                layout::printable([remark, &self.passed_over].join(" ").trim()),
            ]
        };
        let findings = match &self.findings {
            Ok(findings) => findings,
            Err(NotRun { verdict: verdict @ "not_run", error }) => {
                return vec![line(verdict, "-".into(), error)];
            }
            Err(NotRun { verdict, .. }) => return vec![line(verdict, "-".into(), "")],
        };
        let slowest = findings.report.slowest.as_ref().map(|&(time, _)| time).unwrap_or_default();
        if findings.evidence.is_empty() {
            return vec![line("passed", quantity::time(slowest), "")];
        }
        let lines = findings.evidence.iter().map(|evidence| {
            let failure = evidence.failure;
            let time = match failure.verdict() {
                Verdict::TimeLimit => {
                    say!("over {limit}", limit = quantity::time(findings.limits.time))
                }
                _ => quantity::time(slowest.max(failure.run.time)),
            };
            line(
                json::verdict(failure.verdict()),
                time,
                &cause(findings, evidence).unwrap_or_default(),
            )
        });
        lines.collect()
    }

    fn marks(&self) -> [String; MARKS_COLUMNS.len()] {
        let mut counts = <[String; 4]>::default();
        let mut mistakes = Vec::new();
        let mut remark = String::new();
        match &self.findings {
            Ok(findings @ Findings { report, .. }) => {
                let slowest =
                    report.slowest.as_ref().map(|(time, _)| format!("{:.3}", time.as_secs_f64()));
                counts = [
                    report.passed.to_string(),
                    report.failed.to_string(),
                    findings.cases.saturating_sub(report.passed + report.failed).to_string(),
                    slowest.unwrap_or_default(),
                ];
                if let Some(evidence) = findings.evidence.first() {
                    mistakes.extend(evidence.mistakes.iter().map(|named| named.mistake.name()));
                    remark = cause(findings, evidence)
                        .unwrap_or_else(|| words::headline(findings, evidence.failure));
                }
            }
            Err(not_run) => remark = layout::excerpt(&not_run.error),
        }
        let [passed, failed, untried, slowest] = counts;
        let remark = [remark.trim_end(), &self.passed_over].join(" ");
        [
            as_cell(self.student).into(),
            as_cell(self.file.as_deref().unwrap_or_default()).into(),
            self.verdict().into(),
            passed,
            failed,
            untried,
            slowest,
            mistakes.join(" "),
            as_cell(remark.trim()).into(),
        ]
    }
}

fn cause(findings: &Findings<'_>, evidence: &Evidence<'_>) -> Option<String> {
    let opens_file = findings.report.file_use.as_ref();
    let opens_file = opens_file.map(|usage| say!("line {line} opens a file", line = usage.line));
    evidence.clause().or(opens_file)
}
