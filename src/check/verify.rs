//! A quick check that a program is right, before it is measured.

use std::time::Duration;

use super::case::{Case, Comparison, Judge, Stop};
use super::expected::ExpectedFiles;
use super::reference::handout_form;
use super::verdict::Finding;
use crate::program::Program;
use crate::script::{self, Options};

/// Judges `program` on the text of each input in turn, as `check --program` does, and gives the
/// first finding that is not a pass.
pub fn verify(
    program: &Program,
    inputs: &[String],
    options: Options,
    timeout: Duration,
    memory: u64,
) -> Finding {
    let judge = Judge {
        options,
        comparison: Comparison::Graph,
        expected: ExpectedFiles::default(),
        blessing: None,
        timeout,
        max_output: None,
        raw_input: false,
    };
    let mut case = Case {
        judge: &judge,
        memory,
        has_more_memory: false,
        time: None,
    };
    let mut judged = |input: &String| match script::parse(&mut input.as_bytes(), options.dialect) {
        Ok(content) => case
            .by_meaning(program, handout_form(&content).as_bytes(), &content)
            .map_or_else(Stop::into_finding, Some),
        Err(error) => Some(Finding::trouble(error)),
    };
    let failure = inputs
        .iter()
        .filter_map(&mut judged)
        .find(|finding| !finding.passed());
    failure.unwrap_or_else(Finding::pass)
}
