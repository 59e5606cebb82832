//! Each distinct fault of a submission, with the smallest input that shows it.

use std::io::{self, Write};

use super::Grading;
use super::cases::Judged;
use super::judging::is_wrong;
use super::score::{Example, Fault, Outputs};
use crate::budget::Budget;
use crate::judge::check::{
    Candidate, Case, Finding, Question, Shrinker, Verdict, excerpt, quotation,
};
use crate::script::{self, Diagnostic, Observer};
use crate::system::build::Built;

/// How many faults are shrunk, and how often the program is run for each.
const MOST_SHRUNK: usize = 8;
const MOST_TRIES: usize = 60;
/// Of a long output, so many lines are shown at its start, at its end, and on each side of the fault.
const SHOWN_LINES: usize = 25;
/// The same for the characters of a long line.
const SHOWN_CHARACTERS: usize = 150;
const MOST_EXPECTED_BYTES: usize = 4_000_000;

impl Grading<'_> {
    pub(super) fn faults(
        &self,
        candidate: &Candidate,
        built: &Built,
        judged: &[Vec<Judged>],
    ) -> Vec<Fault> {
        let mut failures: Vec<(&String, &Judged)> = Vec::new();
        for (item, own) in self.grader.rubric.items.iter().zip(judged) {
            // Extra credit that was not tried needs no list of all that is wrong with it.
            if !item.extra || own.iter().any(|(_, finding)| !is_wrong(finding)) {
                let failed = own.iter().filter(|(_, finding)| !finding.passed());
                failures.extend(failed.map(|failure| (&item.name, failure)));
            }
        }
        let mut faults = Vec::new();
        while let Some(&(_, (_, first))) = failures.first() {
            let alike = failures.extract_if(.., |(_, (_, other))| is_same_fault(first, other));
            let (mut items, alike): (Vec<_>, Vec<_>) = alike.unzip();
            items.dedup();
            let shown = alike.into_iter().filter(|(case, finding)| {
                !case.is_hidden && !finding.message.starts_with("not run")
            });
            let shortest = shown.min_by_key(|(case, _)| (case.question.length(), case.size));
            let shrinks = faults.len() < MOST_SHRUNK;
            faults.push(Fault {
                name: first.name(),
                items: items.into_iter().cloned().collect(),
                example: shortest.map(|judged| self.example(candidate, built, judged, shrinks)),
            });
        }
        faults
    }

    fn example(
        &self,
        candidate: &Candidate,
        built: &Built,
        (case, finding): &Judged,
        shrinks: bool,
    ) -> Example {
        let mut question = case.question.clone();
        let mut finding = finding.clone();
        let ends = !matches!(finding.verdict, Verdict::TimedOut | Verdict::TooMuchOutput)
            && !finding.needs_memory;
        if shrinks && ends {
            let mut shrinker = Shrinker {
                case: Case::new(&self.grader.judge, self.share.memory, true),
                candidate,
                keeps_fault: true,
                most_tries: MOST_TRIES,
            };
            // A fault that comes and goes keeps the case on which it was seen.
            let shrunk = Some(shrinker.shrink(question.clone(), &|_| {}))
                .filter(|(_, again)| is_same_fault(again, &finding));
            (question, finding) = shrunk.unwrap_or((question, finding));
        }
        let limits = self.limits(self.grader.rubric.timeout);
        let ran = ends.then(|| candidate.run(question.stdin.as_bytes(), limits));
        let outputs = ran.and_then(Result::ok).map(|finished| Outputs {
            printed: shortened(&script::decode(&finished.stdout), line_named_in(&finding)),
            expected: shortened(&self.expected(&question), None),
        });
        Example {
            grounds: self.project.relative(&finding.grounds()),
            command: format!("{} < input.txt", built.run_line),
            outputs,
            input: quotation(&question.stdin, 1000),
        }
    }

    fn expected(&self, question: &Question) -> String {
        let mut start = Start(Vec::new());
        // It stops with an error once there is enough to show.
        let _ = script::run(
            &mut question.stdin.as_bytes(),
            &self.grader.judge.options,
            &Budget::new(self.share.memory),
            &mut start,
        );
        String::from_utf8_lossy(&start.0).into_owned()
    }
}

fn is_same_fault(one: &Finding, other: &Finding) -> bool {
    (one.verdict, one.fault) == (other.verdict, other.fault)
}

/// The line of the output that a finding is about, from 1.
fn line_named_in(finding: &Finding) -> Option<usize> {
    let (_, rest) = finding.message.split_once("output line ")?;
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// Leaves out the middle of a long output and of a long line, since an answer comes after the prompts.
fn shortened(text: &str, fault: Option<usize>) -> String {
    let lines = Vec::from_iter(text.trim_end().lines());
    let marks = [1, fault.unwrap_or(1), lines.len()];
    let mut shown: Vec<String> = Vec::new();
    for (number, line) in (1usize..).zip(lines) {
        let distance = marks.map(|mark| mark.abs_diff(number));
        if distance.iter().any(|&distance| distance < SHOWN_LINES) {
            shown.push(shortened_line(&line.replace('\t', "    ")));
        } else if shown.last().is_none_or(|last| last != "…") {
            shown.push("…".to_owned());
        }
    }
    shown.join("\n")
}

fn shortened_line(line: &str) -> String {
    let length = line.chars().count();
    if length <= 2 * SHOWN_CHARACTERS {
        return excerpt(line, length);
    }
    let end = String::from_iter(line.chars().skip(length - SHOWN_CHARACTERS));
    excerpt(line, SHOWN_CHARACTERS) + &excerpt(&end, SHOWN_CHARACTERS)
}

/// The start of the built-in interpreter's output.
struct Start(Vec<u8>);

impl Write for Start {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() > MOST_EXPECTED_BYTES {
            Ok(0)
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Observer for Start {
    fn diagnostic(&mut self, _: &Diagnostic) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_output_keeps_its_end_and_the_line_at_fault() {
        let lines = String::from_iter((1..=500).map(|number| format!("line {number}\n")));
        let text = format!("{lines}{}X wins.", "Your move: ".repeat(100));
        let shown = shortened(&text, Some(250));
        assert!(shown.contains("\nline 250\n") && shown.ends_with("Your move: X wins."));
        assert_eq!(shown.lines().count(), 25 + 1 + 49 + 1 + 25);
    }
}
