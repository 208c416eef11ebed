//! What a site's navigation calls its pages, and which pages it leaves out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{built_pages, hosts};
use super::model::{Resolution, SiteId};
use super::resolution::{resolve, unplaced_links};
use super::{site_of, sites};
use crate::corpus::pages;
use crate::page::{LinkForm, fields};
use crate::{Db, Source, glob, path};

/// The files that list navigation and are no Markdown.
pub fn navigation_files(db: &dyn Db) -> Vec<Source> {
    let all = sites(db).iter().flat_map(|it| &it.get(db).navigation).map(|it| it.file);
    let mut files: Vec<_> = all.filter(|it| !path::is_markdown(it.path(db))).collect();
    files.sort_by_key(|it| it.path(db));
    files.dedup();
    files
}

/// What the navigation calls a page, and the sections that it lists it in.
#[salsa::tracked(returns(deref))]
pub fn navigation_labels(db: &dyn Db, page: Source) -> Vec<String> {
    let labels = |id| listing(db, id, ()).labels.get(page.path(db)).cloned();
    site_of(db, page.path(db)).and_then(|it| labels(it.id)).unwrap_or_default()
}

#[derive(Default, PartialEq)]
struct Listing {
    /// By the path of each listed page.
    labels: FxHashMap<String, Vec<String>>,
    /// Whether an entry may stand for any page.
    is_open: bool,
}

#[salsa::tracked]
fn listing(db: &dyn Db, id: SiteId, _: ()) -> Listing {
    let (site, mut listing) = (id.get(db), Listing::default());
    let listed = site.navigation.iter().flat_map(|navigation| {
        let sections = navigation.sections.iter().map(String::as_str);
        navigation
            .links
            .iter()
            .zip(sections)
            .map(|(link, section)| (navigation.file, link, section))
    });
    // Sphinx has its navigation in the pages.
    let is_in_pages = site.navigation.is_empty() && site.self_listed != ["**"];
    let pages = if is_in_pages { built_pages(db, id, ()) } else { &[] };
    let in_pages = pages
        .iter()
        .flat_map(|&page| unplaced_links(db, page).iter().map(move |it| (page, it, "")));
    for (file, link, section) in
        listed.chain(in_pages.filter(|it| it.1.form == LinkForm::Navigation))
    {
        let resolution = resolve(db, file, link);
        listing.is_open |= resolution == Resolution::Unknown(None);
        let Some(target) = resolution.target() else { continue };
        let labels = listing.labels.entry(target.path.clone()).or_default();
        for label in [&link.text, section] {
            if !label.is_empty() && !labels.iter().any(|it| it == label) {
                labels.push(label.to_owned());
            }
        }
    }
    listing
}

/// The pages of the corpus that a site has, and that no entry, link or include leads to.
#[salsa::tracked(returns(deref))]
pub fn unreachable_pages(db: &dyn Db) -> Vec<Source> {
    sites(db).iter().flat_map(|&id| unreachable_in(db, id)).collect()
}

fn unreachable_in(db: &dyn Db, id: SiteId) -> Vec<Source> {
    let site = id.get(db);
    if site.self_listed.iter().any(|it| it == "**") || site.is_opaque {
        return Vec::new();
    }
    let (listing, built) = (listing(db, id, ()), built_pages(db, id, ()));
    if listing.is_open || built.iter().any(|it| !path::is_markdown(it.path(db))) {
        return Vec::new();
    }
    let is_unlisted = |&page: &Source| {
        let path = page.path(db);
        let Some(within) = site.within(path).filter(|_| !listing.labels.contains_key(path)) else {
            return false;
        };
        let says_so = |key| fields(db, page).is_some_and(|it| it.get(key).is_some());
        site_of(db, path).is_some_and(|it| it.id == id)
            && !site.excludes(within)
            && !site.self_listed.iter().any(|it| glob::matches(it, within))
            && !["orphan", "unlisted", "draft"].into_iter().any(says_so)
            && site.url_at(db, path, path).is_some_and(|it| it != site.route)
            && hosts(db, id, page).is_empty()
    };
    let mut unlisted: Vec<_> = pages(db).iter().copied().filter(is_unlisted).collect();
    if !unlisted.is_empty() {
        let linked: FxHashSet<_> = built.iter().flat_map(|&it| linked_from(db, it)).collect();
        unlisted.retain(|it| !linked.contains(it));
    }
    unlisted
}

/// The other pages that a page links to.
#[salsa::tracked(returns(deref))]
fn linked_from(db: &dyn Db, page: Source) -> Vec<Source> {
    let files =
        unplaced_links(db, page).iter().filter_map(|it| resolve(db, page, it).target()?.file);
    files.filter(|&it| it != page).collect()
}
