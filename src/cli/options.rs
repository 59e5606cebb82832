//! Options that several verbs share.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use super::{Exit, terminal};
use crate::batch::{self, Input, Shard};
use crate::engine::graph::{Count, StorageKind};
use crate::game::Movement;
use crate::script::hw8::Settings;
use crate::script::{Dialect, Options, Source};
use crate::system::files::Pattern;

/// How an input is read and answered.
#[derive(clap::Args)]
#[command(next_help_heading = "Script options")]
pub struct ScriptArgs {
    /// Store every HW8 graph, in these containers [default: count a large graph where that is
    /// possible, and otherwise use compact]
    #[arg(long, value_enum)]
    storage: Option<StorageKind>,
    #[command(flatten)]
    answer: AnswerArgs,
}

/// The script options but `--storage`.
#[derive(clap::Args)]
#[command(next_help_heading = "Script options")]
pub struct AnswerArgs {
    /// What `evaluate` counts
    #[arg(long, value_enum, default_value_t)]
    count: Count,
    /// Where `move` may take a token
    #[arg(long, value_enum, default_value_t)]
    movement: Movement,
    /// Read inputs as this dialect [default: told from their first lines]
    #[arg(long)]
    dialect: Option<Dialect>,
    /// Print Sheet 10's three questions (implies --dialect sheet10)
    #[arg(long)]
    prompts: bool,
    /// Print a Sheet 10 game's final grid above its result
    #[arg(long)]
    board: bool,
}

impl ScriptArgs {
    /// The options for inputs that are files.
    pub fn options(&self) -> anyhow::Result<Options> {
        let mut options = self.answer.options()?;
        options.settings.storage = self.storage.unwrap_or_default();
        options.always_stores = self.storage.is_some();
        Ok(options)
    }
}

impl AnswerArgs {
    /// The options for inputs that are files, with the default storage.
    pub fn options(&self) -> anyhow::Result<Options> {
        anyhow::ensure!(
            !(self.prompts && self.dialect == Some(Dialect::Hw8)),
            "--prompts is for Sheet 10 inputs, and cannot go with --dialect hw8"
        );
        Ok(Options {
            settings: Settings {
                storage: StorageKind::default(),
                count: self.count,
                movement: self.movement,
            },
            always_stores: false,
            dialect: self.dialect.or(self.prompts.then_some(Dialect::Sheet10)),
            prompts: self.prompts,
            board: self.board,
            source: Source::File,
        })
    }
}

/// Which of the inputs that were found are used.
#[derive(clap::Args)]
#[command(next_help_heading = "Selecting inputs")]
pub struct SelectArgs {
    /// Only inputs whose name or path matches, such as 'tokens*' (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub filter: Vec<Pattern>,
    /// Print the selected inputs instead of running them
    #[arg(long)]
    pub list: bool,
    /// Only the K-th of N equal parts, such as 1/3
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Run nothing, and join the results of all the shards: give the --out of each (repeatable)
    #[arg(long, value_name = "PATH", conflicts_with_all = ["shard", "list"])]
    pub join: Vec<PathBuf>,
}

impl SelectArgs {
    /// The inputs at `paths` that pass `--filter`, before they are split into shards.
    pub fn matching(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<Input>> {
        let mut inputs = find_inputs(paths, &self.filter);
        if !self.filter.is_empty() {
            // A mistyped argument must still get its error.
            inputs.retain(|input| {
                input.matches(&self.filter) || (input.named && input.ensure_exists().is_err())
            });
        }
        // If none matches, there is nothing to do, which has an exit code of its own.
        for pattern in self.filter.iter().filter(|_| !inputs.is_empty()) {
            let alone = std::slice::from_ref(pattern);
            anyhow::ensure!(
                inputs.iter().any(|input| input.matches(alone)),
                "no input matches --filter '{pattern}'; --list without it shows them all"
            );
        }
        Ok(inputs)
    }

    /// The part of `cases` that `--shard` asks for.
    pub fn sharded<T>(&self, cases: Vec<T>) -> Vec<T> {
        match self.shard {
            Some(shard) => shard.select(cases),
            None => cases,
        }
    }

    /// Says why there is no input, and gives the exit code for that.
    pub fn nothing_selected(&self) -> Exit {
        terminal::error(match (self.filter.is_empty(), self.shard) {
            (true, None) => "no input found: folders are searched for *.txt, *.in and *.hw8",
            (false, None) => "no input matches --filter; --list without it shows them all",
            (_, Some(_)) => "this shard has no input; --list without --shard shows them all",
        });
        Exit::NothingToDo
    }
}

/// The inputs at `paths`. A note names the scripts and games that lack an extension, unless `filter`
/// would leave them out anyway.
pub fn find_inputs(paths: &[PathBuf], filter: &[Pattern]) -> Vec<Input> {
    const MOST_NAMED: usize = 10;
    let (inputs, mut others) = batch::find_with_others(paths);
    others.retain(|own| filter.is_empty() || own.matches(filter));
    others.retain(|own| !paths.contains(&own.path) && own.looks_runnable());
    let mut names = Vec::from_iter(others.iter().take(MOST_NAMED).map(Input::label));
    if others.len() > MOST_NAMED {
        names.push(format!("and {} more", others.len() - MOST_NAMED));
    }
    if !names.is_empty() {
        terminal::note(format_args!(
            "left out for lack of an extension: {}; to include a file, add .txt to its name \
             or give its path too",
            names.join(", ")
        ));
    }
    inputs
}

/// Answers `--list`: one path a line, byte for byte unless a terminal would show it.
pub fn list(inputs: &[Input]) -> anyhow::Result<Exit> {
    let on_terminal = io::stdout().is_terminal();
    let mut out = BufWriter::new(io::stdout().lock());
    let mut exit = Exit::Success;
    for input in inputs {
        if let Err(error) = input.ensure_exists() {
            terminal::error(format_args!("cannot read {}: {error}", input.label()));
            exit = Exit::Trouble;
        } else if on_terminal {
            writeln!(out, "{}", input.label())?;
        } else {
            out.write_all(input.path.as_os_str().as_encoded_bytes())?;
            writeln!(out)?;
        }
    }
    out.flush()?;
    Ok(exit)
}
