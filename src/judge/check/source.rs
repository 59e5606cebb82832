//! An input that can be read as often as its cases need it, also if it is a pipe.

use std::io::Read;
use std::sync::OnceLock;

use super::expected::{cannot_read, read_at_most};
use super::verdict::Finding;
use crate::batch::Input;

pub struct Source<'a> {
    pub input: &'a Input,
    /// The most bytes that are kept of a pipe.
    most: u64,
    piped: OnceLock<Result<Vec<u8>, Finding>>,
}

impl<'a> Source<'a> {
    /// A pipe may take a quarter of `memory`.
    pub fn new(input: &'a Input, memory: u64) -> Self {
        Self {
            input,
            most: memory / 4,
            piped: OnceLock::new(),
        }
    }

    /// Opens the input from its start.
    pub fn open(&self) -> Result<Box<dyn Read + '_>, Finding> {
        let failed = cannot_read(&self.input.path);
        if self.input.can_be_reread() {
            return Ok(Box::new(self.input.open().map_err(failed)?));
        }
        let piped = self.piped.get_or_init(|| {
            let pipe = self.input.open().map_err(&failed)?;
            read_at_most(pipe, self.most).map_err(&failed)
        });
        Ok(Box::new(piped.as_deref().map_err(Finding::clone)?))
    }
}
