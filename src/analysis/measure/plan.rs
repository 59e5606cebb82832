//! From a workload to the commands that prepare it and the commands that are measured.

use std::io::{self, Read};

use super::record::{Operation, Step, Trial};
use super::stop::Stop;
use crate::budget::Budget;
use crate::dice::Ansic;
use crate::engine::graph::{Forecast, StorageKind, forecast};
use crate::game::{Side, Variant};
use crate::script::hw8::{Command, Session, Settings};
use crate::script::{self, Content, Dialect};
use crate::system::files::Checksum;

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
    Script {
        commands: Vec<Command>,
        lines: Vec<u64>,
        /// Whether each command is measured apart.
        is_split: bool,
    },
    /// A user's Sheet 10 game, which is one step.
    Sheet10(Content),
    WholeGame {
        variant: Variant,
        solve: bool,
    },
}

impl Plan {
    /// Every command but `create_graph` finds a graph of depth d already built.
    pub fn for_trial(trial: Trial, settings: Settings) -> Result<Plan, Stop> {
        let Trial {
            operation,
            flags,
            n,
            d,
            played,
        } = trial;
        let number = |number: u64| i64::try_from(number).unwrap_or(i64::MAX);
        let merge = flags.merged.then_some(Command::Merge);
        let limit = flags
            .tokens
            .map(|tokens| Command::MaximumTokens(number(tokens)));
        let mut setup = vec![Command::NewBoard(number(n))];
        setup.extend(merge.filter(|_| operation != Operation::Merge));
        setup.extend(limit.filter(|_| operation != Operation::MaximumTokens));

        let mut player = Player::after(&setup, settings, played > 0);
        let mut graph_at = setup.len();
        let ended = || Stop::skipped("the game cannot go on for so many moves");
        for _ in 0..played {
            setup.push(player.play().ok_or_else(ended)?);
        }
        let command = match operation {
            Operation::CreateGraph => Some(Command::CreateGraph(number(d))),
            Operation::NewBoard => Some(Command::NewBoard(number(n))),
            Operation::Place if played == 0 => Some(Command::Place {
                side: Side::First,
                to: (0, 0),
            }),
            Operation::Place => player
                .play()
                .filter(|next| matches!(next, Command::Place { .. })),
            Operation::PrintGraph => Some(Command::PrintGraph),
            Operation::Evaluate => Some(Command::Evaluate),
            Operation::Merge => merge,
            Operation::MaximumTokens => limit,
            Operation::Move => loop {
                match player.play() {
                    Some(next @ Command::Place { .. }) => setup.push(next),
                    Some(next) => break Some(next),
                    None => {
                        return Err(Stop::skipped("the game ends before a token can move"));
                    }
                }
            },
        };
        if played == 0 {
            graph_at = setup.len();
        }
        if operation != Operation::CreateGraph {
            setup.insert(graph_at, Command::CreateGraph(number(d)));
        }
        let no_token = || Stop::skipped("no mark is left to place after so many moves");
        Ok(Plan::Trial {
            setup,
            command: command.ok_or_else(no_token)?,
        })
    }

    /// Reads `input`. `None` if there is nothing in it to run.
    pub fn read(
        input: impl Read,
        dialect: Option<Dialect>,
        budget: &Budget,
    ) -> io::Result<Option<Plan>> {
        let mut file = input.take(budget.memory().max(10 << 20) / MEMORY_PER_BYTE);
        let content = script::parse(&mut file, dialect)?;
        if file.limit() == 0 && content != Content::Nothing {
            return Err(io::Error::other(
                "it is too large to hold; raise --max-memory",
            ));
        }
        Ok(match content {
            Content::Hw8(commands) => {
                let (lines, commands) = commands.into_iter().unzip();
                Some(Plan::Script {
                    commands,
                    lines,
                    is_split: false,
                })
            }
            game @ Content::Sheet10 { .. } => Some(Plan::Sheet10(game)),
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
            Plan::Script { commands, .. } => commands,
            _ => &[],
        }
    }

    /// With `by_command`, each command of a script is measured apart.
    pub fn split(mut self, by_command: bool) -> Plan {
        if let Plan::Script { is_split, .. } = &mut self {
            *is_split = by_command;
        }
        self
    }

    /// The stretches of [`Plan::measured`] that are measured apart. There is at least one.
    pub fn stretches(&self) -> Vec<&[Command]> {
        match self {
            Plan::Script {
                commands,
                is_split: true,
                ..
            } if commands.len() > 1 => commands.chunks(1).collect(),
            _ => vec![self.measured()],
        }
    }

    pub fn is_trial(&self) -> bool {
        matches!(self, Plan::Trial { .. })
    }

    /// Whether what is measured is a program's whole run.
    pub fn is_one_piece(&self) -> bool {
        !self.is_trial() && self.stretches().len() == 1
    }

    /// How many nodes it takes to show what the plan did, if its graph has at most `nodes`.
    pub fn printed_nodes(&self, nodes: u64) -> u64 {
        let is_print = |command: &&Command| **command == Command::PrintGraph;
        let prints = self.measured().iter().filter(is_print).count() as u64;
        nodes.saturating_mul(prints.max(1))
    }

    /// What each stretch of an input is, when it is measured by command.
    pub fn steps(&self) -> Vec<Step> {
        let step = |number, line, command: &str| Step {
            line,
            number,
            command: command.into(),
        };
        match self {
            Plan::Script {
                commands, lines, ..
            } => ((1..).zip(lines).zip(commands))
                .map(|((number, line), command)| step(number, *line, command.name()))
                .collect(),
            Plan::Sheet10(Content::Sheet10 { sizes, .. }) => {
                vec![step(1, sizes.first().map_or(1, |(line, _)| *line), "game")]
            }
            _ => Vec::new(),
        }
    }

    /// The set-up, as another program reads it.
    pub fn setup_text(&self) -> String {
        as_text(self.setup())
    }

    /// Each measured command, as another program reads it.
    pub fn measured_lines(&self) -> Vec<String> {
        self.measured().chunks(1).map(as_text).collect()
    }

    /// The set-up as far as it holds no graph.
    pub fn board_text(&self) -> String {
        let mut parts = self
            .setup()
            .split(|command| matches!(command, Command::CreateGraph(_)));
        as_text(parts.next().unwrap_or_default())
    }

    /// The whole plan, as another program reads it.
    pub fn text(&self) -> String {
        match self {
            Plan::Sheet10(game) => game.to_string(),
            _ => self.setup_text() + &as_text(self.measured()),
        }
    }

    /// Of an input's commands or moves, which its comments and spacing do not change.
    pub fn input_hash(&self) -> Option<Checksum> {
        let is_input = matches!(self, Plan::Script { .. } | Plan::Sheet10(_));
        is_input.then(|| Checksum::of([self.text()]))
    }

    /// An upper bound on the largest graph that the plan builds from the start. A trial's moves can take its
    /// graph as far as that many more plies would.
    pub fn largest_graph(&self, settings: Settings) -> Option<Forecast> {
        let graph_at = self
            .setup()
            .iter()
            .position(|command| matches!(command, Command::CreateGraph(_)));
        let played = graph_at.map_or(0, |at| (self.setup().len() - at - 1) as u64);
        let mut rehearsal = Rehearsal::new(Session::new(settings, Budget::new(u64::MAX)));
        let sizes = self
            .setup()
            .iter()
            .chain(self.measured())
            .filter_map(|command| {
                let depth = rehearsal.follow(command)?;
                let session = &rehearsal.session;
                let (variant, placed) = (
                    session.variant()?,
                    session.grid()?.cells().iter().flatten().count(),
                );
                let depth = depth.saturating_add(if variant.tokens.is_some() { played } else { 0 });
                (session.outcome().is_none())
                    .then(|| forecast(&variant, placed, depth, StorageKind::default()))
            });
        sizes.max_by(|a, b| a.links.total_cmp(&b.links))
    }
}

fn as_text(commands: &[Command]) -> String {
    commands
        .iter()
        .map(|command| format!("{command}\n"))
        .collect()
}

/// A game that follows a script without ever building a graph.
pub struct Rehearsal {
    session: Session,
    depth: Option<u64>,
}

impl Rehearsal {
    pub fn new(session: Session) -> Rehearsal {
        Rehearsal {
            session,
            depth: None,
        }
    }

    /// Returns the depth of the graph that the command would build from the start.
    pub fn follow(&mut self, command: &Command) -> Option<u64> {
        if let Command::CreateGraph(asked) = *command {
            self.session.variant()?;
            self.depth = Some(u64::try_from(asked).ok()?);
            return self.depth;
        }
        self.session.execute(command, &mut io::sink()).ok()?;
        if matches!(command, Command::NewBoard(_)) {
            self.depth = None;
        }
        self.depth
            .filter(|_| matches!(command, Command::Merge | Command::MaximumTokens(_)))
    }
}

/// Plays moves that do not end the game, and the same ones every time.
struct Player {
    session: Session,
    /// Without it, the first such move in row-major order is played, which soon goes in a circle.
    random: Option<Ansic>,
}

impl Player {
    fn after(setup: &[Command], settings: Settings, wanders: bool) -> Player {
        let mut rehearsal = Rehearsal::new(Session::new(settings, Budget::new(u64::MAX)));
        for command in setup {
            rehearsal.follow(command);
        }
        let random = wanders.then(|| Ansic::new(Ansic::DEFAULT_SEED));
        Player {
            session: rehearsal.session,
            random,
        }
    }

    fn play(&mut self) -> Option<Command> {
        let mut moves = self.session.legal_moves();
        // The generator's low bits repeat soon.
        let first = self
            .random
            .as_mut()
            .map_or(0, |random| random.advance() >> 16) as usize;
        let first = first.checked_rem(moves.len())?;
        moves.rotate_left(first);
        let (command, next) = moves.into_iter().find_map(|played| {
            let (command, mut next) = (
                Command::playing(self.session.turn(), played),
                self.session.clone(),
            );
            next.execute(&command, &mut io::sink()).ok()?;
            next.outcome().is_none().then_some((command, next))
        })?;
        self.session = next;
        Some(command)
    }
}
