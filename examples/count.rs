//! Counts the positions of a board that may be far too large to visit.
//!
//! `cargo run --release --example count -- 8`

use noughts::{BigUint, Board};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board: Board = std::env::args().nth(1).as_deref().unwrap_or("8").parse()?;
    let plies = noughts::count(board, None)?;
    let positions: BigUint = plies.iter().map(|ply| &ply.nodes).sum();
    let draws: BigUint = plies.iter().map(|ply| &ply.draws).sum();
    println!("{board} has {positions} positions, of which {draws} are drawn games");
    Ok(())
}
