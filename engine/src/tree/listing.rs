//! What one folder of a tree holds.

/// A folder that does not exist holds nothing.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
#[allow(unreachable_pub, reason = "salsa names the type of each field in a public impl")]
pub struct Listing {
    /// Sorted by name. What git ignores is among them.
    pub(crate) entries: Vec<(Box<str>, EntryKind)>,
    /// Where each symbolic link ends, from the root, if that is below the root.
    pub(crate) link_targets: Vec<(Box<str>, String)>,
    /// It has a `.git` of its own.
    pub(crate) is_checkout: bool,
    /// It is a submodule whose files this clone lacks.
    pub(crate) is_unavailable: bool,
    pub(crate) error: Option<String>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
pub enum EntryKind {
    File,
    Folder,
    LinkToFile,
    LinkToFolder,
    DanglingLink,
    /// A pipe, socket or device, a link to one, or anything whose name is not Unicode.
    Special,
    /// A submodule whose files this clone lacks. Only a walk tells it from a folder.
    Unavailable,
}

impl EntryKind {
    pub fn is_file(self) -> bool {
        matches!(self, EntryKind::File | EntryKind::LinkToFile)
    }

    pub fn is_folder(self) -> bool {
        matches!(self, EntryKind::Folder | EntryKind::LinkToFolder)
    }
}

impl Listing {
    pub(crate) fn kind_of(&self, name: &str) -> Option<EntryKind> {
        let at = self.entries.binary_search_by(|(it, _)| (**it).cmp(name)).ok()?;
        Some(self.entries[at].1)
    }

    /// Adds the entries whose names are still free.
    pub(crate) fn fill(&mut self, entries: Vec<(Box<str>, EntryKind)>) {
        if !entries.is_empty() {
            self.entries.extend(entries);
            // The sort is stable, so the earlier of two with one name stays.
            self.entries.sort_by(|a, b| a.0.cmp(&b.0));
            self.entries.dedup_by(|a, b| a.0 == b.0);
        }
    }
}
