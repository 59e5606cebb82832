//! `run --join`: the shards' files in one folder, and their summaries as one table.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context as _, Result};

use crate::batch::{Destination, Input, Record, SUMMARY, Status};
use crate::cli::Exit;
use crate::cli::join::SplitJob;

const STATUS_COLUMN: usize = 2;

pub fn join(
    inputs: &[Input],
    job: &SplitJob,
    folders: &[PathBuf],
    destination: Destination,
) -> Result<Exit> {
    let folders = Vec::from_iter(job.load(folders)?.into_iter().map(|(folder, ())| folder));
    let mut summaries = Vec::new();
    for folder in &folders {
        summaries.push(csv::Reader::from_path(folder.join(SUMMARY))?.into_records());
    }
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(Record::COLUMNS)?;
    let mut statuses = Vec::new();
    // The shards took the inputs in turn.
    for (input, shard) in inputs.iter().zip((0..folders.len()).cycle()) {
        let row = summaries[shard].next();
        let row = row.with_context(|| format!("no shard has a row for {}", input.label()))??;
        table.write_record(&row)?;
        let status = row.get(STATUS_COLUMN).and_then(|name| name.parse().ok());
        statuses.push(status.unwrap_or(Status::Failed));
    }
    let summary = table.into_inner()?;
    let exit = super::exit(statuses.into_iter());
    if let Destination::Folder(out) = destination {
        for (input, folder) in inputs.iter().zip(folders.iter().cycle()) {
            out.copy_results(input, folder)?;
        }
        out.replace_summary(&summary)?;
    }
    exit.remember();
    io::stdout().write_all(&summary)?;
    Ok(exit)
}
