//! What became of each input of a batch, and its row in summary.csv.

use std::io;
use std::time::Duration;

use super::Input;
use crate::output::table::{Value, row};
use crate::script::{Diagnostic, Dialect, Summary};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Ok,
    /// Something in it was refused, or it was named and has nothing to run.
    Errors,
    /// It was found in a folder and has nothing to run.
    Skipped,
    /// It could not be read, or its output could not be written.
    Failed,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub status: Status,
    /// Absent if the input was skipped or failed.
    pub summary: Option<Summary>,
    pub time: Duration,
}

impl Record {
    pub const COLUMNS: [&str; 9] = [
        "input",
        "dialect",
        "status",
        "commands",
        "errors",
        "result",
        "peak_nodes",
        "peak_links",
        "time_ns",
    ];

    pub(super) fn row(&self, input: &Input) -> Vec<Value> {
        let summary = self.summary.as_ref();
        let script = summary.filter(|summary| summary.dialect == Some(Dialect::Hw8));
        row![
            input.label(),
            summary
                .and_then(|summary| summary.dialect)
                .map(Dialect::name),
            <&str>::from(self.status),
            summary.map(|summary| summary.commands),
            summary.map(|summary| summary.errors),
            summary.and_then(|summary| summary.result),
            script.map(|summary| summary.peak_nodes.clone()),
            script.map(|summary| summary.peak_links.clone()),
            summary.map(|_| u64::try_from(self.time.as_nanos()).unwrap_or(u64::MAX)),
        ]
    }
}

/// How one attempt at an input ended.
pub(super) enum Attempted {
    /// With the messages that are still to be shown.
    Ran(Summary, String),
    Skipped,
    Failed(String),
    /// It needs more than it may have beside other inputs.
    RunAlone,
}

impl Attempted {
    pub fn unreadable(error: &io::Error) -> Self {
        Self::Failed(format!("cannot read it: {error}"))
    }

    /// The record and the messages of an input that needs no further attempt.
    pub fn settle(self, input: &Input, time: Duration) -> Option<(Record, String)> {
        let (status, summary, messages) = match self {
            Self::Ran(summary, messages) if summary.errors == 0 => {
                (Status::Ok, Some(summary), messages)
            }
            Self::Ran(summary, messages) => (Status::Errors, Some(summary), messages),
            Self::Skipped => (Status::Skipped, None, String::new()),
            Self::Failed(reason) => {
                let error = Diagnostic::about_file(&reason);
                (
                    Status::Failed,
                    None,
                    format!("{:#}", error.display(&input.label())),
                )
            }
            Self::RunAlone => return None,
        };
        Some((
            Record {
                status,
                summary,
                time,
            },
            messages,
        ))
    }
}
