//! Renames and text edits as plain data, for a plan or for an editor.

use std::collections::BTreeMap;

use headwater_engine::corpus::pages;
use headwater_engine::edit::{self, TextEdit};
use headwater_engine::graph::holders;
use headwater_engine::page::outline;
use headwater_engine::plan::{Plan, Rename};
use headwater_engine::yaml::{self, Node};
use headwater_engine::{Db, Fault, Source, Span, readings};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rewrite {
    /// They are made after the edits.
    pub renames: Vec<Rename>,
    /// By the path that each file has now, in order. A new file is an insertion at 0.
    pub edits: BTreeMap<String, Vec<TextEdit>>,
    /// The pages that get another identifier.
    pub(super) new_ids: BTreeMap<Source, String>,
    /// What a person has to look at. Each names its file by the present path.
    pub warnings: Vec<Fault>,
}

impl Rewrite {
    pub fn plan(&self, db: &dyn Db) -> Plan {
        let mut plan = Plan::default();
        for path in self.edits.keys() {
            let file = Source::at(db, path);
            plan.change(path, file.text(db).ok().map(str::to_owned), self.edited(db, file));
        }
        self.renames.iter().for_each(|it| plan.rename(it.clone()));
        let after = |path: &str| {
            let text = self
                .edits
                .contains_key(path)
                .then(|| self.edited(db, Source::at(db, path)))
                .flatten();
            (text.is_some() || self.moved(path).is_some()).then(|| (self.after(path), text))
        };
        for &page in pages(db).iter().filter(|&&it| readings::has_readings(db, it)) {
            let path = self.after(page.path(db));
            let new_name = self.new_ids.get(&page).map(|id| (id.as_str(), path.as_str()));
            readings::carry(db, &mut plan, page, new_name, after);
            // The identifier stays with another document, for which they must not count.
            if new_name.is_some()
                && outline(db, page).id.as_ref().is_some_and(|it| holders(db, it).len() > 1)
            {
                readings::forget(db, &mut plan, page);
            }
        }
        plan
    }

    /// Where a path will be, if it moves.
    pub fn moved(&self, path: &str) -> Option<String> {
        self.renames.iter().find_map(|it| it.carry(path))
    }

    pub(super) fn after(&self, path: &str) -> String {
        self.moved(path).unwrap_or_else(|| path.to_owned())
    }

    /// The text that a file will have, if it is edited.
    pub(super) fn edited(&self, db: &dyn Db, file: Source) -> Option<String> {
        Some(edit::apply(file.text(db).unwrap_or_default(), self.edits.get(file.path(db))?))
    }

    /// Adds an edit in place of any that it overlaps, and says whether anything changed.
    pub(super) fn edit(&mut self, path: &str, edit: TextEdit) -> bool {
        let edits = self.edits.entry(path.to_owned()).or_default();
        let start = edits.partition_point(|it| it.range.end <= edit.range.start);
        let end = edits.partition_point(|it| it.range.start < edit.range.end).max(start);
        let is_news = edits[start..end].first() != Some(&edit);
        edits.splice(start..end, [edit]);
        is_news
    }

    /// Gives a scalar of the front matter a new text, in its old quotes where they serve.
    pub(super) fn set(&mut self, db: &dyn Db, page: Source, node: &Node, new: &str) -> bool {
        let (path, range) = (page.path(db), node.span.range());
        let written = &page.text(db).unwrap_or_default().get(range.clone()).unwrap_or_default();
        let old = node.scalar().unwrap_or_default().trim();
        let is_plain =
            edit::scalar(new) == new && !new.contains([',', '[', ']', '{', '}', '"', '\'']);
        let replacement = if is_plain && written.contains(old) {
            written.replacen(old, new, 1)
        } else if *written == old || written.starts_with(['"', '\'']) {
            yaml::quote(new)
        } else {
            let message = "this value is laid out in a way that cannot be edited safely";
            self.warn(path, node.span, message, format!("write `{new}` by hand"));
            return false;
        };
        self.edit(path, TextEdit::new(range, replacement))
    }

    pub(super) fn warn(
        &mut self,
        path: &str,
        span: Span,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        let warning = Fault::new(message, remedy).in_file(path).at(span);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
