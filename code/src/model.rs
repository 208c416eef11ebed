//! The facts of one file.

use crate::words::{self, Phrase};

/// A hash of code that ignores its layout and its comments.
pub type Fingerprint = [u8; 32];

#[derive(
    Clone, Debug, Default, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub struct Facts {
    /// An owner comes before what it owns.
    pub definitions: Vec<Definition>,
    /// The hashes of the names that it uses outside comments and tests, sorted.
    pub(crate) names: Vec<u32>,
    /// Those of its comments, strings and declarations, sorted by hash.
    pub phrases: Vec<Phrase>,
    pub has_errors: bool,
    /// `None` unless it is code.
    pub fingerprint: Option<Fingerprint>,
}

impl Facts {
    pub fn new(
        definitions: Vec<Definition>,
        mut names: Vec<u32>,
        mut phrases: Vec<Phrase>,
    ) -> Self {
        names.extend(definitions.iter().map(|it| words::hash(&it.name)));
        names.sort_unstable();
        names.dedup();
        phrases.sort_unstable();
        phrases.dedup_by_key(|it| it.hash);
        Facts { definitions, names, phrases, has_errors: false, fingerprint: None }
    }

    /// Whether it defines, imports or calls something of this name.
    pub fn uses(&self, name: &str) -> bool {
        self.names.binary_search(&words::hash(name)).is_ok()
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
pub enum Kind {
    Type,
    /// Its value is the type that it returns.
    Function,
    /// A constant, a field or a variant.
    Value,
    /// Its owner is the function, and its value the default.
    Parameter,
    /// With its dashes.
    Flag,
    /// Of the environment.
    Variable,
    /// A key of a settings file or a schema.
    Setting,
    /// Of a manifest, or a target of a makefile.
    Script,
    Dependency,
    /// The value is the version of the package of this name.
    Release,
    /// The value is the oldest supported version of the runtime of this name.
    Minimum,
    /// One string of an array or a union of strings.
    Item,
    /// A string under which something is registered, or which a table or a `match` has as a key.
    Literal,
}

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Definition {
    pub kind: Kind,
    pub name: String,
    /// The names of what it lies in, with dots between them.
    pub owner: String,
    /// A literal as a reader would write it, so a string has no quotes.
    pub value: Option<String>,
    /// The other types that a type's head names, which it may inherit from.
    pub bases: Vec<String>,
    /// That of its name.
    pub line: u32,
    pub end_line: u32,
    pub is_private: bool,
    pub is_deprecated: bool,
    /// Whether a function takes keywords that it does not name.
    pub is_open: bool,
    /// It leaves out the name, so that a rename keeps it. Zero for what has no code of its own.
    pub fingerprint: Fingerprint,
}

impl Definition {
    pub fn new(kind: Kind, owner: &str, name: &str, line: u32) -> Definition {
        Definition {
            kind,
            name: name.to_owned(),
            owner: owner.to_owned(),
            value: None,
            bases: Vec::new(),
            line,
            end_line: line,
            is_private: false,
            is_deprecated: false,
            is_open: false,
            fingerprint: [0; 32],
        }
    }

    /// Such as `Client.send`.
    pub fn full_name(&self) -> String {
        if self.owner.is_empty() {
            self.name.clone()
        } else {
            format!("{}.{}", self.owner, self.name)
        }
    }

    /// The nearest owner. That of a constructor's parameter is the type, by which it is called.
    pub fn owner_name(&self) -> &str {
        let mut owners = self.owner.rsplit('.');
        owners.find(|it| !["__init__", "constructor"].contains(it)).unwrap_or_default()
    }
}
