//! What an input says, without running it.

use std::fmt;
use std::io::{self, Read};

use super::hw8::Command;
use super::opening::{Line, Opening};
use super::parser::Parser;
use super::sheet10::reader::{Entry, Reader};
use super::words::Words;
use super::{Decoder, Dialect};

/// The well-formed part of an input. Each item comes with the line of its last word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Hw8(Vec<(u64, Command)>),
    Sheet10 {
        /// Rows, columns and the number in line, or as many of them as there are.
        sizes: Vec<(u64, i64)>,
        /// All of them, legal or not, also those after the end of the game.
        moves: Vec<(u64, (i64, i64))>,
    },
    /// Empty, binary or prose.
    Nothing,
}

/// The input as the handouts write it: one command, size or move to a line.
impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hw8(commands) => {
                (commands.iter()).try_for_each(|(_, command)| writeln!(f, "{command}"))
            }
            Self::Sheet10 { sizes, moves } => {
                (sizes.iter()).try_for_each(|(_, size)| writeln!(f, "{size}"))?;
                (moves.iter()).try_for_each(|(_, (row, column))| writeln!(f, "{row} {column}"))
            }
            Self::Nothing => Ok(()),
        }
    }
}

/// Reads a whole input, leaving out its title and whatever is not a command, a size or a move.
pub fn parse(reader: &mut dyn Read, dialect: Option<Dialect>) -> io::Result<Content> {
    let mut words = Words::new(Decoder::new(reader));
    let mut opening = Opening::new(dialect, false);
    loop {
        match opening.next_line(&mut words)? {
            Line::Begins(Dialect::Hw8) => return commands(Parser::new(words, false)),
            Line::Begins(Dialect::Sheet10) => return numbers(Reader::new(words)),
            Line::Stray(_) => {}
            Line::End(_) | Line::Foreign(_) => return Ok(Content::Nothing),
        }
    }
}

/// The numbers in one typed line, in any of the forms that an input may have, such as `(1, 2)`. The
/// error names the first word that is none.
pub fn numbers_in(line: &str) -> Result<Vec<i64>, String> {
    let mut words = Words::new(line);
    std::iter::from_fn(|| words.take().ok()?)
        .map(|word| word.whole_number())
        .collect()
}

fn commands(mut parser: Parser) -> io::Result<Content> {
    let mut commands = Vec::new();
    while let Some(command) = parser.next_command()? {
        commands.extend(command.map(|command| (parser.line(), command)));
    }
    Ok(Content::Hw8(commands))
}

fn numbers(mut reader: Reader) -> io::Result<Content> {
    let (mut sizes, mut moves) = (Vec::new(), Vec::new());
    while let Some(entry) = reader.next_entry()? {
        let line = reader.line();
        match entry {
            Entry::Size(size) => sizes.push((line, size)),
            Entry::Move { row, column } => moves.push((line, (row, column))),
            Entry::Problem(_) => {}
        }
    }
    Ok(Content::Sheet10 { sizes, moves })
}
