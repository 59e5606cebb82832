//! A Sheet 10 program, in several wordings and with several habits for bad input.

use std::collections::HashMap;
use std::io;

/// For O's win, X's win and a draw.
fn results(wording: &str, line: i64) -> [String; 3] {
    let [first, second, draw] = match wording {
        "plain" => ["The winner is O.", "The winner is X.", "The game is a draw."],
        "in-a-row" => ["O has # in a row. Game over.", "X has # in a row. Game over.", "No squares left. Game over."],
        "zero" => ["Player 0 wins!", "Player X wins!", "It is a draw!"],
        "from-zero" => ["Player 0 wins!", "Player 1 wins!", "Nobody wins."],
        "polish" => ["Zwycięża \"o\"!", "Zwycięża \"x\"!", "Remis."],
        "loser" => ["X a perdu.", "O a perdu.", "Match nul."],
        "consoling" => ["O has won! You may win next time, X.", "X has won! You may win next time, O.", "Tie."],
        "colours" => ["Red takes it", "Blue takes it", "Shared"],
        _ => panic!("unknown wording {wording}"),
    };
    [first, second, draw].map(|text| text.replace('#', &line.to_string()))
}

pub fn main(arguments: &[String]) -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut numbers = input.split_whitespace().map(|word| word.parse().unwrap());
    if play(&arguments[0], &arguments[1], &mut numbers).is_none() {
        println!("No more input.");
    }
    Ok(())
}

fn sizes(habit: &str, numbers: &mut impl Iterator<Item = i64>) -> Option<[i64; 3]> {
    let mut size = |most: i64| numbers.find(|size| habit != "asks-each" || (3..=most).contains(size));
    loop {
        print!("How many rows? How many columns? How many in line to win? ");
        let (rows, cols) = (size(99)?, size(99)?);
        let line = size(rows.min(cols))?;
        let longest = if habit == "longer-side" { rows.max(cols) } else { rows.min(cols) };
        if rows.min(cols) >= 3 && (3..=longest).contains(&line) || habit == "any-size" {
            return Some([rows, cols, line]);
        }
        refuse(habit);
    }
}

fn refuse(habit: &str) {
    println!("That is not allowed.");
    assert!(habit != "asserts", "bad input");
    if habit == "stops" {
        std::process::exit(1);
    }
}

fn play(wording: &str, habit: &str, numbers: &mut impl Iterator<Item = i64>) -> Option<()> {
    let [rows, cols, line] = sizes(habit, numbers)?;
    let (mut grid, mut side) = (HashMap::new(), 0);
    loop {
        print!("Player {}, your move: ", ["O", "X"][side]);
        let (row, col) = (numbers.next()?, numbers.next()?);
        let is_off = !(0..rows).contains(&row) || !(0..cols).contains(&col);
        if is_off && habit != "any-square" || grid.contains_key(&(row, col)) && habit != "overwrites" {
            refuse(habit);
            side ^= usize::from(habit == "loses-turn");
            continue;
        }
        grid.insert((row, col), side);
        let steps = [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().take(if habit == "no-antidiagonal" { 3 } else { 4 });
        let has_line = steps.into_iter().any(|(down, right)| {
            grid.keys().any(|(row, col)| (0..line).all(|step| grid.get(&(row + step * down, col + step * right)) == Some(&side)))
        });
        if has_line || grid.len() as i64 == rows * cols {
            let result = if has_line { side ^ usize::from(habit == "swapped") } else { 2 };
            println!("{}", results(wording, line)[result]);
            return Some(());
        }
        side ^= 1;
    }
}
