//! What a job may spend and what it has spent: memory, time, progress and counted work.

mod allocate;
pub mod interrupt;
mod machine;
mod probe;
mod setting;
pub mod threads;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use allocate::{filled, lengthen, reserve};
pub use machine::{address_limit, default_memory, usable_memory};
pub use probe::{Counters, Probe, Silent};
pub use setting::Setting;

/// An amount of memory, shown in decimal units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            u64::MAX => f.write_str("over 18 EB"),
            bytes => bytesize::ByteSize(bytes).display().si().fmt(f),
        }
    }
}

/// Why a job stopped short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exceeded {
    Memory { needed: Bytes, budget: Bytes },
    Allocation(Bytes),
    Time,
}

impl fmt::Display for Exceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Memory { needed, budget } => write!(
                f,
                "it needs {needed} of memory and the budget is {}",
                Setting::Memory(budget)
            ),
            Self::Allocation(bytes) => {
                write!(f, "the system would not give it {bytes} more memory")
            }
            Self::Time => f.write_str("it ran out of time"),
        }
    }
}

impl std::error::Error for Exceeded {}

/// News from a long job, in its own units: positions, for a sweep.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// About this many are to be done in all.
    Total(u64),
    /// This many more are done.
    Advanced(u64),
}

/// The limits of one job, and where its progress goes.
#[derive(Clone)]
pub struct Budget {
    memory: u64,
    /// With how long the process had been stopped when it was set.
    deadline: Option<(Instant, Duration)>,
    progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Budget {
    /// A budget of `memory` bytes and unlimited time.
    pub fn new(memory: u64) -> Self {
        Self {
            memory,
            deadline: None,
            progress: None,
        }
    }

    pub fn memory(&self) -> u64 {
        self.memory
    }

    pub fn with_memory(self, memory: u64) -> Self {
        Self { memory, ..self }
    }

    /// Time for which the process is stopped, as by Ctrl-Z, does not count.
    pub fn with_deadline(self, deadline: Option<Instant>) -> Self {
        let deadline = deadline.map(|deadline| (deadline, interrupt::time_stopped()));
        Self { deadline, ..self }
    }

    /// `progress` is called from any thread.
    pub fn with_progress(self, progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self {
            progress: Some(Arc::new(progress)),
            ..self
        }
    }

    /// Checks that a job may hold `bytes` in all.
    pub fn require(&self, bytes: u64) -> Result<(), Exceeded> {
        if bytes > self.memory {
            return Err(Exceeded::Memory {
                needed: Bytes(bytes),
                budget: Bytes(self.memory),
            });
        }
        Ok(())
    }

    pub fn check_time(&self) -> Result<(), Exceeded> {
        let has_passed = |(deadline, stopped): (Instant, Duration)| {
            let late = Instant::now().checked_duration_since(deadline);
            late.is_some_and(|late| late + stopped >= interrupt::time_stopped())
        };
        match self.deadline {
            Some(deadline) if has_passed(deadline) => Err(Exceeded::Time),
            _ => Ok(()),
        }
    }

    pub fn report(&self, progress: Progress) {
        if let Some(report) = &self.progress {
            report(progress);
        }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(default_memory())
    }
}
