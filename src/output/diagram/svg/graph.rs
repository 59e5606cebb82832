//! A graph: a card for each node, a label for each row, and the arrows.

use super::board::board;
use super::{at, page, text, text_width};
use crate::engine::graph::SnapshotNode;
use crate::output::Point;
use crate::output::diagram::excerpt::Excerpt;
use crate::output::diagram::layout::{Layout, Size};
use crate::output::units::counted;

/// The width of the column of row labels.
const LABELS: f64 = 76.0;
/// The height of the strip of a card that holds its id and result.
const HEADER: f64 = 18.0;
const PADDING: f64 = 6.0;
const ARROWHEAD: f64 = 7.0;
/// The height of the dots under a node whose successors were cut.
const DOTS: f64 = 20.0;

pub fn graph(excerpt: &Excerpt) -> String {
    let card = Card::fitting(excerpt);
    let layout = Layout::of(excerpt, card.size);
    let mut body = row_labels(excerpt, &layout, card.size.height);
    body += &format!("<g transform=\"translate({LABELS} 0)\">\n");
    for (place, (node, &corner)) in excerpt.nodes.iter().zip(&layout.corners).enumerate() {
        let current = if place == 0 { " current" } else { "" };
        let result = node
            .outcome
            .map(|outcome| format!(" {}", outcome.words().replace(' ', "-")));
        body += &format!(
            "<g id=\"node-{}\" class=\"node{current}{}\">\n",
            node.id,
            result.unwrap_or_default()
        );
        body += &tooltip(excerpt, place);
        body += &card.draw(excerpt, node, corner);
        // Arrows belong to the node they leave, so that pointing at it can light them up.
        for (&link, pieces) in excerpt.links.iter().zip(&layout.arrows) {
            if link.0 == place {
                body += &arrow(pieces, excerpt.leads_back(link));
            }
        }
        body += "</g>\n";
    }
    body += "</g>\n";

    let mut notes = Vec::from_iter(excerpt.cut_label().map(|label| ("cut", label)));
    if excerpt.links.iter().any(|&link| excerpt.leads_back(link)) {
        notes.push((
            "note back",
            "dashed arrows lead back up, to a position nearer the current one".into(),
        ));
    }
    let size = Size {
        width: LABELS + layout.size.width,
        height: layout.size.height + if excerpt.is_cut() { DOTS } else { 0.0 },
    };
    page(&excerpt.title(), &notes, &body, size)
}

fn tooltip(excerpt: &Excerpt, place: usize) -> String {
    let (mut from, mut to) = (String::new(), String::new());
    for &(source, target) in &excerpt.links {
        if source == place {
            to += &format!(" {}", excerpt.nodes[target].id);
        } else if target == place {
            from += &format!(" {}", excerpt.nodes[source].id);
        }
    }
    format!(
        "<title>node {}\nfrom:{from}\nto:{to}</title>\n",
        excerpt.nodes[place].id
    )
}

/// How far each row is from the current node, and whose turn it is there.
fn row_labels(excerpt: &Excerpt, layout: &Layout, height: f64) -> String {
    let mut svg = String::new();
    let mut first = 0;
    for row in excerpt.rows() {
        let (_, top) = layout.corners[first];
        let y = top + height / 2.0;
        let distance = match row[0].distance {
            0 => "current".into(),
            moves => counted(moves, "move"),
        };
        svg += &text("row", (0.0, y), &distance);
        if let Some(open) = row.iter().find(|node| node.outcome.is_none()) {
            svg += &text("small", (0.0, y + 14.0), &format!("{} to move", open.turn));
        }
        first += row.len();
    }
    svg
}

/// The measures that all the nodes of a picture share.
struct Card {
    size: Size,
    cell: f64,
}

impl Card {
    fn fitting(excerpt: &Excerpt) -> Self {
        let side = excerpt.nodes.first().map_or(1, |node| node.grid.rows());
        let cell = match side {
            ..=3 => 18.0,
            4..=5 => 15.0,
            6..=10 => 12.0,
            _ => 9.0,
        };
        let header = |node: &&SnapshotNode| {
            text_width(&node.id.to_string())
                + node
                    .outcome
                    .map_or(0.0, |outcome| text_width(outcome.words()) + 2.0)
        };
        let board = side as f64 * cell;
        let inner = excerpt.nodes.iter().map(header).fold(board, f64::max);
        let size = Size {
            width: (inner / 2.0).ceil() * 2.0 + 2.0 * PADDING,
            height: HEADER + board + PADDING,
        };
        Self { size, cell }
    }

    fn draw(&self, excerpt: &Excerpt, node: &SnapshotNode, (x, y): Point) -> String {
        let Size { width, height } = self.size;
        let mut svg = format!(
            "<rect class=\"card\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"5\"/>\n"
        );
        let baseline = y + HEADER - 5.0;
        svg += &text("id", (x + PADDING, baseline), &node.id.to_string());
        if let Some(outcome) = node.outcome {
            svg += &text("result", (x + width - PADDING, baseline), outcome.words());
        }
        let left = x + (width - node.grid.cols() as f64 * self.cell) / 2.0;
        svg += &board(&excerpt.figure(node), (left, y + HEADER), self.cell);
        if excerpt.goes_on(node) {
            let start = at((x + width / 2.0, y + height + 7.0));
            svg += &format!("<path class=\"more\" d=\"M{start}v13\"/>\n");
        }
        svg
    }
}

/// A curve through each gap between rows, straight past each row between, and a head at the end.
/// The line is drawn from the head, so that the dashes of arrows that join fall on each other.
fn arrow(pieces: &[[Point; 2]], back: bool) -> String {
    let Some(&[_, tip]) = pieces.last() else {
        return String::new();
    };
    let (kind, head) = if back {
        (" back", -ARROWHEAD)
    } else {
        ("", ARROWHEAD)
    };
    let mut path = String::new();
    for &[(x0, y0), (x1, end)] in pieces.iter().rev() {
        let (command, y1) = match path.is_empty() {
            true => ('M', end - head),
            false => ('L', end),
        };
        let bend = 0.4 * (y1 - y0);
        let curve = [(x1, y1 - bend), (x0, y0 + bend), (x0, y0)].map(at);
        path += &format!("{command}{}C{}", at((x1, y1)), curve.join(" "));
    }
    format!(
        "<path class=\"link{kind}\" d=\"{path}\"/>\n<path class=\"head{kind}\" d=\"M{}l-3 {}h6z\"/>\n",
        at(tip),
        -head,
    )
}
