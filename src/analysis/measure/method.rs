//! How cases are measured.

use std::time::Duration;

use super::record::{RUN_ERROR, USUAL_SAMPLES};
use crate::script::Options;

pub const MOST_SAMPLES: usize = 10_000;
/// A linear search takes about three seconds for so many steps.
pub const SEARCH_LIMIT: f64 = 1e10;
/// Checking so many printed nodes takes about half a second.
pub const MOST_CHECKED_NODES: u64 = 20_000;
/// Checking so many takes about as long as counting the case.
pub const FEW_CHECKED_NODES: u64 = 400;
/// The speed of a shared machine drifts over seconds. Samples that span this long see most of the
/// drift, and a small table still takes under a quarter of a minute.
pub const SPAN: Duration = Duration::from_secs(12);

#[derive(Clone, Debug)]
pub struct Method {
    pub samples: usize,
    /// How long one sample of a group of workloads takes. With zero, a sample is a single timing.
    pub sample_time: Duration,
    /// A case that takes over 1/`slow_share` of that time is slow, and may get only one timing in a
    /// sample. The others get at least three.
    pub slow_share: u32,
    /// The time for all the passes of one case, set-up included.
    pub time: Option<Duration>,
    pub precision: Option<Precision>,
    /// A storage that searches linearly is skipped where the predicted links times nodes exceed this.
    pub search_limit: f64,
    /// Whether each command of an input is measured apart, as well as the whole.
    pub by_command: bool,
    /// Whether instructions are counted, and a program's heap. A storage always counts its steps, and
    /// a program that was built from source its blocks.
    pub is_counted: bool,
    /// Whether Valgrind, if it is used, also finds a program's heap and its leaks.
    pub with_heap: bool,
    /// A program's answer to a case is checked if it prints at most so many nodes.
    pub most_checked_nodes: u64,
    /// Each case is measured on each of these; without any, on the global pool.
    pub threads: Vec<usize>,
    /// Its storage is not used.
    pub options: Options,
}

/// More samples are taken until each interval is within `margin`, or a group of workloads has had
/// `time` for them.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    pub margin: f64,
    pub time: Duration,
}

impl Method {
    /// The usual method for this many samples. Too few to quote are taken as quickly as possible.
    pub fn new(samples: usize, precision: Option<Precision>) -> Method {
        let sample_time = match samples < USUAL_SAMPLES && precision.is_none() {
            true => Duration::ZERO,
            false => SPAN.div_f64(samples.max(USUAL_SAMPLES) as f64),
        };
        Method {
            samples,
            sample_time,
            slow_share: 6,
            time: None,
            precision,
            search_limit: SEARCH_LIMIT,
            by_command: false,
            is_counted: false,
            with_heap: true,
            most_checked_nodes: MOST_CHECKED_NODES,
            threads: Vec::new(),
            options: Options::default(),
        }
    }

    /// For a first look at many cases. Its samples are a quarter as long, and it does not repeat a
    /// timing of over 30 ms within a sample, since those are most of the work.
    pub fn brief() -> Method {
        let usual = Method::new(USUAL_SAMPLES, None);
        Method {
            sample_time: usual.sample_time / 4,
            slow_share: 20,
            ..usual
        }
    }

    pub(super) fn is_slow(&self, timing: Duration) -> bool {
        timing * self.slow_share >= self.sample_time
    }
}

impl Precision {
    /// No number of samples takes an interval much below the error that they all share.
    pub const BEST: f64 = 1.1 * RUN_ERROR;
}
