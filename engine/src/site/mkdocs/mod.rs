//! MkDocs, with the plugins and extensions that change where a link leads.

mod syntax;

use super::config::{self, Entries, place, texts};
use super::index::{anchors_in, parts};
use super::lookup::slashed;
use super::model::{Ask, Finder, Generator, Lack, Resolution, Site, Target};
use crate::files::{Folder, entry_kind};
use crate::page::{Dialect, LinkForm, Slugs, skeleton};
use crate::yaml::Node;
use crate::{Db, path};

pub(super) const FINDER: Finder = Finder { names: &["mkdocs.yml", "mkdocs.yaml"], read };

/// Plugins that add pages.
const MAKING: [&str; 8] = [
    "api-autonav",
    "gen-files",
    "literate-nav",
    "mkapi",
    "mkdoxy",
    "monorepo",
    "multirepo",
    "simple",
];
/// Plugins that find a page wherever it lies.
const REDIRECTING: [&str; 6] =
    ["autolinks", "ezlinks", "i18n", "obsidian-bridge", "pub-obsidian", "roamlinks"];
const DEEPEST_INHERITANCE: usize = 8;

struct MkDocs {
    has_directory_urls: bool,
    /// Whether `/a.md` names a file below the root.
    roots_links: bool,
    /// Where snippets are looked for. Empty without that extension.
    snippet_folders: Vec<String>,
    makes_pages: bool,
    objects: Objects,
    /// The folder of Material's blog posts below the root, whose addresses follow from their dates.
    posts: Option<String>,
}

/// The anchors that a `::: name` block gets.
#[derive(PartialEq)]
enum Objects {
    None,
    /// Those of mkdocstrings, which start with the name of the package.
    Dotted,
    Any,
}

/// A configuration, and then those that it inherits from.
struct Config(Vec<(String, Node)>);

impl Config {
    fn read(db: &dyn Db, first: &str) -> Config {
        let load = |path: String| Some((path.clone(), config::data(db, &path)?));
        let parent = |(file, node): &(String, Node)| {
            load(place(path::parent(file), node.get("INHERIT")?.text()?)?)
        };
        Config(
            std::iter::successors(load(first.to_owned()), parent)
                .take(DEEPEST_INHERITANCE)
                .collect(),
        )
    }

    fn get(&self, key: &str) -> Option<&Node> {
        self.0.iter().find_map(|it| it.1.get(key))
    }

    /// For `!ENV [NAME, default]`, the default.
    fn text(&self, key: &str) -> Option<&str> {
        texts(self.get(key)).last()
    }

    /// The settings of a plugin or an extension, which is listed by its name or is a key.
    fn enabled(&self, list: &str, name: &str) -> Option<&Node> {
        let is_it = |it: &str| it.rsplit(['/', '.']).next() == Some(name);
        let mut items = self.0.iter().filter_map(|it| it.1.get(list)).flat_map(Node::one_or_many);
        items.find_map(|item| match item.text() {
            Some(text) => is_it(text).then_some(item),
            None => Some(&item.members().iter().find(|it| is_it(&it.key))?.value),
        })
    }

    fn plugin(&self, name: &str) -> Option<&Node> {
        self.enabled("plugins", name)
    }

    fn extension(&self, name: &str) -> Option<&Node> {
        self.enabled("markdown_extensions", name)
    }
}

fn read(db: &dyn Db, home: Folder, file: &str) -> Option<Vec<Site>> {
    let (config, here) = (Config::read(db, file), home.path(db));
    let root = place(here, config.text("docs_dir").unwrap_or("docs"))?;
    let blog = config.plugin("blog").map(|it| texts(it.get("blog_dir")).next().unwrap_or("blog"));
    let blog = blog.map(config::prefix);
    let snippet_folders = config.extension("snippets").into_iter().flat_map(|it| {
        // A build may be started from the top of the repository as well.
        let folders =
            texts(it.get("base_path")).chain(["."]).flat_map(|it| [place(here, it), place("", it)]);
        folders.flatten().chain([root.clone()])
    });
    let validation = config.get("validation").map(|it| it.get("links").unwrap_or(it));
    let generator = MkDocs {
        has_directory_urls: config.get("use_directory_urls").and_then(Node::bool) != Some(false),
        roots_links: texts(validation.and_then(|it| it.get("absolute_links")))
            .eq(["relative_to_docs"]),
        snippet_folders: snippet_folders.collect(),
        makes_pages: config.get("hooks").is_some()
            || MAKING.iter().any(|it| config.plugin(it).is_some()),
        objects: match (config.plugin("mkdocstrings"), config.extension("mkautodoc")) {
            (Some(_), _) => Objects::Dotted,
            (None, Some(_)) => Objects::None,
            (None, None) => Objects::Any,
        },
        posts: blog.as_ref().map(|it| format!("{it}posts/")),
    };
    let redirects = config.plugin("redirects").and_then(|it| it.get("redirect_maps"));
    let redirects =
        redirects.into_iter().flat_map(Node::members).map(|it| generator.address(&it.key));
    let made = Vec::from_iter(redirects.chain(blog.iter().map(|it| format!("{it}**"))));

    let mut site = Site::new(home, root.clone(), generator);
    site.made.extend(
        made.into_iter().chain(["assets/*s/*.min.*".to_owned(), "**/print_page".to_owned()]),
    );
    site.base = config.text("site_url").filter(|it| it.contains("//")).map(config::prefix);
    let theme = config.get("theme").and_then(|it| place(here, it.get("custom_dir")?.text()?));
    site.public = [root].into_iter().chain(theme).collect();
    site.excluded = ["**/.*/**", "templates/**"].map(String::from).into();
    site.excluded
        .extend(["exclude_docs", "draft_docs"].iter().flat_map(|it| patterns(config.text(it))));
    site.slugs = slugs(&config, config::text(db, file).unwrap_or_default());
    // A translation borrows the pages that it lacks from the site that it inherits from.
    let borrows =
        |it: &(String, Node)| path::parent(&it.0) != here && it.0.ends_with("/mkdocs.yml");
    site.is_opaque = config.0.is_empty()
        || config.0.iter().any(borrows)
        || REDIRECTING.iter().any(|it| config.plugin(it).is_some());
    if let Some((file, nav)) = config.0.iter().find_map(|it| Some((&it.0, it.1.get("nav")?))) {
        let mut entries = Entries::of(db, file);
        add_entries(&mut entries, nav, "", "");
        site.navigation.push(entries.navigation);
        site.self_listed = patterns(config.text("not_in_nav"));
        site.self_listed.extend(blog.map(|it| format!("{it}**")));
    }
    Some(vec![site])
}

/// The lines of a `.gitignore` as globs. With an exception among them, none is trusted.
fn patterns(text: Option<&str>) -> Vec<String> {
    let lines = text.into_iter().flat_map(str::lines).filter_map(|it| it.split_whitespace().next());
    let lines: Vec<_> = lines.filter(|it| !it.starts_with('#')).collect();
    let glob = |line: &&str| {
        let start = if line.trim_end_matches('/').contains('/') { "" } else { "**/" };
        format!("{start}{}/**", line.trim_matches('/'))
    };
    if lines.iter().any(|it| it.starts_with('!')) {
        Vec::new()
    } else {
        lines.iter().map(glob).collect()
    }
}

/// The function is named in a tag, so only the text has it.
fn slugs(config: &Config, text: &str) -> Option<Slugs> {
    let setting = |key| config.extension("toc")?.get(key);
    match setting("slugify") {
        _ if setting("separator").is_some_and(|it| it.text() != Some("-")) => None,
        None => Some(Slugs::Python),
        Some(_) if text.contains("toc.slugify_unicode") => Some(Slugs::PythonUnicode),
        Some(_) => text.contains("pymdownx.slugs").then_some(Slugs::Pymdownx),
    }
}

fn add_entries(entries: &mut Entries<'_>, node: &Node, label: &str, section: &str) {
    entries.add("", node, label, section);
    node.list().into_iter().flatten().for_each(|it| add_entries(entries, it, "", label));
    node.members().iter().for_each(|it| add_entries(entries, &it.value, &it.key, section));
}

impl MkDocs {
    fn address(&self, within: &str) -> String {
        match path::without_extension(within) {
            stem if matches!(path::file_name(stem), "index" | "README") => {
                slashed(path::parent(stem))
            }
            stem if self.has_directory_urls => format!("{stem}/"),
            stem => format!("{stem}.html"),
        }
    }

    fn locate_page(&self, ask: &Ask<'_>) -> Resolution {
        let (site, is_rooted) = (ask.site, ask.path.starts_with('/'));
        let is_markdown = path::is_markdown(ask.path);
        let by_file = match ask.link.form {
            LinkForm::Navigation if is_markdown && (!is_rooted || self.roots_links) => {
                ask.under(if is_rooted { "/" } else { "" }, &site.root)
            }
            // A folder, a notebook, an address or the syntax of a plugin.
            LinkForm::Navigation => return Resolution::Unknown(None),
            LinkForm::Html => return ask.url(ask.path, false),
            _ if is_rooted && !self.roots_links => return ask.url(ask.path, false),
            _ => ask.beside_or_rooted(),
        };
        match ask.built(by_file) {
            Resolution::Found(it)
                if entry_kind(ask.db, &it.path).is_some_and(|it| it.is_folder()) =>
            {
                ask.url(ask.path, false)
            }
            Resolution::Found(it) if site.within(&it.path).is_none() => {
                Resolution::Missing(it, Lack::Unbuilt).or(|| ask.url(ask.path, false))
            }
            Resolution::Missing(..) if !is_markdown && !super::lookup::is_asset(ask.path) => {
                ask.url(ask.path, false)
            }
            missing @ Resolution::Missing(..) if !is_markdown => {
                missing.or(|| ask.url(ask.path, false))
            }
            other => other,
        }
    }
}

impl Generator for MkDocs {
    fn name(&self) -> &'static str {
        "MkDocs"
    }

    fn dialect(&self) -> &'static Dialect {
        &syntax::DIALECT
    }

    fn own_keys(&self) -> Option<&'static [&'static str]> {
        Some(&["date", "draft", "hide", "icon", "slug", "status", "subtitle", "tags", "template"])
    }

    fn url(&self, _: &Site, within: &str, _: Option<&Node>) -> Option<String> {
        self.posts.as_ref().is_none_or(|it| !within.starts_with(it)).then(|| self.address(within))
    }

    fn builds(&self, db: &dyn Db, _: &Site, path: &str) -> bool {
        let has_index = || entry_kind(db, &path::join(path::parent(path), "index.md")).is_some();
        path::is_markdown(path) && !(path::file_name(path) == "README.md" && has_index())
    }

    fn locate(&self, ask: &Ask<'_>) -> Resolution {
        if ask.link.is_include() {
            let tries = self.snippet_folders.iter().map(|it| ask.under("", it));
            return tries
                .reduce(|first, next| first.or(|| next))
                .unwrap_or(Resolution::Unknown(None));
        }
        let Ask { db, site, link, .. } = *ask;
        // What a plugin makes has a folder of its own, is the home page, or is in the navigation.
        let may_be_made = |path: &str| {
            let mut listed = site.navigation.iter().flat_map(|it| &it.links);
            link.form == LinkForm::Navigation
                || entry_kind(db, path::parent(path)).is_none()
                || site.within(path).is_some_and(|within| {
                    within == "index.md" || listed.any(|it| it.destination.starts_with(within))
                })
        };
        self.locate_page(ask).unless(|target, _| self.makes_pages && may_be_made(&target.path))
    }

    fn stray_fragment(&self, ask: &Ask<'_>, target: &Target, name: &str) -> Option<Resolution> {
        let (Ask { db, site, .. }, file) = (*ask, target.file?);
        // Its slugs keep capitals or not, by a setting.
        if site.slugs == Some(Slugs::Pymdownx)
            && anchors_in(db, site.id, file, Slugs::Pymdownx).contains(&name.to_lowercase())
        {
            return Some(Resolution::Found(target.clone()));
        }
        let files = parts(db, site.id, file).files.iter();
        let mut objects = files.flat_map(|&it| &skeleton(db, it, &syntax::DIALECT).objects);
        let may_make = |object: &String| match self.objects {
            Objects::Dotted if !object.starts_with("mkdocs-") => {
                name.contains('.') || name.starts_with(object.split('.').next().unwrap_or_default())
            }
            _ => self.objects != Objects::None,
        };
        objects.any(may_make).then(|| Resolution::Unknown(Some(target.clone())))
    }
}
