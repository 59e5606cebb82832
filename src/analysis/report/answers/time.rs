//! What is fastest on a grid of boards and depths, and from what size.

use super::plots::{Quantity, against_nodes};
use super::ranking::{is_clear, ranking};
use super::{SHORT, in_words, section, short_comparison, subject};
use crate::analysis::growth::Resource;
use crate::analysis::measure::record::Label;
use crate::analysis::report::rows::{Family, Row, Rows};
use crate::analysis::report::view::View;
use crate::output::page::Section;
use crate::output::table::grouped;

pub fn answer(view: &View) -> Option<Section> {
    let all = view.rows(&[Family::Grid]);
    let rows = all.of_first_command();
    let largest = rows.largest_with(|row, label| row.time(label).is_some())?;
    let what = format!("{} at {} nodes", subject(&rows), grouped(largest.nodes()?));
    let (heading, mut sentences) = ranking(&rows, &[largest], &what, |fastest, beaten| {
        let place = lead(&rows, fastest, beaten);
        place.unwrap_or("at some sizes, and not at the largest".into())
    })?;
    sentences.extend(against_the_baseline(&rows));
    let work = Resource::Work(largest.trial()?.operation);
    let plot = against_nodes(&all, &rows, Quantity::Time, |label| view.cost(label, work));
    let columns: &[&str] = match rows.labels.len() {
        ..=2 => &["nodes", "time", "speedup"],
        _ => &["nodes", "time"],
    };
    let table = short_comparison(&rows, columns);
    Some(section(heading, sentences, plot, table))
}

/// From what size each of the others beats the baseline. Of only two, the heading says that.
fn against_the_baseline(rows: &Rows) -> Option<String> {
    let baseline = rows.baseline().filter(|_| rows.labels.len() > 2)?;
    let each = rows.labels.iter().filter_map(|label| {
        let place = lead(rows, label, &[baseline])?;
        Some(format!("{} is faster {place}", rows.name(label)))
    });
    let each = in_words(each.take(SHORT))?;
    Some(format!("Against {}, {each}.", rows.name(baseline)))
}

/// Where `label` is faster than all its `rivals`: from its first clear win over each after its last
/// clear loss. The rows are sorted by size.
fn lead(rows: &Rows, label: &Label, rivals: &[&Label]) -> Option<String> {
    let wins = |row: &Row, one, other| row.speed_up(one, other).is_some_and(is_clear);
    let mut from = None;
    for &rival in rivals {
        let races = rows.only(|row| row.speed_up(label, rival).is_some()).rows;
        let last_loss = races.iter().rposition(|row| wins(row, rival, label));
        let mut later = last_loss.map_or(0, |at| at + 1)..races.len();
        let first_win = later.find(|&at| wins(&races[at], label, rival))?;
        from = from.max(races[first_win].nodes().filter(|_| first_win > 0));
    }
    Some(match from {
        Some(nodes) => format!("from {} nodes up", grouped(nodes)),
        None => "at every size".into(),
    })
}
