//! From a workload to the commands that prepare it and the commands that are measured.

use std::fmt::Write as _;
use std::io::{self, Read};

use super::measurement::{Status, Stop};
use super::workload::{Operation, Trial};
use crate::batch::Input;
use crate::budget::Budget;
use crate::game::Side;
use crate::graph::{Forecast, StorageKind, forecast};
use crate::script::hw8::{Command, Session, Settings};
use crate::script::{self, Content};

/// A parsed input, with a copy of it as text, is at most this many times its file.
const MEMORY_PER_BYTE: u64 = 40;

/// What to run for one workload.
pub enum Plan {
    /// One command, which must not be refused.
    Trial {
        setup: Vec<Command>,
        command: Command,
    },
    /// A user's script, whose refusals are part of the work.
    Script(Vec<Command>),
    /// A user's Sheet 10 game.
    Game {
        sizes: Vec<i64>,
        moves: Vec<(i64, i64)>,
    },
}

impl Plan {
    /// Every command but `create_graph` finds a graph of depth d already built.
    pub fn for_trial(trial: Trial) -> Result<Plan, Stop> {
        let Trial {
            operation,
            flags,
            n,
            d,
        } = trial;
        let number = |number: u64| i64::try_from(number).unwrap_or(i64::MAX);
        let merge = flags.merged.then_some(Command::Merge);
        let limit = flags
            .tokens
            .map(|tokens| Command::MaximumTokens(number(tokens)));
        let mut setup = vec![Command::NewBoard(number(n))];
        setup.extend(merge.filter(|_| operation != Operation::Merge));
        setup.extend(limit.filter(|_| operation != Operation::MaximumTokens));
        let command = match operation {
            Operation::CreateGraph => Some(Command::CreateGraph(number(d))),
            Operation::NewBoard => Some(Command::NewBoard(number(n))),
            Operation::Place => Some(Command::Place {
                side: Side::First,
                to: (0, 0),
            }),
            Operation::PrintGraph => Some(Command::PrintGraph),
            Operation::Evaluate => Some(Command::Evaluate),
            Operation::Merge => merge,
            Operation::MaximumTokens => limit,
            Operation::Move => place_every_token(&mut setup),
        };
        let command = command
            .ok_or_else(|| Stop::new(Status::Skipped, "the game ends before a token can move"))?;
        if operation != Operation::CreateGraph {
            setup.push(Command::CreateGraph(number(d)));
        }
        Ok(Plan::Trial { setup, command })
    }

    /// Reads `input`. `None` if there is nothing in it to run.
    pub fn for_input(input: &Input, budget: &Budget) -> io::Result<Option<Plan>> {
        let mut file = input
            .open()?
            .take(budget.memory().max(10 << 20) / MEMORY_PER_BYTE);
        let content = script::parse(&mut file, None)?;
        if file.limit() == 0 && content != Content::Nothing {
            return Err(io::Error::other(
                "it is too large to hold; raise --max-memory",
            ));
        }
        fn without_lines<T>(items: Vec<(u64, T)>) -> Vec<T> {
            items.into_iter().map(|(_, item)| item).collect()
        }
        Ok(match content {
            Content::Hw8(commands) => Some(Plan::Script(without_lines(commands))),
            Content::Sheet10 { sizes, moves } => Some(Plan::Game {
                sizes: without_lines(sizes),
                moves: without_lines(moves),
            }),
            Content::Nothing => None,
        })
    }

    /// The commands that are not measured.
    pub fn setup(&self) -> &[Command] {
        match self {
            Plan::Trial { setup, .. } => setup,
            _ => &[],
        }
    }

    /// The commands that are.
    pub fn measured(&self) -> &[Command] {
        match self {
            Plan::Trial { command, .. } => std::slice::from_ref(command),
            Plan::Script(commands) => commands,
            Plan::Game { .. } => &[],
        }
    }

    /// The set-up, as another program reads it.
    pub fn setup_text(&self) -> String {
        self.setup()
            .iter()
            .map(|command| format!("{command}\n"))
            .collect()
    }

    /// The whole plan, as another program reads it.
    pub fn text(&self) -> String {
        let mut text = self.setup_text();
        text.extend(self.measured().iter().map(|command| format!("{command}\n")));
        if let Plan::Game { sizes, moves } = self {
            // Writing to a string cannot fail.
            let _ = sizes.iter().try_for_each(|size| writeln!(text, "{size}"));
            let _ = moves
                .iter()
                .try_for_each(|(row, column)| writeln!(text, "{row} {column}"));
        }
        text
    }

    /// Plays the plan on `session` without ever building a graph. `visit` is told the depth
    /// wherever one would have been built.
    pub fn rehearse(&self, session: &mut Session, mut visit: impl FnMut(&Session, u64)) {
        let mut depth = None;
        for command in self.setup().iter().chain(self.measured()) {
            let builds = match *command {
                Command::CreateGraph(asked) => {
                    let asked = u64::try_from(asked)
                        .ok()
                        .filter(|_| session.variant().is_some());
                    depth = asked.or(depth);
                    asked.is_some()
                }
                _ if session.execute(command, &mut io::sink()).is_err() => false,
                Command::NewBoard(_) => {
                    depth = None;
                    false
                }
                other => matches!(other, Command::Merge | Command::MaximumTokens(_)),
            };
            if let Some(depth) = depth.filter(|_| builds) {
                visit(session, depth);
            }
        }
    }

    /// An upper bound on the largest graph that the plan builds afresh.
    pub fn largest_graph(&self, storage: StorageKind) -> Option<Forecast> {
        let mut largest: Option<Forecast> = None;
        self.rehearse(&mut rehearsal(), |session, depth| {
            let (Some(variant), Some(grid)) = (session.variant(), session.grid()) else {
                return;
            };
            let size = forecast(
                &variant,
                grid.cells().iter().flatten().count(),
                depth,
                storage,
            );
            if session.outcome().is_none() && largest.is_none_or(|known| known.links < size.links) {
                largest = Some(size);
            }
        });
        largest
    }
}

/// A session that will never hold a graph.
fn rehearsal() -> Session {
    Session::new(Settings::default(), Budget::new(u64::MAX))
}

/// Adds placements to `setup` until a token has to move, and returns that move. Each is the first
/// in row-major order that does not end the game.
fn place_every_token(setup: &mut Vec<Command>) -> Option<Command> {
    let mut session = rehearsal();
    setup
        .iter()
        .try_for_each(|command| session.execute(command, &mut io::sink()))
        .ok()?;
    loop {
        let (command, next) = session.legal_moves().into_iter().find_map(|played| {
            let (command, mut next) = (Command::playing(session.turn(), played), session.clone());
            next.execute(&command, &mut io::sink()).ok()?;
            next.outcome().is_none().then_some((command, next))
        })?;
        if matches!(command, Command::Move { .. }) {
            return Some(command);
        }
        setup.push(command);
        session = next;
    }
}
