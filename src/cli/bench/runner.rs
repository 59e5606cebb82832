//! Measuring a list of jobs with a progress bar, and passing on each one's rows as soon as it is done.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::analysis::measure::record::{Checked, Label, RUN_ERROR, Run, Status};
use crate::analysis::measure::{
    Answers, Cause, Job, JobResult, Journal, Method, Mistake, Pipeline, Precision,
};
use crate::budget::interrupt;
use crate::cli::{Context, Exit, terminal};
use crate::judge::check::{Judge, Verdict, Words, verify};
use crate::output::units::counted;
use crate::script::Options;
use crate::system::process::Program;

/// The time for a program's answer to one small case.
const CHECK_TIME: Duration = Duration::from_secs(10);

/// It may be given one list of jobs after another, and checks each program's answers only once.
pub struct Runner {
    pipeline: Pipeline,
    pub answers: Answers,
    /// Whether skipped and imprecise cases are left to a report to mention.
    is_quiet: bool,
    /// Each reason for which a program has failed, and in how many more cases than the one that was named.
    repeats: BTreeMap<(Label, String), usize>,
}

impl Runner {
    pub fn new(method: Method, context: &Context) -> Result<Runner> {
        Ok(Runner {
            answers: Runner::checker(method.options, Words::default(), context),
            pipeline: Pipeline::new(method, context.budget.clone())?,
            is_quiet: false,
            repeats: BTreeMap::new(),
        })
    }

    /// Checks programs as `check --program` does.
    pub fn checker(options: Options, words: Words, context: &Context) -> Answers {
        let options = Options {
            dialect: None,
            ..options
        };
        let judge = Judge {
            words,
            ..Judge::new(options, CHECK_TIME)
        };
        let memory = context.budget.memory();
        Answers::new(Box::new(move |program, inputs| {
            first_mistake(program, inputs, &judge, memory)
        }))
    }

    pub fn quiet(mut self) -> Runner {
        self.is_quiet = true;
        self
    }

    /// Adds the cases to `run`, and to the `journal` if there is one.
    pub fn collect(
        &mut self,
        jobs: &[Job],
        run: &mut Run,
        journal: Option<&Journal>,
    ) -> Result<Exit> {
        if let Some(journal) = journal {
            journal.expect(jobs, &self.pipeline.method);
        }
        self.each(jobs, &mut |result| {
            run.extend(result.entries())?;
            journal.map_or(Ok(()), |own| own.push(result, result.entries()))
        })
    }

    /// Measures those of the expected `jobs` that the journal lacks, and saves it.
    pub fn record(&mut self, jobs: &[Job], journal: &Journal) -> Result<Exit> {
        let earlier = journal.progress();
        let lacked = jobs.get(earlier.finished..).unwrap_or_default();
        let mut push = |result: &JobResult| journal.push(result, result.entries());
        let exit = saving(&[journal], || self.each(lacked, &mut push))?;
        Ok(match earlier.failed {
            0 => exit,
            _ => exit.max(Exit::Failed),
        })
    }

    /// Gives each job's result to `on_job`.
    pub fn each(
        &mut self,
        jobs: &[Job],
        on_job: &mut dyn FnMut(&JobResult) -> Result<()>,
    ) -> Result<Exit> {
        let samples = jobs.len() * self.pipeline.method.samples;
        let bar = terminal::progress_bar(samples as u64, "samples");
        let mut on_sample = |count| bar.inc(count as u64);
        let mut exit = Exit::Success;
        let mut margins = Vec::new();
        let mut remaining = jobs;
        while let Some(next) = remaining.first() {
            bar.set_message(next.task.subject().to_string());
            let group = (self.pipeline).measure_next(remaining, &mut self.answers, &mut on_sample);
            remaining = &remaining[group.len()..];
            for warning in std::mem::take(&mut self.answers.warnings) {
                terminal::warning_once(&warning);
            }
            for result in group {
                exit = exit.max(self.announce(&result)?);
                margins.extend(self.imprecise_cases(&result));
                on_job(&result)?;
            }
        }
        self.sum_up_failures();
        self.explain_imprecision(&margins);
        Ok(exit)
    }

    /// The name and the margin of each case that did not reach `--precision`.
    fn imprecise_cases(&self, result: &JobResult) -> Vec<(String, f64)> {
        let Some(precision) = self.pipeline.method.precision.filter(|_| !self.is_quiet) else {
            return Vec::new();
        };
        (result.cases.iter())
            .filter_map(|case| Some((case.name(), case.margin()?)))
            .filter(|(_, margin)| *margin > precision.margin)
            .collect()
    }

    fn explain_imprecision(&self, cases: &[(String, f64)]) {
        let widest = cases.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some(((name, margin), precision)) = widest.zip(self.pipeline.method.precision) else {
            return;
        };
        let cause = if precision.margin < Precision::BEST {
            format!(
                "Times differ by about {:.0}% from one run to the next, so no interval is narrower; \
                 --instrument counts instructions exactly",
                100.0 * RUN_ERROR
            )
        } else {
            format!(
                "The machine's speed still varied after {} of further samples; give a larger \
                 --budget, or use a quieter machine",
                humantime::format_duration(precision.time)
            )
        };
        terminal::warning(format_args!(
            "cases that did not reach --precision: {}; the widest is {name}, at ±{:.1}%. {cause}",
            cases.len(),
            100.0 * margin
        ));
    }

    /// Says which cases stopped, and why.
    fn announce(&mut self, result: &JobResult) -> Result<Exit> {
        let mut exit = Exit::Success;
        for case in &result.cases {
            let Some(stop) = case.stop() else { continue };
            let message = format!("{}: {}: {}", stop.status.name(), case.name(), stop.reason);
            if stop.status != Status::Failed {
                if !self.is_quiet {
                    terminal::note(message);
                }
                continue;
            }
            exit = exit.max(match stop.cause {
                Cause::Case => Exit::Failed,
                Cause::Tool => Exit::Trouble,
                Cause::Machine => bail!("{}", stop.reason),
            });
            if case.whole.program().is_some() && stop.cause == Cause::Case {
                let failure = (case.label.clone(), stop.reason.clone());
                if let Some(repeats) = self.repeats.get_mut(&failure) {
                    *repeats += 1;
                    continue;
                }
                self.repeats.insert(failure, 0);
            }
            terminal::error(message);
        }
        Ok(exit)
    }

    fn sum_up_failures(&mut self) {
        for ((label, reason), repeats) in self.repeats.iter_mut().filter(|(_, own)| **own > 0) {
            let cases = counted(std::mem::take(repeats), "more case");
            terminal::error(format_args!("failed: {cases} on {label}: {reason}"));
        }
    }
}

/// Runs `work`, and saves the `journals`. If it is interrupted, they keep what is finished.
pub fn saving<T>(journals: &[&Journal], work: impl FnOnce() -> Result<T>) -> Result<T> {
    let keep = || {
        for (kept, journal) in Vec::from_iter(journals.iter().map(|own| (own.keep(), own))) {
            let path = journal.path();
            match kept {
                Ok(true) => {}
                Ok(false) => terminal::note(format_args!(
                    "{} is still that of the earlier run",
                    path.display()
                )),
                Err(error) => terminal::error(error),
            }
            if journal.can_be_resumed() && journal.has_rows() {
                terminal::note("the same command with --resume finishes this run");
            }
        }
    };
    interrupt::keeping(keep, || {
        let result = work()?;
        journals.iter().try_for_each(|own| own.finish())?;
        Ok(result)
    })
}

fn first_mistake(
    program: &Program,
    inputs: &[String],
    judge: &Judge,
    memory: u64,
) -> Option<Mistake> {
    let found = verify(program, inputs, judge, memory);
    let checked = match found.verdict {
        Verdict::Pass => return None,
        Verdict::Differs => Checked::Differs,
        _ => Checked::Unreadable,
    };
    Some(Mistake {
        checked,
        is_unfinished: found.needs_memory
            || matches!(found.verdict, Verdict::TimedOut | Verdict::TooMuchOutput),
        message: found.message.to_string(),
    })
}
