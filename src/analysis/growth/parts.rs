//! The bound of a cost, as the sum of the largest terms of its parts.
//!
//! In a total, a logarithm or a rare search is a few percent. In the count of the one line that causes
//! it, it is everything. So each part is fitted by itself, as in trend-prof (Goldsmith, Aiken and
//! Wilkerson, "Measuring empirical computational complexity", 2007).

use super::bound::{Bound, Term};
use super::candidates::{Candidate, candidates};
use super::part::{CLOSE, Choices, Nature, Part, columns, search};
use super::sizes::{Sizes, series};

/// A part with more error follows its term only roughly, as with the doubling of a vector. It is left
/// out if it has less than a tenth of the work.
const ROUGH: f64 = 0.15;
const MINOR: f64 = 0.1;
/// A part with more error follows nothing.
const UNEXPLAINED: f64 = 0.7;

/// Finds the terms of each part, where `known` are the parts of `create_graph`. Gives the bound and
/// then its rivals, and the cost of each case by the terms that were found.
///
/// The error is the place of a part that matters and follows no term.
pub fn explain(
    cases: &[Sizes],
    totals: &[f64],
    parts: &mut [Part],
    known: &[Part],
) -> Result<(Vec<Bound>, Vec<f64>), usize> {
    let candidates = candidates(cases);
    let series = series(cases);
    let mut all: Vec<Choices> = Vec::new();
    for part in &mut *parts {
        part.recall(known);
        let of_runs = all.last().filter(|_| part.nature == Nature::Bytes);
        let runs = of_runs.and_then(|own| Some(own.sums.first()?[0]));
        all.push(part.choices(&candidates, runs, &series));
    }
    narrow(&mut all, parts)?;
    let terms_of = |sum: &Vec<&Candidate>| Vec::from_iter(sum.iter().map(|own| own.term));
    let best_of = |own: &Choices| own.sums.first().map_or(Vec::new(), terms_of);
    let best = Vec::from_iter(all.iter().map(best_of));
    for (at, part) in parts.iter_mut().enumerate() {
        // A step costs what it did in `create_graph`, even if these boards show less of its power of n.
        let steps = &best[at - usize::from(part.nature == Nature::Bytes)];
        let is_kept = |known: &Term| steps.iter().any(|own| own.grows_like(*known));
        part.terms.retain(is_kept);
        part.terms.extend(&best[at]);
    }
    let is_of_old_graph = cases.iter().all(|case| case.after.nodes == 0.0);
    let terms = Vec::from_iter(parts.iter().map(|part| part.terms.clone()));
    let mut possible = vec![Bound::new(terms.concat(), is_of_old_graph)];
    for (at, choices) in all.iter().enumerate() {
        for sum in choices.sums.iter().skip(1) {
            let changed = [&terms[..at], &[terms_of(sum)], &terms[at + 1..]].concat();
            let rival = Bound::new(changed.concat(), is_of_old_graph);
            if !possible.contains(&rival) {
                possible.push(rival);
            }
        }
    }
    // A rival of another order matters most.
    let order = possible[0].in_n_d_b();
    possible[1..].sort_by_key(|rival| rival.in_n_d_b() == order);
    let used = all.iter().flat_map(|own| own.sums.first()).flatten();
    Ok((possible, fitted(used.copied().collect(), totals)))
}

/// The clearest parts speak first, and a later one adds a term only as far as it can be trusted.
fn narrow(all: &mut [Choices], parts: &[Part]) -> Result<(), usize> {
    let mut order = Vec::from_iter(0..parts.len());
    order.sort_by(|&a, &b| all[a].error.total_cmp(&all[b].error));
    let mut known: Vec<(&Part, Term)> = Vec::new();
    for at in order {
        let part = &parts[at];
        let Choices { sums, error } = &mut all[at];
        let is_covered =
            |term: Term| term == Term::ONE || known.iter().any(|(_, own)| own.covers(term));
        let is_familiar =
            |term: Term| is_covered(term) || known.iter().any(|(_, own)| own.grows_like(term));
        let loops = Vec::from_iter(known.iter().filter(|(other, _)| part.is_branch_of(other)));
        let is_minor = part.share < MINOR && part.nature != Nature::Heap;
        let is_doubtful = *error > ROUGH && (is_minor || !loops.is_empty());
        let is_steady = *error < 2.0 * ROUGH && !part.counts.contains(&0.0);
        let may_add = |term: Term| {
            let is_expected = part.recalls(term) || part.calls_for_a_logarithm();
            let is_odd_logarithm = term.has_logarithm() && !is_expected;
            // A branch that is taken more and more often still cannot outrun its loop.
            let outruns = |(_, own): &&(_, Term)| {
                own.grows_like(term) && own.power < term.power || own.is_plain() && is_odd_logarithm
            };
            // Noise can pass for a logarithm or a factor n, but not for a whole board or another order.
            let is_board = part.nature == Nature::Bytes && term.power == 2 && is_familiar(term);
            let is_plain = is_steady && (is_board || term.outgrows_the_graph());
            let is_rare = term.is_beyond_a_board() || is_odd_logarithm && !is_familiar(term);
            let is_wild = *error > UNEXPLAINED || *error > ROUGH && is_rare;
            let is_trusted = !is_doubtful || is_plain || part.terms.contains(&term);
            *error <= CLOSE || is_trusted && !is_wild && !loops.iter().any(outruns)
        };
        let is_allowed = |own: &&Candidate| is_covered(own.term) || may_add(own.term);
        sums.retain(|sum| sum.iter().all(is_allowed));
        let is_all_familiar = |sum: &Vec<&Candidate>| sum.iter().all(|own| is_familiar(own.term));
        if !known.is_empty() && sums.iter().any(is_all_familiar) {
            sums.retain(is_all_familiar);
        }
        // Of the terms that fit a count about as well, one that adds nothing is the likeliest.
        if *error > CLOSE {
            sums.sort_by_key(|sum| !sum.iter().all(|own| is_covered(own.term)));
        }
        // It may be noise after all, so the bound without it is a rival.
        if is_minor && *error > ROUGH && part.terms.is_empty() && !sums.is_empty() {
            sums.push(Vec::new());
        }
        if sums.is_empty() && loops.is_empty() && part.share >= MINOR && *error > UNEXPLAINED {
            return Err(at);
        }
        known.extend(sums.iter().take(1).flatten().map(|own| (part, own.term)));
    }
    Ok(())
}

fn fitted(mut used: Vec<&Candidate>, totals: &[f64]) -> Vec<f64> {
    used.sort_by_key(|own| (own.shape, own.term));
    used.dedup_by_key(|own| (own.shape, own.term));
    let sums = search(&columns(&used, totals)).into_iter();
    let Some(best) = sums.min_by(|a, b| a.error.total_cmp(&b.error)) else {
        return Vec::new();
    };
    let values = Vec::from_iter(used.iter().map(|own| own.values.clone()));
    Vec::from_iter((0..totals.len()).map(|case| best.value(&values, case)))
}
