//! The facts of one Markdown file. Each is a pure function of its path, its bytes and the taxonomy.

mod conflict;
mod destination;
mod header;
mod html;
mod implied;
mod link;
mod markdown;
mod mdx;
mod outlines;
mod prose;
mod relations;
mod scan;
mod slug;

pub use conflict::conflict;
pub use header::{FrontMatter, fields, fields_or_empty, front_matter, has_generated_marker};
pub use implied::{PAGE, implied_id};
pub(crate) use link::is_external;
pub use link::{Link, LinkForm};
pub use markdown::{Anchors, Body, Heading, anchors, body, events, links};
pub(crate) use markdown::{body_in, skeleton, unplaced_links};
pub(crate) use mdx::MDX;
pub use outlines::{Class, Outline, Untyped, WARRANTS, classify, outline, unreadable_as};
pub use prose::{Stated, role_value, state_in_body, stated, states};
pub(crate) use relations::entry_span;
pub use relations::{
    Declared, EXCLUDE, Entry, SYMBOL, VERIFIED_REVISION, declared_entries, is_excluded,
};
pub(crate) use scan::{Dialect, Fence, Holds, Line, Scan};
pub(crate) use slug::Slugs;
