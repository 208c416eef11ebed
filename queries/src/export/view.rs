//! A filtered profile as a repository of its own, held in memory. No query needs to know of the
//! filter, and none can leak: what is withheld was never put in.

use std::collections::BTreeMap;

use headwater_engine::corpus::{page_at, pages};
use headwater_engine::files::{EntryKind, entry_kind};
use headwater_engine::graph::{Resolver, Target};
use headwater_engine::matches::glob_matches;
use headwater_engine::page::{Class, front_matter, outline};
use headwater_engine::revision::reach;
use headwater_engine::taxonomy::{CONSUMER_PATH, LOCK_PATH};
use headwater_engine::yaml::{self, Node, Value};
use headwater_engine::{Database, Db, Fault, Options, Source, Tree, claims, path};
use rustc_hash::FxHashMap;

use super::Selection;
use crate::route::{self, Removed, Route, Silence};

pub struct View {
    db: Database,
    /// The rule of each withheld path. A sealed profile has none.
    counted: FxHashMap<String, String>,
}

impl View {
    /// `None` if the profile has no filter, so that the whole repository is its view.
    pub fn new(whole: &Database, profile: &str) -> Result<Option<View>, Fault> {
        let db: &dyn Db = whole;
        let profile = db.taxonomy().profile(profile)?;
        if profile.filter.is_empty() {
            return Ok(None);
        }
        whole.warm(pages(db), |db, &page| _ = (outline(db, page), front_matter(db, page)));
        let selection = Selection::new(db, &profile)?;

        let mut files = anchored_files(db, &selection);
        files.extend(selection.kept().map(|it| (it.path(db).to_owned(), page(db, &selection, it))));
        files.extend([CONSUMER_PATH, LOCK_PATH].map(|it| (it.to_owned(), text(db, it))));
        let mut options = Options::new(db.today(), false);
        options.buffers = files.into_iter().collect();
        options.tree = Some(Tree::empty(db.root()));
        let view = Database::open(db.root(), options)?;

        let counted = selection.withheld.iter().filter(|_| selection.is_counted());
        let counted = counted.map(|(page, rule)| (page.path(db).to_owned(), rule.clone()));
        Ok(Some(View { db: view, counted: counted.collect() }))
    }

    pub fn database(&mut self) -> &mut Database {
        &mut self.db
    }

    /// The route through the view. `whole` only says how many matches the filter removed.
    pub fn route(&self, whole: &Database, task: &str, budget: usize) -> Route {
        let mut route = route::route(&self.db, task, budget);
        // A withheld document may govern the path, so the view cannot say that nothing does.
        route.ungoverned.clear();
        if self.counted.is_empty() {
            return route;
        }
        let mut counts = BTreeMap::<&String, usize>::new();
        let matches = route::route(whole, task, usize::MAX).pointers;
        for rule in matches.iter().filter_map(|it| self.counted.get(&it.pointer.path)) {
            *counts.entry(rule).or_default() += 1;
        }
        if route.silence.is_some() && !counts.is_empty() {
            route.silence = Some(Silence::Filtered);
        }
        let removed = |(rule, documents): (&String, _)| Removed { rule: rule.clone(), documents };
        route.tombstones = counts.into_iter().map(removed).collect();
        route
    }
}

/// The files that kept edges reach. They are empty, unless an edge binds by what they say.
fn anchored_files(db: &dyn Db, selection: &Selection<'_>) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for half in selection.kept_halves() {
        let Target::Anchor(anchor) = half.target(db) else { continue };
        if anchor.resolver == Resolver::CommentScan {
            files.extend(anchor.patterns.iter().map(|it| (it.clone(), text(db, it))));
            let id = outline(db, half.writer).id.as_deref().unwrap_or_default();
            let schemes = db.taxonomy().identifier_schemes.keys();
            let claimed = schemes.filter(|it| claims::is_claimed(db, it, id));
            files.extend(
                claimed.filter_map(|it| Some((claims::claim_path(it, id)?, String::new()))),
            );
        }
        for pattern in &anchor.patterns {
            let reached = match entry_kind(db, pattern).is_some_and(EntryKind::is_folder) {
                true => glob_matches(db, &path::join(pattern, "**")),
                false => reach(db, pattern),
            };
            for file in reached {
                files.entry(file.clone()).or_default();
            }
        }
    }
    files.retain(|path, _| page_at(db, path).is_none() && !selection.names.is_withheld_in(path));
    files
}

/// A kept document, less the values and the lines that tell of a withheld one.
fn page(db: &dyn Db, selection: &Selection<'_>, page: Source) -> String {
    let text = page.text(db).unwrap_or_default();
    let body = text.get(front_matter(db, page).body_start(text)..).unwrap_or_default();
    // What was generated from the whole corpus may hold the title of any document.
    let body = if outline(db, page).class == Class::Generated { "" } else { body };
    let lines = body.split_inclusive('\n').filter(|it| !selection.names.is_withheld_in(it));
    format!("---\n{}\n---\n{}", flow(&selection.fields(page)), String::from_iter(lines))
}

fn flow(node: &Node) -> String {
    match &node.value {
        Value::Scalar { .. } if node.is_null() => "~".to_owned(),
        Value::Scalar { text, .. } => yaml::quote(text),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Value::Map(members) => {
            let pairs = members.iter().map(|it| [yaml::quote(&it.key), flow(&it.value)].join(": "));
            format!("{{{}}}", Vec::from_iter(pairs).join(", "))
        }
    }
}

fn text(db: &dyn Db, path: &str) -> String {
    Source::at(db, path).text(db).unwrap_or_default().to_owned()
}
