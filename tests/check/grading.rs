//! `grade` on submissions that need no compiler: each is a script that starts the stand-alone program.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::common::{Ran, data, noughts, ran};
use crate::{HANDOUT, Scratch, student_command, zipped};

pub const RUBRIC: &str = "run = './run'\n\
    [[item]]\nname = 'graph'\npoints = 6\ntopic = 'graph'\ncases = 3\n\
    [[item]]\nname = 'update'\npoints = 3\ntopic = 'update'\ncases = 2\n\
    [[item]]\nname = 'evaluate'\npoints = 1\ntopic = 'evaluate'\ncases = 2\n\
    [[item]]\nname = 'tokens'\npoints = 0.5\ntopic = 'tokens'\ncases = 1\nextra = true\n";
const CAN_CONFINE: bool = cfg!(target_os = "linux");
pub const GRADE: &str = "grade class --out grades --rubric rubric.toml";

impl Scratch {
    /// As [`Scratch::expect`]. A confined submission may start the stand-alone program, since it is in PATH.
    #[track_caller]
    pub fn graded(&self, line: &str, code: i32) -> Ran {
        self.graded_with(line, &[], code)
    }

    #[track_caller]
    pub fn graded_with(&self, line: &str, variables: &[(&str, &OsStr)], code: i32) -> Ran {
        let path = env::var_os("PATH").unwrap();
        let folders = env::split_paths(&path).chain([env!("CARGO_TARGET_TMPDIR").into()]);
        let ran = ran(noughts()
            .current_dir(self.path(""))
            .env("PATH", env::join_paths(folders).unwrap())
            .envs(variables.iter().copied())
            .args(shell_words::split(line).unwrap())
            .args(
                (!CAN_CONFINE && !line.contains("--wrap") && !line.contains("--unconfined"))
                    .then_some("--unconfined"),
            ));
        assert_eq!(ran.code, Some(code), "noughts {line}\n{ran:?}");
        ran
    }
}

pub fn script(options: &str) -> String {
    format!("#!/bin/sh\nexec {}\n", student_command(options))
}

pub fn class(students: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("rubric.toml", RUBRIC);
    for (name, options) in students {
        scratch.write(format!("class/{name}/run"), script(options));
    }
    scratch
}

pub fn grades(scratch: &Scratch) -> Vec<String> {
    scratch
        .read("grades/grades.csv")
        .lines()
        .skip(1)
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_fault_costs_only_its_item_and_is_shown_on_a_small_input() {
    let scratch = class(&[
        ("a", "--style boxed"),
        ("b", "--fault no-evaluate"),
        ("c", "--fault no-prune"),
    ]);
    let ran = scratch.graded(&format!("{GRADE} -j 2"), 0);
    assert_eq!(
        ran.stdout,
        "submission,status,score,max_score,graph,update,evaluate,tokens\n\
         a,graded,10.5,10,6,3,1,0.5\nb,graded,9.5,10,6,3,0,0.5\nc,graded,7,10,6,0,1,0\n"
    );
    assert_eq!(scratch.read("grades/grades.csv"), ran.stdout);
    let page = scratch.read("grades/c.md");
    for words in [
        "## unreachable node (update)",
        "    create_graph 1\n",
        "    ./run < input.txt\n",
        "\nIt printed:\n",
    ] {
        assert!(page.contains(words), "{words}: {page}");
    }
    let results: serde_json::Value = serde_json::from_str(&scratch.read("grades/c.json")).unwrap();
    assert_eq!(
        (results["score"].as_f64(), &results["tests"][1]["status"]),
        (Some(7.0), &"failed".into())
    );

    std::fs::remove_dir_all(scratch.path("class/a")).unwrap();
    scratch.graded(&format!("{GRADE} -j 1"), 0);
    assert_eq!(scratch.read("grades/c.md"), page);
}

#[test]
fn what_cannot_be_judged_waits_for_a_person_who_can_override_it() {
    let scratch = class(&[]);
    scratch.write("class/poet/run", "#!/bin/sh\necho 1 two\necho 3 four\n");
    let rubric = "run = './run'\n[[item]]\nname = 'graph'\npoints = 6\ntopic = 'graph'\ncases = 1\n[[item]]\nname = 'memory'\npoints = 4\n";
    scratch.write("rubric.toml", rubric).graded(GRADE, 4);
    assert_eq!(grades(&scratch), ["poet,needs review,0,10,,"]);
    let set = |item, points| {
        format!(
            "[[override]]\nsubmission = 'poet'\nitem = '{item}'\npoints = {points}\nreason = 'Read aloud.'\n"
        )
    };
    scratch
        .write(
            "rubric.toml",
            format!("{rubric}{}{}", set("graph", 5), set("memory", 4)),
        )
        .graded(GRADE, 0);
    assert_eq!(grades(&scratch), ["poet,graded,9,10,5,4"]);
    assert!(
        scratch
            .read("grades/poet.md")
            .contains("set by hand: Read aloud.")
    );
    for (mistake, words) in [
        (set("graf", 1), "which is not an item"),
        (set("graph", 7), "from 0 to 6 points"),
        (
            set("graph", 1).replace("poet", "peot"),
            "no submission has that name",
        ),
        (
            "[[item]]\nname = 'style'\npoints = 1".into(),
            "has no cases",
        ),
    ] {
        let ran = scratch
            .write("rubric.toml", format!("{rubric}{mistake}"))
            .graded(GRADE, 2);
        assert!(ran.stderr.contains(words), "{ran:?}");
    }
}

#[test]
fn a_hostile_zip_is_refused_for_that_submission_alone() {
    let (scratch, run) = (class(&[]), script(""));
    let outside = scratch.path("outside");
    scratch
        .write(
            "class/absolute.zip",
            zipped(&[("run", run.as_bytes()), (outside.to_str().unwrap(), b"!")]),
        )
        .write(
            "class/bomb.zip",
            zipped(&[("run", run.as_bytes()), ("zeros", &vec![0; 65_000_000])]),
        )
        .write(
            "class/climbs.zip",
            zipped(&[("run", run.as_bytes()), ("a\\..\\..\\outside", b"!")]),
        )
        .write("class/cut.zip", &zipped(&[("run", run.as_bytes())])[..60])
        .write(
            "class/fine/upload.zip",
            zipped(&[
                ("/", b""),
                ("hw8/run", run.as_bytes()),
                ("__MACOSX/._run", b"?"),
            ]),
        );
    scratch.graded(GRADE, 4);
    for (row, words) in grades(&scratch).iter().zip([
        "leads out of",
        "more than 64",
        "leads out of",
        "cannot be read",
    ]) {
        let (name, rest) = row.split_once(',').unwrap();
        assert_eq!(rest, "needs review,0,10,,,,");
        assert!(
            scratch.read(format!("grades/{name}.md")).contains(words),
            "{name}"
        );
    }
    assert_eq!(grades(&scratch)[4], "fine,graded,10.5,10,6,3,1,0.5");
    assert!(!outside.exists());
}

#[test]
fn names_and_output_stay_text_and_no_two_share_a_row() {
    let scratch = class(&[]);
    let noisy = "#!/bin/sh\nprintf '<script>\\033[2J | =1+1 \\377\\n```\\n' | tee /dev/stderr\n";
    for name in [
        &b"=1+1"[..],
        b"<script>|\x1b",
        b"caf\xe9",
        b"caf\xe8",
        b"j.doe",
    ] {
        scratch.write(
            Path::new("class").join(OsStr::from_bytes(name)).join("run"),
            noisy,
        );
    }
    scratch
        .write("class/j.doe.zip", "")
        .write("class/.DS_Store", "");
    scratch.graded(GRADE, 4);
    let mut names: Vec<String> = grades(&scratch)
        .iter()
        .map(|row| row.split(',').next().unwrap().to_owned())
        .collect();
    names.sort();
    assert_eq!(
        names,
        [
            "'=1+1",
            "<script>|\\u{1b}",
            "caf\u{fffd}",
            "caf\u{fffd} (2)",
            "j.doe",
            "j.doe.zip"
        ]
    );
    let files = scratch.files("grades");
    let pages = files.iter().filter(|file| file.ends_with(".md"));
    assert_eq!(pages.count(), names.len());
    for file in files
        .iter()
        .filter(|file| !file.ends_with(".csv") && !file.starts_with('.') && !file.ends_with(".txt"))
    {
        let text = scratch.read(format!("grades/{file}"));
        let mut prose = text
            .lines()
            .filter(|line| !line.starts_with("    ") && !file.ends_with(".json"));
        assert!(
            !text.contains('\x1b')
                && !prose.any(|line| line.contains("<script>") || line.contains("```")),
            "{text}"
        );
    }
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    roxmltree::Document::parse_with_options(&scratch.read("grades/index.html"), options).unwrap();
}

#[test]
fn given_cases_are_split_by_feature_and_can_be_hidden() {
    let scratch = class(&[("a", "--fault no-evaluate")]);
    scratch.write("tests/secret.txt", HANDOUT);
    let ran = scratch.graded(&format!("{GRADE} --cases tests"), 0);
    assert!(ran.stderr.contains("nothing for `update`"), "{ran:?}");
    assert_eq!(grades(&scratch), ["a,graded,9.5,10,6,3,0,0.5"]);
    assert!(scratch.read("grades/a.md").contains("new_board 3"));
    scratch.write("rubric.toml", format!("hide = ['secret*']\n{RUBRIC}"));
    scratch.graded(&format!("{GRADE} --cases tests"), 0);
    assert!(
        ["a.md", "a.json"]
            .iter()
            .all(|file| !scratch.read(format!("grades/{file}")).contains("new_board"))
    );
}

#[test]
fn sheet_10_has_points_for_each_kind_of_input() {
    let habits = ["any-size", "asks-all", "loses-turn", "stops"]
        .map(|habit| (habit, format!("--sheet10 plain {habit}")));
    let scratch = class(
        &habits
            .each_ref()
            .map(|(habit, options)| (*habit, &**options)),
    );
    scratch.write("class/void/run", "#!/bin/sh\n");
    let printed = scratch
        .expect("grade --print-rubric --course sheet10", 0)
        .stdout;
    scratch.write(
        "rubric.toml",
        format!(
            "run = './run'\n{}",
            printed.replace("points = 10", "points = 0")
        ),
    );
    scratch.graded(GRADE, 0);
    assert_eq!(
        grades(&scratch),
        [
            "any-size,graded,90,90,60,18,,12",
            "asks-all,graded,90,90,60,18,,12",
            "loses-turn,graded,72,90,60,0,,12",
            "stops,graded,90,90,60,18,,12",
            "void,graded,0,90,0,0,0,0"
        ]
    );
}

#[test]
fn a_fixed_answer_earns_nothing_under_a_saved_rubric_either() {
    let scratch = class(&[]);
    for (name, answer) in [
        ("o", "The winner is O."),
        ("x", "The winner is X."),
        ("draw", "A draw."),
    ] {
        scratch.write(
            format!("class/{name}/run"),
            format!("#!/bin/sh\necho {answer}\n"),
        );
    }
    let item = |topic| format!("[[item]]\nname = '{topic}'\npoints = 1\ntopic = '{topic}'\n");
    let items = ["sheet10", "illegal-moves", "bad-sizes"].map(item).concat();
    scratch.write(
        "rubric.toml",
        format!("course = 'sheet10'\nrun = './run'\n{items}"),
    );
    scratch.graded(GRADE, 0);
    assert_eq!(
        grades(&scratch),
        ["draw", "o", "x"].map(|name| format!("{name},graded,0,3,0,0,0"))
    );
}

#[test]
fn a_program_that_cannot_start_needs_review() {
    let scratch = class(&[]);
    scratch.write("class/a/run", "#!/no/such/interpreter\n");
    let ran = scratch.graded(GRADE, 2);
    assert!(ran.stderr.contains("the program did not start"), "{ran:?}");
    assert_eq!(grades(&scratch), ["a,needs review,0,10,,,,"]);
}

#[test]
fn the_build_and_each_run_go_through_the_wrapper_in_a_folder_of_their_own() {
    let scratch = class(&[]);
    let run = format!(
        "#!/bin/sh\n[ -z \"$(ls)\" ] && touch used && [ $WRAPPED ] && exec {}\n",
        student_command("")
    );
    scratch.write("class/a/run.in", run);
    scratch.write(
        "rubric.toml",
        format!(
            "build = '[ $WRAPPED ] && [ -d \"$NOUGHTS_SUBMISSION\" ] && cp run.in run'\n{RUBRIC}"
        ),
    );
    scratch.graded(&format!("{GRADE} --wrap 'env WRAPPED=1'"), 0);
    assert_eq!(grades(&scratch), ["a,graded,10.5,10,6,3,1,0.5"]);
    assert!(
        scratch
            .graded(&format!("{GRADE} --wrap false"), 2)
            .stderr
            .contains("--wrap")
    );
    assert_eq!(grades(&scratch), ["a,graded,10.5,10,6,3,1,0.5"]);
}

#[test]
fn a_missing_compiler_is_not_the_students_fault() {
    let scratch = Scratch::new();
    scratch.write("class/a.cpp", "int main() {}");
    let mut grade = noughts();
    grade
        .current_dir(scratch.path(""))
        .env("PATH", "")
        .env_remove("CXX");
    let ran = ran(grade
        .args(["grade", "class", "--out", "grades"])
        .args((!CAN_CONFINE).then_some("--unconfined")));
    assert!(
        ran.code == Some(2) && ran.stderr.contains("a C++ compiler is not in PATH"),
        "{ran:?}"
    );
    assert_eq!(grades(&scratch), ["a,needs review,0,100,,,,,,"]);
}

#[test]
fn a_wrapper_that_fails_for_one_command_gives_no_zero() {
    let scratch = class(&[("a", "")]);
    scratch.write(
        "wrap.sh",
        "case $* in *run) echo 'no daemon' >&2; exit 1;; esac; exec \"$@\"",
    );
    let wrapper = format!("--wrap 'sh {}'", scratch.path("wrap.sh").display());
    let ran = scratch.graded(&format!("{GRADE} {wrapper}"), 2);
    assert!(
        ran.stderr.contains("did not start its command. no daemon"),
        "{ran:?}"
    );
    assert_eq!(grades(&scratch), ["a,needs review,0,10,,,,"]);
}

#[test]
fn one_bug_costs_one_item() {
    let scratch = class(&[("a", "--sheet10 plain no-antidiagonal")]);
    let rubric = scratch
        .expect("grade --print-rubric --course sheet10", 0)
        .stdout;
    let rubric = rubric.replace("points = 10", "points = 0");
    scratch.write("rubric.toml", format!("run = './run'\n{rubric}"));
    scratch.graded(GRADE, 0);
    let row = grades(&scratch).remove(0);
    let [results, illegal_moves, _, large_grids] = row.split(',').skip(4).collect::<Vec<_>>()[..]
    else {
        panic!("{row}");
    };
    assert!((30.0..55.0).contains(&results.parse().unwrap()), "{row}");
    assert_eq!([illegal_moves, large_grids], ["18", "12"]);
    assert!(scratch.read("grades/a.md").contains("another item's fault"));
}

#[test]
fn the_rubrics_and_marks_of_earlier_releases_still_grade() {
    let saved = |name: &str| std::fs::read_to_string(data(name)).unwrap();
    for (rubric, options, score) in [
        ("release-2/rubric-hw8.toml", "", "95"),
        (
            "release-2/rubric-sheet10.toml",
            "--sheet10 plain stops",
            "90",
        ),
        ("release-3/rubric-hw8.toml", "", "95"),
        (
            "release-3/rubric-sheet10.toml",
            "--sheet10 plain stops",
            "102",
        ),
    ] {
        let scratch = class(&[("first", options)]);
        scratch.write("rubric.toml", format!("run = './run'\n{}", saved(rubric)));
        // A script cannot be checked for leaks, so `memory` is left for review.
        scratch.graded(GRADE, 4);
        assert_eq!(
            grades(&scratch)[0].split(',').nth(2),
            Some(score),
            "{rubric}"
        );
    }
    let scratch = class(&[("first", "--sheet10 plain stops")]);
    scratch.write(
        "rubric.toml",
        format!("run = './run'\n{}", saved("release-3/rubric.toml")),
    );
    scratch.write("marks.csv", saved("release-3/marks.csv"));
    scratch.graded(&format!("{GRADE} --marks marks.csv"), 0);
    assert_eq!(grades(&scratch), ["first,graded,87.5,100,80,7.5"]);
}

#[test]
fn a_saved_rubric_still_hides_a_topic_by_its_old_name() {
    let scratch = class(&[("a", "--fault no-evaluate")]);
    let rubric = RUBRIC.replace("topic = 'evaluate'", "topic = 'evaluate-hard'");
    scratch.write(
        "rubric.toml",
        format!("hide = ['evaluate-hard/*']\n{rubric}"),
    );
    scratch.graded(GRADE, 0);
    assert!(
        scratch
            .read("grades/a.md")
            .contains("The cases that show it are hidden.")
    );
}

#[test]
fn two_versions_and_work_without_source_need_review() {
    let scratch = Scratch::new();
    let main = |words: &str| format!("int main() {{ std::cin >> {words}; }}");
    scratch
        .write("class/copy/game.h", "old")
        .write("class/copy/game (1).h", "new")
        .write("class/copy/main.cpp", main("a"))
        .write("class/ending/main.cpp.txt", main("a"))
        .write("class/mains/game.cpp", main("a"))
        .write("class/mains/game_final.cpp", main("b"))
        .write("class/packed/main.cpp", main("a"))
        .write(
            "class/packed/hw.zip",
            zipped(&[("main.cpp", main("b").as_bytes())]),
        )
        .write("class/program/a.out", "\x7fELF");
    scratch.graded("grade class --out grades", 4);
    let expected = [
        ("copy", "two versions of one file"),
        ("ending", "no C or C++ file"),
        ("mains", "either may be the program"),
        ("packed", "two versions of one file"),
        ("program", "no source file"),
    ];
    assert_eq!(
        grades(&scratch),
        expected.map(|(name, _)| format!("{name},needs review,0,100,,,,,,"))
    );
    for (name, words) in expected {
        assert!(
            scratch.read(format!("grades/{name}.md")).contains(words),
            "{name}"
        );
    }
}

#[test]
fn the_index_gives_a_reason_on_one_line_and_a_median_of_those_that_were_judged() {
    let scratch = class(&[("a", "")]);
    let files: [(&str, &[u8]); 2] = [("one/notes", b""), ("two/notes", b"")];
    scratch.write("class/b.zip", zipped(&files));
    scratch.graded(GRADE, 4);
    let index = scratch.read("grades/index.html");
    assert!(
        index.contains("median score so far is 10.5 of 10"),
        "{index}"
    );
    assert!(index.contains(">one/notes<") && index.contains(">two/notes<"));

    scratch.write("rubric.toml", "");
    scratch.graded(&format!("{GRADE} --filter b"), 4);
    let index = scratch.read("grades/index.html");
    assert!(
        index.contains("only: b.zip/one/notes b.zip/two/notes<"),
        "{index}"
    );
}

#[test]
#[ignore = "needs make"]
fn an_archive_that_a_makefile_names_is_left_to_make() {
    let scratch = class(&[]);
    scratch.write("class/a/parts.zip", zipped(&[("part", b"")]));
    scratch.write("class/a/Makefile", "all:\n\ttest -f parts.zip\n");
    scratch.write("class/a/run", script(""));
    assert!(scratch.graded(GRADE, 0).stdout.contains("a,graded,10.5,"));
}

#[test]
fn the_index_links_to_copies_of_the_sources_that_are_only_text() {
    let scratch = class(&[("a b", "")]);
    scratch.write("class/a b/README.html", "<script>");
    scratch.graded(GRADE, 0);
    let index = scratch.read("grades/index.html");
    for (name, text) in [("README.html.txt", "<script>"), ("run.txt", &script(""))] {
        assert!(
            index.contains(&format!("href=\"sources/a%20b/{name}\"")),
            "{index}"
        );
        assert_eq!(scratch.read(format!("grades/sources/a b/{name}")), text);
    }
}
