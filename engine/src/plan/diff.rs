//! A plan as a unified diff.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, DiffOp, capture_diff_slices, group_diff_ops};

use super::{FileChange, Plan, Rename};

const CONTEXT_LINES: usize = 3;

impl Plan {
    /// A patch for `git apply`, run in the repository root.
    pub fn diff(&self) -> String {
        let moved: BTreeMap<_, _> = self.renames.iter().flat_map(Rename::moved_files).collect();
        let mut patch = String::new();
        // Renames go last, or git would take the next file's `---` line for part of their header.
        for (path, change) in self.files().filter(|(path, _)| !moved.contains_key(path)) {
            patch += &hunks(path, path, change);
        }
        for (from, to) in moved {
            patch += &format!("diff --git {} {}\n", quoted("a/", from), quoted("b/", &to));
            patch += &format!("rename from {}\nrename to {}\n", quoted("", from), quoted("", &to));
            patch.extend(self.files.get(from).map(|change| hunks(from, &to, change)));
        }
        patch
    }
}

fn hunks(from: &str, to: &str, change: &FileChange) -> String {
    let (old, new) = (change.old.as_deref(), change.new.as_deref());
    let mut patch = format!("--- {}\n+++ {}\n", label("a/", from, old), label("b/", to, new));
    let (old, new) = (lines(old), lines(new));
    let operations = operations(&old, &new);
    for hunk in group_diff_ops(operations, CONTEXT_LINES) {
        patch += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for line in hunk.iter().flat_map(|it| it.iter_changes(&old, &new)) {
            patch += &format!("{}{}", line.tag(), line.value());
            if !patch.ends_with('\n') {
                patch += "\n\\ No newline at end of file\n";
            }
        }
    }
    patch
}

/// Myers' algorithm is quadratic in the lines that differ. A line that only one side has cannot
/// match, so it is left out, and that is nearly every line that a plan changes.
fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    fn shared<'a>(lines: &[&'a str], other: &[&str]) -> (Vec<usize>, Vec<&'a str>) {
        let other: FxHashSet<_> = other.iter().collect();
        lines.iter().copied().enumerate().filter(|(_, it)| other.contains(it)).unzip()
    }
    let ((old_places, old_shared), (new_places, new_shared)) = (shared(old, new), shared(new, old));
    let equal = capture_diff_slices(Algorithm::Myers, &old_shared, &new_shared);
    let equal = equal.into_iter().filter(|it| matches!(it, DiffOp::Equal { .. }));
    let pairs = equal.flat_map(|it| it.old_range().zip(it.new_range()));
    let pairs = pairs.map(|(old, new)| (old_places[old], new_places[new]));

    let (mut operations, mut old_index, mut new_index) = (Vec::new(), 0, 0);
    for (old_at, new_at) in pairs.chain([(old.len(), new.len())]) {
        let (old_len, new_len) = (old_at - old_index, new_at - new_index);
        if old_len + new_len > 0 {
            operations.push(DiffOp::Replace { old_index, old_len, new_index, new_len });
        }
        match operations.last_mut() {
            _ if old_at == old.len() => {}
            Some(DiffOp::Equal { len, .. }) => *len += 1,
            _ => operations.push(DiffOp::Equal { old_index: old_at, new_index: new_at, len: 1 }),
        }
        (old_index, new_index) = (old_at + 1, new_at + 1);
    }
    operations
}

/// Git ends a line at LF alone, where `similar` would end one at a lone CR too.
fn lines(text: Option<&str>) -> Vec<&str> {
    text.unwrap_or_default().split_inclusive('\n').collect()
}

fn label(side: &str, path: &str, contents: Option<&str>) -> String {
    match quoted(side, path) {
        _ if contents.is_none() => "/dev/null".to_owned(),
        // A tab tells where a name with spaces ends.
        name if name.contains(' ') && !name.starts_with('"') => name + "\t",
        name => name,
    }
}

fn quoted(side: &str, path: &str) -> String {
    let needs_escape = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    if !path.contains(needs_escape) {
        return format!("{side}{path}");
    }
    let spell = |c| if needs_escape(c) { format!("\\{:03o}", c as u32) } else { c.to_string() };
    format!("\"{side}{}\"", path.chars().map(spell).collect::<String>())
}
