//! Drawing an input with `run --diagrams`, and reading an SVG back from its geometry.

use std::collections::BTreeMap;
use std::fs;

use roxmltree::{Document, Node};

use crate::common::{noughts, ran};

/// The first diagram of an input, and what the run printed.
pub struct Drawn {
    pub text: String,
    pub output: String,
    pub diagnostics: String,
}

pub fn draw(input: &str, style: &str) -> Drawn {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.txt"), input).unwrap();
    let ran = ran(noughts().current_dir(&folder).args([
        "run",
        "a.txt",
        "--out",
        "out",
        "--diagrams",
        style,
    ]));
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    let read = |name: &str| fs::read_to_string(folder.path().join("out").join(name));
    Drawn {
        text: read(&format!("a.1.{style}")).unwrap(),
        output: read("a.out").unwrap(),
        diagnostics: read("a.err").unwrap_or_default(),
    }
}

/// A node as a reader sees it.
#[derive(Debug)]
pub struct Card {
    /// Left, top, right and bottom.
    pub edges: [f64; 4],
    /// In row-major order, as `x`, `o` and `.`.
    pub board: String,
    pub result: Option<String>,
    pub current: bool,
    pub strikes: usize,
    /// The points of each arrow that leaves it, the last being the tip of its head.
    pub arrows: Vec<Vec<[f64; 2]>>,
}

impl Card {
    pub fn touches(&self, [x, y]: [f64; 2]) -> bool {
        let [left, top, right, bottom] = self.edges;
        (left..=right).contains(&x) && (top..=bottom).contains(&y)
    }
}

/// The cards of a graph on boards of the side `side`, by the id written on them.
pub fn cards(svg: &str, side: usize) -> BTreeMap<u64, Card> {
    let document = Document::parse(svg).unwrap();
    let card = |group: Node| {
        let text = |class| {
            of_class(group, class)
                .next()
                .and_then(|text| text.text().map(str::to_owned))
        };
        let frame = of_class(group, "card").next().unwrap();
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|name| numbers(frame, name)[0]);
        let arrow = |(link, head)| {
            let from_the_tip = [&numbers(head, "d")[..2], &numbers(link, "d")].concat();
            from_the_tip.as_chunks().0.iter().rev().copied().collect()
        };
        let card = Card {
            edges: [x, y, x + width, y + height],
            board: board(group, side),
            result: text("result"),
            current: has_class(group, "current"),
            strikes: of_class(group, "strike").count(),
            arrows: of_class(group, "link")
                .zip(of_class(group, "head"))
                .map(arrow)
                .collect(),
        };
        (text("id").unwrap().parse().unwrap(), card)
    };
    of_class(document.root(), "node").map(card).collect()
}

/// The marks between the lines of a square board, of a side of 2 or more.
pub fn board(group: Node, side: usize) -> String {
    // The first line runs from the left edge along the bottom of the top row.
    let first = numbers(of_class(group, "lines").next().unwrap(), "d");
    let cell = first[2] / side as f64;
    let (left, top) = (first[0], first[1] - cell);
    let mut cells = vec!['.'; side * side];
    let crosses = of_class(group, "x").map(|cross| ('x', numbers(cross, "d")));
    let noughts =
        of_class(group, "o").map(|ring| ('o', [numbers(ring, "cx"), numbers(ring, "cy")].concat()));
    for (mark, at) in crosses.chain(noughts) {
        cells[((at[1] - top) / cell) as usize * side + ((at[0] - left) / cell) as usize] = mark;
    }
    cells.into_iter().collect()
}

pub fn of_class<'a>(group: Node<'a, 'a>, class: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    group
        .descendants()
        .filter(move |&node| has_class(node, class))
}

fn has_class(node: Node, class: &str) -> bool {
    node.attribute("class")
        .is_some_and(|classes| classes.split(' ').any(|name| name == class))
}

pub fn numbers(node: Node, attribute: &str) -> Vec<f64> {
    let words = node
        .attribute(attribute)
        .unwrap()
        .split(|c: char| c == ' ' || c.is_alphabetic());
    words
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().unwrap())
        .collect()
}
