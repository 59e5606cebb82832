//! The performance analysis that HW8 asks for, as text to hand in.

use super::cost::{Cost, Found, expands_a_graph};
use super::quantity::Resource;
use crate::analysis::measure::record::{Operation, Trial};
use crate::output::units::count;

const LETTERS: &str = "n is the side of the board, d the depth of the graph, and b the average number \
    of moves in a position. The graph has V nodes and E links (V0 and E0 before the command), and both \
    are O(b^d). The bounds were measured on boards of several sizes and graphs of several depths.";
const TABLE_HEAD: &str = "| command | in n, d and b | in V and E | why |\n|---|---|---|---|";
/// Of a line of the plain text.
const WIDTH: usize = 78;

/// A program's label and its costs.
pub type Analysed<'a> = (&'a str, &'a [Cost]);

/// A piece of the text, with its code in backticks.
enum Block<'a> {
    Heading(String),
    Paragraph(String),
    Item(String),
    Table(&'a [Cost]),
}

fn blocks<'a>(programs: &[Analysed<'a>]) -> Vec<Block<'a>> {
    let mut blocks = vec![Block::Paragraph(LETTERS.to_owned())];
    for &(label, costs) in programs {
        if programs.len() > 1 {
            blocks.push(Block::Heading(label.to_owned()));
        }
        blocks.push(Block::Table(costs));
        blocks.extend(worst_case(costs).map(Block::Paragraph));
    }
    for [(before, old), (after, new)] in programs.array_windows() {
        let heading = format!("What changed from {before} to {after}");
        blocks.push(Block::Heading(heading));
        blocks.extend(changes(old, new).into_iter().map(Block::Item));
    }
    blocks
}

pub fn markdown(programs: &[Analysed]) -> String {
    let row = |cost: &Cost| {
        let [in_n_d_b, in_v_and_e] = bounds(cost).unwrap_or_default();
        let name = format!("`{}`", cost.resource.name());
        let cells = [name, in_n_d_b, in_v_and_e, cost.reason()];
        format!("\n| {} |", cells.map(|cell| as_markdown(&cell)).join(" | "))
    };
    let text = |block| match block {
        Block::Heading(text) => format!("### {}", as_markdown(&text)),
        Block::Paragraph(text) => as_markdown(&text),
        Block::Item(text) => format!("- {}", as_markdown(&text)),
        Block::Table(costs) => TABLE_HEAD.to_owned() + &String::from_iter(costs.iter().map(row)),
    };
    let texts = Vec::from_iter(blocks(programs).into_iter().map(text));
    format!("## Performance\n\n{}\n", texts.join("\n\n"))
}

pub fn plain_text(programs: &[Analysed]) -> String {
    let row = |cost: &Cost| {
        let mut heading = cost.resource.name().to_owned();
        if let Some([in_n_d_b, in_v_and_e]) = bounds(cost) {
            heading += &format!(": {in_n_d_b}, or in V and E: {in_v_and_e}");
        }
        wrapped(&heading, "") + "\n" + &wrapped(&cost.reason(), "    ")
    };
    let text = |block| match block {
        Block::Heading(text) => format!("{text}:"),
        Block::Paragraph(text) => wrapped(&text, ""),
        Block::Item(text) => wrapped(&text, "    "),
        Block::Table(costs) => Vec::from_iter(costs.iter().map(row)).join("\n\n"),
    };
    let texts = Vec::from_iter(blocks(programs).into_iter().map(text));
    format!("PERFORMANCE ANALYSIS\n\n{}\n", texts.join("\n\n"))
}

/// In n, d and b; and in V and E, with its rivals.
fn bounds(cost: &Cost) -> Option<[String; 2]> {
    let Found { bound, rivals, .. } = cost.found.as_ref().ok()?;
    let mut in_v_and_e = format!("`O({bound})`");
    for (rival, words) in rivals.iter().zip([", or possibly", " or"]) {
        in_v_and_e += &format!("{words} `O({rival})`");
    }
    Some([format!("`O({})`", bound.in_n_d_b()), in_v_and_e])
}

/// Two boards usually differ in one of their first squares, which hides the cost of comparing them.
fn worst_case(costs: &[Cost]) -> Option<String> {
    let hides_squares = |cost: &&Cost| {
        let looks_boards_up = matches!(cost.resource, Resource::Work(own) if own == Operation::CreateGraph || expands_a_graph(own));
        let main_cause = cost.found.iter().flat_map(|found| &found.causes).next();
        looks_boards_up && main_cause.is_some_and(|cause| cause.may_hide_squares())
    };
    let hiding = costs.iter().filter(hides_squares);
    let names = Vec::from_iter(hiding.map(|cost| format!("`{}`", cost.resource.name())));
    (!names.is_empty()).then(|| {
        format!(
            "In the worst case, comparing two boards takes n^2 steps. These boards did not show all \
             of that factor for {}. If their search compares boards, each of its steps is O(n^2).",
            names.join(", ")
        )
    })
}

/// A sentence for each bound that is clearly another, and one for all the rest.
fn changes(old: &[Cost], new: &[Cost]) -> Vec<String> {
    let mut sentences = Vec::new();
    let mut unchanged = Vec::new();
    for new in new {
        let name = new.resource.name();
        if let Some(old) = old.iter().find(|old| old.resource == new.resource)
            && let (Ok(before), Ok(after)) = (&old.found, &new.found)
        {
            let verb = match (before.is_worse_than(after), after.is_worse_than(before)) {
                (false, false) => {
                    unchanged.push(name);
                    continue;
                }
                (true, false) => "improves",
                (false, true) => "gets worse",
                (true, true) => "changes",
            };
            let (before, after) = (&before.bound, &after.bound);
            let example = example(old, new).unwrap_or_default();
            sentences.push(format!(
                "`{name}` {verb} from `O({before})` to `O({after})`.{example}"
            ));
        }
    }
    if !unchanged.is_empty() {
        let names = unchanged.join(", ");
        sentences.push(format!("The order of growth is the same for {names}."));
    }
    sentences
}

/// The largest case that both have.
fn example(old: &Cost, new: &Cost) -> Option<String> {
    let unit =
        (old.unit == new.unit).then(|| new.unit.replace("blocks", "steps of the compiled code"))?;
    new.points.iter().rev().find_map(|point| {
        let before = old.points.iter().find(|own| own.trial == point.trial)?.cost;
        let [before, after] = [before, point.cost].map(count);
        let Trial { n, d, .. } = point.trial;
        Some(format!(
            " With n = {n} and d = {d} it goes from {before} to {after} {unit}."
        ))
    })
}

/// Code keeps its backticks. Outside them, no sign is left that Markdown would act on.
fn as_markdown(text: &str) -> String {
    let mut escaped = String::new();
    let mut is_code = false;
    for letter in text.chars() {
        is_code ^= letter == '`';
        if letter == '|' || !is_code && "\\*[]<>&".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

fn wrapped(text: &str, indent: &str) -> String {
    let mut lines = Vec::<String>::new();
    for word in text.replace('`', "").split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines.join("\n")
}
