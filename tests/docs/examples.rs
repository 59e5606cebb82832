//! Runs every `console` block of the manual.
//!
//! In such a block, `$ ` starts a command for `sh`, which goes on over lines that end in `\` or `|`
//! and through a here-document. The lines up to the next command are its stdout, blanks at the ends
//! of lines aside. It must exit with 0 unless it ends in a comment such as `# exits 1`. The
//! commands of one page run in order, in a scratch folder that holds a copy of data/.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use rayon::prelude::*;
use regex::Regex;

use crate::common::{data, ran};
use crate::page::{Line, Page};

struct Example {
    line: usize,
    command: String,
    stdout: String,
}

fn examples(page: &Page) -> Vec<Example> {
    let here_document = Regex::new(r#"<<-?\s*['"]?(\w+)"#).unwrap();
    let mut examples: Vec<Example> = Vec::new();
    for block in page
        .blocks()
        .into_iter()
        .filter(|block| block.language == Some("console"))
    {
        let mut lines = block.lines.into_iter().peekable();
        while let Some(Line { number, text }) = lines.next() {
            let place = format!("{}:{number}", page.path.display());
            let mut command = text
                .strip_prefix("$ ")
                .unwrap_or_else(|| panic!("{place}: expected `$ `"))
                .to_owned();
            let last_line = here_document
                .captures(text)
                .map(|found| format!("\n{}", &found[1]));
            while command.ends_with(['\\', '|'])
                || last_line
                    .as_ref()
                    .is_some_and(|last| !command.ends_with(last))
            {
                let line = lines
                    .next()
                    .unwrap_or_else(|| panic!("{place}: the command does not end"));
                command = format!("{command}\n{}", line.text);
            }
            let mut stdout = String::new();
            while let Some(line) = lines.next_if(|line| !line.text.starts_with("$ ")) {
                stdout = stdout + line.text + "\n";
            }
            examples.push(Example {
                line: number,
                command,
                stdout,
            });
        }
    }
    examples
}

impl Example {
    /// What is wrong with the example, if anything.
    fn fault(&self, folder: &Path) -> Option<String> {
        let programs = Path::new(env!("CARGO_BIN_EXE_noughts")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
        let mut shell = assert_cmd::Command::new("sh");
        shell
            .args(["-c", &self.command])
            .current_dir(folder)
            .env("PATH", path);
        let ran = ran(shell.write_stdin("").timeout(Duration::from_secs(300)));

        let stated = self.command.rsplit_once("# exits ").map(|(_, code)| code);
        let code = stated.map_or(0, |code| {
            code.split(|c: char| !c.is_ascii_digit())
                .next()
                .unwrap()
                .parse()
                .unwrap()
        });
        let (shown, printed) = (trimmed(&self.stdout), trimmed(&ran.stdout));
        if shown != printed {
            let diff = similar::TextDiff::from_lines(&shown, &printed);
            Some(format!(
                "{}{}",
                diff.unified_diff().header("shown", "printed"),
                ran.stderr
            ))
        } else {
            (ran.code != Some(code))
                .then(|| format!("ended with {:?}, not {code}\n{}", ran.code, ran.stderr))
        }
    }
}

/// Editors strip blanks at the ends of lines and of blocks, so those do not count.
fn trimmed(text: &str) -> String {
    text.trim_end()
        .lines()
        .flat_map(|line| [line.trim_end(), "\n"])
        .collect()
}

/// An empty folder but for a copy of data/.
pub fn scratch() -> tempfile::TempDir {
    let scratch = tempfile::tempdir().unwrap();
    for entry in walkdir::WalkDir::new(data(""))
        .into_iter()
        .map(Result::unwrap)
    {
        let copy = scratch
            .path()
            .join("data")
            .join(entry.path().strip_prefix(data("")).unwrap());
        if entry.path().is_dir() {
            fs::create_dir_all(copy).unwrap();
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
    scratch
}

fn faults(page: &Page) -> Vec<String> {
    let folder = scratch();
    let fault = |example: &Example| {
        let fault = example.fault(folder.path())?;
        Some(format!(
            "{}:{}: $ {}\n{fault}",
            page.path.display(),
            example.line,
            example.command
        ))
    };
    examples(page).iter().filter_map(fault).collect()
}

#[test]
fn every_console_example_prints_what_it_shows() {
    let pages = Page::all();
    assert!(pages.iter().any(|page| !examples(page).is_empty()));
    let faults: Vec<String> = pages.par_iter().flat_map(faults).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn wrong_output_and_a_wrong_exit_code_are_caught() {
    let page = Page::made_up(
        "```console
$ cat > seed <<'END'
1
END
$ noughts dice random \\
    --seed $(cat seed) | head -n 1
1103527590
$ noughts dice best 1,2  # exits 2
$ noughts dice best 1,2
$ noughts dice random --count 1
7
```
```sh
$ false
```",
    );
    let faults = faults(&page);
    let places: Vec<_> = faults
        .iter()
        .filter_map(|fault| fault.split(": ").next())
        .collect();
    assert_eq!(places, ["made-up.md:9", "made-up.md:10"]);
}
