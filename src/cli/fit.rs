//! `noughts fit`: the formula behind two or more columns of any CSV file.

use std::io;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, ensure};
use rayon::prelude::*;

use super::{Context, Exit, terminal};
use crate::analysis::growth::fit::{Columns, FEWEST_POINTS, Fit, MOST_VARIABLES, Samples};
use crate::output::table::read::{AmbiguousNumber, DecimalMark, column_name};
use crate::output::table::{Table, Value, row};

const EXAMPLES: &str = "\
Examples:
  noughts fit bench.csv --y comparisons --x nodes,links --by command,storage
  noughts fit bench.csv --y time_ns --x links --by command,storage --at links=1e8
  noughts fit hyperfine.csv --y median --x parameter_n --by command
  noughts fit google-benchmark.csv --y cpu_time --x name
  noughts fit criterion.csv --y sample_measured_value/iteration_count --x value

Rows with equal x are samples of one point. `rivals` are the growths that the data cannot rule out.";

const COLUMNS: [&str; 9] = [
    "formula",
    "growth",
    "points",
    "worst_error",
    "held_out_error",
    "rivals",
    "predicted",
    "predicted_low",
    "predicted_high",
];
/// People are shown this many rivals, and told of the rest.
const RIVALS_SHOWN: usize = 4;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Any CSV file with a header, such as one from bench or hyperfine
    #[arg(value_name = "FILE.csv")]
    file: PathBuf,
    /// The column of the cost, or an expression of columns, such as 1/Score
    #[arg(long, value_name = "COLUMN")]
    y: String,
    /// The columns that it depends on, up to three; each holds numbers, or names such as BM_sort/1024
    #[arg(
        long,
        value_name = "COLUMN,...",
        value_delimiter = ',',
        required = true
    )]
    x: Vec<String>,
    /// Find a formula for each value of these columns
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    by: Vec<String>,
    /// Predict the cost here, with an interval
    #[arg(long, value_name = "NAME=VALUE,...", value_delimiter = ',', value_parser = parse_value)]
    at: Vec<(String, f64)>,
    /// How to read a number such as 1,377 [default: as the columns in use show]
    #[arg(long, value_name = "MARK")]
    decimal_mark: Option<DecimalMark>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    ensure!(
        args.x.len() <= MOST_VARIABLES,
        "--x takes at most {MOST_VARIABLES} columns"
    );
    let at = args.place()?;
    let columns = Columns {
        y: &args.y,
        x: &args.x,
        by: &args.by,
        decimal_mark: args.decimal_mark,
    };
    let found = columns.read(&args.file, context.budget.memory().max(10 << 20));
    let found = found.map_err(|error| match error.downcast() {
        Ok(AmbiguousNumber(cell)) => {
            anyhow!("{cell}; give --decimal-mark point or --decimal-mark comma")
        }
        Err(other) => other,
    })?;
    if found.empty > 0 {
        terminal::note(format_args!(
            "rows left out for a cell without a value, such as an empty one or NA: {}",
            found.empty
        ));
    }
    if found.zero > 0 {
        let (y, zero) = (&args.y, found.zero);
        terminal::warning(format_args!(
            "rows left out because `{y}` is 0, which has no relative error: {zero}"
        ));
    }
    let fit = |samples| args.ensure_enough(samples).map(|()| Fit::of(samples));
    let samples = Vec::from_iter(found.groups.values());
    let fits: Vec<_> = samples.into_par_iter().with_max_len(1).map(fit).collect();
    let variable = |name: &String| name.trim().replace(|c: char| !c.is_alphanumeric(), "_");
    let names = Vec::from_iter(args.x.iter().map(variable));
    let format = context.format();
    let mut exit = Exit::Success;
    let mut table = Table::new(found.by.iter().map(String::as_str).chain(COLUMNS));
    for (key, fit) in found.groups.keys().zip(fits) {
        let group: String = (found.by.iter().zip(key))
            .map(|(name, value)| format!("{name}={value}: "))
            .collect();
        let cells = match fit {
            Ok(Ok(fit)) => cells(&fit, &names, at.as_deref(), format.is_for_people()),
            Ok(Err(why)) => {
                terminal::note(format_args!("{group}no growth is named: {why}"));
                exit = exit.max(Exit::NothingToDo);
                vec![Value::from(None::<&str>); COLUMNS.len()]
            }
            Err(error) => {
                terminal::error(format_args!("{group}{error}"));
                exit = Exit::Trouble;
                continue;
            }
        };
        let key = key.iter().map(|value| Value::from(value.as_str()));
        table.push(key.chain(cells).collect());
    }
    if table.rows.is_empty() {
        return Ok(exit);
    }
    let table = if format.is_for_people() {
        table.without_empty_columns()
    } else {
        table
    };
    super::report::keep_verdict(table.write(io::stdout().lock(), format), exit)
}

impl Args {
    /// The values of `--at`, in the order of `--x`.
    fn place(&self) -> Result<Option<Vec<f64>>> {
        let is = |name: &str, other: &str| column_name(name) == column_name(other);
        for (name, _) in &self.at {
            ensure!(
                self.x.iter().any(|x| is(x, name)),
                "--at names `{name}`, which is not among --x"
            );
        }
        let value = |x: &String| {
            let given = self.at.iter().find(|(name, _)| is(x, name));
            given
                .map(|(_, value)| *value)
                .with_context(|| format!("--at needs a value for `{x}`"))
        };
        (!self.at.is_empty())
            .then(|| self.x.iter().map(value).collect())
            .transpose()
    }

    fn ensure_enough(&self, samples: &Samples) -> Result<()> {
        for (variable, name) in self.x.iter().enumerate() {
            ensure!(
                samples.values_of(variable) != 1,
                "the column `{name}` is constant, so nothing shows how `{}` depends on it",
                self.y
            );
        }
        ensure!(
            samples.points() >= FEWEST_POINTS,
            "a formula needs `{}` above 0 at {FEWEST_POINTS} or more different values of `{}`",
            self.y,
            self.x.join("`, `")
        );
        Ok(())
    }
}

fn cells(fit: &Fit, names: &[String], at: Option<&[f64]>, for_people: bool) -> Vec<Value> {
    let mut rivals = fit.growths(names);
    let growth = rivals.remove(0);
    let rivals = match rivals.split_at_checked(RIVALS_SHOWN) {
        Some((shown, rest @ [_, ..])) if for_people => {
            format!("{}; {} more", shown.join("; "), rest.len())
        }
        _ => rivals.join(if for_people { "; " } else { ";" }),
    };
    let predicted = at.and_then(|x| fit.predict(x));
    let error = |error: f64| Value::Decimal(error, 4);
    row![
        fit.formula(names),
        growth,
        fit.points(),
        error(fit.worst_error()),
        fit.held_out_error().map(error),
        Some(rivals).filter(|rivals| !rivals.is_empty()),
        predicted.map(|[cost, _, _]| Value::significant(cost)),
        predicted.map(|[_, low, _]| Value::significant(low)),
        predicted.map(|[_, _, high]| Value::significant(high)),
    ]
}

fn parse_value(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text
        .split_once('=')
        .ok_or("write NAME=VALUE, such as links=1e6")?;
    let number = value
        .trim()
        .parse()
        .ok()
        .filter(|x: &f64| x.is_finite() && *x >= 0.0);
    Ok((
        name.into(),
        number.ok_or(format!("{value:?} is not a number from 0"))?,
    ))
}
