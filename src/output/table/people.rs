//! A table as people get it.

use super::{Format, Shown, Table, Unit, Value, aligned, latex};
use crate::output::units::scientific;

/// In digits. Beyond this, a count is too long to read.
const LONGEST_COUNT: usize = 21;
/// Stands before a noisy figure.
const NOISY: char = '≈';
/// In characters: what a terminal or a page of Markdown shows without scrolling.
const WIDEST_LINE: usize = 110;
/// With more different remarks than this, notes would be harder to read than a wide table.
const MOST_REMARKS: usize = 6;
/// Where most rows have no remark, there may be as many as this.
const MOST_NOTES: usize = 40;

impl Table {
    pub(super) fn text_for_people(&self, format: Format) -> String {
        let roomy = self.for_people(true);
        let is_short = |line: &String| line.chars().count() <= WIDEST_LINE;
        let has_room = match format {
            Format::Latex => latex::fits(&roomy),
            _ => aligned::lines(&roomy, format).iter().all(is_short),
        };
        let table = if has_room {
            roomy
        } else {
            self.for_people(false)
        };
        let mut lines = match format {
            Format::Latex => return latex::render(&table),
            Format::Table if !has_room => aligned::with_narrow_headings(&table),
            _ => aligned::lines(&table, format),
        };
        for (at, note) in table.notes.iter().enumerate() {
            if at == 0 || format == Format::Markdown {
                lines.push(String::new());
            }
            lines.push(format.safe(note));
        }
        lines.join("\n") + "\n"
    }

    /// With its figures as text, and all its notes. Without room, the intervals and the remarks go
    /// into those.
    pub(in crate::output) fn for_people(&self, has_room: bool) -> Table {
        let all = self.without_empty_columns();
        let is_constant = |at| all.cells(at).all(|cell| Some(cell) == all.cells(at).next());
        let constants = all.places(|at, own| own.shown == Shown::IfVaried && is_constant(at));
        let is_shown = |at, shown| shown != Shown::ToPrograms && !constants.contains(&at);
        let mut table = all.only(&all.places(|at, own| is_shown(at, own.shown)));
        let mut notes = Vec::from_iter(all.only(&constants).in_every_row());
        notes.extend(table.columns.iter().filter_map(|own| own.note.clone()));
        notes.dedup();
        notes.extend(table.interval_note(has_room));
        for at in 0..table.columns.len() {
            match table.columns[at].unit {
                Unit::Remark if !has_room => notes.extend(table.move_to_notes(at)),
                Unit::Path => table.shorten_paths(at),
                _ => table.write_figures(at, has_room),
            }
        }
        table.notes.splice(..0, notes);
        table
    }

    /// A note in place of a table whose rows are all alike.
    fn in_every_row(&self) -> Option<String> {
        let cells = self.columns.iter().zip(self.rows.first()?);
        let each = cells.map(|(own, cell)| format!("{} = {}", own.heading, cell.readable()));
        let each = Vec::from_iter(each);
        (!each.is_empty()).then(|| format!("In every row, {}.", each.join(" and ")))
    }

    fn interval_note(&self, are_in_cells: bool) -> Option<String> {
        let estimates = |is_noisy: bool| {
            self.rows.iter().flatten().filter(
                move |cell| matches!(cell, Value::Estimate { noisy, .. } if *noisy == is_noisy),
            )
        };
        let widest = |is_noisy| estimates(is_noisy).filter_map(Value::margin).max();
        let mut sentences = Vec::from_iter(match widest(false).max(widest(true)) {
            Some(_) if are_in_cells => Some("± gives the 95% interval.".to_owned()),
            _ => widest(false).map(|most| format!("95% intervals are within ±{most}%.")),
        });
        if estimates(true).next().is_some() {
            let most = widest(true).filter(|_| !are_in_cells);
            let most = most.map_or(String::new(), |most| format!(" (up to ±{most}%)"));
            sentences.push(format!("{NOISY} marks a noisy figure{most}."));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// Gives every cell of a column one notation.
    fn write_figures(&mut self, at: usize, has_intervals: bool) {
        let unit = self.columns[at].unit;
        let is_long = |cell: &Value| cell.plain().len() > LONGEST_COUNT;
        let is_scientific = unit == Unit::Count && self.cells(at).any(is_long);
        for row in &mut self.rows {
            row[at] = Value::Figure(match &row[at] {
                Value::Count(count) if is_scientific => scientific(count),
                Value::Number(number) => unit.figure(*number),
                Value::Estimate { value, noisy, .. } => {
                    let mark = String::from_iter(noisy.then_some(NOISY));
                    let margin = row[at].margin().filter(|_| has_intervals);
                    let margin = margin.map_or(String::new(), |margin| format!(" ±{margin}%"));
                    mark + &unit.figure(*value) + &margin
                }
                _ => continue,
            });
        }
    }

    fn shorten_paths(&mut self, at: usize) {
        let paths = Vec::from_iter(self.cells(at).map(Value::readable));
        let mut filled = paths.iter().filter(|path| !path.is_empty());
        let first = filled.next().map_or("", String::as_str);
        let mut folders = first
            .rmatch_indices(['/', '\\'])
            .map(|(end, _)| &first[..=end]);
        let shared = folders.find(|own| filled.clone().all(|path| path.starts_with(own)));
        for (row, path) in self.rows.iter_mut().zip(&paths) {
            if let Some(short) = shared.and_then(|shared| path.strip_prefix(shared)) {
                row[at] = short.into();
            }
        }
    }

    /// Replaces each remark in a column with a number, and gives the notes that have those numbers.
    fn move_to_notes(&mut self, at: usize) -> Vec<String> {
        let mut remarks: Vec<Value> = Vec::new();
        for cell in self.cells(at).filter(|cell| **cell != Value::Empty) {
            if !remarks.contains(cell) {
                remarks.push(cell.clone());
            }
            if remarks.len() > (self.rows.len() / 2).clamp(MOST_REMARKS, MOST_NOTES) {
                return Vec::new();
            }
        }
        for row in &mut self.rows {
            if let Some(place) = remarks.iter().position(|remark| *remark == row[at]) {
                row[at] = format!("({})", place + 1).into();
            }
        }
        let note = |(remark, number): (&Value, usize)| {
            format!("({number}) {}.", remark.readable().trim_end_matches('.'))
        };
        remarks.iter().zip(1..).map(note).collect()
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;
    use crate::output::table::Builder;

    fn sample() -> Table {
        let time = |value: f64, high: f64| Value::Estimate {
            value,
            low: value,
            high,
            noisy: high > 1.1 * value,
        };
        let mut table = Builder::new([0, 1]);
        table
            .add("input", |at| ["a/b/c", "a/d"][at])
            .unit(Unit::Path);
        table.add("n", |_| 3).if_varied();
        table.add("tokens", |_| None::<u64>);
        let times = [time(2000.0, 2090.0), time(4e6, 6e6)];
        table.add("time_ns", |at| times[at].clone()).titled("time");
        table.add_interval("", &["low_ns", "high_ns"]);
        table
            .add("why", |at| [None, Some("busy")][at])
            .unit(Unit::Remark);
        table.finish()
    }

    #[test]
    fn programs_get_every_column_as_plain_numbers() {
        let expected = "input,n,tokens,time_ns,low_ns,high_ns,why\n\
            a/b/c,3,,2000,2000,2090,\na/d,3,,4000000,4000000,6000000,busy\n";
        assert_eq!(sample().render(Format::Csv), expected);
    }

    #[test]
    fn intervals_and_remarks_go_into_notes_when_room_is_short() {
        let roomy = "input           time  why\n-----  -------------  ----\n\
            b/c      2.00 µs ±5%\nd      ≈4.00 ms ±50%  busy\n\n\
            In every row, n = 3.\n± gives the 95% interval. ≈ marks a noisy figure.\n";
        assert_eq!(sample().render(Format::Table), roomy);
        let table = sample().for_people(false);
        let cells = Vec::from_iter(table.rows[1].iter().map(Value::readable));
        assert_eq!(cells, ["d", "≈4.00 ms", "(1)"]);
        let intervals = "95% intervals are within ±5%. ≈ marks a noisy figure (up to ±50%).";
        assert_eq!(
            table.notes,
            ["In every row, n = 3.", intervals, "(1) busy."]
        );
    }

    #[test]
    fn columns_are_picked_by_name_or_heading() {
        let picked = sample()
            .picked(&["high_ns", "Time", "n"].map(String::from))
            .unwrap();
        assert!(
            picked
                .render(Format::Csv)
                .starts_with("high_ns,time_ns,n\n2090,2000,3\n")
        );
        let error = sample().picked(&["size".into()]).unwrap_err().to_string();
        assert!(error.ends_with("input, n, tokens, time_ns, low_ns, high_ns, why"));
    }

    #[test]
    fn one_long_count_makes_its_whole_column_scientific() {
        let long = BigUint::from(9996u32) * BigUint::from(10u32).pow(400);
        let counts = [BigUint::from(5478u32), long];
        let mut table = Builder::new(&counts);
        table.add("nodes", BigUint::clone).unit(Unit::Count);
        let text = table.finish().render(Format::Table);
        assert!(text.ends_with("  5.48e3\n1.00e404\n"), "{text}");
    }
}
