//! How `bench` takes its samples, and what it does with memory and with its output meanwhile.

use crate::{Csv, Scratch};

const TINY: &str = "bench --commands create_graph --sizes 3 --depths 1..2 --storage hash,compact";

#[test]
fn a_precision_that_is_not_reached_is_explained() {
    let line = format!("{TINY} --precision 0.1 --budget 2s");
    let stderr = Scratch::new().expect(&line, 0).stderr;
    assert!(
        stderr.contains("did not reach --precision: 4") && stderr.contains("--instrument"),
        "{stderr}"
    );
}

fn long_script(commands: usize) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "a.txt",
        "new_board 2\ncreate_graph 1\n".repeat(commands / 2),
    );
    scratch
}

#[test]
fn results_that_would_not_fit_the_memory_budget_are_refused() {
    let ran = long_script(2000).expect("bench a.txt --per-command --samples 1 --max-memory 2MB", 0);
    assert!(ran.stderr.contains("its 2000 commands"), "{}", ran.stderr);
    assert_eq!(Csv::parse(&ran.stdout).column("status"), ["skipped"; 8000]);
}

#[cfg(unix)]
mod with_a_shell {
    use super::*;
    use crate::common::{Ran, ran};

    /// Runs `line` with `$0` for the program, which may read its own id from the file `pid`.
    fn shell(scratch: &Scratch, line: &str) -> Ran {
        let mut shell = assert_cmd::Command::new("sh");
        ran(shell.current_dir(scratch.path("")).args([
            "-c",
            &format!("echo $$ > pid; export NOUGHTS=\"$0\"; {line}"),
            env!("CARGO_BIN_EXE_noughts"),
        ]))
    }

    const BENCH: &str =
        "exec \"$0\" bench --program 'p=sh p.sh' --commands create_graph --sizes 7 --samples 1";

    /// Its first workload is slow enough to be a group by itself.
    const STOPS_IF_ASKED: &str = "case $STOP$(xargs) in 1*'7 create_graph 2') kill -INT $(cat pid); sleep 30;; \
         *'7 create_graph 1') sleep 0.1;; esac";

    #[cfg(target_os = "linux")]
    #[test]
    fn ten_thousand_commands_fit_half_a_gigabyte_of_addresses() {
        let scratch = long_script(10_000);
        let line =
            "ulimit -v 500000 && exec \"$0\" bench a.txt --per-command --samples 5 --out a.csv";
        let ran = shell(&scratch, line);
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
        assert_eq!(
            scratch.read("a.csv").matches(",ok,").count(),
            10_000 * 4 * 5
        );
    }

    #[test]
    fn a_sample_is_the_fastest_of_many_timings_unless_few_samples_are_asked_for() {
        let scratch = Scratch::new();
        // Its warm-up and its first timing take over a second each.
        scratch.write(
            "p.sh",
            "case $(xargs) in *'7 create_graph 1') echo >> runs; [ $(wc -l < runs) -gt 2 ] || sleep 1;; esac",
        );
        let bench = "exec \"$0\" bench --program 'p=sh p.sh' a.txt";
        scratch.write("a.txt", "new_board 7 create_graph 1");
        let single = shell(&scratch, &format!("{bench} --samples 1"));
        assert!(Csv::parse(&single.stdout).number("time_ns") >= 1e9);
        assert_eq!(scratch.read("runs").len(), 2);
        let several = shell(&scratch, &format!("{bench} --samples 6 --budget 30s"));
        assert_eq!(Csv::parse(&several.stdout).rows.len(), 6);
        assert!(scratch.read("runs").len() > 2 + 1 + 6);
    }

    #[test]
    fn an_interrupted_rerun_leaves_the_complete_file_and_can_be_resumed() {
        let scratch = Scratch::new();
        let bench = format!("{BENCH} --depths 1..2 --out a.csv");
        scratch.write("p.sh", STOPS_IF_ASKED);
        assert_eq!(shell(&scratch, &bench).code, Some(0));
        let complete = scratch.read("a.csv");

        let stopped = shell(&scratch, &format!("STOP=1 {bench}"));
        assert!(stopped.stderr.contains("--resume"), "{stopped:?}");
        assert_eq!(scratch.read("a.csv"), complete);

        let resumed = shell(&scratch, &format!("{bench} --resume"));
        assert!(resumed.stderr.contains("after 1 of 2"), "{resumed:?}");
        assert_eq!(Csv::parse(&scratch.read("a.csv")).column("d"), ["1", "2"]);
        assert!(!scratch.path("a.csv.journal").exists());
    }

    #[test]
    fn an_interrupted_analysis_keeps_its_finished_workloads_and_can_be_repeated() {
        let scratch = Scratch::new();
        // Its first graph is slow enough to end a group.
        scratch.write(
            "p.sh",
            "case $STOP$(xargs) in 1*'7 create_graph 1') sleep 2.5;; \
             1*'7 create_graph 2') kill -INT $(cat pid); sleep 30;; esac",
        );
        let analyze = "exec \"$0\" analyze --program 'p=sh p.sh' --sizes 7 --depths 1..2";
        assert_eq!(
            shell(&scratch, &format!("STOP=1 {analyze}")).code,
            Some(130)
        );
        let kept = Csv::parse(&scratch.read("analysis/bench.csv"));
        assert_eq!(kept.column("d"), ["1"; 5]);
        let said = scratch.run("report analysis --table summary").stderr;
        assert!(said.contains("interrupted after 1 of"), "{said}");

        shell(&scratch, analyze);
        assert!(
            !scratch
                .read("analysis/bench.csv.meta.json")
                .contains("partial")
        );
    }

    #[test]
    fn a_run_is_not_resumed_with_another_build_or_an_edited_input() {
        for edited in ["p.sh", "in/a.txt"] {
            let scratch = Scratch::new();
            scratch.write("p.sh", STOPS_IF_ASKED);
            scratch.write("in/a.txt", "new_board 7 create_graph 1");
            scratch.write("in/b.txt", "new_board 7 create_graph 2");
            let bench = "exec \"$0\" bench in --program 'p=sh p.sh' --samples 1 --out a.csv";
            assert_eq!(shell(&scratch, &format!("STOP=1 {bench}")).code, Some(130));
            scratch.write(edited, scratch.read(edited) + "\nprint_graph");
            let refused = shell(&scratch, &format!("{bench} --resume"));
            assert_eq!(refused.code, Some(2), "{refused:?}");
            assert!(refused.stderr.contains("inputs or builds"), "{refused:?}");
        }
    }

    #[test]
    fn a_second_run_into_the_same_file_is_refused() {
        let scratch = Scratch::new();
        scratch.write(
            "p.sh",
            "\"$NOUGHTS\" bench --sizes 3 --depths 1 --samples 1 --out a.csv 2> second; exit 0",
        );
        let first = shell(&scratch, &format!("{BENCH} --depths 1 --out a.csv"));
        assert_eq!(first.code, Some(0), "{first:?}");
        assert!(
            scratch
                .read("second")
                .contains("another run is writing a.csv")
        );
        assert_eq!(Csv::parse(&scratch.read("a.csv")).column("storage"), ["p"]);
    }

    #[test]
    fn time_that_a_program_runs_while_its_supervisor_cannot_is_counted() {
        let scratch = Scratch::new();
        scratch.write(
            "p.sh",
            "case $(xargs) in *'7 create_graph 1') kill -STOP $PPID; sleep 1; kill -CONT $PPID;; esac",
        );
        scratch.write("a.txt", "new_board 7 create_graph 1");
        let ran = shell(
            &scratch,
            "exec \"$0\" bench a.txt --program 'sh p.sh' --samples 1",
        );
        assert!(Csv::parse(&ran.stdout).number("time_ns") >= 1e9, "{ran:?}");
    }
}
