//! Reads evaluated moves by their English labels: a move, then its counts on that line, below it, or in
//! a table.

use super::counts::{self, Counts, Label};
use super::moves::{find_move, is_summary};
use super::{Choice, Line};
use crate::game::Side;
use crate::judge::reader::LONGEST_LINE;
use crate::judge::reader::tokens::{Cut, Token, mentions, tokens};

pub fn read(lines: impl Iterator<Item = Line>) -> Vec<Choice> {
    let mut reader = ChoiceReader::default();
    for (line, text) in lines {
        match text.filter(|text| text.len() <= LONGEST_LINE) {
            Some(text) => reader.read(line, &tokens(&text, line, Cut::Words)),
            // After a node, no count belongs to the last move or table.
            None => {
                reader.finish();
                reader.columns.clear();
            }
        }
    }
    reader.finish();
    reader.found
}

#[derive(Default)]
struct ChoiceReader {
    /// The last move named, which later lines may add counts to.
    pending: Option<Choice>,
    /// Whether an empty line came between that move and its counts, so that the next does not end them.
    is_spaced: bool,
    /// The labels of a table's heading.
    columns: Vec<Label>,
    found: Vec<Choice>,
}

impl ChoiceReader {
    fn read(&mut self, line: usize, tokens: &[Token]) {
        if is_summary(tokens) {
            return self.finish();
        }
        if let Some(choice) = self.table_row(line, tokens) {
            self.finish();
            return self.found.push(choice);
        }
        let mut counts = match find_move(tokens, true) {
            Some((chosen, taken)) => {
                self.finish();
                self.pending = Some(Choice::new(line, chosen));
                self.is_spaced = false;
                let before = counts::read(&tokens[..taken.start]);
                let after = counts::read(&tokens[taken.end..]);
                let stand_before = after.labelled.is_empty() && before.labelled.len() >= 3;
                if stand_before { before } else { after }
            }
            None => counts::read(tokens),
        };
        counts.labelled.retain(|(label, _)| *label != Label::Total);
        let is_lone_mark = matches!(tokens, [.., mark, tie, count] if mark.is("x o") && tie.is(": =") && count.is_number());
        let has_counts = is_lone_mark || counts.labelled.iter().any(|(label, _)| label.is_sure());
        if let Some(choice) = &mut self.pending
            && (!counts.bare.is_empty()
                || counts.unused.iter().any(|label| label.is_sure())
                || !has_counts && !counts.labelled.is_empty())
        {
            choice.doubt.get_or_insert(line);
        }
        if has_counts {
            self.add(line, tokens, counts);
        } else if tokens.is_empty() {
            self.is_spaced |= (self.pending.as_ref()).is_some_and(|own| own.counts.is_empty());
            if !self.is_spaced {
                self.finish();
            }
        } else if counts.is_heading() {
            self.columns = counts.unused;
        }
    }

    /// Adds a line's counts to the pending move, unless they are those of something else.
    fn add(&mut self, line: usize, tokens: &[Token], Counts { labelled, bare, .. }: Counts) {
        let Some(choice) = &mut self.pending else {
            return;
        };
        let column = |label: Label| (label.column(Side::First), label.is_relative());
        let repeats = |earlier: &[(Label, String)], label| {
            earlier.iter().any(|(own, _)| column(*own) == column(label))
        };
        let is_sum = tokens[0].is("total totals all in") && !choice.counts.is_empty();
        if is_sum || labelled.iter().any(|own| repeats(&choice.counts, own.0)) {
            return self.finish();
        }
        if !bare.is_empty() && (choice.line == line || labelled.len() > 1)
            || (0..labelled.len()).any(|at| repeats(&labelled[..at], labelled[at].0))
        {
            choice.doubt = Some(line);
            choice.is_ambiguous = true;
        }
        choice.counts.extend(labelled);
        choice.last_line = line;
    }

    fn table_row(&self, line: usize, tokens: &[Token]) -> Option<Choice> {
        let numbers = Vec::from_iter((0..tokens.len()).filter(|&at| tokens[at].is_number()));
        let first_count = *numbers.get(numbers.len().checked_sub(self.columns.len())?)?;
        let (chosen, taken) = find_move(&tokens[..first_count], false)?;
        if tokens[taken.end..first_count].iter().any(Token::is_number)
            || tokens[taken.end..].iter().any(Token::is_word)
            || mentions(tokens, "move place") && numbers.len() <= 4
        {
            return None;
        }
        let counts = counts::read(&tokens[first_count..]).bare;
        let counts = self.columns.iter().copied().zip(counts).collect();
        Some(Choice {
            counts,
            ..Choice::new(line, chosen)
        })
    }

    fn finish(&mut self) {
        self.found.extend(self.pending.take());
    }
}

#[cfg(test)]
mod tests {
    use crate::game::Side;
    use crate::judge::reader::Output;

    /// The four counts of each move, with o to move, and `?` where they are in doubt.
    fn counts(text: &str) -> Vec<String> {
        let mut output = Output::new(text.into());
        output.read_choices(None);
        let counts = output
            .choices
            .iter()
            .map(|choice| choice.counts(Side::Second).join(" ") + choice.doubt.map_or("", |_| "?"));
        counts.collect()
    }

    #[test]
    fn counts_stand_after_their_move_before_it_or_below_it() {
        assert_eq!(counts("(1,0): x wins 1, draws 2"), ["1 0 2 0"]);
        assert_eq!(counts("x wins 1 o wins 0 draws 2 after (1,0)"), ["1 0 2 0"]);
        assert_eq!(counts("(1,0)\nx: 1\ndraws: 2"), ["1 0 2 0"]);
    }

    #[test]
    fn wins_and_losses_are_those_of_the_side_to_move() {
        assert_eq!(counts("(1,0): 3 win(s), 1 loss"), ["1 3 0 0"]);
    }

    #[test]
    fn a_heading_labels_the_columns_of_a_table() {
        assert_eq!(counts("row col draw x o total\n1 0 2 3 4 9"), ["3 4 2 0"]);
    }

    #[test]
    fn an_empty_line_ends_a_move_unless_all_its_lines_are_spaced() {
        assert_eq!(counts("(1,0)\nx wins 1\n\ndraws 2"), ["1 0 0 0"]);
        assert_eq!(counts("(1,0)\n\nx wins 1\n\ndraws 2"), ["1 0 2 0"]);
    }

    #[test]
    fn a_sum_of_all_moves_is_not_added_to_the_last() {
        assert_eq!(counts("(1,0): x wins 1\nin all 5 draws"), ["1 0 0 0"]);
        assert_eq!(counts("(1,0): x wins 1\nx wins 7, draws 5"), ["1 0 0 0"]);
    }

    #[test]
    fn a_number_without_a_label_leaves_a_doubt() {
        assert_eq!(counts("(1,0): x wins 1, 7, draws 2"), ["1 0 2 0?"]);
    }
}
