//! Measures both builds on the same cases, in alternation.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::builds::{NEW, OLD};
use crate::analysis::gate::clock::{CONFIRMING_TIMINGS, plain_rise};
use crate::analysis::gate::highlights::Details;
use crate::analysis::growth::{self, Resource};
use crate::analysis::measure::record::{Measurement, Operation, Run, Status, Trial, Workload};
use crate::analysis::measure::{
    Answers, Cause, FEW_CHECKED_NODES, Implementation, Job, MOST_CHECKED_NODES, Method, Pipeline,
    Task, program_cases,
};
use crate::batch::Input;
use crate::cli::analyze::growing_grid::GrowingGrid;
use crate::cli::{Context, terminal};
use crate::script::Options;

/// Of each case at first, and in each round that confirms a suspicion.
const TIMINGS: usize = 2;
/// A wait shows in most cases, and makes each timing long. So many are enough to report it.
const MOST_CONFIRMED: usize = 3;

pub struct Costs<'a> {
    /// It has both builds, as [`OLD`] and [`NEW`].
    pub run: Run,
    builds: &'a [Implementation; 2],
    tasks: BTreeMap<Workload, Task>,
    pipeline: Pipeline,
    context: &'a Context,
}

impl<'a> Costs<'a> {
    /// Stops at a case on which only the new build runs out of time, since each such takes a minute.
    pub fn measure(
        builds: &'a [Implementation; 2],
        own_inputs: Vec<Input>,
        answers: &mut Answers,
        tolerance: f64,
        context: &'a Context,
    ) -> Result<Self> {
        let programs = Vec::from_iter(builds.iter().filter_map(Implementation::as_program));
        let mut tasks = program_cases::for_programs(&programs, answers);
        tasks.extend(Task::of_inputs(own_inputs));
        let mut costs = Costs {
            run: Run::default(),
            builds,
            tasks: BTreeMap::new(),
            pipeline: Pipeline::new(Method::new(TIMINGS, None), context.budget.clone())?,
            context,
        };
        let bar = terminal::progress_bar(tasks.len() as u64, "cases");
        let mut confirmed = 0;
        for task in tasks {
            bar.inc(1);
            let Some((workload, mut both)) = costs.both(&task, answers)? else {
                continue;
            };
            if confirmed < MOST_CONFIRMED && costs.confirm(&task, &mut both, tolerance)? {
                confirmed += 1;
            }
            let is_endless = both[0].is_ok() && both[1].status == Status::Timeout;
            let [old, new] = both;
            costs.run.extend([
                (workload.clone(), OLD.into(), old),
                (workload.clone(), NEW.into(), new),
            ])?;
            costs.tasks.insert(workload, task);
            if is_endless {
                break;
            }
        }
        Ok(costs)
    }

    /// `None` for an input that is not of the programs' course, and for a built-in case that cannot
    /// be measured in a program that reads all its input first.
    fn both(
        &mut self,
        task: &Task,
        answers: &mut Answers,
    ) -> Result<Option<(Workload, [Measurement; 2])>> {
        let job = Job::each([task.clone()], self.builds);
        let is_silent = |trial: &Trial| {
            ![Operation::PrintGraph, Operation::Evaluate].contains(&trial.operation)
        };
        // A graph that is printed only to be checked takes longer than all the rest of a case.
        self.pipeline.method.most_checked_nodes = match task {
            Task::Trial(trial) if is_silent(trial) => FEW_CHECKED_NODES,
            _ => MOST_CHECKED_NODES,
        };
        let results = self.pipeline.measure_next(&job, answers, &mut |_| ());
        let cases = Vec::from_iter(results.into_iter().flat_map(|result| result.cases));
        for stop in cases.iter().filter_map(|case| case.stop()) {
            ensure!(
                stop.cause == Cause::Case,
                "{}: {}",
                task.subject(),
                stop.reason
            );
            if stop.status == Status::Skipped && matches!(task, Task::Trial(_)) {
                return Ok(None);
            }
        }
        let both = <[_; 2]>::try_from(cases).ok();
        Ok(both.map(|[old, new]| (new.workload, [old.whole, new.whole])))
    }

    /// Times a case again for as long as it looks plainly slower. Gives whether it stayed so.
    fn confirm(
        &mut self,
        task: &Task,
        both: &mut [Measurement; 2],
        tolerance: f64,
    ) -> Result<bool> {
        let mut checked_already = Answers::new(Box::new(|_, _| None));
        while plain_rise(&both[0], &both[1], tolerance).is_some() {
            if both[1].samples.len() >= CONFIRMING_TIMINGS {
                return Ok(true);
            }
            let Some((_, again)) = self.both(task, &mut checked_already)? else {
                break;
            };
            for (case, again) in both.iter_mut().zip(again) {
                match again.is_ok() {
                    true => case.samples.extend(again.samples),
                    false => *case = again,
                }
            }
        }
        Ok(false)
    }
}

impl Details for Costs<'_> {
    fn input(&self, workload: &Workload) -> Option<String> {
        let task = self.tasks.get(workload)?;
        let plan = task.plan(&Options::default(), &self.context.budget);
        Some(plan.ok()??.text())
    }

    fn worse_bound(&self, operation: Operation) -> Option<String> {
        let method = Method::new(1, None);
        let mut grid = GrowingGrid::new(self.builds, method, self.context).ok()?;
        grid.grow(&[operation]).ok()?;
        let [old, new] = [OLD, NEW].map(|label| {
            let mut costs = growth::costs(&grid.run, &label.into()).into_iter();
            let cost = costs.find(|cost| cost.resource == Resource::Work(operation));
            cost?.found.ok()
        });
        let (old, new) = old.zip(new).filter(|(old, new)| new.is_worse_than(old))?;
        let name = operation.name();
        Some(format!(
            "The bound of {name} went from {} to {}.",
            old.bound, new.bound
        ))
    }
}
