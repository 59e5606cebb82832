//! Judging outputs.
