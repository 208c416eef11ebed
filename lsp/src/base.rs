//! The commit that drift is measured from.

use std::sync::Mutex;

use headwater_engine::{Database, Db, Logged, git};
use headwater_queries::drift;

/// It is kept with its files, so that they are parsed once.
#[derive(Default)]
pub(crate) struct Base(Mutex<Option<(String, Database)>>);

impl Base {
    pub(crate) fn get(&self, db: &dyn Db) -> Option<Database> {
        git::top(db.root())?;
        let commit = git::commit(db.root(), &drift::default_base(db).logged()?).logged()??;
        let mut kept = self.0.lock().expect("no panic while held");
        if kept.as_ref().is_none_or(|it| it.0 != commit) {
            *kept = Some((commit.clone(), drift::base(db, Some(&commit)).logged()?));
        }
        kept.as_ref().map(|it| it.1.clone())
    }
}
