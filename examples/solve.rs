//! Says who wins a game under perfect play.
//!
//! `cargo run --release --example solve -- 4:3`

use noughts::{Engine, Variant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = std::env::args()
        .nth(1)
        .as_deref()
        .unwrap_or("4:3")
        .parse()?;
    let solution = noughts::solve(&Variant::new(board), Engine::Auto)?;
    println!("{board}: {}", solution.outcome);
    if let Some(openings) = solution.plies.get(1) {
        println!(
            "of x's first moves {} win, {} draw and {} lose",
            openings.first_forces_win, openings.drawn, openings.second_forces_win
        );
    }
    Ok(())
}
