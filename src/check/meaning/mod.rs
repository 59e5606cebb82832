//! `--compare graph`: whether an output describes the graphs, evaluations and results that it must.

mod evaluation;
mod graph;
mod links;
mod matching;
mod review;
mod sequence;

use super::read::{self, Claim, Output};
use super::reference::Reference;
use super::verdict::{Finding, Verdict};
use crate::game::Outcome;
use crate::script::sheet10::{self, Game};

/// Judges a program's `stdout`, holding about `memory` bytes of what it says.
pub fn judge(stdout: &[u8], reference: &Reference, memory: u64) -> Finding {
    let output = match read::read(stdout, &reference.shape(memory)) {
        Ok(output) => output,
        Err(unreadable) => return unreadable.into(),
    };
    let judged = match reference {
        Reference::Hw8(answers) => sequence::judge(&output, answers),
        Reference::Sheet10 { origin, game, .. } => {
            result(&output, game.as_ref()).map_err(|finding| finding.at(origin))
        }
    };
    match judged {
        Err(finding) => finding,
        Ok(()) if reference.asks_nothing() => Finding::new(
            Verdict::Pass,
            "this input asks for no graph, evaluation or result",
        ),
        Ok(()) => Finding::pass(),
    }
}

/// Every result that a Sheet 10 program announces must be the true one, and there must be one.
fn result(output: &Output, game: Option<&Game>) -> Result<(), Finding> {
    let outcome = game.and_then(Game::outcome);
    let announced = |&(line, claim): &(usize, Claim)| match claim {
        Claim::Over(outcome) => Some((line, outcome)),
        _ => None,
    };
    let mut results: Vec<(usize, Outcome)> = output.claims.iter().filter_map(announced).collect();
    if results.is_empty() && outcome.is_some() {
        let nobody = output
            .claims
            .iter()
            .filter(|(_, claim)| *claim == Claim::NoWinner);
        results.extend(nobody.map(|&(line, _)| (line, Outcome::Draw)));
    }
    let words = |outcome: Option<Outcome>| match outcome {
        Some(Outcome::Win(side)) => format!("{} wins", sheet10::mark(side)),
        Some(Outcome::Draw) => "the game is a draw".to_owned(),
        None => "the game is not over".to_owned(),
    };
    let truth = words(outcome);
    let last_line = output
        .lines()
        .filter(|(_, text)| !text.trim().is_empty())
        .last();
    let finding = match (
        results.iter().find(|&&(_, said)| Some(said) != outcome),
        last_line,
    ) {
        (Some(&(line, said)), _) => Finding::differs(
            "wrong result",
            format_args!(
                "output line {line} says that {}, but {truth}",
                words(Some(said))
            ),
        ),
        _ if outcome.is_none() || !results.is_empty() => return Ok(()),
        (_, Some((_, text)))
            if text.contains("not over") || text.trim_end().ends_with(['?', ':', '>']) =>
        {
            Finding::differs(
                "no result",
                format_args!("the program plays on, but {truth}"),
            )
        }
        (_, Some((line, _))) => output
            .unreadable(
                line,
                format!("the output ends without naming a winner or a draw; {truth}"),
            )
            .into(),
        (_, None) => Finding::differs("no result", format_args!("nothing is printed, but {truth}")),
    };
    let mut grid = Vec::new();
    match game.filter(|game| game.grid().rows().max(game.grid().cols()) <= 32) {
        Some(game) if game.write_grid(&mut grid).is_ok() => Err(finding.drawing(
            format_args!("the grid, with {} in a row to win", game.line()),
            String::from_utf8_lossy(&grid).trim_end(),
        )),
        _ => Err(finding),
    }
}
