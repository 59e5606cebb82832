//! The line that causes each term of a bound, and a sentence that says so.

use std::collections::BTreeSet;

use super::bound::{Bound, Each, Factor, Term};
use super::part::{Nature, Part};
use super::quantity::Resource;
use crate::analysis::measure::record::Operation;
use crate::system::counting::Line;

#[derive(Clone, Debug)]
pub struct Cause {
    /// Of the bound.
    term: Term,
    pub line: Line,
    library: String,
    /// Whether the term is that of the bytes that it moves, while the line itself runs less often.
    moves_bytes: bool,
}

pub fn causes(bound: &Bound, parts: &[Part]) -> Vec<Cause> {
    Vec::from_iter(bound.terms().iter().filter_map(|term| cause(*term, parts)))
}

/// A search costs most in the comparison that it calls. Its cause is the loop, which is in a function
/// that also has lines with a slower growth.
fn cause(term: Term, parts: &[Part]) -> Option<Cause> {
    let is_search = term.factor != Factor::One;
    let is_term = |own: &Term| *own == term || is_search && own.grows_like(term);
    let has_term = |part: &&Part| part.terms.iter().any(is_term);
    let is_slower = |part: &&Part| !has_term(part) && !part.terms.is_empty();
    let slower = parts.iter().filter(is_slower);
    let slower = slower.filter(|part| is_search && part.nature == Nature::Runs);
    let outer = BTreeSet::from_iter(slower.map(|part| &part.line.function));
    let merit = |part: &&Part| {
        let Line { function, text, .. } = &part.line;
        let has_keyword = text.contains("for") || text.contains("while");
        let is_loop = is_search && (has_keyword || !part.library.is_empty());
        let is_outermost = is_loop && part.terms.iter().all(|own| own.power == 0);
        let is_scan = term.factor == Factor::Nodes && has_keyword;
        let clues = [outer.contains(function), is_outermost, is_scan, is_loop];
        (clues, part.share.to_bits())
    };
    let part = parts.iter().filter(has_term).max_by_key(merit)?;
    let mut of_its_line = parts.iter().filter(|own| own.line == part.line);
    let runs_so_often = of_its_line.any(|own| own.nature != Nature::Bytes && has_term(&own));
    (!part.line.function.is_empty()).then(|| Cause {
        term,
        line: part.line.clone(),
        library: part.library.clone(),
        moves_bytes: !runs_so_often,
    })
}

/// A line or a function as the subject of a sentence.
pub fn name_of(line: &Line) -> String {
    match (line.function.as_str(), line.number) {
        ("", _) => "its cost".to_owned(),
        (function, 0) => format!("`{function}`"),
        (function, number) => format!("{}:{number} in `{function}`", line.file),
    }
}

/// Without its full stop.
pub fn sentence(
    resource: Resource,
    unit: &str,
    cases: usize,
    bound: &Bound,
    causes: &[Cause],
) -> String {
    if unit == "ns" {
        return format!(
            "From the times of {cases} cases, which show only the order: no logarithm, power of n or cause"
        );
    }
    if bound.terms() == [Term::ONE] {
        return format!(
            "Its cost is the same in all {cases} cases, whatever the size of the graph"
        );
    }
    let clause = |cause: &Cause| {
        let action = match resource {
            _ if unit == "steps" => format!("grow as {}", bound.of_term(cause.term)),
            Resource::Memory => format!("allocates {}", room(cause.term)),
            Resource::Work(operation) => cause.work(operation),
        };
        format!("{} {action}", name_of(&cause.line))
    };
    let clauses = Vec::from_iter(causes.iter().take(2).map(clause));
    match clauses.is_empty() {
        true => format!("The {unit} of {cases} cases grow like this"),
        false => clauses.join("; "),
    }
}

fn room(term: Term) -> String {
    let what = match (term.factor, term.power) {
        (Factor::Nodes, _) => "room for all nodes".to_owned(),
        (_, 0) => "a few bytes".to_owned(),
        (_, 1) => "room for n items".to_owned(),
        (_, 2) => "a board of n^2 squares".to_owned(),
        (_, power) => format!("room for n^{power} items"),
    };
    what + for_each(term.each)
}

fn for_each(each: Each) -> &'static str {
    match each {
        Each::Command => "",
        Each::MovePlayed => " for each move played",
        Each::Node => " for each node",
        Each::Link => " for each link",
        Each::Path => {
            " for each path from the root, so it visits a node again for every way to reach it"
        }
    }
}

impl Cause {
    /// What its line does, as in "searches a `std::map` for each link".
    fn work(&self, operation: Operation) -> String {
        let Term {
            each,
            factor,
            power,
        } = self.term;
        let container = self.container();
        let searched = |otherwise: &str| container.as_deref().unwrap_or(otherwise).to_owned();
        let is_hashed = self.library.contains("unordered");
        let action = match factor {
            Factor::One | Factor::Depth => match power {
                0 => "takes a step".to_owned(),
                1 => "takes n steps".to_owned(),
                2 => "goes through the n^2 squares".to_owned(),
                _ => format!("takes n^{power} steps"),
            },
            Factor::Moves => "goes through the b moves of a node".to_owned(),
            Factor::LogMoves => format!("searches {} of a node's b moves", searched("a tree")),
            Factor::LogNodes if self.library.contains("sort") => {
                "sorts, which takes log(V) steps".to_owned()
            }
            Factor::LogNodes | Factor::DepthLogNodes => {
                format!("searches {} in log(V) steps", searched("sorted nodes"))
            }
            Factor::Nodes if self.moves_bytes => {
                format!("shifts or copies {} of nodes", searched("an array"))
            }
            Factor::Nodes if is_hashed => {
                format!("searches a long chain of equal hashes in {}", searched(""))
            }
            Factor::Nodes => "goes through the nodes one by one".to_owned(),
        };
        let mut words = action + for_each(each);
        if matches!(factor, Factor::Depth | Factor::DepthLogNodes) {
            words += match operation {
                Operation::Evaluate => {
                    ", about d times, as a walk below each move does that visits no node twice"
                }
                _ => ", about d times",
            };
        } else if operation == Operation::Evaluate && factor == Factor::One && each != Each::Path {
            words += ", and not for each path";
        }
        match (factor, power) {
            (Factor::One | Factor::Depth, _) | (_, 0) => words,
            (_, 1) => words + ", and each step goes through n rows or squares",
            (_, 2) => words + ", and each step compares up to n^2 squares",
            _ => format!("{words}, and each step costs n^{power}"),
        }
    }

    /// As in "a `std::map`", if the line calls a method of one.
    fn container(&self) -> Option<String> {
        let class = self.library.strip_prefix("std::")?.split_once("::")?.0;
        let kinds = ["map", "set", "vector", "deque", "list"];
        let holds_nodes = kinds.iter().any(|kind| class.ends_with(kind));
        holds_nodes.then(|| format!("a `std::{class}`"))
    }

    /// Whether it searches for each link, without the cost of comparing two whole boards.
    pub(super) fn may_hide_squares(&self) -> bool {
        let is_search = matches!(self.term.factor, Factor::LogNodes | Factor::Nodes);
        is_search && !self.moves_bytes && self.term.power < 2
    }
}
