//! Ending early on Ctrl-C, or on the SIGTERM of `kill`, `timeout` or a cancelled CI job.

use std::process;

use anyhow::Result;

use super::{Exit, terminal};
use crate::budget::interrupt::clean_up_then;

#[cfg(unix)]
pub fn listen() -> Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        let signal = signals.forever().next();
        end(|| {
            if signal == Some(SIGTERM) {
                // Whoever sent it expects to see the process die of it.
                let _ = signal_hook::low_level::emulate_default_handler(SIGTERM);
            }
        });
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn listen() -> Result<()> {
    Ok(ctrlc::set_handler(|| end(|| {}))?)
}

fn end(before_exit: impl FnOnce()) {
    clean_up_then(|| {
        terminal::clear_bars();
        before_exit();
        process::exit(Exit::Interrupted.code().into());
    });
}
