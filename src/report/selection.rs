//! Which cases a section shows, written like `command=place,move n=3..4 rules=plain`.

use anyhow::{Result, anyhow, bail, ensure};

use super::claims::Claims;
use super::fit::{Finding, Quantity};
use crate::measure::{Depths, Flags, Label, Operation, Sizes, Trial};

/// Conditions that must all hold. Each is met by any of its values, and by anything if it has none.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    commands: Vec<Operation>,
    storages: Vec<String>,
    grids: Vec<String>,
    rules: Vec<String>,
    quantities: Vec<String>,
    /// As `sweep` and `solve` tables name them.
    boards: Vec<String>,
    sizes: Option<Sizes>,
    depths: Option<Depths>,
}

const RULES: [&str; 3] = ["plain", "merged", "tokens"];

impl Selection {
    /// Reads `KEY=VALUES` words.
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Selection> {
        let mut selection = Selection::default();
        for word in words {
            let (key, values) = word.split_once('=').unwrap_or((word, ""));
            let list = values.split(',').map(str::to_owned).collect();
            match key {
                "command" => {
                    let commands = values
                        .split(',')
                        .map(str::parse)
                        .collect::<Result<_, String>>();
                    selection.commands = commands.map_err(|error| anyhow!(error))?;
                }
                "storage" => selection.storages = list,
                "grid" => selection.grids = list,
                "rules" => selection.rules = list,
                "of" => selection.quantities = list,
                "board" => selection.boards = list,
                "n" => selection.sizes = Some(values.parse().map_err(|e: String| anyhow!(e))?),
                "d" => selection.depths = Some(values.parse().map_err(|e: String| anyhow!(e))?),
                _ => bail!(
                    "{key:?} is unknown; use command, storage, grid, rules, of, board, n or d"
                ),
            }
        }
        let known = selection
            .rules
            .iter()
            .all(|rules| RULES.contains(&rules.as_str()));
        ensure!(known, "`rules` may be {}", RULES.join(", "));
        Ok(selection)
    }

    /// `create_graph` on small boards, without merging or tokens.
    pub fn headline() -> Selection {
        Selection {
            commands: vec![Operation::CreateGraph],
            rules: vec![RULES[0].into()],
            sizes: "1..5".parse().ok(),
            ..Selection::default()
        }
    }

    /// Narrows the selection to one command.
    pub fn command(self, operation: Operation) -> Selection {
        Selection {
            commands: vec![operation],
            ..self
        }
    }

    /// Whether `trial` is selected.
    pub fn has_trial(&self, trial: Trial, claims: &Claims) -> bool {
        allows(&self.commands, |command| *command == trial.operation)
            && allows(&self.grids, |grid| claims.grid_contains(grid, trial))
            && self.has_rules(trial.flags)
            && self
                .sizes
                .as_ref()
                .is_none_or(|sizes| sizes.contains(trial.n))
            && self
                .depths
                .as_ref()
                .is_none_or(|depths| depths.contains(trial.d))
    }

    /// Whether games under `flags` are selected.
    pub fn has_rules(&self, flags: Flags) -> bool {
        let rules = if flags.tokens.is_some() {
            2
        } else {
            usize::from(flags.merged)
        };
        allows(&self.rules, |name| name == RULES[rules])
    }

    /// Whether the storage or program `label` is selected.
    pub fn has_label(&self, label: &Label) -> bool {
        allows(&self.storages, |storage| *storage == label.0)
    }

    /// Whether the board of this name is selected.
    pub fn has_board(&self, name: &str) -> bool {
        allows(&self.boards, |board| board == name)
    }

    /// Whether `finding` is selected.
    pub fn has_finding(&self, finding: &Finding) -> bool {
        let quantity = if finding.quantity == Quantity::Memory {
            "memory"
        } else {
            "work"
        };
        allows(&self.commands, |command| *command == finding.operation)
            && allows(&self.grids, |grid| *grid == finding.grid)
            && allows(&self.quantities, |name| name == quantity)
            && self.has_label(&finding.label)
    }
}

fn allows<T>(values: &[T], matches: impl FnMut(&T) -> bool) -> bool {
    values.is_empty() || values.iter().any(matches)
}
