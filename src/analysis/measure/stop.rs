//! Why a case gave no figures.

use super::record::Status;

#[derive(Clone, Debug)]
pub struct Stop {
    pub status: Status,
    pub reason: String,
    pub cause: Cause,
}

/// Where the fault lies, which decides whether the run goes on and how it exits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// In what was measured.
    Case,
    /// In the means of measuring this case: its input cannot be read, or Valgrind cannot run it.
    Tool,
    /// In something that every other case needs too, such as room on the disk.
    Machine,
}

impl Stop {
    pub fn skipped(reason: impl ToString) -> Stop {
        Stop::new(Status::Skipped, reason)
    }

    pub fn failed(reason: impl ToString) -> Stop {
        Stop::new(Status::Failed, reason)
    }

    pub fn out_of_time() -> Stop {
        Stop::new(Status::Timeout, "it used up its time (--budget)")
    }

    pub fn caused_by(cause: Cause, reason: impl ToString) -> Stop {
        Stop {
            cause,
            ..Stop::failed(reason)
        }
    }

    /// Says when it happened, as in `under Valgrind`.
    pub fn during(self, when: &str) -> Stop {
        Stop {
            reason: format!("{when}, {}", self.reason),
            ..self
        }
    }

    fn new(status: Status, reason: impl ToString) -> Stop {
        Stop {
            status,
            reason: reason.to_string(),
            cause: Cause::Case,
        }
    }
}
