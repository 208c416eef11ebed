//! Holds the taxonomy's path patterns against the files of the repository.

use super::Resolution;
use crate::files::{self, EntryKind};
use crate::taxonomy::consumer::exclusion;
use crate::taxonomy::matching::{matches_nothing, matching};
use crate::taxonomy::validate::Place;
use crate::taxonomy::{Consumer, OutsideRoot};
use crate::{Db, Fault};

impl Resolution {
    /// Each anchor `scope` and `outside_root` pattern that is of no use in this repository.
    pub fn pattern_faults(&self, db: &dyn Db) -> Vec<Fault> {
        let merged = Place::root(&self.merged);
        let mut faults = Vec::new();

        let anchors = merged.get("anchors").entries();
        for (pattern, place) in anchors.flat_map(|(_, it)| it.get("scope").texts()) {
            let scope = check_scope(db, pattern, &self.consumer);
            faults.extend(scope.err().map(|fault| fault.at(place.span)));
        }

        let mut outside = OutsideRoot::default();
        for (regime, language) in merged.get("regimes").get("language").entries() {
            for (pattern, place) in language.get("outside_root").texts() {
                let refused = outside.list(db, regime, pattern, &self.consumer.root);
                faults.extend(refused.into_iter().map(|fault| fault.at(place.span)));
            }
        }
        self.sources.place(faults)
    }
}

fn check_scope(db: &dyn Db, pattern: &str, consumer: &Consumer) -> Result<(), Fault> {
    let counts =
        |path: &str, kind: EntryKind| kind.is_folder() || exclusion(consumer, path).is_none();
    if !matching(db, pattern, counts)?.is_empty() {
        return Ok(());
    }
    if matching(db, pattern, |_, _| true)?.is_empty() && !files::is_ignored(db, pattern, false) {
        return Err(matches_nothing(db, pattern));
    }
    let message = format!("`{pattern}` matches only files that git ignores or the corpus excludes");
    Err(Fault::new(message, "correct or remove it"))
}
