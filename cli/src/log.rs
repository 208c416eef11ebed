//! The log that `HEADWATER_LOG` turns on: each run of git, and each error that was passed over.

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// The value is a level such as `debug`, or `crate=level` pairs with commas between them.
pub(crate) fn start() {
    let Ok(wanted) = std::env::var("HEADWATER_LOG") else { return };
    match wanted.parse::<Targets>() {
        Ok(targets) => {
            let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
            tracing_subscriber::registry().with(lines).with(targets).init();
        }
        Err(error) => eprintln!("warning: HEADWATER_LOG cannot be read: {error}; try `debug`"),
    }
}
