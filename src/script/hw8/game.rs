//! One board with its position and its graph.
//!
//! The width of the bit sets, the storage and the probe are type parameters, chosen at
//! `new_board` and hidden behind [`Game`] from then on.

use std::io::Write;

use super::refusal::DEEPEST_CYCLIC_PATHS;
use super::{Failure, Refusal, render};
use crate::budget::{Budget, Counters, Probe, Silent};
use crate::game::{Bits, Grid, Move, Outcome, Position, Rules, Side, Variant, with_bits};
use crate::graph::storage::with_storage;
use crate::graph::{Count, Evaluation, Graph, Snapshot, Storage, StorageKind, Work};

type Coordinates = (i64, i64);

pub(super) trait Game: Send {
    fn play(
        &mut self,
        side: Side,
        from: Option<Coordinates>,
        to: Coordinates,
        budget: &Budget,
    ) -> Result<(), Failure>;
    fn create_graph(&mut self, depth: u64, budget: &Budget) -> Result<(), Failure>;
    /// Changes the flags, and rebuilds the graph if there is one.
    fn vary(&mut self, merged: bool, tokens: Option<usize>, budget: &Budget)
    -> Result<(), Failure>;
    fn print_graph(&mut self, budget: &Budget, out: &mut dyn Write) -> Result<(), Failure>;
    fn evaluate(&mut self, count: Count, budget: &Budget) -> Result<Evaluation, Failure>;

    fn variant(&self) -> Variant;
    fn grid(&self) -> Grid;
    fn turn(&self) -> Side;
    fn outcome(&self) -> Option<Outcome>;
    fn legal_moves(&self) -> Vec<Move>;
    fn depth(&self) -> Option<u64>;
    /// Nodes and links.
    fn graph_size(&self) -> (usize, usize);
    fn branching(&self) -> Option<f64>;
    fn snapshot(&self, limit: usize) -> Option<Snapshot>;
    fn counters(&self) -> Counters;
    fn duplicate(&self) -> Box<dyn Game>;
}

impl Clone for Box<dyn Game> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

/// An empty board. `probe` goes on counting from where it is.
pub(super) fn start<P: Probe>(variant: Variant, storage: StorageKind, probe: P) -> Box<dyn Game> {
    with_bits!(variant.board.cells(), B => {
        with_storage!(storage, B, S => Box::new(Typed::<B, S, P>::new(variant, probe)))
    })
}

#[derive(Clone)]
struct Typed<B, S, P> {
    rules: Rules<B>,
    position: Position<B>,
    token_has_moved: bool,
    graph: Option<Graph<B, S>>,
    probe: P,
}

impl<B: Bits, S: Storage<B>, P: Probe> Typed<B, S, P> {
    fn new(variant: Variant, mut probe: P) -> Self {
        Self {
            rules: Rules::new(variant, &mut probe),
            position: Position::START,
            token_has_moved: false,
            graph: None,
            probe,
        }
    }

    fn split<'a>(
        &'a mut self,
        budget: &'a Budget,
    ) -> (&'a mut Option<Graph<B, S>>, Work<'a, B, P>) {
        let work = Work {
            rules: &self.rules,
            budget,
            probe: &mut self.probe,
        };
        (&mut self.graph, work)
    }

    fn check_limit(&self, tokens: usize) -> Result<(), Refusal> {
        // x moves first, so o never has more.
        let placed = self.position.marks_of(Side::First).count();
        let marks = self.position.marks;
        if placed > tokens {
            Err(Refusal::LimitBelowPlaced(Side::First, placed))
        } else if self.token_has_moved {
            Err(Refusal::TokenHasMoved)
        } else if self.rules.is_blocked(marks) && !self.rules.has_line(marks.waiting, &mut Silent) {
            Err(Refusal::Blocked(self.position.turn))
        } else {
            Ok(())
        }
    }
}

impl<B: Bits, S: Storage<B>, P: Probe> Game for Typed<B, S, P> {
    fn play(
        &mut self,
        side: Side,
        from: Option<Coordinates>,
        to: Coordinates,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let next = self
            .rules
            .try_play(self.position, side, from, to, &mut self.probe);
        let next = next.map_err(Refusal::Illegal)?;
        let (graph, mut work) = self.split(budget);
        *graph = graph
            .take()
            .map(|graph| graph.advance(next, &mut work))
            .transpose()?;
        self.position = next;
        self.token_has_moved |= from.is_some();
        Ok(())
    }

    fn create_graph(&mut self, depth: u64, budget: &Budget) -> Result<(), Failure> {
        let position = self.position;
        let (graph, mut work) = self.split(budget);
        // The old graph's memory is free before the new one asks for any.
        *graph = None;
        *graph = Some(Graph::create(position, depth, &mut work)?);
        Ok(())
    }

    fn vary(
        &mut self,
        merged: bool,
        tokens: Option<usize>,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let old = self.variant();
        if let Some(tokens) = tokens.filter(|_| tokens != old.tokens) {
            self.check_limit(tokens)?;
        }
        let new_rules = Rules::new(
            Variant {
                merged,
                tokens,
                ..old
            },
            &mut self.probe,
        );
        let old_rules = std::mem::replace(&mut self.rules, new_rules);
        let rebuilt = self
            .depth()
            .map_or(Ok(()), |depth| self.create_graph(depth, budget));
        if rebuilt.is_err() {
            self.rules = old_rules;
        }
        rebuilt
    }

    fn print_graph(&mut self, budget: &Budget, out: &mut dyn Write) -> Result<(), Failure> {
        let (graph, mut work) = self.split(budget);
        render::graph(graph.as_ref().ok_or(Refusal::NoGraph)?, &mut work, out)
    }

    fn evaluate(&mut self, count: Count, budget: &Budget) -> Result<Evaluation, Failure> {
        let may_cycle = self.variant().tokens.is_some() && self.outcome().is_none();
        let (graph, mut work) = self.split(budget);
        let graph = graph.as_ref().ok_or(Refusal::NoGraph)?;
        if count == Count::Paths && may_cycle && graph.depth() > DEEPEST_CYCLIC_PATHS {
            return Err(Refusal::PathsTooLong(graph.depth()).into());
        }
        Ok(graph.evaluate(count, &mut work)?)
    }

    fn variant(&self) -> Variant {
        *self.rules.variant()
    }

    fn grid(&self) -> Grid {
        self.position.grid(self.rules.board())
    }

    fn turn(&self) -> Side {
        self.position.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        self.rules.outcome(self.position, &mut Silent)
    }

    fn legal_moves(&self) -> Vec<Move> {
        match self.outcome() {
            Some(_) => Vec::new(),
            None => self
                .rules
                .moves(self.position)
                .into_iter()
                .map(|(played, _)| played)
                .collect(),
        }
    }

    fn depth(&self) -> Option<u64> {
        self.graph.as_ref().map(Graph::depth)
    }

    fn graph_size(&self) -> (usize, usize) {
        let storage = self.graph.as_ref().map(Graph::storage);
        storage.map_or((0, 0), |storage| (storage.len(), storage.link_count()))
    }

    fn branching(&self) -> Option<f64> {
        self.graph.as_ref()?.branching(&self.rules)
    }

    fn snapshot(&self, limit: usize) -> Option<Snapshot> {
        Some(self.graph.as_ref()?.snapshot(limit, &self.rules))
    }

    fn counters(&self) -> Counters {
        self.probe.counters()
    }

    fn duplicate(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}
