//! The settings that an error suggests changing.
//!
//! The library describes a setting in plain words. A program whose users know it by another name,
//! such as a flag, says so once with [`Setting::spell_with`].

use std::fmt;
use std::sync::OnceLock;

use super::Bytes;

type Spelling = fn(Setting, &mut fmt::Formatter<'_>) -> fmt::Result;

static SPELLING: OnceLock<Spelling> = OnceLock::new();

/// A setting with a value, shown as a phrase that fits into a sentence.
#[derive(Clone, Copy, Debug)]
pub enum Setting {
    /// The memory budget.
    Memory(Bytes),
    /// Where a sweep or a count stops.
    Depth(usize),
    Storage(&'static str),
    Engine(&'static str),
    /// `evaluate` counts states and not paths.
    CountStates,
    /// Whose turn it is in a typed position.
    SideToMove,
    /// The dialect of an input, where it cannot be told.
    Dialect,
    /// Counting in place of sweeping.
    Counting,
}

impl Setting {
    /// From now on, every setting in this process is shown by `spelling`. Later calls do nothing.
    pub fn spell_with(spelling: Spelling) {
        SPELLING.get_or_init(|| spelling);
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(spelling) = SPELLING.get() {
            return spelling(*self, f);
        }
        match self {
            Self::Memory(bytes) => bytes.fmt(f),
            Self::Depth(depth) => write!(f, "a depth of {depth}"),
            Self::Storage(name) => write!(f, "the {name} storage"),
            Self::Engine(name) => write!(f, "the {name} engine"),
            Self::CountStates => f.write_str("count states"),
            Self::SideToMove => f.write_str("the side to move"),
            Self::Dialect => f.write_str("the dialect"),
            Self::Counting => f.write_str("`count`"),
        }
    }
}
