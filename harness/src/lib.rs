//! How agents work in a repository. Whatever can be mechanical is a check or a verb here.

mod always;
pub mod areas;
pub mod config;
pub mod guard;
pub mod index;
mod lock;
pub mod orient;
pub mod prove;
pub mod run;
pub mod scaffold;
mod shell;

use std::io;

use camino::Utf8Path;
use headwater_engine::Fault;

fn cannot(verb: &str, path: &Utf8Path) -> impl FnOnce(io::Error) -> Fault {
    move |error| {
        Fault::new(format!("cannot {verb} {path}: {error}"), "check permissions and free space")
    }
}
