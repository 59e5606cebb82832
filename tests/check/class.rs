//! `grade` with the real compiler, make and Valgrind.

use std::os::unix::fs::symlink;
use std::{env, fs};

use crate::common::{noughts, ran};
use crate::{Scratch, zipped};

fn source(switch: &str) -> String {
    format!("#define {switch}\n{}", include_str!("../student/hw8.cpp"))
}

#[test]
#[ignore = "needs a C++ compiler, make and Valgrind"]
fn each_of_a_mixed_class_gets_its_row_and_its_feedback() {
    let scratch = Scratch::new();
    let (right, stale) = (source("MAP"), fs::read("/bin/true").unwrap());
    let zip = [
        ("hw8/main.cpp", right.as_bytes()),
        ("hw8/main.cpp~", b"?"),
        ("__MACOSX/hw8/._main.cpp", b"?"),
        ("hw8/old/main.cpp", b"int main() {?}"),
    ];
    scratch
        .write("class/Zoé van Dijk.zip", zipped(&zip))
        .write("class/broken.cpp", "int main() { return missing; }")
        .write("class/leak/deep/er/hw8.cc", source("LEAK"))
        .write("class/loop.cpp", source("LOOP"))
        .write("class/no-evaluate/main.cpp", source("NO_EVALUATE"))
        .write(
            "class/unsafe/hw8/Makefile",
            "hw8: main.cpp\n\t$(CXX) -g main.cpp -o hw8\n",
        )
        .write("class/unsafe/hw8/main.cpp", source("USE_AFTER_FREE"))
        .write("class/unsafe/hw8/hw8", stale)
        .write("rubric.toml", "timeout = '3s'");
    fs::create_dir(scratch.path("class/empty")).unwrap();
    scratch.expect("grade class --out grades --rubric rubric.toml", 0);
    assert_eq!(
        scratch.read("grades/grades.csv"),
        "submission,status,score,max_score,graph,update,merge,evaluate,memory,tokens\n\
         broken,build failed,0,100,0,0,0,0,0,0\n\
         empty,no source,0,100,0,0,0,0,0,0\n\
         leak,graded,85,100,30,20,15,20,0,0\n\
         loop,graded,0,100,0,0,0,0,0,0\n\
         no-evaluate,graded,80,100,30,20,15,0,15,0\n\
         unsafe,graded,85,100,30,20,15,20,0,0\n\
         Zoé van Dijk,graded,100,100,30,20,15,20,15,0\n"
    );
    for (name, words) in [
        ("broken", "'missing' was not declared"),
        ("leak", "definitely lost"),
        ("leak", "is nearer E·V:"),
        ("loop", "still running after 3s"),
        ("no-evaluate", "unknown command evaluate"),
        ("unsafe", "Invalid read of size 4"),
        ("unsafe", "--show-leak-kinds=all ./hw8 < input.txt"),
        ("Zoé van Dijk", "is nearer E:"),
    ] {
        let page = scratch.read(format!("grades/{name}.md"));
        assert!(page.contains(words), "{page}");
    }
}

#[test]
#[ignore = "needs a C++ compiler with AddressSanitizer"]
fn without_valgrind_the_sanitizer_finds_a_leak() {
    let scratch = Scratch::new();
    scratch
        .write("class/leak.cpp", source("LEAK"))
        .write("class/right.cpp", source("MAP"));
    fs::create_dir(scratch.path("bin")).unwrap();
    let path = env::var_os("PATH").unwrap();
    for tool in ["g++", "as", "ld"] {
        let mut places = env::split_paths(&path).map(|folder| folder.join(tool));
        symlink(
            places.find(|file| file.exists()).unwrap(),
            scratch.path("bin").join(tool),
        )
        .unwrap();
    }
    let mut grade = noughts();
    grade
        .current_dir(scratch.path(""))
        .env("PATH", scratch.path("bin"))
        .env_remove("CXX");
    let ran = ran(grade.args(["grade", "class", "--out", "grades"]));
    assert!(
        ran.stdout.ends_with(
            "leak,graded,85,100,30,20,15,20,0,0\nright,graded,100,100,30,20,15,20,15,0\n"
        ),
        "{ran:?}"
    );
    assert!(
        scratch
            .read("grades/leak.md")
            .contains("LeakSanitizer: detected memory leaks")
    );
}
