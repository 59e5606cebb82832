//! The figures of a case that a gate follows.

use strum::VariantArray;

use crate::analysis::measure::record::{Checked, Counter, Kind, Measurement, Unit};
use crate::output::table::grouped;
use crate::output::units;

/// In the order in which a table prefers to show them. It displays as its column in a file of
/// measurements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Quantity {
    #[strum(to_string = "{0}")]
    Work(Unit),
    /// A storage is judged by each of its counters, since their sum could hide one of them.
    #[strum(to_string = "{0}")]
    Counter(Counter),
    #[strum(to_string = "peak_heap_bytes")]
    Memory,
    #[strum(to_string = "leaked_bytes")]
    Leak,
    #[strum(to_string = "time_ns")]
    Time,
    /// These two are of a whole process. They are judged only where nothing is counted.
    #[strum(to_string = "cpu_ns")]
    ProcessorTime,
    #[strum(to_string = "peak_rss_bytes")]
    ResidentMemory,
    Nodes,
    Links,
    PeakNodes,
    PeakLinks,
    /// 1 for a case that ran and gave no wrong answer, and otherwise 0.
    Ok,
}

impl Quantity {
    /// Those that `case` has.
    pub fn all_of(case: &Measurement) -> impl Iterator<Item = Quantity> {
        let unit = case.work().map(|work| work.unit);
        let unit = unit.filter(|unit| !matches!(unit, Unit::Steps | Unit::SomeSteps));
        let counters = Counter::VARIANTS.iter().copied();
        let counters = counters.filter(|counter| *counter != Counter::PeakHeapBytes);
        let others = [
            Self::Memory,
            Self::Leak,
            Self::Time,
            Self::Nodes,
            Self::Links,
            Self::PeakNodes,
            Self::PeakLinks,
            Self::Ok,
        ];
        (unit.map(Self::Work).into_iter())
            .chain(counters.map(Self::Counter))
            .chain(others)
            .filter(|quantity| quantity.of(case).is_some())
    }

    pub fn of(self, case: &Measurement) -> Option<f64> {
        let count = match self {
            Self::Ok => {
                let checked = case.program().and_then(|counts| counts.checked);
                u64::from(case.is_ok() && checked <= Some(Checked::Pass))
            }
            _ if !case.is_ok() => return None,
            Self::Work(unit) => case.work().filter(|work| work.unit == unit)?.amount,
            Self::Counter(counter) => case.counter(counter)?,
            Self::Memory => case.memory()?,
            Self::Leak => case.program()?.leaked_bytes?,
            Self::Time => return Some(case.time()?.value),
            Self::ProcessorTime | Self::ResidentMemory => return None,
            Self::Nodes => case.after?.nodes,
            Self::Links => case.after?.links,
            Self::PeakNodes => case.peak?.nodes,
            Self::PeakLinks => case.peak?.links,
        };
        Some(count as f64)
    }

    /// Whether a slower program has more of it, whatever the load on the machine.
    pub fn is_work(self) -> bool {
        match self {
            Self::Counter(counter) => Counter::STEPS.contains(&counter),
            other => matches!(other, Self::Work(_)),
        }
    }

    /// Whether it tells what was done, and not what that cost.
    pub fn is_result(self) -> bool {
        self >= Self::Nodes
    }

    /// The C library chooses its code by the processor, which moves Valgrind's counts by up to 19%.
    pub fn depends_on_processor(self) -> bool {
        matches!(self, Self::Time | Self::Work(Unit::Instructions))
    }

    /// A change of at most so much is none, whatever share of the figure it is. It is a few
    /// microseconds or pages: what one more message, or a vector for each row of a grid, takes.
    pub fn least_change(self, case: &Measurement) -> f64 {
        match (self, &case.kind) {
            (Self::Work(_), _) => 10_000.0,
            (Self::Memory, Kind::Program(_)) => 16_000.0,
            _ => 0.0,
        }
    }

    /// Its name for people.
    pub fn title(self) -> String {
        match self {
            Self::Memory => "memory".into(),
            Self::Leak => "leak".into(),
            Self::Time => "time".into(),
            Self::ProcessorTime => "processor time".into(),
            Self::ResidentMemory => "resident memory".into(),
            Self::Work(unit) => format!("work in {unit}"),
            _ => self.to_string(),
        }
    }

    /// A figure of it, for people.
    pub fn show(self, figure: f64) -> String {
        match self {
            Self::Time | Self::ProcessorTime => units::duration(figure),
            Self::Memory | Self::ResidentMemory | Self::Leak => units::bytes(figure),
            _ => grouped(figure as u64),
        }
    }
}
