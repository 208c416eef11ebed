//! What the code as a whole still has. A file is parsed only if its text holds the name.

use std::cell::{OnceCell, RefCell};

use headwater_code::words::fold;
use headwater_code::{Definition, Kind};
use headwater_engine::changes::{Changes, Difference};
use headwater_engine::files::{EntryKind, Folder, walk};
use headwater_engine::{Db, Source, code, foreign, path};
use heck::{ToSnakeCase, ToUpperCamelCase};
use rustc_hash::FxHashMap;

use super::page::has_word;

const MANIFESTS: [&str; 4] = ["Cargo.toml", "go.mod", "package.json", "pyproject.toml"];

pub(super) struct Codebase<'db> {
    pub(super) db: &'db dyn Db,
    /// They settle most questions, so they are asked first.
    changed: Vec<Source>,
    all: OnceCell<[Vec<Source>; 2]>,
    in_use: RefCell<FxHashMap<String, bool>>,
}

impl<'db> Codebase<'db> {
    pub(super) fn new(db: &'db dyn Db, changes: &Changes) -> Self {
        let present = changes.iter().filter(|it| *it.1 != Difference::Removed).map(|it| it.0);
        let changed = present.filter(|it| is_product_code(it)).map(|it| Source::at(db, it));
        Codebase {
            db,
            changed: changed.collect(),
            all: OnceCell::new(),
            in_use: RefCell::default(),
        }
    }

    /// The code of the product, and that of its tests and examples.
    pub(super) fn files(&self) -> &[Vec<Source>; 2] {
        self.all.get_or_init(|| {
            let found = walk(self.db, "", |path, kind| match kind {
                EntryKind::Folder => !foreign::is_dependency(path),
                _ => kind == EntryKind::File && code::is_code(path) && !path.contains("-lock."),
            });
            let paths: (Vec<_>, Vec<_>) =
                found.into_iter().map(|it| it.0).partition(|it| code::is_product(it, false));
            [paths.0, paths.1].map(|it| Source::all(self.db, &it))
        })
    }

    /// Whether a test or an example has a name. Then a library has likely taken it over.
    pub(super) fn is_exercised(&self, name: &str) -> bool {
        self.files()[1].iter().any(|it| has_word(it.text(self.db).unwrap_or_default(), name))
    }

    /// Whether an environment variable is by its name that of a library or of the system.
    pub(super) fn is_borrowed_variable(&self, name: &str, file: &str) -> bool {
        const OF_SYSTEM: [&str; 6] = ["git", "http", "https", "no", "ssl", "xdg"];
        let prefix = name.split('_').next().unwrap_or(name).to_lowercase();
        let is_library = |it: Source| has_word(it.text(self.db).unwrap_or_default(), &prefix);
        let is_own = self.packages(file).iter().any(|package| {
            let words = || package.split(['-', '_', '/', '@']).filter(|it| !it.is_empty());
            let initials: String = words().filter_map(|it| it.chars().next()).collect();
            initials == prefix
                || words().any(|it| it.eq_ignore_ascii_case(&prefix))
                || fold(package) == prefix
        });
        !is_own
            && (OF_SYSTEM.contains(&&*prefix)
                || name.ends_with("_PROXY")
                || self.manifests(file).any(is_library))
    }

    fn files_with<'a>(&'a self, name: &str) -> impl Iterator<Item = Source> + use<'a, 'db> {
        // A flag may follow from the name of a field.
        let spellings = match name.strip_prefix("--") {
            Some(bare) => vec![bare.to_owned(), bare.to_snake_case(), bare.to_upper_camel_case()],
            None => vec![name.to_owned()],
        };
        let all = std::iter::once_with(|| &self.files()[0]).flatten();
        self.changed.iter().chain(all).copied().filter(move |file| {
            let text = file.text(self.db).unwrap_or_default();
            spellings.iter().any(|it| text.contains(it) && has_word(text, it))
        })
    }

    /// Whether any code still defines, imports or calls something of this name.
    pub(super) fn uses(&self, name: &str) -> bool {
        let uses = |file: Source| match code::facts(self.db, file) {
            Some(facts) => facts.uses(name),
            None => has_word(file.text(self.db).unwrap_or_default(), name),
        };
        *self
            .in_use
            .borrow_mut()
            .entry(name.to_owned())
            .or_insert_with(|| self.files_with(name).any(uses))
    }

    /// Each definition in a file that has this word, with the file. Some may come twice.
    pub(super) fn definitions_near<'a>(
        &'a self,
        word: &str,
    ) -> impl Iterator<Item = (Source, &'db Definition)> + use<'a, 'db> {
        self.files_with(word).flat_map(|file| {
            code::facts(self.db, file)
                .into_iter()
                .flat_map(move |it| it.definitions.iter().map(move |it| (file, it)))
        })
    }

    /// Whether a type of this name is left, and neither it nor a base of it has the member.
    pub(super) fn lacks_member(&self, owner: &str, member: &Definition) -> bool {
        const MOST_TYPES: usize = 12;
        let (mut types, mut next) = (vec![owner], 0);
        while let Some(&name) = types.get(next) {
            let mut is_defined = false;
            for (_, it) in self.definitions_near(name) {
                if it.name == member.name && it.owner_name() == name {
                    return false;
                } else if it.name == name && it.kind == Kind::Type {
                    is_defined = true;
                    types.extend(Vec::from_iter(
                        it.bases.iter().map(String::as_str).filter(|it| !types.contains(it)),
                    ));
                }
            }
            // A base from another library may have it.
            if !is_defined && (next == 0 || member.kind == Kind::Function)
                || types.len() > MOST_TYPES
            {
                return false;
            }
            next += 1;
        }
        true
    }

    /// The manifests of the packages that hold a file, the nearest first.
    fn manifests(&self, file: &str) -> impl Iterator<Item = Source> {
        path::ancestors(path::parent(file)).flat_map(move |folder| {
            let is_present =
                move |it: &&&str| Folder::at(self.db, folder).kind_of(self.db, it).is_some();
            MANIFESTS
                .iter()
                .filter(is_present)
                .map(move |it| Source::at(self.db, &path::join(folder, it)))
        })
    }

    pub(super) fn packages(&self, file: &str) -> Vec<&'db str> {
        let facts = self.manifests(file).filter_map(|it| code::facts(self.db, it));
        let packages = facts.flat_map(|it| &it.definitions).filter(|it| it.kind == Kind::Release);
        packages.map(|it| it.name.as_str()).collect()
    }

    /// Whether a module, a package or a command of this name may hold what a file defines.
    pub(super) fn is_home_of(&self, module: &str, file: &str) -> bool {
        let steps: Vec<_> = path::without_extension(file).split('/').map(fold).collect();
        let (module, packages) = (fold(module), self.packages(file));
        if module.contains("://") {
            return packages.iter().any(|it| module.contains(&fold(path::file_name(it))));
        }
        let mut parts = module.split(['.', ':']).filter(|it| !it.is_empty());
        let is_named = |package: &&str| {
            let package = fold(package);
            module.strip_prefix(&package).is_some_and(|it| !it.starts_with(char::is_alphanumeric))
                || package.rsplit('/').take(2).any(|it| it == module)
        };
        // `com.acme` and `com.other` share their first part.
        let depth = if file.ends_with(".java") { 2 } else { 1 };
        let is_on_the_way = parts
            .by_ref()
            .take(depth)
            .all(|part| steps.iter().any(|it| it.split('.').any(|it| it == part)));
        !module.starts_with('.') && (is_on_the_way || packages.iter().any(is_named))
    }
}

pub(super) fn is_product_code(path: &str) -> bool {
    code::is_code(path) && code::is_product(path, false)
}
