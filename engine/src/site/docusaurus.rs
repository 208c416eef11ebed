//! Docusaurus. Each instance and version of its docs plugin is a site, as are its pages and blog.

use super::config::{self, Entries, place, prefix};
use super::lookup::{follow, is_asset, slashed};
use super::model::{Ask, Finder, Generator, Lack, Resolution, Site, Style};
use super::script::{Script, literal};
use crate::files::{EntryKind, Folder, entry_kind, walk};
use crate::page::{Dialect, LinkForm, MDX, fields};
use crate::yaml::Node;
use crate::{Db, Source, path};

pub(super) const FINDER: Finder = Finder {
    names: &[
        "docusaurus.config.ts",
        "docusaurus.config.js",
        "docusaurus.config.mjs",
        "docusaurus.config.mts",
        "docusaurus.config.cjs",
    ],
    read,
};

#[derive(Clone)]
struct Docusaurus {
    /// The folder of the configuration.
    home: String,
    trailing_slash: Option<bool>,
    /// Whether the addresses of these pages can be told.
    has_urls: bool,
    strips_numbers: bool,
    /// Whether a plugin may add addresses outside the documents.
    has_plugins: bool,
    /// Whether code may add addresses anywhere.
    has_computed_routes: bool,
}

struct Reader<'a> {
    db: &'a dyn Db,
    home: Folder,
    generator: Docusaurus,
    sites: Vec<Site>,
}

fn read(db: &dyn Db, home: Folder, file: &str) -> Option<Vec<Site>> {
    let (text, here) = (config::text(db, file)?, home.path(db));
    let script = Script::javascript(text);
    let [presets, plugins] = ["presets", "plugins"].map(|it| script.first(it));
    let [presets, plugins] =
        [&presets, &plugins].map(|it| it.as_ref().map_or(&[][..], Node::one_or_many));
    let classic = presets.iter().find_map(|it| it.list()?.get(1));
    let is_docs = |it: &&Node| {
        it.one_or_many().first().and_then(literal).is_some_and(|it| it.ends_with("content-docs"))
    };
    let generator = Docusaurus {
        home: here.to_owned(),
        trailing_slash: script.first("trailingSlash").and_then(|it| it.bool()),
        has_urls: true,
        strips_numbers: true,
        has_plugins: !plugins.iter().all(|it| is_docs(&it)),
        has_computed_routes: ["createRedirects", "fromExtensions", "addRoute"]
            .iter()
            .any(|it| text.contains(it)),
    };
    let mut reader = Reader { db, home, generator, sites: Vec::new() };
    let defaults = Node::empty_map();
    let preset_docs =
        (!presets.is_empty()).then(|| classic.and_then(|it| it.get("docs")).unwrap_or(&defaults));
    let instances =
        plugins.iter().filter(is_docs).map(|it| it.one_or_many().get(1).unwrap_or(&defaults));
    for options in preset_docs.into_iter().chain(instances).filter(|it| it.bool() != Some(false)) {
        reader.docs(options);
    }
    let blog = classic.and_then(|it| it.get("blog")).unwrap_or(&defaults);
    let blog_setting = |key| blog.get(key).and_then(literal).unwrap_or("blog");
    let blog_folder = place(here, blog_setting("path"))?;
    let has_blog = blog.bool() != Some(false) && entry_kind(db, &blog_folder).is_some();
    reader.other(path::join(here, "src/pages"), true);
    reader.other(path::join(here, "i18n"), false).is_opaque = true;
    if has_blog {
        reader
            .other(blog_folder, false)
            .made
            .push(format!("{}**", prefix(blog_setting("routeBasePath"))));
    }

    let statics = script.first("staticDirectories");
    let statics =
        config::texts(statics.as_ref()).chain(["static"]).filter_map(|it| place(here, it));
    let (statics, base) = (Vec::from_iter(statics), script.first("baseUrl"));
    let redirects = Vec::from_iter(script.all("from"));
    let redirects = redirects.iter().flat_map(Node::one_or_many).filter_map(literal);
    reader.sites[0]
        .made
        .extend(redirects.chain(["search"]).map(|it| it.trim_matches('/').to_owned()));
    for site in &mut reader.sites {
        site.base = base.as_ref().and_then(literal).map(prefix);
        site.public.clone_from(&statics);
        site.excluded.push("**/_*/**".to_owned());
    }
    Some(reader.sites)
}

impl Reader<'_> {
    fn add(&mut self, root: String, generator: Docusaurus) -> &mut Site {
        self.sites.push(Site::new(self.home, root, generator));
        self.sites.last_mut().expect("just added")
    }

    fn other(&mut self, root: String, has_urls: bool) -> &mut Site {
        self.add(root, Docusaurus { has_urls, strips_numbers: false, ..self.generator.clone() })
    }

    /// One instance of the docs plugin, with its versions.
    fn docs(&mut self, options: &Node) -> Option<()> {
        let (db, here) = (self.db, self.home.path(self.db));
        // `None` if it has to be computed.
        let setting = |key, default| options.get(key).map_or(Some(default), literal);
        let id = setting("id", "default")?;
        let own = if id == "default" { String::new() } else { format!("{id}_") };
        let listed = config::data(db, &path::join(here, &format!("{own}versions.json")));
        let versions = Vec::from_iter(config::texts(listed.as_ref()));
        let last = setting("lastVersion", versions.first().unwrap_or(&"current"));
        let is_plain = options.map().is_some() && options.get("?").is_none();
        for &version in ["current"].iter().chain(&versions) {
            let (root, sidebars) = match version {
                "current" => (
                    setting("path", "docs").unwrap_or("docs").to_owned(),
                    setting("sidebarPath", "").map(str::to_owned),
                ),
                _ => (
                    format!("{own}versioned_docs/version-{version}"),
                    Some(format!("{own}versioned_sidebars/version-{version}-sidebars.json")),
                ),
            };
            let usual = last.map(|last| match version {
                _ if version == last => "",
                "current" => "next",
                _ => version,
            });
            let part = options.find(["versions", version, "path"]).map_or(usual, literal);
            let route = setting("routeBasePath", "docs").zip(part).filter(|_| is_plain);
            let strips_numbers = options.get("numberPrefixParser").is_none();
            let generator =
                Docusaurus { has_urls: route.is_some(), strips_numbers, ..self.generator.clone() };
            let site = self.add(place(here, &root)?, generator);
            site.route =
                route.map(|(route, part)| prefix(route) + &prefix(part)).unwrap_or_default();
            let made = if route.is_some() { &["category/**", "tags/**"][..] } else { &["**"] };
            site.made.extend(made.iter().map(|it| format!("{}{it}", site.route)));
            let sidebars = sidebars.filter(|it| !it.is_empty()).and_then(|it| place(here, &it));
            sidebars.and_then(|it| read_sidebars(db, site, &it));
        }
        Some(())
    }
}

fn read_sidebars(db: &dyn Db, site: &mut Site, written: &str) -> Option<()> {
    let mut files = ["", ".js", ".ts", ".json"].iter().map(|it| format!("{written}{it}"));
    let (file, text) = files.find_map(|it| Some((it.clone(), config::text(db, &it)?)))?;
    let mut entries = Entries::of(db, &file);
    site.self_listed.clear();
    add_items(site, &mut entries, &Script::javascript(text).exported(), "");
    site.navigation.push(entries.navigation);
    Some(())
}

fn add_items(site: &mut Site, entries: &mut Entries<'_>, node: &Node, section: &str) {
    let text = |key| node.get(key).and_then(literal);
    let label = text("label").unwrap_or_default();
    match text("type") {
        _ if literal(node).is_some() => entries.add("", node, "", section),
        _ if node.scalar().is_some() => site.self_listed.push("**".to_owned()),
        Some("doc" | "ref") => node.get("id").into_iter().for_each(|id| match literal(id) {
            Some(_) => entries.add("", id, label, section),
            None => site.self_listed.push("**".to_owned()),
        }),
        Some("autogenerated") => {
            site.self_listed.push(format!("{}**", prefix(text("dirName").unwrap_or("."))))
        }
        Some("generated-index") => {
            site.made.extend(text("slug").map(|it| format!("{}{}", site.route, prefix(it))))
        }
        Some("link" | "html") => {}
        _ if node.get("items").is_some() || text("type").is_some() => {
            ["link", "items"]
                .iter()
                .filter_map(|it| node.get(it))
                .for_each(|it| add_items(site, entries, it, label));
        }
        _ if node.get("id").is_some() || node.get("href").is_some() => {
            site.self_listed.push("**".to_owned())
        }
        _ => {
            node.list().into_iter().flatten().for_each(|it| add_items(site, entries, it, section));
            // The name of a sidebar is no label, and that of a category in short form is.
            for it in node.members() {
                let is_sidebar = section.is_empty()
                    && !it.key.contains(' ')
                    && it.key.starts_with(char::is_lowercase);
                add_items(site, entries, &it.value, if is_sidebar { "" } else { &it.key });
            }
        }
    }
}

/// A segment without a prefix such as `01-`. A date or a version keeps its numbers.
fn without_number(segment: &str) -> &str {
    let after = segment.trim_start_matches(|c: char| c.is_ascii_digit());
    let name = after.trim_start().trim_start_matches(['-', '_', '.']);
    let is_version =
        after.starts_with(['-', '_', '.']) && after[1..].starts_with(|c: char| c.is_ascii_digit());
    let is_prefix =
        after.len() < segment.len() && name.len() < after.trim_start().len() && !is_version;
    if is_prefix && !name.trim().is_empty() { name.trim_start() } else { segment }
}

impl Docusaurus {
    /// The folders and the last part of a document's id.
    fn id(&self, within: &str, fields: Option<&Node>) -> (String, String) {
        let keeps = fields.and_then(|it| it.get("parse_number_prefixes")?.bool()) == Some(false);
        let strip = |it| if self.strips_numbers && !keeps { without_number(it) } else { it };
        let folder = Vec::from_iter(path::parent(within).split('/').map(strip)).join("/");
        let own = fields.and_then(|it| it.get("id")?.text());
        (
            slashed(&folder),
            own.unwrap_or_else(|| strip(path::without_extension(path::file_name(within))))
                .to_owned(),
        )
    }

    fn locate_markdown(&self, ask: &Ask<'_>) -> Resolution {
        let rooted = |mark| ask.under(mark, &ask.site.root).or(|| ask.under(mark, &self.home));
        match ask.path {
            path if path.starts_with("./") || path.starts_with("../") => ask.beside(),
            path if path.starts_with('/') => rooted("/"),
            _ => ask.beside().or(|| rooted("")),
        }
    }

    /// Whether a React page, a category or a plugin may have an address that no document has.
    fn may_make(&self, ask: &Ask<'_>, guess: &str) -> bool {
        let Ask { db, site, .. } = *ask;
        let own = site.url_at(db, ask.page, ask.page).filter(|_| !ask.path.starts_with('/'));
        let url = follow(&own.unwrap_or_default(), ask.path).0;
        let url = url.strip_prefix(site.base.as_deref().unwrap_or_default()).unwrap_or(&url);
        let stem = place(&self.home, &format!("src/pages/{url}")).unwrap_or_default();
        let exists = |end| {
            ["js", "jsx", "ts", "tsx"]
                .iter()
                .any(|it| entry_kind(db, &format!("{stem}{end}.{it}")).is_some())
        };
        let mut routes =
            site.id.family(db).iter().filter(|it| !it.root.ends_with("src/pages") && !it.is_opaque);
        let is_among_docs = routes
            .any(|it| (it.id == site.id || !it.route.is_empty()) && url.starts_with(&it.route));
        let name = path::file_name(guess);
        exists("")
            || exists("/index")
            || (self.has_computed_routes && ask.path.starts_with('/'))
            || (self.has_plugins && !is_among_docs)
            || categories(db, Folder::at(db, &site.root))
                .iter()
                .any(|it| path::file_name(it) == name)
    }
}

/// The `slug` of each index that a `_category_` file below a folder asks for.
#[salsa::tracked(returns(deref))]
fn categories(db: &dyn Db, root: Folder) -> Vec<String> {
    let files = walk(db, root.path(db), |path, kind| {
        kind == EntryKind::Folder || path::file_name(path).starts_with("_category_.")
    });
    let slug = |file: &str| {
        Some(config::data(db, file)?.find(["link", "slug"])?.text()?.trim_matches('/').to_owned())
    };
    files.iter().filter_map(|it| slug(&it.0)).collect()
}

impl Generator for Docusaurus {
    fn name(&self) -> &'static str {
        "Docusaurus"
    }

    fn dialect(&self) -> &'static Dialect {
        &MDX
    }

    fn own_keys(&self) -> Option<&'static [&'static str]> {
        Some(&["authors", "date", "draft", "id", "last_update", "slug", "tags", "unlisted"])
    }

    fn url(&self, site: &Site, within: &str, fields: Option<&Node>) -> Option<String> {
        let (folder, name) = self.has_urls.then(|| self.id(within, fields))?;
        let stem = path::without_extension(path::file_name(within));
        let is_index = ["index", "readme", path::file_name(path::parent(within))]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(stem));
        let own = match fields.and_then(|it| it.get("slug")?.text()) {
            Some(slug) => follow(if slug.starts_with('/') { "" } else { &folder }, slug).0,
            None if is_index => folder,
            None => folder + &name,
        };
        let url = format!("{}{own}", site.route);
        Some(match self.trailing_slash {
            Some(true) => slashed(url.trim_end_matches('/')),
            Some(false) => url.trim_end_matches('/').to_owned(),
            None => url,
        })
    }

    fn builds(&self, db: &dyn Db, _: &Site, path: &str) -> bool {
        let is_draft = || fields(db, Source::at(db, path)).and_then(|it| it.get("draft")?.bool());
        path::is_markdown(path) && is_draft() != Some(true)
    }

    fn name_of(&self, within: &str, fields: Option<&Node>) -> Option<String> {
        let (folder, name) = self.id(within, fields);
        Some(folder + &name)
    }

    fn locate(&self, ask: &Ask<'_>) -> Resolution {
        let Ask { db, site, link, path, .. } = *ask;
        let by_url = || {
            ask.url(path, true)
                .unless(|it, lack| lack == Lack::Address && self.may_make(ask, &it.path))
        };
        match link.form {
            // A sidebar may list a draft, which a build leaves out.
            LinkForm::Navigation => ask.named(path, Style::Name).unless(|it, _| {
                let drafts = [".md", ".mdx"].map(|end| format!("{}{end}", it.path));
                drafts.iter().any(|it| entry_kind(db, it).is_some() && !site.builds(db, it))
            }),
            _ if path.starts_with("@site/") => ask.under("@site/", &self.home),
            LinkForm::Include => ask.beside(),
            LinkForm::Html => by_url(),
            _ if path::is_markdown(path) => ask.built(self.locate_markdown(ask)),
            LinkForm::Image if !path.starts_with('/') => ask.beside(),
            _ if is_asset(path) && !path.starts_with('/') => ask.beside().or(by_url),
            _ => by_url(),
        }
    }
}
