//! Checks both builds on the same inputs, and finds the answers that have changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use strum::VariantArray;

use crate::analysis::gate::summary::{Item, Summary, Test, TestResult};
use crate::batch::{self, Input};
use crate::cli::{Context, Exit, terminal};
use crate::judge::cases::Topic;
use crate::judge::check::{Candidate, CaseResult, Judge, Question, Suite, Verdict, Words};
use crate::output::units::counted;
use crate::script::hw8::Command;
use crate::script::{Content, Options};
use crate::system::files::ScratchFolder;
use crate::system::process::{Limits, Program};

/// As for `check`.
const TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUTS_IN_A_ROW: usize = 3;
const SEED: u64 = 1;
/// What the summary calls the user's own inputs.
const OWN: &str = "your inputs";
/// A program may leave these out. It is then right on a few of their inputs by chance.
const OPTIONAL: [(Topic, &str); 4] = [
    (Topic::Merge, "merge_rotations_and_flips"),
    (
        Topic::Tokens,
        "the extra credit with maximum_tokens and move",
    ),
    (Topic::Refusals, "a check for illegal moves"),
    (Topic::IllegalMoves, "a check for illegal moves"),
];

/// What the check of the answers comes to.
pub struct Checked {
    pub exit: Exit,
    pub inputs: usize,
    /// Whether the new build is right where the old one was not.
    pub is_repair: bool,
}

/// One input on both builds.
struct Both<'a> {
    old: &'a CaseResult<'a>,
    new: &'a CaseResult<'a>,
    /// Whether neither output can be read, and they are not the same.
    has_unread_change: bool,
}

pub fn check(
    programs: &[&Program],
    is_sheet10: bool,
    own_inputs: &[Input],
    words: Words,
    summary: &mut Summary,
    context: &Context,
) -> Result<Checked> {
    let folder = ScratchFolder::new()?;
    write_inputs(is_sheet10, folder.path())?;
    let inputs = [&batch::find(&[folder.path().to_owned()]), own_inputs].concat();
    let candidates = Vec::from_iter(
        programs
            .iter()
            .map(|&own| Candidate::in_scratch(own.clone())),
    );
    let judge = Judge {
        words,
        ..Judge::new(Options::default(), TIMEOUT)
    };
    let suite = Suite {
        judge: &judge,
        inputs: &inputs,
        candidates: &candidates,
        jobs: context.jobs,
        memory: context.budget.memory(),
        fail_fast: false,
        patience: TIMEOUTS_IN_A_ROW,
    };
    let progress = suite.start();
    let bar = terminal::progress_bar(suite.cases() as u64, "answers");
    suite.run(&progress, &|_| bar.inc(1));
    let rows = suite.rows(&progress);
    let (old, new) = rows.split_at(rows.len() / 2);

    let mut topics: BTreeMap<&str, Vec<Both>> = BTreeMap::new();
    for (old, new) in old.iter().zip(new) {
        let topic = topic_of(new.input, folder.path());
        let is_unread = [old, new].map(|row| row.finding.verdict) == [Verdict::Unreadable; 2];
        topics.entry(topic).or_default().push(Both {
            old,
            new,
            has_unread_change: is_unread && !print_the_same(&candidates, new.input, context),
        });
    }
    Ok(conclude(&topics, summary))
}

/// The handout of Sheet 10 asks for no check of the sizes, so that topic is not used.
fn write_inputs(is_sheet10: bool, folder: &Path) -> Result<()> {
    let is_used = |topic: &&Topic| topic.is_sheet10() == is_sheet10 && **topic != Topic::BadSizes;
    for topic in Topic::VARIANTS.iter().filter(is_used) {
        fs::create_dir(folder.join(topic.name()))?;
        for index in 0..topic.corners() {
            let (name, text) = topic.input(SEED, index);
            fs::write(folder.join(name), text)?;
        }
    }
    Ok(())
}

fn print_the_same(candidates: &[Candidate], input: &Input, context: &Context) -> bool {
    let limits = Limits {
        time: TIMEOUT,
        output_bytes: context.budget.memory() / 4,
        memory_bytes: context.budget.memory(),
    };
    let output = |candidate: &Candidate| {
        let finished = candidate.run(question(input)?.stdin.as_bytes(), limits);
        Some(finished.ok()?.stdout)
    };
    output(&candidates[0]).is_some_and(|old| Some(old) == output(&candidates[1]))
}

fn question(input: &Input) -> Option<Question> {
    Question::parse(&fs::read(&input.path).ok()?, None).ok()
}

/// Whether neither build has most of its inputs right.
fn is_lacked(topic: Topic, topics: &BTreeMap<&str, Vec<Both>>) -> bool {
    topics.get(topic.name()).is_some_and(|cases| {
        let failing = cases.iter().filter(|both| both.fail());
        2 * failing.count() > cases.len()
    })
}

/// Whether it has a command of one of these `topics`.
fn needs_any(input: &Input, topics: &[Topic]) -> bool {
    let Some(Content::Hw8(commands)) = question(input).map(|own| own.content) else {
        return false;
    };
    commands.iter().any(|(_, command)| match command {
        Command::Merge => topics.contains(&Topic::Merge),
        Command::MaximumTokens(_) => topics.contains(&Topic::Tokens),
        _ => false,
    })
}

fn topic_of<'a>(input: &'a Input, folder: &Path) -> &'a str {
    let below = input.path.strip_prefix(folder).ok();
    let topic = below.and_then(|below| below.parent()?.to_str());
    topic.unwrap_or(OWN)
}

fn conclude(topics: &BTreeMap<&str, Vec<Both>>, summary: &mut Summary) -> Checked {
    let mut broken: BTreeMap<String, Vec<&CaseResult>> = BTreeMap::new();
    let mut unjudged = Vec::new();
    let mut old_faults = Vec::new();
    let mut repaired = 0;
    let mut inputs = 0;
    let mut lacked = Vec::new();
    for (topic, part) in OPTIONAL {
        if is_lacked(topic, topics) {
            let note = format!("Neither build has {part}, so that part is not judged.");
            summary.notes.push(note);
            lacked.push(topic);
        }
    }
    for (&topic, cases) in topics {
        if lacked.iter().any(|own| own.name() == topic) {
            continue;
        }
        let is_read = cases.iter().any(|both| both.new.finding.passed());
        for both in cases {
            let result = if both.new.finding.passed() {
                repaired += usize::from(!both.old.finding.passed());
                TestResult::Passed
            } else if both.has_no_reference() || (both.has_unread_change && !is_read) {
                unjudged.push(both.new);
                TestResult::NotJudged
            } else if both.fail() {
                // A topic that is lacked has its own note.
                old_faults.extend(Some(both.new).filter(|row| !needs_any(row.input, &lacked)));
                TestResult::Skipped
            } else {
                let fault = both.new.finding.name();
                broken.entry(fault).or_default().push(both.new);
                TestResult::Failed
            };
            inputs += 1;
            summary.tests.push(Test {
                suite: "answers",
                name: name_of(both.new.input, topic),
                result,
                detail: both.new.finding.message.clone(),
            });
        }
    }
    if repaired > 0 {
        let inputs = counted(repaired, "input");
        (summary.notes).push(format!(
            "The answers to {inputs} were wrong, and are right now."
        ));
    }
    if let Some(row) = shortest(&old_faults) {
        let inputs = counted(old_faults.len(), "input");
        let example = &row.finding.message;
        (summary.notes).push(format!("Both builds fail on {inputs}, as in {example}."));
    }
    let mut broken = Vec::from_iter(broken.into_values());
    broken.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
    summary
        .items
        .extend(broken.iter().filter_map(|rows| item(rows)));
    summary.items.extend(unjudged.first().map(|row| {
        let title = format!("{} could not be judged", counted(unjudged.len(), "input"));
        about(row, title, row.finding.message.clone())
    }));
    let mut all = topics.values().flatten();
    let has_right_answer = all.any(|both| both.new.finding.passed());
    let exit = if !broken.is_empty() {
        Exit::Failed
    } else if !unjudged.is_empty() || !has_right_answer {
        Exit::NothingToDo
    } else {
        Exit::Success
    };
    Checked {
        exit,
        inputs,
        is_repair: repaired > 0,
    }
}

impl Both<'_> {
    fn fail(&self) -> bool {
        !self.old.finding.passed() && !self.new.finding.passed()
    }

    /// Whether the input cannot be read, or the built-in interpreter cannot answer it.
    fn has_no_reference(&self) -> bool {
        let finding = &self.new.finding;
        finding.is_trouble || finding.verdict == Verdict::NoExpectedOutput
    }
}

fn name_of(input: &Input, topic: &str) -> String {
    match topic {
        OWN => input.label(),
        _ => input.name.display().to_string(),
    }
}

/// Among those that were run.
fn shortest<'a>(rows: &[&'a CaseResult<'a>]) -> Option<&'a CaseResult<'a>> {
    let length = |row: &&CaseResult| (row.time.is_none(), row.quoted.len());
    rows.iter().copied().min_by_key(length)
}

/// For the inputs that show one kind of fault.
fn item<'a>(rows: &[&'a CaseResult<'a>]) -> Option<Item> {
    let row = shortest(rows)?;
    let inputs = counted(rows.len(), "input");
    let fault = row.finding.name();
    let message = row.finding.message.replacen(&format!("{fault}: "), "", 1);
    let title = format!("New fault on {inputs}: {fault}");
    Some(about(row, title, message))
}

fn about(row: &CaseResult, title: String, message: String) -> Item {
    Item {
        title,
        quotation: [vec![message], row.finding.detail.clone()].concat(),
        facts: Vec::new(),
        input: question(row.input).map(|own| own.stdin),
    }
}
