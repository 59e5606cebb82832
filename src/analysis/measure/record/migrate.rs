//! Files of versions 0.1 to 0.3, which have no `kind` column, as today's record.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;

use super::measurement::{Kind, KindName, Measurement, Scope};
use super::meta::{Meta, Survey};
use super::work::{Unit, Work};
use super::workload::{InputName, Label, Subject, Workload};
use crate::output::table::read::{Row, Sheet};

/// What the rows of an old file do not say by themselves.
pub struct OldFile {
    /// By path.
    inputs: HashMap<String, OldInput>,
}

struct OldInput {
    /// Version 0.1 stored only the path.
    name: InputName,
    /// No version stored how many inputs one of a sample stands for.
    weight: f64,
}

impl OldFile {
    /// `None` for a file of today's version.
    pub fn of<'a>(
        sheet: &Sheet,
        rows: impl Iterator<Item = Row<'a>>,
        meta: Option<&Meta>,
    ) -> Option<OldFile> {
        if sheet.count_of(&["kind"]) > 0 {
            return None;
        }
        let mut paths: Vec<String> = rows.map(|row| row.text("input").into()).collect();
        paths.retain(|path| !path.is_empty());
        paths.dedup();
        let arguments = meta.map_or(&[][..], |meta| &meta.arguments);
        let survey = meta.and_then(|meta| meta.survey.as_ref());
        let input = |(place, name): (usize, InputName)| {
            let weight = survey.map_or(1.0, |survey| weight(survey, place, paths.len()));
            (name.path.to_string(), OldInput { name, weight })
        };
        let named = names(&paths, arguments).into_iter();
        Some(OldFile {
            inputs: named.enumerate().map(input).collect(),
        })
    }

    /// A storage's row has counters, unless the case stopped before it was counted.
    pub fn kind(&self, row: &Row, workload: &Workload) -> KindName {
        let is_counted = !row.text("comparisons").is_empty();
        let has_stopped = row.text("time_ns").is_empty();
        let is_built_in = Label::from(row.text("storage")).storage().is_some();
        match workload.subject {
            Subject::Game(_) => KindName::Engine,
            _ if is_counted || (has_stopped && is_built_in) => KindName::Storage,
            _ => KindName::Program,
        }
    }

    /// Mends what was read from `row` as if it were of today's version.
    pub fn migrate(
        &self,
        row: &Row,
        workload: &mut Workload,
        case: &mut Measurement,
    ) -> Result<()> {
        if let Subject::Input(input) | Subject::Step(input, _) = &mut workload.subject
            && let Some(old) = self.inputs.get(&*input.path)
        {
            if row.text("name").is_empty() {
                *input = old.name.clone();
            }
            case.weight = old.weight;
        }
        // In version 0.3, `time_ns` was the last timing of a sample, and of a program's whole run.
        let command_ns = row.whole("command_ns")?;
        let time_ns = command_ns.or(row.whole("best_ns")?);
        for sample in &mut case.samples {
            sample.time_ns = time_ns.unwrap_or(sample.time_ns);
        }
        // For one command, `instructions` was a difference of two runs that is no longer taken.
        let is_one_command = workload.subject.trial().is_some();
        let of_command = row.whole("command_instructions")?.map(Work::instructions);
        match &mut case.kind {
            Kind::Storage {
                instructions: Some(work),
                ..
            } if is_one_command => work.unit = Unit::InstructionsOfTwoRuns,
            Kind::Program(counts) if is_one_command && command_ns.is_none() => {
                counts.scope = Scope::Process;
            }
            Kind::Program(counts) if is_one_command || of_command.is_some() => {
                counts.work = of_command;
            }
            _ => {}
        }
        Ok(())
    }
}

/// The slowest inputs came first, and the others that were `timed` were a random sample of the rest.
fn weight(survey: &Survey, place: usize, timed: usize) -> f64 {
    let slowest = survey.slowest();
    if slowest == 0 || place < slowest {
        return 1.0;
    }
    (survey.inputs - slowest) as f64 / (timed - slowest) as f64
}

/// The NAME of each path: what is below the argument that found it, or without the arguments, below
/// the folder that all the paths share.
fn names(paths: &[String], arguments: &[String]) -> Vec<InputName> {
    let slashed: Vec<String> = paths.iter().map(|path| path.replace('\\', "/")).collect();
    let holds_all = |folder: &&Path| slashed.iter().all(|path| is_below(path, folder));
    let first = slashed.first().map(Path::new);
    let shared = first.and_then(|first| first.ancestors().find(holds_all));
    let name = |path: &String| {
        let mut arguments = arguments.iter().map(Path::new);
        let folder = match arguments.find(|argument| Path::new(path).starts_with(argument)) {
            Some(file) if !is_below(path, file) => file.parent(),
            found => found.or(shared),
        };
        let below = folder.and_then(|folder| Path::new(path).strip_prefix(folder).ok());
        let below = below.unwrap_or(Path::new(path));
        below.with_extension("").to_string_lossy().into_owned()
    };
    let names = slashed.iter().map(name);
    InputName::distinct(&Vec::from_iter(paths.iter().cloned().zip(names)))
}

fn is_below(path: &str, folder: &Path) -> bool {
    Path::new(path).starts_with(folder) && Path::new(path) != folder
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(paths: &str, arguments: &str) -> String {
        let words = |text: &str| Vec::from_iter(text.split_whitespace().map(String::from));
        let found = names(&words(paths), &words(arguments));
        Vec::from_iter(found.iter().map(InputName::name)).join(" ")
    }

    #[test]
    fn a_name_is_the_path_below_its_argument() {
        assert_eq!(named("in/x/a.txt in/x/b.in", "bench in"), "x/a x/b");
        assert_eq!(named("in/x/a.txt b.in", "bench in/x/a.txt b.in"), "a b");
        assert_eq!(named("x/a.txt y/a.txt", "bench x y"), "x/a.txt y/a.txt");
    }

    #[test]
    fn without_the_arguments_it_is_below_the_shared_folder() {
        assert_eq!(named("old/in/a.txt old/in/x/a.txt", ""), "a x/a");
        assert_eq!(named(r"C:\in\a.txt", ""), "a");
    }
}
