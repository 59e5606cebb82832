//! Many ways to print the handout's graph and its evaluation.

/// A board, its place in [`Layout::results`], and its links to other nodes.
pub type Node = (&'static str, Option<usize>, &'static [usize]);

/// The handout's graph.
pub const NODES: [Node; 10] = [
    ("xox.o.o.x", None, &[1, 2, 3]),
    ("xoxxo.o.x", None, &[4, 5]),
    ("xox.oxo.x", Some(0), &[]),
    ("xox.o.oxx", None, &[6, 7]),
    ("xoxxooo.x", None, &[8]),
    ("xoxxo.oox", Some(1), &[]),
    ("xoxoo.oxx", None, &[9]),
    ("xox.oooxx", None, &[8]),
    ("xoxxoooxx", Some(2), &[]),
    ("xoxooxoxx", Some(0), &[]),
];
/// The graph after `new_board 2`, whose boards have empty rows.
pub const FIRST_PLY: [Node; 5] = [
    ("....", None, &[1, 2, 3, 4]),
    ("x...", None, &[]),
    (".x..", None, &[]),
    ("..x.", None, &[]),
    ("...x", None, &[]),
];
const MOVES: [[usize; 5]; 3] = [[1, 0, 0, 1, 1], [1, 2, 1, 0, 0], [2, 1, 1, 0, 1]];

/// Templates for each part of an output.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub node: &'static str,
    /// The top, a row's start, the gap between squares, a row's end, what parts rows, and the bottom.
    pub board: [&'static str; 6],
    pub empty: char,
    /// For x, o, a draw and an unfinished game.
    pub results: [&'static str; 4],
    /// An id, the gap between ids, and an empty list.
    pub list: [&'static str; 3],
    pub heading: &'static str,
    pub choice: &'static str,
}

pub const PLAIN: Layout = Layout {
    node: "node {id}\n{board}\n{result}has links from: {from}\nhas links to: {to}\n\n",
    board: ["", "", " ", "", "\n", ""],
    empty: '.',
    results: ["x wins\n", "o wins\n", "draw\n", ""],
    list: ["{id}", " ", ""],
    heading: "",
    choice: "({r},{c}): x wins {x}, o wins {o}, draw {d}, unknown 0\n",
};

impl Layout {
    pub fn graph(&self, nodes: &[Node]) -> String {
        let list = |ids: &[usize]| match ids {
            [] => self.list[2].to_owned(),
            _ => ids
                .iter()
                .map(|id| self.list[0].replace("{id}", &id.to_string()))
                .collect::<Vec<_>>()
                .join(self.list[1]),
        };
        let node = |(id, &(cells, result, to)): (usize, &Node)| {
            let from: Vec<usize> = (0..nodes.len())
                .filter(|&other| nodes[other].2.contains(&id))
                .collect();
            (self
                .node
                .replace("{id}", &id.to_string())
                .replace("{board}", &self.board(cells)))
            .replace("{result}", self.results[result.unwrap_or(3)])
            .replace("{from}", &list(&from))
            .replace("{to}", &list(to))
            .replace("{#from}", &from.len().to_string())
            .replace("{#to}", &to.len().to_string())
        };
        nodes.iter().enumerate().map(node).collect()
    }

    fn board(&self, cells: &str) -> String {
        let [top, start, gap, end, between, bottom] = self.board;
        let cells: Vec<String> = cells
            .chars()
            .map(|cell| if cell == '.' { self.empty } else { cell }.to_string())
            .collect();
        let row = |(number, row): (usize, &[String])| {
            format!(
                "{}{}{end}",
                start.replace("{r}", &number.to_string()),
                row.join(gap)
            )
        };
        format!(
            "{top}{}{bottom}",
            cells
                .chunks(cells.len().isqrt())
                .enumerate()
                .map(row)
                .collect::<Vec<_>>()
                .join(between)
        )
    }

    pub fn handout(&self) -> String {
        let choice = |&[r, c, x, o, d]: &[usize; 5]| {
            let fields = [
                ("{r}", r),
                ("{c}", c),
                ("{x}", x),
                ("{o}", o),
                ("{d}", d),
                ("{sum}", x + o + d),
            ];
            fields
                .iter()
                .fold(self.choice.to_owned(), |text, (field, value)| {
                    text.replace(field, &value.to_string())
                })
        };
        self.graph(&NODES) + self.heading + &MOVES.iter().map(choice).collect::<String>()
    }
}

pub fn layouts() -> Vec<Layout> {
    let nodes = [
        "Node #{id}\n{board}\n{result}Links From: {from}\nLinks To: {to}\n",
        "NODE ID: {id}\nBoard:\n{board}\n{result}depth: 2\nparents: {from}\nchildren: {to}\n--------------------\n",
        "[{id}]\n{board}\n{result}from: {from}\nto: {to}\n",
        "{id}\n{board}\n{result}has links from: {from}\nhas links to: {to}\n",
        "{id}:\n\n{board}\n\n  in: {from}\n  out: {to}\n{result}\n",
        "*** Node {id} ***\nlinks_to={to}\nlinks_from={from}\n{board}\n{result}\n",
        "Node {id}: {result}\n{board}\nlinks from ({#from}): {from}\nlinks to ({#to}): {to}\n",
        "state {id}\n{board}\n{result}{#from} parents: {from}\n{#to} children: {to}\n",
        "node {id}\n{board}\n{result}has links from:\n  {from}\nhas links to:\n  {to}\n",
        "id={id}\n{board}\n{result}predecessors: {from} | successors: {to}\n",
        "Node {id}\n{board}\n{result}Node {id} has links from: {from}\nNode {id} has links to: {to}\n",
        "Node {id}\n{board}\n{result}Nodes that point to this node: {from}\nNodes that follow this node: {to}\n",
        "\x1b[1mNode {id}\x1b[0m\r\n{board}\r\n{result}<- {from}\r\n-> {to}\r\n",
        "{id}  {board}\n{result}incoming edges: {from}\noutgoing edges: {to}\n",
        "Game State #{id}\n{board}\n{result}This node has {#from} link(s) from: {from}\nThis node has {#to} link(s) to: {to}\n",
        "==> The node id is {id}\ncontents:\n{board}\n{result}<-- from {from}\n--> to {to}\n\n",
        "Board {id}:\n{board}\n{result}Comes from: {from}\nGoes to: {to}\n",
    ];
    let boards = [
        (["", "", "", "", "\n", ""], '-'),
        (["", "\t", "\t", "", "\n", ""], '_'),
        (["", "", " ", " ", "\n", ""], ' '),
        (["", "", " ", "", "\n", ""], '*'),
        (["", " ", " | ", " ", "\n---+---+---\n", ""], ' '),
        (["", "", "|", "", "\n-----\n", ""], ' '),
        (["", "", "|", "", "\n-+-+-\n", ""], '-'),
        (["-------\n", "|", "|", "|", "\n", "\n-------"], ' '),
        (["---\n", "", "", "", "\n", "\n---"], '-'),
        (["+-------+\n", "| ", " ", " |", "\n", "\n+-------+"], '.'),
        (
            ["┌─┬─┬─┐\n", "│", "│", "│", "\n├─┼─┼─┤\n", "\n└─┴─┴─┘"],
            ' ',
        ),
        (["", "[", "][", "]", "\n", ""], ' '),
        (["  0 1 2\n", "{r} ", " ", "", "\n", ""], '.'),
        (["", "{r} | ", " | ", " |", "\n", ""], ' '),
        (["board: ", "", "", "", "/", ""], '.'),
        (["[", "[", ", ", "]", ", ", "]"], '_'),
    ];
    let results = [
        ["X WINS!\n", "O WINS!\n", "DRAW!\n", ""],
        [
            "Player X has won\n",
            "Player O has won\n",
            "It's a tie.\n",
            "Game in progress\n",
        ],
        [
            "winner: x\n",
            "winner: o\n",
            "winner: none (draw)\n",
            "winner: none\n",
        ],
        [
            "Result: x_wins\n",
            "Result: o_wins\n",
            "Result: cat's game\n",
            "Result: -\n",
        ],
        [
            "The winner is X.\n",
            "The winner is O.\n",
            "No one wins.\n",
            "The game is not over.\n",
        ],
        [
            "Game over: won by x\n",
            "Game over: won by o\n",
            "Game over: stalemate\n",
            "status: not finished\n",
        ],
    ];
    let lists = [
        ["{id}", ", ", "none"],
        ["#{id}", " ", "(none)"],
        ["node {id}", ", ", "-"],
        ["[{id}]", "", "[]"],
    ];
    let choices = [
        ("", "place x {r} {c}: {x} x wins, {o} o wins, {d} draws\n"),
        (
            "Evaluating 3 moves for x:\n",
            "  Move ({r}, {c}) -> X: {x}  O: {o}  Draw: {d}  Unknown: 0\n",
        ),
        (
            "",
            "If x plays at ({r},{c}) there are {sum} terminal states: {x} where x wins, {o} where o wins and {d} draws.\n",
        ),
        (
            "",
            "Option 1: row {r} col {c}\n\tx wins: {x}\n\to wins: {o}\n\tties: {d}\n\ttotal: {sum}\n\n",
        ),
        ("", "{r},{c} xWins={x} oWins={o} draws={d} unknown=0\n"),
        (
            "",
            "x at [{r},{c}]: wins {x} (50%), losses {o} (12.5%), draws {d}\n",
        ),
        (
            "",
            "1. ({r}, {c}) has {sum} endings.\n  {x} end with 'x' winning\n  {d} end in a draw\n  o wins in {o}\n",
        ),
        (
            "",
            "Summary for ({r},{c})\n\nx wins {x}\n\no wins {o}\n\ndraws {d}\n\n",
        ),
        ("", "({r},{c}) W/L/D: {x}/{o}/{d}\n"),
        (
            "row col  x  o  draw  unknown\n-------\n",
            "{r}   {c}  {x}  {o}  {d}  0\n",
        ),
        (
            "move\tx wins\to wins\tdraws\ttotal\n",
            "({r},{c})\t{x}\t{o}\t{d}\t{sum}\n",
        ),
        (
            "",
            "({r},{c}) leads to node 4\nx o x\n. o .\no . x\n{x} wins for x, {o} wins for o, {d} drawn\nBest so far: (1,2)\n",
        ),
        (
            "",
            "i={r} j={c} : x wins in {x} paths; o wins in {o} paths; draw in {d} paths; 0 unknown outcomes\n",
        ),
        ("", "x wins {x} o wins {o} draws {d} after ({r},{c})\n"),
    ];
    (nodes.map(|node| Layout { node, ..PLAIN }).into_iter())
        .chain(boards.map(|(board, empty)| Layout {
            board,
            empty,
            ..PLAIN
        }))
        .chain(results.map(|results| Layout { results, ..PLAIN }))
        .chain(lists.map(|list| Layout { list, ..PLAIN }))
        .chain(choices.map(|(heading, choice)| Layout {
            heading,
            choice,
            ..PLAIN
        }))
        .collect()
}
