//! The adoption tasks that `infer` proposes.

use headwater_engine::taxonomy::{LOCK_PATH, Task};
use headwater_queries::check::Proposal;
use serde_json::json;

use crate::{count, listing};

pub fn text(proposal: &Proposal, is_written: bool) -> String {
    let mut out = String::new();
    for Task { id, until, pairs, .. } in &proposal.tasks {
        let rule = pairs.first().map_or("", |(_, rule)| rule);
        let title = format!("{id} holds {rule} in {}, until {until}", count(pairs.len(), "file"));
        out += &listing(&title, pairs.iter().map(|(path, _)| path));
    }
    out += &listing("No task can hold these", &proposal.unheld);
    out += &listing("Not typed", &proposal.untyped);
    out += &listing("No summary", &proposal.unsummarized);
    let tasks = count(proposal.tasks.len(), "task");
    out + &match (proposal.tasks.is_empty(), is_written) {
        (true, _) => "No task to propose.\n".to_owned(),
        (_, true) => format!("Added {tasks} to {LOCK_PATH}.\n"),
        (_, false) => {
            format!("Proposed {tasks}. To add to the lock, pass `--write --owner NAME`.\n")
        }
    }
}

pub fn json(proposal: &Proposal, is_written: bool) -> String {
    let tasks = proposal.tasks.iter().map(|task| {
        let pairs = task.pairs.iter().map(|(path, rule)| json!({"path": path, "rule": rule}));
        json!({
            "id": task.id,
            "statement": task.statement,
            "owner": (!task.owner.is_empty()).then_some(&task.owner),
            "until": task.until.to_string(),
            "pairs": Vec::from_iter(pairs),
        })
    });
    let unheld = proposal.unheld.iter().map(|it| json!({"path": it.path, "reason": it.message}));
    crate::versioned(json!({
        "tasks": Vec::from_iter(tasks),
        "written": is_written && !proposal.tasks.is_empty(),
        "unheld": Vec::from_iter(unheld),
        "untyped": proposal.untyped,
        "no_summary": proposal.unsummarized,
    }))
}
