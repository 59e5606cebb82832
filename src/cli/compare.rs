//! `noughts compare`: the performance gate.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::report::keep_verdict;
use super::{Context, Exit, terminal};
use crate::measure::compare::{self, Change, Gate, Pair, Policy, Verdict};
use crate::measure::record::Reader;
use crate::measure::{Label, Measurement, Run, cases};
use crate::report::changes;
use crate::table::Format;

const EXAMPLES: &str = "\
Examples:
  noughts compare old.csv new.csv                    gate on counters
  noughts compare old.csv shards/ --format markdown  many files as the new run, for a pull request
  noughts compare run.csv --between old,new --gate time

Exits 3 on a regression, and 4 if the runs have no case in common.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The old run: a file from bench, or a folder of them
    #[arg(value_name = "OLD")]
    old: PathBuf,
    /// The new run: files or folders, such as one for each shard
    #[arg(value_name = "NEW", required_unless_present = "between")]
    new: Vec<PathBuf>,
    /// Take all the files as one run, and compare two of its storages or programs
    #[arg(long, value_name = "OLD,NEW", value_parser = parse_labels)]
    between: Option<(Label, Label)>,
    /// The growth that is allowed
    #[arg(long, value_name = "PERCENT", default_value = "2", value_parser = parse_percent)]
    tolerance: f64,
    /// What may fail the comparison, besides a changed graph or a lost case
    #[arg(long, default_value = "counters")]
    gate: Gate,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let mut reader = Reader::new(context.budget.memory());
    let (old, new) = match args.between {
        Some(_) => (
            Run::new(),
            reader.run(&[vec![args.old], args.new].concat())?,
        ),
        None => (reader.run(&[args.old])?, reader.run(&args.new)?),
    };
    reader.warnings.iter().for_each(terminal::warning);
    let pairs = match &args.between {
        Some((before, after)) => {
            require_labels(&new, [before, after])?;
            compare::between(&new, before, after)
        }
        None => compare::across(&old, &new),
    };
    if !pairs.iter().any(Pair::is_common) {
        terminal::error(
            "the two runs have no case in common; give bench the same options for both",
        );
        return Ok(Exit::NothingToDo);
    }
    warn_if_toothless(&pairs, args.gate);
    let changes = compare::judge(
        pairs,
        Policy {
            gate: args.gate,
            tolerance: args.tolerance / 100.0,
        },
    );
    let mut out = io::stdout().lock();
    let printed = match context.format() {
        Format::Markdown => out.write_all(changes::markdown(&changes).as_bytes()),
        Format::Table => changes::table(&changes).write(out, Format::Table),
        format => changes::data_table(&changes).write(out, format),
    };
    terminal::note(changes::summary(&changes));
    let regressed = changes
        .iter()
        .map(Change::verdict)
        .any(|v| v == Verdict::Regressed);
    keep_verdict(
        printed,
        if regressed {
            Exit::Regression
        } else {
            Exit::Success
        },
    )
}

fn require_labels(run: &Run, wanted: [&Label; 2]) -> Result<()> {
    let labels: std::collections::BTreeSet<&Label> =
        cases(run).map(|(_, label, _)| label).collect();
    ensure!(
        wanted[0] != wanted[1],
        "--between needs two different names"
    );
    if let Some(missing) = wanted.iter().find(|label| !labels.contains(*label)) {
        let known: Vec<&str> = labels
            .iter()
            .take(20)
            .map(|label| label.0.as_str())
            .collect();
        bail!(
            "no row has the storage `{missing}`; there are: {}",
            known.join(", ")
        );
    }
    Ok(())
}

/// Says so when the gate that was asked for has nothing to bite on.
fn warn_if_toothless(pairs: &[Pair], gate: Gate) {
    let none_has = |has: fn(&Measurement) -> bool| {
        !pairs
            .iter()
            .any(|pair| pair.old.is_some_and(has) && pair.new.is_some_and(has))
    };
    if gate == Gate::Counters && none_has(|case| !case.is_program()) {
        terminal::warning("these cases have no counters; add --gate time to gate on their times");
    }
    if gate != Gate::Counters && none_has(|case| case.samples.len() >= 2) {
        terminal::warning("one sample gives no interval, so time is not gated; use more --samples");
    }
}

fn parse_labels(text: &str) -> Result<(Label, Label), String> {
    let (old, new) = text
        .split_once(',')
        .ok_or("write two names, as in vec-list,hash")?;
    Ok((Label(old.trim().into()), Label(new.trim().into())))
}

fn parse_percent(text: &str) -> Result<f64, String> {
    let percent = text.trim().trim_end_matches('%').parse().ok();
    percent
        .filter(|p: &f64| p.is_finite() && *p >= 0.0)
        .ok_or("write a number from 0, such as 2.5".into())
}
