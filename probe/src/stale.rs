//! Which recorded runs no longer speak for the corpus.

use headwater_engine::Db;
use indexmap::IndexMap;
use serde::Serialize;

use crate::config::config;
use crate::identity;
use crate::intake::{Run, documents};

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Staleness {
    /// Whether a probe, or a document that one examines, has changed.
    pub read_set_moved: bool,
    /// The documents that a session read, and that are different now.
    pub changed: Vec<String>,
    /// Which of the documents, the code, the hooks and the instructions are different now.
    pub surroundings: Vec<String>,
}

impl Staleness {
    pub fn of(db: &dyn Db, run: &Run<'_>) -> Staleness {
        // The first read counts, as a later one may see the session's own edit.
        let mut first_seen = IndexMap::new();
        for (_, call) in run.sessions.iter().filter_map(|it| it.calls()).flatten() {
            if call.tool != "Bash" && !call.result.is_empty() {
                for page in documents(db, call) {
                    first_seen.entry(page).or_insert(&call.result);
                }
            }
        }
        first_seen.retain(|page, seen| {
            // A checkout with other line ends holds the same document.
            [page.digest(db), page.lf_digest(db)]
                .iter()
                .flatten()
                .all(|it| it.to_string() != **seen)
        });
        let changed = first_seen.keys().map(|it| it.path(db).to_owned()).collect();
        let now = config(db).map(|it| identity::surroundings(db, &it)).unwrap_or_default();
        let then = run.transcript.recorded.iter().flat_map(|it| &it.surroundings);
        let surroundings =
            then.filter(|(part, it)| now.get(*part) != Some(it)).map(|it| it.0.clone()).collect();
        Staleness { read_set_moved: run.has_moved(db), changed, surroundings }
    }

    /// Each as the subject of "has changed".
    pub fn causes(&self) -> impl Iterator<Item = String> {
        let moved = self.read_set_moved.then(|| "a probe or what it examines".to_owned());
        let parts = self.surroundings.iter().map(|it| format!("some of the {it}"));
        moved.into_iter().chain(self.changed.iter().cloned()).chain(parts)
    }

    pub fn is_stale(&self) -> bool {
        self.read_set_moved || !self.changed.is_empty() || !self.surroundings.is_empty()
    }
}
