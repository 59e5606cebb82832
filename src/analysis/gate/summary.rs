//! What `noughts gate` says: the verdict first, and then the few changes that matter.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::output::table::{Format, Table, printable, row};

/// More would hide the verdict. JUnit and the CSV have every case.
const MOST_ITEMS: usize = 5;
/// An input is shown whole up to so many lines. Of a longer one, only the start is worth showing.
const MOST_INPUT_LINES: usize = 24;
const START_LINES: usize = 8;

#[derive(Default)]
pub struct Summary {
    pub headline: String,
    /// The worst comes first.
    pub items: Vec<Item>,
    /// What does not change the verdict.
    pub notes: Vec<String>,
    pub tests: Vec<Test>,
}

/// One change, which may show in many cases.
#[derive(Default)]
pub struct Item {
    pub title: String,
    /// Lines to show as they are, such as source, a board or a compiler's messages.
    pub quotation: Vec<String>,
    /// Sentences about it.
    pub facts: Vec<String>,
    /// The text of an input that shows it.
    pub input: Option<String>,
}

/// One case, as JUnit lists it.
pub struct Test {
    pub suite: &'static str,
    pub name: String,
    pub result: TestResult,
    pub detail: String,
}

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum TestResult {
    Passed,
    Failed,
    #[strum(to_string = "not judged")]
    NotJudged,
    /// It fails in both builds.
    Skipped,
}

impl Summary {
    pub fn text(&self) -> String {
        let mut lines = vec![self.headline.clone()];
        for item in self.shown() {
            lines.extend([String::new(), item.title.clone()]);
            let details = item.quotation.iter().chain(&item.facts);
            lines.extend(details.map(|line| format!("  {line}")));
            if let Some(input) = &item.input {
                lines.push("  Input:".into());
                lines.extend(shortened(input).iter().map(|line| format!("    {line}")));
            }
        }
        lines.push(String::new());
        lines.extend(self.closing_notes());
        lines.iter().map(|line| printable(line) + "\n").collect()
    }

    pub fn markdown(&self) -> String {
        let safe = |text: &str| Format::Markdown.safe(text);
        // Unlike a fence, indentation cannot be closed by what it holds.
        let code = |lines: &[String]| {
            String::from_iter(
                lines
                    .iter()
                    .map(|line| format!("    {}\n", printable(line))),
            )
        };
        let mut blocks = vec![format!("### {}\n", safe(&self.headline))];
        for item in self.shown() {
            blocks.push(format!("**{}**\n", safe(&item.title)));
            blocks.extend((!item.quotation.is_empty()).then(|| code(&item.quotation)));
            blocks.extend(item.facts.iter().map(|fact| safe(fact) + "\n"));
            if let Some(input) = &item.input {
                blocks.extend(["Input:\n".into(), code(&shortened(input))]);
            }
        }
        let notes = self.closing_notes();
        blocks.push(notes.map(|note| format!("- {}\n", safe(&note))).collect());
        blocks.join("\n")
    }

    pub fn shown(&self) -> &[Item] {
        &self.items[..self.items.len().min(MOST_ITEMS)]
    }

    fn closing_notes(&self) -> impl Iterator<Item = String> {
        let more = self.items.len() - self.shown().len();
        let more = (more > 0).then(|| format!("And {more} more; --format csv lists every case."));
        more.into_iter().chain(self.notes.iter().cloned())
    }

    /// A row for each test.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["suite", "case", "result", "detail"]);
        for test in &self.tests {
            let result = test.result.to_string();
            table.push(row![test.suite, &*test.name, result, &*test.detail]);
        }
        table
    }

    pub fn junit(&self) -> Report {
        let mut report = Report::new("noughts gate");
        for tests in self.tests.chunk_by(|a, b| a.suite == b.suite) {
            let mut suite = TestSuite::new(tests[0].suite);
            suite.add_test_cases(tests.iter().map(Test::junit));
            report.add_test_suite(suite);
        }
        report
    }
}

impl Test {
    fn junit(&self) -> TestCase {
        let mut status = match self.result {
            TestResult::Passed => TestCaseStatus::success(),
            TestResult::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            TestResult::NotJudged => TestCaseStatus::non_success(NonSuccessKind::Error),
            TestResult::Skipped => TestCaseStatus::skipped(),
        };
        status.set_message(&*printable(&self.detail));
        let mut case = TestCase::new(&*printable(&self.name), status);
        case.set_classname(self.suite);
        case
    }
}

/// It keeps its lines, since a message may name one by its number.
fn shortened(input: &str) -> Vec<String> {
    let mut lines = Vec::from_iter(input.lines().map(String::from));
    let count = lines.len();
    if count > MOST_INPUT_LINES {
        lines.truncate(START_LINES);
        lines.push(format!("… ({count} lines; --out DIR writes them all)"));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_and_inputs_stay_code_in_markdown() {
        let item = Item {
            title: "Slower".into(),
            quotation: vec!["Node* c = p->to; // ```\r# <b>".into()],
            facts: vec!["A fact.".into()],
            input: Some("new_board 3\n```\n".into()),
        };
        let summary = Summary {
            items: vec![item],
            ..Summary::default()
        };
        let expected = "**Slower**\n\n    Node* c = p->to; // ```\\r# <b>\n\nA fact.\n\n\
            Input:\n\n    new_board 3\n    ```\n";
        let markdown = summary.markdown();
        assert!(markdown.contains(expected), "{markdown}");
    }
}
