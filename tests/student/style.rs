//! Seven ways to print the same graphs and evaluations.

use crate::Options;
use crate::board::{Board, Move};
use crate::graph::{Choice, Graph, Node};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Close to the handout, with no header line.
    Plain,
    /// Borders with blank squares, bracketed lists, newest node first, and a table of counts.
    Boxed,
    /// Prompts, echoed commands and boards, sentences, and nothing said of what is empty or zero.
    Chatty,
    /// One line a node, one move for each class, and counts from the mover's side.
    Terse,
    /// A table's row for each node, with addresses as ids, and counts in sentences of their own kind.
    Table,
    /// Polish, with letters as ids, and the id and the links beside the board.
    Polish,
    /// Indented JSON, with the board before the id.
    Json,
}

/// Differs from run to run, as an address does.
fn address(id: usize) -> String {
    format!("{:#x}", 0x5500_0000_0000 + 4096 * std::process::id() as usize + 96 * id)
}

fn letters(id: usize) -> String {
    let first = if id < 26 { String::new() } else { letters(id / 26 - 1) };
    format!("{first}{}", (b'A' + (id % 26) as u8) as char)
}

fn rows(board: &Board, empty: char, gap: &str) -> Vec<String> {
    let cell = |&cell: &u8| if cell == b'.' { empty } else { cell as char }.to_string();
    board
        .cells
        .chunks(board.size)
        .map(|row| row.iter().map(cell).collect::<Vec<_>>().join(gap))
        .collect()
}

fn ids(ids: &[usize], prefix: &str, gap: &str) -> String {
    ids.iter()
        .map(|id| format!("{prefix}{id}"))
        .collect::<Vec<_>>()
        .join(gap)
}

impl Style {
    pub fn named(name: &str) -> Self {
        match name {
            "plain" => Self::Plain,
            "boxed" => Self::Boxed,
            "chatty" => Self::Chatty,
            "terse" => Self::Terse,
            "table" => Self::Table,
            "polish" => Self::Polish,
            "json" => Self::Json,
            _ => panic!("unknown style {name}"),
        }
    }

    pub fn echo(self, out: &mut String, name: &str, arguments: &[&str]) {
        match self {
            Self::Chatty => *out += "Enter a command> ",
            Self::Boxed => *out += &format!("COMMAND: {name} {}\n", arguments.join(" ")),
            _ => {}
        }
    }

    pub fn refusal(self, out: &mut String, what: &str) {
        if self != Self::Terse {
            *out += &format!("ERROR: {what} is not allowed now\n");
        }
    }

    pub fn played(self, out: &mut String, board: &Board, result: Option<char>) {
        if self == Self::Chatty {
            *out += &format!("The board is now:\n{}\n", rows(board, '_', " ").join("\n"));
            *out += &result.map_or(format!("It is {}'s turn.\n", board.turn), |result| {
                self.result(result)
            });
        }
    }

    fn result(self, result: char) -> String {
        let capital = result.to_ascii_uppercase();
        match (self, result) {
            (Self::Boxed, 'd') => "Result: TIE\n".into(),
            (Self::Boxed, _) => format!("Winner: {capital}\n"),
            (Self::Chatty, 'd') => "The game is a draw.\n".into(),
            (Self::Chatty, _) => format!("Player {capital} has won!\n"),
            (Self::Polish, 'd') => "remis\n".into(),
            (Self::Polish, _) => format!("wygrywa {result}\n"),
            (_, 'd') => "draw\n".into(),
            _ => format!("{result} wins\n"),
        }
    }

    pub fn graph(self, out: &mut String, graph: &Graph, options: &Options) {
        let mut nodes: Vec<&Node> = graph.nodes().collect();
        if self == Self::Boxed {
            nodes.reverse();
            *out += &format!(
                "===== GRAPH ({} nodes, current is node {}) =====\n",
                nodes.len(),
                graph.current
            );
        }
        if self == Self::Table {
            *out += "ID | Board | Result | Links from | Links to\n";
        }
        for node in nodes {
            *out += &self.node(
                node,
                options,
                if node.id == graph.current {
                    " (current)"
                } else {
                    ""
                },
            );
        }
    }

    fn node(self, node: &Node, options: &Options, current: &str) -> String {
        let Node {
            id,
            board,
            from,
            to,
            ..
        } = node;
        let (from, to) = if options.has("swapped-links") { (to, from) } else { (from, to) };
        let swapped = |result| match result {
            'x' if options.has("swapped-winners") => 'o',
            'o' if options.has("swapped-winners") => 'x',
            other => other,
        };
        let named = |ids: &[usize], name: fn(usize) -> String, gap| Vec::from_iter(ids.iter().map(|&id| name(id))).join(gap);
        let result = node
            .result
            .map(swapped)
            .map(|result| self.result(result))
            .unwrap_or_default();
        match self {
            Self::Plain => {
                let (board, from, to) = (
                    rows(board, '.', " ").join("\n"),
                    ids(from, " ", ""),
                    ids(to, " ", ""),
                );
                format!(
                    "node {id}\n{board}\n{result}has links from: {from}\nhas links to: {to}\n\n"
                )
            }
            Self::Boxed => {
                let rule = format!("+{}\n", "---+".repeat(board.size));
                let rows = rows(board, ' ', " | ").into_iter();
                let board: String = rows
                    .map(|row| format!("| {} |\n{rule}", row.to_uppercase()))
                    .collect();
                let (from, to) = (ids(from, "#", ", "), ids(to, "#", ", "));
                format!(
                    "--- Node #{id}{current} ---\n{rule}{board}Children: [{to}]\nParents: [{from}]\n{result}"
                )
            }
            Self::Chatty => {
                let list = |label: &str, list: &[usize]| match list.len() {
                    0 => String::new(),
                    count => format!("  {label} {count} node(s): {}\n", ids(list, "", ", ")),
                };
                let board = rows(board, '_', " ").join("\n    ");
                let links = list("Reached from", from) + &list("Leads to", to);
                format!("State ID = {id}{current}\n    {board}\n{result}{links}")
            }
            Self::Table => {
                let (board, from, to) = (rows(board, '.', "").join("/"), named(from, address, ","), named(to, address, ","));
                format!("{} | {board} | {} | {from} | {to}\n", address(*id), result.trim())
            }
            Self::Polish => {
                let beside = [
                    format!("węzeł {} {}", letters(*id), result.trim()),
                    format!("rodzice: {}", named(from, letters, " ")),
                    format!("dzieci: {}", named(to, letters, " ")),
                ];
                let lines = rows(board, '·', " ").into_iter().zip(beside.into_iter().chain(std::iter::repeat(String::new())));
                lines.map(|(row, text)| format!("{row}   {text}\n")).collect::<String>() + "\n"
            }
            Self::Json => {
                let board = rows(board, ' ', "").join("\",\n    \"");
                let (from, to) = (ids(from, "\n    ", ","), ids(to, "\n    ", ","));
                format!(
                    "{{\n  \"board\": [\n    \"{board}\"\n  ],\n  \"id\": {id},\n  \"in\": [{from}\n  ],\n  \"out\": [{to}\n  ],\n  \"result\": {:?}\n}}\n",
                    result.trim()
                )
            }
            Self::Terse => {
                let (board, from, to) = (
                    rows(board, '-', "").join("/"),
                    ids(from, "", ","),
                    ids(to, "", ","),
                );
                format!("{id}: {board} {} <- {from} -> {to}\n", result.trim())
            }
        }
    }

    pub fn evaluation(self, out: &mut String, turn: char, choices: &[Choice]) {
        match self {
            Self::Boxed => *out += "MOVE         | X WINS | O WINS | TIES | UNKNOWN\n",
            Self::Chatty => *out += &format!("Player {turn} has {} choices.\n", choices.len()),
            _ => {}
        }
        for choice in choices
            .iter()
            .filter(|choice| !choice.repeats || self != Self::Terse)
        {
            *out += &self.choice(turn, choice);
        }
    }

    fn choice(self, turn: char, choice: &Choice) -> String {
        let Move { from, to } = choice.chosen;
        let written = |square: fn((usize, usize)) -> String, gap: &str| {
            from.into_iter()
                .chain([to])
                .map(square)
                .collect::<Vec<_>>()
                .join(gap)
        };
        let [x, o, draws, unknown] = choice.counts;
        match self {
            Self::Plain => {
                let chosen = written(|(row, col)| format!("({row},{col})"), "->");
                format!("{chosen}: {x} x wins, {o} o wins, {draws} draws, {unknown} unknown\n")
            }
            Self::Boxed => {
                let chosen = written(|(row, col)| format!("[{row}][{col}]"), " ");
                format!("{chosen:12} | {x:6} | {o:6} | {draws:4} | {unknown:7}\n")
            }
            Self::Chatty => {
                let chosen = written(|(row, col)| format!("row {row}, column {col}"), " to ");
                let mut text = format!(
                    "If {turn} plays {chosen}, there are {} outcomes:\n",
                    x + o + draws + unknown
                );
                let labels = ["Wins for X", "Wins for O", "Drawn games", "Not finished"];
                for (label, count) in labels
                    .iter()
                    .zip(choice.counts)
                    .filter(|(_, count)| *count > 0)
                {
                    text += &format!("  - {label}: {count}\n");
                }
                text
            }
            Self::Table => {
                let chosen = written(|(row, col)| format!("({row},{col})"), " to ");
                let ends = ["with x ahead", "with o ahead", "level", "out of sight"].iter().zip(choice.counts);
                let ends = ends.filter(|(_, count)| *count > 0).map(|(how, count)| match count {
                    1 => format!("one game ends {how}"),
                    _ => format!("{count} games end {how}"),
                });
                format!("After {chosen}, {}.\n", Vec::from_iter(ends).join("; "))
            }
            Self::Polish => {
                let chosen = written(|(row, col)| format!("wiersz {row} kolumna {col}"), " na ");
                format!("{chosen}: wygrane x {x}, wygrane o {o}, remisy {draws}, nieznane {unknown}\n")
            }
            Self::Json => {
                let chosen = written(|(row, col)| format!("[{row}, {col}]"), ", ");
                format!("{{\"move\": [{chosen}], \"x_wins\": {x}, \"o_wins\": {o}, \"draws\": {draws}, \"unknown\": {unknown}}}\n")
            }
            Self::Terse => {
                let (wins, losses) = if turn == 'x' { (x, o) } else { (o, x) };
                let chosen = written(|(row, col)| format!("{row} {col}"), " ");
                format!("{turn} {chosen} win={wins} lose={losses} tie={draws} ?={unknown}\n")
            }
        }
    }
}
