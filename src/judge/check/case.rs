//! Judges another program on one input.

use std::io::Write;
use std::time::{Duration, Instant};

use super::candidate::Candidate;
use super::ending::Run;
use super::expected::{self, cannot_read};
use super::meaning::Examiner;
use super::probes::Prober;
use super::question::Question;
use super::reference::Reference;
use super::settings::{Comparison, Judge};
use super::source::Source;
use super::text::Comparer;
use super::verdict::{Finding, Verdict};
use crate::batch::Input;
use crate::budget::Budget;
use crate::script::{self, Content};
use crate::system::process::{self, Ending, Limits};

/// An output may always be this long, unless the user sets a limit.
const LEAST_OUTPUT_LIMIT: u64 = 16_000_000;
/// The built-in interpreter gets at least this long to work out what another program must print.
const LEAST_REFERENCE_TIME: Duration = Duration::from_secs(60);
/// Another program's output is held as bytes and as text, and to find its meaning, twice more.
const COPIES_TO_COMPARE: u64 = 3;
pub const COPIES_TO_READ: u64 = 5;
/// A four-byte move takes 24 bytes once parsed, in a vector that may be half empty.
const COPIES_OF_INPUT: u64 = 16;

const COLUMN_FIRST: &str = "it takes (i, j) as column i and row j, which the handout allows";

pub fn nothing_to_run() -> Finding {
    let message = "the input is neither an HW8 script nor a Sheet 10 game; `noughts run` says why";
    Finding::new(Verdict::Unreadable, message)
}

/// One case on its way. Its methods give an error for a finding that ends it early.
pub struct Case<'a> {
    pub judge: &'a Judge,
    pub memory: u64,
    /// Whether no other case is running, so that `memory` is all there is.
    pub is_alone: bool,
    /// How long the judged run took.
    pub time: Option<Duration>,
}

impl<'a> Case<'a> {
    pub fn new(judge: &'a Judge, memory: u64, is_alone: bool) -> Self {
        Self {
            judge,
            memory,
            is_alone,
            time: None,
        }
    }

    /// What an input asks, unless it has nothing to run and is no [case](Self::is_case).
    pub fn question(&self, input: &Input) -> Result<Option<Question>, Finding> {
        let parsed = self.parse(&Source::new(input, self.memory))?;
        Ok(parsed.map(|(_, question)| question))
    }

    /// As [`Self::question`], with the bytes of the input.
    pub(super) fn parse(&self, source: &Source) -> Result<Option<(Vec<u8>, Question)>, Finding> {
        let failed = cannot_read(&source.input.path);
        let most = self.memory / COPIES_OF_INPUT;
        let bytes = expected::read_at_most(source.open()?, most).map_err(&failed)?;
        let question = Question::parse(&bytes, self.judge.options.dialect).map_err(&failed)?;
        match question.content {
            Content::Nothing if !self.is_case(source.input) => Ok(None),
            Content::Nothing => Err(nothing_to_run()),
            _ => Ok(Some((bytes, question))),
        }
    }

    /// Whether an input must have a verdict, even if it turns out to have nothing to run.
    pub(super) fn is_case(&self, input: &Input) -> bool {
        input.named || self.judge.expected.path(input, "out").exists()
    }

    /// Judges another program on an input that [`Self::parse`] has read.
    pub(super) fn other(
        &mut self,
        candidate: &Candidate,
        source: &Source,
        bytes: &[u8],
        question: &Question,
    ) -> Result<Finding, Finding> {
        let judge = self.judge;
        let stdin = match judge.raw_input {
            true => bytes,
            false => question.stdin.as_bytes(),
        };
        let finding = if judge.comparison == Comparison::Graph {
            self.ensure_well_written(source.input, bytes)?;
            self.meaning_of(candidate, question, stdin)?
        } else {
            self.text_of(candidate, source, stdin)?
        };
        if judge.forbids_leaks && finding.passed() {
            judge.ensure_no_leak(candidate, question, stdin, self.memory)?;
        }
        Ok(finding)
    }

    /// A program gets only the well-formed part of an input, so it would be judged on another input
    /// than was meant. A `NAME.err` shows that the mistake is intended.
    fn ensure_well_written(&self, input: &Input, bytes: &[u8]) -> Result<(), Finding> {
        let judge = self.judge;
        match script::first_mistake(bytes, judge.options.dialect).map_err(Finding::trouble)? {
            Some(mistake) if !judge.raw_input && !judge.expected.path(input, "err").exists() => {
                let message = format!("line {} of the input: {}", mistake.line, mistake.message);
                Err(Finding::new(Verdict::Unreadable, message))
            }
            _ => Ok(()),
        }
    }

    /// Compares what a program prints with the input's expected file.
    fn text_of(
        &mut self,
        candidate: &Candidate,
        source: &Source,
        stdin: &[u8],
    ) -> Result<Finding, Finding> {
        let out = self.judge.expected.path(source.input, "out");
        let mut file = expected::open(&out)?;
        if file.is_none() && self.judge.blessing.is_none() {
            return Ok(expected::missing(&out));
        }
        let length = out.metadata().map_or(0, |about| about.len());
        let run = self.run(candidate, stdin, 4 * length, COPIES_TO_COMPARE)?;
        run.ensure_ended()?;
        let stdout = &run.finished.stdout;
        let found = match &mut file {
            Some(file) => Comparer::new(file, self.judge.comparison).compare(stdout),
            None => Ok(None),
        };
        let finding = match (found.map_err(cannot_read(&out))?, &self.judge.blessing) {
            (None, _) if file.is_some() => Finding::pass(),
            (Some(found), None) => self.locate(found, source, &out),
            (_, Some(inputs)) if run.has_expected_exit() => {
                let write = |file: &mut dyn Write| file.write_all(stdout).map_err(Finding::trouble);
                Finding::new(Verdict::Pass, expected::bless(inputs, &out, write)?)
            }
            _ => {
                let message = "it fails, so its output is not recorded (--expect-exit)";
                Finding::new(Verdict::Crashed, message)
            }
        };
        Ok(run.with_ending(finding))
    }

    /// Judges what a program prints for `question` against what the interpreter makes of it.
    pub fn by_meaning(&mut self, candidate: &Candidate, question: &Question) -> Finding {
        let judged = self.meaning_of(candidate, question, question.stdin.as_bytes());
        judged.unwrap_or_else(|finding| finding)
    }

    /// How many nodes and moves `question` asks for.
    pub fn size_of(&self, question: &Question) -> Result<usize, Finding> {
        self.reference(question).map(|reference| reference.items())
    }

    fn meaning_of(
        &mut self,
        candidate: &Candidate,
        question: &Question,
        stdin: &[u8],
    ) -> Result<Finding, Finding> {
        let mut reference = self.reference(question)?;
        let mut run = self.run(candidate, stdin, reference.generous_size(), COPIES_TO_READ)?;
        let stdout = std::mem::take(&mut run.finished.stdout);
        if run.finished.ending == Ending::TimedOut {
            // Probes would only hang too, so this output must be right by itself.
            let is_right = reference.has_answer() && self.unprobed(stdout, &reference).passed();
            return Ok(run.timed_out(is_right));
        }
        if !run.is_refusal(&reference) {
            run.ensure_ended()?;
        }
        let prober = Prober {
            run: &|stdin, limits| candidate.run(stdin.as_bytes(), limits).ok(),
            style: &candidate.style,
            judge: self.judge,
            question,
            // What is learned outlives this case, so it must not depend on its share of the memory.
            limits: Limits {
                memory_bytes: self.memory.saturating_mul(2),
                ..run.limits
            },
            has_hung: false.into(),
        };
        let is_column_first =
            reference.has_graph() && prober.graphs().is_some_and(|style| style.is_column_first);
        if is_column_first {
            reference.transpose();
        }
        let examiner = Examiner {
            words: &self.judge.words,
            prober: Some(&prober),
            memory: self.memory,
        };
        let mut finding = examiner.judge(stdout, &reference);
        if !finding.passed() {
            run.ensure_ended()?;
        }
        if is_column_first {
            finding.add_remark(COLUMN_FIRST);
            finding.note = Some(COLUMN_FIRST);
        }
        Ok(run.with_ending(finding))
    }

    /// Judges an output by its meaning, without running its program.
    pub(super) fn unprobed(&self, stdout: Vec<u8>, reference: &Reference) -> Finding {
        let examiner = Examiner {
            words: &self.judge.words,
            prober: None,
            memory: self.memory,
        };
        examiner.judge(stdout, reference)
    }

    pub(super) fn budget(&self, time: Duration) -> Budget {
        Budget::new(self.memory).with_deadline(Instant::now().checked_add(time))
    }

    /// `allowance` is what a right output may take.
    fn run(
        &mut self,
        candidate: &Candidate,
        stdin: &[u8],
        allowance: u64,
        copies: u64,
    ) -> Result<Run<'a>, Finding> {
        let allowance = allowance.max(LEAST_OUTPUT_LIMIT);
        let wanted = self.judge.max_output.unwrap_or(allowance);
        let limits = Limits {
            time: self.judge.timeout,
            output_bytes: wanted.min(self.memory / copies),
            memory_bytes: self.memory,
        };
        let finished = candidate.run(stdin, limits).map_err(|error| Finding {
            is_trouble: matches!(error, process::Error::System(_)),
            ..Finding::new(Verdict::Crashed, error)
        })?;
        self.time = Some(finished.wall);
        Ok(Run {
            judge: self.judge,
            finished,
            limits,
            lacks_memory: limits.output_bytes < wanted,
        })
    }

    pub(super) fn reference(&self, question: &Question) -> Result<Reference, Finding> {
        let budget = self.budget(self.judge.timeout.max(LEAST_REFERENCE_TIME));
        Reference::new(question, self.judge.options.settings, &budget)
    }
}
