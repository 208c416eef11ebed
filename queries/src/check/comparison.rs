//! `check` for what a change introduced: against earlier trees, or against a mark.

use headwater_engine::changes::{Changes, Difference};
use headwater_engine::manifest::{Manifest, changed_pages};
use headwater_engine::{Change, Database, Db, Fault, FaultKind, Logged, Tree};

use super::baseline::{Baseline, Moves};
use super::{Report, check};

/// What was wrong before a change.
#[derive(Default)]
pub struct Comparison {
    /// A merge has several. What is wrong in any of them is not its doing.
    bases: Vec<Base>,
}

struct Base {
    baseline: Baseline,
    moves: Moves,
    files: Option<Database>,
}

impl Comparison {
    /// Checks each base, and leaves the database on its own tree again. Unless it has a manifest,
    /// it gets that of the change, for the rules that compare two versions.
    ///
    /// One database serves every tree, so each after the first costs only what differs.
    pub fn with_trees(db: &mut Database, bases: &[Tree]) -> Result<Comparison, Fault> {
        let own = <dyn Db>::tree(db).clone();
        let mut baselines = Vec::new();
        for tree in bases {
            baselines.push(if tree.is_empty() { Baseline::default() } else { visit(db, tree)? });
        }
        db.apply([Change::Tree(own)])?;

        let (mut comparison, mut pages) = (Comparison::default(), None::<Changes>);
        for (tree, baseline) in bases.iter().zip(baselines) {
            let files = <dyn Db>::beside(db, tree.clone());
            let changed = changed_pages(&files, db)?;
            let moves = changed.iter().filter_map(|(path, it)| match it {
                Difference::Renamed(from) => Some((path.clone(), from.clone())),
                _ => None,
            });
            comparison.bases.push(Base { baseline, moves: moves.collect(), files: Some(files) });
            match &mut pages {
                // What a merge takes whole from one side has been judged there, step by step.
                Some(pages) => pages.retain(|path, _| changed.contains_key(path)),
                None => pages = Some(changed),
            }
        }
        let first = comparison.bases.first().and_then(|it| it.files.as_ref());
        if let Some((files, pages)) = first.zip(pages).filter(|_| <dyn Db>::manifest(db).is_none())
        {
            let manifest = Manifest::of_pages(files, db, &pages)?;
            db.apply([Change::Manifest(manifest)])?;
        }
        Ok(comparison)
    }

    /// Compares with what [`mark`] has kept under a name, if that is still in the cache.
    pub fn with_mark(db: &dyn Db, name: &str) -> Option<Comparison> {
        let baseline: Baseline = db.recall(name)?;
        Some(Comparison { bases: vec![Base { moves: baseline.moves(db), baseline, files: None }] })
    }

    /// The report, with only the findings that are new.
    pub fn check(&self, db: &Database) -> Report {
        let all = check(db);
        let mut new = Vec::from_iter(&all.findings);
        for Base { baseline, moves, files } in &self.bases {
            baseline.subtract(db, files.as_ref().map(|it| it as _), moves, &mut new);
        }
        let (findings, change) = (new.into_iter().cloned().collect(), all.change.clone());
        let report = Report { findings, change, pages: Vec::new(), ..*all };
        Report { older: Some(all.live().count() - report.live().count()), ..report }
    }
}

/// Keeps the findings as they are now, for [`Comparison::with_mark`].
pub fn mark(db: &mut Database, name: &str) -> Result<(), Fault> {
    let baseline = db.answer(|db| Baseline::of(db, &check(db)));
    <dyn Db>::ensure_readable(db)?;
    <dyn Db>::keep(db, name, &baseline)
}

fn visit(db: &mut Database, tree: &Tree) -> Result<Baseline, Fault> {
    match db.apply([Change::Tree(tree.clone())]) {
        Err(fault) if fault.kind == FaultKind::Git => return Err(fault),
        // A change may repair the lock. Its base is then judged by the repaired one.
        applied => _ = applied.logged(),
    }
    let baseline = db.answer(|db| Baseline::of(db, &check(db)));
    <dyn Db>::ensure_readable(db).map(|()| baseline)
}
