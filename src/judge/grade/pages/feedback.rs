//! One submission's feedback, in Markdown and as Gradescope's results.json.

use super::{Graded, points};
use crate::judge::check::publish::indented;
use crate::judge::check::{gradescope, quotation};
use crate::judge::grade::rubric::Item;
use crate::judge::grade::score::{Fault, Mark, Outputs};
use crate::judge::grade::{Grade, Rubric, Status, growth};
use crate::output::table::markdown_safe;

fn summary(rubric: &Rubric, grade: &Grade) -> String {
    let score = format!(
        "Score: {} of {}",
        points(grade.score()).readable(),
        points(rubric.max_score()).readable()
    );
    match grade.status {
        Status::Graded => format!("{score}."),
        Status::NeedsReview => format!(
            "{score}, so far. It needs review: what could not be judged is left out, and a person will look at it."
        ),
        Status::NeedsMarks => format!("{score}, so far. A person will mark the rest."),
        status => format!("{score} ({}).", status.name()),
    }
}

/// All text that comes from the submission is in indented blocks, where it cannot be read as Markdown.
fn explanation(fault: &Fault) -> String {
    let Some(example) = &fault.example else {
        return "The cases that show it are hidden.\n".to_owned();
    };
    let mut text = format!(
        "{}\nTo repeat it, save this as input.txt:\n\n{}\nand run:\n\n{}",
        indented(&example.grounds),
        indented(&example.input),
        indented(&example.command)
    );
    if let Some(Outputs { printed, expected }) = &example.outputs {
        let block = |text: &str| indented(if text.is_empty() { "(nothing)" } else { text });
        text += &format!(
            "\nIt printed:\n\n{}\nThis is right, though ids, order and wording may differ:\n\n{}",
            block(printed),
            block(expected)
        );
    }
    text
}

pub fn feedback(rubric: &Rubric, (submission, grade): Graded) -> String {
    let mut page = format!(
        "# {}\n\n{}\n\n| item | points | of | why |\n|---|--:|--:|---|\n",
        markdown_safe(&submission.name),
        summary(rubric, grade)
    );
    for (item, mark) in rubric.items.iter().zip(&grade.marks) {
        let earned = mark
            .points
            .map_or(String::new(), |earned| points(earned).readable());
        let most = points(item.points).readable();
        let extra = if item.extra { " (extra credit)" } else { "" };
        page += &format!(
            "| {}{extra} | {earned} | {most} | {} |\n",
            markdown_safe(&item.name),
            markdown_safe(&mark.remark)
        );
    }
    if let Some(reason) = &grade.halt {
        page += &format!("\n## Why it was not judged\n\n{}", indented(reason));
    }
    if let Some(line) = &grade.build_line {
        page += &format!("\nIt was built with:\n\n{}", indented(&quotation(line, 20)));
    }
    for fault in &grade.faults {
        page += &format!(
            "\n## {} ({})\n\n{}",
            fault.name,
            markdown_safe(&fault.items.join(", ")),
            explanation(fault)
        );
    }
    if let Some(growth) = &grade.growth {
        page += &format!("\n## Growth\n\n{}", indented(&growth::remark(growth)));
    }
    page
}

/// A test for each item. Each fault is explained once, under the first item that it costs.
pub fn gradescope(rubric: &Rubric, (_, grade): Graded) -> String {
    let test = |(item, mark): (&Item, &Mark)| {
        let explained = |fault: &Fault| match &fault.items[0] {
            first if *first == item.name => {
                format!("\n\n{}:\n\n{}", fault.name, explanation(fault))
            }
            first => format!("\n\n{}: see {first}", fault.name),
        };
        let faults = grade
            .faults
            .iter()
            .filter(|fault| fault.items.contains(&item.name));
        let earned = mark.points.unwrap_or(0.0);
        gradescope::Test {
            name: item.name.clone(),
            score: earned,
            max_score: if item.extra { 0.0 } else { item.points },
            passed: earned >= item.points && !mark.is_open,
            output: mark.remark.clone() + &faults.map(explained).collect::<String>(),
        }
    };
    let output: Vec<String> = [
        Some(summary(rubric, grade)),
        grade.halt.clone(),
        grade.growth.as_ref().map(growth::remark),
    ]
    .into_iter()
    .flatten()
    .collect();
    let tests = rubric.items.iter().zip(&grade.marks).map(test);
    gradescope::results(grade.score(), &output.join("\n\n"), tests)
}
