//! The quantities that a bound or a claim may name.

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Variable {
    #[strum(to_string = "n")]
    Side,
    #[strum(to_string = "d")]
    Depth,
    /// The mean number of legal moves of an expanded node.
    #[strum(to_string = "b")]
    Branching,
    #[strum(to_string = "V")]
    Nodes,
    #[strum(to_string = "E")]
    Links,
    #[strum(to_string = "V0")]
    NodesBefore,
    #[strum(to_string = "E0")]
    LinksBefore,
    #[strum(to_string = "m")]
    Tokens,
    /// The moves that the graph has followed.
    #[strum(to_string = "k")]
    Played,
}
