//! What follows from all the pages of a site: their addresses and names, and who includes whom.

use rustc_hash::FxHashMap;

use super::model::{Ask, Resolution, Site, SiteId};
use crate::files::{EntryKind, follow_links, walk};
use crate::page::{Anchors, LinkForm, Slugs, fields, skeleton};
use crate::{Db, Source, glob, path};

/// A page that takes in more files than this may have any anchor.
const MOST_PARTS: usize = 256;

/// The files that become pages.
#[salsa::tracked(returns(deref))]
pub(super) fn built_pages(db: &dyn Db, id: SiteId, _: ()) -> Vec<Source> {
    let site = id.get(db);
    let found = walk(db, &site.root, |path, kind| match kind {
        EntryKind::Folder => !matches!(path::file_name(path), "node_modules" | crate::OWN_FOLDER),
        _ => kind.is_file() && site.builds(db, path),
    });
    let files = found.into_iter().filter(|it| it.1.is_file());
    Source::all(db, &Vec::from_iter(files.map(|it| it.0)))
}

#[derive(Default, PartialEq)]
struct Addresses {
    pages: FxHashMap<String, Source>,
    /// Patterns for what else the pages give rise to.
    aliases: Vec<String>,
}

#[salsa::tracked]
fn address_index(db: &dyn Db, id: SiteId, _: ()) -> Addresses {
    let (site, mut index) = (id.get(db), Addresses::default());
    for &page in built_pages(db, id, ()) {
        let Some(url) = site.url_at(db, page.path(db), page.path(db)) else { continue };
        index.aliases.extend(site.generator.aliases(&url, fields(db, page)));
        index.pages.entry(key(&url).to_owned()).or_insert(page);
    }
    index
}

/// One spelling for all the addresses of a folder.
pub(super) fn key(url: &str) -> &str {
    let is_index = matches!(path::file_name(url), "index" | "index.html");
    if is_index { path::parent(url) } else { url.trim_end_matches('/') }
}

/// The page that a host serves at an address. Hosts add `.html` to one without a final slash.
#[salsa::tracked(returns(copy))]
pub(super) fn page_at_url(db: &dyn Db, id: SiteId, url: String) -> Option<Source> {
    let pages = &address_index(db, id, ()).pages;
    pages.get(key(&url)).or_else(|| pages.get(&format!("{url}.html"))).copied()
}

#[salsa::tracked(returns(copy))]
pub(super) fn is_alias(db: &dyn Db, id: SiteId, url: String) -> bool {
    let mut patterns = id.get(db).made.iter().chain(&address_index(db, id, ()).aliases);
    let with_html = format!("{url}.html");
    patterns.any(|it| glob::matches(key(it), key(&url)) || glob::matches(it, &with_html))
}

#[salsa::tracked]
fn name_index(db: &dyn Db, id: SiteId, _: ()) -> FxHashMap<String, Source> {
    let (site, mut index) = (id.get(db), FxHashMap::default());
    for &page in built_pages(db, id, ()) {
        let within = site.within(page.path(db)).unwrap_or_default();
        let name = site.generator.name_of(within, fields(db, page));
        for name in name.into_iter().chain(site.generator.labels(db, site, page)) {
            index.entry(name).or_insert(page);
        }
    }
    index
}

#[salsa::tracked(returns(copy))]
pub(super) fn page_named(db: &dyn Db, id: SiteId, name: String) -> Option<Source> {
    name_index(db, id, ()).get(&name).copied()
}

/// A page and the Markdown that it includes.
#[derive(PartialEq)]
pub(super) struct Parts {
    pub(super) files: Vec<Source>,
    /// Whether a build may add anchors.
    pub(super) is_open: bool,
}

#[salsa::tracked]
pub(super) fn parts(db: &dyn Db, id: SiteId, page: Source) -> Parts {
    let (site, mut parts) = (id.get(db), Parts { files: vec![page], is_open: false });
    let mut next = 0;
    while let Some(&file) = parts.files.get(next).filter(|_| next < MOST_PARTS) {
        next += 1;
        let body = skeleton(db, file, site.generator.dialect());
        parts.is_open |= body.is_open || next == MOST_PARTS;
        for link in body.links.iter().filter(|it| it.form == LinkForm::Include) {
            let ask = Ask { db, site, page: file.path(db), link, path: link.written_path() };
            match site.generator.locate(&ask) {
                Resolution::Found(it) => {
                    let part = Source::at(db, &it.path);
                    parts.is_open |= part.digest(db).is_none();
                    parts.files.extend(Some(part).filter(|it| !parts.files.contains(it)));
                }
                _ => parts.is_open = true,
            }
        }
    }
    parts
}

/// What a fragment can name on a page of a site. It has no spans, so a prose edit stops here.
#[salsa::tracked]
pub(super) fn anchors_in(db: &dyn Db, id: SiteId, page: Source, style: Slugs) -> Anchors {
    let dialect = id.get(db).generator.dialect();
    let files = parts(db, id, page).files.iter();
    let mut rendered =
        Vec::from_iter(files.flat_map(|&it| skeleton(db, it, dialect).anchors(style)));
    rendered.sort_unstable();
    // A heading that two parts have is numbered as any repeat is.
    let repeats = rendered.chunk_by(|a, b| a == b).filter(|_| parts(db, id, page).files.len() > 1);
    let numbered = repeats.flat_map(|same| {
        (1..same.len())
            .flat_map(|number| ['-', '_'].map(|joint| format!("{}{joint}{number}", same[0])))
    });
    rendered.extend(Vec::from_iter(numbered));
    rendered.sort_unstable();
    rendered.dedup();
    Anchors { rendered, ..Anchors::default() }
}

#[salsa::tracked]
fn host_index(db: &dyn Db, id: SiteId, _: ()) -> FxHashMap<String, Vec<Source>> {
    let mut index = FxHashMap::<_, Vec<_>>::default();
    for &page in built_pages(db, id, ()).iter().filter(|it| path::is_markdown(it.path(db))) {
        let included = parts(db, id, page).files[1..].iter().map(|it| it.path(db).to_owned());
        for part in included.chain(follow_links(db, page.path(db))) {
            index.entry(part).or_default().push(page);
        }
    }
    index
}

/// The pages that include a file, or are symbolic links to it.
#[salsa::tracked(returns(deref))]
pub(super) fn hosts(db: &dyn Db, id: SiteId, file: Source) -> Vec<Source> {
    host_index(db, id, ()).get(file.path(db)).cloned().unwrap_or_default()
}

impl Site {
    /// The address that serves a file which is no page, if one does.
    pub(super) fn public_url(&self, path: &str) -> Option<String> {
        self.public.iter().find_map(|it| super::model::below(it, path)).map(str::to_owned)
    }
}
