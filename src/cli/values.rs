//! The library's settings as the command line spells them, in options and in errors.

use std::fmt;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::budget::Setting;
use crate::game::Movement;
use crate::graph::{Count, StorageKind};
use crate::script::Dialect;
use crate::sweep::Engine;

/// Makes the library's errors name the flag that they suggest changing.
pub fn name_flags() {
    Setting::spell_with(as_flag);
}

fn as_flag(setting: Setting, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match setting {
        Setting::Memory(bytes) => write!(f, "{bytes} (--max-memory)"),
        Setting::Depth(depth) => write!(f, "--depth {depth}"),
        Setting::Storage(name) => write!(f, "--storage {name}"),
        Setting::Engine(name) => write!(f, "--engine {name}"),
        Setting::CountStates => f.write_str("--count states"),
        Setting::SideToMove => f.write_str("--to-move x or --to-move o"),
        Setting::Dialect => f.write_str("--dialect"),
        Setting::Counting => f.write_str("`noughts count`"),
    }
}

/// Gives each variant its help. Its name is the library's.
macro_rules! values {
    ($setting:ty { $($variant:ident: $help:literal,)* }) => {
        impl ValueEnum for $setting {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                let help = match self {
                    $(Self::$variant => $help,)*
                };
                Some(PossibleValue::new(self.name()).help(help))
            }
        }
    };
}

values!(Movement {
    Anywhere: "To any empty square",
    Adjacent: "One step along a winning line; a side that cannot move has lost",
});

values!(Count {
    States: "The distinct nodes without links that can be reached",
    Paths: "The paths that end the game or are d moves long",
});

values!(StorageKind {
    VecList: "A vector searched from the start, and linked lists",
    Hash: "A hash map, and hash sets",
    Compact: "Flat arrays, expanded in parallel",
    Tree: "An ordered map, and ordered sets",
});

values!(Engine {
    Auto: "Whichever suits the job and fits the memory",
    Layered: "A key for each position: any board and any rules",
    Dense: "A bit for each position: small boards without moving tokens",
});

values!(Dialect {
    Hw8: "Commands such as `new_board 3`",
    Sheet10: "Three sizes, then a row and a column for each move",
});
