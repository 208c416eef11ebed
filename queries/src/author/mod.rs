//! The verbs that write documents. Each proposes a plan, which is shown or committed whole.

pub mod accept;
pub mod link;
pub mod mv;
pub mod new;
mod number;
mod preview;
pub mod remove;
pub mod renumber;
mod revise;
pub mod rewrite;
pub mod set;
mod status;
pub mod supersede;
pub mod unlink;
pub mod verify;

/// Whether a key can go into a page's front matter unasked. Where the page can do without it, its
/// site's generator has the first claim.
pub(crate) fn may_write(db: &dyn headwater_engine::Db, path: &str, key: &str) -> bool {
    !(db.infers() && headwater_engine::site::is_key_taken(db, path, key))
}
