//! What a rule reports.

use headwater_engine::{Fault, Id, Span, StoredDay};
use jiff::civil::Date;

use super::{Rule, Severity};

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
#[non_exhaustive]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub path: String,
    pub span: Span,
    pub message: String,
    pub remedy: String,
    pub(crate) fix: Option<Fix>,
    /// Set if the finding is not live.
    pub escape: Option<Escape>,
}

/// Why a finding neither fails `--strict` nor gets fixed. It holds through its `until` date.
#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum Escape {
    /// A directive on this line of the finding's file hides it.
    Directive {
        line: u32,
        reason: String,
        #[rkyv(with = StoredDay)]
        until: Date,
        note: Option<String>,
    },
    /// An adoption task holds it.
    Adoption {
        task: String,
        owner: String,
        #[rkyv(with = StoredDay)]
        until: Date,
    },
}

/// A repair whose one right form is certain. It says what to do and not which bytes to write, so
/// that reporting it reads no file. It applies to the finding's file unless it names another.
#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(crate) enum Fix {
    Replace {
        span: Span,
        with: String,
    },
    Insert {
        at: u32,
        text: String,
    },
    /// A replacement in an edge whose file or folder has moved. The readings have to follow.
    Retarget {
        span: Span,
        with: String,
        from: String,
        to: String,
    },
    /// Writes `verified_revision` on the entry with this index.
    Stamp {
        entry: u32,
        revision: String,
    },
    AddHalf {
        page: String,
        key: String,
        target: Id,
    },
    /// Keys of the front matter with their new values.
    SetFacets(Vec<(String, String)>),
    WriteClaim {
        claim: String,
        holder: String,
    },
}

impl Finding {
    pub fn new(
        rule: Rule,
        path: &str,
        span: Span,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Finding {
        let (path, message, remedy) = (path.to_owned(), message.into(), remedy.into());
        Finding {
            rule,
            severity: rule.severity(),
            path,
            span,
            message,
            remedy,
            fix: None,
            escape: None,
        }
    }

    pub fn from_fault(rule: Rule, path: &str, fault: &Fault) -> Finding {
        Finding::new(rule, path, fault.span, &fault.message, &fault.remedy)
    }

    pub fn with_severity(self, severity: Severity) -> Finding {
        Finding { severity, ..self }
    }

    pub(super) fn with_fix(self, fix: Option<Fix>) -> Finding {
        Finding { fix, ..self }
    }

    pub(super) fn is_held_by(&self, id: &str) -> bool {
        matches!(&self.escape, Some(Escape::Adoption { task, .. }) if task == id)
    }

    /// Whether `check --fix` has a repair for it.
    pub fn is_fixable(&self) -> bool {
        self.fix.is_some()
    }

    pub fn sort_key(&self) -> impl Ord {
        (&self.path, self.span.line, self.span.column, self.rule.id(), &self.message)
    }
}
