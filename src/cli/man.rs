//! `noughts man`: one man page for the program and all its verbs, made from their `--help`.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::{Context, Exit};

const EXAMPLES: &str = "\
Examples:
  noughts man | man -l -
  noughts man > ~/.local/share/man/man1/noughts.1";

const EXIT_CODES: [(Exit, &str); 6] = [
    (Exit::Success, "All is well, perhaps with warnings."),
    (
        Exit::Failed,
        "A command was refused, an output differs, a claim fails or a report is stale.",
    ),
    (
        Exit::Trouble,
        "Bad usage, a file that cannot be read or written, or a board too large to sweep or solve.",
    ),
    (Exit::Regression, "A performance regression."),
    (
        Exit::NothingToDo,
        "There was nothing to do: no input, or no case in common.",
    ),
    (Exit::Interrupted, "Interrupted."),
];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Exit> {
    let program = super::command();
    let man = Man::new(program.clone());
    let page = &mut Vec::new();
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_description_section(page)?;
    examples(page, &program)?;
    man.render_options_section(page)?;
    Roff::new().control("SH", ["VERBS"]).to_writer(page)?;
    for verb in program.get_subcommands() {
        describe(page, verb, program.get_name())?;
    }
    closing_sections().to_writer(page)?;
    io::stdout().write_all(page)?;
    Ok(Exit::Success)
}

/// Writes a subsection for a verb, and one for each verb below it.
fn describe(page: &mut Vec<u8>, verb: &Command, parent: &str) -> io::Result<()> {
    let name = format!("{parent} {}", verb.get_name());
    let man = Man::new(verb.clone().bin_name(&name).disable_help_flag(true));
    Roff::new().control("SS", [name.as_str()]).to_writer(page)?;
    for section in [
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ] {
        let mut text = Vec::new();
        section(&man, &mut text)?;
        // A heading would end the section on verbs, so it becomes a new paragraph.
        for line in String::from_utf8_lossy(&text).lines() {
            writeln!(
                page,
                "{}",
                if line.starts_with(".SH") { ".PP" } else { line }
            )?;
        }
    }
    examples(page, verb)?;
    verb.get_subcommands()
        .try_for_each(|below| describe(page, below, &name))
}

/// Writes the text that ends a `--help`. Its indented lines are commands and keep their layout.
fn examples(page: &mut Vec<u8>, command: &Command) -> io::Result<()> {
    let help = command.get_after_long_help().or(command.get_after_help());
    let mut roff = Roff::new();
    for paragraph in help
        .map(ToString::to_string)
        .unwrap_or_default()
        .split("\n\n")
    {
        roff.control("PP", []);
        for line in paragraph.lines() {
            if line.starts_with(' ') {
                roff.control("nf", []).text([roman(line)]).control("fi", []);
            } else {
                roff.text([roman(line)]);
            }
        }
    }
    roff.to_writer(page)
}

fn closing_sections() -> Roff {
    let mut roff = Roff::new();
    let item = |roff: &mut Roff, name: &str, meaning: &str| {
        roff.control("TP", [])
            .text([bold(name)])
            .text([roman(meaning)]);
    };
    roff.control("SH", ["EXIT STATUS"]);
    for (exit, meaning) in EXIT_CODES {
        item(&mut roff, &exit.code().to_string(), meaning);
    }
    roff.control("SH", ["ENVIRONMENT"]);
    item(
        &mut roff,
        "NO_COLOR",
        "When set and not empty, turns colour off.",
    );
    roff
}
