//! Hugo. Each folder of content, for a language or by a mount, is a site.

mod syntax;

use super::config::{self, place, prefix, texts};
use super::index::page_named;
use super::lookup::{follow, is_asset, slashed};
use super::model::{Ask, Finder, Generator, Lack, Resolution, Site, Style, Target};
use crate::files::{Folder, entry_kind, is_missing, is_unavailable};
use crate::page::{Dialect, LinkForm, Slugs, fields};
use crate::yaml::{Member, Node, Value};
use crate::{Db, Source, Span, path};

pub(super) const FINDER: Finder = Finder {
    names: &[
        "hugo.toml",
        "hugo.yaml",
        "hugo.yml",
        "hugo.json",
        "config.toml",
        "config.yaml",
        "config.yml",
        "config",
    ],
    read,
};

#[derive(Clone)]
struct Hugo {
    /// The codes that may stand before `.md`, each with the start of its addresses.
    languages: Vec<(String, String)>,
    has_ugly_urls: bool,
    keeps_case: bool,
    /// The sections whose addresses follow a pattern.
    permalinks: Vec<String>,
    /// Whether a hook may look a link up as `ref` does.
    has_hook: bool,
    /// Whether a theme lies outside the repository.
    has_unread_theme: bool,
}

/// Hugo's keys may be in any letter case.
fn get<'a>(node: &'a Node, keys: &[&str]) -> Option<&'a Node> {
    keys.iter().try_fold(node, |node, key| {
        Some(&node.members().iter().find(|it| it.key.eq_ignore_ascii_case(key))?.value)
    })
}

/// The main file, and those in `config/_default/`, each of which holds the key that it is named for.
fn configuration(db: &dyn Db, here: &str, file: &str) -> Node {
    let mut members = config::data(db, file).map(|it| it.members().to_vec()).unwrap_or_default();
    let folder = path::join(here, "config/_default");
    let names =
        entry_kind(db, &folder).into_iter().flat_map(|_| Folder::at(db, &folder).entries(db));
    for (name, value) in
        names.filter_map(|it| Some((it.0, config::data(db, &path::join(&folder, it.0))?)))
    {
        match path::without_extension(name) {
            "hugo" | "config" => members.extend_from_slice(value.members()),
            key => members.push(Member { key: key.to_owned(), key_span: Span::WHOLE_FILE, value }),
        }
    }
    Node { value: Value::Map(members), span: Span::WHOLE_FILE }
}

fn read(db: &dyn Db, home: Folder, file: &str) -> Option<Vec<Site>> {
    let (here, has) = (home.path(db), |name| home.kind_of(db, name).is_some());
    // Many programs have a `config`, so it is not read without some sign of Hugo.
    let is_named = path::file_name(file).starts_with("hugo.");
    if !is_named && !["content", "archetypes", "layouts"].into_iter().any(has) {
        return None;
    }
    let config = configuration(db, here, file);
    let text = |keys: &[&str]| get(&config, keys).and_then(Node::text);
    let is_on = |key| get(&config, &[key]).and_then(Node::bool) == Some(true);
    let list = |keys: &[&str]| get(&config, keys).map_or(&[][..], Node::one_or_many);
    if !is_named && text(&["baseURL"]).is_none() && !has("archetypes") {
        return None;
    }

    let languages = get(&config, &["languages"]).map_or(&[][..], Node::members);
    let default = text(&["defaultContentLanguage"]).unwrap_or("en");
    let route = |code: &str| match code == default && !is_on("defaultContentLanguageInSubdir") {
        true => String::new(),
        false => prefix(&code.to_lowercase()),
    };
    let imports = list(&["module", "imports"]);
    let themes = texts(get(&config, &["theme"]))
        .chain(imports.iter().filter_map(|it| get(it, &["path"])?.text()));
    let themes: Vec<_> = themes.filter_map(|it| place(here, &format!("themes/{it}"))).collect();
    let is_unread = |it: &String| is_missing(db, it) || is_unavailable(db, it);
    let layers =
        || [here].into_iter().chain(themes.iter().filter(|it| !is_unread(it)).map(String::as_str));
    let has_hook = |layer| {
        let hooks = ["layouts/_markup", "layouts/_default/_markup"]
            .map(|it| format!("{it}/render-link.html"));
        hooks.iter().any(|it| entry_kind(db, &path::join(layer, it)).is_some())
    };
    let patterns = get(&config, &["permalinks"]).map_or(&[][..], Node::members);
    let patterns =
        patterns.iter().flat_map(|it| it.value.map().unwrap_or(std::slice::from_ref(it)));
    let generator = Hugo {
        languages: languages.iter().map(|it| (it.key.to_lowercase(), route(&it.key))).collect(),
        has_ugly_urls: is_on("uglyURLs"),
        keeps_case: is_on("disablePathToLower"),
        permalinks: patterns.clone().map(|it| prefix(&it.key)).collect(),
        has_hook: languages.len() > 1
            || get(&config, &["markup", "goldmark", "renderHooks", "link"]).is_some()
            || layers().any(has_hook)
            || themes.iter().any(is_unread),
        has_unread_theme: themes.iter().any(is_unread),
    };

    let mounts = |kind: &'static str| {
        list(&["module", "mounts"]).iter().filter_map(move |it| {
            let [source, target, language] =
                ["source", "target", "lang"].map(|key| get(it, &[key]).and_then(Node::text));
            Some((
                source?,
                route(language.unwrap_or(default)) + &prefix(target?.strip_prefix(kind)?),
            ))
        })
    };
    let of_languages = languages
        .iter()
        .filter_map(|it| Some((get(&it.value, &["contentDir"])?.text()?, route(&it.key))));
    let mut contents: Vec<_> = of_languages.chain(mounts("content")).collect();
    contents.push((text(&["contentDir"]).unwrap_or("content"), route(default)));
    let statics = texts(get(&config, &["staticDir"])).chain(mounts("static").map(|it| it.0));
    let mut public = Vec::from_iter(statics.filter_map(|it| place(here, it)));
    public.extend(layers().flat_map(|layer| ["static", "assets"].map(|it| path::join(layer, it))));
    let taxonomies = get(&config, &["taxonomies"]).map_or(&[][..], Node::members);
    let lists = taxonomies.iter().filter_map(|it| it.value.text()).chain(["tags", "categories"]);
    let fixed_parts =
        patterns.filter_map(|it| Some(path::parent(it.value.text()?.split(':').next()?)));
    let made = Vec::from_iter(
        lists
            .map(|it| format!("**/{it}/**"))
            .chain(fixed_parts.map(|it| format!("**/{}**", prefix(it)))),
    );
    let id_type = ["autoIDType", "autoHeadingIDType"]
        .iter()
        .find_map(|it| text(&["markup", "goldmark", "parser", it]));

    let site = |(content, route): (&str, String)| {
        let mut site = Site::new(home, place(here, content)?, generator.clone());
        site.base = if is_on("canonifyURLs") || is_on("relativeURLs") {
            None
        } else {
            Some(prefix(text(&["baseURL"]).unwrap_or_default()))
        };
        site.route = route;
        site.public = public.iter().cloned().chain([site.root.clone()]).collect();
        site.made.extend(made.iter().cloned());
        site.slugs = matches!(id_type, None | Some("github")).then_some(Slugs::Words);
        site.is_opaque = imports
            .iter()
            .flat_map(|it| get(it, &["mounts"]))
            .flat_map(Node::one_or_many)
            .any(|it| texts(get(it, &["target"])).any(|it| it.starts_with("content")));
        Some(site)
    };
    Some(contents.into_iter().filter_map(site).collect())
}

impl Hugo {
    /// A path without its extension and language, or else the folder that it is the page of. With
    /// it comes the start of its language's addresses.
    fn logical<'a>(&self, within: &'a str) -> (&'a str, Option<&str>) {
        let is_content = path::is_markdown(within) || within.ends_with(".html");
        let stem =
            if is_content { path::without_extension(within) } else { within.trim_end_matches('/') };
        let code = path::extension(stem).trim_start_matches('.');
        let language =
            self.languages.iter().find(|it| it.0.eq_ignore_ascii_case(code)).map(|it| &*it.1);
        let stem = if language.is_some() { path::without_extension(stem) } else { stem };
        (
            if matches!(path::file_name(stem), "index" | "_index") {
                path::parent(stem)
            } else {
                stem
            },
            language,
        )
    }

    fn key(&self, within: &str) -> String {
        format!("/{}", self.logical(within).0.to_lowercase().replace(' ', "-"))
    }

    /// As `ref` does: from the page's folder, from the root, and then by the name alone.
    fn refer(&self, ask: &Ask<'_>) -> Resolution {
        let Ask { db, site, path, .. } = *ask;
        let own = site.within(ask.page).unwrap_or_default();
        let at = |from: &str, style| ask.named(&self.key(&follow(from, path).0), style);
        let found = match path.starts_with('/') {
            true => at("", Style::rooted("/", &site.root)),
            false => at(own, Style::Relative)
                .or(|| at("", Style::rooted("", &site.root)))
                // The page of a bundle counts from beside its folder too.
                .or(|| at(self.logical(own).0, Style::Fixed))
                .or(|| ask.named(&self.key(path)[1..], Style::Name)),
        };
        // A section needs no page of its own, and a folder may be mounted from elsewhere.
        found.unless(|it, _| {
            let mounted = |other: &Site| {
                let within = follow("", path).0;
                let inner = within.strip_prefix(&other.route).filter(|_| !other.route.is_empty());
                inner.is_some_and(|it| page_named(db, other.id, self.key(it)).is_some())
            };
            entry_kind(db, &it.path).is_some() || site.id.family(db).iter().any(mounted)
        })
    }

    /// Whether a list, an adapter or a theme may give what no page or file does.
    fn may_make(&self, ask: &Ask<'_>, guess: &str) -> bool {
        let Ask { db, site, .. } = *ask;
        let within = site.within(guess).unwrap_or_default();
        let first = within.split('/').next().unwrap_or_default();
        let is_ours = site.public.iter().any(|it| entry_kind(db, &path::join(it, first)).is_some());
        let is_section = within == first && entry_kind(db, guess).is_some_and(|it| it.is_folder());
        within.is_empty()
            || is_section
            || (self.has_unread_theme && is_asset(ask.path) && !is_ours)
            || path::ancestors(guess)
                .any(|it| entry_kind(db, &path::join(it, "_content.gotmpl")).is_some())
    }
}

impl Generator for Hugo {
    fn name(&self) -> &'static str {
        "Hugo"
    }

    fn dialect(&self) -> &'static Dialect {
        &syntax::DIALECT
    }

    fn own_keys(&self) -> Option<&'static [&'static str]> {
        Some(&[
            "aliases", "date", "draft", "kind", "lang", "lastmod", "layout", "path", "slug",
            "summary", "type", "url", "weight",
        ])
    }

    fn url(&self, site: &Site, within: &str, fields: Option<&Node>) -> Option<String> {
        let field = |key| get(fields?, &[key])?.text().filter(|it| !it.is_empty());
        let (logical, language) = self.logical(within);
        let route = language.unwrap_or(&site.route);
        if let Some(url) = field("url") {
            let own = follow("", url).0;
            let own = if path::without_extension(&own) == own {
                slashed(own.trim_end_matches('/'))
            } else {
                own
            };
            return Some(format!("{}{own}", if url.starts_with('/') { "" } else { route }));
        }
        let is_section = path::file_name(within).starts_with("_index.");
        if !is_section && self.permalinks.iter().any(|it| logical.starts_with(it)) {
            return None;
        }
        let own = match field("slug").filter(|_| !is_section) {
            Some(slug) => path::join(path::parent(logical), slug.trim_matches('/')),
            None => logical.to_owned(),
        };
        let is_kept = |c: &char| c.is_alphanumeric() || !c.is_ascii() || "./_-+~@# ".contains(*c);
        let own = own.chars().filter(is_kept).collect::<String>().replace(' ', "-");
        let own = if self.keeps_case { own } else { own.to_lowercase() };
        let own = if self.has_ugly_urls && !is_section { own + ".html" } else { slashed(&own) };
        Some(format!("{route}{own}"))
    }

    fn builds(&self, db: &dyn Db, site: &Site, path: &str) -> bool {
        if !path::is_markdown(path) {
            return [".html", ".adoc", ".org", ".rst"].iter().any(|it| path.ends_with(it));
        }
        let is_draft = fields(db, Source::at(db, path)).and_then(|it| get(it, &["draft"])?.bool());
        // The other files of a leaf bundle are its resources.
        let mut folders =
            path::ancestors(path::parent(path)).take_while(|it| it.len() > site.root.len());
        let is_resource = !path::file_name(path).starts_with("index.")
            && folders.any(|it| entry_kind(db, &path::join(it, "index.md")).is_some());
        is_draft != Some(true) && !is_resource
    }

    fn name_of(&self, within: &str, _: Option<&Node>) -> Option<String> {
        Some(path::file_name(&self.key(within)).to_owned())
    }

    fn labels(&self, db: &dyn Db, site: &Site, page: Source) -> Vec<String> {
        Vec::from_iter(site.within(page.path(db)).map(|it| self.key(it)))
    }

    fn aliases(&self, url: &str, fields: Option<&Node>) -> Vec<String> {
        let from =
            |alias: &str| if alias.starts_with('/') { "" } else { url.trim_end_matches('/') };
        texts(fields.and_then(|it| get(it, &["aliases"])))
            .map(|it| follow(from(it), it).0)
            .collect()
    }

    fn locate(&self, ask: &Ask<'_>) -> Resolution {
        let Ask { link, page, path, .. } = *ask;
        if link.form == LinkForm::Reference {
            return self.refer(ask);
        }
        let is_hooked = self.has_hook && link.form != LinkForm::Html;
        let is_bundle = self.logical(path::file_name(page)).0.is_empty();
        let by_url = ask
            .url(path, false)
            .unless(|it, lack| lack == Lack::Address && self.may_make(ask, &it.path));
        let by_hook = || match is_asset(path) {
            true => ask.beside_or_rooted(),
            false => self.refer(ask),
        };
        match by_url {
            _ if !(is_hooked || (is_bundle && is_asset(path))) => by_url,
            Resolution::Unknown(None) => {
                Some(by_hook()).filter(|it| !it.is_missing()).unwrap_or(by_url)
            }
            _ => by_url.or(by_hook),
        }
    }

    /// The pages of two languages share a name, and a heading may have none.
    fn stray_fragment(&self, ask: &Ask<'_>, target: &Target, name: &str) -> Option<Resolution> {
        let language = |it| self.logical(path::file_name(it)).1;
        let is_translated = language(ask.page) != language(&target.path);
        (is_translated || name == "heading").then(|| Resolution::Unknown(Some(target.clone())))
    }
}
