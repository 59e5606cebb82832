//! Runs a program on tiny inputs with known answers, to learn how it prints. Each kind of probe is run
//! once for a program, when a case first needs it.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::OnceLock;

use fastrand::Rng;

use super::question::Question;
use super::reference::{Answer, Moves, Reference};
use super::settings::Judge;
use crate::budget::Budget;
use crate::game::{Side, Square};
use crate::judge::cases::random_play;
use crate::judge::reader::{
    self, Choice, CountPositions, Known, KnownBoards, NodeLayout, Output, ProbedEvaluation,
    ResultExample, RightGraph, Wording, learn,
};
use crate::system::process::{Ending, Finished, Limits};

/// The commands that start a script, its moves by row and column, and the depth of its graph.
type Opening = (&'static str, &'static str, u64);

const SMALL: &str = "new_board 3";
const THREE_TOKENS: &str = "new_board 3\nmaximum_tokens 3";
/// Between them they have each result twice, unfinished games with and without children, empty rows,
/// and lists of none, one and many. The last has a list that may be too long for one line.
const GRAPHS: [Opening; 4] = [
    (SMALL, "0 0,0 1,0 2,1 1,2 2,2 0", 3),
    (SMALL, "0 0,1 0,0 1,1 1,2 2", 4),
    (SMALL, "1 1", 1),
    ("new_board 4", "1 2", 1),
];
/// Counts of none, one and many for both movers. Up to depth 3, states and paths count the same.
const EVALUATIONS: [Opening; 11] = [
    (SMALL, "0 0,0 1,0 2,1 1,2 2,2 0", 3),
    (SMALL, "0 0,1 0,0 1,1 1", 3),
    (SMALL, "0 0,1 1,2 2,0 1,2 1,2 0", 3),
    (SMALL, "0 0,0 1,0 2,1 1,1 0,1 2,2 1,2 0", 1),
    (SMALL, "0 0,1 1,2 2,0 1", 2),
    (SMALL, "0 0,1 1,0 1,0 2,2 0", 1),
    (SMALL, "0 0,1 0,0 1,1 1,2 2", 3),
    (SMALL, "0 0,0 1,0 2,1 1,1 0,1 2,2 1", 2),
    (SMALL, "0 0,1 1,0 1", 3),
    (THREE_TOKENS, "0 0,1 0,0 1,1 1,2 2,2 0", 2),
    (THREE_TOKENS, "0 0,1 0,0 1,1 1,2 2,2 0,2 2 2 1", 2),
];
/// The grids of the Sheet 10 probes. The line that wins is a row, a column and a diagonal in turn.
const RESULT_GRIDS: [[usize; 3]; 3] = [[3; 3], [4; 3], [3, 4, 3]];
const PROBE_OUTPUT: u64 = 1 << 18;
const PROBE_MEMORY: u64 = 1 << 24;

/// How a program prints, as far as it has been probed.
#[derive(Default)]
pub struct OutputStyle {
    graphs: Probed<GraphStyle>,
    /// Without tokens, and with them.
    counts: [Probed<CountStyle>; 2],
    results: OnceLock<Wording>,
}

/// What some probes showed, and whether one of them hung.
type Probed<T> = OnceLock<(Option<T>, bool)>;

pub struct GraphStyle {
    pub layout: NodeLayout,
    pub wording: Wording,
    /// Whether `place x 0 2` marks the first column, and not the first row.
    pub is_column_first: bool,
}

pub struct CountStyle {
    pub positions: CountPositions,
    /// Whether the probes were also read right by their labels.
    pub has_known_labels: bool,
}

/// Runs a program on other inputs than that of its case.
pub struct Prober<'a> {
    /// Runs the program on an input, if it can be started.
    pub run: &'a dyn Fn(&str, Limits) -> Option<Finished>,
    pub style: &'a OutputStyle,
    pub judge: &'a Judge,
    /// The input of the case.
    pub question: &'a Question,
    pub limits: Limits,
    /// After a probe has timed out, a case runs no more of them.
    pub has_hung: Cell<bool>,
}

impl<'a> Prober<'a> {
    /// What the program prints for `stdin`, if it comes to an end.
    pub fn output(&self, stdin: &str) -> Option<Rc<str>> {
        let finished = (self.run)(stdin, self.limits)?;
        matches!(finished.ending, Ending::Exited(_) | Ending::Killed(_))
            .then(|| reader::text(finished.stdout))
    }

    /// The output for an input, and the right answer.
    fn probe(&self, input: &str) -> Option<(Output, Reference)> {
        if self.has_hung.get() {
            return None;
        }
        let question = Question::parse(input.as_bytes(), None).ok()?;
        let settings = self.judge.options.settings;
        let reference = Reference::new(&question, settings, &Budget::new(PROBE_MEMORY)).ok()?;
        let limits = Limits {
            output_bytes: PROBE_OUTPUT,
            ..self.limits
        };
        let finished = (self.run)(&question.stdin, limits)?;
        self.has_hung.set(finished.ending == Ending::TimedOut);
        let output = Output::new(reader::text(finished.stdout));
        output.ensure_text().ok().map(|()| (output, reference))
    }

    fn probe_script(&self, opening: &Opening, query: &str) -> Option<(Output, Answer)> {
        match self.probe(&script(opening, query))? {
            (output, Reference::Hw8 { mut answers, .. }) => Some((output, answers.pop()?.1)),
            _ => None,
        }
    }

    fn probe_game(&self, sizes: [usize; 3], moves: &[Square]) -> Option<ResultExample> {
        let input = random_play::content(sizes, moves).to_string();
        let (output, Reference::Sheet10(replay)) = self.probe(&input)? else {
            return None;
        };
        let end = |(_, text): (usize, String)| reader::last_bytes(&text, 400).to_owned();
        let mut lines = Vec::from_iter(output.sentences().take(300).map(end));
        lines.dedup();
        Some(ResultExample {
            outcome: replay.outcome(),
            turn: replay.game?.turn(),
            lines,
        })
    }

    /// A hang is kept too, so that a case comes to the same verdict whichever case ran the probes.
    fn once<T>(&self, probed: &'a Probed<T>, learn: impl FnOnce() -> Option<T>) -> Option<&'a T> {
        let (learned, has_hung) = probed.get_or_init(|| (learn(), self.has_hung.get()));
        self.has_hung.set(self.has_hung.get() || *has_hung);
        learned.as_ref()
    }

    pub fn graphs(&self) -> Option<&'a GraphStyle> {
        self.once(&self.style.graphs, || self.learn_graphs())
    }

    pub fn counts(&self, has_tokens: bool) -> Option<&'a CountStyle> {
        if self.has_hung.get() {
            return None;
        }
        let probed = &self.style.counts[usize::from(has_tokens)];
        self.once(probed, || self.learn_counts(has_tokens))
    }

    pub fn results(&self) -> &'a Wording {
        self.style.results.get_or_init(|| self.learn_results())
    }

    fn learn_graphs(&self) -> Option<GraphStyle> {
        let probe = |opening| self.probe_script(opening, "print_graph");
        let (outputs, answers): (Vec<_>, Vec<_>) = GRAPHS.iter().filter_map(probe).unzip();
        let graphs = Vec::from_iter(answers.iter().filter_map(Answer::graph));
        let mut turned = Vec::from_iter(graphs.iter().map(|&graph| graph.clone()));
        turned.iter_mut().for_each(RightGraph::transpose);
        let known = Known::new(&Vec::from_iter(graphs.iter().copied().chain(&turned)));
        let texts = || outputs.iter().map(|output| &*output.text);
        let text = String::from_iter(texts());
        let mut wording = Wording::new(&self.judge.words, Side::First);
        wording.is_learned = true;
        let layout = learn::layout(&text, &known, &wording).ok()??;
        let examples = texts().flat_map(|text| learn::words_of_nodes(text, &layout, &known));
        wording.learn(&Vec::from_iter(examples), false);
        // A program that wrongly merges mirror images shows some boards of each kind.
        let is_column_first = KnownBoards::new(&turned).count_in(&text, &layout.drawings)
            > 2 * KnownBoards::new(graphs).count_in(&text, &layout.drawings);
        layout.has_lists().then_some(GraphStyle {
            layout,
            wording,
            is_column_first,
        })
    }

    fn learn_counts(&self, has_tokens: bool) -> Option<CountStyle> {
        let openings = (EVALUATIONS.iter()).filter(|opening| has_tokens || opening.0 == SMALL);
        let mut samples = Vec::new();
        let mut has_known_labels = true;
        let mut exchanged = 0;
        for (mut output, answer) in openings.filter_map(|own| self.probe_script(own, "evaluate")) {
            let &Moves {
                turn, ref moves, ..
            } = answer.moves()?;
            let moves = Vec::from_iter(moves.iter().map(|own| (own.chosen, own.states.clone())));
            output.read_choices(None);
            for (chosen, right) in &moves {
                let choice = output.choices.iter().find(|own| own.chosen == *chosen);
                has_known_labels &= choice.is_some_and(|own| own.counts(turn) == *right);
                exchanged += usize::from(choice.is_some_and(|own| is_exchanged(own, turn, right)));
            }
            samples.push(ProbedEvaluation {
                output,
                mover: turn,
                moves,
            });
        }
        Some(CountStyle {
            positions: CountPositions::learn(&samples).filter(|_| exchanged < 3)?,
            has_known_labels,
        })
    }

    fn learn_results(&self) -> Wording {
        let mut samples = Vec::new();
        for (direction, sizes) in RESULT_GRIDS.into_iter().enumerate() {
            let games = probe_games(direction, sizes);
            let probed = games
                .iter()
                .filter_map(|moves| self.probe_game(sizes, moves));
            samples.extend(probed.map(|sample| (direction, sample)));
        }
        let learned_without = |grid: Option<usize>| {
            let others = samples.iter().filter(|&&(own, _)| Some(own) != grid);
            let mut wording = Wording::new(&self.judge.words, Side::Second);
            wording.learn(&Vec::from_iter(others.map(|(_, own)| own.clone())), true);
            wording
        };
        // A program that is wrong on one of the grids still shows its words on the others.
        let mut wording = learned_without(None);
        if !wording.knows_wins() {
            let mut others = (0..RESULT_GRIDS.len()).map(Some).map(learned_without);
            wording = others.find(Wording::knows_wins).unwrap_or(wording);
        }
        // What it says of an illegal move is no result, in any language.
        let illegal = [(0, 0), (0, 0), (3, 3)].map(|(row, col)| Square { row, col });
        wording.add_familiar_words(self.probe_game([3; 3], &illegal).as_slice(), 1);
        wording
    }
}

/// A game for each result, and one that is cut short to show what is said of no result.
fn probe_games(direction: usize, sizes: [usize; 3]) -> [Vec<Square>; 4] {
    let random = &mut Rng::with_seed(0);
    let first = random_play::won_by(Side::First, direction, sizes, random);
    let second = random_play::won_by(Side::Second, direction, sizes, random);
    let draw = random_play::drawn(sizes, random);
    let unfinished = draw[..draw.len() - 1].to_vec();
    [first, second, draw, unfinished]
}

/// Whether plain labels have the right counts in the wrong places, which is a fault and no layout.
/// Wins and losses may be x's whoever is to move.
fn is_exchanged(choice: &Choice, mover: Side, right: &[String; 4]) -> bool {
    let mut said = choice.counts(mover);
    let mut right = right.each_ref().map(String::as_str);
    let is_wrong =
        said != right && choice.doubt.is_none() && (mover == Side::First || choice.names_sides());
    said.sort_unstable();
    right.sort_unstable();
    is_wrong && said == right
}

/// A move with two squares takes a token from the first.
fn script((start, moves, depth): &Opening, query: &str) -> String {
    let command = |(ply, squares): (usize, &str)| {
        let name = if squares.len() > 3 { "move" } else { "place" };
        format!("{name} {} {squares}\n", Side::at_ply(ply))
    };
    let moves = String::from_iter(moves.split(',').enumerate().map(command));
    format!("{start}\n{moves}create_graph {depth}\n{query}\n")
}
