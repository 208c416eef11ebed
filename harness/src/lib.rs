//! How agents work in a repository. Whatever can be mechanical is a check or a verb here.

mod areas;
pub mod config;
pub mod guard;
pub mod index;
pub mod orient;
pub mod prove;
pub mod run;
pub mod scaffold;
mod shell;
