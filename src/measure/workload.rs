//! What is measured: one command on one board, or one whole input.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

/// The tokens of `maximum_tokens` and `move` when no limit is asked for: those of Achi.
const USUAL_TOKENS: u64 = 3;

/// An HW8 command without its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub enum Operation {
    CreateGraph,
    Place,
    Move,
    PrintGraph,
    Evaluate,
    Merge,
    MaximumTokens,
    NewBoard,
}

impl Operation {
    /// All eight, in the order of the tables.
    pub const ALL: [Operation; 8] = [
        Self::CreateGraph,
        Self::Place,
        Self::Move,
        Self::PrintGraph,
        Self::Evaluate,
        Self::Merge,
        Self::MaximumTokens,
        Self::NewBoard,
    ];

    /// The command's word in a script.
    pub fn name(self) -> &'static str {
        match self {
            Self::CreateGraph => "create_graph",
            Self::Place => "place",
            Self::Move => "move",
            Self::PrintGraph => "print_graph",
            Self::Evaluate => "evaluate",
            Self::Merge => "merge_rotations_and_flips",
            Self::MaximumTokens => "maximum_tokens",
            Self::NewBoard => "new_board",
        }
    }
}

impl FromStr for Operation {
    type Err = String;

    fn from_str(word: &str) -> Result<Operation, String> {
        let name = word.trim().to_lowercase().replace('-', "_");
        let name = if name == "merge" {
            Self::Merge.name()
        } else {
            &name
        };
        Self::ALL
            .into_iter()
            .find(|operation| operation.name() == name)
            .ok_or_else(|| {
                format!(
                    "{word:?} is no command; use {}",
                    Self::ALL.map(Self::name).join(", ")
                )
            })
    }
}

impl TryFrom<String> for Operation {
    type Error = String;

    fn try_from(word: String) -> Result<Operation, String> {
        word.parse()
    }
}

/// The rules that a graph is built under, as they stand after the command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flags {
    pub tokens: Option<u64>,
    pub merged: bool,
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.merged, self.tokens) {
            (false, None) => write!(f, "plain"),
            (true, None) => write!(f, "merged"),
            (false, Some(tokens)) => write!(f, "{tokens} tokens"),
            (true, Some(tokens)) => write!(f, "{tokens} tokens, merged"),
        }
    }
}

/// One command on an n×n board whose graph is d moves deep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trial {
    pub operation: Operation,
    pub flags: Flags,
    pub n: u64,
    pub d: u64,
}

impl Trial {
    /// Adds the flags that `operation` sets or needs.
    pub fn new(operation: Operation, n: u64, d: u64, mut flags: Flags) -> Trial {
        match operation {
            Operation::Merge => flags.merged = true,
            Operation::MaximumTokens | Operation::Move => {
                flags.tokens.get_or_insert(USUAL_TOKENS);
            }
            _ => {}
        }
        Trial {
            operation,
            flags,
            n,
            d,
        }
    }
}

/// What one case runs, whatever runs it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Workload {
    Trial(Trial),
    /// A user's input, by its name.
    Input(String),
}

impl Workload {
    /// The trial, unless this is a whole input.
    pub fn trial(&self) -> Option<Trial> {
        match self {
            Workload::Trial(trial) => Some(*trial),
            Workload::Input(_) => None,
        }
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Workload::Input(name) => f.write_str(name),
            Workload::Trial(Trial {
                operation,
                flags,
                n,
                d,
            }) => {
                write!(f, "{} n={n} d={d}", operation.name())?;
                if *flags == Flags::default() {
                    Ok(())
                } else {
                    write!(f, " ({flags})")
                }
            }
        }
    }
}

/// What the `storage` column names: one of the three storages, or a program's label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label(pub String);

impl Label {
    /// The storages, slowest first, which is how tables read best.
    pub const STORAGES: [&str; 3] = ["vec-list", "hash", "compact"];

    /// Its place among [`Label::STORAGES`].
    pub fn storage_rank(&self) -> Option<usize> {
        Self::STORAGES.iter().position(|storage| *storage == self.0)
    }
}

impl Ord for Label {
    fn cmp(&self, other: &Label) -> Ordering {
        let rank = |label: &Label| label.storage_rank().unwrap_or(usize::MAX);
        rank(self)
            .cmp(&rank(other))
            .then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for Label {
    fn partial_cmp(&self, other: &Label) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
