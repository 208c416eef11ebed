//! Anchors that name what moves, and the stamps over them.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::corpus::{exclusion, pages};
use headwater_engine::files::is_ignored;
use headwater_engine::graph::{Half, outgoing};
use headwater_engine::page::{VERIFIED_REVISION, declared_entries, fields};
use headwater_engine::plan::Rename;
use headwater_engine::revision::{Revision, reach_of_all, revision, stamp_ahead};
use headwater_engine::symbol::Symbol;
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Source, glob, path};

use crate::author::rewrite::Rewrite;
use crate::wording::with_others;

/// The present path of each file that moves, by its new one.
type Arrivals = BTreeMap<String, String>;

/// A stamp that is current, and the files that its edge will reach, by their present paths.
struct Stamp<'db> {
    page: Source,
    node: &'db Node,
    files: BTreeSet<String>,
    symbols: Vec<Symbol>,
}

pub(super) fn follow(db: &dyn Db, rewrite: &mut Rewrite) {
    let taxonomy = db.taxonomy();
    let mut stamps = Vec::new();
    let moved = rewrite.renames.iter().flat_map(Rename::moved_files);
    let arrivals: Arrivals = moved.map(|(from, to)| (to, from.to_owned())).collect();
    for &page in pages(db) {
        let entries = fields(db, page).map(|it| declared_entries(taxonomy, it).entries);
        for (half, (entry, item)) in outgoing(db, page).zip(entries.unwrap_or_default()) {
            let takes_paths =
                entry.far_kinds(taxonomy).iter().any(|it| taxonomy.anchors.contains_key(it));
            if !takes_paths || half.target(db).node().is_some() {
                continue;
            }
            let targets = item.get("to").unwrap_or(item).one_or_many();
            let patterns: Vec<_> =
                targets.iter().filter_map(|it| respell(db, page, it, rewrite)).collect();
            let Some(old_patterns) = half.target(db).tree_patterns() else { continue };
            let files = reach_after(db, half, old_patterns, &patterns, &arrivals, rewrite);
            if let Some((node, recorded)) = item.get(VERIFIED_REVISION).zip(entry.verified_revision)
                && !files.is_empty()
                && matches!(revision(db, old_patterns, &entry.symbols), Revision::Known(it) if it.matches(&recorded))
            {
                stamps.push((
                    Stamp { page, node, files, symbols: entry.symbols },
                    reach_of_all(db, old_patterns).len(),
                ));
            }
        }
    }
    // A document can govern another, so one new stamp may call for the next.
    for _ in 0..=stamps.len() {
        let renewed = stamps.iter().filter(|(it, reached)| it.renew(db, *reached, rewrite)).count();
        if renewed == 0 {
            break;
        }
    }
}

/// The pattern that a target will be.
fn respell(db: &dyn Db, page: Source, node: &Node, rewrite: &mut Rewrite) -> Option<String> {
    let (written, symbol) = Symbol::split(node.scalar()?);
    let old = path::normalize(written).ok()?;
    let Some(new) = rewrite.moved(&old) else { return Some(old) };
    let start = if written.starts_with("./") { "./" } else { "" };
    let end = if written.ends_with('/') { "/" } else { "" };
    let symbol = symbol.map(|it| format!("#{it}")).unwrap_or_default();
    rewrite.set(db, page, node, &format!("{start}{new}{end}{symbol}"));
    Some(new)
}

/// What an edge will reach, by present paths. It warns of files that leave or enter.
fn reach_after(
    db: &dyn Db,
    half: Half,
    old: &[String],
    new: &[String],
    arrivals: &Arrivals,
    rewrite: &mut Rewrite,
) -> BTreeSet<String> {
    let reaches = |path: &str| {
        let is_visible =
            || exclusion(db.consumer(), path).is_none() && !is_ignored(db, path, false);
        new.iter().any(|it| it == path || (glob::matches(it, path) && is_visible()))
    };
    let mut files: BTreeSet<_> = reach_of_all(db, old).into_iter().map(str::to_owned).collect();
    let (mut left, mut entered) = (Vec::new(), Vec::new());
    files.retain(|from| {
        rewrite.moved(from).filter(|to| !reaches(to)).map(|to| left.push(to)).is_none()
    });
    // Only what arrives below the fixed start of a pattern can match it.
    for start in new.iter().map(|it| glob::literal_prefix(it)) {
        for (to, from) in
            arrivals.range(start.to_owned()..).take_while(|it| it.0.starts_with(start))
        {
            // What git ignores now, such as build output, is taken to stay ignored.
            if !files.contains(from) && reaches(to) && !is_ignored(db, from, false) {
                files.insert(from.clone());
                entered.push(to.clone());
            }
        }
    }
    let leaving = if files.is_empty() {
        "it now matches nothing, so correct or remove it"
    } else {
        "add an edge if this document still applies there"
    };
    for (paths, verb, remedy) in
        [(left, "leaves", leaving), (entered, "enters", "see that this document holds there too")]
    {
        let Some(first) = paths.first() else { continue };
        let others = with_others(paths.len());
        let message = format!("`{first}` {verb} `{}`{others}", new.join(", "));
        rewrite.warn(half.writer.path(db), half.span(db), message, remedy);
    }
    files
}

impl Stamp<'_> {
    /// `reached` is how many files the edge has now. Returns whether the stamp changed.
    fn renew(&self, db: &dyn Db, reached: usize, rewrite: &mut Rewrite) -> bool {
        let is_touched =
            |it: &String| rewrite.moved(it).is_some() || rewrite.edits.contains_key(it);
        if self.files.len() == reached && !self.files.iter().any(is_touched) {
            return false;
        }
        let files = self.files.iter().map(|path| {
            let file = Source::at(db, path);
            (rewrite.after(path), file, rewrite.edited(db, file))
        });
        let stamp = stamp_ahead(db, files.collect(), &self.symbols);
        rewrite.set(db, self.page, self.node, &stamp.to_string())
    }
}
