//! On a pipe and on a terminal, each command is answered before the next is sent.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only so that a program that never answers fails the test instead of hanging it.
const PATIENCE: Duration = Duration::from_secs(60);

struct Conversation {
    child: Child,
    answers: Receiver<u8>,
}

impl Conversation {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_noughts"));
        let mut child = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, answers) = mpsc::channel();
        let stdout = std::io::BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout
                .bytes()
                .map_while(Result::ok)
                .try_for_each(|byte| sender.send(byte))
        });
        Self { child, answers }
    }

    fn exchange(&mut self, said: &str, answer: &str) {
        self.child
            .stdin
            .as_ref()
            .unwrap()
            .write_all(said.as_bytes())
            .unwrap();
        let heard: Vec<u8> = answer
            .bytes()
            .map_while(|_| self.answers.recv_timeout(PATIENCE).ok())
            .collect();
        assert_eq!(String::from_utf8_lossy(&heard), answer, "after {said:?}");
    }

    fn end(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

#[test]
fn a_script_on_a_pipe() {
    let mut talk = Conversation::start(&[]);
    let open = "evaluate: x to move\n(0,0): x wins 1, o wins 0, draw 0, unknown 0\n\n";
    talk.exchange("new_board 1\ncreate_graph 1\nevaluate\n", open);
    talk.exchange("evaluate # once more\r", open);
    talk.exchange(
        "\nplace x 0 0 evaluate\n",
        "evaluate: game over, x wins\n\n",
    );
    assert_eq!(talk.end(), Some(0));
}

#[test]
fn a_game_with_prompts_on_a_pipe() {
    let mut talk = Conversation::start(&["--prompts"]);
    talk.exchange("", "How many rows? ");
    talk.exchange("3\n", "How many columns? ");
    talk.exchange("3\n", "How many in line to win? ");
    talk.exchange("3\n0 0\n1 0\n0 1\n1 1\n0 2\n", "The winner is O.\n");
    assert_eq!(talk.end(), Some(0));
}

#[cfg(unix)]
mod terminal {
    use super::*;

    fn start() -> rexpect::session::PtySession {
        let mut command = Command::new(env!("CARGO_BIN_EXE_noughts"));
        command.env("NO_COLOR", "1");
        let mut terminal =
            rexpect::session::spawn_command(command, Some(PATIENCE.as_millis() as u64)).unwrap();
        terminal.exp_string("Ctrl-D ends").unwrap();
        terminal
    }

    #[test]
    fn each_mistake_is_answered_at_once_and_never_ends_the_program() {
        let mut terminal = start();
        for (typed, answer) in [
            ("help", ":1: warning:"),
            ("hello", ":2: warning:"),
            ("new_bord 3", ":3: error:"),
            ("what now", ":4: warning:"),
            ("new_board 1\nprint", ":6: error:"),
            ("place 0 0", ":7: error:"),
            ("create_graph 1 evaluate", "evaluate: x to move"),
        ] {
            terminal.send_line(typed).unwrap();
            terminal.exp_string(answer).unwrap();
        }
        terminal.send_control('d').unwrap();
        terminal.exp_eof().unwrap();
    }

    #[test]
    fn the_program_exits_when_a_game_ends() {
        let mut terminal = start();
        terminal
            .send_line(crate::scratch::O_WINS.trim_end())
            .unwrap();
        assert!(terminal.exp_eof().unwrap().contains("The winner is O."));
    }
}
