//! From jobs to their results: the size of each graph, then samples in groups, then counts.

use std::cell::LazyCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use bytesize::ByteSize;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::answers::Answers;
use super::blocks;
use super::case::{Case, Runner};
use super::engine::OnEngine;
use super::heap;
use super::job::{Implementation, Job};
use super::method::Method;
use super::plan::Plan;
use super::program::{self, PATIENCE};
use super::record::{Choices, Kind, Measurement, Sample, Workload};
use super::results::JobResult;
use super::rounds::{Group, StartedJob};
use super::stop::{Cause, Stop};
use super::storage::{OnStorage, Tally};
use super::valgrind::Counting;
use crate::budget::Budget;
use crate::engine::graph::StorageKind;
use crate::script::hw8::{Command, Settings};
use crate::system::process::MissingTool;

pub struct Pipeline {
    pub method: Method,
    budget: Budget,
    /// One thread, for counts that no scheduling can change.
    counting_pool: ThreadPool,
    pools: Vec<Arc<ThreadPool>>,
    /// If the method counts. It is missed only by a case that needs it.
    valgrind: Option<Result<Counting, MissingTool>>,
}

impl Pipeline {
    /// Its graphs must fit `budget`.
    pub fn new(method: Method, budget: Budget) -> anyhow::Result<Pipeline> {
        heap::keep_freed_memory(budget.memory() / 8);
        let pool = |threads: usize| {
            let pool = ThreadPoolBuilder::new().num_threads(threads).build();
            pool.context("cannot start a thread")
        };
        let pools = method.threads.iter().map(|&own| pool(own).map(Arc::new));
        Ok(Pipeline {
            counting_pool: pool(1)?,
            pools: pools.collect::<Result<_, _>>()?,
            valgrind: method.is_counted.then(|| Counting::new(budget.memory())),
            method,
            budget,
        })
    }

    /// Measures as many of the first `jobs` as make one group. `on_sample` is told how many jobs
    /// each sample was of.
    pub fn measure_next(
        &self,
        jobs: &[Job],
        answers: &mut Answers,
        on_sample: &mut dyn FnMut(usize),
    ) -> Vec<JobResult> {
        let mut group = Group::new(&self.method, &self.budget);
        for job in jobs {
            group.add(self.start(job, answers));
            if group.is_full() {
                break;
            }
        }
        group.measure(on_sample);
        let jobs = group.jobs.into_par_iter();
        jobs.map(|job| self.finish(job)).collect()
    }

    /// Makes the job's plan, and starts each of its cases.
    fn start(&self, job: &Job, answers: &mut Answers) -> StartedJob {
        let mut started = StartedJob::default();
        if let Err(stop) = self.try_start(job, answers, &mut started) {
            let stopped = |own| Case::new(self.workload(job), own, Err(stop.clone()));
            started.cases = job.implementations.iter().map(stopped).collect();
        }
        if !self.pools.is_empty() {
            let cases = std::mem::take(&mut started.cases);
            for pool in &self.pools {
                started
                    .cases
                    .extend(cases.iter().map(|case| case.clone().on(pool)));
            }
        }
        started
    }

    /// The error stops all the cases of the job.
    fn try_start(
        &self,
        job: &Job,
        answers: &mut Answers,
        started: &mut StartedJob,
    ) -> Result<(), Stop> {
        let Some(plan) = job.task.plan(&self.method.options, &self.budget)? else {
            return Ok(());
        };
        let plan = &*started.plan.insert(plan.split(self.method.by_command));
        started.bytes = self.bytes_held(job, plan)?;
        // The graph of every program is taken to be that of the default storage.
        let reference = LazyCell::new(|| {
            let deadline = Instant::now().checked_add(self.program_time());
            let budget = self.budget.clone().with_deadline(deadline);
            self.tally(plan, self.settings(StorageKind::default()), &budget)
        });
        for implementation in &job.implementations {
            let program = implementation.as_program();
            if program.is_some_and(|program| answers.is_of_other_course(program, plan)) {
                continue;
            }
            let runner = self.runner(implementation, plan);
            let mut case = Case::new(self.workload(job), implementation, runner);
            match program.filter(|_| case.is_running()) {
                Some(_) => self.start_program(&mut case, plan, &reference, answers),
                None => self.start_built_in(&mut case, plan),
            }
            started.cases.push(case);
        }
        let sizes = Vec::from_iter(started.cases.iter().filter_map(|case| case.whole.after));
        if sizes.windows(2).any(|pair| pair[0] != pair[1]) {
            // There is no telling which one is wrong, so none of them is timed.
            return Err(Stop::failed(
                "the implementations built graphs of different sizes",
            ));
        }
        Ok(())
    }

    /// What a job's plan and results hold until its rows are written. A vector may have twice the
    /// room that it needs.
    fn bytes_held(&self, job: &Job, plan: &Plan) -> Result<u64, Stop> {
        let stretches = plan.stretches().len();
        let cases = job.implementations.len() * self.pools.len().max(1);
        let samples = 2 * self.method.samples * size_of::<Sample>();
        let results = cases * (stretches + 1) * (size_of::<Measurement>() + samples);
        let bytes = (results + plan.measured().len() * size_of::<(Command, u64)>()) as u64;
        if stretches == 1 || bytes <= self.budget.memory() / 2 {
            return Ok(bytes);
        }
        Err(Stop::skipped(format!(
            "the results of its {stretches} commands would take {}, over half of --max-memory; \
             raise that, or give fewer storages or --samples",
            ByteSize(bytes).display().si()
        )))
    }

    /// Finds the size of the graph, and a storage's steps.
    fn start_built_in(&self, case: &mut Case, plan: &Plan) {
        case.allowed = self.method.time;
        case.pass(&self.budget, |case, budget| {
            match case.runner {
                Ok(Runner::Storage { settings, .. }) => {
                    case.fill_in(&self.tally(plan, settings, budget)?);
                }
                Ok(Runner::Engine(engine)) => {
                    case.label = Implementation::Engine(engine.engine()).label();
                    case.whole.after = Some(engine.size(budget)?);
                }
                _ => {}
            }
            Ok(())
        });
    }

    /// Finds what its figures will cover, and checks its answers.
    fn start_program(
        &self,
        case: &mut Case,
        plan: &Plan,
        reference: &Result<Vec<Tally>, Stop>,
        answers: &mut Answers,
    ) {
        let Ok(Runner::Program(own)) = case.runner.clone() else {
            return;
        };
        case.allowed = Some(self.program_time());
        case.pass(&self.budget, |case, budget| {
            let scope = own.scope(plan, program::limits(self.program_time(), budget.memory()))?;
            case.program_counts().for_each(|own| own.scope = scope);
            case.fill_in(reference.as_ref().map_err(Stop::clone)?);
            Ok(())
        });
        if case.is_running() {
            let name = case.workload.subject.to_string();
            let nodes = case.whole.peak.map_or(0, |peak| peak.nodes);
            let is_small = plan.printed_nodes(nodes) <= self.method.most_checked_nodes;
            let (checked, checked_on) = answers.check(&own.program, plan, &name, is_small);
            for counts in case.program_counts() {
                counts.checked = Some(checked);
                counts.checked_on = Some(checked_on);
            }
        }
    }

    fn program_time(&self) -> Duration {
        self.method.time.unwrap_or(PATIENCE)
    }

    fn tally(&self, plan: &Plan, settings: Settings, budget: &Budget) -> Result<Vec<Tally>, Stop> {
        (self.counting_pool).install(|| OnStorage { plan, settings }.count(budget))
    }

    fn runner(&self, implementation: &Implementation, plan: &Plan) -> Result<Runner, Stop> {
        if let Some(Err(missing)) = &self.valgrind
            && !implementation.counts_itself()
        {
            return Err(Stop::caused_by(Cause::Machine, missing));
        }
        match (implementation, plan) {
            (Implementation::Engine(engine), Plan::WholeGame { variant, solve }) => {
                OnEngine::new(variant, *solve, *engine, &self.budget).map(Runner::Engine)
            }
            (Implementation::Engine(_), _) | (_, Plan::WholeGame { .. }) => Err(Stop::skipped(
                "whole games and engines go only with each other",
            )),
            (Implementation::Storage(storage), _) => {
                let settings = self.settings(*storage);
                if storage.searches_linearly() {
                    self.admit_search(plan, settings)?;
                }
                Ok(Runner::Storage { settings, batch: 1 })
            }
            (Implementation::Program(program), _) => Ok(Runner::Program(program.clone())),
        }
    }

    fn settings(&self, storage: StorageKind) -> Settings {
        Settings {
            storage,
            ..self.method.options.settings
        }
    }

    /// Refuses a search that would take too long. The session itself refuses a graph that is too large.
    fn admit_search(&self, plan: &Plan, settings: Settings) -> Result<(), Stop> {
        let largest = plan.largest_graph(settings);
        let search = largest.map_or(0.0, |size| size.links * size.nodes);
        if search <= self.method.search_limit {
            return Ok(());
        }
        // This is still enough when it is rounded to one digit.
        let enough = 1.5 * search;
        Err(Stop::skipped(format!(
            "its linear search would be too slow (up to {search:.1e} steps); \
             to measure it anyway, give --search-limit {enough:.0e}"
        )))
    }

    fn workload(&self, job: &Job) -> Workload {
        Workload {
            subject: job.task.subject(),
            choices: Choices::of(self.method.options.settings),
            threads: None,
        }
    }

    fn finish(&self, mut started: StartedJob) -> JobResult {
        let plan = started.plan.as_ref();
        let input_hash = plan.and_then(Plan::input_hash);
        started.cases.par_iter_mut().for_each(|case| {
            if let Some(Err(stop)) = plan.map(|plan| self.count(plan, case)) {
                case.runner = Err(stop);
            }
            case.close(input_hash);
        });
        let by_command = plan.filter(|_| self.method.by_command);
        JobResult {
            steps: by_command.map_or(Vec::new(), Plan::steps),
            cases: started.cases,
            input_hash,
        }
    }

    /// Counts the work of a case that has been timed, if the method asks for that.
    fn count(&self, plan: &Plan, case: &mut Case) -> Result<(), Stop> {
        if let Ok(Runner::Program(own)) = &case.runner
            && let Some(build) = &own.counting
        {
            let limits = blocks::limits(case.last_pass, self.budget.memory());
            if let Some(counted) = blocks::count(build, plan, limits)? {
                case.record(counted);
            }
            return Ok(());
        }
        let (Some(Ok(valgrind)), Ok(runner)) = (&self.valgrind, &case.runner) else {
            return Ok(());
        };
        let limits = valgrind.limits(case.last_pass);
        let work = match runner {
            Runner::Program(own) => {
                let program = own.on_threads(case.workload.threads);
                let scope = case.whole.scope();
                let with_heap = self.method.with_heap;
                case.record(valgrind.program(&program, plan, scope, with_heap, limits)?);
                return Ok(());
            }
            Runner::Storage { settings, .. } => valgrind.storage(*settings, plan, limits)?,
            Runner::Engine(engine) => valgrind.engine(*engine, limits)?,
        };
        if let Kind::Storage { instructions, .. } | Kind::Engine { instructions } =
            &mut case.whole.kind
        {
            *instructions = Some(work);
        }
        Ok(())
    }
}
