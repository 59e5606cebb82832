//! Lines up an output's nodes and moves with the commands that asked for them.
//!
//! Nothing in an output need mark where one answer ends, so the answers themselves decide.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Judged;
use super::evaluation::{Convention, Listing};
use super::matching::Pair;
use crate::judge::check::fault::FaultKind;
use crate::judge::check::reference::{Answer, Moves};
use crate::judge::check::verdict::{Finding, Origin, excerpt};
use crate::judge::reader::{Choice, FROM, Node, Output, RightGraph, TO};
use crate::script::Keyword;

pub struct Failure {
    /// How many of the answers before it were right.
    pub answer: usize,
    pub finding: Finding,
}

impl Failure {
    pub fn new(answer: usize, finding: Finding) -> Self {
        Self { answer, finding }
    }
}

/// Some of an output, and the answers that it must hold.
pub struct Part<'a> {
    pub text: Rc<str>,
    pub answers: &'a [(Origin, Answer)],
    /// Those that fit the parts before it.
    pub conventions: Vec<Convention>,
    /// Whether it is what one command printed, and not the whole output.
    pub is_alone: bool,
}

impl Part<'_> {
    /// Passes if a convention fits all of `output`, as the text was read. Otherwise it blames the one
    /// that got furthest.
    pub fn judge(&mut self, output: &Output) -> Result<(), Failure> {
        let evaluates = self.answers.iter().any(|(_, own)| own.moves().is_some());
        let mut fitting = Vec::new();
        let mut furthest: Option<(usize, Failure)> = None;
        for &convention in &self.conventions {
            let mut cursor = Cursor {
                output,
                nodes: &output.nodes,
                choices: &output.choices,
                line: 0,
                convention,
                is_alone: self.is_alone,
            };
            match cursor.follow(self.answers) {
                Ok(()) if evaluates && self.is_alone => fitting.push(convention),
                Err(failure) if evaluates => {
                    let earlier = furthest.filter(|&(line, _)| line >= cursor.line);
                    furthest = earlier.or(Some((cursor.line, failure)));
                }
                judged => return judged,
            }
        }
        match furthest {
            Some((_, failure)) if fitting.is_empty() => return Err(failure),
            _ => self.conventions = fitting,
        }
        Ok(())
    }
}

struct Cursor<'a> {
    output: &'a Output,
    /// What has not been matched yet.
    nodes: &'a [Node],
    choices: &'a [Choice],
    /// The last line that was found right.
    line: usize,
    convention: Convention,
    is_alone: bool,
}

impl<'a> Cursor<'a> {
    fn follow(&mut self, answers: &[(Origin, Answer)]) -> Result<(), Failure> {
        for (at, (origin, answer)) in answers.iter().enumerate() {
            let next = answers.get(at + 1).map(|(_, next)| next);
            match answer {
                Answer::Graph(graph) => self.graph(graph, self.graph_follows(&answers[at..])),
                Answer::Moves(moves) => self.moves(moves, matches!(next, Some(Answer::Moves(_)))),
            }
            .map_err(|finding| Failure::new(at, finding.at(origin)))?;
        }
        let (what, line) = match (self.nodes, self.choices) {
            ([node, ..], _) => ("node", node.line),
            (_, [choice, ..]) => ("evaluation", choice.line),
            _ => return Ok(()),
        };
        let message = format!("no command asks for the {what} on output line {line}");
        let finding = Finding::differs(FaultKind::SurplusOutput, message);
        Err(Failure::new(answers.len(), finding))
    }

    /// Whether the nodes of the first of `answers` run into those of another graph. They also do where
    /// an `evaluate` between the two prints nothing, or nothing that is understood.
    fn graph_follows(&self, answers: &[(Origin, Answer)]) -> bool {
        let mut sizes = (answers.iter()).filter_map(|(_, answer)| Some(answer.graph()?.size()));
        sizes.next().zip(sizes.next()).is_some_and(|(own, later)| {
            answers[1].1.graph().is_some()
                || self.choices.is_empty()
                || self.run().len() >= own + later
        })
    }

    /// The line of the next move.
    fn end_of_run(&self) -> usize {
        self.choices.first().map_or(usize::MAX, |own| own.line)
    }

    /// The nodes that come before the next move.
    fn run(&self) -> &'a [Node] {
        let end = self.end_of_run();
        &self.nodes[..self.nodes.partition_point(|node| node.line < end)]
    }

    fn graph(&mut self, expected: &RightGraph, another_follows: bool) -> Judged {
        let end = self.end_of_run();
        let nodes = match another_follows {
            true => first_graph(self.output, self.run(), expected.size()),
            false => self.run(),
        };
        let Some(last) = nodes.last() else {
            let wanted = "a node id such as `node 0`, with its board and links";
            return Err(self.absent(FaultKind::MissingGraph, wanted, end));
        };
        let rest = &self.nodes[nodes.len()..];
        let end = rest.first().map_or(end, |next| next.line.min(end));
        Pair::new(self.output, nodes, expected).compare(self.line + 1..end)?;
        self.nodes = rest;
        self.line = last.last_line;
        Ok(())
    }

    fn moves(&mut self, expected: &Moves, another_follows: bool) -> Judged {
        let end = self.nodes.first().map_or(usize::MAX, |node| node.line);
        let run = &self.choices[..self.choices.partition_point(|choice| choice.line < end)];
        if run.is_empty() {
            let wanted = "a move such as `(1,0)`, with counts such as `x wins 2`";
            return Err(self.absent(FaultKind::MissingEvaluation, wanted, end));
        }
        let listing = Listing::new(self.output, run, expected);
        let (right, judged) = listing.compare(self.convention, another_follows);
        self.line = run[..right].last().map_or(self.line, |own| own.last_line);
        self.choices = &self.choices[right..];
        judged
    }

    /// An answer that should come before line `end` was not printed, or not understood.
    fn absent(&self, fault: FaultKind, wanted: &str, end: usize) -> Finding {
        let output = self.output;
        let gap = || {
            let lines = output.filled_lines().take_while(|&(line, _)| line < end);
            lines.filter(|&(line, text)| line > self.line && !is_echo(text))
        };
        let quoted = |text: &str| excerpt(text.trim(), 80);
        // More lines than a title, a count and a footer may be nodes that were not understood.
        if self.is_alone
            && gap().count() <= 4
            && let Some((line, text)) = gap().find(|(_, text)| says_graph_is_empty(text))
        {
            return Finding::differs(fault, format!("output line {line} says `{}`", quoted(text)));
        }
        let with_digits = gap().find(|(_, text)| text.contains(|c: char| c.is_ascii_digit()));
        let understood_nothing = output.nodes.is_empty() && output.choices.is_empty();
        // An echo and an excuse take two lines.
        let says_much = understood_nothing && (!self.is_alone || gap().count() > 2);
        if let Some((line, _)) = with_digits.or_else(|| gap().next().filter(|_| says_much)) {
            return output.unreadable(line, format!("expected {wanted}, here or below"));
        }
        let message = match output.filled_lines().last().filter(|_| self.is_alone) {
            Some((_, text)) => format!("this command only prints `{}`", quoted(text)),
            None => "nothing is printed for this command".to_owned(),
        };
        Finding::differs(fault, message)
    }
}

/// Whether a line repeats a command that asks for nothing, or says that a command is not known.
fn is_echo(line: &str) -> bool {
    let line = line.to_lowercase();
    let names = Keyword::ALL.iter().map(|keyword| keyword.name());
    let names = names.filter(|name| name.contains('_') && !name.starts_with("print"));
    let mut signs = names.chain(["place x", "place o", "implemented", "unknown command"]);
    signs.any(|words| line.contains(words))
}

fn says_graph_is_empty(line: &str) -> bool {
    let line = line.to_lowercase();
    let words = line.split(|c: char| !c.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    words.windows(2).any(|pair| {
        matches!(
            pair,
            ["0" | "no", "nodes" | "node" | "vertices" | "states"]
                | ["nodes" | "vertices" | "states" | "size" | "count", "0"]
                | ["empty", "graph"]
                | ["graph" | "is", "empty"]
        )
    })
}

/// The nodes of the first of several graphs. A right graph ends as soon as every id that it links to
/// has been printed. A wrong one may end at any such point, or when an id comes again.
fn first_graph<'a>(output: &Output, run: &'a [Node], expected_size: usize) -> &'a [Node] {
    let mut printed = FxHashSet::default();
    let mut awaited = FxHashSet::default();
    let mut whole: Option<usize> = None;
    for (at, node) in run.iter().enumerate() {
        if !printed.insert(node.id) {
            return &run[..at];
        }
        awaited.remove(&node.id);
        let links = [FROM, TO].iter().flat_map(|&way| output.links(node, way));
        awaited.extend(links.copied().filter(|id| !printed.contains(id)));
        if awaited.is_empty() {
            if at + 1 >= expected_size {
                let shorter = whole.filter(|size| expected_size - size < at + 1 - expected_size);
                return &run[..shorter.unwrap_or(at + 1)];
            }
            whole = Some(at + 1);
        }
    }
    run
}
