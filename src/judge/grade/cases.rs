//! The cases of each item: generated, or sorted out of the inputs that were given.

use anyhow::{Result, anyhow, ensure};

use super::rubric::{Course, Item, Rubric};
use crate::batch::Input;
use crate::game::{GridGame, Outcome};
use crate::judge::cases::Topic;
use crate::judge::check::{Case, Finding, Judge, Question};
use crate::script::Content;
use crate::script::hw8::Command;
use crate::system::files::Pattern;

pub struct GradedCase {
    pub question: Question,
    /// The nodes and moves that it asks for, or the moves of a game.
    pub size: usize,
    pub is_hidden: bool,
    /// The result of a Sheet 10 game.
    pub outcome: Option<Outcome>,
}

/// A case, and what the program did on it.
pub type Judged<'a> = (&'a GradedCase, Finding);

/// For each item of the rubric, the smallest first.
pub struct Cases {
    pub(super) by_item: Vec<Vec<GradedCase>>,
    /// What became of the inputs that were given, where that may surprise.
    pub notes: Vec<String>,
}

impl Cases {
    /// An item's `inputs` replace its generated cases, unless `keeps_generated`.
    pub fn new(
        rubric: &Rubric,
        inputs: &[Input],
        keeps_generated: bool,
        judge: &Judge,
        memory: u64,
    ) -> Result<Self> {
        let case = Case::new(judge, memory, true);
        let hidden = rubric.hidden()?;
        let graded = |name: &str, question| GradedCase::new(name, question, &case, &hidden);
        let mut by_item = Vec::from_iter(rubric.items.iter().map(|_| Vec::new()));
        let mut notes = Vec::new();
        for input in inputs {
            let name = input.label();
            let parsed = case.question(input);
            let Some(question) =
                parsed.map_err(|finding| anyhow!("{name}: {}", finding.message))?
            else {
                continue;
            };
            let is_game = matches!(question.content, Content::Sheet10 { .. });
            ensure!(
                is_game == (rubric.course() == Course::Sheet10),
                "{name} is for the other course (--course)"
            );
            let sorted = by_item_of(rubric, input, question);
            if sorted.is_empty() {
                notes.push(format!(
                    "{name} fits no item of the rubric, and is left out"
                ));
            }
            for (item, question) in sorted {
                by_item[item].push(graded(&name, question)?);
            }
        }
        ensure!(
            inputs.is_empty() || by_item.iter().any(|given| !given.is_empty()),
            "--cases has no input that asks for an answer"
        );
        for (item, own) in rubric.items.iter().zip(&mut by_item) {
            let name = &item.name;
            if item.has_cases() && (own.is_empty() || keeps_generated) {
                for (path, text) in item.inputs(rubric.seed) {
                    let question = Question::parse(text.as_bytes(), None)?;
                    own.push(graded(&path.to_string_lossy(), question)?);
                }
                ensure!(
                    !own.is_empty(),
                    "`{name}` has no cases: give it a topic, or a folder named {name} in --cases"
                );
                if !inputs.is_empty() && !keeps_generated {
                    notes.push(format!(
                        "--cases has nothing for `{name}`, so its cases are generated"
                    ));
                }
            }
            own.sort_by_key(|case| case.size);
        }
        Ok(Self { by_item, notes })
    }
}

impl GradedCase {
    fn new(name: &str, question: Question, case: &Case, hidden: &[Pattern]) -> Result<Self> {
        let size = case.size_of(&question);
        let size = size.map_err(|finding| anyhow!("{name}: {}", finding.message))?;
        // A pattern may name the file alone, or with some of its folders.
        let mut starts = name.match_indices('/').map(|(at, _)| at + 1).chain([0]);
        Ok(Self {
            size: match &question.content {
                Content::Sheet10 { moves, .. } => moves.len(),
                _ => size,
            },
            is_hidden: starts.any(|at| Pattern::any_matches(hidden, &name[at..])),
            outcome: replayed(&question).and_then(|(game, _)| game.outcome()),
            question,
        })
    }
}

/// The cases that an input gives, each with the place of its item. A folder that is named as an item decides.
fn by_item_of(rubric: &Rubric, input: &Input, question: Question) -> Vec<(usize, Question)> {
    let items = || rubric.items.iter();
    let folder = input.path.parent().and_then(|folder| folder.file_name());
    let is_named = |item: &Item| item.has_cases() && folder == Some(item.name.as_ref());
    if let Some(item) = items().position(is_named) {
        return vec![(item, question)];
    }
    let item_of = |topic| items().position(|item| item.topic == Some(topic));
    let cases = by_feature(question).into_iter();
    Vec::from_iter(cases.filter_map(|(topic, case)| Some((item_of(topic)?, case))))
}

/// A line of the input, and the row and the column on it.
type NumberedMove = (u64, (i64, i64));

/// A Sheet 10 game at its end, and those of its moves that were played.
pub fn replayed(question: &Question) -> Option<(GridGame, Vec<NumberedMove>)> {
    let Content::Sheet10 { sizes, moves } = &question.content else {
        return None;
    };
    let (&[(_, rows), (_, cols), (_, line)], false) =
        (&sizes[..], question.game_topic() == Topic::BadSizes)
    else {
        return None;
    };
    let mut game = GridGame::new(rows as usize, cols as usize, line as usize);
    let mut played = moves.clone();
    played.retain(|&(_, (row, col))| game.play(row, col).is_ok());
    Some((game, played))
}

/// `None` for a Sheet 10 game.
pub fn commands_of(question: &Question) -> Option<Vec<Command>> {
    match &question.content {
        Content::Hw8(commands) => Some(commands.iter().map(|&(_, command)| command).collect()),
        _ => None,
    }
}

pub fn script(commands: impl IntoIterator<Item = Command>) -> Question {
    Content::Hw8(commands.into_iter().map(|command| (0, command)).collect()).into()
}

/// Makes cases of one feature each out of an input, so that a missing `evaluate` costs no graph.
fn by_feature(question: Question) -> Vec<(Topic, Question)> {
    let Some(commands) = commands_of(&question) else {
        return vec![(question.game_topic(), question)];
    };
    let has = |wanted: fn(&Command) -> bool| commands.iter().any(wanted);
    let built = commands
        .iter()
        .position(|command| matches!(command, Command::CreateGraph(_)))
        .unwrap_or(commands.len());
    let update = (built..commands.len()).find(|&at| matches!(commands[at], Command::Place { .. }));
    let topic = match update {
        _ if has(|command| matches!(command, Command::MaximumTokens(_))) => Topic::Tokens,
        _ if has(|command| *command == Command::Merge) => Topic::Merge,
        Some(at) if commands[at..].contains(&Command::PrintGraph) => Topic::Update,
        _ => Topic::Graph,
    };
    let without = |commands: &[Command], unwanted: Command| {
        script(
            commands
                .iter()
                .copied()
                .filter(|&command| command != unwanted),
        )
    };
    let prints = commands.contains(&Command::PrintGraph);
    let mut cases = Vec::new();
    cases.extend(prints.then(|| (topic, without(&commands, Command::Evaluate))));
    if commands.contains(&Command::Evaluate)
        && (!prints || matches!(topic, Topic::Graph | Topic::Update))
    {
        let early = update
            .map(|at| &commands[..at])
            .filter(|early| prints && early.contains(&Command::Evaluate));
        let topic = if topic == Topic::Tokens {
            topic
        } else {
            Topic::Evaluate
        };
        cases.push((
            topic,
            without(early.unwrap_or(&commands), Command::PrintGraph),
        ));
    }
    cases
}
