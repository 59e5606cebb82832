//! `noughts shrink`: finds the shortest input on which a program still fails.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{bail, ensure};

use super::check::{parse_timeout, show};
use super::options::ScriptArgs;
use super::{Context, Exit, terminal};
use crate::batch;
use crate::check::{self, Case, Comparison, ExpectedFiles, Judge, Verdict};
use crate::program::Program;

const EXAMPLES: &str = "\
Example:
  noughts shrink tests/basic/008-shared-child.txt --program ./hw8 > small.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An input on which the program fails `noughts check`
    input: PathBuf,
    /// The program, which gets each try on stdin
    #[arg(long, value_name = "CMD")]
    program: Program,
    /// The time for one try, such as 500ms or 1m
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = parse_timeout)]
    timeout: Duration,
    #[command(flatten)]
    script: ScriptArgs,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    args.program.ensure_found()?;
    let inputs = batch::find(std::slice::from_ref(&args.input));
    let Some(input) = inputs.first().filter(|input| input.named) else {
        bail!(
            "{} is a folder; name one input that fails",
            args.input.display()
        );
    };
    let judge = Judge {
        options: args.script.options()?,
        comparison: Comparison::Graph,
        expected: ExpectedFiles::default(),
        blessing: None,
        timeout: args.timeout,
        max_output: None,
        raw_input: false,
    };
    // The search holds a few copies of the input beside the case.
    let case = Case {
        judge: &judge,
        memory: context.budget.memory() / 2,
        has_more_memory: false,
        time: None,
    };
    let content = match case.parse(input, &|| Ok(Box::new(input.open()?) as Box<dyn Read>)) {
        Ok((_, content)) => content,
        Err(stop) => bail!(
            stop.into_finding()
                .map(|finding| finding.message)
                .unwrap_or_default()
        ),
    };
    let before = check::length(&content);
    let bar = terminal::progress_bar(before as u64, "commands");
    let (shortest, finding) = check::shrink(case, &args.program, content, &|length| {
        bar.set_position((before - length) as u64)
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
    io::stdout().write_all(check::handout_form(&shortest).as_bytes())?;
    show(
        &format!("shrunk from {before} to {}", check::length(&shortest)),
        &finding,
    );
    Ok(Exit::Success)
}
