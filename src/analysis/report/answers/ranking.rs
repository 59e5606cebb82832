//! Which storage or program is the fastest, as far as the intervals show it.

use super::in_words;
use crate::analysis::measure::record::{Estimate, Label, USUAL_SAMPLES};
use crate::analysis::report::rows::{Row, Rows, total_speed_up, total_time};
use crate::output::units::{duration, factor};

/// The others that the fastest is compared with in words.
const MOST_NAMED: usize = 3;

/// Whether a speed-up shows a winner. The span of a few timings often misses the truth, so those
/// must show twice the speed.
pub fn is_clear(lead: Estimate) -> bool {
    let has_few = lead.samples < USUAL_SAMPLES;
    lead.low() > if has_few { 2.0 } else { 1.0 }
}

/// A heading and sentences on those that finished all of `over`, which is `what` in words. If there
/// is a winner, `place` says where it is the fastest, given those that it beat.
pub fn ranking(
    rows: &Rows,
    over: &[Row],
    what: &str,
    place: impl Fn(&Label, &[&Label]) -> String,
) -> Option<(String, Vec<String>)> {
    let total = |&label| Some((label, total_time(over, label)?.value));
    let mut ranked: Vec<(&Label, f64)> = rows.labels.iter().filter_map(total).collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (&(fastest, time), others) = ranked.split_first()?;
    let name = rows.name(fastest);
    let mut beaten = Vec::new();
    let mut quotes = Vec::new();
    let mut close = None;
    for &(other, _) in others {
        match total_speed_up(over, fastest, other) {
            Some(lead) if is_clear(lead) => {
                let doubt = if lead.is_noisy() { "roughly " } else { "" };
                let times = factor(lead.value);
                quotes.push(format!("{doubt}{times} as fast as {}", rows.name(other)));
                beaten.push(other);
            }
            Some(_) => close = close.or(Some(rows.name(other))),
            None => {}
        }
    }
    let quotes = in_words(quotes.into_iter().take(MOST_NAMED));
    let mut sentences = Vec::from_iter(quotes.map(|all| format!("For {what}, {name} is {all}.")));
    let heading = match close {
        Some(rival) => {
            sentences
                .push("bench --precision 5 takes more samples, and may tell them apart.".into());
            format!("The times do not show whether {name} or {rival} is faster")
        }
        None if beaten.is_empty() => format!("{name} takes {} for {what}", duration(time)),
        None => format!("{name} is the fastest {}", place(fastest, &beaten)),
    };
    Some((heading, sentences))
}
