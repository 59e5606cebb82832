//! The verdicts of a comparison, and the steps of a history, as tables.

use super::comparison::Comparison;
use super::history::Entry;
use super::quantity::Quantity;
use super::rules::{Change, Policy};
use super::steps::Timeline;
use super::verdict::{Movement, Reason, Verdict};
use crate::analysis::measure::record::{Label, Workload};
use crate::output::table::{Format, Table, Value, row};
use crate::system::counting::Line;

/// Keeps each table within what a comment on a pull request may hold.
const MOST_MARKDOWN_ROWS: usize = 100;
/// After the first, a line is named as a cause if it has this share of the growth.
const CAUSE_SHARE: f64 = 0.1;
const MOST_CAUSES: usize = 3;
/// A commit that git does not know is shown to people by this many digits.
const SHORT_COMMIT: usize = 10;

const CASE_COLUMNS: &str = "command storage n d merged tokens input";
const LATER_CASE_COLUMNS: &str = "line board threads played";

fn with_columns(names: &[&str]) -> Table {
    Table::new(names.iter().flat_map(|names| names.split(' ')))
}

fn case_cells(Workload { subject, .. }: &Workload, label: &Label) -> Vec<Value> {
    let is_whole_input = subject.input().is_some() && subject.step().is_none();
    row![
        (!is_whole_input).then(|| subject.command()),
        label.to_string(),
        subject.trial().map(|trial| trial.n),
        subject.trial().map(|trial| trial.d),
        subject.flags().map(|flags| flags.merged),
        subject.flags().and_then(|flags| flags.tokens),
        subject.input().map(|input| &*input.path),
    ]
}

fn later_case_cells(workload: &Workload) -> Vec<Value> {
    let subject = &workload.subject;
    let played = subject.trial().map(|trial| trial.played);
    row![
        subject.step().map(|step| step.line),
        subject.game().map(|game| &*game.board),
        workload.threads,
        played.filter(|played| *played > 0),
    ]
}

fn whole(figure: Option<f64>) -> Value {
    figure.map(|figure| figure.round() as i128).into()
}

impl Change<'_> {
    /// The figures behind the verdict: those that decided it, or else the first that the gate judges.
    pub(super) fn judged(&self, policy: Policy) -> Option<Movement> {
        if let Some((_, Reason::Moved(movement))) = self.findings.first() {
            return Some(*movement);
        }
        let mut quantities = Quantity::all_of(self.pair.old?).filter(|own| !own.is_result());
        let quantity = quantities.find(|own| policy.gates(*own) && self.pair.is_alike(*own))?;
        self.pair.movement(quantity)
    }

    /// The lines or functions in which `quantity` grew most, with their growth.
    pub(super) fn causes(&self, quantity: Quantity) -> Vec<(&Line, u64)> {
        let profiles = [self.pair.old, self.pair.new].map(|case| case?.program()?.profile.as_ref());
        let [Some(old), Some(new)] = profiles else {
            return Vec::new();
        };
        let mut grown = match quantity {
            Quantity::Work(_) => new.grown_since(old),
            Quantity::Memory => new.increases(old, |line| line.heap_bytes, 0),
            Quantity::Leak => new.increases(old, |line| line.leaked_bytes, 0),
            _ => Vec::new(),
        };
        let all: f64 = grown.iter().map(|(_, growth)| *growth as f64).sum();
        let large = grown.partition_point(|(_, growth)| *growth as f64 >= CAUSE_SHARE * all);
        grown.truncate(large.clamp(1, MOST_CAUSES));
        grown
    }

    /// The reasons in words, but for the one about the figures that are `shown` already.
    pub fn detail(&self, shown: Option<Movement>) -> String {
        let mut parts = Vec::new();
        for (_, reason) in &self.findings {
            if Some(*reason) != shown.map(Reason::Moved) {
                parts.push(reason.to_string());
            }
            if let Reason::Moved(Movement { quantity, old, new }) = *reason
                && new > old
            {
                let causes = self.causes(quantity).into_iter();
                parts.extend(causes.map(|(line, more)| format!("+{more} in {line}")));
            }
        }
        let why = self.pair.new.and_then(|case| case.reason.as_deref());
        parts.extend(why.map(String::from));
        parts.join("; ")
    }
}

/// One figure to a cell, for programs to read.
pub fn changes_as_data(changes: &[Change], policy: Policy) -> Table {
    let mut table = with_columns(&[
        CASE_COLUMNS,
        "verdict detail old_time_ns new_time_ns time_ratio time_ratio_low time_ratio_high",
        LATER_CASE_COLUMNS,
        "quantity old new",
    ]);
    for change in changes {
        let pair = &change.pair;
        let ratio = pair.time_ratio();
        let interval = ratio.filter(|ratio| ratio.samples > 1);
        let judged = change.judged(policy);
        let verdict = row![
            change.verdict().to_string(),
            change.detail(None),
            whole(pair.old.and_then(|case| Quantity::Time.of(case))),
            whole(pair.new.and_then(|case| Quantity::Time.of(case))),
            ratio.map(|ratio| Value::Decimal(ratio.value, 3)),
            interval.map(|ratio| Value::Decimal(ratio.low(), 3)),
            interval.map(|ratio| Value::Decimal(ratio.high(), 3)),
        ];
        let figures = row![
            judged.map(|judged| judged.quantity.to_string()),
            whole(judged.map(|judged| judged.old)),
            whole(judged.map(|judged| judged.new)),
        ];
        let case = case_cells(pair.workload, pair.label);
        table.push([case, verdict, later_case_cells(pair.workload), figures].concat());
    }
    table
}

/// The quantity, its two figures and their change, for people.
fn movement_cells(movement: Option<Movement>) -> Vec<Value> {
    row![
        movement.map(|own| own.quantity.title()),
        movement.map(|own| Value::Figure(own.quantity.show(own.old))),
        movement.map(|own| Value::Figure(own.quantity.show(own.new))),
        movement.and_then(Movement::change).map(Value::Figure),
    ]
}

pub fn changes_for_people(changes: &[Change], policy: Policy) -> Table {
    let mut table = with_columns(&["case storage verdict quantity old new change detail"]);
    for change in changes {
        let judged = change.judged(policy);
        let case = row![
            change.pair.workload.to_string(),
            change.pair.label.to_string(),
            change.verdict().to_string(),
        ];
        let detail = Some(change.detail(judged)).filter(|detail| !detail.is_empty());
        table.push([case, movement_cells(judged), row![detail]].concat());
    }
    table.without_empty_columns()
}

/// For a pull request: the `headline` and the `notes`, then what changed, and the rest folded away.
pub fn markdown(
    comparison: &Comparison,
    policy: Policy,
    headline: &str,
    notes: &[String],
) -> String {
    let rows = |changes: &[Change]| {
        let (shown, cut) = changes.split_at(changes.len().min(MOST_MARKDOWN_ROWS));
        let table = changes_for_people(shown, policy).render(Format::Markdown);
        match cut.len() {
            0 => table,
            more => format!("{table}\nAnd {more} more.\n"),
        }
    };
    let changes = &comparison.changes;
    let first_unchanged = changes.partition_point(|change| change.verdict() != Verdict::Unchanged);
    let (changed, unchanged) = changes.split_at(first_unchanged);
    let mut text = format!("### {}\n", Format::Markdown.safe(headline));
    for note in notes {
        text += &format!("\n{}\n", Format::Markdown.safe(note));
    }
    if !changed.is_empty() {
        text += &format!("\n{}", rows(changed));
    }
    if !unchanged.is_empty() {
        let rows = rows(unchanged);
        text += &format!("\n<details><summary>Unchanged cases</summary>\n\n{rows}\n</details>\n");
    }
    text
}

/// A row for each step or creep, in the order of the runs.
pub fn steps(entries: &[Entry], timelines: &[Timeline], is_for_people: bool) -> Table {
    let mut steps: Vec<_> = (timelines.iter())
        .flat_map(|line| line.steps.iter().map(move |step| (line, step)))
        .collect();
    steps.sort_by_key(|(_, step)| step.run);
    let mut table = with_columns(match is_for_people {
        true => &["run commit case storage quantity before after change kind"],
        false => &[
            CASE_COLUMNS,
            "quantity run commit before after ratio kind",
            LATER_CASE_COLUMNS,
            "commit_summary",
        ],
    });
    for (line, step) in steps {
        let entry = &entries[step.run];
        let summary = entry.commit_summary.as_deref();
        let kind = if step.is_creep { "creep" } else { "step" };
        let Movement { quantity, old, new } = step.movement;
        table.push(if is_for_people {
            let hash = entry.commit.as_deref();
            let case = row![
                entry.name.as_str(),
                summary.or(hash.map(|hash| hash.get(..SHORT_COMMIT).unwrap_or(hash))),
                line.workload.to_string(),
                line.label.to_string(),
            ];
            [case, movement_cells(Some(step.movement)), row![kind]].concat()
        } else {
            let figures = row![
                quantity.to_string(),
                entry.name.as_str(),
                entry.commit.as_deref(),
                whole(Some(old)),
                whole(Some(new)),
                new / old,
                kind,
            ];
            let case = case_cells(line.workload, line.label);
            [
                case,
                figures,
                later_case_cells(line.workload),
                row![summary],
            ]
            .concat()
        });
    }
    match is_for_people {
        true => table.without_empty_columns(),
        false => table,
    }
}
