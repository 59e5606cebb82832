//! The library's way to run HW8 commands.

use std::fmt;
use std::io::Write;

use super::{Failure, Session, Settings};
use crate::Error;
use crate::budget::Budget;
use crate::script::parser::Parser;
use crate::script::words::Words;

/// Runs HW8 commands, keeping the board, the flags and the graph from one call to the next.
///
/// Its graph may use half of the machine's memory.
#[derive(Clone)]
pub struct Interpreter {
    session: Session,
}

impl Interpreter {
    /// An interpreter with no board yet.
    pub fn new(settings: Settings) -> Self {
        Self {
            session: Session::new(settings, Budget::default()),
        }
    }

    /// Runs the commands in `script` and writes what they print to `out`.
    ///
    /// # Errors
    /// Stops at the first command that is malformed or refused, or if `out` fails. The commands
    /// before it have taken effect, and the interpreter can go on.
    pub fn run(&mut self, script: &str, mut out: impl Write) -> Result<(), Error> {
        let mut bytes = script.as_bytes();
        let mut parser = Parser::new(Words::new(&mut bytes), false);
        while let Some(command) = parser.next_command()? {
            let command = command.map_err(|fault| Error::Command {
                line: fault.line,
                message: fault.message,
            })?;
            self.session
                .execute(&command, &mut out)
                .map_err(|failure| match failure {
                    Failure::Io(error) => Error::Io(error),
                    refusal => Error::Command {
                        line: parser.line(),
                        message: refusal.to_string(),
                    },
                })?;
        }
        Ok(())
    }

    /// The number of nodes in the graph, or 0 without one.
    pub fn nodes(&self) -> u64 {
        self.session.size().nodes
    }

    /// The number of links in the graph, or 0 without one.
    pub fn links(&self) -> u64 {
        self.session.size().links
    }
}

impl Default for Interpreter {
    fn default() -> Self {
        Self::new(Settings::default())
    }
}

impl fmt::Debug for Interpreter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Interpreter")
            .field("nodes", &self.nodes())
            .field("links", &self.links()))
        .finish_non_exhaustive()
    }
}
