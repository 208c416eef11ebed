//! Rewrites the names and the paths whose renames leave no doubt.

use std::collections::BTreeMap;

use headwater_engine::edit::{self, TextEdit};
use headwater_engine::plan::Plan;
use headwater_engine::{Db, Source};

use super::model::Drift;

/// The edits, and how many there are.
pub fn fix(db: &dyn Db, drift: &Drift) -> (Plan, usize) {
    let mut pages = BTreeMap::<_, Vec<_>>::new();
    for passage in &drift.passages {
        let edits = passage
            .because
            .iter()
            .filter_map(|it| Some(TextEdit::new(it.span.range(), it.replacement.clone()?)));
        pages.entry(&passage.path).or_default().extend(edits);
    }
    let (mut plan, mut count) = (Plan::default(), 0);
    for (path, mut edits) in pages.into_iter().filter(|it| !it.1.is_empty()) {
        let Ok(text) = Source::at(db, path).text(db) else { continue };
        edits.sort_by_key(|it| it.range.start);
        edits.dedup_by(|next, kept| next.range.start < kept.range.end);
        count += edits.len();
        plan.change(path, Some(text.to_owned()), Some(edit::apply(text, &edits)));
    }
    (plan, count)
}
