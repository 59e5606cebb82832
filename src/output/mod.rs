//! What people and other programs read: rows of data go in, and text in some format comes out.
//!
//! [`table`] writes rows in every format and reads CSV back. [`diagram`] draws graphs and grids, and
//! [`plot`] draws measurements. [`page`] puts them into an HTML page that needs no other file.

pub mod diagram;
mod markup;
pub mod page;
pub mod plot;
pub mod table;
pub mod units;

/// In a picture: x to the right and y down, in pixels.
type Point = (f64, f64);
