//! The inverse of resolution: the words for a link whose page or target moves.

use super::config::place;
use super::index::key;
use super::lookup::{as_html, follow};
use super::model::{Site, Style, Target, below};
use crate::page::{Link, fields};
use crate::{Db, Source, path};

/// The path that a link has to have afterwards, in its old style and not yet encoded. `None` if its
/// words will do. `after` says where a file will be.
pub fn respell(
    db: &dyn Db,
    page: &str,
    link: &Link,
    target: &Target,
    after: impl Fn(&str) -> String,
) -> Option<String> {
    let (page, written) = (target.host.as_deref().unwrap_or(page), link.decoded_path());
    let (new_page, new_target) = (after(page), after(&target.path));
    if written.trim().is_empty() || (new_page == page && new_target == target.path) {
        return None;
    }
    let it = Move { db, written: written.trim(), page, new_page, target: &target.path, new_target };
    let site = target.site.map(|it| it.get(db));
    let by_file = || path::relative(path::parent(&it.new_page), &it.new_target);
    let new = match &target.style {
        Style::Fixed => return None,
        Style::Relative => it.by_path("", path::parent(page), path::parent(&it.new_page)),
        Style::Rooted { mark, folder }
            if mark.is_empty() || below(folder, &it.new_target).is_some() =>
        {
            it.by_path(mark, folder, folder)
        }
        Style::Rooted { .. } => by_file(),
        Style::Url { has_base } => {
            site.and_then(|site| it.by_url(site, *has_base)).unwrap_or_else(by_file)
        }
        Style::Name => {
            let site = site?;
            let fields = fields(db, Source::at(db, it.source()));
            site.generator.name_of(site.within(&it.new_target)?, fields)?
        }
    };
    (new != it.written).then_some(new)
}

struct Move<'a> {
    db: &'a dyn Db,
    written: &'a str,
    page: &'a str,
    new_page: String,
    target: &'a str,
    new_target: String,
}

impl Move<'_> {
    /// Where the target's bytes lie now. If the link is dead, the move has happened.
    fn source(&self) -> &str {
        if crate::files::entry_kind(self.db, self.target).is_some() {
            self.target
        } else {
            &self.new_target
        }
    }

    fn by_path(&self, mark: &str, folder: &str, new_folder: &str) -> String {
        let (written, new) =
            (self.written.strip_prefix(mark).unwrap_or(self.written), &*self.new_target);
        // A link may leave out the extension, or the name of a folder's own page.
        let named = match place(folder, written) {
            Some(old) if old == path::without_extension(self.target) && old != self.target => {
                path::without_extension(new)
            }
            Some(old) if old == path::parent(self.target) && old != self.target => {
                let is_still_index = path::file_name(new) == path::file_name(self.target);
                if is_still_index { path::parent(new) } else { path::without_extension(new) }
            }
            _ => new,
        };
        if place(new_folder, written).as_deref() == Some(named) {
            return self.written.to_owned();
        }
        let way = path::relative(new_folder, named);
        let way = if mark.is_empty() { self.dotted(way) } else { format!("{mark}{way}") };
        if written.ends_with('/') && !way.ends_with('/') { way + "/" } else { way }
    }

    fn dotted(&self, way: String) -> String {
        // Some generators take a path for relative only if it starts with a dot.
        let wants_dot = self.written.starts_with("./")
            || way.is_empty()
            || (path::is_mdx(self.page) && self.written.starts_with("../"));
        if wants_dot && !way.starts_with("../") { format!("./{way}") } else { way }
    }

    fn by_url(&self, site: &Site, has_base: bool) -> Option<String> {
        let (db, written) = (self.db, self.written);
        let url = |file: &str, at: &str| match path::is_markdown(at) {
            true => site.id.family(db).iter().find_map(|it| it.url_at(db, file, at)),
            false => site.public_url(at),
        };
        let (old, new) = (url(self.source(), self.target), url(self.source(), &self.new_target)?);
        let (stem, is_folder) =
            (new.strip_suffix(".html").unwrap_or(&new), new.is_empty() || new.ends_with('/'));
        let was_folder = old.as_ref().is_some_and(|it| it.is_empty() || it.ends_with('/'));
        let extension = [".md", ".html"].into_iter().find(|it| written.ends_with(it));
        let extension = extension.filter(|it| {
            site.generator.rewrites_md() || (*it == ".html" && (was_folder || !is_folder))
        });
        let has_slash = matches!(path::file_name(written), "" | "." | "..");
        let spelled = match extension {
            _ if !path::is_markdown(&self.new_target) => new.clone(),
            Some(extension) if is_folder => format!("{stem}index{extension}"),
            Some(extension) => format!("{stem}{extension}"),
            None if is_folder && was_folder && !has_slash => key(stem).to_owned(),
            None if has_slash && !is_folder && !was_folder && stem == new => format!("{new}/"),
            None if has_slash && !site.generator.rewrites_md() => new.clone(),
            None => stem.to_owned(),
        };
        if written.starts_with('/') {
            let base = site.base.as_deref().filter(|_| has_base).unwrap_or_default();
            let is_same = old.as_ref() == Some(&new) && self.source() == self.target;
            return Some(if is_same { written.to_owned() } else { format!("/{base}{spelled}") });
        }
        let from = url(self.page, &self.new_page)?;
        if key(&follow(&from, &as_html(written)).0) == key(&as_html(&spelled))
            && !path::is_markdown(written)
        {
            return Some(written.to_owned());
        }
        Some(self.dotted(path::relative(path::parent(&from), &spelled)))
    }
}
