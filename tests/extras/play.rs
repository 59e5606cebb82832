//! `noughts play` in a pseudo-terminal, answered prompt by prompt as a person would.

use std::process::Command;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use crate::common::{noughts, ran};

const ROWS: &str = "How many rows? ";
const COLUMNS: &str = "How many columns? ";
const LINE: &str = "How many in line to win? ";
const O: &str = "O to move (row column): ";
const X: &str = "X to move (row column): ";

struct Terminal(PtySession);

impl Terminal {
    fn open(no_color: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_noughts"));
        command
            .arg("play")
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color);
        command.env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
        Self(spawn_command(command, Some(30_000)).unwrap())
    }

    fn with_sizes(sizes: [&str; 3]) -> Self {
        let mut terminal = Self::open("1");
        for (question, size) in [ROWS, COLUMNS, LINE].into_iter().zip(sizes) {
            terminal.answer(question, size);
        }
        terminal
    }

    /// Waits for a prompt, types a line, and returns what came before the prompt.
    fn answer(&mut self, prompt: &str, line: &str) -> String {
        let before = self.0.exp_string(prompt).unwrap();
        self.0.send_line(line).unwrap();
        before.replace('\r', "")
    }

    /// The rest of the screen, and the exit code.
    fn end(mut self) -> (String, i32) {
        let rest = self.0.exp_eof().unwrap().replace('\r', "");
        match self.0.process().wait().unwrap() {
            WaitStatus::Exited(_, code) => (rest, code),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn the_sheets_game_is_a_draw() {
    let mut terminal = Terminal::with_sizes(["3", "3", "3"]);
    assert_eq!(
        terminal.answer(O, "1 1"),
        "\n   0 1 2\n0  . . .\n1  . . .\n2  . . .\n\n"
    );
    assert_eq!(
        terminal.answer(X, "0 2"),
        "\n   0 1 2\n0  . . .\n1  . O .\n2  . . .\n\n"
    );
    for (prompt, square) in [O, X]
        .into_iter()
        .cycle()
        .zip(["0 0", "2 2", "1 2", "1 0", "0 1", "2 1", "2 0"])
    {
        terminal.answer(prompt, square);
    }
    let screen = "\n   0 1 2\n0  O O X\n1  X O O\n2  O X X\n\nThe game is a draw.\n";
    assert_eq!(terminal.end(), (screen.into(), 0));
}

#[test]
fn a_bad_answer_is_explained_and_asked_again() {
    let mut terminal = Terminal::open("1");
    terminal.answer(ROWS, "2");
    assert!(terminal.answer(ROWS, "three").contains("from 3 to 4096"));
    assert!(terminal.answer(ROWS, "4 4").contains("three"));
    assert!(terminal.answer(ROWS, "4").contains("one number"));
    terminal.answer(COLUMNS, "5");
    terminal.answer(LINE, "5");
    assert!(terminal.answer(LINE, "3").contains("from 3 to 4"));
    assert!(terminal.answer(O, "quit").contains("0 1 2 3 4\n"));
    assert_eq!(terminal.end(), ("The game is not over.\n".into(), 1));
}

#[test]
fn after_a_bad_move_the_same_player_tries_again() {
    let mut terminal = Terminal::with_sizes(["3", "3", "3"]);
    terminal.answer(O, "(0, 0)");
    terminal.answer(X, "0 0");
    assert!(terminal.answer(X, "3 0").contains("(0,0) already holds O"));
    assert!(terminal.answer(X, "1").contains("(3,0)"));
    assert!(terminal.answer(X, "").contains("a row and a column"));
    assert_eq!(terminal.answer(X, &"1 ".repeat(600)), "");
    assert_eq!(terminal.answer(X, "1,0"), "error: that line is too long\n");
    for (prompt, square) in [(O, "0 1"), (X, "1 1"), (O, "2 2"), (X, "1 2")] {
        terminal.answer(prompt, square);
    }
    let (screen, code) = terminal.end();
    assert!(
        screen.ends_with("1  X X X\n2  . . O\n\nThe winner is X.\n"),
        "{screen}"
    );
    assert_eq!(code, 0);
}

#[test]
fn a_large_grid_is_shown_around_the_last_move() {
    let mut terminal = Terminal::with_sizes(["4096", "4096", "5"]);
    terminal.answer(O, "4095 2000");
    let screen = terminal.answer(X, "q");
    assert!(
        screen.lines().count() <= 24 && screen.contains("part of 4096 rows"),
        "{screen}"
    );
    let place = |start: &str, word: &str| {
        let line = screen.lines().find(|line| line.starts_with(start)).unwrap();
        line.find(word).unwrap() + word.len()
    };
    assert_eq!(place("4095", "O"), place(" ", "2000"));
}

#[test]
fn control_d_and_control_c_leave_with_their_exit_codes() {
    for (key, expected) in [('d', 1), ('c', 130)] {
        let mut terminal = Terminal::with_sizes(["3", "3", "3"]);
        terminal.0.exp_string(O).unwrap();
        terminal.0.send_control(key).unwrap();
        assert_eq!(terminal.end().1, expected, "Ctrl-{key}");
    }
}

#[test]
fn colour_appears_on_a_terminal_and_not_in_a_pipe() {
    let mut terminal = Terminal::open("");
    for question in [ROWS, COLUMNS, LINE] {
        terminal.answer(question, "3");
    }
    assert!(terminal.answer(" to move", "q").contains('\x1b'));
    let piped = ran(noughts().arg("play").write_stdin("3\n3\n3\n1 1\n"));
    assert!(piped.stdout.contains(X) && !piped.stdout.contains('\x1b'));
}
