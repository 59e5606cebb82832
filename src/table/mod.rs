//! Rows in and out: CSV, JSON, Markdown and aligned text.

pub mod read;
mod text;
mod value;
mod write;

pub use text::{grouped, markdown_safe, printable, rounded};
pub use value::Value;
pub(crate) use value::row;
pub use write::{Format, Table, TableWriter};
