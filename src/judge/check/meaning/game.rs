//! Compares the results that a Sheet 10 program announces with the true one.

use std::collections::HashSet;

use super::{Examiner, Judged};
use crate::game::{Outcome, Side};
use crate::judge::check::fault::FaultKind;
use crate::judge::check::probes::Prober;
use crate::judge::check::replay::{Mistake, Replay};
use crate::judge::check::verdict::{Finding, excerpt};
use crate::judge::reader::{Claim, Output, Unclear, Wording, Words, is_refusal};
use crate::script::sheet10;

/// Games with their winners. They end so only if the 7 is refused at once, and a row is asked for again.
const ROW_OFF_THE_GRID: [(&str, Side); 2] = [
    ("3\n3\n3\n7\n0 0\n1 0\n0 1\n1 1\n0 2\n", Side::First),
    ("3\n3\n3\n2 2\n7\n1 0\n0 0\n1 1\n0 1\n1 2\n", Side::Second),
];
/// The most rows and columns of a grid that is drawn under a fault.
const LARGEST_DRAWN: usize = 32;

impl Examiner<'_> {
    /// A pass may come with a remark.
    pub(super) fn game(&self, output: &Output, replay: &Replay) -> Result<Option<String>, Finding> {
        let unlearned = Wording::new(self.words, Side::Second);
        let plain = Announced::new(output, &unlearned);
        let judged = plain.judge(replay);
        // Only a true result in plain words at the very end needs no probes. Further up it may be a rule.
        let is_plain = judged.is_ok() && replay.outcome().is_some() && plain.is_at_end();
        let Some(prober) = self.prober.filter(|_| !is_plain) else {
            return judged.map(|()| None);
        };
        let announced = Announced::new(output, prober.results());
        let Err(finding) = announced.judge(replay) else {
            return Ok(None);
        };
        if let Some(Mistake::IllegalMove(origin, side)) = &replay.mistake
            && announced.lets_only_win(side.other())
            && prober.output(prober.question.before(origin.place + 1)) == Some(output.text.clone())
        {
            let line = origin.line;
            Ok(Some(format!("it stops at the illegal move on line {line}")))
        } else if is_right_number_by_number(prober, replay) {
            Ok(Some("it asks again for a row or a column alone".to_owned()))
        } else {
            Err(finding)
        }
    }
}

/// A program may refuse a number that is off the grid at once, and ask for that one again. Then the
/// other number of the move would be taken for its answer, so the game is played again without it.
fn is_right_number_by_number(prober: &Prober, replay: &Replay) -> bool {
    let says = |input: &str, is_right: &dyn Fn(Announced) -> bool| {
        let output = prober.output(input).map(Output::new);
        output.is_some_and(|output| is_right(Announced::new(&output, prober.results())))
    };
    let asks_again =
        |(game, winner)| says(game, &|said| said.outcomes().eq([Outcome::Win(winner)]));
    let inputs = replay.one_number_at_a_time(&prober.question.content);
    !inputs.is_empty()
        && ROW_OFF_THE_GRID.into_iter().all(asks_again)
        && (inputs.iter()).any(|input| says(input, &|said| said.judge(replay).is_ok()))
}

/// What an output says of the result.
struct Announced<'a> {
    output: &'a Output,
    wording: &'a Wording,
    /// Each outcome, with the first line that names it.
    results: Vec<(usize, Outcome)>,
    /// Whether a line says that the game is over, and names no winner.
    has_no_winner: bool,
    /// The last words that may be a result.
    unknown: Option<(usize, String)>,
}

impl<'a> Announced<'a> {
    fn new(output: &'a Output, wording: &'a Wording) -> Self {
        let mut announced = Self {
            output,
            wording,
            results: Vec::new(),
            has_no_winner: false,
            unknown: None,
        };
        let mut sentences = output.sentences().peekable();
        let mut seen = HashSet::new();
        while let Some((line, text)) = sentences.next() {
            let is_last = sentences.peek().is_none();
            if !is_last && seen.contains(&text) {
                continue;
            }
            let statement = wording.read_line(&text, is_last);
            for claim in statement.claims {
                match claim {
                    Claim::Over(said) if announced.outcomes().all(|known| known != said) => {
                        announced.results.push((line, said))
                    }
                    Claim::NoWinner | Claim::Ended => announced.has_no_winner = true,
                    _ => {}
                }
            }
            if let Some(words) = statement.unknown {
                announced.unknown = Some((line, words));
            }
            // Only a program that floods has more different lines than this.
            seen.extend((seen.len() < 1000).then_some(text));
        }
        announced
    }

    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.results.iter().map(|&(_, said)| said)
    }

    /// Whether each result is in the last sentence, or after a longer output in the one before it.
    fn is_at_end(&self) -> bool {
        let lines = || self.output.sentences().map(|(line, _)| line);
        self.results.iter().all(|&(line, _)| {
            let after = lines().filter(|&later| later > line).count();
            after == 0 || after == 1 && lines().any(|earlier| earlier + 2 < line)
        })
    }

    /// Whether it surely names no other result than a win for `side`.
    fn lets_only_win(&self, side: Side) -> bool {
        let win = Outcome::Win(side);
        self.wording.knows(win) && self.outcomes().all(|said| said == win)
    }

    /// Every result that is announced must be the true one, and there must be one.
    fn judge(&self, replay: &Replay) -> Judged {
        let is_allowed = |said: Outcome| match &replay.mistake {
            Some(Mistake::BadSize(_, retried)) => retried.contains(&said),
            _ => Some(said) == replay.outcome(),
        };
        let wrong = self.results.iter().find(|&&(_, said)| !is_allowed(said));
        let finding = match (wrong, replay.outcome()) {
            (Some(&(line, said)), _) => self.wrong_result(line, said, replay),
            (_, Some(Outcome::Draw)) if self.has_no_winner => return Ok(()),
            (_, Some(outcome)) if self.results.is_empty() => {
                self.no_result(outcome, replay).at(&replay.origin)
            }
            _ => return Ok(()),
        };
        Err(match &replay.game {
            Some(game) if game.grid().rows().max(game.grid().cols()) <= LARGEST_DRAWN => {
                let caption = format!("the grid, with {} in a row to win", game.line());
                finding.drawing(
                    caption,
                    Vec::from_iter(sheet10::rows(game.grid())).join("\n"),
                )
            }
            _ => finding,
        })
    }

    fn wrong_result(&self, line: usize, said: Outcome, replay: &Replay) -> Finding {
        let says = format!("output line {line} says that {}", in_words(Some(said)));
        let but = |fault, fact: &str| Finding::differs(fault, format!("{says}, but {fact}"));
        let truth = in_words(replay.outcome());
        match &replay.mistake {
            Some(Mistake::BadSize(origin, _)) => {
                but(FaultKind::BadSizeAccepted, "there is no such game").at(origin)
            }
            _ if self.wording.swaps_winners() && said != Outcome::Draw => {
                let fact = truth + "; it names the other player in every game, and O moves first";
                but(FaultKind::XAndOSwapped, &fact).at(&replay.origin)
            }
            Some(Mistake::IllegalMove(origin, side)) => {
                let again = sheet10::mark(*side);
                let fact =
                    format!("this move must be refused, so that {again} moves again and {truth}");
                but(FaultKind::WrongResult, &fact).at(origin)
            }
            None => but(FaultKind::WrongResult, &truth).at(&replay.origin),
        }
    }

    /// Why a finished game has no result.
    fn no_result(&self, outcome: Outcome, replay: &Replay) -> Finding {
        let truth = in_words(Some(outcome));
        // Only the last line counts as a refusal, for an earlier one may give the rules.
        if let Some((line, text)) = self.output.sentences().last()
            && replay.mistake.is_none()
            && is_refusal(&text)
        {
            let said = format!("output line {line} says `{}`", excerpt(text.trim(), 60));
            let message = format!("{said}, but the sizes and moves are legal, and {truth}");
            return Finding::differs(FaultKind::UnexpectedRefusal, message);
        }
        let silence = |what| Finding::differs(FaultKind::NoResult, format!("{what}, but {truth}"));
        let Some((last, text)) = self.output.filled_lines().last() else {
            return silence("nothing is printed");
        };
        let plays_on = text.contains("not over")
            || is_refusal(text)
            || text.trim_end().ends_with(['?', ':', '>']);
        let (line, words) = match &self.unknown {
            Some((line, words)) if self.wording.is_learned || !plays_on => (*line, &**words),
            _ if plays_on || self.wording.knows(outcome) => {
                return silence("the program names no result");
            }
            _ => (last, text),
        };
        self.output.unclear(Unclear {
            line,
            reason: format!("the output names no winner and no draw; {truth}"),
            entries: vec![Words::entry_for(outcome, self.wording.x, words)],
        })
    }
}

fn in_words(outcome: Option<Outcome>) -> String {
    match outcome {
        Some(Outcome::Win(side)) => format!("{} wins", sheet10::mark(side)),
        Some(Outcome::Draw) => "the game is a draw".to_owned(),
        None => "the game is not over".to_owned(),
    }
}
