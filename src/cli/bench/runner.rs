//! Measuring a list of jobs with a progress bar, and writing each one's rows as soon as it is done.

use std::path::Path;

use anyhow::{Context as _, Result, bail};

use super::sink::Sink;
use crate::batch::Input;
use crate::cli::{Context, Exit, terminal};
use crate::measure::{
    Bench, Contender, Method, Outcome, Plan, Status, Stop, Trial, Workload, record,
};

/// What a job measures.
pub enum Subject {
    Trial(Trial),
    Input(Input),
}

/// One workload and all that run it. It is what `--shard` deals out, so that contenders which are
/// compared are always timed side by side.
pub struct Job {
    pub subject: Subject,
    pub contenders: Vec<Contender>,
}

impl Job {
    pub fn workload(&self) -> Workload {
        match &self.subject {
            Subject::Trial(trial) => Workload::Trial(*trial),
            Subject::Input(input) => Workload::Input(input.label()),
        }
    }

    /// `None` for a file that was only found, and holds nothing to run.
    fn plan(&self, context: &Context) -> Option<Result<Plan, (Stop, Exit)>> {
        let failed = |why: String, exit| Some(Err((Stop::new(Status::Failed, why), exit)));
        match &self.subject {
            Subject::Trial(trial) => {
                Some(Plan::for_trial(*trial).map_err(|stop| (stop, Exit::Success)))
            }
            Subject::Input(input) => match Plan::for_input(input, &context.budget) {
                Ok(None) if input.named => {
                    failed("it holds no script or game".into(), Exit::Failed)
                }
                Ok(plan) => plan.map(Ok),
                Err(error) => failed(format!("cannot read it: {error}"), Exit::Trouble),
            },
        }
    }
}

/// How jobs are measured, and where their rows go.
pub struct Run<'a> {
    pub method: Method,
    /// A file, or else stdout.
    pub out: Option<&'a Path>,
    /// Whether stderr is told why each skipped case was.
    pub announces_skips: bool,
}

impl Run<'_> {
    pub fn measure(&self, jobs: &[Job], context: &Context) -> Result<Exit> {
        let bench =
            Bench::new(self.method, context.budget.clone()).context("cannot start a thread")?;
        let mut sink = Sink::new(self.out, jobs, context)?;
        let bar = terminal::progress_bar(jobs.len() as u64, "cases");
        let (mut exit, mut has_rows) = (Exit::Success, false);
        for job in bar.wrap_iter(jobs.iter()) {
            let workload = job.workload();
            bar.set_message(workload.to_string());
            let outcomes = match job.plan(context) {
                None => continue,
                Some(Ok(plan)) => bench.measure(&plan, &job.contenders),
                Some(Err((stop, code))) => {
                    exit = exit.max(code);
                    job.contenders
                        .iter()
                        .map(|_| Outcome::from(stop.clone()))
                        .collect()
                }
            };
            let mut rows = Vec::new();
            for (contender, Outcome { case, stop }) in job.contenders.iter().zip(outcomes) {
                let label = contender.label();
                if let Some(stop) = stop {
                    exit = exit.max(self.announce(&stop, &format!("{workload} on {label}"))?);
                }
                rows.extend(record::rows(&workload, &label, &case));
            }
            sink.push(rows, context)?;
            has_rows = true;
        }
        drop(bar);
        if !has_rows {
            terminal::error("nothing to measure: no file that was found holds a script or a game");
            return Ok(Exit::NothingToDo);
        }
        sink.finish()?;
        Ok(exit)
    }

    fn announce(&self, stop: &Stop, case: &str) -> Result<Exit> {
        let message = format!("{}: {case}: {}", stop.status.name(), stop.reason);
        match stop.status {
            _ if stop.fatal => bail!("{}", stop.reason),
            Status::Failed => {
                terminal::error(message);
                return Ok(Exit::Failed);
            }
            Status::Skipped if !self.announces_skips => {}
            _ => terminal::note(message),
        }
        Ok(Exit::Success)
    }
}
