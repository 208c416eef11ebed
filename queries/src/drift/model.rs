//! What `drift` answers.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use headwater_engine::{Db, Span, path};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Drift {
    /// The surest first.
    pub passages: Vec<Passage>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub path: String,
    pub line: u32,
    pub end_line: u32,
    /// At least one, the surest first.
    pub because: Vec<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Broken,
    Reread,
}

/// The surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Renamed,
    Removed,
    Value,
    /// A string that is gone from the code, and may still mean something.
    Unused,
    Signature,
    Quotation,
    Deprecated,
    Version,
    Incomplete,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub cause: Cause,
    /// As the page writes it. For a list, the name that it lacks.
    pub name: String,
    pub message: String,
    /// Where the page says so.
    pub span: Span,
    pub old: Option<Code>,
    pub new: Option<Code>,
    /// What takes the place of `span`, if a rename leaves no doubt.
    pub replacement: Option<String>,
    /// Only an audit tells.
    pub commit: Option<Commit>,
}

/// One line of code, or a whole file on line 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    pub path: String,
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub id: String,
    pub subject: String,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Level::Broken => "broken",
            Level::Reread => "reread",
        }
    }
}

impl Cause {
    pub fn level(self) -> Level {
        if self <= Cause::Value { Level::Broken } else { Level::Reread }
    }

    pub fn name(self) -> &'static str {
        match self {
            Cause::Renamed => "renamed",
            Cause::Removed => "removed",
            Cause::Value => "value",
            Cause::Unused => "unused",
            Cause::Signature => "signature",
            Cause::Quotation => "quotation",
            Cause::Deprecated => "deprecated",
            Cause::Version => "version",
            Cause::Incomplete => "incomplete",
        }
    }
}

impl Reason {
    pub(super) fn new(cause: Cause, name: &str, span: Span, message: String) -> Reason {
        Reason {
            cause,
            name: name.to_owned(),
            message,
            span,
            old: None,
            new: None,
            replacement: None,
            commit: None,
        }
    }
}

impl Passage {
    pub fn level(&self) -> Level {
        self.because[0].cause.level()
    }
}

impl Drift {
    pub fn count(&self, level: Level) -> usize {
        self.passages.iter().filter(|it| it.level() == level).count()
    }

    /// Drops what was reported under this name before, and keeps the rest for the next time.
    pub fn keep_news(&mut self, db: &dyn Db, name: &str) {
        let name = format!("drift {name}");
        // Without a line, which any edit above would move.
        let keys = |it: &Passage| {
            Vec::from_iter(it.because.iter().map(|why| format!("{}\n{}", it.path, why.message)))
        };
        let all: BTreeSet<_> = self.passages.iter().flat_map(keys).collect();
        let news: BTreeSet<_> = all.into_iter().filter(|it| db.is_news(&name, it)).collect();
        self.passages.retain(|it| keys(it).iter().any(|it| news.contains(it)));
    }

    /// Keeps what lies at or below one of the paths, and what the code there has caused.
    pub(super) fn keep_within(&mut self, paths: &[String]) {
        let is_within = |file: &str| {
            paths.is_empty() || paths.iter().any(|it| file == it || path::is_under(file, it))
        };
        self.passages.retain_mut(|passage| {
            let is_caused =
                |it: &Reason| it.old.iter().chain(&it.new).any(|it| is_within(&it.path));
            if !is_within(&passage.path) {
                passage.because.retain(is_caused);
            }
            !passage.because.is_empty()
        });
    }

    pub(super) fn rank(&mut self) {
        self.passages.sort_by_cached_key(|it| {
            (it.because[0].cause, Reverse(it.because.len()), it.path.clone(), it.line)
        });
    }
}
