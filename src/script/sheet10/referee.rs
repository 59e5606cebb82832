//! Plays a Sheet 10 input to its result.

use super::game::{Sizes, play, rows};
use super::reader::{Entry, Reader};
use super::{QUESTIONS, result_line};
use crate::game::{GridGame, Outcome, Side};
use crate::script::run::{NOT_OVER, Runner};
use crate::script::{Diagnostic, Step, Stopped};

impl Runner<'_> {
    pub(in crate::script) fn game(&mut self, mut reader: Reader) -> Result<(), Stopped> {
        let Some(mut game) = self.set_up(&mut reader)? else {
            return Ok(());
        };
        while game.outcome().is_none() {
            match reader.next_entry().map_err(Stopped::Read)? {
                Some(Entry::Move { row, column }) => {
                    self.summary.commands += 1;
                    if let Err(refusal) = play(&mut game, row, column) {
                        self.report(&reader.error(refusal))?;
                    }
                }
                Some(Entry::Problem(problem)) => self.report(&problem)?,
                Some(Entry::Size(_)) | None => break,
            }
        }
        let lost = reader.lost_number().map_err(Stopped::Read)?;
        if let Some(error) = lost {
            return self.report(&error);
        }
        self.announce(&reader, Some(&game))?;
        if game.outcome().is_none() {
            let next = super::mark(game.turn());
            let lacking = if reader.is_mid_move() {
                "the column of "
            } else {
                ""
            };
            let message = format!(
                "the input ends before the game does; {lacking}{next}'s move should follow"
            );
            return self.report(&reader.error(message));
        }
        self.ignore_the_rest(&mut reader)
    }

    /// Reads the three sizes. If they make no game, the error has been reported.
    fn set_up(&mut self, reader: &mut Reader) -> Result<Option<GridGame>, Stopped> {
        let mut sizes = Sizes::default();
        loop {
            self.ask(sizes.count())?;
            let problem = match reader.next_entry().map_err(Stopped::Read)? {
                Some(Entry::Size(size)) => match self.take_size(&mut sizes, size)? {
                    Ok(None) => continue,
                    Ok(game) => return Ok(game),
                    Err(problem) => {
                        let size = reader
                            .last_number()
                            .map(|word| word.quoted())
                            .unwrap_or_default();
                        format!("{size} will not do: {problem}")
                    }
                },
                Some(Entry::Problem(problem)) => {
                    self.report(&problem)?;
                    continue;
                }
                Some(Entry::Move { .. }) | None => {
                    self.announce(reader, None)?;
                    format!(
                        "the input ends with no answer to \"{}\"",
                        QUESTIONS[sizes.count()]
                    )
                }
            };
            self.report(&reader.error(problem))?;
            return Ok(None);
        }
    }

    fn take_size(
        &self,
        sizes: &mut Sizes,
        size: i64,
    ) -> Result<Result<Option<GridGame>, String>, Stopped> {
        match self.budget.require(sizes.grid_bytes()) {
            Ok(()) => Ok(sizes.answer(size)),
            Err(_) if self.observer.has_more_memory() => Err(Stopped::Outgrown),
            Err(exceeded) => Ok(Err(format!("the grid is too large, for {exceeded}"))),
        }
    }

    fn announce(&mut self, reader: &Reader, game: Option<&GridGame>) -> Result<(), Stopped> {
        if let Some(game) = game.filter(|_| self.options.board) {
            for row in rows(game.grid()) {
                writeln!(self.observer, "{row}").map_err(Stopped::Write)?;
            }
        }
        let outcome = game.and_then(GridGame::outcome);
        writeln!(self.observer, "{}", result_line(outcome)).map_err(Stopped::Write)?;
        self.summary.result = Some(match outcome {
            Some(Outcome::Win(Side::First)) => "o wins",
            Some(Outcome::Win(Side::Second)) => "x wins",
            Some(Outcome::Draw) => "draw",
            None => NOT_OVER,
        });
        self.step(Step::Result {
            line: reader.line(),
            game,
        })
    }

    fn ignore_the_rest(&mut self, reader: &mut Reader) -> Result<(), Stopped> {
        if self.is_typed() {
            return Ok(());
        }
        let Some(word) = reader.next_word().map_err(Stopped::Read)? else {
            return Ok(());
        };
        let message = format!(
            "the game ended on line {}, so everything from here on is ignored",
            reader.line()
        );
        self.report(&Diagnostic::warning(word.excerpt(), message))
    }
}
