//! Which tree a call answers about: the one that was walked at start, or the one on disk now.

use headwater_engine::matches::glob_matches;
use headwater_engine::resident::{Resident, guarded};
use headwater_engine::{Change, Database, Db, Fault, Options};
use headwater_queries::check::{Severity, check};
use headwater_queries::export::View;
use headwater_queries::route::{Route, route};
use jiff::civil::Date;

/// Opens the repository. The caller knows where it is, and how to tell the user of a warning.
pub type Opener<'a> = &'a dyn Fn(Options) -> Result<Database, Fault>;

pub struct Session<'a> {
    opener: Opener<'a>,
    today: Date,
    tree: Tree,
}

enum Tree {
    Walked(Database),
    /// The tool of this name changed the tree that was walked.
    Sealed(&'static str),
    Watched(Resident),
    /// An export profile. If it has a filter, tools get only its view.
    Profile(Database, Option<View>),
}

impl<'a> Session<'a> {
    pub fn walked(opener: Opener<'a>, today: Date) -> Result<Session<'a>, Fault> {
        Ok(Session { opener, today, tree: Tree::Walked(walk(opener, today)?) })
    }

    pub fn watching(opener: Opener<'a>, today: Date, resident: Resident) -> Session<'a> {
        Session { opener, today, tree: Tree::Watched(resident) }
    }

    pub fn over_profile(
        opener: Opener<'a>,
        today: Date,
        profile: &str,
    ) -> Result<Session<'a>, Fault> {
        let mut whole = walk(opener, today)?;
        let view = whole.answer(|db| View::new(db, profile))?;
        <dyn Db>::ensure_readable(&whole)?;
        Ok(Session { opener, today, tree: Tree::Profile(whole, view) })
    }

    pub(crate) fn is_over_profile(&self) -> bool {
        matches!(self.tree, Tree::Profile(..))
    }

    pub(crate) fn route(&mut self, task: &str, budget: usize) -> Result<Route, Fault> {
        Ok(match &mut self.tree {
            Tree::Profile(whole, Some(view)) => whole.answer(|db| view.route(db, task, budget)),
            _ => self.database()?.answer(|db| route(db, task, budget)),
        })
    }

    pub(crate) fn database(&mut self) -> Result<&mut Database, Fault> {
        match &mut self.tree {
            Tree::Walked(db) | Tree::Profile(db, None) => Ok(db),
            Tree::Profile(_, Some(view)) => Ok(view.database()),
            Tree::Sealed(tool) => Err(Fault::new(
                format!("this server is sealed, because `{tool}` changed the files that it read"),
                "start it again, with `--watch` if it should go on after a write",
            )),
            Tree::Watched(resident) => {
                resident.update(vec![Change::Path(String::new())])?;
                Ok(resident.database().expect("it has been updated"))
            }
        }
    }

    /// Runs one call. A panic, or a failure of git under a query, takes the place of its answer.
    pub(crate) fn attempt<T>(
        &mut self,
        call: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let outcome = guarded(|| call(self));
        match &mut self.tree {
            Tree::Watched(resident) => resident.vouch(outcome)?,
            Tree::Walked(db) | Tree::Profile(db, None) => {
                <dyn Db>::ensure_readable(db).and(outcome)?
            }
            // A view was whole at the start, and git's words could name what it withholds.
            Tree::Profile(_, Some(_)) | Tree::Sealed(_) => outcome?,
        }
    }

    /// Runs a write on the files as they are now. `write` also says whether it changed any.
    pub(crate) fn write<T>(
        &mut self,
        tool: &'static str,
        write: impl FnOnce(&mut Database) -> Result<(T, bool), Fault>,
    ) -> Result<T, Fault> {
        if !matches!(self.tree, Tree::Walked(_)) {
            return Ok(write(self.database()?)?.0);
        }
        // A walk of its own, so that a write that comes to nothing leaves the first as it was.
        let (answer, has_written) = write(&mut open(self.opener, self.today)?)?;
        if has_written {
            self.tree = Tree::Sealed(tool);
        }
        Ok(answer)
    }
}

fn walk(opener: Opener<'_>, today: Date) -> Result<Database, Fault> {
    let mut db = open(opener, today)?;
    // Inputs are made when first asked for, so ask now for all that a later call could read:
    // each listing, each document, and the code that edges and citations depend on.
    db.answer(|db| (glob_matches(db, "**").len(), check(db).count(Severity::Error)));
    <dyn Db>::ensure_readable(&db).map(|()| db)
}

/// With no snapshot, each document's text is held from the moment that it is hashed.
fn open(opener: Opener<'_>, today: Date) -> Result<Database, Fault> {
    opener(Options::new(today, false))
}
