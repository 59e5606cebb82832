//! All the cases of one run, which may be spread over several files.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Error, Result, ensure};

use super::measurement::{Kind, Measurement};
use super::meta::Meta;
use super::workload::{Label, Workload};
use crate::system::files::Checksum;

/// One case, as a file holds it.
pub type Entry = (Workload, Label, Measurement);

/// The cases of one workload.
pub type Cases = Vec<(Label, Measurement)>;

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub workloads: BTreeMap<Workload, Cases>,
    /// In the order in which the files first name them.
    pub labels: Vec<Label>,
    /// Of each file that has one.
    pub metas: Vec<Meta>,
    /// The build of each program.
    builds: BTreeMap<Label, Checksum>,
}

impl Run {
    pub fn is_empty(&self) -> bool {
        self.workloads.is_empty()
    }

    /// Every case, in the order of the tables.
    pub fn cases(&self) -> impl Iterator<Item = (&Workload, &Label, &Measurement)> {
        self.workloads.iter().flat_map(|(workload, cases)| {
            (cases.iter()).map(move |(label, case)| (workload, label, case))
        })
    }

    pub fn get(&self, workload: &Workload, label: &Label) -> Option<&Measurement> {
        let mut cases = self.workloads.get(workload)?.iter();
        cases.find(|(own, _)| own == label).map(|(_, case)| case)
    }

    /// The message for a label that the user named and no row has.
    pub fn no_such_label(&self, label: &Label) -> String {
        let known: Vec<&str> = self.labels.iter().take(20).map(|label| &*label.0).collect();
        let known = known.join(", ");
        format!("no row has the storage `{label}`; there are: {known}")
    }

    /// Adds a case, or more samples of one. The error says why it cannot be of this run.
    pub fn add(
        &mut self,
        workload: Workload,
        label: &Label,
        case: Measurement,
    ) -> Result<(), String> {
        if let (Kind::Program(_), Some(build)) = (&case.kind, case.program_hash)
            && *self.builds.entry(label.clone()).or_insert(build) != build
        {
            return Err(format!("an earlier row is of another build of `{label}`"));
        }
        if !self.labels.iter().rev().any(|known| known == label) {
            self.labels.push(label.clone());
        }
        let cases = self.workloads.entry(workload).or_default();
        if cases.iter().any(|(_, own)| own.is_of_other_input(&case)) {
            return Err("an earlier row is of another input with the same name".into());
        }
        match cases.iter_mut().find(|(own, _)| own == label) {
            Some((_, earlier)) => pool(earlier, case),
            None => {
                cases.reserve_exact(1);
                cases.push((label.clone(), case));
                Ok(())
            }
        }
    }

    /// For cases that were measured together, and so are of one run.
    pub fn extend(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<()> {
        for (workload, label, case) in entries {
            self.add(workload, &label, case).map_err(Error::msg)?;
        }
        Ok(())
    }

    pub fn into_entries(self) -> impl Iterator<Item = Entry> {
        self.workloads.into_iter().flat_map(|(workload, cases)| {
            (cases.into_iter()).map(move |(label, case)| (workload.clone(), label, case))
        })
    }

    /// Fails if the files are some of the shards of a run, and not all.
    pub fn ensure_all_shards(&self) -> Result<()> {
        let shards: BTreeSet<_> = self.metas.iter().filter_map(|meta| meta.shard).collect();
        for &(_, count) in &shards {
            let missing = (1..=count).find(|&number| !shards.contains(&(number, count)));
            ensure!(
                missing.is_none(),
                "shard {}/{count} of the measurements is missing",
                missing.unwrap_or_default()
            );
        }
        Ok(())
    }
}

/// Takes another row of a case into the `earlier` ones, if it is of the same build.
fn pool(earlier: &mut Measurement, row: Measurement) -> Result<(), String> {
    if Checksum::differ(earlier.program_hash, row.program_hash) {
        return Err("an earlier row of this case is of another build".into());
    }
    // Without hashes, only the counts can tell two builds apart.
    let is_same_build = earlier.program_hash.and(row.program_hash).is_some();
    let counts = |case: &Measurement| (case.scope(), case.after, case.work(), case.memory());
    if !is_same_build && earlier.is_ok() && row.is_ok() && counts(earlier) != counts(&row) {
        return Err("an earlier row of this case has other counts".into());
    }
    if row.status > earlier.status {
        earlier.status = row.status;
        earlier.reason = row.reason;
    }
    if let (Kind::Program(own), Kind::Program(new)) = (&mut earlier.kind, row.kind) {
        own.checked = own.checked.max(new.checked);
        // Only the first row of a case has its profile, but a spreadsheet may have sorted them.
        own.profile = own.profile.take().or(new.profile);
    }
    earlier.samples.extend(row.samples);
    Ok(())
}
