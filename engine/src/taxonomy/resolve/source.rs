//! The files that are merged.
//!
//! Their offsets are laid end to end, so a span in the merged tree still tells which file wrote the
//! value.

use crate::files::{self, EntryKind, Unreadable, entry_kind};

use crate::yaml::{self, Node, Value};
use crate::{Db, Fault, Span};

/// Far above any real taxonomy, and low enough that the offsets of all sources fit in a span.
const MAX_BYTES: usize = 16 << 20;

#[derive(Debug, Default)]
pub(super) struct Sources {
    files: Vec<Source>,
}

#[derive(Debug)]
pub(super) struct Source {
    pub(super) path: String,
    pub(super) text: String,
    start: u32,
}

impl Sources {
    /// Reads a file into a mapping. `named_by` places the error if there is no such file.
    pub(super) fn load(
        &mut self,
        db: &dyn Db,
        path: &str,
        named_by: impl FnOnce(Fault) -> Fault,
    ) -> Result<Node, Fault> {
        let missing =
            || Fault::new(format!("`{path}` does not exist"), "create it, or correct this");
        let text = read(db, path)?.ok_or_else(|| named_by(missing()))?;
        let start = self.files.last().map_or(0, |last| last.start as usize + last.text.len() + 1);
        if start + text.len() > MAX_BYTES {
            return Err(too_large(path));
        }
        let mut tree = yaml::parse(&text).map_err(|fault| fault.in_file(path))?;
        if tree.map().is_none() || tree.span == Span::WHOLE_FILE {
            let remedy = "write its keys, or `{}` if it has none";
            return Err(Fault::new("this file holds no mapping", remedy).in_file(path));
        }
        shift(&mut tree, start as u32);
        self.files.push(Source { path: path.to_owned(), text, start: start as u32 });
        Ok(tree)
    }

    pub(super) fn holding(&self, span: Span) -> &Source {
        &self.files[self.files.partition_point(|it| it.start <= span.start) - 1]
    }

    /// Gives each error that has no file yet the one that its span lies in, and sorts them.
    pub(super) fn place(&self, mut faults: Vec<Fault>) -> Vec<Fault> {
        faults.sort_by_key(|fault| fault.path.is_none().then_some(fault.span.start));
        faults.dedup();
        for fault in faults.iter_mut().filter(|fault| fault.path.is_none()) {
            let source = self.holding(fault.span);
            fault.path = Some(source.path.clone());
            fault.span.start -= source.start;
            fault.span.end -= source.start;
        }
        faults
    }
}

/// The text of a file, if it exists.
pub(super) fn read(db: &dyn Db, path: &str) -> Result<Option<String>, Fault> {
    match files::Source::at(db, path).text(db) {
        Ok(text) if text.len() <= MAX_BYTES => Ok(Some(text.to_owned())),
        Ok(_) | Err(Unreadable::TooLarge) => Err(too_large(path)),
        Err(Unreadable::Absent)
            if entry_kind(db, path).is_none_or(|it| it == EntryKind::DanglingLink) =>
        {
            Ok(None)
        }
        Err(reason) => Err(reason.fault().in_file(path)),
    }
}

fn too_large(path: &str) -> Fault {
    let message = format!("the taxonomy is past the limit of {} MiB", MAX_BYTES >> 20);
    Fault::new(message, "shorten it").in_file(path)
}

fn shift(node: &mut Node, by: u32) {
    let moved = |span: Span| Span { start: span.start + by, end: span.end + by, ..span };
    node.span = moved(node.span);
    match &mut node.value {
        Value::Scalar { .. } => {}
        Value::List(items) => items.iter_mut().for_each(|item| shift(item, by)),
        Value::Map(members) => {
            for member in members {
                member.key_span = moved(member.key_span);
                shift(&mut member.value, by);
            }
        }
    }
}
