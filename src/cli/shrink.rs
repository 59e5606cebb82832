//! `noughts shrink`: finds the shortest input on which a program still fails.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{anyhow, bail, ensure};

use super::check::{parse_timeout, read_words, show};
use super::options::ScriptArgs;
use super::{Context, Exit, source, terminal};
use crate::batch;
use crate::judge::check::{Candidate, Case, Judge, Shrinker, Verdict};
use crate::script::Content;
use crate::system::process::Program;

const EXAMPLES: &str = "\
Example:
  noughts shrink tests/basic/008-shared-child.txt --program ./hw8 > small.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An input on which the program fails `noughts check`
    input: PathBuf,
    /// The program, as for `check`: a source folder, a C++ file or a command
    #[arg(long, value_name = "CMD")]
    program: Program,
    /// The time for one try, such as 500ms or 1m
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = parse_timeout)]
    timeout: Duration,
    /// More wordings, as for `check`
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    #[command(flatten)]
    script: ScriptArgs,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let inputs = batch::find(std::slice::from_ref(&args.input));
    let Some(input) = inputs.first().filter(|input| input.named) else {
        let folder = args.input.display();
        bail!("{folder} is a folder; name one input that fails");
    };
    let judge = Judge {
        words: read_words(args.words.as_deref())?,
        ..Judge::new(args.script.options()?, args.timeout)
    };
    // The search holds a few copies of the input beside the case.
    let case = Case::new(&judge, context.budget.memory() / 2, true);
    let question = case.question(input).map_err(|own| anyhow!(own.message))?;
    let question = question.unwrap_or(Content::Nothing.into());
    let mut projects = Vec::new();
    let candidate = &Candidate::new(source::runnable(&args.program, &mut projects)?);
    let before = question.length();
    let bar = terminal::progress_bar(before as u64, "commands");
    let mut shrinker = Shrinker {
        case,
        candidate,
        keeps_fault: false,
        most_tries: usize::MAX,
    };
    let (shortest, finding) = shrinker.shrink(question, &|length| {
        bar.set_position(before.saturating_sub(length) as u64)
    });
    drop(bar);
    ensure!(
        !finding.is_trouble && finding.verdict != Verdict::NoExpectedOutput,
        finding.message
    );
    if finding.passed() {
        terminal::error(format_args!(
            "the program passes {}, so there is nothing to shrink",
            input.label()
        ));
        return Ok(Exit::NothingToDo);
    }
    io::stdout().write_all(shortest.stdin.as_bytes())?;
    let after = shortest.length();
    show(&format!("shrunk from {before} to {after}"), &finding);
    Ok(Exit::Success)
}
