//! Reads another program's output, whatever its wording, as nodes, evaluated moves and results.
//!
//! Prompts, echoes and headings are passed over. What starts as a node or as a move's counts must
//! be understood to its end, or the output is [`Unreadable`].

mod board;
mod choices;
mod claims;
mod counts;
mod draft;
mod heading;
mod links;
mod nodes;
mod parts;
mod words;

use std::sync::LazyLock;

use regex::Regex;

use crate::game::{Grid, Move, Side};
use crate::script::decode;
use choices::ChoiceReader;
pub use claims::Claim;
use nodes::NodeReader;
use words::Line;

/// No line of a graph or an evaluation is longer than this.
const LONGEST_LINE: usize = 1 << 17;

/// What the input says of the output to come.
#[derive(Clone, Debug)]
pub enum Shape {
    Hw8 {
        /// The sides of the boards that are printed.
        sides: Vec<usize>,
        /// How many nodes and moves to hold before giving up.
        most_items: usize,
    },
    Sheet10,
}

/// All that was understood of an output. Lines count from 1.
#[derive(Debug, Default)]
pub struct Output {
    text: String,
    pub nodes: Vec<Node>,
    pub choices: Vec<Choice>,
    /// Moves that were named without counts, and their lines.
    pub loose_moves: Vec<(usize, Move)>,
    /// What a Sheet 10 program said of the result, and on which lines.
    pub claims: Vec<(usize, Claim)>,
}

#[derive(Debug)]
pub struct Node {
    pub line: usize,
    pub last_line: usize,
    pub id: u64,
    pub grid: Grid,
    pub links_from: Vec<u64>,
    pub links_to: Vec<u64>,
    pub claims: Vec<Claim>,
    /// Claims after the links. Behind a graph's last node they may answer the next command.
    pub late_claims: Vec<Claim>,
    /// A line that may state the result in words that we do not know.
    pub doubt: Option<usize>,
}

/// One move of an evaluation.
#[derive(Debug)]
pub struct Choice {
    pub line: usize,
    pub last_line: usize,
    pub chosen: Move,
    /// In decimal, since path counts fit no integer.
    counts: Vec<(counts::Label, String)>,
}

impl Choice {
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
}

#[derive(Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub line: usize,
    pub text: String,
    pub reason: String,
}

/// A line that cannot be read, and why.
type Snag = (usize, String);

impl Output {
    /// The numbered lines.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines())
    }

    pub fn unreadable(&self, line: usize, reason: impl Into<String>) -> Unreadable {
        let text = self
            .text
            .lines()
            .nth(line.saturating_sub(1))
            .unwrap_or_default();
        Unreadable {
            line,
            text: text.chars().take(200).collect(),
            reason: reason.into(),
        }
    }

    fn read_hw8(&mut self, sides: &[usize], most_items: usize) -> Result<(), Snag> {
        let (mut nodes, mut choices) = (NodeReader::new(sides), ChoiceReader::default());
        for (number, raw) in (1..).zip(self.text.lines()) {
            if raw.len() > LONGEST_LINE {
                return Err((number, format!("it is {} bytes long", raw.len())));
            }
            let text = words::normalised(raw);
            let line = Line::new(number, &text);
            let parts = nodes.parts(&line);
            if parts.is_node_line {
                choices.interrupt();
                nodes.read(&line, parts)?;
            } else if choices.read(&line)? {
                nodes.close()?;
            } else {
                nodes.read(&line, parts)?;
            }
            if nodes.found.len() + choices.found.len() > most_items {
                return Err((
                    number,
                    format!("more than {most_items} nodes and moves come before it"),
                ));
            }
        }
        nodes.close()?;
        choices.interrupt();
        (self.nodes, self.choices, self.loose_moves) = (nodes.found, choices.found, choices.loose);
        Ok(())
    }

    fn read_sheet10(&mut self) {
        let mut unfinished = String::new();
        for (number, raw) in (1..).zip(self.text.lines()) {
            // Prompts without a newline pile up before the result.
            let tail = &raw[raw.ceil_char_boundary(raw.len().saturating_sub(LONGEST_LINE))..];
            let text = std::mem::take(&mut unfinished) + &words::normalised(tail);
            for claim in claims::claims(&Line::new(number, &text).tokens, Side::Second) {
                if !self.claims.iter().any(|&(_, known)| known == claim) {
                    self.claims.push((number, claim));
                }
            }
            if ["winner", "winner is"]
                .iter()
                .any(|end| text.trim_end_matches([' ', ':', '.']).ends_with(end))
                && text.trim_end().ends_with([':', 's'])
            {
                unfinished = "winner: ".to_owned();
            }
        }
    }
}

/// The one way from a program's bytes to what they say.
pub fn read(bytes: &[u8], shape: &Shape) -> Result<Output, Unreadable> {
    static COLOURS: LazyLock<Regex> = LazyLock::new(|| words::pattern(r"\x1b\[[0-9;?]*[A-Za-z]"));
    let mut text = COLOURS.replace_all(&decode(bytes), "").into_owned();
    if text.contains('\r') {
        text = text.replace("\r\n", "\n");
        text = text.replace('\r', "\n");
    }
    let mut output = Output {
        text,
        ..Output::default()
    };
    let is_binary = |c: char| c.is_ascii_control() && !"\t\x07\x08\x0c\x1a\x1b".contains(c);
    if let Some((line, _)) = output.lines().find(|(_, text)| text.contains(is_binary)) {
        return Err(output.unreadable(line, "it is binary, not text"));
    }
    match shape {
        Shape::Sheet10 => output.read_sheet10(),
        Shape::Hw8 { sides, most_items } => {
            if let Err((line, reason)) = output.read_hw8(sides, *most_items) {
                return Err(output.unreadable(line, reason));
            }
        }
    }
    Ok(output)
}
