//! Phrases that several messages share, and the test for a mistyped word.

use headwater_engine::suggest;

/// A remedy that offers what may have been meant, if there is such a thing.
pub(crate) fn offer(near: Option<&str>, otherwise: &str) -> String {
    near.map_or_else(|| otherwise.to_owned(), |near| format!("did you mean `{near}`?"))
}

/// What follows the first of `count` things, if only that one is named.
pub(crate) fn with_others(count: usize) -> String {
    if count > 1 { format!(", with {} more", count - 1) } else { String::new() }
}

/// Among short words, such as `date` and `data`, one letter makes another word, not a typo.
pub(crate) fn is_typo(written: &str, meant: &str) -> bool {
    written.eq_ignore_ascii_case(meant)
        || (meant.len() > 4
            && strsim::osa_distance(&suggest::fold(written), meant) <= 1 + meant.len() / 12)
}
