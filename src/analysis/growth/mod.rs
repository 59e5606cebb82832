//! How costs grow: the bound of each command, the verdicts on claims, and `fit`.
//!
//! All rest on one method. [`sums`] finds the sum of a few terms that a count follows. [`parts`] does
//! that for each line of a program or counter of a storage, and adds up the largest terms to a
//! [bound](bound::Bound). A claim is judged by comparing it with that bound.

mod bound;
mod candidates;
mod cause;
pub mod claims;
mod cost;
mod expression;
pub mod fit;
mod limit;
mod parse;
mod part;
mod parts;
mod quantity;
mod sizes;
mod sums;
mod variable;
pub mod write_up;

pub use cost::{Cost, cases_of, costs};
pub use quantity::Resource;
