//! mdBook, which builds the chapters that `SUMMARY.md` lists.

use pulldown_cmark::Options;
use rustc_hash::FxHashSet;

use super::config::{self, place, prefix};
use super::lookup::{as_html, slashed};
use super::model::{Ask, Finder, Generator, Navigation, Resolution, Site, Target};
use crate::files::Folder;
use crate::page::{Dialect, Link, LinkForm, Scan, Slugs, links};
use crate::yaml::Node;
use crate::{Db, Source, path};

pub(super) const FINDER: Finder = Finder { names: &["book.toml"], read };

static DIALECT: Dialect = Dialect {
    name: "mdbook",
    options: Options::ENABLE_SMART_PUNCTUATION.union(Options::ENABLE_DEFINITION_LIST),
    own_schemes: &[],
    prepare,
};

struct MdBook {
    /// `None` if a preprocessor writes the summary.
    chapters: Option<FxHashSet<String>>,
    /// It is also the top `index.html`.
    first: Option<String>,
    has_preprocessors: bool,
}

fn read(db: &dyn Db, home: Folder, file: &str) -> Option<Vec<Site>> {
    let config = config::data(db, file).unwrap_or_else(Node::empty_map);
    let root =
        place(home.path(db), config.find(["book", "src"]).and_then(Node::text).unwrap_or("src"))?;
    let summary = path::join(&root, "SUMMARY.md");
    let navigation = config::text(db, &summary).map(|_| {
        let file = Source::at(db, &summary);
        let mut links =
            Vec::from_iter(links(db, file).iter().filter(|it| !it.destination.is_empty()).cloned());
        links.iter_mut().for_each(|it| it.form = LinkForm::Navigation);
        Navigation { file, sections: vec![String::new(); links.len()], links }
    });
    let chapter = |it: &Link| place(&root, &it.decoded_path());
    let generator = MdBook {
        chapters: navigation.as_ref().map(|it| it.links.iter().filter_map(chapter).collect()),
        first: navigation.as_ref().and_then(|it| chapter(it.links.first()?)),
        has_preprocessors: config.get("preprocessor").is_some(),
    };
    let mut site = Site::new(home, root.clone(), generator);
    let html = |key| config.find(["output", "html", key]);
    site.base = html("site-url").and_then(Node::text).map(prefix);
    let redirects = html("redirect").into_iter().flat_map(Node::members).map(|it| it.key.as_str());
    site.made
        .extend(redirects.chain(["print.html"]).map(|it| it.trim_start_matches('/').to_owned()));
    site.slugs = Some(Slugs::Words);
    site.public = vec![root];
    if navigation.is_some() {
        site.self_listed = vec!["SUMMARY.md".to_owned()];
    }
    site.navigation.extend(navigation);
    Some(vec![site])
}

/// Its helpers run before anything is parsed, so they work in code too.
fn prepare(scan: &mut Scan<'_>) {
    let (lines, prose) = (scan.lines(), scan.prose());
    for line in lines.iter().map(|it| it.text) {
        let is_prose = || prose.binary_search_by_key(&line.as_ptr(), |it| it.text.as_ptr()).is_ok();
        let mut rest = line;
        while let Some((before, after)) = rest.split_once("{{") {
            let Some((helper, after)) = after.split_once("}}") else { break };
            rest = after;
            let Some(helper) = helper.trim().strip_prefix('#').filter(|_| !before.ends_with('\\'))
            else {
                continue;
            };
            let mut words = helper.split_whitespace();
            let form = match words.next() {
                Some("include") if is_prose() => LinkForm::Include,
                Some("include" | "rustdoc_include" | "playground") => LinkForm::Snippet,
                other => {
                    scan.is_open |= other != Some("title");
                    continue;
                }
            };
            let Some(named) = words.next() else { continue };
            let (file, part) = named.split_once(':').unwrap_or((named, ""));
            scan.link(form, file, if part.starts_with(char::is_alphabetic) { part } else { "" });
        }
    }
    scan.read_attribute_lists();
}

impl Generator for MdBook {
    fn name(&self) -> &'static str {
        "mdBook"
    }

    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn own_keys(&self) -> Option<&'static [&'static str]> {
        None
    }

    fn url(&self, _: &Site, within: &str, _: Option<&Node>) -> Option<String> {
        let stem = path::without_extension(within);
        let is_index = path::file_name(stem).eq_ignore_ascii_case("readme")
            || path::file_name(stem) == "index";
        Some(if is_index { slashed(path::parent(stem)) } else { format!("{stem}.html") })
    }

    fn builds(&self, _: &dyn Db, _: &Site, path: &str) -> bool {
        path::is_markdown(path) && self.chapters.as_ref().is_none_or(|it| it.contains(path))
    }

    fn aliases(&self, url: &str, _: Option<&Node>) -> Vec<String> {
        let is_first =
            self.first.as_ref().is_some_and(|it| as_html(it).ends_with(url) || url.ends_with('/'));
        Vec::from_iter(is_first.then(String::new))
    }

    fn locate(&self, ask: &Ask<'_>) -> Resolution {
        match ask.link.form {
            LinkForm::Include | LinkForm::Snippet | LinkForm::Navigation => ask.beside(),
            _ => ask.url(&as_html(ask.path), false),
        }
    }

    /// Preprocessors give anchors to their boxes and listings.
    fn stray_fragment(&self, _: &Ask<'_>, target: &Target, name: &str) -> Option<Resolution> {
        let is_made =
            ["admonition", "listing-", "figure-", "r-"].iter().any(|it| name.starts_with(it));
        (self.has_preprocessors && is_made).then(|| Resolution::Unknown(Some(target.clone())))
    }

    fn rewrites_md(&self) -> bool {
        true
    }
}
