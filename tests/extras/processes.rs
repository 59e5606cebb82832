//! The limits on a judged program hold for all that it starts, and its figures are its own.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::scratch::Scratch;
use crate::launch::GAME;

/// What `check` prints of a shell script, of which no process may be left the moment it is done.
fn judged(script: &str, options: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("a.in", GAME).write("program", script);
    let ran = scratch.run(&format!("check a.in --program 'sh program' {options}"));
    assert_eq!(scratch.processes(), 0, "{script}");
    ran.stdout
}

#[test]
fn no_descendant_outlives_its_case() {
    for escape in [
        "setsid sh -c ': > up; exec sleep 90' &",
        "(setsid sh -c '(setsid sleep 90 &); : > up; sleep 90' &)",
        "timeout 90 sh -c ': > up; sleep 90' &",
        "setsid sh -c 'while :; do setsid sleep 90 & : > up; sleep 0.01; done' &",
    ] {
        let script = format!("{escape}\nuntil [ -e up ]; do sleep 0.01; done; echo O wins");
        let rows = judged(&script, "--timeout 1m");
        assert!(rows.contains(",pass,"), "{escape}: {rows}");
    }
    assert!(judged("timeout 90 sleep 90; :", "--timeout 300ms").contains(",timed out,"));
}

/// A shell that holds about `megabytes`, and then does `next`.
fn holding(megabytes: usize, next: &str) -> String {
    format!("sh -c 'x=$(head -c {megabytes}000000 /dev/zero | tr \"\\0\" x); {next}'")
}

#[test]
fn the_memory_limit_covers_children_and_orphans_together() {
    let six = format!("(setsid {} &)\n", holding(12, "sleep 90; :")).repeat(6);
    for script in [six + "sleep 90", holding(70, ":") + "; echo O wins"] {
        let rows = judged(&script, "--max-memory 60MB --timeout 1m");
        assert!(rows.contains("--max-memory"), "{script}: {rows}");
    }
}

#[test]
fn a_flood_on_stderr_does_no_harm() {
    let rows = judged(
        "head -c 30000000 /dev/zero >&2; echo O wins",
        "--max-memory 20MB --timeout 1m",
    );
    assert!(rows.contains(",pass,"), "{rows}");
}

#[test]
fn an_executable_for_another_system_is_not_taken_for_a_script() {
    let scratch = Scratch::new();
    scratch
        .write("a.in", GAME)
        .write("hw8", "MZ\necho O wins\n");
    fs::set_permissions(scratch.path("hw8"), fs::Permissions::from_mode(0o755)).unwrap();
    let rows = scratch.expect("check a.in --program ./hw8", 1).stdout;
    assert!(rows.contains("cannot start `./hw8`"), "{rows}");
}

#[test]
fn the_peak_resident_size_is_the_programs_own() {
    let scratch = Scratch::new();
    // The input and the output are both far larger than either program.
    scratch.write("a.txt", "new_board 3\n".repeat(500_000));
    let programs = "--program small=true --program 'loud=head -c 20000000 /dev/zero'";
    let rows = scratch
        .run(&format!("bench a.txt {programs} --samples 2"))
        .stdout;
    let mut table = csv::Reader::from_reader(rows.as_bytes());
    let column = table
        .headers()
        .unwrap()
        .iter()
        .position(|name| name == "peak_rss_bytes");
    let peak = |row: csv::StringRecord| row[column.unwrap()].parse::<u64>().unwrap();
    let peaks: Vec<u64> = table.records().flatten().map(peak).collect();
    assert!(
        peaks.len() == 4 && peaks.iter().all(|peak| (100_000..4_000_000).contains(peak)),
        "{peaks:?}"
    );
}
