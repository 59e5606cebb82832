//! The one record of a measurement, and the CSV file that stores it.

mod columns;
mod estimate;
mod measurement;
mod meta;
mod migrate;
mod profile;
mod read;
mod run;
mod single_command;
mod work;
mod workload;

pub use columns::{Columns, Contents};
pub use estimate::{Estimate, RUN_ERROR, USUAL_SAMPLES};
pub use measurement::{
    Checked, CheckedOn, Extent, Kind, Measurement, ProgramCounts, Sample, Scope, Status,
};
pub use meta::{Meta, Progress, Survey, threading};
pub use profile::Profile;
pub use read::{Reader, csv_files, holds_measurements};
pub use run::{Cases, Entry, Run};
pub use single_command::{Flags, Operation, Trial};
pub use work::{Counter, Counters, Unit, Work};
pub use workload::{Choices, InputName, Label, Step, Subject, WholeGame, Workload};
