//! Which cases and columns are shown, written like `command=place,move n=3..4 rules=plain`.

use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};

use crate::analysis::growth::claims::{Claims, JudgedClaim};
use crate::analysis::measure::record::{Flags, Label, Operation, Subject, Trial};
use crate::analysis::measure::{Depths, Played, Sizes};

/// What the `command` column holds besides the commands of HW8.
const OTHER_COMMANDS: [&str; 4] = ["input", "sweep", "solve", "memory"];
const RULES: [&str; 3] = ["plain", "merged", "tokens"];

/// Conditions that must all hold. Each is met by any of its values, and by anything if it has none.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    commands: Vec<&'static str>,
    pub storages: Vec<Label>,
    grids: Vec<String>,
    rules: Vec<String>,
    quantities: Vec<String>,
    /// As `4x5`, or with the line as `4x5:3`.
    boards: Vec<String>,
    sizes: Option<Sizes>,
    depths: Option<Depths>,
    played: Option<Played>,
    /// How many of a table's first rows are shown.
    pub top: Option<usize>,
    pub columns: Vec<String>,
}

impl Selection {
    /// Takes in one `KEY=VALUES` word.
    pub fn add(&mut self, word: &str) -> Result<()> {
        let (key, values) = word.split_once('=').unwrap_or((word, ""));
        let list = values.split(',');
        match key {
            "command" => self.commands = list.map(command_name).collect::<Result<_>>()?,
            "storage" => self.storages = list.map(Label::from).collect(),
            "grid" => self.grids = list.map(str::to_owned).collect(),
            "rules" => {
                let is_known = list.clone().all(|word| RULES.contains(&word));
                ensure!(is_known, "`rules` may be {}", RULES.join(", "));
                self.rules = list.map(str::to_owned).collect();
            }
            "of" => self.quantities = list.map(str::to_owned).collect(),
            "board" => self.boards = list.map(board_name).collect(),
            "n" => self.sizes = Some(parsed(values)?),
            "d" => self.depths = Some(parsed(values)?),
            "played" => self.played = Some(parsed(values)?),
            "top" => self.top = Some(values.parse().map_err(|_| anyhow!("`top` is a number"))?),
            "columns" => self.columns = list.map(str::to_owned).collect(),
            _ => bail!(
                "{key:?} is unknown; use command, storage, grid, rules, of, board, n, d, played, top or columns"
            ),
        }
        Ok(())
    }

    /// Whether it has a condition that only a case on a grid can meet.
    pub fn asks_for_trials(&self) -> bool {
        let has_numbers = self.sizes.is_some() || self.depths.is_some() || self.played.is_some();
        has_numbers || !self.grids.is_empty()
    }

    pub fn has(&self, subject: &Subject, claims: &Claims) -> bool {
        let is_in_range = match subject {
            Subject::Trial(trial) => self.has_trial(*trial, claims),
            Subject::Game(game) => {
                !self.asks_for_trials() && self.has_game(&game.board, game.flags)
            }
            Subject::Input(_) | Subject::Step(..) => {
                !self.asks_for_trials() && self.rules.is_empty() && self.boards.is_empty()
            }
        };
        // The bound on memory is found from the cases of create_graph.
        let is_for_memory =
            subject.command() == Operation::CreateGraph.name() && self.has_command("memory");
        is_in_range && (is_for_memory || self.has_command(subject.command()))
    }

    fn has_trial(&self, trial: Trial, claims: &Claims) -> bool {
        let Trial { n, d, played, .. } = trial;
        allows(&self.grids, |grid| claims.grid_contains(grid, trial))
            && self.has_game(&format!("{n}x{n}:{n}"), trial.flags)
            && self.sizes.as_ref().is_none_or(|own| own.contains(n))
            && self.depths.as_ref().is_none_or(|own| own.contains(d))
            && self.played.as_ref().is_none_or(|own| own.contains(played))
    }

    /// A board that is asked for without a line may have any.
    pub fn has_game(&self, board: &str, flags: Flags) -> bool {
        let rules = match (flags.tokens, flags.merged) {
            (Some(_), _) => "tokens",
            (None, true) => "merged",
            (None, false) => "plain",
        };
        let size = board.split(':').next();
        allows(&self.rules, |own| own == rules)
            && allows(&self.boards, |own| own == board || Some(&**own) == size)
    }

    pub fn has_command(&self, command: &str) -> bool {
        allows(&self.commands, |own| *own == command)
    }

    pub fn has_claim(&self, claim: &JudgedClaim) -> bool {
        self.has_command(claim.operation.name())
            && allows(&self.storages, |own| *own == claim.label)
            && allows(&self.grids, |grid| *grid == claim.grid)
            && allows(&self.quantities, |name| name == claim.quantity.name())
    }
}

fn allows<T>(values: &[T], matches: impl FnMut(&T) -> bool) -> bool {
    values.is_empty() || values.iter().any(matches)
}

fn parsed<T: FromStr<Err = String>>(text: &str) -> Result<T> {
    text.parse().map_err(|why: String| anyhow!(why))
}

fn command_name(word: &str) -> Result<&'static str> {
    let mut others = OTHER_COMMANDS.into_iter();
    match others.find(|name| *name == word) {
        Some(name) => Ok(name),
        None => parsed(word).map(Operation::name),
    }
}

/// `4` and `4:3` are square, as they are for `sweep`.
fn board_name(written: &str) -> String {
    let written = written.to_lowercase().replace('×', "x");
    let side = written.split(':').next().unwrap_or_default();
    match side.contains('x') {
        true => written,
        false => format!("{side}x{written}"),
    }
}
