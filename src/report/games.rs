//! The files that `sweep` and `solve` write, summed up to one row for each game.

use std::collections::BTreeMap;

use anyhow::Result;

use super::selection::Selection;
use crate::measure::Flags;
use crate::table::read::{Row, Sheet};
use crate::table::{Table, Value, row};

const GAME: [&str; 7] = [
    "rows", "cols", "line", "merged", "tokens", "movement", "ply",
];
const SWEEP: [&str; 5] = ["nodes", "links", "first_wins", "second_wins", "draws"];
const SOLVE: [&str; 4] = ["nodes", "first_forces_win", "second_forces_win", "drawn"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Game {
    rows: u64,
    cols: u64,
    line: u64,
    flags: Flags,
    movement: String,
}

/// The counts of each ply, in the order of the file's columns.
type Plies = BTreeMap<u64, Vec<Option<u64>>>;

/// Every game that was swept or solved.
#[derive(Default)]
pub struct Games {
    swept: BTreeMap<Game, Plies>,
    solved: BTreeMap<Game, Plies>,
}

impl Games {
    /// The names by which the header of such a file is known.
    pub fn columns() -> Vec<&'static str> {
        [&GAME[..], &SWEEP, &SOLVE].concat()
    }

    /// Takes in `sheet` if it is from `sweep` or `solve`, and says whether it was.
    pub fn add(&mut self, sheet: &Sheet) -> Result<bool> {
        let (games, counts) = if sheet.count_of(&SOLVE[1..]) >= 2 {
            (&mut self.solved, &SOLVE[..])
        } else if sheet.count_of(&SWEEP[2..]) >= 2 {
            (&mut self.swept, &SWEEP[..])
        } else {
            return Ok(false);
        };
        let required = [&GAME[..], counts].concat();
        sheet.require(&required)?;
        for row in sheet.rows() {
            row.check_width(&required)?;
            let counts = counts
                .iter()
                .map(|column| row.whole(column))
                .collect::<Result<_>>()?;
            games
                .entry(Game::of(&row)?)
                .or_default()
                .insert(row.needed("ply", Row::whole)?, counts);
        }
        Ok(true)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.swept.is_empty() && self.solved.is_empty()
    }

    /// The positions and finished games of each sweep.
    pub fn sweeps(&self, selection: &Selection) -> Table {
        let mut table = Table::new([
            "board",
            "rules",
            "plies",
            "positions",
            "links",
            "x wins",
            "o wins",
            "draws",
        ]);
        for (game, plies) in self.swept.iter().filter(|(game, _)| game.is_in(selection)) {
            let deepest = plies.keys().next_back().copied();
            table.push([row![game.board(), game.rules(), deepest], totals(plies)].concat());
        }
        table
    }

    /// The value of each solved game, and of its positions.
    pub fn solutions(&self, selection: &Selection) -> Table {
        let mut table = Table::new([
            "board",
            "rules",
            "perfect play",
            "positions",
            "x forces a win",
            "o forces a win",
            "drawn",
        ]);
        for (game, plies) in self.solved.iter().filter(|(game, _)| game.is_in(selection)) {
            let value = plies.get(&0).map(|counts| match counts.as_slice() {
                [_, Some(1), ..] => "x wins",
                [_, _, Some(1), ..] => "o wins",
                _ => "draw",
            });
            table.push([row![game.board(), game.rules(), value], totals(plies)].concat());
        }
        table
    }
}

/// Each column's sum, or nothing where a ply lacks it.
fn totals(plies: &Plies) -> Vec<Value> {
    let width = plies.values().next().map_or(0, Vec::len);
    let sum = |column: usize| plies.values().map(|ply| ply[column].map(i128::from)).sum();
    (0..width)
        .map(sum)
        .map(|sum: Option<i128>| sum.into())
        .collect()
}

impl Game {
    fn of(row: &Row) -> Result<Game> {
        Ok(Game {
            rows: row.needed("rows", Row::whole)?,
            cols: row.needed("cols", Row::whole)?,
            line: row.needed("line", Row::whole)?,
            flags: Flags {
                merged: row.needed("merged", Row::flag)?,
                tokens: row.whole("tokens")?,
            },
            movement: row.text("movement").to_lowercase(),
        })
    }

    fn is_in(&self, selection: &Selection) -> bool {
        let Game { rows, cols, .. } = self;
        selection.has_board(&format!("{rows}x{cols}")) && selection.has_rules(self.flags)
    }

    fn board(&self) -> String {
        format!("{}×{}, {} in a row", self.rows, self.cols, self.line)
    }

    fn rules(&self) -> String {
        match self.movement.as_str() {
            "" => self.flags.to_string(),
            movement => format!("{}, {movement}", self.flags),
        }
    }
}
