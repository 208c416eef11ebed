//! How agents work in a repository. Whatever can be mechanical is a check or a verb here.

pub mod areas;
pub mod config;
pub mod guard;
pub mod orient;
