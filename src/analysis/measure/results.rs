//! What came of one job.

use super::case::Case;
use super::record::{Entry, Status, Step, Subject, Workload};
use crate::system::files::Checksum;

pub struct JobResult {
    /// None if the job's file holds nothing to run.
    pub cases: Vec<Case>,
    /// The commands of an input, if they were measured apart.
    pub steps: Vec<Step>,
    pub input_hash: Option<Checksum>,
}

impl JobResult {
    pub fn has_failed(&self) -> bool {
        (self.cases.iter()).any(|case| case.whole.status == Status::Failed)
    }

    pub fn wholes(&self) -> impl Iterator<Item = Entry> {
        let entry = |case: &Case| {
            (
                case.workload.clone(),
                case.label.clone(),
                case.whole.clone(),
            )
        };
        self.cases.iter().map(entry)
    }

    /// The steps at these places. They are made one at a time, since a long script has too many to
    /// hold twice.
    pub fn steps(
        &self,
        places: impl Iterator<Item = usize> + Clone,
    ) -> impl Iterator<Item = Entry> {
        self.cases.iter().flat_map(move |case| {
            places.clone().filter_map(move |place| {
                let input = case.workload.subject.input()?.clone();
                let workload = Workload {
                    subject: Subject::Step(input, self.steps[place].clone()),
                    ..case.workload
                };
                let part = case.parts.get(place).unwrap_or(&case.whole);
                Some((workload, case.label.clone(), part.clone()))
            })
        })
    }

    /// What `bench` writes: the steps if there are any, and otherwise the wholes.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let wholes = self.wholes().filter(|_| self.steps.is_empty());
        wholes.chain(self.steps(0..self.steps.len()))
    }
}
