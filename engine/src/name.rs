//! Texts as the keys of queries.

/// A text as the key of a query: an identifier, a path, a pattern or a task.
///
/// Names are kept for good. Salsa would reuse a slot only when the oldest name is out of use, which
/// in a resident database it seldom is, and tracking that costs an edge for every look-up.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Name<'db> {
    #[returns(deref)]
    pub text: String,
}
