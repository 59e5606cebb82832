//! Builds a submission, and judges it item by item.

use std::collections::BTreeSet;
use std::fs;

use super::cases::Judged;
use super::controls::controls;
use super::growth::Growth;
use super::rubric::{Course, ItemKind};
use super::score::{Grade, Mark};
use super::{Grading, Halt};
use crate::judge::cases::Topic;
use crate::judge::check::{Candidate, Case, Finding, Patience, Question, Verdict};
use crate::script::Content;
use crate::script::hw8::Command;
use crate::system::build::Built;
use crate::system::process::{CrashKind, Finished, Isolation};

/// After this many timeouts in a row an item's other cases are not run. The next item gets one try.
const PATIENCE: usize = 2;
/// How the name of a file starts, in a program's text, that a confined program cannot open.
const OUTSIDE: [&str; 5] = ["\"/tmp/", "\"/home/", "\"/var/", "\"/dev/tty", "\"/dev/shm"];

impl Grading<'_> {
    pub(super) fn grade(&self) -> Result<Grade, Halt> {
        let rubric = self.grader.rubric;
        let names_outside = self.names_a_file_outside();
        let built = self.project.build(&self.recipe())?;
        // A Makefile may build with a sanitizer, and leaks have their own item.
        let program = built.program.clone().env("ASAN_OPTIONS", "detect_leaks=0");
        let candidate = Candidate::in_scratch(program);
        let judged = self.judge_items(&candidate)?;
        self.ensure_it_could_run(&candidate, &judged, names_outside)?;
        let mut faults = self.faults(&candidate, &built, &judged);
        let growth = self.growth_if_wanted(&built, &judged);
        // Printing nothing is also what a program does that stops at a bad size.
        let is_bad_size = |(case, _): &Judged| case.question.game_topic() == Topic::BadSizes;
        let works = judged
            .iter()
            .any(|own| !own.iter().all(is_bad_size) && Mark::of_cases(own, 0).may_have_points());
        let mut marks = Vec::new();
        let all_cases = &self.grader.cases.by_item;
        for ((item, own), all) in rubric.automatic_items().zip(&judged).zip(all_cases) {
            marks.push(match item.kind() {
                ItemKind::Memory => self.memory_mark(item, &built, &judged, &mut faults)?,
                ItemKind::Growth => Mark::of_growth(growth.as_ref()),
                _ if !works && own.iter().all(is_bad_size) => {
                    Mark::earned(0.0, "the program earns no point on a grid of good sizes")
                }
                _ => Mark::of_cases(own, all.len() - own.len()),
            });
        }
        let mut findings = judged.iter().flatten().map(|(_, finding)| finding);
        Ok(Grade {
            build_line: built.build_line,
            marks,
            faults,
            growth,
            depends_on_machine: findings.any(|finding| finding.needs_memory),
            ..Grade::default()
        })
    }

    fn judge_items(&self, candidate: &Candidate) -> Result<Vec<Vec<Judged<'_>>>, Halt> {
        let items = &self.grader.rubric.items;
        let mut patience = Patience::new(PATIENCE);
        let mut judged: Vec<Vec<Judged>> = Vec::new();
        for cases in &self.grader.cases.by_item {
            let mut own = Vec::new();
            patience.allow_one_try();
            for case in cases {
                let finding = if patience.has_run_out() {
                    patience.given_up()
                } else {
                    self.judge(candidate, &case.question)?
                };
                patience.record(finding.verdict);
                own.push((case, finding));
            }
            judged.push(own);
        }
        // The simplest feature that is wrong keeps all its cases, so every bug costs something.
        let is_faulty = |own: &[Judged]| own.iter().any(|(_, finding)| is_wrong(finding));
        let faulty = items
            .iter()
            .zip(&judged)
            .filter(|(item, own)| !item.extra && is_faulty(own));
        let simplest = faulty.filter_map(|(item, _)| item.topic).min();
        for (item, own) in items.iter().zip(&mut judged) {
            let topic = item
                .topic
                .filter(|&topic| simplest.is_some_and(|first| first < topic));
            if let Some(topic) = topic.filter(|_| is_faulty(own)) {
                self.leave_out_explained(candidate, topic, own)?;
            }
        }
        Ok(judged)
    }

    /// Leaves out the cases with a control that fails, if the others can still tell a right program from
    /// one with a fixed answer.
    fn leave_out_explained(
        &self,
        candidate: &Candidate,
        topic: Topic,
        own: &mut Vec<Judged>,
    ) -> Result<(), Halt> {
        let mut kept = Vec::new();
        let mut timeouts = 0;
        'cases: for judged @ (case, _) in own.iter() {
            for control in controls(topic, &case.question) {
                let finding = self.judge(candidate, &control)?;
                timeouts += usize::from(finding.verdict == Verdict::TimedOut);
                if timeouts >= PATIENCE {
                    return Ok(());
                }
                if is_wrong(&finding) {
                    continue 'cases;
                }
            }
            kept.push(judged.clone());
        }
        let results = |cases: &[Judged]| {
            BTreeSet::from_iter(cases.iter().map(|(case, _)| case.outcome)).len()
        };
        if results(&kept) >= results(own).min(2) {
            *own = kept;
        }
        Ok(())
    }

    fn judge(&self, candidate: &Candidate, question: &Question) -> Result<Finding, Halt> {
        let judge = |question| {
            Case::new(&self.grader.judge, self.share.memory, self.share.is_whole)
                .by_meaning(candidate, question)
        };
        let mut finding = judge(question);
        // The handout does not say that merging changes what `evaluate` counts.
        let unmerged = unmerged(question).filter(|_| finding.verdict == Verdict::Differs);
        if let Some(unmerged) = &unmerged {
            finding = Some(judge(unmerged))
                .filter(Finding::passed)
                .unwrap_or(finding);
        }
        if finding.needs_memory && !self.share.is_whole {
            Err(Halt::NeedsMemory(finding.message))
        } else if finding.is_trouble || finding.verdict == Verdict::NoExpectedOutput {
            Err(Halt::Trouble(finding.message))
        } else {
            Ok(finding)
        }
    }

    /// Runs the first failure of each item again, to see whether the machine or the confinement
    /// is its cause.
    fn ensure_it_could_run(
        &self,
        candidate: &Candidate,
        judged: &[Vec<Judged>],
        names_outside: bool,
    ) -> Result<(), Halt> {
        let is_isolated = self.grader.isolation != Isolation::None;
        let answers = judged
            .iter()
            .flatten()
            .any(|(_, finding)| finding.has_answer());
        let has_failed =
            |(_, finding): &&Judged| !finding.passed() && finding.verdict != Verdict::TimedOut;
        for (case, _) in judged.iter().filter_map(|own| own.iter().find(has_failed)) {
            let limits = self.limits(self.grader.rubric.timeout);
            let ran = candidate.run(case.question.stdin.as_bytes(), limits);
            let not_started = match ran.as_ref().map(Finished::crash) {
                Ok(crash) => crash
                    .filter(|crash| crash.kind == CrashKind::NotStarted)
                    .map(|crash| crash.to_string()),
                Err(error) => Some(error.to_string()),
            };
            if let Some(cause) = not_started.filter(|_| !answers) {
                return Err(self.did_not_start(&cause));
            }
            let sign = ran.ok().and_then(|ran| ran.sign_of_confinement());
            let named = (names_outside && !answers)
                .then(|| "it names a file outside its folder".to_owned());
            if let Some(sign) = sign.or(named).filter(|_| is_isolated) {
                return Err(Halt::for_review(format!(
                    "The program may have failed because it is confined: {}",
                    self.project.relative(&sign)
                )));
            }
        }
        Ok(())
    }

    fn did_not_start(&self, cause: &str) -> Halt {
        let advice = match cause.contains("Permission denied") {
            true => "; if the temporary folder is mounted noexec, set TMPDIR to another",
            false => "",
        };
        let cause = self.project.relative(cause);
        Halt::Trouble(format!("the program did not start: {cause}{advice}"))
    }

    /// A program that cannot open such a file may crash without a word.
    fn names_a_file_outside(&self) -> bool {
        self.project.files().iter().any(|file| {
            let bytes = fs::read(self.project.folder().join(file)).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            OUTSIDE.iter().any(|start| text.contains(start))
        })
    }

    fn growth_if_wanted(&self, built: &Built, judged: &[Vec<Judged>]) -> Option<Growth> {
        let rubric = self.grader.rubric;
        let is_wanted = rubric.course() == Course::Hw8
            && (rubric.growth
                || rubric
                    .items
                    .iter()
                    .any(|item| item.kind() == ItemKind::Growth));
        let works = judged
            .iter()
            .flatten()
            .any(|(_, finding)| !is_wrong(finding));
        (is_wanted && works).then(|| self.growth(built))
    }
}

/// An output that cannot be read may be right.
pub fn is_wrong(finding: &Finding) -> bool {
    !matches!(finding.verdict, Verdict::Pass | Verdict::Unreadable)
}

/// For a script that merges and prints no graph: the same input, with the answers that are right if
/// nothing is merged.
fn unmerged(question: &Question) -> Option<Question> {
    let mut question = question.clone();
    let Content::Hw8(commands) = &mut question.content else {
        return None;
    };
    let has = |wanted: Command| commands.iter().any(|&(_, command)| command == wanted);
    (has(Command::Merge) && !has(Command::PrintGraph)).then_some(())?;
    commands.retain(|&(_, command)| command != Command::Merge);
    Some(question)
}
