//! Inputs, from bytes to output.

pub mod hw8;
