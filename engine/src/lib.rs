//! What a repository is: its files, its taxonomy and the graph between its documents.
//!
//! This crate knows nothing of rules, ranking or output formats.

pub mod changes;
pub mod claims;
pub mod comments;
pub mod compat;
pub mod corpus;
mod day;
mod db;
mod digest;
pub mod edit;
mod fault;
mod file_lock;
pub mod files;
pub mod git;
pub mod glob;
pub mod graph;
pub mod history;
mod id;
pub mod interned;
pub mod jsonl;
pub mod lineage;
pub mod manifest;
pub mod matches;
pub mod page;
pub mod path;
pub mod plan;
pub mod process;
pub mod resident;
pub mod revision;
pub mod settings;
mod shell;
mod snapshot;
mod stored;
pub mod suggest;
pub mod taxonomy;
mod text;
mod threads;
mod tree;
pub mod watch;
pub mod worktrees;
pub mod write;
pub mod yaml;

pub use day::parse_day;
pub use db::{Change, Options, find_root};
pub use digest::Digest;
pub use fault::{Fault, FaultKind, Logged};
pub use file_lock::FileLock;
pub use files::{Database, Db, Source};
pub use id::Id;
pub use shell::shell_word;
pub use snapshot::{Storable, Sweep};
pub use stored::Key;
pub use text::{BYTE_ORDER_MARK, Lines, Span, without_bom};
pub use tree::{OWN_FOLDER, Tree};
