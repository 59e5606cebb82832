//! Judges the built-in interpreter against the expected files, as its output streams by.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use super::case::{COPIES_TO_READ, Case, nothing_to_run};
use super::ending::too_much_output;
use super::expected::{self, cannot_read};
use super::settings::Comparison;
use super::source::Source;
use super::text::{Comparer, Difference};
use super::verdict::{Finding, Origin, Verdict};
use crate::script::{self, Content, Diagnostic, Observer, Step, Stopped};
use crate::system::files::ProtectedInputs;

/// What a run of the interpreter tells besides its output.
#[derive(Default)]
struct OwnRun {
    diagnostics: Vec<Diagnostic>,
    has_nothing_to_run: bool,
    /// The step that printed the line that was asked about, or else the last one that printed.
    origin: Option<Origin>,
}

impl Case<'_> {
    /// There is no finding for an input that was found in a folder and has nothing to run.
    pub(super) fn own(&mut self, source: &Source) -> Result<Option<Finding>, Finding> {
        let judge = self.judge;
        let input = source.input;
        let out = judge.expected.path(input, "out");
        let mut file = expected::open(&out)?;
        let as_text = (file.as_mut()).filter(|_| judge.comparison != Comparison::Graph);
        let mut comparer = as_text.map(|file| Comparer::new(file, judge.comparison));
        let started = Instant::now();
        let run = match &mut comparer {
            Some(comparer) => self.interpret(source, comparer, None)?,
            None => self.interpret(source, &mut io::sink(), None)?,
        };
        self.time = Some(started.elapsed());
        if run.has_nothing_to_run && !self.is_case(input) {
            return Ok(None);
        }
        // What an input printed before it lost its commands must not be recorded over.
        let has_output = || out.metadata().is_ok_and(|about| about.len() > 0);
        if run.has_nothing_to_run && !input.named && judge.blessing.is_some() && has_output() {
            return Err(nothing_to_run());
        }
        let output = match comparer {
            Some(comparer) => (comparer.finish().map_err(cannot_read(&out))?)
                .map(|found| self.locate(found, source, &out)),
            None => Some(self.stored(source, &out)?).filter(|finding| !finding.passed()),
        };
        let err = expected::read(&judge.expected.path(input, "err"), self.memory / 8)?;
        let refusals = expected::compare_refusals(&err.unwrap_or_default(), &run.diagnostics);
        let finding = match (output, refusals, &judge.blessing) {
            (Some(output), ..) if output.needs_memory => output,
            (output, refusals, Some(inputs)) => {
                let diagnostics = refusals.map(|_| &run.diagnostics[..]);
                self.bless(source, inputs, output.is_some(), diagnostics)?
            }
            (Some(output), Some(refusals), _) if output.verdict == Verdict::Differs => {
                output.showing(format_args!("also {}", refusals.message))
            }
            (output, refusals, _) => output.or(refusals).unwrap_or_else(Finding::pass),
        };
        Ok(Some(finding))
    }

    /// Judges the output that is stored in `out` by its meaning.
    fn stored(&self, source: &Source, out: &Path) -> Result<Finding, Finding> {
        if !out.exists() {
            return Ok(expected::missing(out));
        }
        let parsed = self.parse(source)?;
        let question = parsed.map_or(Content::Nothing.into(), |(_, question)| question);
        let reference = self.reference(&question)?;
        let stored = expected::read(out, self.memory / COPIES_TO_READ)?;
        Ok(self.unprobed(stored.unwrap_or_default(), &reference))
    }

    /// Rewrites `NAME.out` if it differs, and `NAME.err` if there are `diagnostics` for it.
    fn bless(
        &self,
        source: &Source,
        inputs: &ProtectedInputs,
        differs: bool,
        diagnostics: Option<&[Diagnostic]>,
    ) -> Result<Finding, Finding> {
        let [out, err] = ["out", "err"].map(|end| self.judge.expected.path(source.input, end));
        let mut done = Vec::new();
        if differs {
            let write = |file: &mut dyn Write| self.interpret(source, file, None).map(drop);
            done.push(expected::bless(inputs, &out, write)?);
        }
        if let Some(diagnostics) = diagnostics {
            let name = source.input.file_name();
            let write = |file: &mut dyn Write| {
                (diagnostics.iter())
                    .try_for_each(|diagnostic| write!(file, "{}", diagnostic.display(&name)))
                    .map_err(Finding::trouble)
            };
            let blessed = match diagnostics {
                [] => expected::remove(inputs, &err),
                _ => expected::bless(inputs, &err, write),
            };
            done.push(blessed.map_err(|finding| finding.showing(done.join("\n")))?);
        }
        Ok(Finding::new(Verdict::Pass, done.join(", ")))
    }

    /// Names the command at fault, if the interpreter prints what is expected up to the difference.
    pub(super) fn locate(&self, found: Difference, source: &Source, out: &Path) -> Finding {
        let origin = || {
            let mut file = expected::open(out).ok()??;
            let mut comparer = Comparer::new(&mut file, Comparison::Text);
            let run = self.interpret(source, &mut comparer, Some(found.line));
            let own = comparer.finish().ok()?;
            let agrees = own.is_none_or(|own| own.line >= found.line);
            run.ok()?.origin.filter(|_| agrees)
        };
        origin().iter().fold(found.finding, Finding::at)
    }

    /// Runs the input to its end, or until it has printed `last_line`, counted from 0.
    fn interpret(
        &self,
        source: &Source,
        out: &mut dyn Write,
        last_line: Option<usize>,
    ) -> Result<OwnRun, Finding> {
        let most_bytes = self.judge.max_output.unwrap_or(u64::MAX);
        let mut watcher = Watcher {
            case: self,
            out: BufWriter::new(out),
            run: OwnRun::default(),
            bytes: 0,
            most_bytes,
            lines: 0,
            last_line: last_line.unwrap_or(usize::MAX),
            has_printed: false,
        };
        let budget = self.budget(self.judge.timeout);
        let options = &self.judge.options;
        match script::run(&mut source.open()?, options, &budget, &mut watcher) {
            Ok(summary) => watcher.run.has_nothing_to_run = summary.dialect.is_none(),
            Err(Stopped::Write(_)) if watcher.lines > watcher.last_line => {}
            Err(Stopped::Write(_)) if watcher.bytes > most_bytes => {
                return Err(too_much_output(most_bytes, false));
            }
            Err(Stopped::Write(error)) => return Err(Finding::trouble(error)),
            Err(Stopped::Read(error)) => return Err(cannot_read(&source.input.path)(error)),
            Err(Stopped::TimedOut) => return Err(self.judge.timed_out()),
            Err(outgrown) => return Err(Finding::trouble(outgrown).for_lack_of_memory()),
        }
        watcher.flush().map_err(Finding::trouble)?;
        Ok(watcher.run)
    }
}

/// Passes the output on and counts it. It ends a run early with an error.
struct Watcher<'a> {
    case: &'a Case<'a>,
    out: BufWriter<&'a mut dyn Write>,
    run: OwnRun,
    bytes: u64,
    most_bytes: u64,
    lines: usize,
    last_line: usize,
    /// Whether the present step has.
    has_printed: bool,
}

impl Write for Watcher<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes += bytes.len() as u64;
        if self.bytes > self.most_bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.lines += bytes.iter().filter(|&&byte| byte == b'\n').count();
        self.has_printed |= !bytes.is_empty();
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Observer for Watcher<'_> {
    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> io::Result<()> {
        self.run.diagnostics.push(diagnostic.clone());
        Ok(())
    }

    fn step(&mut self, step: Step) -> io::Result<Option<String>> {
        if std::mem::take(&mut self.has_printed) {
            let what = match step {
                Step::Command { command, .. } => command.name(),
                Step::Result { .. } => "last move",
            };
            self.run.origin = Some(Origin::new(step.line(), what, 0));
        }
        match self.lines > self.last_line {
            true => Err(io::ErrorKind::WriteZero.into()),
            false => Ok(None),
        }
    }

    fn has_more_memory(&self) -> bool {
        !self.case.is_alone
    }
}
