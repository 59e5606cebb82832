//! Builds an HW8 graph, and reads its nodes and links.
//!
//! `cargo run --example graph`

use noughts::Interpreter;

fn main() -> Result<(), noughts::Error> {
    let mut interpreter = Interpreter::default();
    let script = "new_board 3  merge_rotations_and_flips  place x 1 1  create_graph 2";
    interpreter.run(script, std::io::sink())?;
    for node in interpreter.graph() {
        let mark = |holder: &Option<_>| holder.as_ref().map_or(".".into(), ToString::to_string);
        let marks: String = node.marks.iter().map(mark).collect();
        println!("{:>2} {marks} -> {:?}", node.id, node.links_to);
    }
    Ok(())
}
