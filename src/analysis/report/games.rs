//! Reading the files of `sweep`, `count` and `solve`.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use num_bigint::BigUint;

use crate::analysis::measure::record::Flags;
use crate::game::{Outcome, Side};
use crate::output::table::read::{Row, Sheet};

const GAME: [&str; 7] = [
    "rows", "cols", "line", "merged", "tokens", "movement", "ply",
];
const SWEEP: [&str; 5] = ["nodes", "links", "first_wins", "second_wins", "draws"];
const SOLVE: [&str; 4] = ["nodes", "first_forces_win", "second_forces_win", "drawn"];
/// The place of the positions among the counts.
pub const NODES: usize = 0;
/// Those of `solve --value`.
const VALUE: [&str; 5] = ["rows", "cols", "line", "value", "move"];
/// In the order of the columns of `solve`.
pub const OUTCOMES: [Outcome; 3] = [
    Outcome::Win(Side::First),
    Outcome::Win(Side::Second),
    Outcome::Draw,
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameKey {
    pub rows: u64,
    pub cols: u64,
    pub line: u64,
    pub flags: Flags,
    movement: String,
}

/// What one file says of a game.
pub struct Game {
    pub key: GameKey,
    /// The counts of each ply, in the order of the file's columns. A file of totals has one row,
    /// under its last ply.
    pub plies: BTreeMap<u64, Vec<Option<BigUint>>>,
    /// The result of perfect play.
    pub winner: Option<Outcome>,
}

impl Game {
    pub fn last_ply(&self) -> u64 {
        self.plies.keys().next_back().copied().unwrap_or(0)
    }

    /// The sum of a column, unless a ply lacks it.
    pub fn total(&self, column: usize) -> Option<BigUint> {
        let counts = self.plies.values().map(|ply| ply[column].as_ref());
        counts.sum::<Option<_>>().filter(|_| !self.plies.is_empty())
    }

    /// Of two files, the one that went deeper or knows more stands.
    fn detail(&self) -> (u64, usize, bool, usize) {
        let columns = self.plies.values().next().map_or(0, Vec::len);
        let known = (0..columns).filter_map(|column| self.total(column)).count();
        let has_winner = self.winner.is_some();
        (self.last_ply(), known, has_winner, self.plies.len())
    }
}

/// `None` for zero, and for a count that is too large for a plot.
pub fn approximately(count: &BigUint) -> Option<f64> {
    let number = count.to_string().parse().ok();
    number.filter(|number| (1.0..1e280).contains(number))
}

/// Every game that was swept or solved.
#[derive(Default)]
pub struct Games {
    pub swept: BTreeMap<GameKey, Game>,
    pub solved: BTreeMap<GameKey, Game>,
}

impl Games {
    /// The names by which the header of such a file is known.
    pub fn columns() -> Vec<&'static str> {
        [&GAME[..], &SWEEP, &SOLVE, &VALUE[3..], &["from"]].concat()
    }

    /// Takes in `sheet` if it is from `sweep`, `count` or `solve`, and says whether it was.
    pub fn add(&mut self, sheet: &Sheet) -> Result<bool> {
        let (games, found) = if sheet.count_of(&SOLVE[1..]) >= 2 {
            (&mut self.solved, read(sheet, &GAME, &SOLVE)?)
        } else if sheet.count_of(&SWEEP[2..]) >= 2 {
            ensure!(
                sheet.count_of(&["from"]) == 0,
                "the table is from `count --from`, and a report shows only games from the empty board"
            );
            (&mut self.swept, read(sheet, &GAME, &SWEEP)?)
        } else if sheet.count_of(&VALUE) == VALUE.len() {
            (&mut self.solved, read(sheet, &VALUE[..3], &[])?)
        } else {
            return Ok(false);
        };
        for (key, game) in found {
            if (games.get(&key)).is_none_or(|known| known.detail() < game.detail()) {
                games.insert(key, game);
            }
        }
        Ok(true)
    }

    /// The same game with merging, if that was swept to the same ply.
    pub fn merged_twin(&self, game: &Game) -> Option<&Game> {
        let twin = self.swept.get(&game.key.merged())?;
        (!game.key.flags.merged && twin.last_ply() == game.last_ply()).then_some(twin)
    }

    /// How many times fewer positions that one has.
    pub fn saving(&self, game: &Game) -> Option<f64> {
        let nodes = |game: &Game| approximately(&game.total(NODES)?);
        Some(nodes(game)? / nodes(self.merged_twin(game)?)?)
    }
}

/// The columns `names` say which game and ply a row is of.
fn read(sheet: &Sheet, names: &[&str], counts: &[&str]) -> Result<BTreeMap<GameKey, Game>> {
    let required = [names, counts].concat();
    sheet.require(&required)?;
    let mut found = BTreeMap::new();
    for row in sheet.rows(&required, sheet.decimal_mark(&required)) {
        let row = row?;
        let game = found
            .entry(GameKey::of(&row)?)
            .or_insert_with_key(|key| Game {
                key: key.clone(),
                plies: BTreeMap::new(),
                winner: None,
            });
        let mut outcomes = OUTCOMES.into_iter().zip(["first", "second", "draw"]);
        let value = row.text("value").to_lowercase();
        let named = outcomes.find(|(own, word)| value == own.words() || value == *word);
        game.winner = game.winner.or(named.map(|(own, _)| own));
        if counts.is_empty() {
            continue;
        }
        row.needed("merged", Row::flag)?;
        let ply = row.needed("ply", Row::whole)?;
        let each: Vec<_> = counts
            .iter()
            .map(|own| row.count(own))
            .collect::<Result<_>>()?;
        // The empty board is the only position of its ply, so its column tells who wins.
        if ply == 0 && counts == SOLVE {
            let column = each[1..].iter().position(|own| *own == Some(1u32.into()));
            game.winner = game.winner.or(column.map(|at| OUTCOMES[at]));
        }
        game.plies.insert(ply, each);
    }
    Ok(found)
}

impl GameKey {
    /// A file that says nothing of the rules is of the plain game.
    fn of(row: &Row) -> Result<GameKey> {
        Ok(GameKey {
            rows: row.needed("rows", Row::whole)?,
            cols: row.needed("cols", Row::whole)?,
            line: row.needed("line", Row::whole)?,
            flags: Flags {
                merged: row.flag("merged")?.unwrap_or(false),
                tokens: row.whole("tokens")?,
            },
            movement: row.text("movement").to_lowercase(),
        })
    }

    pub fn merged(&self) -> GameKey {
        let mut key = self.clone();
        key.flags.merged = true;
        key
    }

    /// As `sweep` takes it.
    pub fn name(&self) -> String {
        format!("{}x{}:{}", self.rows, self.cols, self.line)
    }

    pub fn board(&self) -> String {
        format!("{}×{}, {} in a row", self.rows, self.cols, self.line)
    }

    /// As in `4x4:4 (merged)`.
    pub fn with_rules(&self, board: String) -> String {
        match self.flags == Flags::default() {
            true => board,
            false => format!("{board} ({})", self.rules()),
        }
    }

    pub fn rules(&self) -> String {
        match self.movement.as_str() {
            "" => self.flags.to_string(),
            movement => format!("{}, {movement}", self.flags),
        }
    }
}
