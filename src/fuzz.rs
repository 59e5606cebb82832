//! What the targets in fuzz/ run: each of our parsers on arbitrary bytes, with the code that
//! consumes its result. A panic, a hang or a broken assertion here is a finding.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::analysis::gate::history::History;
use crate::analysis::gate::{Gate, Policy, page, steps, table, trend};
use crate::analysis::growth::claims::{Claim, Claims, Growth};
use crate::analysis::growth::fit::{Columns, FEWEST_POINTS, Fit};
use crate::analysis::measure::journal::finished_part;
use crate::analysis::measure::record;
use crate::analysis::measure::record::{Meta, Reader, Run};
use crate::analysis::report::{Page, Report, Request};
use crate::budget::Budget;
use crate::dice::Die;
use crate::game::{Board, Movement, Setup, Side, Variant};
pub use crate::judge::grade::fuzz::submission;
use crate::output::table::Format;
use crate::script::hw8::Command;
use crate::script::{self, Content, Diagnostic, Observer, Options};
use crate::system::process::Finished;

/// Small, so that the time goes into parsing and not into building graphs.
const MEMORY: u64 = 1 << 18;
const STORED_RUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/release-1/bench.csv");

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

/// Another program's stdout, and its stderr.
pub fn output(bytes: &[u8]) {
    crate::judge::check::fuzz::output(bytes);
    for code in [0, 1, 139] {
        let finished = Finished::exited(code, b"", bytes);
        finished.crash().map(|crash| crash.to_string());
        finished.stderr_excerpt(3);
    }
}

/// A claims file, the argument of `--claim` or that of `--table`.
pub fn claims(bytes: &[u8]) {
    static RUN: LazyLock<Run> = LazyLock::new(|| {
        Reader::new(MEMORY)
            .run(&[STORED_RUN.into()])
            .expect("a stored run")
    });
    let text = String::from_utf8_lossy(bytes);
    let _ = text.parse::<Request>();
    let mut claims = Claims::parse(&text).unwrap_or_default();
    claims.extend(
        format!("create_graph={text}")
            .parse::<Claim>()
            .into_iter()
            .chain(text.parse()),
    );
    for (_, expression) in claims.iter().flat_map(Claim::costs) {
        let read = expression.read_as();
        let again = read.parse::<Growth>().map(|again| again.read_as());
        assert!(
            again.as_ref() == Ok(&read) || read.len() > 200,
            "{read} reads back as {again:?}"
        );
    }
    crate::analysis::growth::claims::judge(&claims, &RUN);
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

/// A CSV file from `bench`, `sweep` or `solve`, and after a form feed its meta file: made into a
/// report, and gated. Or a journal.
pub fn csv(bytes: &[u8]) {
    finished_part(bytes).expect("a slice can be read");
    let folder = tempfile::tempdir().expect("a scratch folder");
    let (file, mut parts) = (
        folder.path().join("a.csv"),
        bytes.splitn(2, |byte| *byte == 0x0c),
    );
    for path in [file.clone(), Meta::path_beside(&file)] {
        std::fs::write(path, parts.next().unwrap_or_default()).expect("a scratch file");
    }
    let mut claims = Claims::default();
    claims
        .extend(["create_graph=E*V", "time=E"].map(|claim| claim.parse().expect("a valid claim")));
    if let Ok(report) = Report::read(&[file.clone()], claims, &mut record::Reader::new(MEMORY)) {
        let page = Page::of(&report);
        page.text(Format::Latex, usize::MAX);
        page.files();
    }
    let policy = Policy {
        gate: Gate::Both,
        tolerance: 0.02,
    };
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/data/release-2/history");
    let paths = [file, stored.into()];
    if let Ok(history) = History::read(&paths, &mut record::Reader::new(MEMORY)) {
        let entries = &history.entries;
        table::markdown(&trend::judge(entries, 0, policy), policy, "", &[]);
        page::page(entries, &steps::timelines(entries, policy), "", &[]);
    }
}

/// Any CSV file with the columns x, y and cost.
pub fn fit(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().expect("a scratch file");
    std::fs::write(&file, bytes).expect("a scratch file");
    for x in [&["x".to_owned()][..], &["x".to_owned(), "y".to_owned()]] {
        let found = Columns {
            y: "cost",
            x,
            by: &[],
            decimal_mark: None,
        }
        .read(file.path(), MEMORY);
        for (_, samples) in found.into_iter().flat_map(|found| found.groups) {
            if samples.points() >= FEWEST_POINTS {
                let _ = Fit::of(&samples).map(|fit| fit.predict(&[1e3, 1e3][..x.len()]));
            }
        }
    }
}
