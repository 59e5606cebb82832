//! Reads the moves that `evaluate` lists, and their counts.
//!
//! English labels need no learning, so [`by_label`] also reads a program whose counts are wrong.
//! [`by_position`] reads any language, but learns only from a program that gets the probes right.

mod by_label;
mod by_position;
mod counts;
mod moves;

use super::Output;
use crate::game::{Move, Side};
pub use by_position::{CountPositions, ProbedEvaluation};

/// One move of an evaluation.
#[derive(Debug)]
pub struct Choice {
    pub line: usize,
    pub last_line: usize,
    pub chosen: Move,
    /// In decimal, since path counts fit no integer.
    counts: Vec<(counts::Label, String)>,
    /// A line of it that was not understood in full, so that a wrong count may be our mistake.
    pub doubt: Option<usize>,
    /// Not even right counts can be believed.
    pub is_ambiguous: bool,
}

impl Choice {
    fn new(line: usize, chosen: Move) -> Self {
        Self {
            line,
            last_line: line,
            chosen,
            counts: Vec::new(),
            doubt: None,
            is_ambiguous: false,
        }
    }

    /// The x wins, o wins, draws and unknown outcomes. What was not mentioned is zero.
    pub fn counts(&self, mover: Side) -> [&str; 4] {
        let mut columns = ["0"; 4];
        for (label, count) in &self.counts {
            if let Some(column) = label.column(mover) {
                columns[column] = count;
            }
        }
        columns
    }

    /// Whether the wins are labelled with their sides, and not from one player's view.
    pub fn names_sides(&self) -> bool {
        !self.counts.iter().any(|(label, _)| label.is_relative())
    }
}

/// The number of a line and its text in lower case. A whole node is one line without text.
type Line = (usize, Option<String>);

impl Output {
    /// Reads the lines outside the nodes by `positions`, or else by their labels.
    pub fn read_choices(&mut self, positions: Option<&CountPositions>) {
        let mut choices = match positions {
            Some(positions) => positions.read(self.lines_between_nodes()),
            None => by_label::read(self.lines_between_nodes()),
        };
        choices.retain(|choice| !choice.counts.is_empty());
        self.choices = choices;
    }

    fn lines_between_nodes(&self) -> impl Iterator<Item = Line> {
        let mut nodes = self.nodes.iter().peekable();
        let mut node_end = 0;
        self.lines().filter_map(move |(line, text)| {
            let started = std::iter::from_fn(|| nodes.next_if(|node| node.line <= line));
            if let Some(node) = started.last() {
                node_end = node.last_line;
                return Some((line, None));
            }
            (line > node_end).then(|| (line, Some(text.to_lowercase().replace("(s)", "s"))))
        })
    }
}
