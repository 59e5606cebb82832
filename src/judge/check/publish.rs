//! The rows of a check as tables, JUnit XML, Gradescope results and feedback for each program.

use std::collections::{BTreeMap, HashSet};
use std::iter;
use std::path::Path;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::verdict::excerpt;
use super::{CaseResult, Finding, Verdict, gradescope};
use crate::output::table::{Table, markdown_safe, row};
use crate::system::files::natural_key;

/// The rows of each program in turn.
pub fn by_program<'r, 'a>(
    rows: &'r [CaseResult<'a>],
) -> impl Iterator<Item = &'r [CaseResult<'a>]> {
    rows.chunk_by(|a, b| a.program == b.program)
}

pub fn cases(rows: &[CaseResult]) -> Table {
    let mut table = Table::new(["program", "input", "verdict", "message", "time_ns"]);
    for row in rows {
        let Finding {
            verdict, message, ..
        } = &row.finding;
        let input = row.input.label();
        let time = (row.time).map(|time| u64::try_from(time.as_nanos()).unwrap_or(u64::MAX));
        table.push(row![row.program, input, verdict.name(), &**message, time]);
    }
    table
}

/// The gradebook: a row for each program and folder of inputs.
pub fn totals(rows: &[CaseResult]) -> Table {
    let mut table = Table::new(["program", "folder", "passed", "cases"]);
    for rows in by_program(rows) {
        let mut folders: BTreeMap<_, (usize, usize)> = BTreeMap::new();
        for row in rows {
            let folder = row.input.path.parent().filter(|own| *own != Path::new(""));
            let folder = folder.unwrap_or(Path::new(".")).display().to_string();
            let (passed, cases) = folders.entry((natural_key(&folder), folder)).or_default();
            *passed += usize::from(row.finding.passed());
            *cases += 1;
        }
        for ((_, folder), (passed, cases)) in folders {
            table.push(row![rows[0].program, folder, passed, cases]);
        }
    }
    table
}

/// The rows that were judged and did not pass.
pub fn failures<'r, 'a>(rows: &'r [CaseResult<'a>]) -> impl Iterator<Item = &'r CaseResult<'a>> {
    (rows.iter()).filter(|row| !matches!(row.finding.verdict, Verdict::Pass | Verdict::Interrupted))
}

/// `97 of 100 passed (differs: 2, crashed: 1)`.
pub fn tally(rows: &[CaseResult]) -> String {
    let mut counts: BTreeMap<Verdict, usize> = BTreeMap::new();
    for row in rows {
        *counts.entry(row.finding.verdict).or_default() += 1;
    }
    let passed = counts.remove(&Verdict::Pass).unwrap_or(0);
    let passed = format!("{passed} of {} passed", rows.len());
    let named = |(verdict, count): (&Verdict, _)| format!("{}: {count}", verdict.name());
    let others = Vec::from_iter(counts.iter().map(named));
    if others.is_empty() {
        passed
    } else if counts.contains_key(&Verdict::Interrupted) {
        format!("partial results: {passed} ({})", others.join(", "))
    } else {
        format!("{passed} ({})", others.join(", "))
    }
}

fn with_input(row: &CaseResult) -> String {
    match row.quoted.replace('\n', "\n  ") {
        quoted if quoted.is_empty() => row.finding.grounds(),
        quoted => format!("{}\nthe input:\n  {quoted}", row.finding.grounds()),
    }
}

fn name(text: &str) -> String {
    excerpt(text, usize::MAX)
}

pub fn junit(rows: &[CaseResult]) -> Result<String, quick_junit::SerializeError> {
    let mut report = Report::new("noughts check");
    for rows in by_program(rows) {
        let mut suite = TestSuite::new(name(rows[0].program));
        for row in rows {
            let mut status = match row.finding.verdict {
                Verdict::Pass => TestCaseStatus::success(),
                _ if row.finding.is_trouble || row.finding.verdict == Verdict::Interrupted => {
                    TestCaseStatus::non_success(NonSuccessKind::Error)
                }
                _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
            };
            status
                .set_type(row.finding.verdict.name())
                .set_message(&row.finding.message)
                .set_description(row.finding.grounds());
            let mut case = TestCase::new(name(&row.input.label()), status);
            case.set_classname(name(row.program))
                .set_time(row.time.unwrap_or_default());
            suite.add_test_case(case);
        }
        report.add_test_suite(suite);
    }
    junit_xml(&report)
}

/// Jenkins' schema, junit-10.xsd, allows `skipped` on each suite but not on the whole.
pub fn junit_xml(report: &Report) -> Result<String, quick_junit::SerializeError> {
    let xml = report.to_string()?;
    let (head, suites) = xml.split_at(xml.find("<testsuite ").unwrap_or(xml.len()));
    let skipped = format!(" skipped=\"{}\"", report.skipped);
    Ok(head.replace(&skipped, "") + suites)
}

/// Gradescope's results.json for one program, with one point for each case.
pub fn gradescope(rows: &[CaseResult]) -> String {
    let tests = rows.iter().map(|row| {
        let output = format!("{}\n{}", row.finding.verdict.name(), with_input(row));
        gradescope::Test {
            name: row.input.label(),
            score: usize::from(row.finding.passed()),
            max_score: 1,
            passed: row.finding.passed(),
            output: output.trim_end().to_owned(),
        }
    });
    let score = rows.iter().filter(|row| row.finding.passed()).count();
    gradescope::results(score, &tally(rows), tests)
}

/// Gives each label a file name that no other has, even where case is ignored.
#[derive(Default)]
pub struct FileNames(HashSet<String>);

impl FileNames {
    pub fn stem(&mut self, label: &str) -> String {
        let stem = label.replace(|c: char| !c.is_alphanumeric() && !"-.".contains(c), "_");
        self.unique(stem.trim_start_matches(['.', '_', '-']))
    }

    /// `stem` must be fit for a file name.
    pub fn unique(&mut self, stem: &str) -> String {
        let stem = if stem.is_empty() { "program" } else { stem };
        let stem = &stem[..stem.floor_char_boundary(200)];
        let copies = (2..).map(|copy| format!("{stem}-{copy}"));
        let mut names = iter::once(stem.to_owned()).chain(copies);
        let name = names.find(|name| self.0.insert(name.to_lowercase()));
        name.unwrap_or_default()
    }
}

/// A block of Markdown. Unlike a fence, indentation cannot be closed by what it holds.
pub fn indented(text: &str) -> String {
    format!("    {}\n", text.replace('\n', "\n    "))
}

/// One program's failures, in Markdown.
pub fn feedback(rows: &[CaseResult]) -> String {
    let mut page = format!("# {}\n\n{}\n", markdown_safe(rows[0].program), tally(rows));
    for row in failures(rows) {
        let input = markdown_safe(&row.input.label());
        page += &format!("\n## {input}: {}\n\n", row.finding.verdict.name());
        page += &indented(&with_input(row));
    }
    page
}
