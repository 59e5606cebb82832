//! Checking a program's answers, so that a wrong one is not taken for a fast one.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::Plan;
use super::record::{Checked, CheckedOn};
use crate::script::hw8::Command;
use crate::system::process::Program;

/// A part of a handout. A program answers only for those that a case uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    Graph,
    Update,
    Evaluate,
    Merge,
    Tokens,
    Sheet10,
}

impl Feature {
    fn used_by(plan: &Plan) -> Vec<Feature> {
        let commands = plan.setup().iter().chain(plan.measured());
        let mut used: Vec<Feature> = (commands.map(|command| match command {
            Command::Place { .. } => Self::Update,
            Command::Evaluate => Self::Evaluate,
            Command::Merge => Self::Merge,
            Command::MaximumTokens(_) | Command::Move { .. } => Self::Tokens,
            _ => Self::Graph,
        }))
        .chain(matches!(plan, Plan::Sheet10(_)).then_some(Self::Sheet10))
        .collect();
        used.sort();
        used.dedup();
        used
    }

    fn name(self) -> &'static str {
        match self {
            Self::Graph => "building a graph",
            Self::Update => "updating a graph",
            Self::Evaluate => "evaluate",
            Self::Merge => "merging",
            Self::Tokens => "tokens (extra credit, which --commands can leave out)",
            Self::Sheet10 => "Sheet 10",
        }
    }

    fn inputs(self) -> Vec<String> {
        const MIDGAME: &str = "place x 0 0 place o 1 1 place x 0 1 place o 0 2";
        match self {
            Self::Graph => vec![
                "new_board 3 create_graph 3 print_graph".into(),
                "new_board 2 create_graph 4 print_graph".into(),
            ],
            Self::Update => vec![format!(
                "new_board 3 {MIDGAME} create_graph 3 place x 1 0 print_graph"
            )],
            Self::Evaluate => vec![format!("new_board 3 {MIDGAME} create_graph 5 evaluate")],
            Self::Merge => {
                vec!["new_board 3 merge_rotations_and_flips create_graph 3 print_graph".into()]
            }
            Self::Tokens => vec![format!(
                "new_board 3 maximum_tokens 2 {MIDGAME} create_graph 2 print_graph"
            )],
            Self::Sheet10 => vec![
                "3 3 3\n0 0\n1 0\n0 1\n1 1\n0 2\n".into(),
                "4 4 3\n3 0\n0 0\n3 1\n1 1\n0 3\n2 2\n".into(),
            ],
        }
    }
}

/// Why a program's answer was not accepted.
#[derive(Clone)]
pub struct Mistake {
    pub checked: Checked,
    pub message: String,
    /// It ran out of time or memory, which on a large case is no wrong answer.
    pub is_unfinished: bool,
}

/// Runs a program on some inputs, and gives its first mistake.
pub type Checker = Box<dyn Fn(&Program, &[String]) -> Option<Mistake>>;

/// What has been found of each program so far.
pub struct Answers {
    checker: Checker,
    found: BTreeMap<(String, Feature), Option<Mistake>>,
    /// The programs whose first mistake has its warning.
    warned: BTreeSet<String>,
    /// Those that the user has yet to see.
    pub warnings: BTreeSet<String>,
}

impl Answers {
    pub fn new(checker: Checker) -> Answers {
        Answers {
            checker,
            found: BTreeMap::new(),
            warned: BTreeSet::new(),
            warnings: BTreeSet::new(),
        }
    }

    /// Whether the program is right on any example of Sheet 10. That course is the one to try, since
    /// its programs may wait for a number for ever when they are given a word.
    pub fn plays_sheet10(&self, program: &Program) -> bool {
        let examples = Feature::Sheet10.inputs();
        (examples.chunks(1)).any(|example| (self.checker)(program, example).is_none())
    }

    /// Whether the program is right on the other course's examples, and not on those of this input's.
    pub fn is_of_other_course(&mut self, program: &Program, plan: &Plan) -> bool {
        let (own, other, text) = match plan {
            Plan::Sheet10(_) => (
                Feature::Sheet10,
                Feature::Graph,
                "is an HW8 program, so Sheet 10 games are left out",
            ),
            Plan::Script { .. } => (
                Feature::Graph,
                Feature::Sheet10,
                "is a Sheet 10 program, so HW8 scripts are left out",
            ),
            _ => return false,
        };
        let is_other =
            self.mistake(program, own).is_some() && self.mistake(program, other).is_none();
        if is_other {
            self.warnings.insert(format!("{} {text}", program.label));
        }
        is_other
    }

    /// Whether the plan needs extra credit that the program does not have, or has wrong.
    pub fn lacks_extra_credit(&mut self, program: &Program, plan: &Plan) -> bool {
        (Feature::used_by(plan).into_iter())
            .filter(|feature| matches!(feature, Feature::Merge | Feature::Tokens))
            .any(|feature| self.mistake(program, feature).is_some())
    }

    /// Whether it is right on boards of this side. One that keeps a board in a few words has a limit.
    pub fn has_room_for(&self, program: &Program, side: u64) -> bool {
        let last = side - 1;
        let input = format!("new_board {side} place x {last} {last} create_graph 0 print_graph");
        (self.checker)(program, &[input]).is_none()
    }

    /// The worst that is found on the features of `plan`, and on the plan itself if that `is_small`.
    pub fn check(
        &mut self,
        program: &Program,
        plan: &Plan,
        name: &str,
        is_small: bool,
    ) -> (Checked, CheckedOn) {
        let mut worst = Checked::Pass;
        for feature in Feature::used_by(plan) {
            let mistake = self.mistake(program, feature).cloned();
            let input = format!("a small case of {}", feature.name());
            worst = worst.max(self.announce(program, &input, mistake));
        }
        let input = checkable_text(plan).filter(|_| is_small && worst == Checked::Pass);
        let Some(input) = input else {
            return (worst, CheckedOn::Examples);
        };
        match (self.checker)(program, &[input]) {
            Some(mistake) if mistake.is_unfinished => (worst, CheckedOn::Examples),
            mistake => (self.announce(program, name, mistake), CheckedOn::Case),
        }
    }

    fn mistake(&mut self, program: &Program, feature: Feature) -> Option<&Mistake> {
        let found = self.found.entry((program.label.clone(), feature));
        (found.or_insert_with(|| (self.checker)(program, &feature.inputs()))).as_ref()
    }

    fn announce(&mut self, program: &Program, input: &str, mistake: Option<Mistake>) -> Checked {
        let Some(Mistake {
            checked, message, ..
        }) = mistake
        else {
            return Checked::Pass;
        };
        let problem = match checked {
            Checked::Differs => "gives a wrong answer",
            _ => "gives no answer that can be read",
        };
        let label = &program.label;
        if self.warned.insert(label.clone()) {
            self.warnings.insert(format!(
                "{label} {problem} on {input}, so its figures may not be those of a working \
                 program: {message}; `noughts check` tells more"
            ));
        }
        checked
    }
}

/// The plan as an input whose output shows what it did.
fn checkable_text(plan: &Plan) -> Option<String> {
    match plan {
        Plan::Trial { command, .. } => match command {
            // The handout does not say that a change of rules builds the graph again.
            Command::NewBoard(_) | Command::Merge | Command::MaximumTokens(_) => None,
            Command::PrintGraph | Command::Evaluate => Some(plan.text()),
            _ => Some(format!("{}{}\n", plan.text(), Command::PrintGraph)),
        },
        _ => Some(plan.text()),
    }
}
