//! The passages of a page, and the names of code in each. What a name means is not decided here.

mod chains;
mod lexer;
mod model;
mod passages;
mod shell;
mod words;

pub use model::{Form, Mention, Mentions, Passage, Place, Role};
pub use words::{Vocabulary, vocabulary};

use crate::page::front_matter;
use crate::{Db, Key, Source};

#[salsa::tracked]
pub fn mentions(db: &dyn Db, page: Source) -> Mentions {
    Key::bytes(db, page).get_or_compute(|| {
        let read = |text| passages::read(text, front_matter(db, page).body_start(text));
        page.text(db).map(read).unwrap_or_default()
    })
}

/// Whether a word can only be a name from code, as `max_retries` and `PoolLimits` can.
pub fn is_distinctive(word: &str) -> bool {
    let inner = word.trim_matches('_');
    let has_hump = inner
        .as_bytes()
        .windows(2)
        .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
    let has_acronym = inner.as_bytes().windows(5).any(|it| {
        it[..3].iter().all(u8::is_ascii_uppercase) && it[3..].iter().all(u8::is_ascii_lowercase)
    });
    inner.len() > 3 && (inner.contains('_') || has_hump || has_acronym)
}
