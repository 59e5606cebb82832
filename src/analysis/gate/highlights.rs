//! The changes in a comparison of two builds, grouped by their cause, for a [`Summary`].

use super::comparison::Comparison;
use super::quantity::Quantity;
use super::rules::Change;
use super::summary::{Item, Summary, Test, TestResult};
use super::verdict::{Movement, Reason, Verdict};
use crate::analysis::measure::record::{Operation, Unit, Workload};
use crate::output::units::counted;
use crate::system::counting::Line;

const BLOCKS: &str = "Work in blocks counts the pieces of code without a branch that the program \
    runs. Unlike time, it does not change when the machine is busy.";

/// One reason of one case.
#[derive(Clone, Copy)]
struct Symptom<'a> {
    change: &'a Change<'a>,
    reason: Reason,
}

/// What a summary needs to know beyond the measurements.
pub trait Details {
    /// The text of an input that runs the workload.
    fn input(&self, workload: &Workload) -> Option<String>;
    /// A sentence on the command's bound, if that has got worse.
    fn worse_bound(&self, operation: Operation) -> Option<String>;
}

/// Adds an item for each cause of a regression, the notes, and a test for each case.
pub fn add(comparison: &Comparison, details: &dyn Details, summary: &mut Summary) {
    let mut regressions = symptoms(comparison, Verdict::Regressed);
    // More time in a case with more work is told with that work, which has the lines.
    regressions.retain(|own| !own.is_time() || !own.others().any(|other| other.is_work()));
    for group in by_cause(regressions) {
        summary.items.push(item(&group, details));
    }
    let unjudged = comparison
        .changes
        .iter()
        .filter(|change| change.obstacle().is_some());
    let unjudged = Vec::from_iter(unjudged);
    summary.items.extend(unjudged.first().map(|change| Item {
        title: format!("{} could not be judged", counted(unjudged.len(), "case")),
        facts: vec![format!("{}: {}", change.pair.workload, change.detail(None))],
        input: details.input(change.pair.workload),
        ..Item::default()
    }));
    summary.notes.extend(notes(comparison));
    let blocks = Quantity::Work(Unit::Blocks).title();
    let titles = summary.shown().iter().map(|item| &item.title);
    if (titles.chain(&summary.notes)).any(|text| text.contains(&blocks)) {
        summary.notes.push(BLOCKS.into());
    }
    summary.tests.extend(comparison.changes.iter().map(test));
}

/// The largest change comes first.
fn symptoms<'a>(comparison: &'a Comparison<'a>, verdict: Verdict) -> Vec<Symptom<'a>> {
    let mut symptoms = Vec::new();
    for change in (comparison.changes.iter()).filter(|own| own.verdict() == verdict) {
        let own = change.findings.iter().filter(|(own, _)| *own == verdict);
        symptoms.extend(own.map(|&(_, reason)| Symptom { change, reason }));
    }
    symptoms.sort_by(|a, b| b.size().total_cmp(&a.size()));
    symptoms
}

/// More work is of one cause if it is in one function. Anything else is of one cause if it is of one kind.
fn by_cause(symptoms: Vec<Symptom<'_>>) -> Vec<Vec<Symptom<'_>>> {
    let key = |symptom: &Symptom| {
        let quantity = symptom.movement().map(|movement| movement.quantity);
        let quantity = symptom.is_time().then_some(Quantity::Time).or(quantity);
        let line = symptom.lines().into_iter().find(|_| symptom.is_work());
        let kind = std::mem::discriminant(&symptom.reason);
        (kind, quantity, line.map(|line| line.function.clone()))
    };
    let mut groups: Vec<Vec<Symptom>> = Vec::new();
    for symptom in symptoms {
        match groups
            .iter_mut()
            .find(|group| key(&group[0]) == key(&symptom))
        {
            Some(group) => group.push(symptom),
            None => groups.push(vec![symptom]),
        }
    }
    groups
}

fn item(group: &[Symptom], details: &dyn Details) -> Item {
    // A single command says more about the cause than a whole game does.
    let is_command = |symptom: &&Symptom| symptom.workload().subject.trial().is_some();
    let worst = group.iter().find(is_command).unwrap_or(&group[0]);
    let mut quotation = Vec::from_iter(worst.lines().into_iter().map(place));
    quotation.extend(
        worst
            .change
            .pair
            .new
            .and_then(|case| Some(case.reason.as_deref()?.to_owned())),
    );
    let mut commands: Vec<Operation> = Vec::new();
    for trial in group
        .iter()
        .filter_map(|own| own.workload().subject.trial())
    {
        if !commands.contains(&trial.operation) {
            commands.push(trial.operation);
        }
    }
    let mut facts = Vec::new();
    if worst.is_work() {
        let mut others = group.iter().flat_map(Symptom::others);
        facts.extend(others.find_map(|other| other.longer_time()));
        facts.extend(commands.iter().find_map(|&own| details.worse_bound(own)));
    }
    if group.len() > 1 {
        let names = Vec::from_iter(commands.iter().map(|own| own.name())).join(", ");
        let of = if names.is_empty() { "" } else { ", of " };
        facts.push(format!("It shows in {} cases{of}{names}.", group.len()));
    }
    Item {
        title: worst.sentence(),
        quotation,
        facts,
        input: details.input(worst.workload()),
    }
}

fn place(line: &Line) -> String {
    match line.number {
        0 => format!("In {}", line.function),
        number => format!(
            "In {}, {}:{number}: {}",
            line.function, line.file, line.text
        ),
    }
}

fn notes(comparison: &Comparison) -> Vec<String> {
    let mut notes = Vec::new();
    for (verdict, what) in [
        (Verdict::Repaired, "The repair costs more in"),
        (Verdict::Improved, "Better in"),
        (Verdict::Skipped, "Both builds fail in"),
    ] {
        let changes = comparison.changes.iter();
        let count = changes.filter(|own| own.verdict() == verdict).count();
        if let Some(largest) = symptoms(comparison, verdict).first() {
            let cases = counted(count, "case");
            notes.push(format!("{what} {cases}, as in {}.", largest.sentence()));
        }
    }
    let leaks = (comparison.changes.iter())
        .filter_map(|change| change.pair.movement(Quantity::Leak))
        .filter(|leak| leak.old > 0.0 && leak.new > 0.0)
        .count();
    notes.extend((leaks > 0).then(|| format!("Both builds leak in {}.", counted(leaks, "case"))));
    notes
}

fn test(change: &Change) -> Test {
    Test {
        suite: "costs",
        name: change.pair.workload.to_string(),
        detail: change.detail(None),
        result: match change.verdict() {
            Verdict::Regressed => TestResult::Failed,
            Verdict::NotJudged => TestResult::NotJudged,
            Verdict::Skipped => TestResult::Skipped,
            _ => TestResult::Passed,
        },
    }
}

impl<'a> Symptom<'a> {
    fn workload(&self) -> &'a Workload {
        self.change.pair.workload
    }

    fn movement(&self) -> Option<Movement> {
        match self.reason {
            Reason::Moved(movement) => Some(movement),
            _ => None,
        }
    }

    fn is_work(&self) -> bool {
        self.movement().is_some_and(|own| own.quantity.is_work())
    }

    fn is_time(&self) -> bool {
        let quantity = self.movement().map(|own| own.quantity);
        matches!(quantity, Some(Quantity::Time | Quantity::ProcessorTime))
    }

    /// The other regressions of its case.
    fn others(&self) -> impl Iterator<Item = Symptom<'a>> {
        let change = self.change;
        (change.findings.iter())
            .filter(|(verdict, reason)| *verdict == Verdict::Regressed && *reason != self.reason)
            .map(move |&(_, reason)| Symptom { change, reason })
    }

    fn longer_time(&self) -> Option<String> {
        let time = self.movement().filter(|_| self.is_time())?;
        let [old, new] = [time.old, time.new].map(|figure| time.quantity.show(figure));
        let workload = self.workload();
        Some(format!("The time of {workload} went from {old} to {new}."))
    }

    /// The factor of a rise or a fall. A new leak ranks by its bytes, and a failure above all.
    fn size(&self) -> f64 {
        self.movement()
            .map_or(f64::INFINITY, |Movement { old, new, .. }| {
                old.max(new) / old.min(new).max(1.0)
            })
    }

    fn lines(&self) -> Vec<&'a Line> {
        let causes = self.movement().map(|own| self.change.causes(own.quantity));
        causes.into_iter().flatten().map(|(line, _)| line).collect()
    }

    fn sentence(&self) -> String {
        format!("{}: {}", self.workload(), self.reason)
    }
}
