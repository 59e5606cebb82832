//! What the targets in fuzz/ run: each of our parsers on arbitrary bytes, with the code that
//! consumes its result. A panic, a hang or a broken assertion here is a finding.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::budget::Budget;
use crate::check::{Reference, judge};
use crate::claims::{Claim, Claims};
use crate::dice::Die;
use crate::game::{Board, Movement, Setup, Side, Variant};
use crate::measure::read::Reader;
use crate::report::Report;
use crate::script::hw8::{Command, Settings};
use crate::script::{self, Content, Diagnostic, Observer, Options};
use crate::table::Format;

/// Small, so that the time goes into parsing and not into building graphs.
const MEMORY: u64 = 1 << 18;

/// An HW8 script or a Sheet 10 game, in any encoding.
pub fn script(bytes: &[u8]) {
    let budget =
        Budget::new(MEMORY).with_deadline(Some(Instant::now() + Duration::from_millis(20)));
    let _ = script::run(&mut &*bytes, &Options::default(), &budget, &mut Terminal);
    let read = commands(bytes);
    let clean: String = read.iter().map(|command| format!("{command}\n")).collect();
    assert_eq!(
        commands(clean.as_bytes()),
        read,
        "the clean form reads back"
    );
}

/// Drops the output, and asserts that each diagnostic is safe to show.
struct Terminal;

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Observer for Terminal {
    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> io::Result<()> {
        let shown = diagnostic.display("input").to_string();
        assert!(
            !shown.contains(|c: char| c.is_control() && c != '\n'),
            "{shown:?}"
        );
        Ok(())
    }
}

fn commands(mut bytes: &[u8]) -> Vec<Command> {
    match script::parse(&mut bytes, None) {
        Ok(Content::Hw8(commands)) => commands.into_iter().map(|(_, command)| command).collect(),
        _ => Vec::new(),
    }
}

/// Another program's stdout, judged as the answer to each of a few inputs.
pub fn output(bytes: &[u8]) {
    static REFERENCES: LazyLock<[Reference; 3]> = LazyLock::new(|| {
        let inputs = [
            include_str!("../data/samples/hw8/handout-merged.txt"),
            include_str!("../data/samples/hw8/tokens.txt"),
            include_str!("../data/samples/sheet10/x-wins.in"),
        ];
        inputs.map(|input| {
            let content = script::parse(&mut input.as_bytes(), None).expect("memory can be read");
            let reference = Reference::new(&content, Settings::default(), &Budget::new(1 << 30));
            reference.ok().expect("a sample has an answer")
        })
    });
    for reference in &*REFERENCES {
        judge(bytes, reference, MEMORY);
    }
}

/// A claims file, or the argument of `--claim`.
pub fn claims(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = Claims::parse(&text);
    if let Some(work) = text.parse::<Claim>().ok().and_then(|claim| claim.work) {
        for value in [0.0, 3.0, 1e300] {
            work.evaluate(&|_| Some(value));
        }
    }
}

/// A board, a range of boards or a die; after a newline, a position on that board.
pub fn board(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (word, position) = text.split_once('\n').unwrap_or((&text, ""));
    if let Ok(die) = word.parse::<Die>() {
        // Whole weights can be longer than a weight may be, but never mean another die.
        assert!(
            die.to_string()
                .parse()
                .ok()
                .is_none_or(|again: Die| again == die)
        );
    }
    let Some(&board) = Board::parse_range(word).unwrap_or_default().first() else {
        return;
    };
    assert_eq!(board.to_string().parse().ok(), Some(board));
    for (tokens, to_move) in [(None, None), (Some(3), None), (Some(2), Some(Side::Second))] {
        let variant = Variant {
            tokens,
            movement: Movement::Adjacent,
            ..Variant::new(board)
        };
        if let Ok(setup) = Setup::parse(position, &variant, to_move) {
            assert_eq!(
                (setup.grid().rows(), setup.grid().cols()),
                (board.rows(), board.cols())
            );
            setup.outcome(&variant);
        }
    }
}

/// A CSV file from `bench`, `sweep` or `solve`, made into a report.
pub fn csv(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().expect("a scratch file");
    std::fs::write(&file, bytes).expect("a scratch file");
    let mut claims = Claims::default();
    claims.extend(["create_graph=E*V".parse().expect("a valid claim")]);
    if let Ok(report) = Report::read(&[file.path().into()], claims, &mut Reader::new(MEMORY)) {
        report.text(Format::Markdown);
    }
}
