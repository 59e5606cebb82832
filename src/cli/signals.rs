//! Ending early: on Ctrl-C or Ctrl-\, a closed terminal, or the SIGTERM of `kill` or a cancelled CI job.

use anyhow::Result;

use super::{Exit, terminal};
use crate::budget::interrupt::clean_up_then;

#[cfg(unix)]
pub fn listen() -> Result<()> {
    use signal_hook::consts::{SIGCHLD, SIGINT, SIGXFSZ};
    use signal_hook::{flag, iterator::Signals, low_level};

    // Any handler will do. If SIGCHLD stayed ignored, no child could be waited for; and SIGXFSZ would
    // end the process at `ulimit -f`, where a failed write gets a message.
    for signal in [SIGCHLD, SIGXFSZ] {
        flag::register(signal, std::sync::Arc::default())?;
    }
    let mut signals = Signals::new(crate::budget::interrupt::heeded_signals())?;
    std::thread::Builder::new().spawn(move || {
        let signal = signals.forever().next().unwrap_or(SIGINT);
        clean_up_then(|| {
            terminal::clear_bars();
            if signal != SIGINT {
                // Whoever sent it expects to see the process die of it.
                let _ = low_level::emulate_default_handler(signal);
            }
            // The usual exit flushes stdout, which may be a full pipe.
            low_level::exit(Exit::Interrupted.code().into());
        });
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn listen() -> Result<()> {
    Ok(ctrlc::set_handler(|| {
        clean_up_then(|| {
            terminal::clear_bars();
            std::process::exit(Exit::Interrupted.code().into());
        });
    })?)
}
