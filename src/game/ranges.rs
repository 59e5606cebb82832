//! Boards as text: one, such as `5x5:4`, or a grid of them, such as `3..5` or `3..4x3..6:3..4`.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Board, BoardError};

impl Board {
    /// Reads one board, or a grid of them in which any of the three numbers is a range. With a
    /// single range of sides the boards are square. Lines that do not fit a board are left out.
    pub(crate) fn parse_range(text: &str) -> Result<Vec<Self>, BoardError> {
        let (shape, lines) = match text.split_once(':') {
            Some((shape, lines)) => (shape, Some(range(lines, text)?)),
            None => (text, None),
        };
        let (heights, widths) = match shape.split_once(['x', 'X', '×']) {
            Some((heights, widths)) => (range(heights, text)?, Some(range(widths, text)?)),
            None => (range(shape, text)?, None),
        };
        let (mut boards, mut misfit) = (Vec::new(), None);
        for rows in heights {
            for cols in widths.clone().unwrap_or(rows..=rows) {
                for line in lines.clone().unwrap_or(rows.min(cols)..=rows.min(cols)) {
                    match Self::new(rows, cols, line) {
                        Ok(board) => boards.push(board),
                        Err(too_long @ BoardError::Line(1.., _)) => {
                            misfit = Some(too_long);
                            break;
                        }
                        Err(error) => return Err(error),
                    }
                }
            }
        }
        misfit.filter(|_| boards.is_empty()).map_or(Ok(boards), Err)
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        match Self::parse_range(text)?[..] {
            [board] if !text.contains("..") => Ok(board),
            _ => Err(BoardError::Syntax(text.to_owned())),
        }
    }
}

/// The two ends of `3..5` or `3..=5`. A single number is both.
pub fn range_ends(text: &str) -> (&str, &str) {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    (first, last.strip_prefix('=').unwrap_or(last))
}

fn range(part: &str, whole: &str) -> Result<RangeInclusive<usize>, BoardError> {
    let (first, last) = range_ends(part);
    let (first, last) = (number(first, whole)?, number(last, whole)?);
    if first > last {
        return Err(BoardError::Range(first, last));
    }
    Ok(first..=last)
}

fn number(part: &str, whole: &str) -> Result<usize, BoardError> {
    let part = part.trim();
    if part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(BoardError::Syntax(whole.to_owned()));
    }
    part.parse().map_err(|_| BoardError::Side(part.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shapes(text: &str) -> Result<String, BoardError> {
        let boards = Board::parse_range(text)?;
        let names: Vec<String> = boards.iter().map(Board::to_string).collect();
        Ok(names.join(" "))
    }

    #[test]
    fn boards_parse_in_every_form() {
        for (text, boards) in [
            ("4", "4x4"),
            ("3x4:3", "3x4"),
            ("5:4", "5x5:4"),
            ("3..5", "3x3 4x4 5x5"),
            ("3..=4:3", "3x3 4x4:3"),
            ("3..5:4", "4x4 5x5:4"),
            ("2x2..3", "2x2 2x3"),
            ("3..4x3..4:3..4", "3x3 3x4 3x4:4 4x3 4x3:4 4x4:3 4x4"),
            ("3:2..99999999999", "3x3:2 3x3"),
        ] {
            assert_eq!(shapes(text).as_deref(), Ok(boards));
        }
    }

    #[test]
    fn bad_boards_name_their_fault() {
        for (text, fault) in [
            ("33", BoardError::Side("33".into())),
            ("3..99999999999", BoardError::Side("33".into())),
            ("3x3..99999999999:9", BoardError::Side("33".into())),
            ("3:4", BoardError::Line(4, 3)),
            ("3..4:5..6", BoardError::Line(5, 4)),
            ("3:0..3", BoardError::Line(0, 3)),
            ("5..3", BoardError::Range(5, 3)),
            ("3x", BoardError::Syntax("3x".into())),
            ("3..x4", BoardError::Syntax("3..x4".into())),
        ] {
            assert_eq!(shapes(text), Err(fault));
        }
    }
}
