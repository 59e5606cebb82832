//! Counted work, and the counters of a storage that add up to it.

use std::ops::{Index, IndexMut};

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// An amount of work that no load on the machine changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work {
    pub amount: u64,
    pub unit: Unit,
}

/// Amounts in two units are never compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
#[strum(serialize_all = "snake_case")]
pub enum Unit {
    /// The sum of [`Counter::STEPS`].
    Steps,
    /// The sum of those that a file has, if it lacks some.
    #[strum(to_string = "steps (of some counters)")]
    SomeSteps,
    /// As Valgrind counts them.
    Instructions,
    /// Of a storage's run less those of its set-up, as in files before version 0.4.
    #[strum(to_string = "instructions (of two runs)")]
    InstructionsOfTwoRuns,
    /// Basic blocks of a program that was built from its source.
    Blocks,
}

impl Work {
    pub fn instructions(amount: u64) -> Work {
        Work {
            amount,
            unit: Unit::Instructions,
        }
    }
}

/// Something that a storage counts, which is the same on every run.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Counter {
    Comparisons,
    LinkVisits,
    NodeVisits,
    CellVisits,
    LinesTested,
    HeapCalls,
    /// What the graph holds after the command.
    HeapBytes,
    PeakHeapBytes,
}

impl Counter {
    /// Those that add up to the work.
    pub const STEPS: [Counter; 6] = [
        Self::Comparisons,
        Self::LinkVisits,
        Self::NodeVisits,
        Self::CellVisits,
        Self::LinesTested,
        Self::HeapCalls,
    ];

    /// Its column.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A value for each [`Counter`] that was counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters([Option<u64>; Counter::VARIANTS.len()]);

impl Counters {
    pub(super) fn steps(&self) -> Option<Work> {
        let counts = Counter::STEPS.map(|counter| self[counter]);
        let unit = match counts.contains(&None) {
            true => Unit::SomeSteps,
            false => Unit::Steps,
        };
        let amount = counts.into_iter().flatten().reduce(u64::saturating_add)?;
        Some(Work { amount, unit })
    }
}

impl Index<Counter> for Counters {
    type Output = Option<u64>;

    fn index(&self, counter: Counter) -> &Option<u64> {
        &self.0[counter as usize]
    }
}

impl IndexMut<Counter> for Counters {
    fn index_mut(&mut self, counter: Counter) -> &mut Option<u64> {
        &mut self.0[counter as usize]
    }
}
