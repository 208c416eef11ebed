//! Whether agents use the corpus. Nothing here opens a socket, and no model takes part in a verdict.

#[macro_use]
mod named;

pub mod behaviour;
pub mod config;
pub mod document;
pub mod grade;
mod identity;
pub mod intake;
pub mod neighbors;
mod opening;
pub mod plan;
mod plot;
pub mod recall;
pub mod recorded;
pub mod recorder;
pub mod result;
pub mod scenario;
pub mod shadow;
pub mod stale;
pub mod stats;
pub mod sweep;
pub mod transcript;
mod verdict;
