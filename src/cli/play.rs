//! `noughts play`: a Sheet 10 game for two people at one terminal.
//!
//! Unlike an input, a player is asked again after a mistake, and mistakes do not fail the run.

use std::io::{self, BufRead, Read, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use anyhow::Context as _;

use super::{Context, Exit, terminal};
use crate::game::{GridGame, Side, Square};
use crate::script::numbers_in;
use crate::script::sheet10::{QUESTIONS, Sizes, mark, play, result_line};

const HELP: &str = "\
Asks for the rows, the columns and how many in line win. Then O and X take turns to type a row and a \
column, both counted from 0. `quit` or Ctrl-D leaves the game, with exit code 1.

Example:
  noughts play";

/// A larger grid is shown in part, around the last move, so that it fits a terminal.
const MAX_SHOWN: usize = 20;

const MAX_LINE_BYTES: u64 = 1024;

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Exit> {
    let out = &mut anstream::stdout();
    let outcome = match set_up(out)? {
        Some(mut game) => {
            take_turns(out, &mut game)?;
            game.outcome()
        }
        None => None,
    };
    writeln!(out, "{}", result_line(outcome))?;
    Ok(outcome.map_or(Exit::Failed, |_| Exit::Success))
}

/// Asks the three questions, unless the players leave.
fn set_up(out: &mut impl Write) -> anyhow::Result<Option<GridGame>> {
    let mut sizes = Sizes::default();
    let mut game = None;
    for question in QUESTIONS {
        let answer = ask(out, question, |numbers| match *numbers {
            [size] => sizes.answer(size),
            _ => Err("type one number, such as 3".into()),
        })?;
        let Some(answer) = answer else { break };
        game = answer;
    }
    Ok(game)
}

/// Plays until the game is over or the players leave.
fn take_turns(out: &mut impl Write, game: &mut GridGame) -> anyhow::Result<()> {
    show(out, game, None)?;
    while game.outcome().is_none() {
        let (style, player) = (colour(game.turn()), mark(game.turn()));
        let prompt = format!("{style}{player}{style:#} to move (row column):");
        let played = ask(out, &prompt, |numbers| match *numbers {
            [row, col] => play(game, row, col).map(|()| Square {
                row: row as usize,
                col: col as usize,
            }),
            _ => Err("type a row and a column, such as 0 2".into()),
        })?;
        if played.is_none() {
            break;
        }
        show(out, game, played)?;
    }
    Ok(())
}

/// Asks until `accept` takes the numbers of an answer. Gives `None` if the players leave.
fn ask<T>(
    out: &mut impl Write,
    prompt: &str,
    mut accept: impl FnMut(&[i64]) -> Result<T, String>,
) -> anyhow::Result<Option<T>> {
    loop {
        write!(out, "{prompt} ")?;
        out.flush()?;
        let Some(line) = read_line().context("cannot read the answer")? else {
            writeln!(out)?;
            return Ok(None);
        };
        let answer = match line.trim().to_lowercase().as_str() {
            _ if line.len() as u64 >= MAX_LINE_BYTES => Err("that line is too long".into()),
            "" => continue,
            "q" | "quit" | "exit" => return Ok(None),
            _ => numbers_in(&line).and_then(|numbers| accept(&numbers)),
        };
        match answer {
            Ok(value) => return Ok(Some(value)),
            Err(message) => terminal::error(message),
        }
    }
}

/// The next line, or the start of one that is too long.
fn read_line() -> io::Result<Option<String>> {
    let mut input = io::stdin().lock();
    let mut line = Vec::new();
    let length = input
        .by_ref()
        .take(MAX_LINE_BYTES)
        .read_until(b'\n', &mut line)?;
    if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((length > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
}

/// Writes the grid with the numbers of its rows and columns, and the last move underlined.
fn show(out: &mut impl Write, game: &GridGame, last: Option<Square>) -> io::Result<()> {
    let grid = game.grid();
    let rows = around(last.map_or(0, |square| square.row), grid.rows());
    let cols = around(last.map_or(0, |square| square.col), grid.cols());
    let [margin, width] = [&rows, &cols].map(|range| (range.end - 1).to_string().len());

    write!(out, "\n{:margin$} ", "")?;
    for col in cols.clone() {
        write!(out, " {col:>width$}")?;
    }
    for row in rows.clone() {
        write!(out, "\n{row:>margin$} ")?;
        for square in cols.clone().map(|col| Square { row, col }) {
            let held = grid.get(square);
            let style = held.map_or(Style::new(), colour);
            let style = if last == Some(square) {
                style.underline()
            } else {
                style
            };
            write!(
                out,
                "{:width$}{style}{}{style:#}",
                "",
                held.map_or('.', mark)
            )?;
        }
    }
    if rows.len() < grid.rows() || cols.len() < grid.cols() {
        write!(
            out,
            "\n(part of {} rows and {} columns)",
            grid.rows(),
            grid.cols()
        )?;
    }
    writeln!(out, "\n")
}

fn around(middle: usize, length: usize) -> Range<usize> {
    let end = (middle.saturating_sub(MAX_SHOWN / 2) + MAX_SHOWN).min(length);
    end.saturating_sub(MAX_SHOWN)..end
}

fn colour(side: Side) -> Style {
    match side {
        Side::First => AnsiColor::Yellow.on_default().bold(),
        Side::Second => AnsiColor::Cyan.on_default().bold(),
    }
}
