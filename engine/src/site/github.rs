//! Links as GitHub follows them, which is the rule outside a site.

use super::model::{Lack, Resolution, Style, Target};
use crate::corpus::page_at;
use crate::files::{Folder, entry_kind, is_missing, members};
use crate::page::{FrontMatter, Link, anchors, front_matter, outline};
use crate::{Db, Source, path};

/// What GitHub serves beside `blob/BRANCH/`, two steps above the top of the files.
const REPOSITORY_PAGES: &str = "actions archive blame blob branches commit commits compare \
    contributors deployments discussions edit fork forks graphs issues labels milestone milestones \
    network packages pkgs projects pull pulls pulse raw releases security settings stargazers tags \
    tree watchers wiki workflows";

/// The configurations of generators whose rules are not known here.
const OTHER_GENERATORS: &str = ".eleventy.js .gitbook.yaml .log4brains.yml \
    .vuepress _config.yml _quarto.yml \
    _sidebar.md astro.config.js astro.config.mjs astro.config.ts docfx.json docs.json \
    eleventy.config.js gatsby-config.js gatsby-config.ts mint.json myst.yml next.config.js \
    next.config.mjs next.config.ts nuxt.config.ts rspress.config.ts zensical.toml";

pub fn resolve(db: &dyn Db, from: Source, link: &Link) -> Resolution {
    let (written, decoded) = (link.written_path(), link.decoded_path());
    let located = match decoded == written {
        true => locate(db, from, written),
        // A file may have `%20` in its name.
        false => locate(db, from, &decoded).or(|| locate(db, from, written)),
    };
    let Resolution::Found(mut target) = located else { return located };
    let Some(fragment) = link.fragment() else { return Resolution::Found(target) };
    let is_parsed = |it: &Source| outline(db, *it).is_parsed;
    target.file = target.file.filter(is_parsed).or_else(|| markdown_at(db, &target.path));
    let Some(file) = target.file else { return Resolution::Found(target) };
    let (wanted, anchors) = (fragment.to_lowercase(), anchors(db, file));
    let is_readme = || file.path(db) != target.path || is_readme(file.path(db));
    match anchors.contains(&wanted)
        || anchors.contains(wanted.trim_start_matches("user-content-"))
        || wanted == "top"
        || (wanted == "readme" && is_readme())
    {
        true => Resolution::Found(target),
        false => Resolution::Missing(target, Lack::Anchor),
    }
}

fn locate(db: &dyn Db, from: Source, written: &str) -> Resolution {
    let (page, is_rooted) = (from.path(db), written.trim_start().starts_with('/'));
    let style = if is_rooted { Style::rooted("/", "") } else { Style::Relative };
    match path::resolve(page, written) {
        Some(path) if path == page => {
            Resolution::Found(Target { file: Some(from), ..Target::new(path, style) })
        }
        // The root may be a folder of the repository, and `/` is the top of that.
        Some(path) if is_rooted => inside(db, path, style).or(|| from_top(db, "", written)),
        Some(path) => inside(db, path, style),
        None => from_top(db, page, written),
    }
}

fn inside(db: &dyn Db, path: String, style: Style) -> Resolution {
    let target = Target { file: page_at(db, &path), ..Target::new(path, style) };
    match target.file.is_none() && is_missing(db, &target.path) {
        true => Resolution::Missing(target, Lack::File),
        false => Resolution::Found(target),
    }
}

/// Follows a path through the whole repository, and the pages that GitHub has around it.
fn from_top(db: &dyn Db, page: &str, written: &str) -> Resolution {
    let (prefix, is_rooted) = (db.tree().prefix(), written.starts_with('/'));
    let Some(path) = path::resolve(&format!("{prefix}{page}"), written) else {
        let beside = path::resolve(&format!("blob/branch/{prefix}{page}"), written);
        let first = beside.as_deref().and_then(|it| it.split('/').next()).filter(|_| !is_rooted);
        let climbs_twice = path::resolve(&format!("branch/{prefix}{page}"), written).is_none();
        let is_page =
            |first: &str| first.is_empty() || REPOSITORY_PAGES.split(' ').any(|it| it == first);
        return Resolution::Missing(Target::new(written, Style::Fixed), Lack::Above)
            .unless(|_, _| climbs_twice && first.is_some_and(is_page));
    };
    if let Some(path) = format!("{path}/").strip_prefix(prefix) {
        let style =
            if is_rooted { Style::rooted(&format!("/{prefix}"), "") } else { Style::Relative };
        return inside(db, path.trim_end_matches('/').to_owned(), style);
    }
    let way = path::relative(prefix, &path);
    let (folder, name) = (path::parent(&way), path::file_name(&way));
    let exists = name.is_empty() || Folder::at(db, folder).kind_of(db, name).is_some();
    let target = Target::new(
        way.trim_end_matches('/'),
        if is_rooted { Style::Fixed } else { Style::Relative },
    );
    if exists { Resolution::Found(target) } else { Resolution::Missing(target, Lack::File) }
}

fn is_readme(path: &str) -> bool {
    path::file_name(path).eq_ignore_ascii_case("readme.md")
}

/// The readable Markdown that a browser shows at a path. A folder shows its README.
pub(super) fn markdown_at(db: &dyn Db, path: &str) -> Option<Source> {
    let file = if !path.starts_with("..") && entry_kind(db, path)?.is_folder() {
        let mut names = members(db, Folder::at(db, path)).map(|(name, _)| name);
        path::join(path, names.find(|it| is_readme(it))?)
    } else {
        path.to_owned()
    };
    let file = path::is_markdown(&file).then(|| Source::at(db, &file))?;
    (!matches!(front_matter(db, file), FrontMatter::Broken(_))).then_some(file)
}

/// Whether a page is likely to be built by some other generator, and not read on GitHub.
pub(super) fn is_built_elsewhere(db: &dyn Db, page: &str) -> bool {
    let stem = path::without_extension(path::file_name(page));
    // A README or a CHANGELOG lies in such a folder for the sake of the code.
    let is_for_github = stem.len() > 3 && !stem.contains(char::is_lowercase);
    let mut folders = path::ancestors(path::parent(page));
    path::is_mdx(page)
        || (!is_for_github && folders.any(|it| has_other_generator(db, Folder::at(db, it))))
}

#[salsa::tracked(returns(copy))]
fn has_other_generator(db: &dyn Db, folder: Folder) -> bool {
    let has = |name| folder.kind_of(db, name).is_some();
    // Zola's configuration has no name of its own.
    OTHER_GENERATORS.split(' ').any(has) || (has("config.toml") && has("content"))
}
