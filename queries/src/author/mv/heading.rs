//! A new title for a heading, and the fragments that name it.

use std::collections::BTreeSet;
use std::ops::Range;

use headwater_engine::edit::TextEdit;
use headwater_engine::page::Heading;
use headwater_engine::site::{self, SiteId};
use headwater_engine::{Db, Fault, Source, suggest};
use rustc_hash::FxHashMap;

use crate::author::rewrite::Rewrite;
use crate::wording::offer;

/// The heading of a page that an anchor names, on its site or on GitHub.
pub(super) fn heading_named(db: &dyn Db, page: Source, anchor: &str) -> Result<Heading, Fault> {
    let (path, text) =
        (page.path(db), page.text(db).map_err(|it| it.fault().in_file(page.path(db)))?);
    let views = [site::site_of(db, path).map(|it| it.id()), None];
    let all =
        Vec::from_iter(views.into_iter().flat_map(|it| site::heading_anchors(db, it, path, text)));
    let found = all
        .iter()
        .find(|it| it.1 == anchor)
        .or_else(|| all.iter().find(|it| it.1 == anchor.to_lowercase()));
    found.map(|it| it.0.clone()).ok_or_else(|| {
        let near =
            suggest::nearest(anchor, BTreeSet::from_iter(all.iter().map(|it| it.1.as_str())));
        Fault::new(
            format!("`#{anchor}` names no heading in {path}"),
            offer(near, "give the anchor of a heading"),
        )
    })
}

/// The bytes of a heading's title, without its marks and its attributes.
pub fn title_range(text: &str, heading: &Heading) -> Range<usize> {
    let written = &text[heading.span.range()];
    let (marks, title) = match written.rsplit_once('\n') {
        Some((underlined, _)) => (0, underlined),
        None => {
            let title = written.trim_start_matches('#').trim_start();
            let unclosed = Some(title.trim_end_matches('#')).filter(|it| it.ends_with(' '));
            (written.len() - title.len(), unclosed.unwrap_or(title))
        }
    };
    let start = heading.span.start as usize + marks;
    let attributes =
        title.rfind('{').or_else(|| title.rfind("<!--")).filter(|_| heading.id.is_some());
    start..start + title[..attributes.unwrap_or(title.len())].trim_end().len()
}

pub(super) fn retitle(
    db: &dyn Db,
    page: Source,
    heading: &Heading,
    title: &str,
    files: &[Source],
) -> Result<Rewrite, Fault> {
    let (path, text, title) = (page.path(db), page.text(db).unwrap_or_default(), title.trim());
    let edit = TextEdit::new(title_range(text, heading), title);
    let edited = edit.apply(text);
    let count = |text| {
        site::heading_anchors(db, site::site_of(db, path).map(|it| it.id()), path, text).len()
    };
    if title.is_empty() || title.contains(['\n', '\r']) || count(text) != count(&edited) {
        return Err(Fault::new(
            format!("{title:?} is no title for a heading"),
            "give one line of text",
        ));
    } else if edited == text {
        return Err(Fault::new("the heading has that title already", "choose another"));
    }
    let mut rewrite = Rewrite::default();
    rewrite.edit(path, edit);

    // Each reader has its own slugs, and a repeat further down may lose or gain its number.
    let mut views = FxHashMap::<Option<SiteId>, FxHashMap<String, String>>::default();
    let changes = |view| {
        let [old, new] = [text, &edited].map(|it| site::heading_anchors(db, view, path, it));
        old.into_iter()
            .zip(new)
            .map(|(old, new)| (old.1, new.1))
            .filter(|(old, new)| old != new)
            .collect()
    };
    for &file in files.iter().chain(&site::navigation_files(db)) {
        for link in site::links(db, file).iter().chain(site::definitions(db, file)) {
            let Some(fragment) = link.fragment() else { continue };
            let resolution = site::resolve(db, file, link);
            let Some(target) = resolution.target().filter(|it| it.shows(db, page)) else {
                continue;
            };
            let changes = views.entry(target.site).or_insert_with(|| changes(target.site));
            let Some(new) =
                changes.get(&fragment).or_else(|| changes.get(&fragment.to_lowercase()))
            else {
                continue;
            };
            match link.fragment_range(file.text(db).unwrap_or_default()) {
                Some(range) => _ = rewrite.edit(file.path(db), TextEdit::new(range, new)),
                None => {
                    let message = "this link is spelled in a way that cannot be edited safely";
                    rewrite.warn(
                        file.path(db),
                        link.span,
                        message,
                        format!("point it to `#{new}`"),
                    );
                }
            }
        }
    }
    Ok(rewrite)
}
