//! What one case runs, and what runs it.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::single_command::{Flags, Trial};
use crate::engine::graph::{Count, StorageKind};
use crate::game::Movement;
use crate::script::hw8::Settings;

/// What one case runs, whatever runs it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Workload {
    pub subject: Subject,
    pub choices: Choices,
    /// Only where several numbers of threads are compared.
    pub threads: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Trial(Trial),
    /// A user's input as a whole.
    Input(InputName),
    /// One command of it.
    Step(InputName, Step),
    Game(WholeGame),
}

/// The script options that change the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choices {
    pub adjacent: bool,
    pub paths: bool,
}

impl Choices {
    pub fn of(settings: Settings) -> Choices {
        Choices {
            adjacent: settings.movement == Movement::Adjacent,
            paths: settings.count == Count::Paths,
        }
    }

    /// The value of `--movement`, unless that is the default.
    pub fn movement(self) -> Option<&'static str> {
        self.adjacent.then_some("adjacent")
    }

    /// The same for `--count`.
    pub fn count(self) -> Option<&'static str> {
        self.paths.then_some("paths")
    }

    /// As in `, adjacent`; empty for the defaults.
    pub fn suffix(self) -> String {
        let words = self.movement().into_iter().chain(self.count());
        words.map(|word| format!(", {word}")).collect()
    }
}

/// Which input a case is of. Two are the same if their names are, wherever they lie.
#[derive(Clone, Debug)]
pub struct InputName {
    pub path: Arc<str>,
    name: Arc<str>,
}

impl InputName {
    /// Without a NAME, as where two inputs of a run share one, the path stands for it.
    pub fn new(path: &str, name: Option<&str>) -> InputName {
        InputName {
            path: path.into(),
            name: name.unwrap_or(path.trim_start_matches("./")).into(),
        }
    }

    /// For the inputs of one run, each with its path and its NAME. A NAME that is shared is dropped.
    pub fn distinct(inputs: &[(String, String)]) -> Vec<InputName> {
        let mut bearers: HashMap<&str, usize> = HashMap::new();
        for (_, name) in inputs {
            *bearers.entry(name).or_default() += 1;
        }
        let distinct = |(path, name): &(String, String)| {
            InputName::new(path, Some(&**name).filter(|name| bearers[name] == 1))
        };
        inputs.iter().map(distinct).collect()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The end of the path: the file that its NAME stands for, and the folder that holds it.
    pub fn short(&self) -> &str {
        let kept = self.name.split('/').count();
        let start = self.path.rmatch_indices(['/', '\\']).nth(kept);
        &self.path[start.map_or(0, |(at, _)| at + 1)..]
    }
}

impl Ord for InputName {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(&other.name)
    }
}

impl PartialOrd for InputName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for InputName {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for InputName {}

/// A command's place in its input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub line: u64,
    /// From 1, since a line may hold several commands.
    pub number: u64,
    pub command: String,
}

/// A sweep, or the solving, of a whole game.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WholeGame {
    pub solve: bool,
    pub board: String,
    pub flags: Flags,
}

impl Subject {
    /// Its word in the `command` column.
    pub fn command(&self) -> &str {
        match self {
            Subject::Trial(trial) => trial.operation.name(),
            Subject::Input(_) => "input",
            Subject::Step(_, step) => &step.command,
            Subject::Game(WholeGame { solve: true, .. }) => "solve",
            Subject::Game(_) => "sweep",
        }
    }

    pub fn trial(&self) -> Option<Trial> {
        match self {
            Subject::Trial(trial) => Some(*trial),
            _ => None,
        }
    }

    pub fn input(&self) -> Option<&InputName> {
        match self {
            Subject::Input(input) | Subject::Step(input, _) => Some(input),
            _ => None,
        }
    }

    pub fn step(&self) -> Option<&Step> {
        match self {
            Subject::Step(_, step) => Some(step),
            _ => None,
        }
    }

    pub fn game(&self) -> Option<&WholeGame> {
        match self {
            Subject::Game(game) => Some(game),
            _ => None,
        }
    }

    pub fn flags(&self) -> Option<Flags> {
        let of_game = || self.game().map(|game| game.flags);
        self.trial().map(|trial| trial.flags).or_else(of_game)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Subject::Trial(trial) => trial.fmt(f),
            Subject::Input(input) => f.write_str(&input.path),
            Subject::Step(input, step) => {
                write!(f, "{}:{} {}", input.path, step.line, step.command)
            }
            Subject::Game(game) => {
                write!(f, "{} {}", self.command(), game.board)?;
                game.flags.append_to(f)
            }
        }
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.subject, self.choices.suffix())?;
        self.threads
            .map_or(Ok(()), |threads| write!(f, " threads={threads}"))
    }
}

/// What the `storage` column names: a storage, an engine, or a program's label.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label(pub Arc<str>);

impl Label {
    /// The storage of this name.
    pub fn storage(&self) -> Option<StorageKind> {
        (StorageKind::ALL.iter().copied()).find(|storage| storage.name() == &*self.0)
    }
}

impl From<&str> for Label {
    fn from(name: &str) -> Label {
        Label(name.into())
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
