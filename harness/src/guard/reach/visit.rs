//! A step of the walk from the entry points.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Runs,
    /// Only a test leads here, which is a finding unless the file is test code itself.
    Tested,
    Test,
}

/// One way into a file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Visit {
    pub(super) path: String,
    pub(super) role: Role,
    /// Rust looks for this file's modules in a folder that is named after it.
    pub(super) nests: bool,
}

impl Visit {
    pub(super) fn new(path: String, role: Role) -> Visit {
        Visit { path, role, nests: false }
    }

    pub(super) fn runs(path: String) -> Visit {
        Visit::new(path, Role::Runs)
    }
}
