//! The game of choosing numbers.
