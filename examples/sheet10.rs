//! Plays a Sheet 10 game, in which one move is refused.
//!
//! `cargo run --example sheet10`

use noughts::{Outcome, Sheet10Game, Side};

fn main() -> Result<(), noughts::Error> {
    let mut game = Sheet10Game::new(3, 4, 3)?;
    for (row, col) in [(1, 1), (0, 0), (1, 2), (1, 2), (1, 0), (1, 3)] {
        if let Err(refusal) = game.play(row, col) {
            println!("refused: {refusal}");
        }
    }
    print!("{game}");
    match game.outcome() {
        Some(Outcome::Win(Side::First)) => println!("O has won"),
        Some(Outcome::Win(Side::Second)) => println!("X has won"),
        Some(Outcome::Draw) => println!("nobody has won"),
        None => println!("the game goes on"),
    }
    Ok(())
}
