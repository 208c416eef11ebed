//! Whether agents use the corpus. Nothing here opens a socket, and no model takes part in a verdict.

pub mod transcript;
#[macro_use]
mod named;

pub mod config;
pub mod document;
pub mod identity;
pub mod plan;
pub mod recorder;
