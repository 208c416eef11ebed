//! Documentation sites, and where a link leads: by its site's rules, or else by GitHub's.
//!
//! Pages store their links as written. [`resolve`] is the one place that follows them, and
//! [`respell`] is its inverse. No configuration is ever run.

mod config;
mod docusaurus;
mod github;
mod hugo;
mod index;
mod lookup;
mod mdbook;
mod mkdocs;
mod model;
mod navigation;
mod resolution;
mod respelling;
mod script;
mod sphinx;
mod vitepress;

pub use github::resolve as resolve_on_github;
pub use model::{Lack, Resolution, Site, SiteId, Target};
pub use navigation::{navigation_files, navigation_labels, unreachable_pages};
pub use resolution::{anchors_at, definitions, heading_anchors, links, resolve, unplaced_links};
pub use respelling::respell;

use crate::corpus::pages;
use crate::files::{EntryKind, Folder, is_ignored};
use crate::{Db, path};
use model::Finder;

const GENERATORS: [Finder; 6] = [
    mkdocs::FINDER,
    docusaurus::FINDER,
    vitepress::FINDER,
    mdbook::FINDER,
    hugo::FINDER,
    sphinx::FINDER,
];

/// The site whose pages lie where this path does.
pub fn site_of<'db>(db: &'db dyn Db, path: &str) -> Option<&'db Site> {
    site_over(db, Folder::at(db, path::parent(path))).map(|it| it.get(db))
}

/// The sites that hold a page of the corpus.
#[salsa::tracked(returns(deref))]
pub fn sites(db: &dyn Db) -> Vec<SiteId> {
    let folders = pages(db).chunk_by(|a, b| path::parent(a.path(db)) == path::parent(b.path(db)));
    let (mut found, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    let all = folders.filter_map(|it| Some(site_of(db, it[0].path(db))?.id));
    found.extend(all.filter(|it| seen.insert(*it)));
    found
}

/// Whether writing this key into a page's front matter would change what its site builds: the
/// generator gives the key a meaning of its own, or shows front matter as text.
pub fn is_key_taken(db: &dyn Db, page: &str, key: &str) -> bool {
    let taken = site_of(db, page).map(|it| it.generator.own_keys());
    taken.is_some_and(|keys| keys.is_none_or(|it| it.contains(&key)))
}

#[salsa::tracked(returns(copy))]
fn site_over(db: &dyn Db, folder: Folder) -> Option<SiteId> {
    let path = folder.path(db);
    let holds = |it: &&SiteId| it.get(db).root == path || path::is_under(path, &it.get(db).root);
    // Of two sites with one root, the first is the usual one.
    near(db, folder).iter().filter(holds).rev().max_by_key(|it| it.get(db).root.len()).copied()
}

/// The sites that are configured in a folder, above it, or one step aside from either.
#[salsa::tracked(returns(deref))]
fn near(db: &dyn Db, folder: Folder) -> Vec<SiteId> {
    let here = folder.path(db);
    let mut found = match here {
        "" => configured(db, folder).to_vec(),
        _ => near(db, Folder::at(db, path::parent(here))).to_vec(),
    };
    for (name, _) in folder.entries(db).filter(|it| it.1 == EntryKind::Folder) {
        let child = path::join(here, name);
        if name != crate::OWN_FOLDER && !is_ignored(db, &child, true) {
            found.extend(configured(db, Folder::at(db, &child)));
        }
    }
    found
}

#[salsa::tracked(returns(deref))]
fn configured(db: &dyn Db, home: Folder) -> Vec<SiteId> {
    let has_any = GENERATORS.iter().any(|it| it.configuration(db, home).is_some());
    let count = if has_any { read(db, home).len() } else { 0 };
    (0..count).map(|index| SiteId { home, index }).collect()
}

#[salsa::tracked(returns(deref), no_eq)]
fn read(db: &dyn Db, home: Folder) -> Vec<Site> {
    let read = |it: &Finder| (it.read)(db, home, &it.configuration(db, home)?);
    let mut sites: Vec<_> = GENERATORS.iter().filter_map(read).flatten().collect();
    for (index, site) in sites.iter_mut().enumerate() {
        site.id.index = index;
        site.made.extend(config::redirects(db, home, &site.public));
    }
    sites
}

impl SiteId {
    pub fn get(self, db: &dyn Db) -> &Site {
        &self.family(db)[self.index]
    }

    /// It and the others of its configuration, such as versions or languages. They share one host.
    fn family(self, db: &dyn Db) -> &[Site] {
        read(db, self.home)
    }
}
