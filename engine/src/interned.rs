//! Texts as the keys of queries, with a type for each meaning.
//!
//! They are kept for good. Salsa would reuse a slot only when the oldest text is out of use, which
//! in a resident database it seldom is, and tracking that costs an edge for every look-up.

/// A normalized path, which need not exist.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct PathKey<'db> {
    #[returns(deref)]
    pub text: String,
}

/// A glob.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct PatternKey<'db> {
    #[returns(deref)]
    pub text: String,
}

/// A text that is looked up as the identifier of a document.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct IdKey<'db> {
    #[returns(deref)]
    pub text: String,
}

/// The last segment of a path.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct FileNameKey<'db> {
    #[returns(deref)]
    pub text: String,
}

/// The fragment of a link, in lower case.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct FragmentKey<'db> {
    #[returns(deref)]
    pub text: String,
}

/// The name of a language regime.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct RegimeKey<'db> {
    #[returns(deref)]
    pub text: String,
}
