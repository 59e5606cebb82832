//! Words to HW8 commands. Whatever is wrong with a command costs one diagnostic, and never the next command.

use std::io;

use super::diagnostic::Diagnostic;
use super::hw8::{Command, Refusal};
use super::keyword::{Guess, Keyword, MAX_PARTS, is_argument};
use super::word::Word;
use super::words::Words;
use crate::game::{Illegal, Side};

/// The most numbers that a command takes.
const MAX_NUMBERS: usize = 4;

pub(super) struct Parser<'a> {
    words: Words<'a>,
    /// Whether a person is typing, who should hear of a mistake at the end of its line.
    typed: bool,
    /// The words of the latest command: its name, then its arguments.
    current: Vec<Word>,
}

impl<'a> Parser<'a> {
    pub fn new(words: Words<'a>, typed: bool) -> Self {
        Self {
            words,
            typed,
            current: Vec::new(),
        }
    }

    /// The next command, or what is wrong with it. Reads no further than the end of its last line.
    pub fn next_command(&mut self) -> io::Result<Option<Result<Command, Diagnostic>>> {
        self.current.clear();
        let Some((keyword, length)) = Keyword::peek(&mut self.words, !self.typed)? else {
            return Ok(self.unknown_word()?.map(Err));
        };
        for _ in 0..length {
            self.current.extend(self.words.take()?);
        }
        self.read_arguments(keyword, length)?;
        let command = self.interpret(keyword, length);
        if self.current[length..]
            .last()
            .is_some_and(|word| !is_argument(word))
        {
            self.words
                .skip_line_after(&self.current[self.current.len() - 1])?;
            return Ok(Some(command));
        }
        let surplus = self.take_surplus(keyword)?;
        Ok(Some(
            command.and_then(|command| surplus.map_or(Ok(command), Err)),
        ))
    }

    /// The line of the latest command's last word.
    pub fn line(&self) -> u64 {
        self.last().line
    }

    /// The error for the latest command, which marks the words that are at fault.
    pub fn refusal(&self, refusal: &Refusal) -> Diagnostic {
        let last = self.current.len() - 1;
        // `place` and `move` have one-word names, then the side, then one square or two.
        let (from, through) = match refusal {
            Refusal::BoardSize(_)
            | Refusal::Depth(_)
            | Refusal::Limit(_)
            | Refusal::LimitBelowPlaced(..) => (last, last),
            Refusal::Illegal(Illegal::Turn(_)) => (1, 1),
            Refusal::Illegal(Illegal::NotOwn(..)) => (2, 3),
            Refusal::Illegal(Illegal::OffBoard { .. }) => (2, last),
            Refusal::Illegal(Illegal::Occupied(..) | Illegal::NotAdjacent(..)) => (last - 1, last),
            _ => (0, last),
        };
        let excerpt = self.current[from].excerpt_through(&self.current[through]);
        Diagnostic::error(excerpt, refusal.to_string()).on_line(self.line())
    }

    /// A warning about the whole of the latest command.
    pub fn warning(&self, message: String) -> Diagnostic {
        let excerpt = self.current[0].excerpt_through(self.last());
        Diagnostic::warning(excerpt, message).on_line(self.line())
    }

    fn last(&self) -> &Word {
        &self.current[self.current.len() - 1]
    }

    fn unknown_word(&mut self) -> io::Result<Option<Diagnostic>> {
        let line = self.words.peek_line(MAX_PARTS)?;
        let Some(word) = self.words.take()? else {
            return Ok(None);
        };
        self.words.skip_line_after(&word)?;
        Ok(Some(if is_argument(&word) {
            let message = format!(
                "{} belongs to no command; put a command's name before it, as in `place x 0 0`",
                word.quoted()
            );
            Diagnostic::error(word.excerpt(), message)
        } else {
            Guess::new(&line).unknown_command(&word)
        }))
    }

    /// Takes the arguments that are there. A word that looks like none ends them: on the same line it
    /// is taken as a wrong one, unless it names a command.
    fn read_arguments(&mut self, keyword: Keyword, name_length: usize) -> io::Result<()> {
        for _ in keyword.parameters() {
            let on_new_line = self.last().ends_line;
            if self.typed && on_new_line && self.values(keyword, name_length).is_err() {
                break;
            }
            let Some(word) = self.words.take()? else {
                break;
            };
            if is_argument(&word) {
                self.current.push(word);
                continue;
            }
            self.words.put_back(word);
            if !on_new_line && Keyword::peek(&mut self.words, false)?.is_none() {
                self.current.extend(self.words.take()?);
            }
            break;
        }
        Ok(())
    }

    /// What the arguments read so far say. Those that the command does not have are left at a default.
    fn values(
        &self,
        keyword: Keyword,
        name_length: usize,
    ) -> Result<(Side, [i64; MAX_NUMBERS]), Diagnostic> {
        let error = |word: &Word, problem: String| {
            let message = format!("{problem}; write `{}`", keyword.usage());
            Diagnostic::error(word.excerpt(), message).on_line(self.line())
        };
        let mut arguments = self.current[name_length..].iter();
        let mut side = Side::First;
        if keyword.takes_side()
            && let Some(word) = arguments.next()
        {
            side = read_side(word).map_err(|problem| error(word, problem))?;
        }
        let mut numbers = [0; MAX_NUMBERS];
        for (number, word) in numbers.iter_mut().zip(arguments) {
            *number = word
                .whole_number()
                .map_err(|problem| error(word, problem))?;
        }
        Ok((side, numbers))
    }

    fn interpret(&self, keyword: Keyword, name_length: usize) -> Result<Command, Diagnostic> {
        let (side, [a, b, c, d]) = self.values(keyword, name_length)?;
        if let Some(missing) = keyword.parameters().get(self.current.len() - name_length) {
            let message = format!("{missing} is missing; write `{}`", keyword.usage());
            return Err(Diagnostic::error(
                self.current[0].excerpt_through(self.last()),
                message,
            ));
        }
        Ok(match keyword {
            Keyword::Place => Command::Place { side, to: (a, b) },
            Keyword::Move => Command::Move {
                side,
                from: (a, b),
                to: (c, d),
            },
            Keyword::Evaluate => Command::Evaluate,
            Keyword::NewBoard => Command::NewBoard(a),
            Keyword::CreateGraph => Command::CreateGraph(a),
            Keyword::PrintGraph => Command::PrintGraph,
            Keyword::MaximumTokens => Command::MaximumTokens(a),
            Keyword::MergeRotationsAndFlips => Command::Merge,
        })
    }

    /// Takes the numbers that follow the command on its line, and objects to the first.
    fn take_surplus(&mut self, keyword: Keyword) -> io::Result<Option<Diagnostic>> {
        let mut objection = None;
        let mut line_goes_on = !self.last().ends_line;
        while line_goes_on
            && self
                .words
                .peek(0)?
                .is_some_and(|word| word.number.is_some())
        {
            let Some(word) = self.words.take()? else {
                break;
            };
            line_goes_on = !word.ends_line;
            objection.get_or_insert_with(|| {
                let message = format!(
                    "{} is a number too many; write `{}`",
                    word.quoted(),
                    keyword.usage()
                );
                Diagnostic::error(word.excerpt(), message)
            });
        }
        Ok(objection)
    }
}

fn read_side(word: &Word) -> Result<Side, String> {
    match word.folded().as_ref() {
        "x" => Ok(Side::First),
        "o" => Ok(Side::Second),
        "0" => Err("`0` is a zero, where the letter o or x belongs".to_owned()),
        _ => Err(format!("{} is not a side, which is x or o", word.quoted())),
    }
}
