//! The rows of any CSV file as samples of a cost.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indexmap::IndexMap;

use super::super::expression::Expression;
use super::super::parse::parse;
use super::names;
use crate::output::table::read::{DecimalMark, Row, Sheet, column_name};

/// What R, pandas, databases and people write for a value that was not measured, in lower case.
/// The error values of spreadsheets, which start with `#`, count too.
const NOT_MEASURED: [&str; 10] = [
    "", "na", "n/a", "<na>", "nan", "null", "none", "-", "–", "—",
];

/// The columns in which Google Benchmark, criterion and JMH give the unit of a time.
const UNIT_COLUMNS: [&str; 2] = ["time_unit", "unit"];

/// The costs that were found at each x.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    /// By the bits of x, whose order is that of the numbers, as none is negative.
    costs: BTreeMap<Vec<u64>, Vec<f64>>,
    /// What the file says of their unit.
    units: BTreeSet<String>,
}

impl Samples {
    pub fn iter(&self) -> impl Iterator<Item = (Vec<f64>, &[f64])> {
        let numbers = |bits: &Vec<u64>| bits.iter().map(|bits| f64::from_bits(*bits)).collect();
        self.costs
            .iter()
            .map(move |(x, costs)| (numbers(x), costs.as_slice()))
    }

    fn absorb(&mut self, other: Samples) {
        self.units.extend(other.units);
        for (x, costs) in other.costs {
            self.costs.entry(x).or_default().extend(costs);
        }
    }

    /// How many different x there are.
    pub fn points(&self) -> usize {
        self.costs.len()
    }

    /// How many different values a variable has.
    pub fn values_of(&self, variable: usize) -> usize {
        let values: BTreeSet<u64> = self.costs.keys().map(|x| x[variable]).collect();
        values.len()
    }
}

/// The columns to read, as the user wrote their names.
pub struct Columns<'a> {
    /// One column, or an expression of several.
    pub y: &'a str,
    pub x: &'a [String],
    pub by: &'a [String],
    pub decimal_mark: Option<DecimalMark>,
}

/// What a file holds.
#[derive(Default)]
pub struct Groups {
    /// The columns that tell the groups apart: those of `by`, and any `x` that holds names.
    pub by: Vec<String>,
    /// The values of those columns with their samples, in the order of the file.
    pub groups: IndexMap<Vec<String>, Samples>,
    /// The rows that were left out for a cell without a value, and for a cost of zero.
    pub empty: usize,
    pub zero: usize,
}

/// A column that is read as numbers.
struct Numbers {
    column: String,
    /// The size in each name, if the column holds names.
    sizes: HashMap<String, f64>,
    has_any: bool,
}

impl Numbers {
    fn plain(column: &str) -> Numbers {
        Numbers {
            column: column_name(column),
            sizes: HashMap::new(),
            has_any: false,
        }
    }

    /// A column holds names only if no cell starts as a number does. So `1.5k` and `12O` stay errors.
    fn plain_or_in_names(column: &str, sheet: &Sheet) -> Result<Numbers> {
        let mut numbers = Numbers::plain(column);
        let mut cells = BTreeSet::new();
        for row in sheet.rows(&[], None) {
            let cell = row?.text(&numbers.column).to_owned();
            let unsigned = cell.trim_start_matches(['-', '+', '.', ',']);
            if unsigned.starts_with(|c: char| c.is_ascii_digit()) {
                return Ok(numbers);
            }
            cells.insert(cell);
        }
        numbers.sizes = names::sizes(&cells)
            .with_context(|| format!("{}: the column `{column}`", sheet.path().display()))?;
        Ok(numbers)
    }

    fn holds_names(&self) -> bool {
        !self.sizes.is_empty()
    }

    fn read(&mut self, row: &Row) -> Result<Option<f64>> {
        let cell = row.text(&self.column);
        let is_error_value = cell.starts_with('#') && !cell.ends_with(|c: char| c.is_ascii_digit());
        let number = if self.holds_names() {
            self.sizes.get(cell).copied()
        } else if is_error_value || NOT_MEASURED.contains(&cell.to_lowercase().as_str()) {
            None
        } else {
            row.decimal(&self.column)?
        };
        self.has_any |= number.is_some();
        Ok(number)
    }
}

impl Columns<'_> {
    /// Reads the file at `path` within `memory` bytes.
    pub fn read(&self, path: &Path, memory: u64) -> Result<Groups> {
        let shown = path.display();
        let keys = Vec::from_iter(self.x.iter().chain(self.by).map(|name| column_name(name)));
        let keys = Vec::from_iter(keys.iter().map(String::as_str));
        let sheet = Sheet::open(path, &keys, memory)?;
        let first = sheet
            .columns()
            .first()
            .with_context(|| format!("{shown} is empty"))?;
        ensure!(
            !first.starts_with(['{', '[']),
            "{shown} is JSON; export the results as CSV"
        );
        let y = column_name(self.y);
        let cost = self.cost(&y, &sheet)?;
        let required = [&cost.variables()[..], &keys].concat();
        if let Err(error) = sheet.require(&required) {
            bail!("{error}; the file has {}", sheet.columns().join(", "));
        }
        let x = self
            .x
            .iter()
            .map(|name| Numbers::plain_or_in_names(name, &sheet));
        let mut numbers = x.collect::<Result<Vec<_>>>()?;
        let mut found = Groups {
            by: self.by.to_vec(),
            ..Groups::default()
        };
        let asked_by = &keys[self.x.len()..];
        let mut once = Vec::from_iter(matches!(cost, Expression::Variable(_)).then_some(&*y));
        for (name, x) in self.x.iter().zip(&numbers) {
            if !x.holds_names() {
                once.push(&x.column);
            } else if !asked_by.contains(&x.column.as_str()) {
                found.by.push(name.clone());
            }
        }
        let mut seen = BTreeSet::new();
        if let Some(twice) = once.iter().chain(asked_by).find(|own| !seen.insert(**own)) {
            bail!("the column `{twice}` is asked for twice");
        }
        numbers.extend(cost.variables().into_iter().map(Numbers::plain));
        let plain = numbers.iter().filter(|own| !own.holds_names());
        let plain = Vec::from_iter(plain.map(|own| own.column.as_str()));
        let mark = self.decimal_mark.or_else(|| sheet.decimal_mark(&plain));
        let by = Vec::from_iter(found.by.iter().map(|name| column_name(name)));
        for row in sheet.rows(&required, mark) {
            found.add(&row?, &by, &mut numbers, self.x.len(), &cost)?;
        }
        ensure!(!found.groups.is_empty(), "{shown} has no rows");
        if let Some(Numbers { column, .. }) = numbers.iter().find(|own| !own.has_any) {
            bail!("{shown}: the column `{column}` is empty");
        }
        if numbers.iter().any(Numbers::holds_names) {
            // Rows such as `BM_sort_BigO` have no size, and are no group.
            found.groups.retain(|_, samples| samples.points() > 0);
        }
        found.join_scans(self.x);
        if let Some(mixed) = found.groups.values().find(|own| own.units.len() > 1) {
            let units = Vec::from_iter(mixed.units.iter().map(String::as_str)).join(", ");
            let column = UNIT_COLUMNS
                .iter()
                .find(|name| sheet.require(&[name]).is_ok());
            let column = column.unwrap_or(&"");
            bail!("the rows of one formula must have one unit, but `{column}` has {units}");
        }
        Ok(found)
    }

    /// An expression of the names of columns. `y` is its text, if that is the name of one column.
    fn cost<'a>(&self, y: &'a str, sheet: &'a Sheet) -> Result<Expression<&'a str>> {
        let columns = sheet.columns().iter().map(String::as_str);
        let columns = Vec::from_iter(columns.filter(|own| !own.is_empty()));
        if columns.contains(&y) || !self.y.contains(['+', '-', '*', '/', '^', '(']) {
            return Ok(Expression::Variable(y));
        }
        parse(&self.y.to_lowercase(), &columns)
            .map_err(|why| anyhow!("cannot read --y {:?}: {why}", self.y))
    }
}

impl Groups {
    /// The first so many `numbers` are x, and the others are those of `cost`.
    fn add(
        &mut self,
        row: &Row,
        by: &[String],
        numbers: &mut [Numbers],
        variables: usize,
        cost: &Expression<&str>,
    ) -> Result<()> {
        let values = numbers.iter_mut().map(|own| own.read(row));
        let values = values.collect::<Result<Vec<_>>>()?;
        let value_of = |name| values[numbers.iter().position(|own| own.column == name)?];
        let x = values[..variables]
            .iter()
            .map(|x| Some(x.as_ref()?.abs().to_bits()));
        let key = by.iter().map(|column| row.text(column).to_owned());
        let samples = self.groups.entry(key.collect()).or_default();
        match x
            .collect::<Option<Vec<u64>>>()
            .zip(cost.evaluate(&value_of))
        {
            None => self.empty += 1,
            Some((_, 0.0)) => self.zero += 1,
            Some((x, cost)) if cost > 0.0 && cost.is_finite() => {
                samples.costs.entry(x).or_default().push(cost);
                let unit = UNIT_COLUMNS
                    .map(|name| row.text(name))
                    .into_iter()
                    .find(|own| !own.is_empty());
                samples.units.extend(unit.map(str::to_owned));
            }
            Some((_, cost)) => {
                return Err(row.error(&format!("--y comes to {cost}, which is no cost")));
            }
        }
        Ok(())
    }

    /// Joins the groups whose names differ only by their own x, such as `./sort 10` and `./sort 20`.
    fn join_scans(&mut self, x: &[String]) {
        let (mut keys, groups): (Vec<_>, Vec<_>) = self.groups.drain(..).unzip();
        for column in 0..self.by.len() {
            for (variable, name) in x.iter().enumerate() {
                let cells = Vec::from_iter(keys.iter().map(|key| key[column].as_str()));
                let is_size = |at: usize, size| groups[at].iter().all(|(x, _)| x[variable] == size);
                let templates = names::templates(&cells, name, is_size);
                for (key, template) in keys.iter_mut().zip(templates) {
                    key[column] = template;
                }
            }
        }
        for (key, samples) in keys.into_iter().zip(groups) {
            self.groups.entry(key).or_default().absorb(samples);
        }
    }
}
