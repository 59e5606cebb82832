//! The public library gives what the program prints, and its errors name no flag.

use std::fmt::Write;
use std::io::sink;

use noughts::{BigUint, Engine, Interpreter, Movement, Outcome, Sheet10Game, Side, Variant};

fn variant(board: &str) -> Variant {
    Variant::new(board.parse().unwrap())
}

#[test]
fn solve_says_who_wins() {
    let drawn = noughts::solve(&variant("3"), Engine::Auto).unwrap();
    assert_eq!(drawn.outcome, Outcome::Draw);
    assert_eq!(drawn.plies.iter().map(|ply| ply.drawn).sum::<u64>(), 1068);

    let mut achi = variant("3");
    (achi.tokens, achi.movement) = (Some(3), Movement::Adjacent);
    let won = noughts::solve(&achi, Engine::Auto).unwrap();
    assert_eq!(won.outcome, Outcome::Win(Side::First));
}

#[test]
fn count_stops_at_its_depth() {
    let plies = noughts::count("32".parse().unwrap(), Some(2)).unwrap();
    let sizes: Vec<_> = plies
        .into_iter()
        .map(|ply| [ply.nodes, ply.links])
        .collect();
    let wanted = [[1u32, 1024], [1024, 1024 * 1023], [1024 * 1023, 0]];
    assert_eq!(sizes, wanted.map(|ply| ply.map(BigUint::from)));
}

#[test]
fn a_sheet_10_game_refuses_what_the_sheet_does() {
    for (rows, cols, line) in [(2, 3, 3), (3, 4097, 3), (3, 4, 4), (3, 3, usize::MAX)] {
        assert!(Sheet10Game::new(rows, cols, line).is_err());
    }
    let mut game = Sheet10Game::new(3, 4, 3).unwrap();
    for (row, col) in [(1, 1), (0, 0), (1, 2), (1, 0)] {
        game.play(row, col).unwrap();
    }
    let mut refusal = |row, col| game.play(row, col).unwrap_err().to_string();
    assert_eq!(refusal(0, 0), "(0,0) already holds X; O moves again");
    assert!(refusal(usize::MAX, 0).contains("off the board"));
    assert_eq!((game.turn(), game.outcome()), (Side::First, None));

    game.play(1, 3).unwrap();
    assert_eq!(game.outcome(), Some(Outcome::Win(Side::First)));
    assert_eq!(
        [game.holder(1, 0), game.holder(9, 9)],
        [Some(Side::Second), None]
    );
    assert_eq!(game.to_string(), "X . . .\nX O O O\n. . . .\n");
    assert!(game.play(2, 2).is_err());
}

#[test]
fn the_nodes_of_a_graph_are_those_that_it_prints() {
    let mut interpreter = Interpreter::default();
    assert_eq!(interpreter.graph().count(), 0);
    let script = "new_board 3 merge_rotations_and_flips create_graph 5 place x 2 2 print_graph";
    let mut printed = Vec::new();
    interpreter.run(script, &mut printed).unwrap();
    let printed = String::from_utf8(printed).unwrap();
    let blocks: Vec<&str> = printed.split_terminator("\n\n").collect();
    assert_eq!(interpreter.graph().count(), blocks.len() - 1);

    for (node, block) in interpreter.graph().zip(&blocks[1..]) {
        let mut start = format!("node {}", node.id);
        for (cell, holder) in node.marks.iter().enumerate() {
            start.push(if cell % 3 == 0 { '\n' } else { ' ' });
            start += &holder.map_or(".".into(), |side| side.to_string());
        }
        node.outcome
            .inspect(|outcome| write!(start, "\n{outcome}").unwrap());
        assert!(block.starts_with(&(start + "\nhas links from:")), "{block}");
        let ids: String = node.links_to.iter().map(|id| format!(" {id}")).collect();
        assert!(block.ends_with(&format!("has links to: {ids}")), "{block}");
        assert_eq!(
            node.is_current,
            blocks[0].ends_with(&format!(" {}", node.id))
        );
        let marks = node.marks.iter().flatten().count();
        assert_eq!(node.turn == Side::First, marks % 2 == 0);
    }
}

#[test]
fn errors_suggest_settings_in_plain_words() {
    let mut with_tokens = variant("3");
    with_tokens.tokens = Some(3);
    let too_large = Interpreter::default().run("new_board 6 create_graph 36", sink());
    for (error, advice) in [
        (too_large.err(), "would fit"),
        (
            noughts::sweep(&variant("6"), Engine::Auto, None).err(),
            "a depth of",
        ),
        (
            noughts::solve(&with_tokens, Engine::Dense).err(),
            "use the layered engine",
        ),
    ] {
        let message = error.unwrap().to_string();
        assert!(
            message.contains(advice) && !message.contains("--"),
            "{message}"
        );
    }
}
