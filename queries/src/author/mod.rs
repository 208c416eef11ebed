//! The verbs that write documents. Each proposes a plan, which is shown or committed whole.

pub mod link;
pub mod mv;
pub mod new;
mod number;
mod preview;
pub mod renumber;
mod revise;
pub mod rewrite;
pub mod supersede;
pub mod verify;
