//! The taxonomy: its sources, the lock that they resolve to, and what the lock declares.

mod canonical;
pub(crate) mod consumer;
pub(crate) mod in_force;
mod lock;
mod matching;
mod model;
mod outside;
mod range;
mod resolve;
mod validate;

pub use consumer::{CONSUMER_PATH, Consumer, Exclusion};
pub use lock::{LOCK_PATH, Lock, LockSource, Task};
pub use model::*;
pub use outside::OutsideRoot;
pub use resolve::{Resolution, lock_for, overlay_schema, resolve};
