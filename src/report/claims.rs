//! Complexity claims as data: what a command should cost, and the grid on which to test that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::expression::Expression;
use crate::files::read_file_within;
use crate::measure::{Block, Label, Measurement, Operation, Trial};

const SHIPPED: &str = include_str!("../../data/claims.toml");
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
    pub work: Option<Expression>,
    pub memory: Option<Expression>,
    /// The claim is judged on each in turn; without any, on all the cases of each kind of rules.
    #[serde(default)]
    pub grids: Vec<String>,
}

impl Claim {
    /// Whether the claim speaks of what ran `measurement`.
    pub fn covers(&self, label: &Label, measurement: &Measurement) -> bool {
        let unnamed_program = measurement.is_program() && label.storage_rank().is_none();
        self.names(label) || (unnamed_program && self.names(&Label(ANY_PROGRAM.into())))
    }

    fn names(&self, label: &Label) -> bool {
        self.storages.is_empty() || self.storages.contains(&label.0)
    }
}

/// `COMMAND=EXPRESSION`: a claim of work, for everything that was measured.
impl FromStr for Claim {
    type Err = String;

    fn from_str(text: &str) -> Result<Claim, String> {
        let (command, work) = text
            .split_once('=')
            .ok_or("write a claim as COMMAND=EXPRESSION, such as create_graph=E*V")?;
        Ok(Claim {
            commands: vec![command.parse()?],
            storages: Vec::new(),
            work: Some(work.parse()?),
            memory: None,
            grids: Vec::new(),
        })
    }
}

impl Claims {
    /// The most trials that one file, or one command line, may ask for.
    pub const MOST_TRIALS: usize = 50_000;

    /// The claims that REPORT.md makes.
    pub fn shipped() -> Result<Claims> {
        Claims::parse(SHIPPED).context("the built-in claims")
    }

    /// Reads a user's claims file.
    pub fn read(path: &Path) -> Result<Claims> {
        let shown = path.display();
        let bytes = read_file_within(path, LARGEST_FILE)?
            .with_context(|| format!("{shown}: a claims file may hold 64 KiB at most"))?;
        Claims::parse(&crate::table::read::decode(&bytes)).with_context(|| shown.to_string())
    }

    /// Parses and checks the text of a claims file.
    pub fn parse(text: &str) -> Result<Claims> {
        let file: Claims = toml::from_str(text)?;
        ensure!(!file.claims.is_empty(), "there is no [[claims]] table");
        for (number, claim) in (1..).zip(&file.claims) {
            ensure!(
                !claim.commands.is_empty(),
                "claim {number} names no command"
            );
            let states_a_cost = claim.work.is_some() || claim.memory.is_some();
            ensure!(states_a_cost, "claim {number} needs `work` or `memory`");
            if let Some(unknown) = claim.grids.iter().find(|name| !file.has_grid(name)) {
                bail!("claim {number} names the grid {unknown:?}, which is not under [grids]");
            }
        }
        let too_many = file
            .claims
            .iter()
            .flat_map(|claim| file.trials(claim))
            .nth(Self::MOST_TRIALS);
        ensure!(
            too_many.is_none(),
            "the grids ask for more than {} cases",
            Self::MOST_TRIALS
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

    /// Whether there is a grid of this name.
    pub fn has_grid(&self, name: &str) -> bool {
        self.grids.contains_key(name)
    }

    /// Whether the grid `name` holds `trial`.
    pub fn grid_contains(&self, name: &str, trial: Trial) -> bool {
        self.grids
            .get(name)
            .is_some_and(|grid| grid.iter().any(|block| block.contains(trial)))
    }

    /// The trials that are needed to judge every claim on the storage or program `label`.
    pub fn trials_for(&self, label: &Label) -> BTreeSet<Trial> {
        let covered = |claim: &&Claim| claim.covers(label, &Measurement::default());
        self.iter()
            .filter(covered)
            .flat_map(|claim| self.trials(claim))
            .collect()
    }

    fn trials<'a>(&'a self, claim: &'a Claim) -> impl Iterator<Item = Trial> {
        let blocks = claim
            .grids
            .iter()
            .filter_map(|name| self.grids.get(name))
            .flatten();
        blocks.flat_map(|block| {
            claim
                .commands
                .iter()
                .flat_map(|command| block.trials(*command))
        })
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
