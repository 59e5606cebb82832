//! Reads another program's output as nodes, evaluated moves and results.
//!
//! No layout is built in. Boards, ids, links, counts and results are found where the answers to known
//! inputs put them. Words are looked at only for what those answers cannot prove: who has won, and
//! which list is which.

mod board;
mod evaluation;
mod graph;
mod known;
mod layout;
pub mod learn;
mod links;
mod node;
mod packed;
mod result;
pub mod symmetry;
mod text;
mod tokens;

use std::rc::Rc;

use crate::script::decode;
pub use evaluation::{Choice, CountPositions, ProbedEvaluation};
pub use graph::{RightGraph, RightNode};
pub use known::{Known, KnownBoards};
pub use layout::NodeLayout;
pub use node::{FROM, Id, Node, TO};
pub use result::{Claim, ResultExample, Wording, Words, is_refusal};

/// No line of an evaluation or of a result is longer than this.
const LONGEST_LINE: usize = 1 << 17;
/// The ends of a line whose winner stands on the next.
const UNFINISHED: [&str; 3] = ["winner:", "winner is", "winner is:"];

/// All that was understood of an output. Lines count from 1.
#[derive(Debug, Default)]
pub struct Output {
    pub text: Rc<str>,
    pub nodes: Vec<Node>,
    contents: node::Contents,
    /// Ids that have no board, and boards that have links but no id.
    pub strays: Vec<(usize, Option<Id>)>,
    /// Why a fault in the links may be ours.
    pub doubt: Option<&'static str>,
    /// Whether probes have shown what the program prints beside its nodes.
    pub is_probed: bool,
    pub choices: Vec<Choice>,
}

/// A line that cannot be read, why not, and the entries of a `--words` file that might explain it.
#[derive(Clone, Debug)]
pub struct Unclear {
    pub line: usize,
    pub reason: String,
    pub entries: Vec<String>,
}

impl Unclear {
    pub fn new(line: usize, reason: impl Into<String>) -> Self {
        Self {
            line,
            reason: reason.into(),
            entries: Vec::new(),
        }
    }
}

/// A program's bytes as the text that everything else here reads.
pub fn text(bytes: Vec<u8>) -> Rc<str> {
    // Each form is freed once the next is made, so that a large output is held only twice.
    let decoded = decode(&bytes);
    drop(bytes);
    let plain = text::plain(&decoded);
    drop(decoded);
    plain.into()
}

impl Output {
    pub fn new(text: Rc<str>) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    /// The numbered lines.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines())
    }

    /// The numbered lines that are not blank.
    pub fn filled_lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.lines().filter(|(_, text)| !text.trim().is_empty())
    }

    pub fn ensure_text(&self) -> Result<(), Unclear> {
        let is_binary = |byte| matches!(byte, 0..=6 | 0x0b | 0x0e..=0x19 | 0x1c..=0x1f | 0x7f);
        let Some(at) = self.text.bytes().position(is_binary) else {
            return Ok(());
        };
        let line = self.text[..=at].lines().count();
        Err(Unclear::new(line, "it is binary, not text"))
    }

    pub fn is_in_node(&self, line: usize) -> bool {
        let after = self.nodes.partition_point(|node| node.line <= line);
        after > 0 && line <= self.nodes[after - 1].last_line
    }

    /// The lines of a game that have words or a lone mark. `The winner is:` goes with the line below it.
    pub fn sentences(&self) -> impl Iterator<Item = (usize, String)> {
        let mut lead = "";
        let is_letter = |c: char| !c.is_ascii() || c.is_alphabetic() && !"xoXO".contains(c);
        self.lines().filter_map(move |(line, text)| {
            // Prompts without a newline pile up before the result.
            let text = format!("{lead}{}", last_bytes(text, LONGEST_LINE));
            let end = text.trim_end().to_lowercase();
            let goes_on = UNFINISHED.iter().any(|words| end.ends_with(words));
            lead = if goes_on { "winner: " } else { "" };
            (text.trim().len() == 1 || text.contains(is_letter)).then_some((line, text))
        })
    }
}

/// The end of `text`, of at most `most` bytes.
pub fn last_bytes(text: &str, most: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(most))..]
}
