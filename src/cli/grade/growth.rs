//! The growth of a submission's `create_graph`, found as `analyze` finds it, on a few small graphs.

use std::path::Path;

use crate::analysis::growth::{Cost, Resource};
use crate::analysis::measure::record::{Operation, Status};
use crate::analysis::measure::{Answers, Implementation, Job, Method, Pipeline, Task};
use crate::budget::Budget;
use crate::cli::analyze::growing_grid::trials;
use crate::judge::grade::FoundGrowth;
use crate::system::build::{self, Built, Recipe};
use crate::system::counting::CountingBuild;

/// Sides and depths, with up to 1,100 nodes.
const GRAPHS: [(u64, u64); 5] = [(3, 2), (3, 3), (3, 4), (4, 2), (5, 2)];

/// C++ is counted by line, and any other compiled program under Valgrind.
pub fn find(
    built: &Built,
    folder: &Path,
    recipe: &Recipe,
    memory: u64,
) -> Result<FoundGrowth, String> {
    if built.binary.is_none() {
        return Err("that needs a compiled program".into());
    }
    let program = match CountingBuild::new(folder, recipe) {
        Ok(counting) => Implementation::counted_by(built.program.clone(), counting),
        Err(build::Error::NoSource(_)) => Implementation::program(built.program.clone()),
        Err(_) => return Err("it cannot be built for counting".into()),
    };
    let method = Method {
        is_counted: true,
        ..Method::new(1, None)
    };
    let pipeline = Pipeline::new(method, Budget::new(memory)).map_err(|error| error.to_string())?;
    let jobs = Job::each(
        trials(Operation::CreateGraph, &GRAPHS).map(Task::Trial),
        &[program],
    );
    // The rubric has judged its answers.
    let mut answers = Answers::new(Box::new(|_, _| None));
    let mut cases = Vec::new();
    for job in jobs.chunks(1) {
        for result in pipeline.measure_next(job, &mut answers, &mut |_| {}) {
            for (workload, _, case) in result.entries() {
                if case.status != Status::Ok || case.work().is_none() {
                    return Err(case
                        .reason
                        .as_deref()
                        .unwrap_or("its work cannot be counted")
                        .into());
                }
                cases.extend(workload.subject.trial().map(|trial| (trial, case)));
            }
        }
    }
    let cases = Vec::from_iter(cases.iter().map(|(trial, case)| (*trial, case)));
    let cost =
        Cost::find(Resource::Work(Operation::CreateGraph), &cases, &[]).ok_or("no case ran")?;
    let bound = &cost.found.as_ref().map_err(ToString::to_string)?.bound;
    if !bound.grows() {
        return Err("`create_graph` does no work until something is printed".into());
    }
    Ok(FoundGrowth {
        bound: bound.to_string(),
        is_quadratic: bound.is_quadratic(),
        reason: cost.reason(),
    })
}
