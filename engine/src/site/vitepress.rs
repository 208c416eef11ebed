//! VitePress.

use pulldown_cmark::Options;

use super::config::{self, Entries, place, prefix};
use super::index::anchors_in;
use super::lookup::{as_html, is_asset, slashed};
use super::model::{Ask, Finder, Generator, Resolution, Site, Target};
use super::script::{Script, literal};
use crate::files::Folder;
use crate::page::{Dialect, LinkForm, Scan, Slugs};
use crate::yaml::Node;
use crate::{Db, path};

pub(super) const FINDER: Finder = Finder { names: &[".vitepress"], read };

static DIALECT: Dialect =
    Dialect { name: "vitepress", options: Options::empty(), own_schemes: &[], prepare };

struct VitePress {
    /// Patterns for paths below the root, and the paths that they get.
    rewrites: Vec<(String, String)>,
}

fn read(db: &dyn Db, home: Folder, folder: &str) -> Option<Vec<Site>> {
    let scripts_in = |folder: &str, wanted: fn(&str) -> bool| {
        let is_script =
            |it: &&str| [".js", ".ts", ".mjs", ".mts"].iter().any(|end| it.ends_with(end));
        let names = Folder::at(db, folder).entries(db).map(|it| it.0).filter(is_script);
        let files =
            names.filter(|it| wanted(path::without_extension(it))).map(|it| path::join(folder, it));
        Vec::from_iter(
            files.filter_map(|it| Some((Script::javascript(config::text(db, &it)?), it))),
        )
    };
    let mut scripts = scripts_in(folder, |it| it == "config" || it == "shared");
    scripts.extend(scripts_in(&path::join(folder, "config"), |_| true));
    let setting = |key| scripts.iter().find_map(|it| it.0.first(key));
    let source = setting("srcDir");
    let root = place(home.path(db), source.as_ref().and_then(literal).unwrap_or("."))?;
    let rewrites = setting("rewrites");
    let pairs = rewrites
        .iter()
        .flat_map(Node::members)
        .map(|it| Some((it.key.clone(), literal(&it.value)?.to_owned())));
    let is_plain = |it: &(String, String)| !it.0.replace("(.*)", "").contains(['(', '{', '?']);
    let pairs: Option<Vec<_>> = pairs.map(|it| it.filter(is_plain)).collect();
    let is_opaque = pairs.is_none() || rewrites.is_some_and(|it| it.map().is_none());

    let mut site = Site::new(home, root.clone(), VitePress { rewrites: pairs.unwrap_or_default() });
    site.is_opaque = is_opaque || source.is_some_and(|it| literal(&it).is_none());
    // A sidebar has a `base` too.
    let base = scripts.iter().find_map(|it| it.0.exported().get("base").cloned());
    site.base = base.map_or(Some(String::new()), |it| literal(&it).map(prefix));
    site.public = vec![path::join(&root, "public")];
    site.excluded = config::texts(setting("srcExclude").as_ref())
        .map(|it| it.trim_start_matches("./").to_owned())
        .collect();
    site.excluded.extend(["**/.*/**", "public/**"].map(String::from));
    site.slugs = setting("slugify").is_none().then_some(Slugs::VitePress);

    // From version 2, a folder of pages may have a configuration of its own.
    let languages =
        Folder::at(db, &root).entries(db).filter(|it| it.1.is_folder() && !it.0.starts_with('.'));
    let folders = languages.map(|it| path::join(&root, it.0)).chain([root.clone()]);
    scripts.extend(folders.flat_map(|it| scripts_in(&it, |stem| stem == "config")));
    let (mut is_whole, mut has_sidebar) = (true, false);
    for (script, file) in &scripts {
        let mut entries = Entries::of(db, file);
        for theme in script.all("themeConfig") {
            has_sidebar |= theme.get("sidebar").is_some();
            for menu in ["nav", "sidebar"].iter().filter_map(|it| theme.get(it)) {
                is_whole &= add_items(&mut entries, menu, "", "");
            }
        }
        site.navigation.extend(Some(entries.navigation).filter(|it| !it.links.is_empty()));
    }
    if is_whole && has_sidebar {
        site.self_listed =
            ["**/index.md", "**/404.md", "**/*[*/**", "**/README.md"].map(String::from).into();
    }
    Some(vec![site])
}

/// Returns whether all of them could be read.
fn add_items(entries: &mut Entries<'_>, node: &Node, base: &str, section: &str) -> bool {
    let Some(base) = node.get("base").map_or(Some(base), literal) else { return false };
    let label = node.get("text").and_then(literal).unwrap_or_default();
    let link = node.get("link");
    if let Some((link, text)) = link.and_then(|it| Some((it, literal(it)?))) {
        let base = if text.starts_with('/') { base.trim_end_matches('/') } else { base };
        entries.add(base, link, label, section);
    }
    let is_item = ["text", "link", "items", "component"].iter().any(|it| node.get(it).is_some());
    let children: Vec<_> = match is_item {
        true => node.get("items").into_iter().collect(),
        false => node
            .list()
            .into_iter()
            .flatten()
            .chain(node.members().iter().map(|it| &it.value))
            .collect(),
    };
    let section = if is_item { label } else { section };
    let unread = children.into_iter().filter(|it| !add_items(entries, it, base, section)).count();
    unread == 0 && node.scalar().is_none() && link.is_none_or(|it| literal(it).is_some())
}

/// The path that a rewrite gives. `:name` takes a segment, and `:name*` the rest.
fn rewritten(pattern: &str, replacement: &str, within: &str) -> Option<String> {
    let (mut rest, mut result) = (within, replacement.replace("(.*)", "*"));
    for segment in pattern.replace("(.*)", "*").split('/') {
        let takes_all = segment.ends_with(['*', '+']);
        let (taken, after) = rest.split_once('/').filter(|_| !takes_all).unwrap_or((rest, ""));
        rest = after;
        match segment.strip_prefix(':') {
            _ if taken.is_empty() => return None,
            None if segment != taken => return None,
            None => {}
            Some(name) => {
                let end =
                    name.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(name.len());
                let (name, value) = (
                    &segment[..=end],
                    if takes_all { taken } else { taken.strip_suffix(&name[end..])? },
                );
                result = ["*", "+", ""]
                    .iter()
                    .fold(result, |it, end| it.replace(&format!("{name}{end}"), value));
            }
        }
    }
    rest.is_empty().then_some(result)
}

fn prepare(scan: &mut Scan<'_>) {
    for line in scan.prose() {
        if let Some(rest) = line.text.strip_prefix("<<< ") {
            let named = rest.split(['{', '[']).next().unwrap_or_default().trim();
            add_include(scan, LinkForm::Snippet, named);
        } else if line.text.starts_with(":::") {
            // Else the first line inside could not be a definition.
            scan.hide(line.text);
        }
        let is_component =
            line.text.strip_prefix('<').is_some_and(|it| it.starts_with(char::is_uppercase));
        scan.is_open |=
            (is_component && line.text.ends_with("/>")) || line.text.contains(" v-for=");
    }
    for (_, comment) in scan.enclosed("<!--", "-->") {
        if let Some(rest) = comment.trim_start().strip_prefix("@include:") {
            add_include(scan, LinkForm::Include, rest.split('{').next().unwrap_or_default().trim());
        }
    }
    scan.read_attribute_lists();
}

fn add_include(scan: &mut Scan<'_>, form: LinkForm, named: &str) {
    let (file, region) = named.split_once('#').unwrap_or((named, ""));
    scan.link(form, file, region);
}

impl Generator for VitePress {
    fn name(&self) -> &'static str {
        "VitePress"
    }

    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn own_keys(&self) -> Option<&'static [&'static str]> {
        Some(&["head", "lastUpdated", "layout", "next", "outline", "prev"])
    }

    fn url(&self, _: &Site, within: &str, _: Option<&Node>) -> Option<String> {
        let moved = self.rewrites.iter().find_map(|(from, to)| rewritten(from, to, within));
        Some(match moved.as_deref().unwrap_or(within) {
            path if path::file_name(path) == "index.md" => slashed(path::parent(path)),
            path => as_html(path),
        })
    }

    /// A page such as `[name].md` is made once for each value.
    fn aliases(&self, url: &str, _: Option<&Node>) -> Vec<String> {
        let ends = url.find('[').zip(url.rfind(']'));
        Vec::from_iter(ends.map(|(start, _)| format!("{}**", slashed(path::parent(&url[..start])))))
    }

    fn locate(&self, ask: &Ask<'_>) -> Resolution {
        let Ask { site, link, path, .. } = *ask;
        match link.form {
            _ if path.starts_with('@') && link.is_include() => {
                ask.under(if path.starts_with("@/") { "@/" } else { "@" }, &site.root)
            }
            _ if link.is_include() => ask.beside(),
            // An alias of the bundler.
            _ if path.starts_with(['@', '~']) => Resolution::Unknown(None),
            LinkForm::Navigation => {
                ask.url(&as_html(&format!("/{}", path.trim_start_matches('/'))), true)
            }
            _ if is_asset(path) && path.starts_with('/') => {
                ask.url(path, true).or(|| ask.beside_or_rooted())
            }
            _ if is_asset(path) => ask.beside().or(|| ask.url(path, true)),
            _ => ask.url(&as_html(path), true),
        }
    }

    /// Version 2 makes a slug of the fragment.
    fn stray_fragment(&self, ask: &Ask<'_>, target: &Target, name: &str) -> Option<Resolution> {
        let anchors = anchors_in(ask.db, ask.site.id, target.file?, Slugs::VitePress);
        anchors.contains(&Slugs::VitePress.of(name)).then(|| Resolution::Found(target.clone()))
    }

    fn rewrites_md(&self) -> bool {
        true
    }
}
