//! The warning of a graph that will take long comes before the work, from the input alone.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

/// The first line on stderr. The program is ended there, so no slow graph is waited for.
fn first_message(options: &str, script: &str) -> String {
    let mut child = Command::new(env!("CARGO_BIN_EXE_noughts"))
        .args(options.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(script.as_bytes()).unwrap();
    drop(stdin);
    let mut line = String::new();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    stderr.read_line(&mut line).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    line
}

#[test]
fn a_slow_graph_is_warned_of_with_a_storage_and_a_depth_that_are_not() {
    let message = |jobs| {
        let options = format!("--storage vec-list --max-memory 8GB --jobs {jobs}");
        first_message(&options, "new_board 4\ncreate_graph 8\n")
    };
    let warning = message(1);
    assert!(
        warning.starts_with("<stdin>:2: warning: this graph of about 1.5 million nodes"),
        "{warning}"
    );
    assert!(
        warning.contains("; --storage compact or create_graph 5 would take under 10 seconds"),
        "{warning}"
    );
    assert_eq!(warning, message(3));
}

#[test]
fn each_storage_has_its_own_limit() {
    for (storage, depth, advice) in [
        ("tree", 7, "--storage compact or create_graph 6"),
        ("hash", 7, "--storage compact or create_graph"),
        ("compact", 9, "; create_graph"),
    ] {
        let options = format!("--storage {storage} --max-memory 500GB");
        let warning = first_message(&options, &format!("new_board 5\ncreate_graph {depth}\n"));
        assert!(warning.contains("warning: "), "{warning}");
        assert!(warning.contains(advice), "{warning}");
    }
}

#[test]
fn a_flag_that_rebuilds_a_graph_is_warned_of_too() {
    let script = "maximum_tokens 1\nnew_board 4\ncreate_graph 9\nmaximum_tokens 3\n";
    let warning = first_message("--storage vec-list", script);
    assert!(warning.starts_with("<stdin>:4: warning: "), "{warning}");
}

#[test]
fn a_graph_that_is_small_in_spite_of_its_depth_gets_no_warning() {
    // The tokens can make only so many moves from here, and the last game is over.
    let tokens = "new_board 5 maximum_tokens 3 place x 0 0 place o 4 4 place x 0 1 place o 4 3 \
                  place x 1 0 place o 3 4 create_graph 4";
    let over = "new_board 4 place x 0 0 place o 1 0 place x 0 1 place o 1 1 place x 0 2 \
                place o 1 2 place x 0 3 create_graph 16";
    for script in [tokens, over] {
        let options = "--storage vec-list --movement adjacent";
        assert_eq!(first_message(options, script), "");
    }
}

#[test]
fn a_graph_that_is_refused_gets_the_error_alone() {
    let message = first_message("--storage vec-list", "new_board 5\ncreate_graph 25\n");
    assert!(message.starts_with("<stdin>:2: error: "), "{message}");
}
