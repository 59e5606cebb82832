//! The readers of this module, on arbitrary bytes.

use std::cell::RefCell;
use std::sync::LazyLock;
use std::time::Duration;

use super::meaning::Examiner;
use super::probes::{OutputStyle, Prober};
use super::reference::Reference;
use super::text::Comparer;
use super::{Comparison, Judge, Question};
use crate::budget::Budget;
use crate::script::Options;
use crate::script::hw8::Settings;
use crate::system::process::{Finished, Limits};

const MEMORY: u64 = 1 << 20;

/// A program's outputs, with a zero byte between them: that for a case, and then those for its probes
/// and shorter runs, over and over. The first is also read as a stored output and as a `--words` file.
pub fn output(bytes: &[u8]) {
    static CASES: LazyLock<[(Question, Reference); 3]> = LazyLock::new(|| {
        let inputs = [
            include_str!("../../../data/samples/hw8/handout.txt"),
            include_str!("../../../data/samples/hw8/tokens-merged.txt"),
            include_str!("../../../data/samples/sheet10/illegal-moves.in"),
        ];
        inputs.map(|input| {
            let question = Question::parse(input.as_bytes(), None).expect("memory can be read");
            let reference = Reference::new(&question, Settings::default(), &Budget::new(1 << 30));
            (question, reference.expect("a sample has an answer"))
        })
    });
    let outputs: Vec<&[u8]> = bytes.split(|&byte| byte == 0).collect();
    let judge = Judge {
        words: toml::from_str(&String::from_utf8_lossy(outputs[0])).unwrap_or_default(),
        ..Judge::new(Options::default(), Duration::MAX)
    };
    let (question, reference) = &CASES[bytes.len() % CASES.len()];
    let later = RefCell::new(outputs.iter().cycle().skip(1));
    let run = |_: &str, _| Some(Finished::exited(0, later.borrow_mut().next()?, b""));
    let style = OutputStyle::default();
    let limits = Limits {
        time: Duration::MAX,
        output_bytes: MEMORY,
        memory_bytes: MEMORY,
    };
    let prober = Prober {
        run: &run,
        style: &style,
        judge: &judge,
        question,
        limits,
        has_hung: false.into(),
    };
    for prober in [None, Some(&prober)] {
        let examiner = Examiner {
            words: &judge.words,
            prober,
            memory: MEMORY,
        };
        let finding = examiner.judge(outputs[0].to_vec(), reference);
        assert!(!finding.message.contains(char::is_control), "{finding:?}");
    }
    for comparison in [Comparison::Exact, Comparison::Text] {
        let difference = Comparer::new(&mut &*bytes, comparison).compare(bytes);
        assert!(matches!(difference, Ok(None)), "a text equals itself");
    }
}
