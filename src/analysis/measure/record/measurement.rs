//! All that is known of one case: one workload on one storage, engine or program.

use std::sync::Arc;

use strum::{EnumDiscriminants, IntoStaticStr, VariantArray};

use super::estimate::Estimate;
use super::profile::Profile;
use super::work::{Counter, Counters, Work};
use crate::system::files::Checksum;

/// Tables, gates and claims read its cost only through [`time`](Self::time), [`work`](Self::work)
/// and [`memory`](Self::memory), so they cannot disagree.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    pub kind: Kind,
    pub status: Status,
    /// Why the status is not `ok`. Files before version 0.4 do not say.
    pub reason: Option<Arc<str>>,
    /// Of the commands of a user's input, without its comments and spacing.
    pub input_hash: Option<Checksum>,
    /// Of the files that ran the case: the user's program, or `noughts` itself.
    pub program_hash: Option<Checksum>,
    /// The graph that the command found.
    pub before: Option<Extent>,
    /// The graph that it left.
    pub after: Option<Extent>,
    /// The most that it had on the way.
    pub peak: Option<Extent>,
    /// The mean number of legal moves of the expanded nodes.
    pub branching: Option<f64>,
    /// How many of an input's commands were refused.
    pub refused: Option<u64>,
    /// How many inputs the case stands for in a total: more than one if it is of a random sample.
    pub weight: f64,
    pub samples: Vec<Sample>,
}

/// How a case ended. When rows of one case disagree, the greatest stands.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    #[default]
    Ok,
    /// Took longer than the time allowed.
    Timeout,
    /// Too large by its predicted counts, or impossible on its board.
    Skipped,
    /// Crashed, was refused, or built a graph of the wrong size.
    Failed,
}

impl Status {
    /// Its word in the `status` column.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The nodes and links of a graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    pub nodes: u64,
    pub links: u64,
}

impl Extent {
    /// The more nodes and the more links.
    pub fn larger(self, other: Extent) -> Extent {
        Extent {
            nodes: self.nodes.max(other.nodes),
            links: self.links.max(other.links),
        }
    }
}

/// What became of a program's answers, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Checked {
    Pass,
    Unreadable,
    Differs,
}

impl Checked {
    /// Its word in the `checked` column.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Which answers were checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum CheckedOn {
    /// A few small examples of the commands that the case uses.
    Examples,
    /// Those, and the case itself.
    Case,
}

/// What ran a case, with the counts that such a thing has. The `kind` column holds its `KindName`.
#[derive(Clone, Debug, PartialEq, EnumDiscriminants)]
#[strum_discriminants(name(KindName), derive(IntoStaticStr, VariantArray))]
#[strum_discriminants(strum(serialize_all = "snake_case"))]
pub enum Kind {
    Storage {
        counters: Counters,
        /// With `--instrument`.
        instructions: Option<Work>,
    },
    Engine {
        /// With `--instrument`.
        instructions: Option<Work>,
    },
    Program(ProgramCounts),
}

/// What is known of another program's run besides its times.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProgramCounts {
    pub scope: Scope,
    pub checked: Option<Checked>,
    pub checked_on: Option<CheckedOn>,
    pub work: Option<Work>,
    /// Where that work was done.
    pub profile: Option<Arc<Profile>>,
    /// Beyond that of a board without a graph, as for a storage.
    pub peak_heap_bytes: Option<u64>,
    /// In the whole run, by the rule of `check --leaks`.
    pub leaked_bytes: Option<u64>,
}

/// What a program's time and work cover. Figures of two scopes are never compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Scope {
    /// The command alone, or the whole of an input.
    #[default]
    Command,
    /// A run with the command less a run without it, since the program reads all its input first.
    Difference,
    /// The whole process with its set-up, as in files before version 0.3.
    Process,
}

/// Some timings of a case that were taken in one stretch of time. It holds the fastest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub time_ns: u64,
    /// On all threads. For another program it is of the whole process.
    pub cpu_ns: Option<u64>,
    /// Of another program's whole process.
    pub peak_rss_bytes: Option<u64>,
}

impl Measurement {
    /// A case with no figures yet.
    pub fn new(kind: Kind) -> Measurement {
        Measurement {
            kind,
            status: Status::Ok,
            reason: None,
            input_hash: None,
            program_hash: None,
            before: None,
            after: None,
            peak: None,
            branching: None,
            refused: None,
            weight: 1.0,
            samples: Vec::new(),
        }
    }

    /// In nanoseconds. Like the work and the memory, it is absent unless the case is `ok`.
    pub fn time(&self) -> Option<Estimate> {
        let times = self.samples.iter().map(|sample| sample.time_ns as f64);
        Estimate::of(times).filter(|_| self.is_ok())
    }

    /// A storage's instructions if they were counted, and otherwise its steps.
    pub fn work(&self) -> Option<Work> {
        let work = match &self.kind {
            Kind::Storage {
                counters,
                instructions,
            } => instructions.or(counters.steps()),
            Kind::Engine { instructions } => *instructions,
            Kind::Program(counts) => counts.work,
        };
        work.filter(|_| self.is_ok())
    }

    /// The most bytes that the graph had on the heap, scratch space included.
    pub fn memory(&self) -> Option<u64> {
        let bytes = match &self.kind {
            Kind::Storage { counters, .. } => counters[Counter::PeakHeapBytes],
            Kind::Engine { .. } => None,
            Kind::Program(counts) => counts.peak_heap_bytes,
        };
        bytes.filter(|_| self.is_ok())
    }

    pub fn is_ok(&self) -> bool {
        self.status == Status::Ok
    }

    pub fn program(&self) -> Option<&ProgramCounts> {
        match &self.kind {
            Kind::Program(counts) => Some(counts),
            _ => None,
        }
    }

    /// One of a storage's counters.
    pub fn counter(&self, counter: Counter) -> Option<u64> {
        match &self.kind {
            Kind::Storage { counters, .. } => counters[counter],
            _ => None,
        }
    }

    pub fn scope(&self) -> Scope {
        self.program().map_or(Scope::Command, |counts| counts.scope)
    }

    /// Whether the two are known to be of different inputs that had one name.
    pub fn is_of_other_input(&self, other: &Measurement) -> bool {
        Checksum::differ(self.input_hash, other.input_hash)
    }

    /// The graph that the cost depends on: the one that was left, or else the one that was dropped.
    pub fn size(&self) -> Option<Extent> {
        let left = self.after.filter(|size| size.nodes > 0);
        left.or(self.before).or(self.after)
    }

    /// Whether it is of an input, or a command of one, that ran on a storage and never had a graph,
    /// as a Sheet 10 game does.
    pub fn uses_no_storage(&self) -> bool {
        let is_input = self.refused.is_some();
        let mut graphs = [self.before, self.peak].into_iter().flatten();
        let is_storage = matches!(self.kind, Kind::Storage { .. });
        is_input && is_storage && graphs.all(|size| size.nodes == 0)
    }
}
