//! Chooses the few cases that are run under Valgrind, which takes about a second for each.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::judge::cases::Topic;
use crate::judge::check::Verdict;
use crate::judge::grade::Rubric;
use crate::judge::grade::cases::{GradedCase, Judged, commands_of};
use crate::script::hw8::Command;

/// A case of about these sizes has shared children to prune, and is still quick under Valgrind.
const WANTED_SIZES: [usize; 2] = [100, 250];
const MOST_FAILURES: usize = 4;

/// The shortest first. Extra credit must cost nothing, so its cases are left out.
pub fn chosen<'j, 'c>(rubric: &Rubric, judged: &'j [Vec<Judged<'c>>]) -> Vec<&'j Judged<'c>> {
    let items = rubric.items.iter().zip(judged).enumerate();
    let required = items.filter(|(_, (item, _))| !item.extra);
    let all = required.flat_map(|(place, (_, own))| own.iter().map(move |judged| (place, judged)));
    let ended = Vec::from_iter(all.filter(|(_, (case, finding))| {
        finding.verdict <= Verdict::Crashed
            && !finding.needs_memory
            && case.question.game_topic() != Topic::BadSizes
    }));
    let mut cases = of_each_feature(&ended);
    let answers = !cases.is_empty();
    for failure in of_each_fault(&ended) {
        let is_new = !cases.iter().any(|known| std::ptr::eq(*known, failure));
        if is_new && (answers || failure.1.verdict == Verdict::Crashed) {
            cases.push(failure);
        }
    }
    cases.sort_by_key(|(case, _)| case.question.length());
    cases
}

/// One for each feature of HW8 that the program has, or for each result of Sheet 10 and for an illegal move.
fn of_each_feature<'j, 'c>(ended: &[(usize, &'j Judged<'c>)]) -> Vec<&'j Judged<'c>> {
    let mut groups: BTreeMap<_, Vec<&Judged>> = BTreeMap::new();
    for &(place, judged @ (case, finding)) in ended {
        let group = match (case.question.game_topic(), case.outcome) {
            (Topic::IllegalMoves, _) => (None, None),
            (_, Some(outcome)) => (None, Some(outcome)),
            (_, None) => (Some(place), None),
        };
        if finding.has_answer() {
            groups.entry(group).or_default().push(judged);
        }
    }
    // Silence passes an illegal move, and so shows no feature.
    if groups.keys().all(|&group| group == (None, None)) {
        return Vec::new();
    }
    let best = |group: Vec<&'j Judged<'c>>| group.into_iter().max_by_key(|(case, _)| reach(case));
    groups.into_values().filter_map(best).collect()
}

/// A wrong answer is often the only sign of a use after free. Crashes come first, and then the smallest
/// case of each other kind of failure.
fn of_each_fault<'j, 'c>(ended: &[(usize, &'j Judged<'c>)]) -> Vec<&'j Judged<'c>> {
    let all = ended.iter().map(|&(_, judged)| judged);
    let mut failures = Vec::from_iter(all.filter(|(_, finding)| !finding.passed()));
    failures.sort_by_key(|(case, finding)| (finding.verdict != Verdict::Crashed, case.size));
    let mut kinds = Vec::new();
    failures.retain(|(_, finding)| {
        let kind = (finding.verdict, finding.fault);
        let is_new = !kinds.contains(&kind);
        kinds.push(kind);
        is_new
    });
    failures.truncate(MOST_FAILURES);
    failures
}

/// The greatest, of those that are quick, takes a program through the most of its code.
fn reach(case: &GradedCase) -> impl Ord + use<> {
    let [least, most] = WANTED_SIZES;
    let commands = commands_of(&case.question).unwrap_or_default();
    let is_creation = |command: &&Command| matches!(command, Command::CreateGraph(_));
    let merges = commands.contains(&Command::Merge);
    let mut after_creation = commands.iter().skip_while(|command| !is_creation(command));
    let updates = after_creation.any(|command| matches!(command, Command::Place { .. }));
    (
        Reverse(case.size.saturating_sub(most)),
        (updates, merges),
        commands.iter().filter(is_creation).count(),
        case.size.min(least),
        case.question.length(),
    )
}
