//! What git ignores. Only `.gitignore` files count, because they alone are the same in every clone.

use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Folder, Source};
use crate::text::without_bom;
use crate::{Db, path};

/// Whether git ignores a path or a folder above it. The path need not exist.
pub fn is_ignored(db: &dyn Db, path: &str, is_folder: bool) -> bool {
    let steps: Vec<_> = path::ancestors(path).filter(|it| !it.is_empty()).collect();
    steps.into_iter().rev().any(|step| {
        let rules = rules_in_force(db, Folder::at(db, path::parent(step)));
        rules.ignore(step, is_folder || step != path)
    })
}

/// Each `.gitignore` from the root down to a folder, with the length of its own folder's prefix.
#[derive(Clone, Default)]
pub(super) struct Rules(Vec<(usize, Arc<Gitignore>)>);

impl Rules {
    /// Judges an entry of their folder, which is known not to be ignored itself.
    pub(super) fn ignore(&self, path: &str, is_folder: bool) -> bool {
        let nearest_first = self.0.iter().rev();
        let mut verdicts =
            nearest_first.map(|(prefix, rules)| rules.matched(&path[*prefix..], is_folder));
        verdicts.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        let pointer = |(_, rules): &(usize, Arc<Gitignore>)| Arc::as_ptr(rules);
        self.0.iter().map(pointer).eq(other.0.iter().map(pointer))
    }
}

#[salsa::tracked]
pub(super) fn rules_in_force(db: &dyn Db, folder: Folder) -> Rules {
    const FILE_NAME: &str = ".gitignore";
    let path = folder.path(db);
    let mut rules = match path {
        "" => Rules::default(),
        _ => rules_in_force(db, Folder::at(db, path::parent(path))).clone(),
    };
    if folder.kind_of(db, FILE_NAME).is_some() {
        let file = path::join(path, FILE_NAME);
        let own = compiled(db, Source::at(db, &file)).clone();
        rules.0.extend(own.map(|own| (file.len() - FILE_NAME.len(), own)));
    }
    rules
}

#[salsa::tracked(no_eq)]
fn compiled(db: &dyn Db, file: Source) -> Option<Arc<Gitignore>> {
    let mut builder = GitignoreBuilder::new(".");
    for line in without_bom(&file.lossy_text(db)?).lines() {
        // Git passes over a pattern that it cannot read, too.
        let _ = builder.add_line(None, line);
    }
    builder.build().ok().map(Arc::new)
}
