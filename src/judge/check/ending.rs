//! What the way in which a run ended says of the program.

use super::fault::FaultKind;
use super::reference::Reference;
use super::replay::Mistake;
use super::settings::Judge;
use super::verdict::{Finding, Verdict};
use crate::budget::Bytes;
use crate::system::process::{Ending, Finished, Limits};

const STDERR_LINES: usize = 12;

/// A judged run that has come to an end, or was ended.
pub struct Run<'a> {
    pub judge: &'a Judge,
    pub finished: Finished,
    pub limits: Limits,
    /// Whether the limit on the output was lowered to fit the memory.
    pub lacks_memory: bool,
}

impl Run<'_> {
    /// Fails for a crash, and for a run that was ended at a limit.
    pub fn ensure_ended(&self) -> Result<(), Finding> {
        let finding = match (self.finished.crash(), self.finished.ending) {
            (Some(crash), _) => Finding::new(Verdict::Crashed, crash),
            (_, Ending::TimedOut) => self.judge.timed_out(),
            (_, Ending::TooMuchOutput) => {
                too_much_output(self.limits.output_bytes, self.lacks_memory)
            }
            (_, Ending::TooMuchMemory) => {
                let memory = Bytes(self.limits.memory_bytes);
                let message =
                    format!("ended for holding more than {memory} of memory (--max-memory)");
                Finding::new(Verdict::Crashed, message).for_lack_of_memory()
            }
            _ => return Ok(()),
        };
        Err(self.with_stderr(finding))
    }

    /// For a run that has timed out. `is_right` says whether its output is.
    pub fn timed_out(&self, is_right: bool) -> Finding {
        let mut finding = self.judge.timed_out();
        if is_right {
            let praise = "the output is right, but the program did not end: ";
            finding.message.insert_str(0, praise);
            finding.fault = Some(FaultKind::DoesNotEnd);
        }
        self.with_stderr(finding)
    }

    pub fn has_expected_exit(&self) -> bool {
        self.finished.ending == Ending::Exited(self.judge.expect_exit.unwrap_or(0))
    }

    /// Mentions or judges the exit code, and shows stderr with a failure.
    pub fn with_ending(&self, mut finding: Finding) -> Finding {
        match (self.finished.ending, self.judge.expect_exit) {
            _ if self.has_expected_exit() => {}
            (Ending::Exited(code), Some(wanted)) if finding.passed() => {
                let message = format!("{code}, expected {wanted} (--expect-exit)");
                finding = Finding::differs(FaultKind::WrongExitCode, message);
            }
            (Ending::Exited(code), _) => finding.add_remark(&format!("exit code {code}")),
            _ => {}
        }
        self.with_stderr(finding)
    }

    fn with_stderr(&self, finding: Finding) -> Finding {
        match self.finished.stderr_excerpt(STDERR_LINES) {
            stderr if stderr.is_empty() || finding.passed() => finding,
            stderr => finding.drawing("stderr", stderr),
        }
    }

    /// Whether a run that did not end well may be a Sheet 10 program's way to refuse a mistake: by an
    /// assertion or an exception of its own, or by asking for a size until the input has run out.
    pub fn is_refusal(&self, reference: &Reference) -> bool {
        reference.mistake().is_some_and(|mistake| {
            self.finished.has_stopped_itself()
                || self.finished.ending == Ending::TooMuchOutput
                    && matches!(mistake, Mistake::BadSize(..))
        })
    }
}

impl Judge {
    pub(super) fn timed_out(&self) -> Finding {
        let timeout = humantime::format_duration(self.timeout);
        let message = format!("still running after {timeout} (--timeout)");
        Finding::new(Verdict::TimedOut, message)
    }
}

pub fn too_much_output(limit: u64, needs_memory: bool) -> Finding {
    let option = if needs_memory {
        "--max-memory"
    } else {
        "--max-output"
    };
    let message = format!("stopped after printing {} ({option})", Bytes(limit));
    Finding {
        needs_memory,
        ..Finding::new(Verdict::TooMuchOutput, message)
    }
}
