//! Inputs of both dialects, from stdin and through `noughts run`.

#[path = "../common/mod.rs"]
mod common;

mod batch;
mod conversation;
mod diagnostics;
mod folders;
mod forms;
mod limits;
mod samples;
mod scratch;
mod sheet10;
