//! What a bound is of, and the parts that the measurements have of it.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Deserialize;
use strum::{IntoStaticStr, VariantArray};

use super::part::{Nature, Part};
use crate::analysis::measure::record::{Counter, Kind, Measurement, Operation, Scope, Unit};
use crate::system::counting::{Line, LineCounts};

/// A program's command seems to take this long if it takes no time at all, and the difference of two
/// of its runs that long.
const LEAST_COMMAND_NS: f64 = 2e4;
const LEAST_DIFFERENCE_NS: f64 = 3e5;

/// What a bound is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    Work(Operation),
    Memory,
}

impl Resource {
    pub fn all() -> impl Iterator<Item = Resource> {
        let commands = Operation::ALL.map(Resource::Work).into_iter();
        commands.chain([Resource::Memory])
    }

    /// Its word in the `command` column.
    pub fn name(self) -> &'static str {
        match self {
            Resource::Work(operation) => operation.name(),
            Resource::Memory => "memory",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, IntoStaticStr)]
#[serde(try_from = "String")]
#[strum(serialize_all = "snake_case")]
pub enum Quantity {
    /// Counted if it can be, and timed if not.
    Work,
    Time,
    Memory,
    Nodes,
    Links,
    Instructions,
    LeakedBytes,
    Counter(Counter),
}

impl Quantity {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Counter(counter) => counter.name(),
            other => other.into(),
        }
    }

    /// Work that no case has a count of is time.
    pub fn among<'a>(self, mut cases: impl Iterator<Item = &'a Measurement>) -> Quantity {
        match self == Self::Work && cases.all(|case| case.work().is_none()) {
            true => Self::Time,
            false => self,
        }
    }

    /// The amount in one case, and its unit.
    pub fn of(self, case: &Measurement) -> Option<(f64, &'static str)> {
        let steps = Counter::STEPS.iter().filter_map(|own| case.counter(*own));
        let (amount, unit) = match self {
            Self::Time => return Some((case.time()?.value.max(least_time(case)), "ns")),
            Self::Work => match steps.reduce(u64::saturating_add) {
                Some(steps) => (steps, "steps"),
                None if case.work()?.unit == Unit::Blocks => (case.work()?.amount, "blocks"),
                None => return Self::Instructions.of(case),
            },
            Self::Instructions => {
                let work = case.work().filter(|work| work.unit == Unit::Instructions)?;
                (work.amount, "instructions")
            }
            Self::Memory | Self::Counter(Counter::PeakHeapBytes) => (case.memory()?, "bytes"),
            Self::LeakedBytes => (case.program()?.leaked_bytes?, "bytes"),
            Self::Nodes => (case.after?.nodes, "nodes"),
            Self::Links => (case.after?.links, "links"),
            Self::Counter(Counter::HeapBytes) => (case.counter(Counter::HeapBytes)?, "bytes"),
            Self::Counter(counter) => (case.counter(counter)?, "steps"),
        };
        Some((amount as f64, unit))
    }

    /// As many parts as the cases have of it. They all have it in this `unit`.
    pub fn parts(self, cases: &[&Measurement], unit: &str) -> Vec<Part> {
        let amounts = |quantity: Quantity| {
            let amount = |case: &&Measurement| quantity.of(case).map_or(0.0, |(amount, _)| amount);
            Vec::from_iter(cases.iter().map(amount))
        };
        let of_counter = |counter: Counter| {
            let name = Line {
                function: counter.name().to_owned(),
                ..Line::default()
            };
            Part::new(&name, Nature::Total, amounts(Self::Counter(counter)))
        };
        let mut parts = match (self, unit) {
            (Self::Work, "steps") => Counter::STEPS.map(of_counter).to_vec(),
            (Self::Work | Self::Instructions | Self::Memory, _) => parts_of_lines(cases, unit),
            _ => Vec::new(),
        };
        if parts.is_empty() {
            let nature = match unit {
                "ns" => Nature::Time,
                "bytes" => Nature::TotalHeap,
                _ => Nature::Total,
            };
            parts.push(Part::new(&Line::default(), nature, amounts(self)));
        }
        let whole = amounts(self).iter().sum::<f64>().max(1.0);
        parts.iter_mut().for_each(|part| part.share /= whole);
        parts
    }
}

/// Below this, a time means nothing.
pub fn least_time(case: &Measurement) -> f64 {
    match (&case.kind, case.scope()) {
        (Kind::Program(_), Scope::Command) => LEAST_COMMAND_NS,
        (Kind::Program(_), _) => LEAST_DIFFERENCE_NS,
        _ => 0.0,
    }
}

fn parts_of_lines(cases: &[&Measurement], unit: &str) -> Vec<Part> {
    let nothing = LineCounts::default();
    let mut lines: BTreeMap<&Line, Vec<&LineCounts>> = BTreeMap::new();
    for (at, case) in cases.iter().enumerate() {
        let profile = case.program().and_then(|own| own.profile.as_deref());
        for (line, counts) in profile.iter().flat_map(|own| &own.lines) {
            let each = lines.entry(line);
            each.or_insert_with(|| vec![&nothing; cases.len()])[at] = counts;
        }
    }
    let mut parts = Vec::new();
    for (line, each) in lines {
        let busiest = each.iter().max_by_key(|own| own.work);
        // `cost` is what it adds to the whole, which the counts of a block or of bytes are not.
        let part = |nature, count: fn(&LineCounts) -> u64, cost: fn(&LineCounts) -> u64| Part {
            library: busiest.map_or(String::new(), |own| own.library.clone()),
            share: each.iter().map(|own| cost(own) as f64).sum(),
            ..Part::new(
                line,
                nature,
                each.iter().map(|own| count(own) as f64).collect(),
            )
        };
        let heap = |own: &LineCounts| own.heap_bytes;
        let of_bytes = LineCounts::work_of_bytes;
        let of_blocks = |own: &LineCounts| own.work.saturating_sub(own.work_of_bytes());
        match unit {
            "bytes" if each.iter().all(|own| own.heap_bytes == 0) => {}
            "bytes" => parts.push(part(Nature::Heap, heap, heap)),
            "blocks" => {
                parts.push(part(Nature::Runs, |own| own.runs, of_blocks));
                parts.push(part(Nature::Bytes, |own| own.bytes, of_bytes));
            }
            _ => parts.push(part(Nature::Total, |own| own.work, |own| own.work)),
        }
    }
    parts
}

impl FromStr for Quantity {
    type Err = String;

    fn from_str(word: &str) -> Result<Quantity, String> {
        use Quantity::*;
        let others = [Work, Time, Memory, Nodes, Links, Instructions, LeakedBytes];
        let counters = VariantArray::VARIANTS.iter().copied().map(Counter);
        let all = Vec::from_iter(others.into_iter().chain(counters));
        let name = word.trim().to_lowercase();
        let name = name.strip_suffix("_ns").unwrap_or(&name);
        let found = all.iter().find(|quantity| quantity.name() == name);
        found.copied().ok_or_else(|| {
            let names = Vec::from_iter(all.iter().map(|own| own.name())).join(", ");
            format!("{word:?} is nothing that is measured; use {names}")
        })
    }
}

impl TryFrom<String> for Quantity {
    type Error = String;

    fn try_from(word: String) -> Result<Quantity, String> {
        word.parse()
    }
}
