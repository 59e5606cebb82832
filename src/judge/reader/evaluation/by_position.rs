//! Learns where a program puts the move and the counts of an evaluation, whatever their labels.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use super::counts::{Label, count, decimal};
use super::moves::is_summary;
use super::{Choice, Line};
use crate::game::{Move, Side, Square};
use crate::judge::reader::Output;
use crate::judge::reader::result::grammar::{LOSING, WINNING};
use crate::judge::reader::tokens::{
    BREAK, Cut, Kind, NUMBER, Shape, Token, label_rank, shapes, stands_at, tokens,
};

const MOVE: Shape = Shape::MAX;
const LONGEST_LABEL: usize = 14;
/// More places than this for one count are chance, not wording.
const MOST_PLACES: usize = 6;

/// What a probe printed, and the counts of each of its moves.
pub struct ProbedEvaluation {
    pub output: Output,
    pub mover: Side,
    pub moves: Vec<(Move, [String; 4])>,
}

#[derive(Default)]
pub struct CountPositions {
    /// The tokens up to a move's last number, and how many of its numbers are coordinates.
    moves: Vec<(Vec<Shape>, usize)>,
    /// For each column, where it stands and for which mover, if not for both.
    places: [Vec<(Place, Option<Side>)>; 4],
    /// Each three tokens in a row that the probes had.
    familiar: HashSet<Vec<Shape>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    label: Vec<Shape>,
    /// Which token of the label is the count. Without one it means 1, as `x wins at once` does.
    count: Option<usize>,
}

/// A move, and the tokens from its line to the next move, with [`MOVE`] for its coordinates.
type Entry<'a> = (Move, Vec<Token<'a>>);

/// What was printed for one move of a probe, and its right counts.
struct Example<'a> {
    entry: Vec<Token<'a>>,
    mover: Side,
    counts: &'a [String; 4],
}

/// Each place where a count could stand, with what it holds in each example.
type Guesses = BTreeMap<Place, Vec<Option<String>>>;

/// The tokens of `lines`. A line that no move may run over is a [`Kind::Board`].
fn stream(lines: &[Line]) -> Vec<Token<'_>> {
    let mut stream = vec![Token::line_end(0)];
    for &(line, ref text) in lines {
        let found = text.as_ref().map(|text| tokens(text, line, Cut::Words));
        match found.filter(|found| !is_summary(found)) {
            Some(found) if found.is_empty() => continue,
            Some(found) => stream.extend(found),
            None => stream.push(Token::board(line)),
        }
        stream.push(Token::line_end(line));
    }
    for number in stream.iter_mut().filter(|token| count(token).is_some()) {
        number.shape = NUMBER;
    }
    stream
}

/// A move's label may name either side.
fn unmarked(token: &Token) -> Shape {
    if token.is("x o") { MOVE } else { token.shape }
}

/// The move in the last few numbers of `tokens`, and the place of the first of them.
fn move_in(tokens: &[Token], coordinates: usize) -> Option<(Move, usize)> {
    let places = Vec::from_iter((0..tokens.len()).filter(|&at| tokens[at].shape == NUMBER));
    let places = &places[places.len().checked_sub(coordinates)?..];
    let square = |pair: &[usize]| {
        let row = tokens[pair[0]].number()?;
        let col = tokens[pair[1]].number()?;
        Some(Square { row, col })
    };
    let mut squares: Vec<Square> = places.chunks(2).map(square).collect::<Option<_>>()?;
    let to = squares.pop()?;
    let from = squares.pop();
    Some((Move { from, to }, places[0]))
}

impl Place {
    fn start(&self, entry: &[Token]) -> Option<usize> {
        (0..entry.len()).find(|&at| stands_at(entry, at, &self.label))
    }

    fn value(&self, entry: &[Token]) -> Option<String> {
        let start = self.start(entry)?;
        let value = self.count.map_or(Some("1"), |at| count(&entry[start + at]));
        value.map(decimal)
    }
}

impl CountPositions {
    /// Succeeds only if every count of every sample is then read right.
    pub fn learn(samples: &[ProbedEvaluation]) -> Option<Self> {
        let lines = |own: &ProbedEvaluation| Vec::from_iter(own.output.lines_between_nodes());
        let lines = Vec::from_iter(samples.iter().map(lines));
        let streams = Vec::from_iter(lines.iter().map(|lines| stream(lines)));
        let labels = [4, 2].map(|coordinates| move_label(samples, &streams, coordinates));
        let mut learned = Self {
            moves: labels.into_iter().flatten().collect(),
            ..Self::default()
        };
        let mut examples = Vec::new();
        for (sample, stream) in samples.iter().zip(&streams) {
            let found = learned.entries(stream);
            for (chosen, counts) in &sample.moves {
                let named = found.iter().rev().filter(|(named, _)| named == chosen);
                let (_, entry) = named.max_by_key(|(_, entry)| entry.len())?;
                learned.familiar.extend(entry.windows(3).map(shapes));
                examples.push(Example {
                    entry: entry.clone(),
                    mover: sample.mover,
                    counts,
                });
            }
        }
        let guesses = guesses(&examples);
        for column in 0..4 {
            learned.places[column] = places_of(column, &examples, &guesses)?;
        }
        examples.retain(|example| example.mover == Side::First);
        if learned.are_sides_swapped(&examples)? {
            learned.places.swap(0, 1);
        }
        Some(learned)
    }

    fn places(&self, column: usize, mover: Side) -> impl Iterator<Item = &Place> {
        let places = self.places[column].iter();
        let own = places.filter(move |(_, own)| own.is_none_or(|own| own == mover));
        own.map(|(place, _)| place)
    }

    /// Swapped counts must not be learned as a layout. They are in order if x's wins stand by an x and
    /// o's by an o, or with no such marks, if x's come first. By the other marks, they may be losses.
    fn are_sides_swapped(&self, examples: &[Example]) -> Option<bool> {
        let entries = || examples.iter().map(|example| &example.entry[..]);
        let at = |entry: &[Token], column: usize| {
            let mut places = self.places(column, Side::First);
            places.find_map(|place| Some(place.start(entry)? + place.count?))
        };
        let both =
            Vec::from_iter(entries().filter_map(|own| Some((own, at(own, 0)?, at(own, 1)?))));
        let have_marks = |of_x: &str, of_o: &str| {
            (0..2).any(|hand| {
                both.iter().all(|&(entry, x, o)| {
                    marks_by(entry, x)[hand] == Some(of_x) && marks_by(entry, o)[hand] == Some(of_o)
                })
            })
        };
        let has = |stems: &str| {
            let mut words = entries().flatten().filter(|word| !word.is("row line"));
            words.any(|word| stems.split(' ').any(|stem| word.text.starts_with(stem)))
        };
        if both.is_empty() {
            None
        } else if have_marks("x", "o") {
            Some(false)
        } else if have_marks("o", "x") {
            (has(WINNING) && !has(LOSING)).then_some(true)
        } else {
            both.iter().all(|(_, x, o)| x < o).then_some(false)
        }
    }

    /// The move whose label starts at `at`, and the tokens from its first coordinate to its last.
    fn move_at(&self, stream: &[Token], at: usize) -> Option<(Move, Range<usize>)> {
        self.moves.iter().find_map(|(label, coordinates)| {
            let part = stream.get(at..at + label.len())?;
            let fits = part.iter().map(unmarked).eq(label.iter().copied());
            let (chosen, first) = fits.then(|| move_in(part, *coordinates))??;
            Some((chosen, at + first..at + label.len()))
        })
    }

    fn entries<'a>(&self, stream: &[Token<'a>]) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        // The last move, and where the tokens begin that it does not have yet.
        let mut open: Option<Entry> = None;
        let mut start = 0;
        let mut close = |open: Option<Entry<'a>>, rest: &[Token<'a>]| {
            entries.extend(open.map(|(chosen, own)| (chosen, [&own, rest].concat())));
        };
        let mut at = 0;
        while at < stream.len() {
            if let Some((chosen, numbers)) = self.move_at(stream, at) {
                let line_end = (start..numbers.start).rfind(|&own| stream[own].kind == Kind::Break);
                let first = line_end.map_or(at, |end| end + 1);
                let mut entry = stream[first..=numbers.start].to_vec();
                entry[numbers.start - first].shape = MOVE;
                close(open.replace((chosen, entry)), &stream[start..first]);
                at = numbers.end;
                start = at;
            } else if stream[at].kind == Kind::Board {
                close(open.take(), &stream[start..at]);
                at += 1;
                start = at;
            } else {
                at += 1;
            }
        }
        close(open, &stream[start..]);
        entries
    }

    pub(super) fn read(&self, lines: impl Iterator<Item = Line>) -> Vec<Choice> {
        let choice = |(chosen, entry): Entry| {
            let mut choice = Choice::new(entry[0].line, chosen);
            for mover in [Side::First, Side::Second] {
                for column in 0..4 {
                    let value = self.places(column, mover).find_map(|own| own.value(&entry));
                    let label = Label::Learned(mover, column);
                    choice.counts.extend(value.map(|value| (label, value)));
                }
            }
            let is_new = |part: &&[Token]| !self.familiar.contains(&shapes(part));
            choice.doubt = entry.windows(3).find(is_new).map(|part| part[1].line);
            choice
        };
        let lines = Vec::from_iter(lines);
        Vec::from_iter(self.entries(&stream(&lines)).into_iter().map(choice))
    }
}

/// The nearest x or o in the clause of the count at `at`, on its left and on its right.
fn marks_by<'a>(entry: &[Token<'a>], at: usize) -> [Option<&'a str>; 2] {
    let is_end = |own: &Token| [NUMBER, BREAK, MOVE].contains(&own.shape) || own.is(", ; |");
    let stops = |token: &&Token| is_end(token) || token.is("x o");
    let left = entry[..at].iter().rfind(stops);
    let right = entry[at + 1..].iter().find(stops);
    [left, right].map(|token| token.filter(|own| !is_end(own)).map(|mark| mark.text))
}

fn guesses(examples: &[Example]) -> Guesses {
    let mut guesses = Guesses::new();
    let mut add = |label: &[Shape], count| {
        let label = label.to_vec();
        let values = |place: &Place| examples.iter().map(|own| place.value(&own.entry)).collect();
        (guesses.entry(Place { label, count })).or_insert_with_key(values);
    };
    for Example { entry, .. } in examples {
        let start = &entry[..entry.len().min(150)];
        for part in (1..=LONGEST_LABEL).flat_map(|length| start.windows(length)) {
            let label = shapes(part);
            for end in [0, part.len() - 1] {
                if part.len() > 1 && label[end] == NUMBER {
                    add(&label, Some(end));
                }
            }
            if part.len() <= 4 && part.iter().any(Token::is_word) && !label.contains(&NUMBER) {
                add(&label, None);
            }
        }
    }
    guesses
}

/// A few places that never hold a wrong count of `column`, and between them hold each that is not 0.
fn places_of(
    column: usize,
    examples: &[Example],
    guesses: &Guesses,
) -> Option<Vec<(Place, Option<Side>)>> {
    let right = |at: usize| &examples[at].counts[column];
    let mut sound = Vec::new();
    for (place, values) in guesses {
        for mover in [Some(Side::First), Some(Side::Second), None] {
            let applies = |&at: &usize| {
                values[at].is_some() && mover.is_none_or(|mover| mover == examples[at].mover)
            };
            let read = Vec::from_iter((0..examples.len()).filter(applies));
            if (read.iter()).all(|&at| values[at].as_ref() == Some(right(at))) {
                sound.push((place, mover, read));
            }
        }
    }
    let mut open = BTreeSet::from_iter((0..examples.len()).filter(|&at| right(at) != "0"));
    let mut places = Vec::new();
    while !open.is_empty() {
        let gain = |read: &[usize]| read.iter().filter(|at| open.contains(at)).count();
        let useful = sound.iter().filter(|(.., read)| gain(read) > 0);
        let (place, mover, read) = useful.max_by_key(|(Place { label, count }, mover, read)| {
            let numbers = label.iter().filter(|&&shape| shape == NUMBER).count();
            let reach = (gain(read), read.len(), mover.is_none());
            let plainness = Reverse((numbers, label.len().abs_diff(3)));
            (count.is_some(), reach, plainness)
        })?;
        open.retain(|at| !read.contains(at));
        places.push(((*place).clone(), *mover));
    }
    (places.len() <= MOST_PLACES).then_some(places)
}

/// The tokens that end in the coordinates of the most moves, and in the fewest other numbers.
fn move_label(
    samples: &[ProbedEvaluation],
    streams: &[Vec<Token>],
    coordinates: usize,
) -> Option<(Vec<Shape>, usize)> {
    let mut labels: BTreeMap<Vec<Shape>, (BTreeSet<_>, usize)> = BTreeMap::new();
    for (number, (sample, stream)) in samples.iter().zip(streams).enumerate() {
        let moves = || sample.moves.iter().map(|(chosen, _)| *chosen);
        // The end of a token's move looks like a placement.
        if coordinates == 2 && moves().all(|chosen| chosen.from.is_some()) {
            continue;
        }
        let lengths = 2..=LONGEST_LABEL * coordinates / 2 + 2;
        let parts = lengths.flat_map(|length| stream.windows(length));
        for part in parts.filter(|part| part[part.len() - 1].shape == NUMBER) {
            if let Some((named, _)) = move_in(part, coordinates) {
                let label = part.iter().map(unmarked).collect();
                let (found, times) = labels.entry(label).or_default();
                found.extend(moves().position(|own| own == named).map(|at| (number, at)));
                *times += 1;
            }
        }
    }
    labels.retain(|_, (found, _)| !found.is_empty());
    let best = (labels.into_iter())
        .max_by_key(|(label, (found, times))| (found.len(), Reverse(*times), label_rank(label)));
    best.map(|(label, _)| (label, coordinates))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line for a move: `{m}` is its square, and `{x}`, `{o}` and `{d}` are its counts.
    fn printed(template: &str, [row, col, x, o, draws]: [usize; 5]) -> String {
        (template.replace("{m}", &format!("{row} sarake {col}")))
            .replace("{x}", &x.to_string())
            .replace("{o}", &o.to_string())
            .replace("{d}", &draws.to_string())
            + "\n"
    }

    /// Learns `template` from three moves, and reads a fourth whose counts are 10, 20 and 30.
    fn counts(template: &str) -> Option<String> {
        let moves = [[0, 1, 3, 4, 5], [1, 2, 6, 0, 7], [2, 0, 9, 8, 4]];
        let answers = moves.map(|[row, col, x, o, draws]| {
            let to = Square { row, col };
            (
                Move { from: None, to },
                [x, o, draws, 0].map(|count| count.to_string()),
            )
        });
        let positions = CountPositions::learn(&[ProbedEvaluation {
            output: Output::new(moves.map(|entry| printed(template, entry)).concat().into()),
            mover: Side::First,
            moves: answers.into(),
        }])?;
        let mut output = Output::new(printed(template, [1, 1, 10, 20, 30]).into());
        output.read_choices(Some(&positions));
        Some(output.choices[0].counts(Side::First).join(" "))
    }

    #[test]
    fn counts_in_unknown_words_are_found_where_the_probes_had_them() {
        let counts = counts("rivi {m}: tasan {d}, o voittaa {o}, x voittaa {x}");
        assert_eq!(counts.as_deref(), Some("10 20 30 0"));
    }

    #[test]
    fn without_marks_the_wins_of_x_must_come_first() {
        assert!(counts("rivi {m}: risti {x}, nolla {o}, tasan {d}").is_some());
        assert_eq!(counts("rivi {m}: risti {o}, nolla {x}, tasan {d}"), None);
    }

    #[test]
    fn counts_by_the_wrong_marks_are_read_as_printed() {
        let counts = counts("rivi {m}: x gagne {o}, o gagne {x}, nul {d}");
        assert_eq!(counts.as_deref(), Some("20 10 30 0"));
    }
}
