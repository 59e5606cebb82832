//! What `grade` writes: the gradebook, the class's page, and each submission's feedback.

mod feedback;
mod index;

use super::rubric::COLUMNS;
use super::{Grade, Rubric, Submission};
use crate::output::table::{Table, Value, row};
pub use feedback::{feedback, gradescope};
pub use index::{index, tally};

pub type Graded<'a> = (&'a Submission, &'a Grade);

/// With no more decimals than it needs.
pub(super) fn points(value: f64) -> Value {
    let text = format!("{value:.2}");
    let decimals = text.trim_end_matches('0').split('.').nth(1);
    Value::Decimal(value, decimals.map_or(0, str::len))
}

fn item_points(grade: &Grade) -> impl Iterator<Item = Value> {
    grade
        .marks
        .iter()
        .map(|mark| mark.points.map_or(Value::Empty, points))
}

pub fn gradebook(rubric: &Rubric, class: &[Graded]) -> Table {
    let items = rubric.items.iter().map(|item| &*item.name);
    let mut table = Table::new(COLUMNS.into_iter().chain(items));
    for (submission, grade) in class {
        let mut row = row![
            &*submission.name,
            grade.status.name(),
            points(grade.score()),
            points(rubric.max_score())
        ];
        row.extend(item_points(grade));
        table.push(row);
    }
    add_column(&mut table, "site_id", class, |(submission, _)| {
        Some(submission.student.ids.join(" "))
            .filter(|ids| !ids.is_empty())
            .into()
    });
    add_column(&mut table, "late", class, |(submission, _)| {
        submission.student.is_late.into()
    });
    table
}

/// A column that would be empty is not added.
fn add_column(table: &mut Table, name: &str, class: &[Graded], cell: fn(&Graded) -> Value) {
    if class.iter().any(|graded| cell(graded) != Value::Empty) {
        table.columns.push(name.to_owned().into());
        for (row, graded) in table.rows.iter_mut().zip(class) {
            row.push(cell(graded));
        }
    }
}
