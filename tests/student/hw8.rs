//! A stand-alone HW8 program, written as a student might, for `noughts check` to judge.
//!
//! It shares no code with `src/` and numbers its nodes depth first. Build it with
//! `rustc --edition 2024 -O tests/student/hw8.rs -o student`, and run it as
//! `student [--style NAME] [--fault NAME] [--paths] [--linear]`.
//! `--paths` counts paths in `evaluate`; `--linear` finds nodes by a linear search.
//! `student --sheet10 WORDING HABIT` is a Sheet 10 program.

mod board;
mod graph;
mod sheet10;
mod style;

use std::io::{self, Read, Write};

use board::{Board, Move};
use graph::Graph;
use style::Style;

/// The bugs that `--fault` can switch on.
const FAULTS: [&str; 22] = [
    "no-antidiagonal",
    "no-columns",
    "draw-before-win",
    "play-after-win",
    "no-transpositions",
    "no-back-links",
    "stale-back-links",
    "no-prune",
    "prune-shared-child",
    "no-expansion",
    "no-flips",
    "always-merge",
    "repeated-links",
    "too-shallow",
    "too-deep",
    "skip-last-square",
    "swapped-counts",
    "mirrored-moves",
    "swapped-winners",
    "swapped-links",
    "no-evaluate",
    // Pruning before expanding, which shows only with tokens.
    "prune-first",
];

#[derive(Clone, Default)]
pub struct Options {
    fault: String,
    linear: bool,
    paths: bool,
    merge: bool,
    tokens: Option<usize>,
}

impl Options {
    fn has(&self, fault: &str) -> bool {
        debug_assert!(FAULTS.contains(&fault));
        self.fault == fault
    }
}

struct Game {
    options: Options,
    style: Style,
    board: Board,
    graph: Option<Graph>,
    out: String,
}

impl Game {
    fn command<'a>(&mut self, name: &str, words: &mut impl Iterator<Item = &'a str>) {
        let arity = match name {
            "new_board" | "create_graph" | "maximum_tokens" => 1,
            "place" => 3,
            "move" => 5,
            _ => 0,
        };
        let arguments: Vec<&str> = words.take(arity).collect();
        let numbers: Vec<usize> = arguments
            .iter()
            .map(|word| word.parse().unwrap_or(usize::MAX))
            .collect();
        self.style.echo(&mut self.out, name, &arguments);
        match (name, &numbers[..], &self.graph) {
            ("new_board", &[size], _) => (self.board, self.graph) = (Board::new(size), None),
            ("merge_rotations_and_flips", ..) => self.options.merge = true,
            ("maximum_tokens", &[tokens], _) => self.options.tokens = Some(tokens),
            ("create_graph", &[depth], _) => {
                self.graph = Some(Graph::new(&self.board, depth, &self.options))
            }
            ("place", &[_, row, col], _) => self.play(
                arguments[0],
                Move {
                    from: None,
                    to: (row, col),
                },
            ),
            ("move", &[_, a, b, row, col], _) => self.play(
                arguments[0],
                Move {
                    from: Some((a, b)),
                    to: (row, col),
                },
            ),
            ("print_graph", _, Some(graph)) => self.style.graph(&mut self.out, graph, &self.options),
("evaluate", ..) if self.options.has("no-evaluate") => self.out += "evaluate is not implemented\n",
            ("evaluate", _, Some(graph)) => {
                let choices = graph.evaluate(&self.board);
                self.style
                    .evaluation(&mut self.out, self.board.turn, &choices);
            }
            _ => self.style.refusal(&mut self.out, name),
        }
    }

    fn play(&mut self, side: &str, chosen: Move) {
        let legal = self.board.result(&self.options).is_none()
            && self.board.moves(&self.options).contains(&chosen);
        if !legal || !side.starts_with(self.board.turn) {
            return self.style.refusal(&mut self.out, "that move");
        }
        self.board = self.board.after(chosen);
        self.style
            .played(&mut self.out, &self.board, self.board.result(&self.options));
        if let Some(graph) = &mut self.graph {
            graph.update(&self.board);
        }
    }
}

fn main() -> io::Result<()> {
    let mut options = Options::default();
    let mut style = Style::Plain;
    let mut arguments = std::env::args().skip(1);
    while let Some(flag) = arguments.next() {
        match flag.as_str() {
            "--sheet10" => return sheet10::main(&Vec::from_iter(arguments)),
            "--linear" => options.linear = true,
            "--paths" => options.paths = true,
            "--style" => style = Style::named(&arguments.next().unwrap_or_default()),
            "--fault" => {
                options.fault = arguments
                    .next()
                    .filter(|name| FAULTS.contains(&&**name))
                    .expect("a fault")
            }
            "--faults" => return writeln!(io::stdout(), "{}", FAULTS.join("\n")),
            _ => panic!("unknown option {flag}"),
        }
    }
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let mut game = Game {
        options,
        style,
        board: Board::new(0),
        graph: None,
        out: String::new(),
    };
    let mut words = input.split_whitespace();
    while let Some(name) = words.next() {
        game.command(name, &mut words);
    }
    io::stdout().write_all(game.out.as_bytes())
}
