//! Finds what one command printed, by running the program on the input up to it.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::probes::Prober;

/// The lines that a program may print on reaching the end of its input, beyond those of a shorter run.
const SLACK: usize = 3;
/// Every HW8 program prints something for this.
const PLAIN_SCRIPT: &str = "new_board 3\ncreate_graph 1\nprint_graph\n";

pub struct Splitter<'a> {
    prober: &'a Prober<'a>,
    text: &'a str,
    last: Option<Reach>,
}

/// What the program printed for a start of the input.
#[derive(Clone, Copy)]
struct Reach {
    commands: usize,
    lines: usize,
    /// How many of those lines the whole run has too.
    shared: usize,
}

impl<'a> Splitter<'a> {
    pub fn new(prober: &'a Prober<'a>, text: &'a str) -> Self {
        Self {
            prober,
            text,
            last: None,
        }
    }

    /// The output of command number `place`, on the lines where it stood. There is none if the program's
    /// runs do not agree, or it prints the same without any command that asks for something.
    pub fn part(&mut self, place: usize) -> Option<Rc<str>> {
        let is_first = self.last.is_none();
        let before = self.reach(place)?;
        let start = before.shared;
        let is_unasked = is_first && start == self.text.lines().count() && !self.stops_early()?;
        let after = self.reach(place + 1)?;
        let end = after.shared;
        if is_unasked || start > end || after.lines > before.lines + end - start + SLACK {
            return None;
        }
        let lines = self.text.split_inclusive('\n').take(end).skip(start);
        Some(("\n".repeat(start) + &String::from_iter(lines)).into())
    }

    /// Whether the program answers other inputs, but here prints nothing from `create_graph` on, as one
    /// does that stops at `maximum_tokens`.
    fn stops_early(&mut self) -> Option<bool> {
        let opening = self.reach(self.prober.question.first_graph()?)?;
        let is_silent = opening.shared == self.text.lines().count();
        Some(is_silent && *self.prober.output(PLAIN_SCRIPT)? != *self.text)
    }

    fn reach(&mut self, commands: usize) -> Option<Reach> {
        if let Some(known) = self.last.filter(|last| last.commands == commands) {
            return Some(known);
        }
        let shorter = match commands == self.prober.question.length() {
            true => self.text.into(),
            false if self.prober.has_hung.get() => return None,
            false => self.prober.output(self.prober.question.before(commands))?,
        };
        let pairs = (1..).zip(sums(&shorter).zip(sums(self.text)));
        let shared = pairs.filter(|(_, (own, whole))| own == whole).last();
        self.last = Some(Reach {
            commands,
            lines: shorter.lines().count(),
            shared: shared.map_or(0, |(lines, _)| lines),
        });
        self.last
    }
}

/// A checksum of the text up to each line's end. It ignores order and numbers, since addresses and the
/// order of a hash table differ from run to run.
fn sums(text: &str) -> impl Iterator<Item = u64> {
    text.lines().scan(0u64, |sum, line| {
        for word in line.split(|c: char| !c.is_alphanumeric()) {
            let is_number = word.contains(|c: char| c.is_ascii_digit());
            for c in if is_number { "0" } else { word }.chars() {
                *sum = sum.wrapping_add(FxBuildHasher.hash_one(c).rotate_left(c as u32));
            }
        }
        Some(*sum)
    })
}
