//! Looks for memory errors and leaks, under Valgrind or else AddressSanitizer.

mod cases;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::cases::Judged;
use super::rubric::{Course, Item};
use super::score::{Example, Fault, Mark};
use super::{Grading, Halt};
use crate::judge::cases::Topic;
use crate::judge::check::{Candidate, FaultKind, Verdict, quotation};
use crate::system::build::{self, Built, Project, Recipe};
use crate::system::process::memcheck::Checked;
use crate::system::process::valgrind::Valgrind;
use crate::system::process::{CrashKind, Ending, Finished, Program};

/// It goes before one HW8 case, to see whether `new_board` frees the old graph.
const EARLIER_GAME: &str = "new_board 3\ncreate_graph 1\n";
const SHOWN_LINES: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
pub enum MemoryFault {
    #[strum(serialize = "memory error")]
    Misuse,
    #[strum(serialize = "leak")]
    Leak,
}

/// A tool, with the program that it checks.
struct Checker {
    /// Without it, the program has AddressSanitizer built in.
    valgrind: Option<Valgrind>,
    program: Program,
    /// What does the same for the program's author.
    command: String,
}

/// What one run showed: each kind of fault, in the tool's words. An error says why it showed nothing.
type Report = Result<Vec<(MemoryFault, String)>, String>;

struct CheckedRun {
    stdin: String,
    report: Report,
    finished: Finished,
}

impl Grading<'_> {
    /// Where Valgrind cannot judge, the sanitizer may.
    pub(super) fn memory_mark(
        &self,
        item: &Item,
        built: &Built,
        judged: &[Vec<Judged>],
        faults: &mut Vec<Fault>,
    ) -> Result<Mark, Halt> {
        let cases = cases::chosen(self.grader.rubric, judged);
        if cases.is_empty() {
            let mut findings = judged.iter().flatten().map(|(_, finding)| finding);
            if findings.any(|finding| finding.fault == Some(FaultKind::DoesNotEnd)) {
                return Ok(Mark::not_judged("leaks show only when a program ends"));
            }
            return Ok(Mark::earned(
                0.0,
                "the program answers no input, so there is nothing to check",
            ));
        }
        let Some(binary) = &built.binary else {
            return Ok(Mark::not_judged("only a compiled program can be checked"));
        };
        let mut checker = Checker {
            valgrind: None,
            program: built.program.clone(),
            command: built.run_line.clone(),
        };
        let mut check = |checker: &Checker| self.check(checker, item, &cases, faults);
        if has_sanitizer(binary) {
            return Ok(check(&checker)?.unwrap_or_else(|reason| Mark::not_judged(&reason)));
        }
        let obstacle = match Valgrind::find() {
            Ok(valgrind) => {
                checker.valgrind = Some(valgrind.isolated());
                checker.command = format!(
                    "valgrind --leak-check=full --show-leak-kinds=all {}",
                    built.run_line
                );
                match check(&checker)? {
                    Ok(mark) => return Ok(mark),
                    Err(obstacle) => obstacle,
                }
            }
            Err(absent) => absent.to_string(),
        };
        let sanitized = self
            .sanitized()?
            .map(|(_project, checker)| check(&checker))
            .transpose()?;
        Ok(match sanitized {
            Some(Ok(mut mark)) => {
                mark.remark += &format!(" ({obstacle})");
                mark
            }
            _ => Mark::not_judged(&format!("AddressSanitizer cannot be used, and {obstacle}")),
        })
    }

    /// The program, built again with AddressSanitizer, if it can be.
    fn sanitized(&self) -> Result<Option<(Project, Checker)>, Halt> {
        // A Makefile may have options that the sanitizer refuses, such as `-static`.
        let project = self.project.fresh_copy()?.without_makefile();
        let recipe = Recipe {
            command: None,
            run: None,
            compiler_flags: vec!["-fsanitize=address".into()],
            ..self.recipe()
        };
        let built = match project.build(&recipe) {
            Ok(built) if built.binary.as_deref().is_some_and(has_sanitizer) => built,
            Err(build::Error::NeedsMemory(reason)) => return Err(Halt::NeedsMemory(reason)),
            _ => return Ok(None),
        };
        let line = built.build_line.unwrap_or_default();
        let checker = Checker {
            valgrind: None,
            program: built.program,
            command: format!("{line} && {}", built.run_line),
        };
        Ok(Some((project, checker)))
    }

    /// The mark, or why the tool cannot give one.
    fn check(
        &self,
        checker: &Checker,
        item: &Item,
        cases: &[&Judged],
        faults: &mut Vec<Fault>,
    ) -> Result<Result<Mark, String>, Halt> {
        let mut found = BTreeMap::new();
        let mut outputs = Vec::new();
        let mut has_second_game = self.grader.rubric.course() != Course::Hw8;
        for &judged @ (case, finding) in cases {
            let run = if finding.passed() && !has_second_game {
                has_second_game = true;
                self.as_second_game(checker, judged)?
            } else {
                self.run_checked(checker, judged, "")?
            };
            outputs.push(run.finished.stdout);
            let report = match run.report {
                Err(reason) if found.is_empty() => return Ok(Err(reason)),
                report => report.unwrap_or_default(),
            };
            for (kind, words) in report {
                let example = (!case.is_hidden).then(|| Example {
                    grounds: quotation(&self.project.relative(&words), SHOWN_LINES),
                    input: quotation(&run.stdin, 1000),
                    command: format!("{} < input.txt", checker.command),
                    outputs: None,
                });
                found.entry(kind).or_insert(example);
            }
            // The item is lost, and the shortest input that shows why is known.
            if found.contains_key(&MemoryFault::Misuse) {
                break;
            }
        }
        let tool = match checker.valgrind {
            Some(_) => "Valgrind",
            None => "AddressSanitizer",
        };
        let names: Vec<&str> = found.keys().map(Into::into).collect();
        faults.extend(found.into_iter().map(|(kind, example)| Fault {
            name: <&str>::from(kind).to_owned(),
            items: vec![item.name.clone()],
            example,
        }));
        let findings = || cases.iter().map(|(_, finding)| finding);
        let is_constant = outputs.len() > 1 && outputs.iter().all(|output| *output == outputs[0]);
        Ok(Ok(if !names.is_empty() {
            Mark::earned(0.0, format!("{tool} finds a {}", names.join(" and a ")))
        } else if findings().all(|finding| finding.verdict == Verdict::Crashed) {
            Mark::earned(0.0, "the program crashes on every input")
        } else if is_constant && findings().any(|finding| !finding.passed()) {
            Mark::earned(0.0, "the program prints the same for every input")
        } else {
            Mark::earned(
                1.0,
                format!("{tool} finds nothing on {} of the cases", cases.len()),
            )
        }))
    }

    /// The handout does not promise a second game. So a program that cannot play one gets the case alone.
    fn as_second_game(&self, checker: &Checker, judged: &Judged) -> Result<CheckedRun, Halt> {
        let run = self.run_checked(checker, judged, EARLIER_GAME)?;
        let has_played = match run.report.as_deref() {
            Ok([]) => run.finished.ending == Ending::Exited(0),
            // The sanitizer changes the exit code when it finds a leak.
            Ok([(MemoryFault::Leak, _)]) => {
                checker.valgrind.is_none() || run.finished.ending == Ending::Exited(0)
            }
            _ => false,
        };
        if has_played {
            return Ok(run);
        }
        self.run_checked(checker, judged, "")
    }

    fn run_checked(
        &self,
        checker: &Checker,
        (case, finding): &Judged,
        earlier_input: &str,
    ) -> Result<CheckedRun, Halt> {
        let text = format!("{earlier_input}{}", case.question.stdin);
        let stdin = text.as_bytes();
        // Valgrind is slow to start, and slows all it runs.
        let time = self.grader.rubric.timeout.saturating_mul(6);
        let limits = self.limits(time.max(Duration::from_secs(60)));
        let (mut report, finished) = if let Some(valgrind) = &checker.valgrind {
            let checked = valgrind.memcheck(&checker.program, stdin, limits)?;
            // HW8 wants all memory deleted, even what a pointer still reaches, unless the program gave up.
            let deletes_all = self.grader.rubric.course() == Course::Hw8
                && (finding.passed() || checked.finished.ending == Ending::Exited(0));
            (valgrind_report(&checked, deletes_all), checked.finished)
        } else {
            let program = checker
                .program
                .clone()
                .env("ASAN_OPTIONS", "detect_leaks=1");
            let finished = Candidate::in_scratch(program).run(stdin, limits)?;
            (sanitizer_report(&finished), finished)
        };
        if finished.ending == Ending::TooMuchMemory {
            let reason = "a run under Valgrind or a sanitizer needs more memory (--max-memory)";
            return Err(Halt::NeedsMemory(reason.into()));
        }
        // An illegal move may rightly end a program at once, and then it need not tidy up. Nor need one
        // that stops at a command which it lacks.
        let may_stop = case.question.game_topic() == Topic::IllegalMoves || !finding.has_answer();
        if let (Ok(found), true) = (&mut report, may_stop) {
            found.retain(|&(kind, _)| kind == MemoryFault::Misuse);
        }
        Ok(CheckedRun {
            stdin: text,
            report,
            finished,
        })
    }
}

fn has_sanitizer(binary: &Path) -> bool {
    fs::read(binary).is_ok_and(|bytes| bytes.windows(11).any(|name| name == b"__asan_init"))
}

/// The first error, and the largest leak.
fn valgrind_report(checked: &Checked, deletes_all: bool) -> Report {
    let misuse = checked.misuse();
    let leak = checked.leak(deletes_all);
    let mut found = Vec::from_iter(misuse.map(|text| (MemoryFault::Misuse, text.clone())));
    found.extend(leak.map(|text| (MemoryFault::Leak, text.clone())));
    match checked.obstacle {
        _ if !found.is_empty() => Ok(found),
        _ if checked.finished.ending == Ending::TimedOut => {
            Err("the program is too slow under Valgrind".into())
        }
        Some(obstacle) => Err(obstacle.to_string()),
        None => Ok(found),
    }
}

pub fn sanitizer_report(finished: &Finished) -> Report {
    let start = finished.stderr.rfind("==ERROR: ").map_or(0, |at| at + 2);
    let words = finished.stderr[start..]
        .split("\nShadow bytes")
        .next()
        .unwrap_or_default()
        .to_owned();
    match (finished.crash().map(|crash| crash.kind), finished.ending) {
        (Some(CrashKind::Leak), _) => Ok(vec![(MemoryFault::Leak, words)]),
        (Some(CrashKind::Sanitizer), _) => Ok(vec![(MemoryFault::Misuse, words)]),
        (_, Ending::Exited(_) | Ending::Killed(_)) if !finished.stderr.contains("Sanitizer") => {
            Ok(Vec::new())
        }
        _ => Err("AddressSanitizer did not run to its end".into()),
    }
}
