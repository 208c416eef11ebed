//! The passage names, links to or includes a file or a folder that was removed or moved.

use std::ops::Range;

use headwater_code::words::fold;
use headwater_engine::changes::{Changes, Difference};
use headwater_engine::files::entry_kind;
use headwater_engine::mentions::{Place, Role, Vocabulary};
use headwater_engine::site::{self, Lack, Resolution};
use headwater_engine::{Db, path};
use rustc_hash::FxHashMap;

use super::Rule;
use crate::drift::codebase::Codebase;
use crate::drift::model::{Cause, Code, Commit, Reason};
use crate::drift::page::Page;
use crate::spelling::path_edit;

pub(crate) struct Gone {
    pub(crate) path: String,
    pub(crate) moved_to: Option<String>,
    pub(crate) commit: Option<Commit>,
}

impl Gone {
    /// The files that are gone, and the folders that went with them.
    pub(crate) fn of_change(db: &dyn Db, changes: &Changes) -> Vec<Gone> {
        let mut gone = FxHashMap::<&str, Option<&str>>::default();
        for (path, difference) in changes {
            let (mut old, mut new) = match difference {
                Difference::Removed => (path.as_str(), None),
                Difference::Renamed(old) => (old.as_str(), Some(path.as_str())),
                _ => continue,
            };
            while !old.is_empty() && entry_kind(db, old).is_none() {
                // A folder has moved only if all of its files went to one place.
                gone.entry(old).and_modify(|it| *it = it.filter(|_| *it == new)).or_insert(new);
                new =
                    new.filter(|it| path::file_name(it) == path::file_name(old)).map(path::parent);
                old = path::parent(old);
            }
        }
        let mut gone: Vec<_> = gone.into_iter().collect();
        gone.sort_unstable();
        let own = |(path, to): (&str, Option<&str>)| Gone {
            path: path.to_owned(),
            moved_to: to.filter(|it| !it.is_empty()).map(str::to_owned),
            commit: None,
        };
        gone.into_iter().map(own).collect()
    }

    fn reason(&self, page: &Page<'_>, range: Range<usize>, replacement: Option<String>) -> Reason {
        let (cause, message) = match &self.moved_to {
            Some(new) => (Cause::Renamed, format!("`{}` was moved to `{new}`", self.path)),
            None => (Cause::Removed, format!("`{}` was removed", self.path)),
        };
        let file = |path: &String| Code { path: path.clone(), line: 0, text: String::new() };
        let reason = Reason::new(
            cause,
            page.lines().source().get(range.clone()).unwrap_or_default(),
            page.span(range),
            message,
        );
        Reason {
            old: Some(file(&self.path)),
            new: self.moved_to.as_ref().map(file),
            replacement,
            commit: self.commit.clone(),
            ..reason
        }
    }
}

pub(super) struct Paths<'a, 'db> {
    codebase: &'a Codebase<'db>,
    /// By file name.
    gone: FxHashMap<String, Vec<Gone>>,
}

impl<'a, 'db> Paths<'a, 'db> {
    pub(super) fn new(codebase: &'a Codebase<'db>, all: Vec<Gone>) -> Self {
        let mut gone = FxHashMap::<_, Vec<_>>::default();
        all.into_iter()
            .for_each(|it| gone.entry(path::file_name(&it.path).to_owned()).or_default().push(it));
        Paths { codebase, gone }
    }

    fn named(&self, path: &str) -> impl Iterator<Item = &Gone> {
        self.gone.get(path::file_name(path)).into_iter().flatten()
    }

    /// What a path means from the page's folder or one above it, and that folder.
    fn find<'p>(&self, page: &'p str, written: &str) -> Option<(&Gone, &'p str)> {
        let folders = path::ancestors(path::parent(page));
        let places: Vec<_> = folders
            .filter_map(|it| Some((path::normalize(&path::join(it, written)).ok()?, it)))
            .collect();
        let found = places.iter().find_map(|(path, folder)| {
            Some((self.named(path).find(|it| it.path == *path)?, *folder))
        });
        found.filter(|_| places.iter().all(|it| entry_kind(self.codebase.db, &it.0).is_none()))
    }

    /// The path in an address such as `https://host/owner/repo/blob/main/PATH`, if the repository is ours.
    fn in_url<'u>(&self, url: &'u str) -> Option<&'u str> {
        let (repository, rest) = url.split_once("/blob/").or(url.split_once("/tree/"))?;
        let (branch, path) = rest.split(['#', '?']).next()?.split_once('/')?;
        let name = path::file_name(repository.trim_end_matches("/-"));
        let is_ours = self.codebase.is_home_of(name, path)
            || self.codebase.packages(path).iter().any(|it| fold(it).contains(&fold(name)));
        (["HEAD", "main", "master"].contains(&branch) && is_ours).then_some(path)
    }
}

impl Rule for Paths<'_, '_> {
    fn may_concern(&self, words: &Vocabulary) -> bool {
        self.gone.keys().any(|it| words.may_have(it))
    }

    fn apply(&self, page: &mut Page<'_>) {
        for mention in page.facts.mentions.iter().filter(|it| it.role == Role::Path) {
            let url = self.in_url(&mention.name);
            // The text of a link names whatever that leads to, such as the file at some commit.
            let rest = page.lines().source().get(mention.range().end..).unwrap_or_default();
            if url.is_none() && rest.trim_start_matches('`').starts_with("](http") {
                continue;
            }
            let path = url.unwrap_or(&mention.name).trim_end_matches('/');
            let Some((gone, folder)) =
                self.find(if url.is_some() { "" } else { page.path() }, path)
            else {
                continue;
            };
            // A name such as `config.json` or `src/` is as likely the reader's own.
            let is_bare = !path.trim_start_matches("./").contains('/')
                && (folder != path::parent(page.path()) || mention.place != Place::Span);
            let is_of_a_tool = gone.path.starts_with('.') && !gone.path.starts_with(".github/");
            // In an example, only a command names a file of ours.
            let is_code = || {
                page.lines()
                    .text(page.lines().line_of(mention.start as usize))
                    .trim_start()
                    .starts_with(['/', '#', '<', '.'])
                    && !mention.name.starts_with("./")
            };
            if url.is_none()
                && (is_bare || is_of_a_tool || mention.place == Place::Example && is_code())
            {
                continue;
            }
            let start =
                mention.range().start + (path.as_ptr() as usize - mention.name.as_ptr() as usize);
            let dot = if path.starts_with("./") { "./" } else { "" };
            let replacement =
                gone.moved_to.as_ref().map(|it| format!("{dot}{}", path::relative(folder, it)));
            let reason = gone.reason(
                page,
                start..start + path.len(),
                replacement.filter(|it| !it.contains(' ')),
            );
            page.report(mention.passage, reason);
        }
        for link in site::links(page.db, page.file) {
            if self.named(link.decoded_path().trim_end_matches('/')).next().is_none() {
                continue;
            }
            // Links between pages are for `check`.
            if let Resolution::Missing(target, Lack::File) = site::resolve(page.db, page.file, link)
                && let Some(gone) = self.named(&target.path).find(|it| {
                    it.path == target.path && (link.is_include() || !path::is_markdown(&it.path))
                })
                && let Some(passage) = page.facts.passage_at(link.span.start as usize)
            {
                let respell = |to: &String| {
                    let after = |it: &str| if it == gone.path { to } else { it }.to_owned();
                    let way = site::respell(page.db, page.path(), link, &target, after)?;
                    path_edit(page.lines().source(), link, &way)
                };
                let reason = match gone.moved_to.as_ref().and_then(respell) {
                    Some(edit) => gone.reason(page, edit.range, Some(edit.replacement)),
                    None => gone.reason(page, link.path_range().unwrap_or(link.span.range()), None),
                };
                page.report(passage, reason);
            }
        }
    }
}
