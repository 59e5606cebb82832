//! The cases of each item: generated, or sorted out of the inputs that were given.

use anyhow::ensure;

use super::rubric::{Course, Rubric};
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
    ) -> anyhow::Result<Self> {
        let (case, hidden) = (Case::new(judge, memory, true), rubric.hidden()?);
        let sized = |name: String, question: Question| -> anyhow::Result<GradedCase> {
            let size = case
                .size_of(&question)
                .map_err(|finding| anyhow::anyhow!("{name}: {}", finding.message))?;
            // A pattern may name the file alone, or with some of its folders.
            let starts = name.match_indices('/').map(|(at, _)| at + 1).chain([0]);
            let mut ends = starts.map(|at| &name[at..]);
            let is_hidden = ends.any(|end| Pattern::any_matches(&hidden, end));
            Ok(GradedCase {
                size: match &question.content {
                    Content::Sheet10 { moves, .. } => moves.len(),
                    _ => size,
                },
                is_hidden,
                outcome: replayed(&question).and_then(|(game, _)| game.outcome()),
                question,
            })
        };
        let mut cases = Self {
            by_item: rubric.items.iter().map(|_| Vec::new()).collect(),
            notes: Vec::new(),
        };
        for input in inputs {
            let parsed = case.question(input);
            let Some(question) = parsed
                .map_err(|finding| anyhow::anyhow!("{}: {}", input.label(), finding.message))?
            else {
                continue;
            };
            let is_game = matches!(question.content, Content::Sheet10 { .. });
            ensure!(
                is_game == (rubric.course() == Course::Sheet10),
                "{} is for the other course (--course)",
                input.label()
            );
            let folder = input.path.parent().and_then(|folder| folder.file_name());
            let named = rubric.items.iter().position(|item| {
                item.has_cases() && folder.is_some_and(|folder| *folder == *item.name)
            });
            let item_for = |(topic, question)| {
                Some((
                    rubric
                        .items
                        .iter()
                        .position(|item| item.topic == Some(topic))?,
                    question,
                ))
            };
            let sorted: Vec<_> = match named {
                Some(item) => vec![(item, question)],
                None => by_feature(question)
                    .into_iter()
                    .filter_map(item_for)
                    .collect(),
            };
            if sorted.is_empty() {
                cases.notes.push(format!(
                    "{} fits no item of the rubric, and is left out",
                    input.label()
                ));
            }
            for (item, question) in sorted {
                cases.by_item[item].push(sized(input.label(), question)?);
            }
        }
        ensure!(
            inputs.is_empty() || cases.by_item.iter().any(|given| !given.is_empty()),
            "--cases has no input that asks for an answer"
        );
        for (item, own) in rubric
            .items
            .iter()
            .zip(&mut cases.by_item)
            .filter(|(item, own)| {
                item.has_cases() && (own.is_empty() || keeps_generated && item.topic.is_some())
            })
        {
            ensure!(
                item.topic.is_some(),
                "`{0}` has no cases: give it a topic, or a folder named {0} in --cases",
                item.name
            );
            if !inputs.is_empty() && !keeps_generated {
                cases.notes.push(format!(
                    "--cases has nothing for `{}`, so its cases are generated",
                    item.name
                ));
            }
            for (path, text) in item.inputs(rubric.seed) {
                let question = Question::parse(text.as_bytes(), None)?;
                own.push(sized(path.to_string_lossy().into_owned(), question)?);
            }
        }
        cases
            .by_item
            .iter_mut()
            .for_each(|own| own.sort_by_key(|case| case.size));
        Ok(cases)
    }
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

/// Makes cases of one feature each out of an input, so that a missing `evaluate` costs no graph.
fn by_feature(question: Question) -> Vec<(Topic, Question)> {
    let Content::Hw8(commands) = &question.content else {
        return vec![(question.game_topic(), question)];
    };
    let commands: Vec<Command> = commands.iter().map(|&(_, command)| command).collect();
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
        let kept = commands.iter().filter(|&&command| command != unwanted);
        Question::from(Content::Hw8(kept.map(|&command| (0, command)).collect()))
    };
    let (prints, mut cases) = (commands.contains(&Command::PrintGraph), Vec::new());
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
