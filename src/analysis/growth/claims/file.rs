//! Complexity claims as data: what a command should cost, and the grid on which to test that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::super::parse::Growth;
use super::{Group, Quantity};
use crate::analysis::measure::Block;
use crate::analysis::measure::record::{Label, Operation, Trial};
use crate::system::files::read_file_within;

const SHIPPED: &str = include_str!("../../../../data/claims.toml");
const LARGEST_FILE: u64 = 64 << 10;
/// In `storages`: every program that does not bear a storage's name.
const ANY_PROGRAM: &str = "programs";

/// The contents of a claims file.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claims {
    #[serde(default)]
    grids: BTreeMap<String, Vec<Block>>,
    #[serde(default)]
    claims: Vec<Claim>,
}

/// The cost of some commands on some storages.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub commands: Vec<Operation>,
    /// Empty for all that were measured.
    #[serde(default)]
    storages: Vec<String>,
    /// What `work` bounds, in place of the sum of the counters; or without `work`, what `memory` does.
    counter: Option<Quantity>,
    work: Option<Growth>,
    memory: Option<Growth>,
    /// The claim is judged on each in turn; without any, on all the cases of each kind of rules.
    #[serde(default)]
    pub grids: Vec<String>,
    #[serde(skip)]
    pub(super) is_shipped: bool,
}

impl Claim {
    /// Each quantity that it bounds, with the bound.
    pub fn costs(&self) -> impl Iterator<Item = (Quantity, &Growth)> {
        let of_work = self.counter.unwrap_or(Quantity::Work);
        let of_memory = self.counter.filter(|_| self.work.is_none());
        let work = self.work.iter().map(move |work| (of_work, work));
        let memory = self.memory.iter();
        work.chain(memory.map(move |memory| (of_memory.unwrap_or(Quantity::Memory), memory)))
    }

    /// Whether the claim speaks of the storage or program `label`.
    pub fn covers(&self, label: &Label, is_program: bool) -> bool {
        let names = |name: &str| self.storages.iter().any(|own| own == name);
        self.storages.is_empty()
            || names(&label.0)
            || (is_program && label.storage().is_none() && names(ANY_PROGRAM))
    }

    /// What it speaks of that none of the `measured` groups has.
    pub(super) fn lacking(&self, measured: &[&Group]) -> Vec<String> {
        fn each_or_any(names: &[String]) -> Vec<Option<&String>> {
            let named = names
                .iter()
                .map(|name| (name != ANY_PROGRAM).then_some(name));
            named.chain(names.is_empty().then_some(None)).collect()
        }
        let mut lacking = Vec::new();
        for &operation in &self.commands {
            for storage in each_or_any(&self.storages) {
                for grid in each_or_any(&self.grids) {
                    let has_it = |group: &&Group| {
                        group.operation == operation
                            && storage.is_none_or(|storage| **storage == *group.label.0)
                            && grid.is_none_or(|grid| *grid == group.grid)
                    };
                    if !measured.iter().any(has_it) {
                        let on = storage.map_or(String::new(), |storage| format!(" on {storage}"));
                        let grid = grid.map_or(String::new(), |grid| format!(" ({grid})"));
                        lacking.push(format!("{}{on}{grid}", operation.name()));
                    }
                }
            }
        }
        lacking
    }
}

/// `COMMAND[.COUNTER]=EXPRESSION`, for everything that was measured. A counter alone is that of
/// `create_graph`.
impl FromStr for Claim {
    type Err = String;

    fn from_str(text: &str) -> Result<Claim, String> {
        let (what, cost) = (text.split_once('='))
            .ok_or("write a claim as COMMAND=EXPRESSION, such as create_graph=E*V")?;
        let (command, counter) = match (what.split_once('.'), what.parse::<Quantity>()) {
            (Some((command, counter)), _) => (command.parse()?, Some(counter.parse()?)),
            (None, Ok(counter)) => (Operation::CreateGraph, Some(counter)),
            (None, Err(_)) => (what.parse()?, None),
        };
        Ok(Claim {
            commands: vec![command],
            storages: Vec::new(),
            counter,
            work: Some(cost.parse()?),
            memory: None,
            grids: Vec::new(),
            is_shipped: false,
        })
    }
}

impl Claims {
    /// The most trials that one file, or one command line, may ask for.
    pub const MOST_TRIALS: usize = 50_000;

    /// The claims that REPORT.md makes.
    pub fn shipped() -> Result<Claims> {
        let mut claims = Claims::parse(SHIPPED).context("the built-in claims")?;
        for claim in &mut claims.claims {
            claim.is_shipped = true;
        }
        Ok(claims)
    }

    /// Reads a user's claims file.
    pub fn read(path: &Path) -> Result<Claims> {
        let shown = path.display();
        let bytes = read_file_within(path, LARGEST_FILE)?
            .with_context(|| format!("{shown}: a claims file may hold 64 KiB at most"))?;
        Claims::parse(&crate::script::decode_lines(&bytes)).with_context(|| shown.to_string())
    }

    /// Parses and checks the text of a claims file.
    pub fn parse(text: &str) -> Result<Claims> {
        let file: Claims = toml::from_str(text)?;
        ensure!(!file.claims.is_empty(), "there is no [[claims]] table");
        for (number, claim) in (1..).zip(&file.claims) {
            let names_a_command = !claim.commands.is_empty();
            ensure!(names_a_command, "claim {number} names no command");
            let states_a_cost = claim.work.is_some() || claim.memory.is_some();
            ensure!(states_a_cost, "claim {number} needs `work` or `memory`");
            if let Some(unknown) = claim
                .grids
                .iter()
                .find(|own| !file.grids.contains_key(*own))
            {
                bail!("claim {number} names the grid {unknown:?}, which is not under [grids]");
            }
        }
        let most = Self::MOST_TRIALS;
        let too_many = file.iter().flat_map(|claim| file.trials(claim)).nth(most);
        ensure!(
            too_many.is_none(),
            "the grids ask for more than {most} cases"
        );
        Ok(file)
    }

    /// Appends claims from the command line.
    pub fn extend(&mut self, claims: impl IntoIterator<Item = Claim>) {
        self.claims.extend(claims);
    }

    /// The claims, in the order written.
    pub fn iter(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter()
    }

    fn blocks(&self, grid: &str) -> &[Block] {
        self.grids.get(grid).map_or(&[], Vec::as_slice)
    }

    /// Whether the grid `name` holds `trial`.
    pub fn grid_contains(&self, name: &str, trial: Trial) -> bool {
        self.blocks(name).iter().any(|block| block.contains(trial))
    }

    /// The trials that are needed to judge every claim on the storage or program `label`.
    pub fn trials_for(&self, label: &Label) -> BTreeSet<Trial> {
        let covering = self.iter().filter(|claim| claim.covers(label, true));
        covering.flat_map(|claim| self.trials(claim)).collect()
    }

    fn trials<'a>(&'a self, claim: &'a Claim) -> impl Iterator<Item = Trial> {
        let blocks = claim.grids.iter().flat_map(|name| self.blocks(name));
        blocks.flat_map(|block| claim.commands.iter().flat_map(|own| block.trials(*own)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mistakes_in_a_file_are_named() {
        let claim = "[[claims]]\ncommands = ['place']\n";
        for (text, named) in [
            (String::new(), "no [[claims]]"),
            (claim.into(), "`work` or `memory`"),
            (format!("{claim}work = 'E*W'"), "`W` is unknown"),
            (format!("{claim}wrok = 'E'"), "wrok"),
            (format!("{claim}work = 'E'\ngrids = ['deep']"), "\"deep\""),
            (
                "[grids]\nwide = [{ sizes = 33, depths = 1 }]".into(),
                "1 to 32",
            ),
        ] {
            let error = Claims::parse(&text).unwrap_err().to_string();
            assert!(error.contains(named), "{error}");
        }
    }
}
