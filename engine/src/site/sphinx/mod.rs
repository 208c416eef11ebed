//! Sphinx with MyST, where a link names a document, a file or a label on any page.

mod syntax;

use super::config::{self, place, texts};
use super::index::{anchors_in, page_named, parts};
use super::lookup::is_asset;
use super::model::{Ask, Finder, Generator, Lack, Resolution, Site, Style, Target};
use super::script::{Script, literal};
use crate::files::{Folder, entry_kind};
use crate::page::{Dialect, LinkForm, Slugs, skeleton};
use crate::yaml::Node;
use crate::{Db, Source, glob, path};

pub(super) const FINDER: Finder = Finder { names: &["conf.py"], read };

const SUFFIXES: [&str; 3] = [".md", ".rst", ".ipynb"];
/// The extensions that tell the name of a file from a dotted name in code.
const FILE_TYPES: &str = "csv gif jpeg jpg pdf png py svg toml txt yaml yml zip";
/// The labels that Sphinx defines itself.
const OWN_LABELS: [&str; 5] = ["genindex", "modindex", "py-modindex", "search", "self"];
/// Extensions that write documents, with the setting for their folder and its default.
const MAKING: [(&str, &str, &str); 4] = [
    ("autodoc2", "autodoc2_output_dir", "apidocs"),
    ("autoapi", "autoapi_root", "autoapi"),
    ("sphinx_gallery", "gallery_dirs", "auto_examples"),
    ("apidoc", "apidoc_output_dir", "api"),
];

struct Sphinx {
    /// The folders that a build fills.
    made: Vec<String>,
    /// Whether a label may come from another project, or from the title of a section.
    has_foreign_labels: bool,
    /// Whether links are left as they are written.
    leaves_links: bool,
    /// Whether `<img>` is read as an image.
    reads_images: bool,
}

fn read(db: &dyn Db, home: Folder, file: &str) -> Option<Vec<Site>> {
    let text =
        config::text(db, file).filter(|it| it.contains("myst_parser") || it.contains("myst_nb"))?;
    let (script, root) = (Script::python(text), home.path(db));
    let made = MAKING.iter().filter(|it| text.contains(it.0)).filter_map(|(_, key, default)| {
        place(root, script.first(key).as_ref().and_then(literal).unwrap_or(default))
    });
    let generator = Sphinx {
        made: made.collect(),
        reads_images: text.contains("html_image"),
        has_foreign_labels: ["intersphinx", "autosectionlabel", "autodoc"]
            .iter()
            .any(|it| text.contains(it)),
        leaves_links: script
            .first("myst_all_links_external")
            .is_some_and(|it| it.bool() == Some(true)),
    };
    let mut site = Site::new(home, root.to_owned(), generator);
    let excluded = script.first("exclude_patterns");
    site.excluded =
        texts(excluded.as_ref()).map(|it| format!("{}/**", it.trim_end_matches('/'))).collect();
    site.slugs = script.first("myst_heading_slug_func").is_none().then_some(Slugs::GitHub);
    let top = ["root_doc", "master_doc"].iter().find_map(|it| script.first(it));
    let top = top.as_ref().and_then(literal).unwrap_or("index");
    // The pages may lie elsewhere, by an option of the build.
    let has_top =
        |suffix: &&str| entry_kind(db, &path::join(root, &format!("{top}{suffix}"))).is_some();
    site.is_opaque = !SUFFIXES.iter().any(has_top);
    if !text.contains("external_toc") {
        site.self_listed = vec![format!("{top}.md")];
    }
    Some(vec![site])
}

impl Sphinx {
    /// The document with this name, which may lack its suffix.
    fn document(ask: &Ask<'_>) -> Resolution {
        let named = SUFFIXES.iter().map(|suffix| {
            Ask { path: &format!("{}{suffix}", ask.path), ..*ask }.beside_or_rooted()
        });
        let exact = match ask.beside_or_rooted() {
            Resolution::Found(it)
                if entry_kind(ask.db, &it.path).is_some_and(|it| it.is_folder()) =>
            {
                Resolution::Missing(it, Lack::Address)
            }
            other => other,
        };
        ask.built(named.fold(exact, |first, next| first.or(|| next)))
    }

    fn label(&self, ask: &Ask<'_>, name: &str) -> Option<Resolution> {
        let named = |name: &str| page_named(ask.db, ask.site.id, name.to_lowercase());
        if let Some(page) = named(name) {
            return Some(Resolution::Found(Target::new(page.path(ask.db), Style::Fixed)));
        }
        let may_be_foreign = match name.split_once('/') {
            // Our own labels and folders start otherwise than the documents of another project.
            Some((first, _)) => {
                let folders =
                    [&ask.site.root, path::parent(ask.page)].map(|it| path::join(it, first));
                self.has_foreign_labels
                    && first.starts_with(char::is_alphabetic)
                    && named(&format!("{first}/")).is_none()
                    && folders.iter().all(|it| entry_kind(ask.db, it).is_none())
            }
            // A name from the code, such as `pkg.Class`, or one that `autosectionlabel` makes.
            None => {
                let extension = path::extension(name).trim_start_matches('.');
                name.contains(|c: char| ".:_(".contains(c) || c.is_uppercase())
                    && !FILE_TYPES.split(' ').any(|it| it == extension)
            }
        };
        (OWN_LABELS.contains(&name) || may_be_foreign).then_some(Resolution::Unknown(None))
    }

    /// Whether `{.external}` follows a link, which leaves it as it is written.
    fn is_marked_external(ask: &Ask<'_>) -> bool {
        let text = Source::at(ask.db, ask.page).text(ask.db).unwrap_or_default();
        let attributes = text.get(ask.link.span.end as usize..).and_then(|it| it.strip_prefix('{'));
        attributes
            .and_then(|it| it.split(['}', '\n']).next())
            .is_some_and(|it| it.contains(".external"))
    }
}

impl Generator for Sphinx {
    fn reads_around_links(&self) -> bool {
        true
    }

    fn name(&self) -> &'static str {
        "Sphinx"
    }

    fn dialect(&self) -> &'static Dialect {
        &syntax::DIALECT
    }

    fn own_keys(&self) -> Option<&'static [&'static str]> {
        Some(&["myst", "nosearch", "orphan", "tocdepth"])
    }

    fn url(&self, _: &Site, within: &str, _: Option<&Node>) -> Option<String> {
        Some(format!("{}.html", path::without_extension(within)))
    }

    fn builds(&self, _: &dyn Db, _: &Site, path: &str) -> bool {
        SUFFIXES.iter().any(|it| path.ends_with(it))
    }

    fn labels(&self, db: &dyn Db, site: &Site, page: Source) -> Vec<String> {
        if !path::is_markdown(page.path(db)) {
            let lines = page.text(db).unwrap_or_default().lines();
            // A notebook has each line in a string.
            let lines = lines.map(|it| it.trim().trim_matches(['"', ',']).trim_end_matches("\\n"));
            return lines.filter_map(syntax::label).map(str::to_lowercase).collect();
        }
        let files = parts(db, site.id, page).files.iter();
        let ids = files.flat_map(|&it| &skeleton(db, it, &syntax::DIALECT).ids);
        // With its slash, the first part of a label tells ours from those of another project.
        let with_start = ids.flat_map(|it| [Some(&**it), it.find('/').map(|at| &it[..=at])]);
        with_start.flatten().map(str::to_lowercase).collect()
    }

    fn locate(&self, ask: &Ask<'_>) -> Resolution {
        let Ask { link, path, .. } = *ask;
        let found = match link.form {
            LinkForm::Html
                if self.reads_images
                    && is_asset(path)
                    && !path.contains("_static")
                    && !path.contains("_images") =>
            {
                ask.beside_or_rooted()
            }
            // Where a build puts a file depends on its builder.
            LinkForm::Html => match ask.beside() {
                Resolution::Found(it) if is_asset(path) => Resolution::Found(it),
                _ => Resolution::Unknown(None),
            },
            _ if glob::has_wildcard(path) => Resolution::Unknown(None),
            LinkForm::Image | LinkForm::Include | LinkForm::Snippet => ask.beside_or_rooted(),
            LinkForm::Navigation => Sphinx::document(ask).unless(|_, _| OWN_LABELS.contains(&path)),
            LinkForm::Reference if link.text == "ref" => self
                .label(ask, path)
                .unwrap_or_else(|| {
                    Resolution::Missing(Target::new(path, Style::Fixed), Lack::Address)
                })
                .unless(|_, _| self.has_foreign_labels),
            LinkForm::Reference => Sphinx::document(ask),
            _ if self.leaves_links => Resolution::Unknown(None),
            _ => match Sphinx::document(ask) {
                missing @ Resolution::Missing(..)
                    if !SUFFIXES.iter().any(|it| path.ends_with(it)) =>
                {
                    self.label(ask, path)
                        .unwrap_or(missing)
                        .unless(|_, _| Sphinx::is_marked_external(ask))
                }
                other => other,
            },
        };
        found.unless(|target, _| self.made.iter().any(|it| path::is_under(&target.path, it)))
    }

    fn stray_fragment(&self, ask: &Ask<'_>, target: &Target, name: &str) -> Option<Resolution> {
        let has = |style| Some(anchors_in(ask.db, ask.site.id, target.file?, style).contains(name));
        if has(Slugs::Docutils)? {
            return Some(Resolution::Found(target.clone()));
        }
        let page = page_named(ask.db, ask.site.id, name.to_lowercase());
        match ask.path {
            "" => self.label(ask, name),
            _ if page == target.file => Some(Resolution::Found(target.clone())),
            _ => name.contains('.').then(|| Resolution::Unknown(Some(target.clone()))),
        }
    }
}
