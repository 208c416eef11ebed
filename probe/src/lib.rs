//! Whether agents use the corpus. Nothing here opens a socket, and no model takes part in a verdict.

pub mod transcript;
