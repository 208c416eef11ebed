//! Follows a link to its file and its anchor.

use super::index::{anchors_in, hosts, parts};
use super::model::{Ask, Lack, Resolution, Site, SiteId, Style, Target};
use super::{github, site_of, sites};
use crate::page::{
    self, Anchors, Body, FrontMatter, Heading, Link, LinkForm, MDX, Slugs, body_in, skeleton,
};
use crate::{Db, Source, path};

/// The starts of the anchors that builds give to footnotes, lines of code and tabs.
const MADE_ANCHORS: [&str; 7] =
    ["fn:", "fn-", "fnref", "footnote-", "fr-", "user-content-fn", "__"];

/// The links of a file as its site reads them. A file that holds navigation has its entries.
pub fn links(db: &dyn Db, file: Source) -> &[Link] {
    let Some(site) = reader_of(db, file) else {
        return if path::is_markdown(file.path(db)) { page::links(db, file) } else { &[] };
    };
    match site.navigation.iter().find(|it| it.file == file) {
        Some(navigation) => &navigation.links,
        None => &body_in(db, file, site.generator.dialect()).links,
    }
}

/// The same links, which need not say where they stand. What reads only these outlasts a prose edit.
pub fn unplaced_links(db: &dyn Db, file: Source) -> &[Link] {
    let needs_places = |it: &Site| {
        it.generator.reads_around_links() || it.navigation.iter().any(|it| it.file == file)
    };
    match reader_of(db, file) {
        None if path::is_markdown(file.path(db)) => page::unplaced_links(db, file),
        Some(site) if !needs_places(site) => &skeleton(db, file, site.generator.dialect()).links,
        _ => links(db, file),
    }
}

/// Each reference definition of a page as a link, whether or not it is used.
pub fn definitions(db: &dyn Db, file: Source) -> &[Link] {
    match reader_of(db, file) {
        _ if !path::is_markdown(file.path(db)) => &[],
        Some(site) => &body_in(db, file, site.generator.dialect()).definitions,
        None => &page::body(db, file).definitions,
    }
}

/// The site that a page belongs to, or whose navigation another file holds.
fn reader_of(db: &dyn Db, file: Source) -> Option<&Site> {
    if path::is_markdown(file.path(db)) {
        return site_of(db, file.path(db));
    }
    sites(db).iter().map(|it| it.get(db)).find(|it| it.navigation.iter().any(|it| it.file == file))
}

/// Where a link of a file leads.
pub fn resolve(db: &dyn Db, file: Source, link: &Link) -> Resolution {
    let (page, site) = (file.path(db), reader_of(db, file));
    let on_github = || github::resolve(db, file, link);
    let own = match site {
        Some(site) if link.form == LinkForm::Navigation || site.builds(db, page) => {
            in_site(db, site, page, link)
        }
        // A draft or a partial is written for the site, and a README beside them for GitHub.
        Some(site) if link.is_include() => in_site(db, site, page, link),
        Some(site) => match in_site(db, site, page, link).or(on_github) {
            Resolution::Unknown(None) => {
                Some(on_github()).filter(|it| !it.is_missing()).unwrap_or(Resolution::Unknown(None))
            }
            other => other.unless(|_, lack| lack == Lack::Unbuilt),
        },
        None => on_github().unless(|target, lack| {
            let may_work = || {
                github::is_built_elsewhere(db, page) && may_work_elsewhere(db, link, target, lack)
            };
            db.infers() && (is_template(link) || may_work())
        }),
    };
    if !own.is_missing() || link.form == LinkForm::Navigation {
        return own;
    }
    // What is included is read from the page that includes it.
    let all = sites(db)
        .iter()
        .flat_map(|&id| hosts(db, id, file).iter().map(move |host| (id, host.path(db))));
    all.fold(own, |own, (id, host)| {
        own.or(|| {
            in_site(db, id.get(db), host, link)
                .map(|it| Target { host: Some(host.to_owned()), ..it })
        })
    })
}

fn is_template(link: &Link) -> bool {
    let has = |it| link.destination.contains(it);
    ["{{", "{%", "<%"].into_iter().any(has) || (has("{") && has("}"))
}

/// Whether a link that is dead on GitHub may work under a generator whose rules are not known.
fn may_work_elsewhere(db: &dyn Db, link: &Link, target: &Target, lack: Lack) -> bool {
    let (Lack::Anchor, Some(file), Some(fragment)) = (lack, target.file, link.fragment()) else {
        return lack != Lack::File
            || target.style != Style::Relative
            || !path::is_markdown(&target.path);
    };
    // Slugs differ in all but their ASCII letters, and each generator has a way to name an anchor.
    let letters =
        |it: &str| it.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
    let (wanted, text) = (letters(&fragment), file.text(db).unwrap_or_default());
    let signs = [
        format!("{{#{fragment}"),
        format!("[#{fragment}"),
        format!("{fragment} }}"),
        format!("\"{fragment}\""),
    ];
    page::anchors(db, file).rendered.iter().any(|it| letters(it) == wanted)
        || signs.iter().any(|it| text.contains(it))
        || ["{%", "\nimport "].iter().any(|it| text.contains(it))
}

fn in_site(db: &dyn Db, site: &Site, page: &str, link: &Link) -> Resolution {
    if is_template(link) {
        return Resolution::Unknown(None);
    }
    let decoded = link.decoded_path();
    let ask = Ask { db, site, page, link, path: decoded.trim() };
    let located = match ask.path {
        "" => Resolution::Found(Target::new(page, Style::Fixed)),
        _ => site.generator.locate(&ask).unless(|_, _| site.is_opaque),
    };
    let mut target = match located.map(|it| Target { site: Some(site.id), ..it }) {
        Resolution::Found(target) => target,
        other => return other,
    };
    if link.is_include() {
        return with_part(&ask, target);
    }
    target.file =
        path::is_markdown(&target.path).then(|| github::markdown_at(db, &target.path)).flatten();
    match (link.fragment(), target.file) {
        (None, _) => Resolution::Found(target),
        (Some(fragment), Some(file)) => with_fragment(&ask, target, file, &fragment),
        (Some(_), None) => Resolution::Unknown(Some(target)),
    }
}

fn with_part(ask: &Ask<'_>, target: Target) -> Resolution {
    let (db, name) = (ask.db, &ask.link.text);
    let has_part = |file: Source| {
        let is_heading = || {
            ask.site.slugs.is_some_and(|it| anchors_in(db, ask.site.id, file, it).contains(name))
        };
        file.text(db).ok().is_none_or(|it| it.contains(name)) || is_heading()
    };
    match name.is_empty() || has_part(Source::at(db, &target.path)) {
        true => Resolution::Found(target),
        false => Resolution::Missing(target, Lack::Part),
    }
}

fn with_fragment(ask: &Ask<'_>, target: Target, file: Source, fragment: &str) -> Resolution {
    let Ask { db, site, .. } = *ask;
    let Some(style) = site.slugs else { return Resolution::Unknown(Some(target)) };
    if anchors_in(db, site.id, file, style).contains(fragment)
        || fragment.eq_ignore_ascii_case("top")
    {
        return Resolution::Found(target);
    }
    let stray = site.generator.stray_fragment(ask, &target, fragment);
    let stray = stray.map(|it| it.map(|it| Target { site: Some(site.id), ..it }));
    // Before smart punctuation was the default of mdBook and Hugo, `--` stayed in a slug.
    let had_dashes = || {
        let mut anchors = anchors_in(db, site.id, file, style).rendered.iter();
        let bare = fragment.replace('-', "");
        anchors.any(|it| it.len() + 2 <= fragment.len() && it.replace('-', "") == bare)
    };
    stray.unwrap_or(Resolution::Missing(target, Lack::Anchor)).unless(|_, _| {
        (style == Slugs::Words && fragment.contains("--") && had_dashes())
            || parts(db, site.id, file).is_open
            || MADE_ANCHORS.iter().any(|it| fragment.starts_with(it))
    })
}

/// What a fragment can name in a file, by the rules of a site or else by GitHub's.
pub fn anchors_at(db: &dyn Db, site: Option<SiteId>, file: Source) -> &Anchors {
    match site {
        Some(id) => anchors_in(db, id, file, id.get(db).slugs.unwrap_or(Slugs::GitHub)),
        None => page::anchors(db, file),
    }
}

/// Each heading that a page would have with this text, and its anchor by the same rules.
pub fn heading_anchors(
    db: &dyn Db,
    site: Option<SiteId>,
    page: &str,
    text: &str,
) -> Vec<(Heading, String)> {
    let site = site.map(|it| it.get(db));
    let dialect = site.map(|it| it.generator.dialect()).or(path::is_mdx(page).then_some(&MDX));
    let body = Body::parse(text, FrontMatter::parse(text).body_start(text), dialect);
    let anchors = body.anchors(site.and_then(|it| it.slugs).unwrap_or(Slugs::GitHub));
    body.headings.iter().cloned().zip(anchors).collect()
}

impl Target {
    /// Whether the page that it leads to shows a file, as its own text or by an include.
    pub fn shows(&self, db: &dyn Db, file: Source) -> bool {
        let includes = |(site, page)| parts(db, site, page).files.contains(&file);
        self.file == Some(file) || self.site.zip(self.file).is_some_and(includes)
    }
}
