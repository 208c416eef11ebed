//! What people ask of a repository. Each answer is plain data: this crate knows nothing of
//! terminals or protocols.

pub mod author;
pub mod bundle;
pub mod capture;
pub mod check;
pub mod citations;
mod compat;
pub mod coverage;
pub mod drift;
pub mod explain;
pub mod export;
pub mod fix;
pub mod generate;
pub mod governance;
pub mod graph;
pub mod host;
pub mod init;
pub mod kinds;
pub mod loaded;
pub mod markdown;
mod meant;
mod past;
pub mod pointer;
mod reading;
mod rehearsal;
pub mod route;
mod rule;
mod settings;
pub mod shell;
mod spelling;
mod target;
mod tokens;
mod wording;

pub use settings::SETTINGS_PATH;
