//! Git's path patterns, in the layers that `.gitignore` and `.gitattributes` files make.

use std::borrow::Cow;
use std::sync::Arc;

use gix_ignore::glob::Pattern;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::wildmatch::Mode;

/// The lines of one file: a pattern, and whether a match says yes or no.
pub(super) type Lines = Arc<[(Pattern, bool)]>;

/// Where a file of patterns, or a repository, starts.
#[derive(Clone, PartialEq)]
pub(super) enum Base {
    /// Above the root. This is the way down from there, with a final slash.
    Above(Arc<str>),
    /// At or below the root. So many bytes of a path lead there.
    Below(usize),
}

impl Base {
    pub(super) fn above(way_down: &str) -> Base {
        if way_down.is_empty() { Base::Below(0) } else { Base::Above(way_down.into()) }
    }

    pub(super) fn at(folder: &str) -> Base {
        Base::Below(if folder.is_empty() { 0 } else { folder.len() + 1 })
    }

    /// A path from the root, as it is written from here.
    pub(super) fn spell<'a>(&self, path: &'a str) -> Cow<'a, str> {
        match self {
            Base::Above(way_down) => [way_down, path].concat().into(),
            Base::Below(length) => path[*length..].into(),
        }
    }
}

/// The files above the root that have this name, outermost first: each path, and the way down.
pub(super) fn files_above<'a>(prefix: &'a str, name: &str) -> Vec<(String, &'a str)> {
    let starts = [0].into_iter().chain(prefix.match_indices('/').map(|(at, _)| at + 1));
    let ways_down = starts.map(|at| &prefix[at..]).filter(|it| !it.is_empty());
    ways_down.map(|it| ("../".repeat(it.matches('/').count()) + name, it)).collect()
}

/// Outermost first.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Layers {
    layers: Vec<(Base, Lines)>,
    pub(super) ignores_case: bool,
}

impl Layers {
    pub(super) fn push(&mut self, base: Base, lines: &Lines) {
        if !lines.is_empty() {
            self.layers.push((base, Arc::clone(lines)));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// What the last line that matches says, in the nearest file that has one.
    pub(super) fn verdict(&self, path: &str, is_folder: bool) -> Option<bool> {
        self.layers.iter().rev().find_map(|(base, lines)| {
            verdict(lines, &base.spell(path), is_folder, self.ignores_case)
        })
    }
}

pub(super) fn verdict(
    lines: &Lines,
    path: &str,
    is_folder: bool,
    ignores_case: bool,
) -> Option<bool> {
    let case = if ignores_case { Case::Fold } else { Case::Sensitive };
    let (name_start, mode) = (path.rfind('/').map(|at| at + 1), Mode::NO_MATCH_SLASH_LITERAL);
    let matches = |it: &Pattern| {
        it.matches_repo_relative_path(path.into(), name_start, Some(is_folder), case, mode)
    };
    lines.iter().rev().find(|(pattern, _)| matches(pattern)).map(|&(_, says_yes)| says_yes)
}
