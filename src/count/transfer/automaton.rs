//! What one side must remember of the cells so far, if it is never to complete a line.

use rustc_hash::FxHashMap;

use super::scan::Scan;

/// A state while its step is built: in a list, in a map, and its remainders in both.
const BYTES_PER_STATE: u64 = 400;

/// One way from a state before a cell to a state after it.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub from: u32,
    pub to: u32,
    /// Whether the side marks the cell.
    pub marks: bool,
    /// How many times a layout that comes this way is counted.
    pub weight: i8,
}

pub(super) struct Step {
    /// Sorted by their target.
    pub transitions: Vec<Transition>,
    pub states_before: usize,
    pub states_after: usize,
}

pub(super) struct Automaton {
    pub steps: Vec<Step>,
    /// For each state after the last cell, whether a pair was chosen on the way.
    pub has_pair: Vec<bool>,
    /// The most memory that it takes, while it is built included.
    pub bytes: u64,
}

/// When to give an automaton up.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub states_in_a_step: usize,
    /// On [`Automaton::cost`].
    pub cost: f64,
    pub bytes: u64,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    /// Of the lines that the side has begun and can still complete, ascending.
    remainders: Vec<u32>,
    has_pair: bool,
    /// The step of the pair's second cell, until that has been marked.
    owed: Option<usize>,
}

impl Automaton {
    /// For a side with up to `most_marks` marks. `with_pairs` lets it choose one pair of its marks
    /// on the way, and counts that choice once if it has lines and all of them hold the pair.
    pub fn new(scan: &Scan, most_marks: usize, with_pairs: bool, limits: Limits) -> Option<Self> {
        let mut automaton = Self {
            steps: Vec::new(),
            has_pair: Vec::new(),
            bytes: 0,
        };
        // Each state comes with the most marks that the side can have left there.
        let mut states = vec![(State::default(), most_marks)];
        let (mut held, mut cost) = (0, 0.0);
        for step in 0..scan.lines.len() {
            let mut builder = StepBuilder {
                scan,
                step,
                numbers: FxHashMap::default(),
                states: Vec::new(),
                transitions: Vec::new(),
            };
            for (from, (state, marks_left)) in (0..).zip(&states) {
                builder.leave(from, state, *marks_left, with_pairs);
                let bytes = held + builder.states.len().max(states.len()) as u64 * BYTES_PER_STATE;
                automaton.bytes = automaton.bytes.max(bytes);
                if builder.states.len() > limits.states_in_a_step || bytes > limits.bytes {
                    return None;
                }
            }
            let mut transitions = builder.transitions;
            transitions.sort_unstable_by_key(|transition| (transition.to, transition.from));
            transitions.shrink_to_fit();
            held += size_of_val(&transitions[..]) as u64;
            let step = Step {
                transitions,
                states_before: states.len(),
                states_after: builder.states.len(),
            };
            cost += step.cost();
            if cost > limits.cost {
                return None;
            }
            automaton.steps.push(step);
            states = builder.states;
        }
        automaton.has_pair = states.iter().map(|(state, _)| state.has_pair).collect();
        Some(automaton)
    }

    /// Roughly how many states two such sides have together, over all steps.
    pub fn cost(&self) -> f64 {
        self.steps.iter().map(Step::cost).sum()
    }
}

impl Step {
    /// Two sides cannot mark the same cell, so their states multiply less than freely.
    fn cost(&self) -> f64 {
        let states = self.states_after as f64;
        states * states.sqrt()
    }
}

struct StepBuilder<'a> {
    scan: &'a Scan,
    step: usize,
    numbers: FxHashMap<State, u32>,
    states: Vec<(State, usize)>,
    transitions: Vec<Transition>,
}

impl StepBuilder<'_> {
    /// Adds every transition out of one state.
    fn leave(&mut self, from: u32, state: &State, marks_left: usize, with_pairs: bool) {
        let owed = state.owed.filter(|&owed| owed != self.step);
        let keeping = |remainders| State {
            remainders,
            has_pair: state.has_pair,
            owed,
        };
        if owed == state.owed {
            let passed = self.after(state, false, marks_left, None).map(keeping);
            self.add(from, passed, false, 1, marks_left);
        }
        let Some(marks_left) = marks_left.checked_sub(1) else {
            return;
        };
        let marked = self.after(state, true, marks_left, None);
        if with_pairs && !state.has_pair {
            // The layouts whose lines all hold the pair, less those that have no line.
            for pair in &self.scan.pairs[self.step] {
                let excused = self.after(state, true, marks_left, Some(pair.second));
                let choosing = |remainders| State {
                    remainders,
                    has_pair: true,
                    owed: Some(pair.second),
                };
                if excused != marked {
                    self.add(from, excused.map(choosing), true, pair.images, marks_left);
                    let unexcused = marked.clone().map(choosing);
                    self.add(from, unexcused, true, -pair.images, marks_left);
                }
            }
        }
        self.add(from, marked.map(keeping), true, 1, marks_left);
    }

    /// The remainders after this cell, unless it completes a line. Lines through both this cell
    /// and that of step `excused` do not count.
    fn after(
        &self,
        state: &State,
        marks: bool,
        marks_left: usize,
        excused: Option<usize>,
    ) -> Option<Vec<u32>> {
        let remainder = |number: u32| &self.scan.remainders[number as usize];
        let mut possible = Vec::with_capacity(state.remainders.len() + 4);
        for &number in state.remainders.iter().chain(&self.scan.lines[self.step]) {
            let steps = &remainder(number).steps;
            if steps[0] != self.step {
                possible.push(number);
            } else if marks && !excused.is_some_and(|second| steps.contains(&second)) {
                possible.push(remainder(number).rest?);
            }
        }
        possible.sort_unstable();
        possible.dedup();
        let matters = |&number: &u32| {
            let remainder = remainder(number);
            remainder.steps.len() <= marks_left
                && !remainder.parts.iter().any(|part| possible.contains(part))
        };
        Some(possible.iter().copied().filter(matters).collect())
    }

    fn add(&mut self, from: u32, to: Option<State>, marks: bool, weight: i8, marks_left: usize) {
        let Some(state) = to else { return };
        let to = *self.numbers.entry(state).or_insert_with_key(|state| {
            self.states.push((state.clone(), 0));
            self.states.len() as u32 - 1
        });
        let most_left = &mut self.states[to as usize].1;
        *most_left = marks_left.max(*most_left);
        self.transitions.push(Transition {
            from,
            to,
            marks,
            weight,
        });
    }
}
