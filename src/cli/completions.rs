//! `noughts completions`: a completion script for a shell.

use std::io::{self, Write};

use super::{Context, Exit};

const EXAMPLES: &str = "\
Examples:
  source <(noughts completions bash)
  noughts completions zsh > ~/.zfunc/_noughts
  noughts completions fish > ~/.config/fish/completions/noughts.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write the script for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: Args, _: &Context) -> anyhow::Result<Exit> {
    // The generator panics when a write fails, which a write to memory cannot.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::command(), "noughts", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Success)
}
