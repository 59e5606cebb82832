//! Judges one program, or the built-in interpreter, on one input.

use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use super::expected::{self, ExpectedFiles, Originals};
use super::own::OwnRun;
use super::reference::{Reference, Unanswered, handout_form};
use super::verdict::{Finding, Verdict};
use super::{meaning, text};
use crate::batch::Input;
use crate::budget::{Budget, Bytes};
use crate::program::{self, Ending, Limits, Program};
use crate::script::{self, Content, Options, Stopped};

/// An output may always be this long, unless the user sets a limit.
const LEAST_OUTPUT_LIMIT: u64 = 16_000_000;
/// The built-in interpreter gets at least this long to work out what another program must print.
const LEAST_REFERENCE_TIME: Duration = Duration::from_secs(60);
/// An output is held several times over: as bytes, decoded and evened out, and so is the expected one.
const COPIES_OF_OUTPUT: u64 = 16;
/// A four-byte move takes 24 bytes once parsed, in a vector that may be half empty.
const COPIES_OF_INPUT: u64 = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Comparison {
    /// The same bytes as NAME.out
    Exact,
    /// The same as NAME.out but for encoding, line ends and trailing blanks
    Text,
    /// The same graphs, evaluations and results, in any wording and with any node ids
    Graph,
}

pub struct Judge {
    pub options: Options,
    pub comparison: Comparison,
    pub expected: ExpectedFiles,
    /// Present when expected files are to be rewritten.
    pub blessing: Option<Originals>,
    pub timeout: Duration,
    pub max_output: Option<u64>,
    pub raw_input: bool,
}

/// Why a case was not judged to its end.
pub enum Stop {
    /// The input was found in a folder and has nothing to run.
    Skipped,
    /// With more memory, the finding could be another.
    Cramped(Finding),
    Failed(Finding),
}

impl Stop {
    pub fn into_finding(self) -> Option<Finding> {
        match self {
            Self::Skipped => None,
            Self::Cramped(finding) | Self::Failed(finding) => Some(finding),
        }
    }
}

/// One case on its way.
pub struct Case<'a> {
    pub judge: &'a Judge,
    pub memory: u64,
    /// Whether the case can be tried again with more memory.
    pub has_more_memory: bool,
    /// How long the judged run took.
    pub time: Option<Duration>,
}

impl Case<'_> {
    /// Compares the built-in interpreter with the expected files.
    pub fn own(
        &mut self,
        input: &Input,
        open: &dyn Fn() -> io::Result<Box<dyn Read>>,
    ) -> Result<Finding, Stop> {
        let (out, err) = (
            self.judge.expected.path(input, "out"),
            self.judge.expected.path(input, "err"),
        );
        let started = Instant::now();
        let run = self.run_own(&mut open().map_err(cannot_read(&input.path))?, &input.path)?;
        self.time = Some(started.elapsed());
        // An input that has lost its commands must not slip away unnoticed.
        if run.has_nothing_to_run
            && !input.named
            && (!out.exists() || self.judge.blessing.is_some())
        {
            return Err(Stop::Skipped);
        }
        let output = match (self.expected(&out)?, self.judge.comparison) {
            (None, _) => Some(no_expected_output(&out)),
            (Some(expected), Comparison::Graph) => {
                let (_, content) = self.parse(input, open)?;
                Some(meaning::judge(
                    &expected,
                    &self.reference(&content)?,
                    self.memory / 4,
                ))
                .filter(|finding| !finding.passed())
            }
            (Some(expected), _) => self.compare_text(&expected, &run.output, || Some(&run)),
        };
        let refusals =
            expected::compare_refusals(&self.expected(&err)?.unwrap_or_default(), &run.diagnostics);
        if self.judge.blessing.is_none() {
            return Ok(match (output, refusals) {
                (Some(output), Some(refusals)) if output.verdict == Verdict::Differs => {
                    output.showing(format_args!("also {}", refusals.message))
                }
                (output, refusals) => output.or(refusals).unwrap_or_else(Finding::pass),
            });
        }
        let name = input.file_name();
        let diagnostics: String = run
            .diagnostics
            .iter()
            .map(|diagnostic| diagnostic.display(&name).to_string())
            .collect();
        let diagnostics = Some(diagnostics.as_bytes()).filter(|text| !text.is_empty());
        let changes = [
            output.map(|_| (&*out, Some(&run.output[..]))),
            refusals.map(|_| (&*err, diagnostics)),
        ];
        self.bless(changes.into_iter().flatten())
    }

    /// Reads a whole input for another program.
    pub fn parse(
        &self,
        input: &Input,
        open: &dyn Fn() -> io::Result<Box<dyn Read>>,
    ) -> Result<(Vec<u8>, Content), Stop> {
        let read =
            open().and_then(|source| expected::read_at_most(source, self.memory / COPIES_OF_INPUT));
        let bytes = read.map_err(cannot_read(&input.path))?;
        match script::parse(&mut &bytes[..], self.judge.options.dialect)
            .map_err(cannot_read(&input.path))?
        {
            Content::Nothing if !input.named => Err(Stop::Skipped),
            Content::Nothing => Err(Stop::Failed(Finding::new(
                Verdict::Unreadable,
                "the input is neither an HW8 script nor a Sheet 10 game",
            ))),
            content => Ok((bytes, content)),
        }
    }

    /// Judges another program on an input that [`Self::parse`] has read.
    pub fn other(
        &mut self,
        program: &Program,
        input: &Input,
        bytes: &[u8],
        content: &Content,
    ) -> Result<Finding, Stop> {
        let clean = handout_form(content);
        let stdin = if self.judge.raw_input {
            bytes
        } else {
            clean.as_bytes()
        };
        if self.judge.comparison == Comparison::Graph {
            return self.by_meaning(program, stdin, content);
        }
        let out = self.judge.expected.path(input, "out");
        let expected = self.expected(&out)?;
        if expected.is_none() && self.judge.blessing.is_none() {
            return Ok(no_expected_output(&out));
        }
        let stdout = self.run_other(
            program,
            stdin,
            expected
                .as_ref()
                .map_or(0, |expected| 4 * expected.len() as u64),
        )?;
        let Some(expected) = expected else {
            return self.bless([(&*out, Some(&stdout[..]))]);
        };
        let own = std::cell::OnceCell::new();
        let own = || {
            own.get_or_init(|| self.run_own(&mut &bytes[..], &input.path).ok())
                .as_ref()
        };
        match self.compare_text(&expected, &stdout, own) {
            Some(_) if self.judge.blessing.is_some() => self.bless([(&*out, Some(&stdout[..]))]),
            finding => Ok(finding.unwrap_or_else(Finding::pass)),
        }
    }

    /// Judges what `program` prints for `stdin` against what the interpreter makes of `content`.
    pub fn by_meaning(
        &mut self,
        program: &Program,
        stdin: &[u8],
        content: &Content,
    ) -> Result<Finding, Stop> {
        let reference = self.reference(content)?;
        let stdout = self.run_other(program, stdin, reference.generous_size())?;
        Ok(meaning::judge(&stdout, &reference, self.memory / 4))
    }

    /// Our own run tells which command is at fault, if it printed the same up to the difference.
    fn compare_text<'r>(
        &self,
        expected: &[u8],
        printed: &[u8],
        own: impl FnOnce() -> Option<&'r OwnRun>,
    ) -> Option<Finding> {
        let text::Difference { line, finding } = text::compare(
            expected,
            printed,
            self.judge.comparison == Comparison::Exact,
        )?;
        let agrees = |run: &&OwnRun| {
            let agreed = |other| {
                text::compare(other, &run.output, false).map_or(usize::MAX, |other| other.line)
            };
            run.output == printed || agreed(expected).max(agreed(printed)) > line
        };
        Some(
            match own().filter(agrees).and_then(|run| run.origin(line)) {
                Some(origin) => finding.at(origin),
                None => finding,
            },
        )
    }

    fn budget(&self, time: Duration) -> Budget {
        Budget::new(self.memory).with_deadline(Instant::now().checked_add(time))
    }

    fn run_own(&self, input: &mut dyn Read, path: &Path) -> Result<OwnRun, Stop> {
        let budget = self
            .budget(self.judge.timeout)
            .with_memory(self.memory / 4 * 3);
        let wanted = self.judge.max_output.unwrap_or(u64::MAX);
        let most_output = wanted.min(self.memory / COPIES_OF_OUTPUT);
        OwnRun::new(
            input,
            &self.judge.options,
            &budget,
            most_output,
            self.has_more_memory,
        )
        .map_err(|stopped| match stopped {
            Stopped::Read(error) => cannot_read(path)(error),
            Stopped::Write(_) => too_much_output(most_output, wanted),
            Stopped::TimedOut => self.timed_out(),
            Stopped::Outgrown => Stop::Cramped(Finding::trouble(stopped)),
        })
    }

    /// The program's output, if it ran to its end. `allowance` is what a right output may take.
    fn run_other(
        &mut self,
        program: &Program,
        stdin: &[u8],
        allowance: u64,
    ) -> Result<Vec<u8>, Stop> {
        let wanted = self
            .judge
            .max_output
            .unwrap_or(allowance.max(LEAST_OUTPUT_LIMIT));
        let output_bytes = wanted.min(self.memory / COPIES_OF_OUTPUT);
        let limits = Limits {
            time: self.judge.timeout,
            output_bytes,
            memory_bytes: self.memory,
        };
        let run = program::run(program, stdin, limits).map_err(|error| {
            let is_trouble = matches!(error, program::Error::System(_));
            Stop::Failed(Finding {
                is_trouble,
                ..Finding::new(Verdict::Crashed, error)
            })
        })?;
        self.time = Some(run.wall);
        let crashed = |message| Finding::new(Verdict::Crashed, message);
        match run.ending {
            Ending::Exited(_) => Ok(run.stdout),
            Ending::Killed(signal) => Err(Stop::Failed(crashed(format!("killed by {signal}")))),
            Ending::TimedOut => Err(self.timed_out()),
            Ending::TooMuchOutput => Err(too_much_output(output_bytes, wanted)),
            Ending::TooMuchMemory => Err(Stop::Cramped(crashed(format!(
                "ended for holding more than {} of memory (--max-memory)",
                Bytes(self.memory)
            )))),
        }
    }

    fn reference(&self, content: &Content) -> Result<Reference, Stop> {
        let budget = self.budget(self.judge.timeout.max(LEAST_REFERENCE_TIME));
        let unanswered = |reason: &str| {
            Finding::new(
                Verdict::NoExpectedOutput,
                format_args!("the built-in interpreter cannot answer: {reason}"),
            )
        };
        Reference::new(content, self.judge.options.settings, &budget).map_err(|why| match why {
            Unanswered::TooLarge(reason) => Stop::Cramped(unanswered(&reason)),
            Unanswered::TimedOut => Stop::Failed(unanswered("it ran out of time (--timeout)")),
        })
    }

    fn timed_out(&self) -> Stop {
        let timeout = humantime::format_duration(self.judge.timeout);
        Stop::Failed(Finding::new(
            Verdict::TimedOut,
            format_args!("still running after {timeout} (--timeout)"),
        ))
    }

    fn expected(&self, path: &Path) -> Result<Option<Vec<u8>>, Stop> {
        // Twice the longest output, which UTF-16 makes of it.
        expected::read(path, self.memory / COPIES_OF_OUTPUT * 2).map_err(cannot_read(path))
    }

    fn bless<'c>(
        &self,
        changes: impl IntoIterator<Item = (&'c Path, Option<&'c [u8]>)>,
    ) -> Result<Finding, Stop> {
        let mut done = Vec::new();
        if let Some(originals) = &self.judge.blessing {
            for (path, contents) in changes {
                match originals.bless(path, contents) {
                    Ok(change) => done.push(change),
                    Err(error) => {
                        return Err(Stop::Failed(
                            Finding::trouble(error).showing(done.join("\n")),
                        ));
                    }
                }
            }
        }
        Ok(Finding::new(Verdict::Pass, done.join(", ")))
    }
}

fn no_expected_output(path: &Path) -> Finding {
    Finding::new(
        Verdict::NoExpectedOutput,
        format_args!("there is no {}; --bless records it", path.display()),
    )
}

fn too_much_output(limit: u64, wanted: u64) -> Stop {
    let finding = |option| {
        Finding::new(
            Verdict::TooMuchOutput,
            format_args!("stopped after printing {} ({option})", Bytes(limit)),
        )
    };
    if limit < wanted {
        Stop::Cramped(finding("--max-memory"))
    } else {
        Stop::Failed(finding("--max-output"))
    }
}

fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Stop {
    move |error| {
        let finding = Finding::trouble(format_args!("cannot read {}: {error}", path.display()));
        if error.kind() == io::ErrorKind::FileTooLarge {
            Stop::Cramped(finding)
        } else {
            Stop::Failed(finding)
        }
    }
}
