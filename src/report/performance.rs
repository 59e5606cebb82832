//! The performance tables: a row for each workload, and columns for each storage or program.

use std::collections::{BTreeMap, BTreeSet};

use super::units::{self, factor, figure, quotient};
use crate::measure::statistics::Summary;
use crate::measure::{Counter, Extent, Flags, Label, Measurement, Trial, Workload};
use crate::table::{Table, Value, grouped, row};

/// Beyond this many programs, columns side by side cannot be read.
const MOST_COLUMNS: usize = 12;

/// From one row of a headline to the next, the graph grows at least by this factor.
const THINNING: f64 = 2.5;

/// The selected workloads, each with its selected cases.
pub struct Rows<'a>(pub Vec<(&'a Workload, Cases<'a>)>);

/// The cases of one workload.
pub struct Cases<'a>(pub BTreeMap<&'a Label, &'a Measurement>);

impl Cases<'_> {
    fn of(&self, label: &Label) -> Option<&Measurement> {
        self.0.get(label).copied()
    }

    fn median(&self, label: &Label) -> Option<f64> {
        Some(self.of(label)?.time()?.median)
    }

    fn size(&self) -> Option<Extent> {
        self.0.values().find_map(|case| case.size())
    }

    fn branching(&self) -> Option<f64> {
        self.0.values().find_map(|case| case.branching)
    }

    /// What the graph holds; of a program, all its resident memory.
    fn bytes(&self, label: &Label) -> Option<f64> {
        let case = self.of(label)?;
        let resident = case
            .samples
            .iter()
            .filter_map(|s| Some(s.peak_rss_bytes? as f64));
        let held = case.counts[Counter::HeapBytes].map(|bytes| bytes as f64);
        held.or_else(|| Some(Summary::of(resident)?.median))
    }
}

impl<'a> Rows<'a> {
    /// The storages and programs that get columns.
    pub fn labels(&self) -> Vec<&'a Label> {
        let all: BTreeSet<_> = self
            .0
            .iter()
            .flat_map(|(_, cases)| cases.0.keys().copied())
            .collect();
        all.into_iter().take(MOST_COLUMNS).collect()
    }

    /// A few of the rows, smallest graph first, each some times larger than the one before.
    pub fn thinned(mut self) -> Self {
        let nodes = |row: &(_, Cases)| row.1.size().map_or(0, |size| size.nodes);
        self.0.sort_by_key(nodes);
        let mut last = 1.0;
        self.0.retain(|row| {
            let is_larger = nodes(row) as f64 >= THINNING * last;
            last = if is_larger { nodes(row) as f64 } else { last };
            is_larger
        });
        self
    }

    /// A table whose first columns name the workload, as briefly as tells the rows apart.
    fn table(&self, columns: Vec<String>, cells: impl Fn(&Cases, Extent) -> Vec<Value>) -> Table {
        let trials = || self.0.iter().filter_map(|(workload, _)| workload.trial());
        let first = trials().next();
        let commands_vary = trials().any(|t| first.is_some_and(|f| f.operation != t.operation));
        let has_rules = trials().any(|trial| trial.flags != Flags::default());
        let names = match first {
            Some(_) => vec![
                ("command", commands_vary),
                ("rules", has_rules),
                ("n", true),
                ("d", true),
            ],
            None => vec![("input", true)],
        };
        let shown = names
            .iter()
            .filter(|(_, shown)| *shown)
            .map(|(name, _)| name.to_string());
        let mut table = Table::new(shown.chain(["nodes".into(), "links".into()]).chain(columns));
        for (workload, cases) in &self.0 {
            let name = match workload {
                Workload::Input(name) => row![name.as_str()],
                Workload::Trial(Trial {
                    operation,
                    flags,
                    n,
                    d,
                }) => {
                    row![operation.name(), flags.to_string(), *n, *d]
                }
            };
            let name = name
                .into_iter()
                .zip(&names)
                .filter(|(_, (_, shown))| *shown);
            let size = cases.size();
            let sizes = row![size.map(|size| size.nodes), size.map(|size| size.links)];
            let cells = cells(cases, size.unwrap_or_default());
            table.push(
                name.map(|(value, _)| value)
                    .chain(sizes)
                    .chain(cells)
                    .collect(),
            );
        }
        table
    }

    /// Median times with their spread, and how much faster each column is than the one before.
    pub fn times(&self) -> Table {
        let labels = self.labels();
        let speed_ups = labels
            .windows(2)
            .map(|pair| format!("{} vs {}", pair[1], pair[0]));
        self.table(
            labels
                .iter()
                .map(ToString::to_string)
                .chain(speed_ups)
                .collect(),
            |cases, _| {
                let times = labels
                    .iter()
                    .map(|label| cases.of(label).map(units::timing).into());
                let speed_up =
                    |pair: &[&Label]| factor(cases.median(pair[0]), cases.median(pair[1]));
                times.chain(labels.windows(2).map(speed_up)).collect()
            },
        )
    }

    /// The bytes that each graph holds, in all and for each node.
    pub fn memory(&self) -> Table {
        let labels = self.labels();
        let per_node = labels.iter().map(|label| format!("{label} B/node"));
        self.table(
            labels
                .iter()
                .map(ToString::to_string)
                .chain(per_node)
                .collect(),
            |cases, size| {
                let bytes = || labels.iter().map(|label| cases.bytes(label));
                let totals = bytes().map(|bytes| bytes.map(units::bytes).map(Value::Figure).into());
                totals
                    .chain(bytes().map(|bytes| figure(quotient(bytes, Some(size.nodes as f64)))))
                    .collect()
            },
        )
    }

    /// The size of each graph beside its two bounds.
    pub fn growth(&self) -> Table {
        let mut table = self.table(
            ["b", "b^d", "b^d / nodes", "3^(n²)"].map(Into::into).into(),
            |_, _| vec![],
        );
        for (row, (workload, cases)) in table.rows.iter_mut().zip(&self.0) {
            let trial = workload.trial();
            let finite = |number: &f64| number.is_finite();
            let tree = cases
                .branching()
                .zip(trial)
                .map(|(b, t)| b.powf(t.d as f64))
                .filter(finite);
            let boards = trial
                .map(|trial| 3f64.powf((trial.n as f64).powi(2)))
                .filter(finite);
            let nodes = cases.size().map(|size| size.nodes as f64);
            row.extend([
                figure(cases.branching()),
                figure(tree),
                factor(tree, nodes),
                figure(boards),
            ]);
        }
        table
    }

    /// Each merged graph against the same graph unmerged.
    pub fn merging(&self) -> Table {
        let labels = self.labels();
        let by_trial: BTreeMap<Trial, _> = self
            .0
            .iter()
            .filter_map(|row| Some((row.0.trial()?, row)))
            .collect();
        let columns = ["n", "d", "nodes", "merged", "fewer by"].map(String::from);
        let speed_ups = labels.iter().map(|label| format!("{label} faster by"));
        let mut table = Table::new(columns.into_iter().chain(speed_ups));
        for (trial, (_, merged)) in by_trial.iter().filter(|(trial, _)| trial.flags.merged) {
            let flags = Flags {
                merged: false,
                ..trial.flags
            };
            let Some((_, plain)) = by_trial.get(&Trial { flags, ..*trial }) else {
                continue;
            };
            let [all, few] = [plain, merged].map(|cases| cases.size().map(|size| size.nodes));
            let saving = factor(all.map(|all| all as f64), few.map(|few| few as f64));
            let mut cells = row![trial.n, trial.d, all, few, saving];
            cells.extend(
                labels
                    .iter()
                    .map(|label| factor(plain.median(label), merged.median(label))),
            );
            table.push(cells);
        }
        table
    }

    /// From what size on `hash` is the faster, in words.
    pub fn crossover(&self) -> Option<String> {
        let [list, hash, _] = Label::STORAGES.map(|name| Label(name.into()));
        let mut races: Vec<(u64, f64)> = (self.0.iter())
            .filter_map(|(_, cases)| {
                Some((
                    cases.size()?.nodes,
                    quotient(cases.median(&list), cases.median(&hash))?,
                ))
            })
            .collect();
        races.sort_by_key(|(nodes, _)| *nodes);
        let (largest, lead) = *races.last()?;
        let lost = races.iter().rposition(|(_, lead)| *lead <= 1.0);
        let (largest, lead) = (grouped(largest), units::digits(lead));
        let nodes = |at: usize| grouped(races[at].0);
        Some(match lost {
            Some(last) if last + 1 == races.len() => {
                format!("vec-list is still ahead of hash at {largest} nodes, the most they share.")
            }
            Some(last) if races[last].0 == races[last + 1].0 => format!(
                "hash overtakes vec-list at {} nodes, and is {lead}× as fast at {largest}.",
                nodes(last)
            ),
            Some(last) => format!(
                "hash overtakes vec-list between {} and {} nodes, and is {lead}× as fast at {largest}.",
                nodes(last),
                nodes(last + 1)
            ),
            None => format!(
                "hash is ahead of vec-list from the smallest graph measured ({} nodes), \
                 and {lead}× as fast at {largest}.",
                nodes(0)
            ),
        })
    }

    /// The bytes for each node in the largest graph that all the storages built, in words.
    pub fn footprint(&self) -> Option<String> {
        let storages = Label::STORAGES.map(|name| Label(name.into()));
        let shared = self.0.iter().filter_map(|(_, cases)| {
            let nodes = cases.size()?.nodes;
            let [list, hash, compact] = storages
                .each_ref()
                .map(|label| quotient(cases.bytes(label), Some(nodes as f64)));
            Some((nodes, [list?, hash?, compact?].map(units::digits)))
        });
        let (nodes, [list, hash, compact]) = shared.max_by_key(|(nodes, _)| *nodes)?;
        let nodes = grouped(nodes);
        Some(format!(
            "At {nodes} nodes, vec-list holds {list} bytes a node, hash {hash} and compact {compact}."
        ))
    }

    /// For each storage, its median times against the size of the graph.
    pub fn times_by_nodes(&self, label: &Label) -> Vec<(f64, f64)> {
        let point = |(_, cases): &(&Workload, Cases)| {
            Some((cases.size()?.nodes.max(1) as f64, cases.median(label)?))
        };
        self.0.iter().filter_map(point).collect()
    }
}
