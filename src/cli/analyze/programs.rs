//! The performance analysis of the user's own HW8 programs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::growing_grid::{GrowingGrid, trials};
use super::inputs::RunInputs;
use super::{Analysis, Args, GRID_FILE};
use crate::analysis::growth::{self, Cost, write_up};
use crate::analysis::measure::record::{Operation, Run};
use crate::analysis::measure::{Block, Implementation, Job, Method, Task};
use crate::batch;
use crate::cli::bench::{ensure_distinct_labels, saving};
use crate::cli::{Context, Exit, source, terminal};
use crate::script::Options;
use crate::system::build::{is_source, starts_as_binary};
use crate::system::process::Program;
use crate::system::process::valgrind::Valgrind;

/// Each input takes a few seconds under Valgrind, so of more than this only some are measured.
const MOST_TIMED: usize = 20;
const MARKDOWN_FILE: &str = "performance.md";
const TEXT_FILE: &str = "performance.txt";

impl Args {
    /// Takes each PATH that holds source code and no inputs for a `--program`.
    pub(super) fn find_sources(&mut self, context: &Context) {
        for path in std::mem::take(&mut self.paths) {
            match (
                has_source(&path),
                path.is_dir() && has_input(&path, context),
            ) {
                (true, false) => self
                    .program
                    .push(Program::new(path.to_string_lossy(), &path)),
                (has_source, _) => {
                    if has_source && self.program.is_empty() {
                        let path = path.display();
                        terminal::note(format_args!(
                            "{path} has inputs, so those are analysed; for its source code, give --program {path}"
                        ));
                    }
                    self.paths.push(path);
                }
            }
        }
        let names = Vec::from_iter(self.program.iter().map(short_label));
        if BTreeSet::from_iter(&names).len() == names.len() {
            for (program, name) in self.program.iter_mut().zip(names) {
                program.label = name;
            }
        }
    }
}

fn has_source(path: &Path) -> bool {
    let mut entries = WalkDir::new(path).into_iter().flatten();
    entries.any(|entry| is_source(entry.path()))
}

/// A README.txt is found as an input would be, but holds nothing to run.
fn has_input(path: &Path, context: &Context) -> bool {
    let tasks = Task::of_inputs(batch::find(&[PathBuf::from(path)]));
    let plan = |task: &Task| task.plan(&Options::default(), &context.budget);
    tasks.iter().any(|task| matches!(plan(task), Ok(Some(_))))
}

/// Under Valgrind, an interpreter would take hours, and show only its own functions.
fn is_compiled(program: &Implementation) -> bool {
    let alone = program.as_program().filter(|own| own.words().count() == 1);
    alone
        .and_then(Program::locate)
        .is_some_and(|file| starts_as_binary(&file))
}

/// Source without a label of its own goes by the name of its folder or file.
fn short_label(program: &Program) -> String {
    let path = source::named_by(program).filter(|path| *path == Path::new(&program.label));
    let name = path.and_then(|path| {
        Some(
            path.canonicalize()
                .ok()?
                .file_name()?
                .to_string_lossy()
                .into_owned(),
        )
    });
    name.unwrap_or_else(|| program.label.clone())
}

impl Analysis<'_> {
    pub(super) fn measure_programs(
        &mut self,
        programs: &[Implementation],
        inputs: Option<RunInputs>,
    ) -> Result<()> {
        self.out.claim([MARKDOWN_FILE, TEXT_FILE])?;
        let storages = self
            .args
            .storage
            .iter()
            .copied()
            .map(Implementation::Storage);
        let all = Vec::from_iter(storages.chain(programs.iter().cloned()));
        ensure_distinct_labels(&all)?;
        let uncounted = Vec::from_iter(programs.iter().filter(|own| !own.counts_itself()));
        let needs_valgrind = !uncounted.is_empty() && uncounted.into_iter().all(is_compiled);
        let method = Method {
            is_counted: needs_valgrind && Valgrind::find().is_ok(),
            ..self.method()
        };
        // All the cases of the grid have the same columns.
        let any_case = trials(Operation::CreateGraph, &[(3, 1)]).map(Task::Trial);
        let contents = Job::contents(&Job::each(any_case, &all), &method);
        let journal = self.journal(GRID_FILE, &contents, None)?;
        let mut grid = GrowingGrid::new(&all, method.clone(), self.context)?;
        grid.journal = Some(&journal);
        saving(&[&journal], || {
            match (&self.args.sizes, &self.args.depths) {
                (None, None) => grid.grow(&Operation::ALL),
                (sizes, depths) => {
                    let block = Block::plain(sizes.clone(), depths.clone());
                    let trials = Operation::ALL.into_iter().flat_map(|own| block.trials(own));
                    grid.measure(&Vec::from_iter(trials))
                }
            }
        })?;
        self.exit = self.exit.max(grid.exit);
        self.add_to_report(&journal);
        self.write_up(&grid.run, programs)?;
        if let Some(inputs) = inputs {
            let method = Method {
                by_command: true,
                ..method
            };
            self.time_inputs(inputs, &all, MOST_TIMED, method)?;
        }
        Ok(())
    }

    /// Writes the text to hand in, and says what it lacks.
    fn write_up(&mut self, run: &Run, programs: &[Implementation]) -> Result<()> {
        let labels = Vec::from_iter(programs.iter().map(Implementation::label));
        let costs = Vec::from_iter(labels.iter().map(|label| growth::costs(run, label)));
        let each = labels.iter().zip(&costs);
        let analysed = Vec::from_iter(each.map(|(label, costs)| (&*label.0, &costs[..])));
        for (label, costs) in &analysed {
            for gap in gaps(costs) {
                terminal::note(format_args!("{label}: {gap}"));
                self.exit = self.exit.max(Exit::NothingToDo);
            }
        }
        self.out
            .write(MARKDOWN_FILE, write_up::markdown(&analysed))?;
        self.out.write(TEXT_FILE, write_up::plain_text(&analysed))?;
        let [markdown, text] = [MARKDOWN_FILE, TEXT_FILE].map(|name| self.out.path().join(name));
        terminal::note(format_args!(
            "the text to hand in: {} and {}",
            markdown.display(),
            text.display()
        ));
        Ok(())
    }
}

/// What the cases were too little evidence for.
fn gaps(costs: &[Cost]) -> Vec<String> {
    if costs.is_empty() {
        return vec![
            "no case could be measured; `noughts check --program` shows what is wrong".into(),
        ];
    }
    let gap = |cost: &Cost| match (&cost.found, cost.only_side()) {
        (Err(why), _) => Some(format!("no bound for {}: {why}", cost.resource.name())),
        (Ok(_), Some(_)) => Some("one size of board cannot show the powers of n".into()),
        (Ok(_), None) => None,
    };
    let mut gaps = Vec::from_iter(costs.iter().filter_map(gap));
    gaps.dedup();
    gaps
}
