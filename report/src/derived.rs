//! The report of `derived`.

use headwater_queries::generate::Derived;
use serde_json::{Value, json};

use crate::{faults, one_per_line};

pub fn text(derived: &Derived) -> String {
    let files = derived.files.iter().map(|it| match it.command {
        Some(command) => format!("{} ({}): `{command}`", it.path, it.shape.name()),
        None => format!("{} ({})", it.path, it.shape.name()),
    });
    let mismatches = derived.mismatches.iter().map(|it| format!("mismatch: {it}"));
    one_per_line(files.chain(mismatches))
}

pub fn value(derived: &Derived) -> Value {
    let files = derived.files.iter();
    let files =
        files.map(|it| json!({"path": it.path, "shape": it.shape.name(), "command": it.command}));
    json!({"files": Value::from_iter(files), "mismatches": faults(&derived.mismatches)})
}
