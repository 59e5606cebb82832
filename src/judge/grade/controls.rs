//! Makes one bug cost one item.
//!
//! A case for one feature also needs the simpler ones: `evaluate` needs a right graph. Its controls are
//! the same case without its own feature. If a program fails one of them, the case tells nothing more.

use super::cases::{commands_of, replayed, script};
use crate::judge::cases::{Topic, small_games};
use crate::judge::check::Question;
use crate::script::Content;
use crate::script::hw8::Command;

pub fn controls(topic: Topic, question: &Question) -> Vec<Question> {
    if let Some(commands) = commands_of(question) {
        return simpler_scripts(topic, commands);
    }
    match (topic, &question.content, replayed(question)) {
        (Topic::IllegalMoves, Content::Sheet10 { sizes, .. }, Some((_, moves))) => {
            let sizes = sizes.clone();
            vec![Content::Sheet10 { sizes, moves }.into()]
        }
        (Topic::LargeGrids, _, Some((game, _))) => {
            small_games(&game).into_iter().map(Question::from).collect()
        }
        _ => Vec::new(),
    }
}

fn simpler_scripts(topic: Topic, mut commands: Vec<Command>) -> Vec<Question> {
    match topic {
        Topic::Update => return fresh_graphs(&commands),
        Topic::Merge => commands.retain(|command| *command != Command::Merge),
        Topic::Evaluate => (commands.iter_mut())
            .filter(|command| **command == Command::Evaluate)
            .for_each(|command| *command = Command::PrintGraph),
        _ => return Vec::new(),
    }
    vec![script(commands)]
}

/// For each `print_graph`, a script that creates the same graph after the moves.
fn fresh_graphs(commands: &[Command]) -> Vec<Question> {
    let mut scripts = Vec::new();
    let mut opening = Vec::new();
    let mut creation = None;
    for &command in commands {
        match command {
            Command::CreateGraph(_) => creation = Some(command),
            Command::PrintGraph => {
                let fresh = opening.iter().copied().chain(creation).chain([command]);
                scripts.push(script(fresh));
            }
            Command::Evaluate => {}
            _ => opening.push(command),
        }
    }
    scripts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(topic: Topic, input: &str) -> Vec<String> {
        let question = Question::parse(input.as_bytes(), None).unwrap();
        let controls = controls(topic, &question).into_iter();
        controls
            .map(|control| control.stdin.trim().replace('\n', "; "))
            .collect()
    }

    #[test]
    fn a_control_lacks_only_the_feature_of_its_topic() {
        let update = "new_board 3\ncreate_graph 2\nplace x 0 0\nprint_graph\n";
        assert_eq!(
            texts(Topic::Update, update),
            ["new_board 3; place x 0 0; create_graph 2; print_graph"]
        );
        assert_eq!(
            texts(Topic::Evaluate, "new_board 3\ncreate_graph 2\nevaluate\n"),
            ["new_board 3; create_graph 2; print_graph"]
        );
        assert_eq!(
            texts(Topic::IllegalMoves, "3 3 3\n0 0\n0 0\n7 1\n1 1\n"),
            ["3; 3; 3; 0 0; 1 1"]
        );
        assert!(texts(Topic::Graph, update).is_empty());
    }
}
