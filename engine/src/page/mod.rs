//! The facts of one Markdown file. Each is a pure function of its path, its bytes and the taxonomy.

mod destination;
mod header;
mod html;
mod implied;
mod link;
mod markdown;
mod outlines;
mod prose;
mod relations;
mod slug;

pub use destination::{definitions, link_path_range};
pub use header::{FrontMatter, fields, front_matter, has_generated_marker};
pub use implied::{PAGE, implied_id};
pub use link::{Link, links};
pub use markdown::{Anchors, Body, Heading, LinkForm, anchors, body, events};
pub use outlines::{Class, Outline, Untyped, WARRANTS, classify, outline, unreadable_as};
pub use prose::{Stated, role_value, state_in_body, stated, states};
pub(crate) use relations::entry_span;
pub use relations::{Declared, Entry, VERIFIED_REVISION, declared_entries};
