//! HW8 commands, on a graph of ordered maps.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use num_bigint::BigUint;

use super::{Game, Position};

#[derive(Clone, Copy, Debug)]
pub enum Command {
    NewBoard(i64),
    Play(char, Option<(i64, i64)>, (i64, i64)),
    CreateGraph(i64),
    PrintGraph,
    Evaluate,
    Merge,
    Tokens(i64),
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewBoard(n) => write!(f, "new_board {n}"),
            Self::Play(mark, None, (i, j)) => write!(f, "place {mark} {i} {j}"),
            Self::Play(mark, Some((a, b)), (i, j)) => write!(f, "move {mark} {a} {b} {i} {j}"),
            Self::CreateGraph(d) => write!(f, "create_graph {d}"),
            Self::PrintGraph => write!(f, "print_graph"),
            Self::Evaluate => write!(f, "evaluate"),
            Self::Merge => write!(f, "merge_rotations_and_flips"),
            Self::Tokens(m) => write!(f, "maximum_tokens {m}"),
        }
    }
}

#[derive(Default)]
struct Graph {
    nodes: BTreeMap<u64, (Position, BTreeSet<u64>)>,
    ids: BTreeMap<Position, u64>,
    next_id: u64,
    current: u64,
    depth: i64,
}

#[derive(Default)]
pub struct Script {
    pub game: Game,
    pub position: Option<Position>,
    pub count_paths: bool,
    token_has_moved: bool,
    graph: Option<Graph>,
}

type Tally = [BigUint; 4];

impl Script {
    /// What the command prints, or `None` if it is refused.
    pub fn run(&mut self, command: Command) -> Option<String> {
        match command {
            Command::NewBoard(n) => {
                let n = (1..=32).contains(&n).then_some(n as usize)?;
                self.game.set_board(n, n, n);
                (self.position, self.graph, self.token_has_moved) =
                    (Some(Position::empty(n, n)), None, false);
            }
            Command::Play(mark, from, to) => {
                let position = self.position.as_ref()?;
                (self.game.result(position).is_none() && mark == position.turn).then_some(())?;
                let signed = |(i, j): (usize, usize)| (i as i64, j as i64);
                let mut moves = self.game.moves(position).into_iter();
                self.position = Some(
                    moves
                        .find(|m| m.from.map(signed) == from && signed(m.to) == to)?
                        .result,
                );
                self.token_has_moved |= from.is_some();
                self.update();
            }
            Command::CreateGraph(depth) => {
                (self.position.is_some() && depth >= 0).then_some(())?;
                self.graph = Some(Graph {
                    depth,
                    ..Graph::default()
                });
                self.update();
            }
            Command::PrintGraph => return Some(self.print(self.graph.as_ref()?)),
            Command::Evaluate => return Some(self.evaluate(self.graph.as_ref()?)),
            Command::Merge if self.game.merged => {}
            Command::Merge => {
                self.game.merged = true;
                self.rebuild();
            }
            Command::Tokens(m) if self.game.tokens.is_some_and(|old| old as i64 == m) => {}
            Command::Tokens(m) => {
                (m >= 1 && self.may_limit(m as usize)).then_some(())?;
                self.game.tokens = Some(m as usize);
                self.rebuild();
            }
        }
        Some(String::new())
    }

    fn may_limit(&self, tokens: usize) -> bool {
        let Some(position) = &self.position else {
            return true;
        };
        let blocked = self
            .game
            .result(position)
            .is_some_and(|result| result != "draw")
            && !self.game.has_line(position, position.waiting());
        ['x', 'o']
            .iter()
            .all(|&mark| position.holding(mark).len() <= tokens)
            && !self.token_has_moved
            && !blocked
    }

    fn rebuild(&mut self) {
        if let Some(graph) = &self.graph {
            self.run(Command::CreateGraph(graph.depth));
        }
    }

    fn update(&mut self) {
        let (Some(graph), Some(position), game) = (&mut self.graph, &self.position, &self.game)
        else {
            return;
        };
        graph.current = graph.find_or_add(game, position);
        graph.nodes.get_mut(&graph.current).unwrap().0 = position.clone();
        let mut layer = BTreeSet::from([graph.current]);
        let mut seen = layer.clone();
        let mut distance = 0;
        while !layer.is_empty() {
            let mut next = BTreeSet::new();
            for id in layer {
                let (position, mut links) = graph.nodes[&id].clone();
                if distance < graph.depth && links.is_empty() && game.result(&position).is_none() {
                    for played in game.moves(&position) {
                        links.insert(graph.find_or_add(game, &played.result));
                    }
                }
                next.extend(links.iter().filter(|&&target| seen.insert(target)));
                graph.nodes.insert(id, (position, links));
            }
            layer = next;
            distance += 1;
        }
        graph.nodes.retain(|id, _| seen.contains(id));
        graph.ids.retain(|_, id| seen.contains(id));
    }

    fn print(&self, graph: &Graph) -> String {
        let mut sources: BTreeMap<u64, BTreeSet<u64>> = BTreeMap::new();
        for (&id, (_, links)) in &graph.nodes {
            for &target in links {
                sources.entry(target).or_default().insert(id);
            }
        }
        let links: usize = sources.values().map(BTreeSet::len).sum();
        let list = |ids: &BTreeSet<u64>| ids.iter().map(|id| format!(" {id}")).collect::<String>();
        let mut text = format!(
            "graph: nodes {}, links {links}, current {}\n\n",
            graph.nodes.len(),
            graph.current
        );
        for (id, (position, links)) in &graph.nodes {
            writeln!(text, "node {id}").unwrap();
            for row in &position.board {
                text.extend(row.iter().flat_map(|&mark| [mark, ' ']));
                text.pop();
                text.push('\n');
            }
            let turn = self
                .game
                .tokens
                .map(|_| format!("{} to move", position.turn));
            if let Some(status) = self.game.result(position).or(turn) {
                writeln!(text, "{status}").unwrap();
            }
            let from = list(&sources.remove(id).unwrap_or_default());
            writeln!(
                text,
                "has links from: {from}\nhas links to: {}\n",
                list(links)
            )
            .unwrap();
        }
        text
    }

    fn evaluate(&self, graph: &Graph) -> String {
        let position = self.position.as_ref().unwrap();
        if let Some(result) = self.game.result(position) {
            return format!("evaluate: game over, {result}\n\n");
        }
        let mut text = format!("evaluate: {} to move\n", position.turn);
        let mut known = BTreeMap::new();
        for played in self.game.moves(position) {
            let [x, o, draw, unknown] = match graph.ids.get(&self.game.class(&played.result)) {
                None => one_in(3),
                Some(&id) if self.count_paths => self.paths(graph, id, graph.depth - 1, &mut known),
                Some(&id) => self.states(graph, id),
            };
            writeln!(
                text,
                "{}: x wins {x}, o wins {o}, draw {draw}, unknown {unknown}",
                played.name()
            )
            .unwrap();
        }
        text + "\n"
    }

    fn ending(&self, position: &Position) -> Tally {
        let result = self.game.result(position).unwrap_or_default();
        one_in(
            ["x wins", "o wins", "draw"]
                .iter()
                .position(|&name| name == result)
                .unwrap_or(3),
        )
    }

    fn states(&self, graph: &Graph, start: u64) -> Tally {
        let (mut seen, mut waiting, mut leaves) =
            (BTreeSet::from([start]), vec![start], Vec::new());
        while let Some(id) = waiting.pop() {
            let (position, links) = &graph.nodes[&id];
            if links.is_empty() {
                leaves.push(self.ending(position));
            }
            waiting.extend(links.iter().filter(|&&target| seen.insert(target)));
        }
        sum(leaves)
    }

    fn paths(
        &self,
        graph: &Graph,
        id: u64,
        left: i64,
        known: &mut BTreeMap<(u64, i64), Tally>,
    ) -> Tally {
        let (position, links) = &graph.nodes[&id];
        if left == 0 || links.is_empty() {
            return self.ending(position);
        }
        if !known.contains_key(&(id, left)) {
            let total = sum(links
                .iter()
                .map(|&target| self.paths(graph, target, left - 1, known))
                .collect());
            known.insert((id, left), total);
        }
        known[&(id, left)].clone()
    }
}

impl Graph {
    fn find_or_add(&mut self, game: &Game, position: &Position) -> u64 {
        *self.ids.entry(game.class(position)).or_insert_with(|| {
            self.nodes
                .insert(self.next_id, (position.clone(), BTreeSet::new()));
            self.next_id += 1;
            self.next_id - 1
        })
    }
}

fn one_in(column: usize) -> Tally {
    std::array::from_fn(|at| u8::from(at == column).into())
}

fn sum(tallies: Vec<Tally>) -> Tally {
    std::array::from_fn(|at| tallies.iter().map(|tally| &tally[at]).sum())
}
