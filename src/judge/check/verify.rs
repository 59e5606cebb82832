//! A quick check that a program is right, before it is measured.

use super::{Candidate, Case, Finding, Judge, Question};
use crate::system::process::Program;

/// Judges `program` on the text of each input in turn, as `check --program` does, and gives the
/// first finding that is not a pass.
pub fn verify(program: &Program, inputs: &[String], judge: &Judge, memory: u64) -> Finding {
    let candidate = Candidate::new(program.clone());
    let mut case = Case::new(judge, memory, true);
    for input in inputs {
        let finding = Question::parse(input.as_bytes(), judge.options.dialect)
            .map_or_else(Finding::trouble, |own| case.by_meaning(&candidate, &own));
        if !finding.passed() {
            return finding;
        }
    }
    Finding::pass()
}
