//! The gate: judges each case of a new run against the same case of an old one.

use super::measurement::{Counter, Measurement, Run, Status, cases};
use super::statistics::{self, Interval};
use super::workload::{Label, Workload};

/// The chance that noise alone takes any of a comparison's time intervals off the true ratio.
const RISK: f64 = 0.05;

/// What may fail a comparison, besides a changed graph or a lost case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Gate {
    /// Counted work and heap bytes, which are the same on every run
    Counters,
    /// Wall time and timeouts
    Time,
    /// Counters and time
    Both,
}

/// How a comparison judges.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub gate: Gate,
    /// The growth that is allowed, as a fraction.
    pub tolerance: f64,
}

/// What became of a case, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Regressed,
    /// Worse in a way that the gate was not asked to judge.
    Ungated,
    Improved,
    New,
    Unchanged,
}

impl Verdict {
    /// Its word in the `verdict` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Regressed => "regressed",
            Self::Ungated => "not gated",
            Self::Improved => "improved",
            Self::New => "new",
            Self::Unchanged => "unchanged",
        }
    }
}

/// One case on both sides; at least one is there.
pub struct Pair<'a> {
    pub workload: &'a Workload,
    pub label: &'a Label,
    pub old: Option<&'a Measurement>,
    pub new: Option<&'a Measurement>,
}

impl Pair<'_> {
    /// Whether both runs have the case.
    pub fn is_common(&self) -> bool {
        self.old.is_some() && self.new.is_some()
    }
}

/// The judgement of one [`Pair`].
pub struct Change<'a> {
    pub pair: Pair<'a>,
    /// The reasons, each with what it alone would make of the case.
    findings: Vec<(Verdict, String)>,
    /// New time over old, where both sides have two samples or more.
    pub time_ratio: Option<Interval>,
}

impl Change<'_> {
    /// The worst of the findings.
    pub fn verdict(&self) -> Verdict {
        self.findings
            .iter()
            .map(|(verdict, _)| *verdict)
            .min()
            .unwrap_or(Verdict::Unchanged)
    }

    /// The findings in words.
    pub fn detail(&self) -> String {
        self.findings
            .iter()
            .map(|(_, text)| text.as_str())
            .collect::<Vec<_>>()
            .join("; ")
    }
}

/// Pairs the cases of two runs.
pub fn across<'a>(old: &'a Run, new: &'a Run) -> Vec<Pair<'a>> {
    let find = |run: &'a Run, workload, label| run.get(workload)?.get(label);
    let added = cases(new).filter(|(workload, label, _)| find(old, *workload, *label).is_none());
    cases(old)
        .chain(added)
        .map(|(workload, label, _)| Pair {
            workload,
            label,
            old: find(old, workload, label),
            new: find(new, workload, label),
        })
        .collect()
}

/// Pairs two storages or programs within one run.
pub fn between<'a>(run: &'a Run, old: &Label, new: &'a Label) -> Vec<Pair<'a>> {
    run.iter()
        .map(|(workload, by_label)| Pair {
            workload,
            label: new,
            old: by_label.get(old),
            new: by_label.get(new),
        })
        .filter(|pair| pair.old.is_some() || pair.new.is_some())
        .collect()
}

/// Judges every pair, worst first.
pub fn judge(pairs: Vec<Pair<'_>>, policy: Policy) -> Vec<Change<'_>> {
    // The risk is shared out, or a long table would always hold a false alarm.
    let timed = pairs.iter().filter(|pair| both_ok(pair).is_some()).count();
    let confidence = 1.0 - RISK / timed.max(1) as f64;
    let mut changes: Vec<Change> = pairs
        .into_iter()
        .map(|pair| policy.judge(pair, confidence))
        .collect();
    changes.sort_by_key(Change::verdict);
    changes
}

fn both_ok<'a>(pair: &Pair<'a>) -> Option<(&'a Measurement, &'a Measurement)> {
    pair.old
        .zip(pair.new)
        .filter(|(old, new)| [old.status, new.status] == [Status::Ok; 2])
}

impl Policy {
    fn judge(self, pair: Pair<'_>, confidence: f64) -> Change<'_> {
        let Some((old, new)) = both_ok(&pair) else {
            let findings = self.status_finding(&pair).into_iter().collect();
            return Change {
                pair,
                findings,
                time_ratio: None,
            };
        };
        let time_ratio = statistics::ratio(&old.times(), &new.times(), confidence);
        let counters = Counter::ALL
            .into_iter()
            .filter_map(|c| self.counter_finding(c, old, new));
        let findings = size_finding(old, new)
            .into_iter()
            .chain(counters)
            .chain(time_ratio.and_then(|ratio| self.time_finding(ratio)))
            .collect();
        Change {
            pair,
            findings,
            time_ratio,
        }
    }

    fn if_gated(self, gate: Gate) -> Verdict {
        if [gate, Gate::Both].contains(&self.gate) {
            Verdict::Regressed
        } else {
            Verdict::Ungated
        }
    }

    fn status_finding(self, pair: &Pair) -> Option<(Verdict, String)> {
        let (old, new) = (pair.old.map(|m| m.status), pair.new.map(|m| m.status));
        let verdict = match (old, new) {
            (None, _) => return Some((Verdict::New, "only in the new run".into())),
            (Some(Status::Ok), Some(Status::Timeout)) => self.if_gated(Gate::Time),
            (Some(Status::Ok), _) => Verdict::Regressed,
            (_, Some(Status::Ok)) => Verdict::Improved,
            _ => Verdict::Unchanged,
        };
        let name = |status: Option<Status>| status.map_or("missing", Status::name);
        Some((verdict, format!("was {}, now {}", name(old), name(new))))
    }

    fn counter_finding(
        self,
        counter: Counter,
        old: &Measurement,
        new: &Measurement,
    ) -> Option<(Verdict, String)> {
        let name = counter.name();
        let old = old.counts[counter]?;
        let Some(new) = new.counts[counter] else {
            return Some((Verdict::Ungated, format!("{name} is no longer counted")));
        };
        let growth = new as f64 - old as f64;
        let allowed = old as f64 * self.tolerance;
        let verdict = match growth {
            _ if growth > allowed => self.if_gated(Gate::Counters),
            _ if growth < -allowed => Verdict::Improved,
            _ => return None,
        };
        let percent = match old {
            0 => String::new(),
            _ => format!(" ({:+.1}%)", 100.0 * growth / old as f64),
        };
        Some((verdict, format!("{name} {old} → {new}{percent}")))
    }

    /// Time that is not gated is only shown: between two runs it always differs somewhere.
    fn time_finding(self, ratio: Interval) -> Option<(Verdict, String)> {
        let (verdict, text) = match ratio {
            _ if self.gate == Gate::Counters => return None,
            _ if ratio.low > 1.0 + self.tolerance => (
                Verdict::Regressed,
                format!("at least {:.2}× the time", ratio.low),
            ),
            _ if ratio.high < 1.0 - self.tolerance => (
                Verdict::Improved,
                format!("at most {:.2}× the time", ratio.high),
            ),
            _ => return None,
        };
        Some((verdict, text))
    }
}

fn size_finding(old: &Measurement, new: &Measurement) -> Option<(Verdict, String)> {
    if old.size_varies || new.size_varies {
        return Some((
            Verdict::Regressed,
            "nodes or links differ between samples".into(),
        ));
    }
    let describe = |measurement: &Measurement| match measurement.after {
        Some(size) => format!("{} nodes and {} links", size.nodes, size.links),
        None => "no graph".into(),
    };
    (old.after != new.after).then(|| {
        (
            Verdict::Regressed,
            format!("was {}, now {}", describe(old), describe(new)),
        )
    })
}
