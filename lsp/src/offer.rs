//! The last rename that the server offered. An editor that makes it announces it like any other
//! move, and its links must not be rewritten a second time.

use std::time::{Duration, Instant};

use headwater_engine::edit::{self, TextEdit};
use headwater_engine::plan::Rename;
use headwater_engine::{Db, Digest, Source};

/// For so long the edits may be made and not yet reported.
const IN_FLIGHT: Duration = Duration::from_secs(5);

pub(crate) struct Offer {
    renames: Vec<Rename>,
    /// Each edited file, with the digest that the edits give it.
    results: Vec<(String, Digest)>,
    made: Instant,
}

impl Offer {
    pub(crate) fn new<'a>(
        db: &dyn Db,
        edits: impl IntoIterator<Item = (&'a String, &'a Vec<TextEdit>)>,
        renames: &[Rename],
    ) -> Offer {
        let result = |(path, edits): (&String, &Vec<TextEdit>)| {
            let text = Source::at(db, path).text(db).unwrap_or_default();
            (path.clone(), Digest::of(edit::apply(text, edits).as_bytes()))
        };
        let results = edits.into_iter().map(result).collect();
        Offer { renames: renames.to_vec(), results, made: Instant::now() }
    }

    /// Whether the links follow this move already. They do not if the user declined the offer.
    pub(crate) fn has_followed(&self, db: &dyn Db, from: &str, to: &str) -> bool {
        let is_made = |(path, it): &(String, Digest)| Source::at(db, path).digest(db) == Some(*it);
        self.renames.iter().any(|it| it.from == from && it.to == to)
            && (self.made.elapsed() < IN_FLIGHT || self.results.iter().any(is_made))
    }
}
