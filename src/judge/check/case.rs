//! Judges another program on one input.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::candidate::Candidate;
use super::ending::Run;
use super::expected::{self, cannot_read};
use super::meaning::Examiner;
use super::probes::Prober;
use super::question::Question;
use super::reference::{Reference, Unanswered};
use super::settings::{Comparison, Judge};
use super::text::{Comparer, Difference};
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
const COPIES_TO_READ: u64 = 5;
/// A four-byte move takes 24 bytes once parsed, in a vector that may be half empty.
const COPIES_OF_INPUT: u64 = 16;

const COLUMN_FIRST: &str = "it takes (i, j) as column i and row j, which the handout allows";

pub(super) fn nothing_to_run() -> Finding {
    let message = "the input is neither an HW8 script nor a Sheet 10 game; `noughts run` says why";
    Finding::new(Verdict::Unreadable, message)
}

/// Opens an input from its start.
pub type Open<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read>>;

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
        let parsed = self.parse(input, &|| Ok(Box::new(input.open()?)))?;
        Ok(parsed.map(|(_, question)| question))
    }

    /// A whole input, unless it has nothing to run and is no [case](Self::is_case).
    pub fn parse(&self, input: &Input, open: Open) -> Result<Option<(Vec<u8>, Question)>, Finding> {
        let read =
            open().and_then(|source| expected::read_at_most(source, self.memory / COPIES_OF_INPUT));
        let bytes = read.map_err(cannot_read(&input.path))?;
        let question = Question::parse(&bytes, self.judge.options.dialect)
            .map_err(cannot_read(&input.path))?;
        match question.content {
            Content::Nothing if !self.is_case(input) => Ok(None),
            Content::Nothing => Err(nothing_to_run()),
            _ => Ok(Some((bytes, question))),
        }
    }

    /// Whether an input must have a verdict, even if it turns out to have nothing to run.
    pub(super) fn is_case(&self, input: &Input) -> bool {
        input.named || self.judge.expected.path(input, "out").exists()
    }

    /// Judges another program on an input that [`Self::parse`] has read.
    pub fn other(
        &mut self,
        candidate: &Candidate,
        input: &Input,
        open: Open,
        (bytes, question): &(Vec<u8>, Question),
    ) -> Result<Finding, Finding> {
        let stdin = if self.judge.raw_input {
            bytes
        } else {
            question.stdin.as_bytes()
        };
        let finding = match self.judge.comparison {
            Comparison::Graph => self.meaning_of(candidate, question, stdin)?,
            _ => self.text_of(candidate, input, open, stdin)?,
        };
        if self.judge.forbids_leaks && finding.passed() {
            self.judge
                .ensure_no_leak(candidate, question, stdin, self.memory)?;
        }
        Ok(finding)
    }

    /// Compares what a program prints with the input's expected file.
    fn text_of(
        &mut self,
        candidate: &Candidate,
        input: &Input,
        open: Open,
        stdin: &[u8],
    ) -> Result<Finding, Finding> {
        let out = self.judge.expected.path(input, "out");
        let mut file = expected::open(&out)?;
        if file.is_none() && self.judge.blessing.is_none() {
            return Ok(expected::missing(&out));
        }
        let length = file
            .as_ref()
            .and_then(|file| file.metadata().ok())
            .map_or(0, |about| about.len());
        let run = self.run(candidate, stdin, 4 * length, COPIES_TO_COMPARE)?;
        run.ensure_ended()?;
        let stdout = &run.finished.stdout;
        let found = match &mut file {
            Some(file) => self.difference(file, stdout).map_err(cannot_read(&out))?,
            None => None,
        };
        let finding = match (found, &self.judge.blessing) {
            (None, _) if file.is_some() => Finding::pass(),
            (Some(found), None) => self.locate(found, input, open, &out),
            (_, Some(inputs)) if run.has_expected_exit() => {
                let write =
                    &mut |file: &mut dyn Write| file.write_all(stdout).map_err(Finding::trouble);
                Finding::new(Verdict::Pass, expected::bless(inputs, &out, write)?)
            }
            _ => Finding::new(
                Verdict::Crashed,
                "it fails, so its output is not recorded (--expect-exit)",
            ),
        };
        Ok(run.with_ending(finding))
    }

    fn difference(&self, expected: &mut File, stdout: &[u8]) -> io::Result<Option<Difference>> {
        let is_exact = self.judge.comparison == Comparison::Exact;
        let mut comparer = Comparer::new(expected, is_exact);
        if is_exact {
            comparer.write_all(stdout)?;
        } else {
            comparer.write_all(script::decode(stdout).as_bytes())?;
        }
        comparer.finish()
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
        // Probes would only hang too, so this output must be right by itself.
        if run.finished.ending == Ending::TimedOut
            && reference.has_answer()
            && self
                .examiner()
                .judge(run.take_stdout(), &reference)
                .passed()
        {
            return Ok(run.does_not_end());
        }
        if !run.is_refusal(&reference) {
            run.ensure_ended()?;
        }
        let prober = Prober {
            run: &|stdin, limits| candidate.run(stdin.as_bytes(), limits).ok(),
            style: &candidate.style,
            words: &self.judge.words,
            settings: self.judge.options.settings,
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
            program: Some((prober, question)),
            ..self.examiner()
        };
        let mut finding = examiner.judge(run.take_stdout(), &reference);
        if !finding.passed() {
            run.ensure_ended()?;
        }
        if is_column_first {
            finding = finding.noting(COLUMN_FIRST);
        }
        Ok(run.with_ending(finding))
    }

    /// Judges an output without running its program.
    fn examiner(&self) -> Examiner<'a> {
        Examiner {
            words: &self.judge.words,
            program: None,
            memory: self.memory,
        }
    }

    /// Judges the output that is stored in `out` by its meaning.
    pub(super) fn stored(
        &self,
        input: &Input,
        open: Open,
        out: &Path,
    ) -> Result<Option<Finding>, Finding> {
        let question = self
            .parse(input, open)?
            .map_or(Content::Nothing.into(), |(_, question)| question);
        let reference = self.reference(&question)?;
        let stored = expected::read(out, self.memory / COPIES_TO_READ)?;
        Ok(stored.map(|stored| self.examiner().judge(stored, &reference)))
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
        let wanted = self
            .judge
            .max_output
            .unwrap_or(allowance.max(LEAST_OUTPUT_LIMIT));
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

    fn reference(&self, question: &Question) -> Result<Reference, Finding> {
        let budget = self.budget(self.judge.timeout.max(LEAST_REFERENCE_TIME));
        let unanswered = |reason: &str| {
            Finding::new(
                Verdict::NoExpectedOutput,
                format_args!("the built-in interpreter cannot answer: {reason}"),
            )
        };
        Reference::new(question, self.judge.options.settings, &budget).map_err(|why| match why {
            Unanswered::TooLarge(reason) => unanswered(&reason).for_lack_of_memory(),
            Unanswered::TimedOut => unanswered("it ran out of time (--timeout)"),
        })
    }
}
