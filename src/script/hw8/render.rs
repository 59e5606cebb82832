//! The text of `print_graph` and `evaluate`.

use std::io::{self, Write};

use super::Failure;
use crate::budget::Probe;
use crate::game::{Bits, Grid, Side};
use crate::graph::{Evaluation, Graph, Slot, Storage, Work};

/// Text is handed on in pieces of about this size.
const PIECE: usize = 32 * 1024;

pub(super) fn graph<B: Bits, S: Storage<B>>(
    graph: &Graph<B, S>,
    work: &mut Work<B, impl Probe>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let (storage, rules, board) = (graph.storage(), work.rules, work.rules.board());
    let links_from = storage.links_from(work)?;
    // Each cell is followed by a space or a newline, so cell i is byte 2i.
    let empty_board = format!("{}\n", Grid::new(board.rows(), board.cols()));
    let mut links = Vec::new();
    let mut text = Vec::new();
    let (nodes, link_count, current) = (
        storage.len(),
        storage.link_count(),
        graph.id(graph.current()),
    );
    writeln!(
        text,
        "graph: nodes {nodes}, links {link_count}, current {current}\n"
    )?;
    for slot in storage.slots() {
        let node = storage.node(slot);
        text.extend(b"node ");
        push_number(&mut text, graph.id(slot));
        text.push(b'\n');

        let (origin, shown) = (text.len(), node.shown(rules));
        text.extend(empty_board.as_bytes());
        for side in [Side::First, Side::Second] {
            for cell in shown.marks_of(side).cells() {
                text[origin + 2 * cell] = side.mark() as u8;
            }
        }
        match node.outcome {
            Some(outcome) => writeln!(text, "{outcome}")?,
            None if rules.variant().tokens.is_some() => writeln!(text, "{} to move", node.turn)?,
            None => {}
        }
        work.probe.nodes(1);
        work.probe.cells(board.cells());

        let mut push_links = |label: &[u8], links: &mut Vec<Slot>| {
            work.probe.links(links.len());
            links.sort_unstable();
            text.extend(label);
            for slot in links.drain(..) {
                text.push(b' ');
                push_number(&mut text, graph.id(slot));
            }
            text.push(b'\n');
        };
        links_from(slot, &mut links);
        push_links(b"has links from: ", &mut links);
        links.extend(storage.links_to(slot));
        push_links(b"has links to: ", &mut links);
        text.push(b'\n');

        if text.len() >= PIECE {
            out.write_all(&text)?;
            text.clear();
            work.budget.check_time()?;
        }
    }
    Ok(out.write_all(&text)?)
}

fn push_number(text: &mut Vec<u8>, number: u64) {
    text.extend(itoa::Buffer::new().format(number).as_bytes());
}

pub(super) fn evaluation(evaluation: &Evaluation, out: &mut dyn Write) -> io::Result<()> {
    let mut text = Vec::new();
    match evaluation {
        Evaluation::Over(outcome) => writeln!(text, "evaluate: game over, {outcome}")?,
        Evaluation::Moves { turn, moves } => {
            writeln!(text, "evaluate: {turn} to move")?;
            for (played, [x, o, draw, unknown]) in moves {
                writeln!(
                    text,
                    "{played}: x wins {x}, o wins {o}, draw {draw}, unknown {unknown}"
                )?;
            }
        }
    }
    text.push(b'\n');
    out.write_all(&text)
}
