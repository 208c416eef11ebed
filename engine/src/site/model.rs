//! What a generator has to say, and what a link can turn out to be.

use crate::files::Folder;
use crate::page::{Dialect, Link, Slugs, fields};
use crate::yaml::Node;
use crate::{Db, Source, glob, path};

/// The rules of one generator, with the settings of one site.
pub(super) trait Generator: Send + Sync {
    fn name(&self) -> &'static str;

    fn dialect(&self) -> &'static Dialect;

    /// Whether the text beside a link can change where it leads.
    fn reads_around_links(&self) -> bool {
        false
    }

    /// The keys of front matter that it acts on. `None` if it takes no front matter.
    fn own_keys(&self) -> Option<&'static [&'static str]>;

    /// The address of a page from the site's base, given its path below the root. That of a folder
    /// ends in `/`. `None` if only a build can tell.
    fn url(&self, site: &Site, within: &str, fields: Option<&Node>) -> Option<String>;

    /// Follows the path of a link, which is not empty.
    fn locate(&self, ask: &Ask<'_>) -> Resolution;

    /// Whether a file below the root becomes a page, unless a pattern excludes it.
    fn builds(&self, _db: &dyn Db, _site: &Site, path: &str) -> bool {
        path::is_markdown(path)
    }

    /// What stands for a page in place of its path, such as the id of a Docusaurus document.
    fn name_of(&self, _within: &str, _fields: Option<&Node>) -> Option<String> {
        None
    }

    /// The other names by which a link may ask for a page.
    fn labels(&self, _db: &dyn Db, _site: &Site, _page: Source) -> Vec<String> {
        Vec::new()
    }

    /// Patterns for the other addresses that a build makes of a page.
    fn aliases(&self, _url: &str, _fields: Option<&Node>) -> Vec<String> {
        Vec::new()
    }

    /// A last word on a fragment that names no anchor of its page.
    fn stray_fragment(&self, _ask: &Ask<'_>, _target: &Target, _name: &str) -> Option<Resolution> {
        None
    }

    /// Whether a link to the address of a page may end in `.md`.
    fn rewrites_md(&self) -> bool {
        false
    }
}

/// How the sites of one generator are found.
pub(super) struct Finder {
    /// The names that its configuration may have, the preferred one first.
    pub(super) names: &'static [&'static str],
    /// Takes the folder of a configuration and its path. `None` if it is something else.
    pub(super) read: fn(&dyn Db, Folder, &str) -> Option<Vec<Site>>,
}

impl Finder {
    pub(super) fn configuration(&self, db: &dyn Db, home: Folder) -> Option<String> {
        let name = self.names.iter().find(|it| home.kind_of(db, it).is_some())?;
        Some(path::join(home.path(db), name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SiteId {
    /// The folder of its configuration.
    pub(super) home: Folder,
    pub(super) index: usize,
}

/// One folder of pages, and how it is built.
pub struct Site {
    pub(super) id: SiteId,
    pub(super) generator: Box<dyn Generator>,
    pub root: String,
    /// The path of the site on its host, if that is known: empty, or with a final slash.
    pub(super) base: Option<String>,
    /// The address of the root from the base, spelled likewise.
    pub(super) route: String,
    /// The folders whose other files are served from the base as they are.
    pub(super) public: Vec<String>,
    /// Patterns for the files below the root that are not built.
    pub(super) excluded: Vec<String>,
    /// Patterns for the addresses that a build may make of no page.
    pub(super) made: Vec<String>,
    /// `None` if code makes them.
    pub(super) slugs: Option<Slugs>,
    pub(super) navigation: Vec<Navigation>,
    /// Patterns for the pages below the root that need no entry there.
    pub(super) self_listed: Vec<String>,
    /// Whether a plugin or a setting that cannot be read may make any path work.
    pub(super) is_opaque: bool,
}

/// The entries that one file lists.
pub(super) struct Navigation {
    pub(super) file: Source,
    pub(super) links: Vec<Link>,
    /// For each link, the title of its section.
    pub(super) sections: Vec<String>,
}

impl Site {
    pub(super) fn new(home: Folder, root: String, generator: impl Generator + 'static) -> Site {
        Site {
            id: SiteId { home, index: 0 },
            generator: Box::new(generator),
            root,
            base: None,
            route: String::new(),
            public: Vec::new(),
            excluded: Vec::new(),
            made: ["**/*.xml", "404.html", "llms*.txt", "robots.txt"].map(String::from).into(),
            slugs: Some(Slugs::GitHub),
            navigation: Vec::new(),
            self_listed: vec!["**".to_owned()],
            is_opaque: false,
        }
    }

    /// The name of its generator.
    pub fn generator(&self) -> &'static str {
        self.generator.name()
    }

    pub fn id(&self) -> SiteId {
        self.id
    }

    /// Whether a move takes a page out of it.
    pub fn loses(&self, old: &str, new: &str) -> bool {
        path::is_markdown(old) && self.within(old).is_some() && self.within(new).is_none()
    }

    pub(super) fn within<'a>(&self, path: &'a str) -> Option<&'a str> {
        below(&self.root, path)
    }

    pub(super) fn builds(&self, db: &dyn Db, path: &str) -> bool {
        self.within(path).is_some_and(|it| !self.excludes(it))
            && self.generator.builds(db, self, path)
    }

    pub(super) fn excludes(&self, within: &str) -> bool {
        self.excluded.iter().any(|it| glob::matches(it, within))
    }

    /// The address that a page would have at a path.
    pub(super) fn url_at(&self, db: &dyn Db, page: &str, at: &str) -> Option<String> {
        let fields = path::is_markdown(page).then(|| fields(db, Source::at(db, page))).flatten();
        self.generator.url(self, self.within(at)?, fields)
    }
}

/// The way from a folder to a path below it.
pub(super) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// One link to follow.
#[derive(Clone, Copy)]
pub(super) struct Ask<'a> {
    pub(super) db: &'a dyn Db,
    pub(super) site: &'a Site,
    /// The page that shows it, or the file that lists it.
    pub(super) page: &'a str,
    pub(super) link: &'a Link,
    /// Its path, decoded.
    pub(super) path: &'a str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    Found(Target),
    /// The target is what the link would need.
    Missing(Target, Lack),
    /// Only a build can tell. There may still be a path for `mv` to follow.
    Unknown(Option<Target>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    File,
    /// The site builds nothing at that address or by that name. The target's path is a guess.
    Address,
    /// The file exists, and is no part of the site.
    Unbuilt,
    Anchor,
    /// The part of the file that an include names.
    Part,
    /// It climbs above the repository.
    Above,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// From the root. It starts with `..` if it lies above.
    pub path: String,
    /// The Markdown that is shown there, if it can be read: for a folder, its README.
    pub file: Option<Source>,
    /// The site by whose rules it was found.
    pub site: Option<SiteId>,
    /// The page that the link was followed from, if that one includes its file.
    pub(super) host: Option<String>,
    pub(super) style: Style,
}

/// How a link names its target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// By the way from the page's folder.
    Relative,
    /// By a mark such as `/` or `@site/`, and the way from a folder.
    Rooted { mark: String, folder: String },
    /// By its address, perhaps with the site's base in front.
    Url { has_base: bool },
    /// By [`Generator::name_of`].
    Name,
    /// In a way that no move changes.
    Fixed,
}

impl Style {
    pub(super) fn rooted(mark: &str, folder: &str) -> Style {
        Style::Rooted { mark: mark.to_owned(), folder: folder.to_owned() }
    }
}

impl Target {
    pub(super) fn new(path: impl Into<String>, style: Style) -> Target {
        Target { path: path.into(), file: None, site: None, host: None, style }
    }
}

impl Resolution {
    pub fn is_missing(&self) -> bool {
        matches!(self, Resolution::Missing(..))
    }

    /// What it leads to or will after a build, whatever its fragment says.
    pub fn target(&self) -> Option<&Target> {
        match self {
            Resolution::Found(it)
            | Resolution::Missing(it, Lack::Anchor | Lack::Part | Lack::Unbuilt) => Some(it),
            Resolution::Unknown(it) => it.as_ref(),
            Resolution::Missing(..) => None,
        }
    }

    pub(super) fn map(self, change: impl FnOnce(Target) -> Target) -> Resolution {
        match self {
            Resolution::Found(it) => Resolution::Found(change(it)),
            Resolution::Missing(it, lack) => Resolution::Missing(change(it), lack),
            Resolution::Unknown(it) => Resolution::Unknown(it.map(change)),
        }
    }

    /// Tries another reading if this one fails. If both do, this one says why.
    pub(super) fn or(self, other: impl FnOnce() -> Resolution) -> Resolution {
        self.is_missing().then(other).filter(|it| !it.is_missing()).unwrap_or(self)
    }

    /// No longer calls it missing, if there is a reason for doubt.
    pub(super) fn unless(self, is_in_doubt: impl FnOnce(&Target, Lack) -> bool) -> Resolution {
        match &self {
            Resolution::Missing(target, lack) if is_in_doubt(target, *lack) => {
                Resolution::Unknown(self.target().cloned())
            }
            _ => self,
        }
    }
}
