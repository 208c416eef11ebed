//! The language rules on files that a regime lists in `outside_root`.

use headwater_engine::interned::RegimeKey;
use headwater_engine::taxonomy::{LOCK_PATH, OutsideRoot};
use headwater_engine::{Db, Key, Source};

use super::{Finding, Rule, Rules};

pub(in crate::check) fn check(db: &dyn Db, found: &mut Vec<Finding>) {
    let (listed, refused) = listing(db);
    found.extend_from_slice(refused);
    for (path, regime) in &listed.regimes {
        found.extend_from_slice(findings(
            db,
            Source::at(db, path),
            RegimeKey::new(db, regime.as_str()),
        ));
    }
}

/// The listed files, and a finding for each pattern or file that is refused.
#[salsa::tracked]
fn listing(db: &dyn Db) -> (OutsideRoot, Vec<Finding>) {
    let (mut listed, mut refused) = (OutsideRoot::default(), Vec::new());
    for (regime, language) in &db.taxonomy().regimes.language {
        for pattern in &language.outside_root {
            for mut fault in listed.list(db, regime, pattern, &db.consumer().root) {
                fault.message = format!("in `outside_root` of `{regime}`, {}", fault.message);
                refused.push(Finding::from_fault(Rule::OutsideRootRefused, LOCK_PATH, &fault));
            }
        }
    }
    (listed, refused)
}

#[salsa::tracked(returns(deref))]
fn findings<'db>(db: &'db dyn Db, file: Source, regime: RegimeKey<'db>) -> Vec<Finding> {
    let regime: &str = regime.text(db);
    // Which regime gets a file depends on other files too, so the key has to name it.
    Key::bytes(db, file).and_path().and_taxonomy().and_text(regime).get_or_compute(|| {
        let mut found = Vec::new();
        Rules::new(None, db.taxonomy().regimes.language.get(regime))
            .check(db, file, None, &mut found);
        found
    })
}
