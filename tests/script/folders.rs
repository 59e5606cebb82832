//! Folders as they are: full of other things, oddly named, linked, and shared with the outputs.

use crate::samples::{FOLDERS, samples};
use crate::scratch::{O_WINS, Scratch, piped};

#[test]
fn old_outputs_and_other_files_are_skipped_in_silence() {
    let scratch = Scratch::new();
    for sample in FOLDERS.iter().flat_map(|(folder, _)| samples(folder)) {
        scratch.write(format!("in/{}-output.txt", sample.name), sample.out);
        scratch.write(format!("in/{}-errors.txt", sample.name), sample.err);
    }
    scratch.write("in/prompted.txt", piped("--prompts", O_WINS).stdout);
    scratch.write("in/board.txt", piped("--board", O_WINS).stdout);
    scratch.write("in/photo.txt", b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR");
    scratch.write(
        "in/README.txt",
        "HOMEWORK 8\n\nNAME: A Student\nHOURS: 12\n\nEvaluate is O(V+E).\nnew_board: O(n^2)\n",
    );
    scratch
        .write("in/.hidden.txt", "evaluate")
        .write("in/.git/a.txt", "evaluate");
    scratch.write("in/game.in", O_WINS);
    let ran = scratch.run("run in");
    assert_eq!(ran.stdout, "==> in/game.in <==\nThe winner is O.\n");
    assert_eq!(
        (ran.code, ran.stderr.lines().count()),
        (Some(0), 1),
        "{}",
        ran.stderr
    );
}

#[test]
fn one_note_names_the_scripts_without_an_extension() {
    let scratch = Scratch::new();
    scratch
        .write("in/a.in", O_WINS)
        .write("in/game", O_WINS)
        .write("in/sub/test3", "new_board 3\n")
        .write("in/.hidden", "new_board 3\n")
        .write("in/README", "Try this:\n\nnew_board 3\n")
        .write("in/LICENSE", "MIT License\n\nCopyright 2026\n")
        .write("in/Makefile", "hw8: main.cpp\n\tg++ main.cpp -o hw8\n")
        .write("in/try", "#!/bin/sh\n./hw8 <<END\nnew_board 3\nEND\n")
        .write("in/hw8", b"\x7fELF\x02\x01\x01\0\0\0");
    let stderr = scratch.expect("run in --out out", 0).stderr;
    let note = "extension: in/game, in/sub/test3; to include a file, add .txt";
    assert!(stderr.contains(note), "{stderr}");
    assert_eq!(scratch.statuses("out"), ["in/a.in ok"]);
    for line in ["run in in/game in/sub/test3", "run in --filter a"] {
        assert_eq!(scratch.expect(line, 0).stderr, "");
    }
}

#[test]
fn outputs_may_lie_among_the_inputs() {
    let scratch = Scratch::new();
    scratch.write("in/a.txt", "evaluate\n");
    for out in ["in/out", "in", "in/out"] {
        scratch.run(&format!("run in --out {out}"));
        assert_eq!(scratch.statuses(out), ["in/a.txt errors"]);
    }
}

#[test]
fn no_path_leads_out_of_the_output_folder() {
    let scratch = Scratch::new();
    scratch
        .write("in/a.in", O_WINS)
        .write("in/sub/b.in", O_WINS)
        .write("other/...in", O_WINS)
        .write("c.in", O_WINS);
    assert_eq!(
        scratch
            .run("run in/sub/.. in/../other/...in in/../c.in --out deep/out")
            .code,
        Some(0)
    );
    assert_eq!(
        scratch.files("deep"),
        [
            "out/...out",
            "out/a.out",
            "out/c.out",
            "out/sub/b.out",
            "out/summary.csv"
        ]
    );
}

#[test]
fn an_input_is_never_overwritten_or_removed() {
    for name in ["game.out", "game.err", "summary.csv"] {
        let scratch = Scratch::new();
        let ran = scratch
            .write(name, O_WINS)
            .run(&format!("run {name} --out ."));
        assert_eq!(ran.code, Some(2), "{name}");
        assert!(ran.stderr.contains("is an input"), "{}", ran.stderr);
        assert_eq!(scratch.read(name), O_WINS);
    }
}

#[test]
fn a_file_in_place_of_a_subfolder_is_found_before_the_run() {
    let scratch = Scratch::new();
    scratch
        .write("in/a/x.in", O_WINS)
        .write("in/b.in", O_WINS)
        .write("out/a", "in the way");
    let ran = scratch.expect("run in --out out", 2);
    assert!(ran.stderr.contains("cannot write out/a/x.out"), "{ran:?}");
    assert_eq!(scratch.files("out"), ["a"]);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn any_bytes_may_be_in_a_name() {
        let scratch = Scratch::new();
        let names = [
            &b"my game"[..],
            "partie-été".as_bytes(),
            b"caf\xE9",
            b"\x1B[31m\nred",
            b"=1+1",
        ];
        let file = |folder: &str, name: &[u8], extension: &str| {
            OsStr::from_bytes(&[folder.as_bytes(), name, extension.as_bytes()].concat()).to_owned()
        };
        for name in names {
            scratch.write(file("in/", name, ".in"), format!("Title\n{O_WINS}"));
        }
        for arguments in ["run in", "run in --out out"] {
            let ran = scratch.run(arguments);
            assert_eq!(ran.code, Some(0));
            assert!(!(ran.stdout + &ran.stderr).contains(['\u{1B}']));
        }
        for name in names {
            assert_eq!(
                scratch.read(file("out/", name, ".out")),
                "The winner is O.\n"
            );
        }
        assert_eq!(scratch.summary("out").len(), names.len());
    }

    #[test]
    fn links_are_followed_but_never_in_circles() {
        let scratch = Scratch::new();
        scratch
            .write("in/sub/a.in", O_WINS)
            .write("elsewhere/b.in", O_WINS)
            .write("beside.in", O_WINS);
        for (link, target) in [
            ("in/up", ".."),
            ("in/self", "."),
            ("in/alias", "sub"),
            ("in/sub/back", ".."),
            ("in/more", "../elsewhere"),
            ("elsewhere/home", "../in"),
            ("in/c.in", "../beside.in"),
            ("in/circle.txt", "circle.txt"),
            ("in/gone.txt", "nowhere"),
            ("in/gone.md", "nowhere"),
            ("in/.#editing.txt", "nowhere"),
            ("in/device.txt", "/dev/zero"),
        ] {
            symlink(target, scratch.path(link)).unwrap();
        }
        assert_eq!(scratch.run("run in --out out").code, Some(2));
        let expected = [
            "in/c.in ok",
            "in/circle.txt failed",
            "in/gone.txt failed",
            "in/more/b.in ok",
            "in/sub/a.in ok",
        ];
        assert_eq!(scratch.statuses("out"), expected);
    }

    #[test]
    fn an_input_behind_a_link_is_not_overwritten() {
        let scratch = Scratch::new();
        scratch.write("out/a.out", O_WINS).write("in/b.in", O_WINS);
        symlink("../out/a.out", scratch.path("in/a.in")).unwrap();
        assert_eq!(scratch.run("run in --out out").code, Some(2));
        assert_eq!(scratch.read("out/a.out"), O_WINS);
    }
}
