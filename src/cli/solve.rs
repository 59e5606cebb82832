//! `noughts solve`.

use super::{Context, Exit};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Exit> {
    anyhow::bail!("this verb is not built yet")
}
