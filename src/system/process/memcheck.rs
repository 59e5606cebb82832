//! Memory errors and leaks, from the XML that Valgrind's Memcheck writes to a file of its own. Nothing
//! that the program prints, and no exit code, can hide them there.
//!
//! The format is protocol 4, of docs/internals/xml-output-protocol4.txt in Valgrind's source.

use quick_xml::events::Event;
use quick_xml::{Reader, escape};

use super::valgrind::{Obstacle, Valgrind};
use super::{Ending, Error, Finished, Limits, Program, Stdin};

/// The manual asks for silent children, whose XML would be mixed into the parent's. Only a verbose log
/// says whether Valgrind's `malloc` was loaded.
const OPTIONS: [&str; 7] = [
    "--xml=yes",
    "--child-silent-after-fork=yes",
    "--leak-check=full",
    "--show-leak-kinds=all",
    "--num-callers=16",
    // Otherwise a local array of over 2 MB is taken for a change of stacks, and its use for an error.
    "--max-stackframe=67108864",
    "--verbose",
];

/// The functions that allocate memory which the C++ library keeps for itself.
const LIBRARY: [&str; 4] = [
    "sync_with_stdio",
    "std::locale",
    "_dl_init",
    "ios_base::Init",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ProblemKind {
    /// An invalid access or `delete`, a use of an uninitialised value, or a stack overflow.
    #[default]
    Misuse,
    /// Memory that no pointer reaches at the end.
    Lost,
    /// Memory that only lost memory points to, and that is counted with it.
    LostWithAnother,
    /// Memory that was not given back, but that a pointer still reaches, if only inside.
    Kept,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Problem {
    kind: ProblemKind,
    /// Valgrind's sentences, each followed by its calls.
    text: String,
    /// Of a leak, with the blocks that only its own blocks point to.
    bytes: u64,
}

pub struct Checked {
    pub finished: Finished,
    /// In Valgrind's order: errors as they happened, and then leaks, the largest last.
    problems: Vec<Problem>,
    /// Why there may be more problems than these.
    pub obstacle: Option<Obstacle>,
}

impl Checked {
    /// The first invalid use of memory.
    pub fn misuse(&self) -> Option<&String> {
        let mut problems = self.problems.iter();
        let first = problems.find(|problem| problem.kind == ProblemKind::Misuse);
        first.map(|problem| &problem.text)
    }

    /// The largest leak.
    pub fn leak(&self, must_delete_all: bool) -> Option<&String> {
        let leaks = self.leaks(must_delete_all);
        let largest = leaks.max_by_key(|leak| (leak.kind == ProblemKind::Lost, leak.bytes));
        largest.map(|leak| &leak.text)
    }

    pub fn leaked_bytes(&self, must_delete_all: bool) -> u64 {
        self.leaks(must_delete_all).map(|leak| leak.bytes).sum()
    }

    /// The one rule for a leak: memory that no pointer reaches when the program ends by itself. With
    /// `must_delete_all`, as HW8 asks, memory from `new` counts even if a pointer still reaches it.
    fn leaks(&self, must_delete_all: bool) -> impl Iterator<Item = &Problem> {
        let has_ended = matches!(self.finished.ending, Ending::Exited(_));
        let is_leak = move |problem: &&Problem| match problem.kind {
            ProblemKind::Lost => true,
            ProblemKind::Kept => {
                must_delete_all
                    && problem.text.contains("operator new")
                    && !LIBRARY.iter().any(|own| problem.text.contains(own))
            }
            ProblemKind::LostWithAnother | ProblemKind::Misuse => false,
        };
        (self.problems.iter().filter(is_leak)).filter(move |_| has_ended)
    }
}

impl Valgrind {
    pub fn memcheck(
        &self,
        program: &Program,
        input: &[u8],
        limits: Limits,
    ) -> Result<Checked, Error> {
        let profiles = self.profile(program, Stdin::File(input), limits, &OPTIONS, &["xml"])?;
        let reports = Vec::from_iter(profiles.texts("xml")?.iter().map(|xml| read(xml)));
        let is_whole = !reports.is_empty() && reports.iter().all(|&(_, is_whole)| is_whole);
        let mut problems = Vec::from_iter(reports.into_iter().flat_map(|(problems, _)| problems));
        let logs = profiles.texts("log")?;
        let mut obstacle = profiles.obstacle()?;
        // What Memcheck says of a C library that it could not replace is false.
        let has_run = is_whole || !problems.is_empty();
        if has_run && !logs.iter().any(|log| log.contains("vgpreload_memcheck")) {
            problems.clear();
            obstacle = Some(Obstacle::StaticExecutable);
        }
        Ok(Checked {
            obstacle: obstacle.or((!is_whole).then_some(Obstacle::Unfinished)),
            finished: profiles.finished,
            problems,
        })
    }
}

/// The problems in a report, and whether it is whole. One that was cut short has those up to the cut.
pub fn read(xml: &str) -> (Vec<Problem>, bool) {
    let mut reader = Reader::from_str(xml);
    let mut problems = Vec::new();
    let mut open = Problem::default();
    let mut frame = Frame::default();
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => {
                let mut text = || {
                    let raw = reader.read_text(tag.name()).ok()?.decode().ok()?;
                    Some(escape::unescape(&raw).ok()?.into_owned())
                };
                let mut text = || text().unwrap_or_default();
                match tag.name().as_ref() {
                    b"error" | b"fatal_signal" => open = Problem::default(),
                    b"kind" => open.kind = kind(&text()),
                    b"what" | b"auxwhat" | b"text" | b"signame" => open.text += &(text() + "\n"),
                    b"leakedbytes" => open.bytes = text().parse().unwrap_or_default(),
                    b"fn" => frame.function = Some(text()),
                    b"file" => frame.file = Some(text()),
                    b"line" => frame.line = text(),
                    _ => {}
                }
            }
            Ok(Event::End(tag)) => match tag.name().as_ref() {
                b"frame" => open.text += &std::mem::take(&mut frame).text(),
                b"error" => problems.push(std::mem::take(&mut open)),
                b"fatal_signal" if open.text.starts_with("SIGSEGV") => {
                    problems.push(std::mem::take(&mut open))
                }
                b"valgrindoutput" => return (problems, true),
                _ => {}
            },
            Ok(Event::Eof) | Err(_) => return (problems, false),
            Ok(_) => {}
        }
    }
}

fn kind(name: &str) -> ProblemKind {
    match name {
        "Leak_DefinitelyLost" => ProblemKind::Lost,
        "Leak_IndirectlyLost" => ProblemKind::LostWithAnother,
        "Leak_PossiblyLost" | "Leak_StillReachable" => ProblemKind::Kept,
        _ => ProblemKind::Misuse,
    }
}

#[derive(Default)]
struct Frame {
    function: Option<String>,
    file: Option<String>,
    line: String,
}

impl Frame {
    fn text(self) -> String {
        let function = self.function.as_deref().unwrap_or("???");
        match self.file {
            Some(file) => format!("   in {function} ({file}:{})\n", self.line),
            None => format!("   in {function}\n"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = "<?xml version=\"1.0\"?><valgrindoutput><preamble><line>Memcheck</line></preamble>\
        <error><kind>InvalidWrite</kind><what>Invalid write of size 4</what><stack>\
        <frame><ip>0x1</ip><fn>f&lt;int&gt;()</fn><file>a.cpp</file><line>3</line></frame>\
        <frame><ip>0x2</ip></frame></stack><auxwhat>It was freed</auxwhat></error>\
        <fatal_signal><signame>SIGABRT</signame></fatal_signal>\
        <error><kind>Leak_StillReachable</kind><xwhat><text>4 bytes</text>\
        <leakedbytes>4</leakedbytes></xwhat></error>\
        </valgrindoutput>";

    #[test]
    fn each_problem_has_its_kind_and_its_calls() {
        let (problems, is_whole) = read(REPORT);
        let misuse = Problem {
            kind: ProblemKind::Misuse,
            text: "Invalid write of size 4\n   in f<int>() (a.cpp:3)\n   in ???\nIt was freed\n"
                .into(),
            bytes: 0,
        };
        let kept = Problem {
            kind: ProblemKind::Kept,
            text: "4 bytes\n".into(),
            bytes: 4,
        };
        assert_eq!((problems, is_whole), (vec![misuse, kept], true));
    }

    #[test]
    fn a_report_that_was_cut_short_keeps_its_whole_problems() {
        let (problems, is_whole) = read(&REPORT[..REPORT.find("4 bytes").unwrap()]);
        assert_eq!((problems.len(), is_whole), (1, false));
    }
}
