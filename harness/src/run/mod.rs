//! A run: the record that lets a loop of agents outlive its sessions.
//!
//! Its state is a fold over `events.jsonl`. Totals, waits and the claim files are derived from that.

pub mod authority;
mod block;
pub mod board;
mod claims;
mod folder;
mod footprint;
mod integrate;
mod notes;
mod scratch;
mod settings;
mod stamp;
mod state;
pub mod supervise;
mod take;
mod verdicts;
pub mod wait;

pub use block::Stage;
pub use folder::Run;
pub use integrate::{Integration, integrate};
pub use notes::Note;
pub use settings::{SETTINGS_PATH, Settings};
pub use state::{Issue, Phase, Ruling, State};

/// What the parent obeys on every turn.
pub const DOCTRINE: &str = include_str!("doctrine.md");
