//! The one error type: what is wrong, where, and what to do.

use std::{fmt, io};

use camino::Utf8Path;

use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    pub remedy: String,
    /// From the repository root, where the file is inside it.
    pub path: Option<String>,
    pub span: Span,
}

/// What went wrong, for a caller that can go on after some failures and not after others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum FaultKind {
    /// An argument or a file says something that cannot be accepted.
    Invalid,
    /// A file that is needed does not exist.
    Absent,
    /// The system refused a read or a write.
    Io,
    /// The folder is in no git repository.
    NoRepository,
    /// Git failed, or its files cannot be read.
    Git,
    /// A later release wrote the file.
    UnknownVersion,
}

impl Fault {
    pub fn new(message: impl Into<String>, remedy: impl Into<String>) -> Fault {
        let (message, remedy) = (message.into(), remedy.into());
        Fault { kind: FaultKind::Invalid, message, remedy, path: None, span: Span::WHOLE_FILE }
    }

    /// For `map_err` after a call of the file system. The remedy follows from the kind of error.
    pub fn cannot(verb: &str, path: &Utf8Path) -> impl Fn(io::Error) -> Fault + Copy {
        move |error| {
            let remedy = match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => "check the path",
                io::ErrorKind::IsADirectory => "it has to be a file",
                io::ErrorKind::InvalidData => "save it as UTF-8",
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space",
                _ => "check the permissions of it and its folder",
            };
            let is_absent = error.kind() == io::ErrorKind::NotFound;
            let kind = if is_absent { FaultKind::Absent } else { FaultKind::Io };
            Fault::new(format!("cannot {verb} {path}: {error}"), remedy).of_kind(kind)
        }
    }

    /// A stored file states a version other than the one that this build knows.
    pub fn unknown_version(known: u32) -> Fault {
        let message = format!("this build reads only version {known} of this file");
        Fault::new(message, "upgrade Headwater").of_kind(FaultKind::UnknownVersion)
    }

    #[must_use]
    pub(crate) fn of_kind(self, kind: FaultKind) -> Fault {
        Fault { kind, ..self }
    }

    #[must_use]
    pub fn at(self, span: Span) -> Fault {
        Fault { span, ..self }
    }

    #[must_use]
    pub fn in_file(self, path: impl Into<String>) -> Fault {
        Fault { path: Some(path.into()), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.span.line) {
            (Some(path), 0) => write!(f, "{path}: ")?,
            (Some(path), line) => write!(f, "{path}:{line}:{}: ", self.span.column)?,
            (None, _) => {}
        }
        write!(f, "{}; {}", self.message, self.remedy)
    }
}

impl std::error::Error for Fault {}

/// For an error that the caller can do without.
pub trait Logged<T> {
    /// Like `ok`, but `HEADWATER_LOG=debug` shows the error and where it was dropped.
    fn logged(self) -> Option<T>;
}

impl<T, E: fmt::Display> Logged<T> for Result<T, E> {
    #[track_caller]
    fn logged(self) -> Option<T> {
        let at = std::panic::Location::caller();
        self.inspect_err(|error| tracing::debug!(%at, "went on after: {error}")).ok()
    }
}
