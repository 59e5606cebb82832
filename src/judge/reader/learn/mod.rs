//! Works out a layout from output whose graphs are known.
//!
//! The ids are the values with which some lists name parents and others children. Each guess is scored
//! by how many links it gets right, so a program with a fault still has its layout found.

mod finish;
mod ids;
mod lists;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::board::Boards;
use super::known::Known;
use super::layout::{NodeLayout, Place};
use super::tokens::{Cut, Token};
use super::{Node, Output, ResultExample, Unclear, Wording};

/// How many boards are learned from, and how many guesses of each kind are scored.
const MOST_BOARDS: usize = 120;
const MOST_GUESSES: usize = 8;
const FEW_BOARDS: usize = 30;

/// The first boards of an output, and the tokens around them.
struct Excerpt<'a> {
    known: &'a Known,
    gaps: Vec<Vec<Token<'a>>>,
    /// Each board's position in `known`.
    positions: Vec<Option<usize>>,
    sides: Vec<usize>,
}

/// A list, taken as that of the board before it or of the one behind it.
struct SeenList {
    gap: usize,
    /// Its tokens in that gap.
    items: RangeInclusive<usize>,
    board: usize,
    /// In lines, from the board's first.
    distance: usize,
    /// For each way: the most links that the board has, the items that are such links, and how many are not.
    most: [usize; 2],
    right: [Vec<usize>; 2],
    wrong: [usize; 2],
}

/// Where the two lists stand, which seen lists they take, and how many of those links are right.
#[derive(Default)]
struct Lists {
    places: [Vec<Place>; 2],
    taken: [Vec<usize>; 2],
    right: usize,
    wrong: usize,
    bonus: usize,
}

/// An excerpt as one layout reads it.
struct Fit<'a> {
    /// Its own lists are not filled in yet.
    layout: NodeLayout,
    /// In these a name has the shape of a number.
    gaps: Vec<Vec<Token<'a>>>,
    /// The place of each gap's id.
    ids: Vec<Option<usize>>,
    seen: Vec<SeenList>,
    lists: Lists,
    /// How many known boards have an id.
    nodes: usize,
}

/// The layout of `text`, if it shows any node of `known`.
pub fn layout(text: &str, known: &Known, wording: &Wording) -> Result<Option<NodeLayout>, Unclear> {
    let mut drawings = Vec::new();
    known.boards.learn_drawings(text, &mut drawings);
    let boards = Boards::find(text, &drawings);
    let gaps = Vec::from_iter(boards.gaps(text).take(MOST_BOARDS + 1));
    let first_boards = || boards.cells.iter().take(MOST_BOARDS);
    let best_fit = |cut| {
        let sample = Excerpt {
            known,
            sides: first_boards().map(|cells| cells.len().isqrt()).collect(),
            gaps: gaps.iter().map(|gap| gap.tokens(cut)).collect(),
            positions: first_boards().map(|cells| known.position(cells)).collect(),
        };
        // In a few boards, lists whose separator is not known yet are too short to tell the ids by.
        let fit = |layout| match sample.positions.len() <= FEW_BOARDS {
            true => sample.with_separators(sample.fit(layout)),
            false => sample.fit(layout),
        };
        let guesses = sample.id_guesses(&drawings, cut).into_iter();
        let best = guesses.map(fit).min_by_key(|fit| Reverse(fit.score()))?;
        Some(sample.with_separators(best))
    };
    let cuts = [Cut::Names, Cut::Columns, Cut::Paths, Cut::Words].into_iter();
    let best = cuts
        .filter_map(best_fit)
        .min_by_key(|fit| Reverse(fit.score()));
    // Any words could be names, so only links can show that they are.
    let best = best.filter(|fit| fit.lists.right > 0 || fit.layout.other_words.is_none());
    best.map(|fit| fit.finish(wording)).transpose()
}

/// The words of the first few hundred nodes of `text`, for a [`Wording`] to learn from.
pub fn words_of_nodes(text: &str, layout: &NodeLayout, known: &Known) -> Vec<ResultExample> {
    let mut output = Output::new(text[..text.floor_char_boundary(50_000)].into());
    let mut lines: HashMap<usize, Vec<String>> = HashMap::new();
    layout.read(&mut output, usize::MAX, &mut |node, _, words| {
        lines.entry(node.board).or_default().push(words.to_owned());
    });
    let example = |node: &Node| {
        let (outcome, turn) = known.states[known.position(output.cells(node))?];
        let lines = lines.remove(&node.board)?;
        Some(ResultExample {
            outcome,
            turn,
            lines,
        })
    };
    output.nodes.iter().filter_map(example).collect()
}

impl SeenList {
    /// Its gap, and its first token there.
    fn start(&self) -> (usize, usize) {
        (self.gap, *self.items.start())
    }
}

impl Lists {
    fn gain(&self) -> isize {
        (self.right + self.bonus) as isize - self.wrong as isize
    }

    fn kinds(&self) -> usize {
        self.places.iter().filter(|own| !own.is_empty()).count()
    }
}

impl Fit<'_> {
    /// A board that is only echoed brings fewer links than a node costs. Of two that fit alike, the one
    /// with both lists and fewer labels is the likelier.
    fn score(&self) -> (Option<isize>, usize, Reverse<usize>) {
        let lists = &self.lists;
        let gain = (lists.right > 0).then(|| lists.gain() - self.nodes as isize);
        let labels = lists.places.iter().map(Vec::len).sum();
        (gain, lists.kinds(), Reverse(labels))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::game::Side;
    use crate::judge::reader::{FROM, RightGraph, TO, Words};
    use crate::script::hw8::{Command, Session, Settings};

    const BOARDS: [&str; 5] = [". .\n. .", "x .\n. .", ". x\n. .", ". .\nx .", ". .\n. x"];

    /// Prints the first ply on 2x2 by `template`, and gives the root's id, its children and the
    /// last node's parents as they are read.
    fn read(template: &str, ids: [&str; 5], separator: &str) -> String {
        let node = |at: usize| {
            let (from, to) = match at {
                0 => ("", ids[1..].join(separator)),
                _ => (ids[0], String::new()),
            };
            let text = template
                .replace("{id}", ids[at])
                .replace("{board}", BOARDS[at]);
            text.replace("{from}", from).replace("{to}", &to)
        };
        let text = String::from_iter((0..5).map(node));
        let mut session = Session::new(Settings::default(), Budget::new(1 << 24));
        for command in [Command::NewBoard(2), Command::CreateGraph(1)] {
            assert!(session.execute(&command, &mut std::io::sink()).is_ok());
        }
        let graph = RightGraph::new(session.snapshot(usize::MAX).unwrap(), 0);
        let wording = Wording::new(&Words::default(), Side::First);
        let layout = layout(&text, &Known::new(&[&graph]), &wording)
            .unwrap()
            .unwrap();
        let mut output = Output::new(text.into());
        assert!(output.read_nodes(&layout, &wording, 5));
        let [root, .., last] = &output.nodes[..] else {
            panic!("{output:?}")
        };
        let named = [&[root.id], output.links(root, TO), output.links(last, FROM)].concat();
        Vec::from_iter(named.into_iter().map(|id| output.name(id))).join(" ")
    }

    const PLAIN: &str = "node {id}\n{board}\nfrom: {from}\nto: {to}\n";
    const NUMBERS: [&str; 5] = ["10", "11", "12", "13", "14"];
    const AS_READ: &str = "10 11 12 13 14 10";

    #[test]
    fn the_id_and_the_lists_stand_on_either_side_of_the_board() {
        assert_eq!(read(PLAIN, NUMBERS, " "), AS_READ);
        assert_eq!(
            read("to: {to}\nfrom: {from}\n{board}\nid {id}\n", NUMBERS, " "),
            AS_READ
        );
    }

    #[test]
    fn an_id_may_be_a_name_or_a_padded_number() {
        assert_eq!(read(PLAIN, ["A", "B", "C", "D", "E"], " "), "A B C D E A");
        assert_eq!(
            read(PLAIN, ["000", "011", "012", "013", "014"], " "),
            "0 11 12 13 14 0"
        );
    }

    #[test]
    fn what_stands_between_two_links_is_learned() {
        assert_eq!(read(PLAIN, NUMBERS, " and node "), AS_READ);
        assert_eq!(read(PLAIN, NUMBERS, ",\n"), AS_READ);
    }

    #[test]
    fn a_count_in_a_label_and_a_remark_are_no_links() {
        assert_eq!(
            read(
                "node {id}\n{board}\ndepth 11\nfrom (12): {from}\nto (13): {to}\n",
                NUMBERS,
                " "
            ),
            AS_READ
        );
    }
}
