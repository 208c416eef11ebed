//! The files beyond the corpus root that language regimes list in `outside_root`.

use std::collections::BTreeMap;

use super::matching::{matches_nothing, matching};
use crate::files::EntryKind;
use crate::interned::{PathKey, PatternKey};
use crate::{Db, Fault, path};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct OutsideRoot {
    /// Each path, with the first regime that lists it.
    pub regimes: BTreeMap<String, String>,
}

impl OutsideRoot {
    /// Gives the files of a pattern to a regime, and returns what it had to refuse.
    pub fn list(&mut self, db: &dyn Db, regime: &str, pattern: &str, corpus: &str) -> Vec<Fault> {
        let files = match outside_files(db, PatternKey::new(db, pattern), PathKey::new(db, corpus))
        {
            Ok(files) => files,
            Err(fault) => return vec![fault.clone()],
        };
        let taken = files.iter().filter_map(|file| {
            let owner = self.regimes.entry(file.clone()).or_insert_with(|| regime.to_owned());
            let message = format!("the regime `{owner}` lists `{file}` already");
            (owner != regime).then(|| Fault::new(message, "keep it in one regime"))
        });
        taken.collect()
    }
}

#[salsa::tracked]
fn outside_files<'db>(
    db: &'db dyn Db,
    pattern: PatternKey<'db>,
    corpus: PathKey<'db>,
) -> Result<Vec<String>, Fault> {
    let (pattern, corpus) = (pattern.text(db), corpus.text(db));
    let mut link = None;
    let found = matching(db, pattern, |path, kind| {
        if matches!(kind, EntryKind::LinkToFile | EntryKind::LinkToFolder | EntryKind::DanglingLink)
        {
            link.get_or_insert_with(|| path.to_owned());
        }
        true
    })?;
    if let Some(link) = link {
        let message = format!("`{pattern}` meets the symbolic link `{link}`");
        return Err(Fault::new(message, "name the real files"));
    }
    if let Some(inside) = found.iter().find(|it| path::is_under(it, corpus)) {
        let message = format!("`{pattern}` matches `{inside}`, which is under the corpus root");
        return Err(Fault::new(message, "narrow the pattern"));
    }
    if found.is_empty() { Err(matches_nothing(db, pattern)) } else { Ok(found) }
}
