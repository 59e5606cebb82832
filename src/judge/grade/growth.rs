//! Whether `create_graph` searches through all nodes for each link, as the handout's first version does.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Grading;
use crate::system::build::{Built, Recipe};

/// The bound of `create_graph`.
#[derive(Serialize, Deserialize)]
pub struct FoundGrowth {
    /// Such as `E*log(V)*n^2`.
    pub bound: String,
    pub is_quadratic: bool,
    /// A sentence that names its cause.
    pub reason: String,
}

/// The error says why it was not measured.
pub type Growth = Result<FoundGrowth, String>;

/// Measures the program that a recipe built from a folder, within some memory.
pub type GrowthMethod = fn(&Built, &Path, &Recipe, u64) -> Growth;

impl Grading<'_> {
    pub(super) fn growth(&self, built: &Built) -> Growth {
        let copy = self
            .project
            .fresh_copy()
            .map_err(|error| error.to_string())?;
        (self.grader.growth_method)(built, copy.folder(), &self.recipe(), self.share.memory)
    }
}

/// A sentence to a line.
pub fn remark(growth: &Growth) -> String {
    match growth {
        Ok(FoundGrowth { bound, reason, .. }) => {
            format!("`create_graph` is `O({bound})`, for V nodes and E links.\n{reason}")
        }
        Err(why) => format!("Not measured: {why}."),
    }
}
