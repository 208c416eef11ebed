//! The three ways to follow a link that generators choose from: as a file, an address or a name.

use super::config::place;
use super::index::{is_alias, page_at_url, page_named};
use super::model::{Ask, Lack, Resolution, Style, Target};
use crate::files::{
    entry_kind, follow_links, is_ignored_in_every_clone, is_missing, is_unavailable,
};
use crate::path;

impl Ask<'_> {
    /// The file that the link names from the folder of its page.
    pub(super) fn beside(&self) -> Resolution {
        self.file(path::parent(self.page), self.path, Style::Relative)
    }

    /// The file that the link names from a folder, after a mark.
    pub(super) fn under(&self, mark: &str, folder: &str) -> Resolution {
        let way = self.path.strip_prefix(mark).unwrap_or(self.path);
        self.file(folder, way, Style::rooted(mark, folder))
    }

    /// From the folder of its page, or after a `/` from the root.
    pub(super) fn beside_or_rooted(&self) -> Resolution {
        if self.path.starts_with('/') { self.under("/", &self.site.root) } else { self.beside() }
    }

    pub(super) fn file(&self, folder: &str, way: &str, style: Style) -> Resolution {
        let Some(path) = place(folder, way) else {
            let is_in_subfolder = !self.db.tree().prefix().is_empty();
            return Resolution::Missing(Target::new(way, Style::Fixed), Lack::Above)
                .unless(|_, _| is_in_subfolder);
        };
        match (is_missing(self.db, &path), Target::new(path, style)) {
            (false, target) => Resolution::Found(target),
            // What git ignores in a site is what its build generates.
            (true, target) if is_ignored_in_every_clone(self.db, &target.path) => {
                Resolution::Unknown(Some(target))
            }
            (true, target) => Resolution::Missing(target, Lack::File),
        }
    }

    /// Refuses Markdown that no site of this configuration builds.
    pub(super) fn built(&self, resolution: Resolution) -> Resolution {
        let is_built =
            |path: &str| self.site.id.family(self.db).iter().any(|it| it.builds(self.db, path));
        match resolution {
            Resolution::Found(it) if path::is_markdown(&it.path) && !is_built(&it.path) => {
                Resolution::Missing(it, Lack::Unbuilt)
            }
            other => other,
        }
    }

    pub(super) fn named(&self, name: &str, style: Style) -> Resolution {
        match page_named(self.db, self.site.id, name.to_owned()) {
            Some(page) => Resolution::Found(Target::new(page.path(self.db), style)),
            None => self.nothing_at(name.trim_start_matches('/'), style),
        }
    }

    /// What a browser gets for a path. `gains_base` says whether the generator puts the site's base
    /// in front of one that starts with `/`.
    pub(super) fn url(&self, written: &str, gains_base: bool) -> Resolution {
        let Ask { db, site, page, .. } = *self;
        let base = site.base.as_deref();
        let (url, is_inside) = match written.strip_prefix('/') {
            Some(rest) => {
                let own = base.filter(|it| !it.is_empty()).map(|it| it.trim_end_matches('/'));
                let inner = own
                    .and_then(|it| rest.strip_prefix(it))
                    .filter(|it| it.is_empty() || it.starts_with('/'));
                match inner.map(|it| self.served(&follow("", it).0, true)) {
                    Some(found) if !gains_base || !found.is_missing() => return found,
                    _ => (follow("", rest).0, gains_base),
                }
            }
            None => {
                let Some(own) = site.url_at(db, page, page) else {
                    return Resolution::Unknown(None);
                };
                let (url, climbs) = follow(&own, written);
                (url, !climbs)
            }
        };
        let served = self.served(&url, false);
        if is_inside || base == Some("") || path::is_markdown(self.path) {
            return served;
        }
        // The rest of the host is not ours. Without a known base, a name of ours is taken for ours.
        let first = path::join(&site.root, url.split('/').next().unwrap_or_default());
        match served {
            Resolution::Found(it) if base.is_some() => Resolution::Unknown(Some(it)),
            other => other.unless(|_, _| base.is_some() || entry_kind(db, &first).is_none()),
        }
    }

    fn served(&self, url: &str, has_base: bool) -> Resolution {
        let (db, style) = (self.db, Style::Url { has_base });
        let family = || [self.site].into_iter().chain(self.site.id.family(db));
        if let Some(page) = family().find_map(|it| page_at_url(db, it.id, url.to_owned())) {
            return Resolution::Found(Target::new(page.path(db), style));
        }
        let name = url.trim_end_matches('/');
        for folder in &self.site.public {
            for file in [name.to_owned(), format!("{name}.html"), path::join(name, "index.html")] {
                let file = path::join(folder, &file);
                let is_copied = !path::is_markdown(&file) || *folder != self.site.root;
                if is_copied
                    && entry_kind(db, &file).is_some_and(|it| it.is_file())
                    && !is_missing(db, &file)
                {
                    return Resolution::Found(Target::new(file, style));
                }
            }
        }
        let is_generated = |folder: &String| self.is_out_of_sight(&path::join(folder, name));
        if family().any(|it| is_alias(db, it.id, url.to_owned()))
            || self.site.public.iter().any(is_generated)
        {
            return Resolution::Unknown(None);
        }
        self.nothing_at(name.strip_prefix(&self.site.route).unwrap_or(name), style)
    }

    /// Missing, unless the file that would have to lie at this path below the root is generated.
    fn nothing_at(&self, within: &str, style: Style) -> Resolution {
        let guess = path::join(&self.site.root, within.strip_suffix(".html").unwrap_or(within));
        let is_generated = ["", ".md", ".mdx", "/index.md"]
            .iter()
            .any(|it| self.is_out_of_sight(&format!("{guess}{it}")));
        Resolution::Missing(Target::new(guess, style), Lack::Address).unless(|_, _| is_generated)
    }

    /// Whether a walk of the site cannot tell what lies at a path.
    fn is_out_of_sight(&self, path: &str) -> bool {
        let db = self.db;
        is_ignored_in_every_clone(db, path)
            || is_unavailable(db, path)
            || follow_links(db, path::parent(path)).is_some()
    }
}

/// The address that a path leads to from another, and whether it tried to climb above the first.
pub(super) fn follow(from: &str, written: &str) -> (String, bool) {
    let (mut url, mut climbs) = (path::parent(from).to_owned(), false);
    for segment in written.split('/') {
        match segment {
            "" | "." => {}
            ".." => {
                climbs |= url.is_empty();
                url.truncate(path::parent(&url).len());
            }
            _ => url = path::join(&url, segment),
        }
    }
    let is_folder = matches!(path::file_name(written), "" | "." | "..") && !url.is_empty();
    (if is_folder { url + "/" } else { url }, climbs)
}

/// Whether the last segment of a path has an extension that no page has.
pub(super) fn is_asset(written: &str) -> bool {
    let extension = path::extension(written);
    let is_extension =
        extension.get(1..).is_some_and(|it| it.chars().all(|c| c.is_ascii_alphanumeric()));
    is_extension && extension != ".html" && !path::is_markdown(written)
}

/// An address with `.html` for `.md`.
pub(super) fn as_html(written: &str) -> String {
    written.strip_suffix(".md").map_or_else(|| written.to_owned(), |it| format!("{it}.html"))
}

/// A folder as the start of an address.
pub(super) fn slashed(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{folder}/") }
}
