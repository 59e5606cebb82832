//! Instructions by function, from Valgrind's Callgrind, cut into a dump at each `read`.
//!
//! The format is that of the chapter "Callgrind Format Specification" in Valgrind's manual.

use std::collections::HashMap;

use super::valgrind::{Obstacle, Valgrind};
use super::{Error, Finished, Limits, Program, Stdin};

/// Without a dump before a fork, both processes would report all that came before it. Without the
/// last option, a recursive function would have another name on its deeper calls.
const OPTIONS: [&str; 6] = [
    "--tool=callgrind",
    "--dump-before=fork",
    "--dump-before=vfork",
    "--combine-dumps=yes",
    "--dump-line=no",
    "--separate-recs=1",
];

/// What one function did within one dump.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Function {
    /// Demangled, with its parameters.
    pub name: String,
    pub is_in_shared_library: bool,
    pub instructions: u64,
    /// The id of each function that it called, and all the instructions of those calls.
    pub calls: Vec<(u64, u64)>,
}

/// The functions by their ids.
pub type Dump = HashMap<u64, Function>;

pub struct Traced {
    pub finished: Finished,
    /// The dumps of each process, in order.
    pub processes: Vec<Vec<Dump>>,
    pub obstacle: Option<Obstacle>,
}

impl Valgrind {
    /// An input in parts gets a dump at each `read`, and a file gets one dump.
    pub fn callgrind(
        &self,
        program: &Program,
        input: Stdin,
        limits: Limits,
    ) -> Result<Traced, Error> {
        let mut options = OPTIONS.to_vec();
        options.extend(matches!(input, Stdin::Parts(_)).then_some("--dump-before=read"));
        let profiles = self.profile(program, input, limits, &options, &["callgrind-out"])?;
        let texts = profiles.texts("callgrind-out")?;
        Ok(Traced {
            processes: texts.iter().map(|text| read(text)).collect(),
            obstacle: profiles.obstacle()?,
            finished: profiles.finished,
        })
    }
}

/// A name is written once, as `(7) main`, and after that as `(7)`.
#[derive(Default)]
struct Names<'a>(HashMap<u64, &'a str>);

impl<'a> Names<'a> {
    fn resolve(&mut self, written: &'a str) -> (u64, &'a str) {
        let (id, name) = written.split_once(')').unwrap_or_default();
        let id = id.trim_start_matches('(').parse().unwrap_or_default();
        (id, self.0.entry(id).or_insert(name.trim()))
    }
}

fn read(text: &str) -> Vec<Dump> {
    let mut dumps: Vec<Dump> = Vec::new();
    let mut objects = Names::default();
    let mut functions = Names::default();
    let mut object = "";
    let mut current = 0;
    // The line of costs after `cfn=` is that of the call.
    let mut callee = None;
    for line in text.lines() {
        if line.starts_with("part:") {
            dumps.push(Dump::new());
        }
        let Some(dump) = dumps.last_mut() else {
            continue;
        };
        match line.split_once('=') {
            Some(("ob", written)) => object = objects.resolve(written).1,
            Some(("cob", written)) => _ = objects.resolve(written),
            Some(("cfn", written)) => callee = Some(functions.resolve(written).0),
            Some(("fn", written)) => {
                let (id, name) = functions.resolve(written);
                current = id;
                dump.entry(id).or_insert_with(|| Function {
                    name: name.into(),
                    is_in_shared_library: object.ends_with(".so") || object.contains(".so."),
                    ..Function::default()
                });
            }
            _ => {
                if let Some((cost, function)) = cost(line).zip(dump.get_mut(&current)) {
                    match callee.take() {
                        Some(callee) => function.calls.push((callee, cost)),
                        None => function.instructions += cost,
                    }
                }
            }
        }
    }
    dumps
}

/// A line of costs is a position and a count. A count of zero may be left out.
fn cost(line: &str) -> Option<u64> {
    line.starts_with(|first: char| first.is_ascii_digit() || "+-*".contains(first))
        .then(|| line.split(' ').nth(1)?.parse().ok())
        .map(Option::unwrap_or_default)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_carry_over_from_one_dump_to_the_next() {
        let dumps = read(
            "part: 1\nsummary: 9\nob=(1) /home/a/hw8\nfn=(4) main\n0 2\ncob=(2) /lib/libc.so.6\n\
             cfn=(5) malloc\ncalls=3 0 \n0 6\n0 1\nob=(2)\nfn=(5)\n0 6\ntotals: 9\n\
             part: 2\nob=(2)\nfn=(5)\n0 4\n",
        );
        let main = Function {
            name: "main".into(),
            is_in_shared_library: false,
            instructions: 3,
            calls: vec![(5, 6)],
        };
        assert_eq!(dumps[0][&4], main);
        let malloc = &dumps[1][&5];
        assert_eq!((&*malloc.name, malloc.instructions), ("malloc", 4));
        assert!(malloc.is_in_shared_library);
    }
}
