//! Unsaved contents, which stand in for the disk's.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::RwLock;

use crate::path;
use crate::tree::{Content, EntryKind};

#[derive(Default)]
pub(crate) struct Buffers(RwLock<BTreeMap<String, String>>);

impl Buffers {
    pub(crate) fn set(&self, path: &str, text: Option<String>) {
        let mut texts = self.0.write().expect("no panic while held");
        match text {
            Some(text) => texts.insert(path.to_owned(), text),
            None => texts.remove(path),
        };
    }

    pub(super) fn content(&self, path: &str) -> Option<Content> {
        let texts = self.0.read().expect("no panic while held");
        texts.get(path).map(|it| Content::of_bytes(it.clone().into_bytes(), true))
    }

    pub(super) fn holds(&self, path: &str) -> bool {
        self.0.read().expect("no panic while held").contains_key(path)
    }

    /// What the buffers alone put in a folder. A name may repeat.
    pub(super) fn entries(&self, folder: &str) -> Vec<(Box<str>, EntryKind)> {
        let (texts, prefix) = (self.0.read().expect("no panic while held"), path::join(folder, ""));
        let from = texts.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        let entry = |below: &str| match below.split_once('/') {
            Some((name, _)) => (name.into(), EntryKind::Folder),
            None => (below.into(), EntryKind::File),
        };
        from.map_while(|(path, _)| path.strip_prefix(&prefix)).map(entry).collect()
    }

    /// What the buffers alone put at a path.
    pub(super) fn kind(&self, path: &str) -> Option<EntryKind> {
        let texts = self.0.read().expect("no panic while held");
        if texts.contains_key(path) {
            return Some(EntryKind::File);
        }
        let (next, _) = texts.range(path::join(path, "")..).next()?;
        path::is_under(next, path).then_some(EntryKind::Folder)
    }
}
