//! The declaration and the lock of a tree, as a query.

use std::sync::Arc;

use salsa::{Durability, Setter};

use super::consumer::{CONSUMER_PATH, Consumer};
use super::lock::{LOCK_PATH, Lock};
use super::model::Taxonomy;
use crate::files::{Folder, Reads, Unreadable, assert_in_key, assert_no_key};
use crate::{Database, Db, Digest, Fault, FaultKind, Source, yaml};

/// The name of the package that a repository without one gets.
const INFERRED: &str = "(inferred)";

#[derive(PartialEq)]
struct InForce {
    consumer: Consumer,
    lock: Lock,
}

/// What holds while the files do not read, as in the middle of a merge: the last that did.
#[salsa::input(singleton)]
struct Fallback {
    in_force: Option<Arc<InForce>>,
}

impl dyn Db + '_ {
    pub fn consumer(&self) -> &Consumer {
        assert_no_key();
        &in_force(self, Fallback::get(self)).consumer
    }

    pub fn lock(&self) -> &Lock {
        assert_in_key(Reads { taxonomy: true, path: false });
        &in_force(self, Fallback::get(self)).lock
    }

    /// Whether pages without front matter count, and state for themselves what it would.
    pub fn infers(&self) -> bool {
        assert_in_key(Reads { taxonomy: true, path: false });
        in_force(self, Fallback::get(self)).consumer.infers
    }

    /// Whether the repository has a taxonomy of its own, and not only the inferred one.
    pub fn is_governed(&self) -> bool {
        self.lock().package != INFERRED
    }

    /// Whether the reference engine may work here too, since our `init` did not set it up.
    pub fn is_shared(&self) -> bool {
        !self.infers() && self.lock().package != "starter"
    }

    pub fn taxonomy(&self) -> &Taxonomy {
        &self.lock().taxonomy
    }
}

/// Fails if the tree has a declaration or a lock, and the two do not read.
pub(crate) fn open(db: &mut Database) -> Result<(), Fault> {
    let fallback = Fallback::builder(None).durability(Durability::HIGH).new(db);
    db.answer(|db| declared(db, fallback).clone()).map(drop)
}

/// Makes a change to the inputs. If the files then no longer read, says why, and keeps what held.
pub(crate) fn across<T>(
    db: &mut Database,
    change: impl FnOnce(&mut Database) -> T,
) -> (T, Result<(), Fault>) {
    let fallback = Fallback::get(db);
    let before = Arc::clone(in_force(db, fallback));
    let changed = change(db);
    let verdict = db.answer(|db| declared(db, fallback).clone()).map(drop);
    if verdict.is_err() && fallback.in_force(db).as_ref() != Some(&before) {
        fallback.set_in_force(db).to(Some(before));
    }
    (changed, verdict)
}

#[salsa::tracked]
fn in_force(db: &dyn Db, fallback: Fallback) -> Arc<InForce> {
    let declared = declared(db, fallback).as_ref().ok();
    let in_force = declared.or_else(|| fallback.in_force(db).as_ref());
    Arc::clone(in_force.expect("`open` or `across` has seen to one"))
}

#[salsa::tracked]
fn declared(db: &dyn Db, _: Fallback) -> Result<Arc<InForce>, Fault> {
    if [CONSUMER_PATH, LOCK_PATH]
        .iter()
        .all(|it| Source::at(db, it).text(db) == Err(&Unreadable::Absent))
    {
        return match Folder::at(db, "").error(db) {
            None => Ok(Arc::new(inferred())),
            Some(error) => {
                let message = format!("there is no folder to read at {}: {error}", db.root());
                Err(Fault::new(message, "restore it, or name another with `--root`"))
            }
        };
    }
    let read = |path: &str, when_absent: &str| match Source::at(db, path).text(db) {
        Ok(text) => Ok(text),
        Err(Unreadable::Absent) => {
            let message = format!("there is no `{path}` in {}", db.root());
            Err(Fault::new(message, when_absent).of_kind(FaultKind::Absent))
        }
        Err(reason) => Err(reason.fault().in_file(path)),
    };
    let consumer = Consumer::parse(read(
        CONSUMER_PATH,
        "restore it, or move `.headwater/` away and run `headwater init`",
    )?)?;
    let lock = Lock::parse(read(LOCK_PATH, "run `headwater taxonomy resolve` to write it")?)?;
    Ok(Arc::new(InForce { consumer, lock }))
}

fn inferred() -> InForce {
    const DECLARATION: &str =
        "taxonomy: {package: none, version: '1'}\ncorpus: {root: ., infer: true}";
    const TAXONOMY: &str = include_str!("inferred.yml");
    let lock = Lock {
        taxonomy: yaml::parse(TAXONOMY)
            .and_then(|it| it.deserialize())
            .expect("every test reads it"),
        digest: Digest::of(TAXONOMY),
        package: INFERRED.to_owned(),
        version: "1".to_owned(),
        sources: Vec::new(),
        adoption: None,
    };
    InForce { consumer: Consumer::parse(DECLARATION).expect("every test reads it"), lock }
}
