//! Reads nodes by a layout. Each board is one, with the id and the lists that stand around it.

use std::collections::HashSet;

use rustc_hash::FxHashMap;

use super::board::{Boards, Drawing};
use super::node::{Draft, Remark};
use super::tokens::{Cut, Kind, NUMBER, Shape, Token, follows, shapes, stands_at};
use super::{Output, Wording};

/// Nodes repeat a few lines over and over, so the meaning of this many is remembered.
const REMEMBERED_LINES: usize = 1000;

/// Where an id or a list stands: after this label, and before its board or behind it.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub label: Vec<Shape>,
    pub precedes: bool,
}

impl Place {
    pub fn new(label: &[Shape], precedes: bool) -> Self {
        let label = label.to_vec();
        Self { label, precedes }
    }
}

/// How a program prints a graph.
#[derive(Clone, Default)]
pub struct NodeLayout {
    /// The largest first.
    pub drawings: Vec<Drawing>,
    pub cut: Cut,
    /// Its label leaves out punctuation, which often marks the current node.
    pub id: Place,
    /// Where ids are names, the words that are none.
    pub other_words: Option<HashSet<Shape>>,
    /// What may stand between two links of a list, the longest first.
    pub separators: Vec<Vec<Shape>>,
    /// The links from other nodes, and those to other nodes.
    pub lists: [Vec<Place>; 2],
    /// Whether the lists keep to the line of their board.
    pub is_one_line: bool,
    /// The [`remark_label`] of each number that is no id, such as a depth.
    pub remarks: HashSet<Vec<Shape>>,
    /// Why a fault in the links may be ours.
    pub doubt: Option<&'static str>,
}

/// A run of values, by their places among the tokens.
type List = Vec<usize>;

/// The shapes before `at` that can label an id, the nearest first.
pub fn id_label(gap: &[Token], at: usize) -> impl Iterator<Item = Shape> {
    let before = gap[..at].iter().rev();
    let label = before.filter(|token| !matches!(token.kind, Kind::Mark | Kind::Arrow));
    label.map(|token| token.shape)
}

pub fn remark_label(gap: &[Token], at: usize) -> Vec<Shape> {
    shapes(&gap[at.saturating_sub(2)..at])
}

/// An id without the zeros that pad it.
pub fn unpadded<'a>(token: &Token<'a>) -> &'a str {
    let text = token.text;
    if !text.starts_with('0') || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text;
    }
    &text[text.len() - text.trim_start_matches('0').len().max(1)..]
}

/// Takes the words of one line of a node.
type KeepWords<'a> = &'a mut dyn FnMut(&mut Draft, usize, &str);

impl NodeLayout {
    pub fn has_lists(&self) -> bool {
        self.lists.iter().any(|places| !places.is_empty())
    }

    fn is_id(&self, gap: &[Token], at: usize) -> bool {
        let label = self.id.label.iter().rev().copied();
        (gap[at].is_number() || gap[at].is_word() && self.other_words.is_some())
            && id_label(gap, at).take(label.len()).eq(label)
    }

    /// The place of the gap's id, which is the one nearest to its board, and the gap's lists.
    pub fn values(&self, gap: &mut [Token]) -> (Option<usize>, Vec<List>) {
        let mut ids = (0..gap.len()).filter(|&at| self.is_id(gap, at));
        let ends_in_board = gap[gap.len() - 1].kind == Kind::Board;
        let id = match self.id.precedes {
            true => ids.next_back().filter(|_| ends_in_board),
            false => ids.next(),
        };
        if let Some(others) = &self.other_words {
            for token in gap.iter_mut() {
                if token.is_word() && !others.contains(&token.shape) {
                    token.shape = NUMBER;
                }
            }
        }
        // The 3 of `links to (3):` is a count.
        let is_count = |at: usize| match &gap[at - 1..] {
            [open, _, close, colon, ..] => [open.text, close.text, colon.text] == ["(", ")", ":"],
            _ => false,
        };
        let is_value = |at: usize| {
            gap.get(at).is_some_and(|token| token.shape == NUMBER)
                && Some(at) != id
                && !is_count(at)
        };
        // `12 nodes freed` does not go on with the list above it.
        let is_prose = |at: usize| {
            gap[at - 1].kind == Kind::Break && gap[at + 1].is_word() && !is_value(at + 1)
        };
        let next = |&at: &usize| {
            let separators = (self.separators.iter()).filter(|own| stands_at(gap, at + 1, own));
            let mut ends = separators.map(|between| at + 1 + between.len());
            ends.find(|&next| is_value(next) && !is_prose(next))
        };
        let mut lists: Vec<List> = Vec::new();
        let mut at = 0;
        while at < gap.len() {
            if is_value(at) {
                let list = Vec::from_iter(std::iter::successors(Some(at), next));
                at = list[list.len() - 1];
                lists.push(list);
            }
            at += 1;
        }
        (id, lists)
    }

    /// Which list a label that ends before `at` starts, and its place.
    fn labelled(&self, gap: &[Token], at: usize) -> Option<(usize, &Place)> {
        let mut best: Option<(usize, &Place)> = None;
        for (way, places) in self.lists.iter().enumerate() {
            for place in places {
                let board = if place.precedes { gap.len() - 1 } else { 0 };
                if follows(gap, at, &place.label)
                    && (!self.is_one_line || gap[at].line == gap[board].line)
                    && best.is_none_or(|(_, best)| best.label.len() <= place.label.len())
                {
                    best = Some((way, place));
                }
            }
        }
        best
    }

    /// Adds the nodes of `output`. False if there are more than `most`.
    pub(super) fn read(&self, output: &mut Output, most: usize, keep: KeepWords) -> bool {
        let text = output.text.clone();
        let boards = Boards::find(&text, &self.drawings);
        if boards.cells.len() > most {
            return false;
        }
        let mut reader = NodeReader {
            layout: self,
            output,
            nodes: [None, None],
            is_read: Vec::new(),
            words: String::new(),
        };
        for (board, gap) in boards.gaps(&text).enumerate() {
            reader.nodes[1] = (!gap.is_last).then(|| Draft {
                board,
                last_line: gap.last_line,
                ..Draft::default()
            });
            let mut tokens = gap.tokens(self.cut);
            let border = reader.read_values(&mut tokens);
            reader.read_remarks(&tokens, border, keep);
            if let Some(done) = reader.nodes[0].take() {
                reader.output.add(done);
            }
            reader.nodes.swap(0, 1);
        }
        output.contents.cells = boards.cells;
        true
    }
}

/// Shares out each gap between the two nodes that it parts.
struct NodeReader<'a> {
    layout: &'a NodeLayout,
    output: &'a mut Output,
    /// The node of the board before the gap, and that of the board behind it.
    nodes: [Option<Draft>; 2],
    /// Which tokens of the gap are an id or in a list.
    is_read: Vec<bool>,
    /// The other words of the present line, which may have begun before a board.
    words: String,
}

impl NodeReader<'_> {
    /// Reads the id and the lists, and says where the later node's tokens begin.
    fn read_values(&mut self, gap: &mut [Token]) -> usize {
        let (id, lists) = self.layout.values(gap);
        self.is_read.clear();
        self.is_read.resize(gap.len(), false);
        // The earlier node's last token and the later one's first.
        let mut last = 0;
        let mut first = gap.len() - 1;
        let mut take = |precedes: bool, from: usize, to: usize| match precedes {
            true => first = first.min(from),
            false => last = last.max(to),
        };
        let precedes = self.layout.id.precedes;
        if let (Some(at), Some(node)) = (id, &mut self.nodes[usize::from(precedes)]) {
            node.id = Some(self.output.id_of(unpadded(&gap[at])));
            self.is_read[at] = true;
            take(precedes, at, at);
        }
        for at in 1..gap.len() {
            let Some((way, place)) = self.layout.labelled(gap, at) else {
                continue;
            };
            let Some(node) = &mut self.nodes[usize::from(place.precedes)] else {
                continue;
            };
            if let Ok(found) = lists.binary_search_by_key(&at, |list| list[0]) {
                let list = &lists[found];
                let end = list[list.len() - 1];
                let names = list.iter().map(|&item| unpadded(&gap[item]));
                node.links[way].extend(names.map(|name| self.output.id_of(name)));
                self.is_read[at..=end].fill(true);
                take(place.precedes, at, end);
            } else if gap[at - 1].kind == Kind::Break {
                continue;
            } else {
                take(place.precedes, at - 1, at - 1);
            }
            node.is_labelled[way] = true;
        }
        if let Some(node) = &mut self.nodes[0] {
            node.last_line = node.last_line.max(gap[last].line);
        }
        if let Some(node) = &mut self.nodes[1] {
            node.line = gap[first].line;
        }
        match gap.partition_point(|token| token.line < gap[first].line) {
            line_start if line_start > last => line_start,
            _ => first.max(last + 1),
        }
    }

    /// Reads all else. The later node's tokens begin at `border`.
    fn read_remarks(&mut self, gap: &[Token], border: usize, keep: KeepWords) {
        for (at, token) in gap.iter().enumerate() {
            let is_loose = token.shape == NUMBER
                && !self.is_read[at]
                && !self.layout.remarks.contains(&remark_label(gap, at));
            let loose = is_loose.then(|| self.output.id_of(unpadded(token)));
            if is_loose && self.layout.is_id(gap, at) {
                self.output.strays.push((token.line, loose));
            }
            let Some(node) = &mut self.nodes[usize::from(at >= border)] else {
                continue;
            };
            if let Some(id) = loose {
                node.remarks.push((token.line, Remark::Loose(id)));
            }
            if !matches!(token.kind, Kind::Break | Kind::Board) {
                self.words += if self.is_read[at] { ";" } else { token.text };
                self.words.push(' ');
            }
            if token.kind == Kind::Break || at + 1 == border {
                keep(node, token.line, &self.words);
                self.words.clear();
            }
        }
    }
}

impl Output {
    /// False if there are more than `most` nodes.
    pub fn read_nodes(&mut self, layout: &NodeLayout, wording: &Wording, most: usize) -> bool {
        self.doubt = layout.doubt;
        self.is_probed = wording.is_learned;
        let mut meanings: FxHashMap<String, Vec<Remark>> = FxHashMap::default();
        layout.read(self, most, &mut |node, line, words| {
            if !meanings.contains_key(words) {
                if meanings.len() == REMEMBERED_LINES {
                    meanings.clear();
                }
                let statement = wording.read_line(words, false);
                let claims = statement.claims.into_iter().map(Remark::Claim);
                let unknown = statement.unknown.map(|words| Remark::Unknown(words.into()));
                meanings.insert(words.to_owned(), claims.chain(unknown).collect());
            }
            let remarks = meanings[words].iter().map(|remark| (line, remark.clone()));
            node.remarks.extend(remarks);
        })
    }
}
