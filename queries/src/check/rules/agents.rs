//! What agents are given on every turn, and whether they still spare authors any work.

use std::collections::BTreeMap;

use headwater_engine::{Db, Source, Span};

use super::{Finding, Rule, scent};
use crate::capture::{STORE_PATH, capture};
use crate::loaded::{Layer, loaded};
use crate::settings::{RuleFiles, SETTINGS_PATH, settings};

pub(super) fn check(db: &dyn Db, found: &mut Vec<Finding>) {
    check_fraction(db, found);
    let Some(RuleFiles { hosts, budget, .. }) = &settings(db).rule_files else { return };
    for &host in hosts {
        let items = loaded(db, host);
        let skills = items.iter().filter(|it| it.layer == Layer::Skills).map(|it| &*it.path);
        scent::check_skills(db, &Vec::from_iter(skills), found);

        let mut layers = BTreeMap::<_, usize>::new();
        items.iter().for_each(|it| *layers.entry(it.layer).or_default() += it.bytes);
        let total: usize = layers.values().sum();
        if let Some(limit) = budget.as_ref().map(|it| it.total as usize).filter(|it| total > *it)
            && let Some((layer, bytes)) = layers.into_iter().max_by_key(|it| it.1)
        {
            let message = format!("{} loads {total} bytes on every turn, of {limit}", host.name());
            let remedy = format!(
                "trim the {}, which have {bytes}, or raise `budget.total`. `headwater cost` lists the files",
                layer.name()
            );
            found.push(Finding::new(
                Rule::BudgetExceeded,
                SETTINGS_PATH,
                Span::WHOLE_FILE,
                message,
                remedy,
            ));
        }
    }
}

/// Kinds differ in what the engine can supply, so a few readings or a small fall show nothing.
fn check_fraction(db: &dyn Db, found: &mut Vec<Finding>) {
    const FEWEST_READINGS: usize = 3;
    const LEAST_FALL: f64 = 0.1;
    // The store is read from the disk, and its digest makes that an input of this query.
    if !db.tree().is_disk() || Source::at(db, STORE_PATH).digest(db).is_none() {
        return;
    }
    let Ok(it) = capture(db) else { return };
    if let Some((earlier, recent)) = it.earlier.share.fraction().zip(it.recent.share.fraction())
        && it.recent.readings >= FEWEST_READINGS
        && earlier - recent >= LEAST_FALL
    {
        let message = format!(
            "the engine supplied {:.0}% of recent documents, down from {:.0}%",
            recent * 100.0,
            earlier * 100.0
        );
        let remedy = "`headwater capture` shows which parts authors now enter by hand";
        found.push(Finding::new(
            Rule::FractionFalling,
            STORE_PATH,
            Span::WHOLE_FILE,
            message,
            remedy,
        ));
    }
}
