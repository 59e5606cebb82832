//! The bound of each command, the lines that do its work, and the verdicts on claims.

use std::collections::BTreeMap;

use crate::analysis::growth::Cost;
use crate::analysis::growth::claims::JudgedClaim;
use crate::analysis::measure::record::Unit::{Blocks, Instructions};
use crate::analysis::measure::record::{Checked, Label, Profile};
use crate::analysis::report::rows::{Family, Rows};
use crate::analysis::report::view::View;
use crate::output::table::{Builder, Table, Unit};
use crate::system::counting::Line;

/// A line or a function with less than this share of a command is not listed.
const LEAST_SHARE: f64 = 0.01;

pub fn costs(view: &View) -> Table {
    let in_n_d_b = |cost: &Cost| Some(cost.found.as_ref().ok()?.bound.in_n_d_b());
    let mut table = Builder::new(view.costs());
    table.key("command", |(_, cost)| cost.resource.name());
    table.key("storage", |(label, _)| &*label.0);
    table.add("bound", |(_, cost)| bound(cost));
    let column = table.add("in_n_d_b", |(_, cost)| in_n_d_b(cost));
    column.titled("in n, d, b");
    let column = table.add("rivals", |(_, cost)| rivals(cost));
    column.note("Rivals are bounds that the cases do not rule out.");
    let column = table.add("evidence", |(_, cost)| cost.reason().replace('`', ""));
    column.unit(Unit::Remark);
    with_checked(table, view, |(label, _)| label)
}

pub fn bound(cost: &Cost) -> Option<String> {
    Some(cost.found.as_ref().ok()?.bound.to_string())
}

fn rivals(cost: &Cost) -> Option<String> {
    let rivals = cost.found.as_ref().ok()?.rivals.iter();
    let rivals = Vec::from_iter(rivals.map(ToString::to_string));
    (!rivals.is_empty()).then(|| rivals.join("; "))
}

/// People see that column only if some program's answers were not right.
fn with_checked<'a, T: Copy>(
    mut table: Builder<T>,
    view: &View,
    label: fn(T) -> &'a Label,
) -> Table {
    let rows = view.rows(&[Family::Grid, Family::Inputs]);
    let is_wrong = |label: &&Label| rows.checked(label) > Some(Checked::Pass);
    let column = table.add("checked", |row| rows.checked(label(row)).map(Checked::name));
    column.for_people_if(rows.labels.iter().any(is_wrong));
    table.finish()
}

pub fn claims(view: &View, claims: &[&JudgedClaim]) -> Table {
    let mut table = Builder::new(claims.iter().copied());
    table.key("command", |own| own.operation.name()).if_varied();
    table.key("storage", |own| &*own.label.0).if_varied();
    table.key("grid", |own| &*own.grid).if_varied();
    let quantity = table.key("of", |own| own.quantity.name());
    quantity.titled("quantity").if_varied();
    table.add("claim", |own| own.claim.read_as());
    let points = table.add("points", |own| own.cost.points.len());
    points.for_programs();
    table.add("verdict", |own| own.verdict.name());
    table.add("why", |own| &*own.reason).unit(Unit::Remark);
    let found = table.add("bound", |own| bound(&own.cost));
    found.for_programs();
    with_checked(table, view, |own| &own.label)
}

/// Each command's profile on its largest case, or that of all the inputs together.
fn profiles<'a>(rows: &Rows<'a>) -> Vec<(&'a str, &'a Label, Profile)> {
    let mut profiles = Vec::new();
    for cases in (rows.rows).chunk_by(|a, b| a.subject().command() == b.subject().command()) {
        for &label in &rows.labels {
            let each = cases
                .iter()
                .filter_map(|row| row.case(label)?.program()?.profile.as_deref());
            let profile = match rows.family() {
                Family::Inputs => Some(each.fold(Profile::default(), Profile::plus)),
                _ => each.max_by_key(|own| own.work).cloned(),
            };
            profiles.extend(profile.map(|own| (cases[0].subject().command(), label, own)));
        }
    }
    profiles
}

pub fn profile(view: &View) -> Table {
    let families = [Family::Grid, Family::Inputs];
    let profiles = families.map(|family| profiles(&view.rows(&[family]).on_fewest_threads()));
    let share = |profile: &Profile, work: u64| work as f64 / profile.work as f64;
    let mut lines = Vec::new();
    for of @ (.., profile) in profiles.iter().flatten() {
        let ranked = profile.ranked().into_iter();
        let large = ranked.filter(|(_, work)| share(profile, *work) >= LEAST_SHARE);
        lines.extend(large.map(|(line, work)| (of, line, work)));
    }
    let cases = view.report.run.cases();
    let units =
        BTreeMap::from_iter(cases.filter_map(|(_, own, case)| Some((own, case.work()?.unit))));
    let place = |line: &Line| (line.number > 0).then(|| format!("{}:{}", line.file, line.number));
    let note = "A share includes library code, and an inclusive share also your other functions.";
    let mut table = Builder::new(lines);
    table.key("command", |((command, ..), ..)| *command);
    table.key("storage", |((_, label, _), ..)| &*label.0);
    table.key("function", |(_, line, _)| &*line.function);
    table.key("line", |(_, line, _)| place(line));
    for unit in [Blocks, Instructions] {
        table.add(&unit.to_string(), |((_, label, _), _, work)| {
            (units.get(label) == Some(&unit)).then_some(work)
        });
    }
    table.drop_empty_columns();
    let own = table.add("share", |((.., profile), _, work)| share(profile, work));
    own.unit(Unit::Share).note(note);
    let inclusive = table.add("inclusive_share", |((.., profile), line, _)| {
        Some(share(profile, *profile.inclusive.get(&line.function)?))
    });
    inclusive.unit(Unit::Share);
    with_checked(table, view, |((_, label, _), ..)| label)
}
