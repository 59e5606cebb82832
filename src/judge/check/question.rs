//! An input as another program gets it.

use std::io;

use super::replay::{Mistake, Replay};
use crate::budget::Budget;
use crate::judge::cases::Topic;
use crate::script::hw8::Command;
use crate::script::sheet10::Sizes;
use crate::script::{self, Content, Dialect};

#[derive(Clone)]
pub struct Question {
    pub content: Content,
    /// As the handouts promise it: one command, size or move a line, and nothing else.
    pub stdin: String,
}

impl From<Content> for Question {
    /// Numbers the lines as they will be printed.
    fn from(mut content: Content) -> Self {
        let lines: Vec<&mut u64> = match &mut content {
            Content::Hw8(commands) => commands.iter_mut().map(|(line, _)| line).collect(),
            Content::Sheet10 { sizes, moves } => (sizes.iter_mut().map(|(line, _)| line))
                .chain(moves.iter_mut().map(|(line, _)| line))
                .collect(),
            Content::Nothing => Vec::new(),
        };
        for (number, line) in (1..).zip(lines) {
            *line = number;
        }
        let stdin = content.to_string();
        Self { content, stdin }
    }
}

impl Question {
    pub fn parse(bytes: &[u8], dialect: Option<Dialect>) -> io::Result<Self> {
        let content = script::parse(&mut &*bytes, dialect)?;
        let stdin = match has_bad_size(&content) {
            true => numbers_by_line(&script::decode(bytes)),
            false => content.to_string(),
        };
        Ok(Self { content, stdin })
    }

    /// The commands of a script, or the moves of a game.
    pub fn length(&self) -> usize {
        match &self.content {
            Content::Hw8(commands) => commands.len(),
            Content::Sheet10 { moves, .. } => moves.len(),
            Content::Nothing => 0,
        }
    }

    /// How many commands come before the first `create_graph`.
    pub fn first_graph(&self) -> Option<usize> {
        let Content::Hw8(commands) = &self.content else {
            return None;
        };
        (commands.iter()).position(|(_, command)| matches!(command, Command::CreateGraph(_)))
    }

    /// The kind of game that it is. A script, too, has no mistake.
    pub fn game_topic(&self) -> Topic {
        let Content::Sheet10 { sizes, moves } = &self.content else {
            return Topic::Sheet10;
        };
        match Replay::new(sizes, moves, &Budget::new(u64::MAX)).map(|replay| replay.mistake) {
            Ok(Some(Mistake::IllegalMove(..))) => Topic::IllegalMoves,
            Ok(Some(Mistake::BadSize(..))) => Topic::BadSizes,
            _ => Topic::Sheet10,
        }
    }

    /// The input without its commands or moves from number `place` on.
    pub fn before(&self, place: usize) -> &str {
        let left_out = self.stdin.split_inclusive('\n').rev();
        let left_out = left_out.take(self.length().saturating_sub(place));
        &self.stdin[..self.stdin.len() - left_out.map(str::len).sum::<usize>()]
    }
}

/// After a bad size it is up to the program which numbers are sizes and which are moves.
pub fn has_bad_size(content: &Content) -> bool {
    let Content::Sheet10 { sizes, .. } = content else {
        return false;
    };
    let mut answers = Sizes::default();
    sizes.iter().any(|&(_, size)| answers.take(size).is_err())
}

/// The lines of `text` that hold only numbers, in their plainest form.
fn numbers_by_line(text: &str) -> String {
    let lines = text.split(['\r', '\n']).flat_map(script::numbers_in);
    let line = |numbers: Vec<i64>| Vec::from_iter(numbers.iter().map(i64::to_string)).join(" ");
    let lines = lines.filter(|numbers| !numbers.is_empty());
    lines.map(|numbers| line(numbers) + "\n").collect()
}
