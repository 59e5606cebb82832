//! `bench --join`: the measurements of all the shards as one run.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::Args;
use crate::analysis::measure::record::{Columns, Meta, Reader, Run, Status};
use crate::analysis::measure::{Job, Method};
use crate::cli::join::{self, OTHER_JOB, SplitJob};
use crate::cli::{Context, Exit};
use crate::output::table::{Format, TableWriter};
use crate::system::files::{ProtectedInputs, is_stream};

/// `jobs` are those of all the shards.
pub fn split_job(jobs: &[Job], method: &Method) -> SplitJob {
    let name = |job: &Job| {
        let labels = job.implementations.iter().map(|own| own.label());
        format!("{} {:?}", job.task.subject(), Vec::from_iter(labels))
    };
    SplitJob::new(format!("{method:?}"), jobs.iter().map(name))
}

pub fn join(
    args: &Args,
    job: &SplitJob,
    columns: &Columns,
    inputs: &ProtectedInputs,
    context: &Context,
) -> Result<Exit> {
    let files = job.gather(&args.select.join, |file| {
        Ok((shard_in(file, job)?, file.to_owned()))
    })?;
    let run = Reader::new(context.budget.memory()).run(&files)?;
    let has_failed = (run.cases()).any(|(_, _, case)| case.status == Status::Failed);
    let exit = if has_failed {
        Exit::Failed
    } else {
        Exit::Success
    };
    let meta = joined_meta(args, &run);
    let mut writer = TableWriter::new(Vec::new(), Format::Csv, &columns.names());
    columns.write(run.into_entries(), &mut writer)?;
    let table = writer.finish()?;
    if let Some(out) = args.out.as_deref().filter(|out| !is_stream(out)) {
        inputs.write(out, &table)?;
        inputs.write(&Meta::path_beside(out), meta.json())?;
    }
    exit.remember();
    io::stdout().write_all(&table)?;
    Ok(exit)
}

/// K and N of the finished shard of `job` that wrote `file`.
fn shard_in(file: &Path, job: &SplitJob) -> Result<(usize, usize)> {
    let meta = Meta::read_beside(file).context(join::UNFINISHED)?;
    let is_running = file.with_added_extension("journal").exists();
    ensure!(meta.partial.is_none() && !is_running, join::UNFINISHED);
    let shard = meta.shard.context(join::UNFINISHED)?;
    ensure!(meta.job == Some(job.checksum), OTHER_JOB);
    Ok(shard)
}

/// It names every processor, so that a run on several is not compared with a run on one of them.
fn joined_meta(args: &Args, run: &Run) -> Meta {
    let first = run.metas.first().cloned().unwrap_or_default();
    let processors = BTreeSet::from_iter(run.metas.iter().map(|meta| meta.cpu.as_str()));
    Meta {
        cpu: Vec::from_iter(processors).join(" and "),
        label: args.label.clone().or(first.label),
        shard: None,
        job: None,
        ..first
    }
}
