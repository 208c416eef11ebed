//! The adoption tasks, and what each holds.

use headwater_engine::taxonomy::Task;
use headwater_queries::check::Finding;
use jiff::civil::Date;
use serde_json::{Value, json};

use crate::check::text::brief;
use crate::{Palette, count, one_line};

pub fn text(tasks: &[(Task, Vec<Finding>)], today: Date, palette: Palette) -> String {
    let task = |(Task { id, owner, until, statement, .. }, findings): &(Task, Vec<Finding>)| {
        let standing = match findings.len() {
            _ if *until < today => format!("ended on {until}"),
            0 => format!("holds nothing, so `headwater tasks {id} --close` can remove it"),
            number => format!("holds {} until {until}", count(number, "finding")),
        };
        let lines: String = findings.iter().map(|it| format!("  {}", brief(it, palette))).collect();
        format!("{}\n{lines}", one_line(&format!("{id} ({owner}) {standing}. {statement}")))
    };
    if tasks.is_empty() {
        "There is no adoption task.\n".to_owned()
    } else {
        tasks.iter().map(task).collect()
    }
}

pub fn json(tasks: &[(Task, Vec<Finding>)]) -> String {
    let finding = |it: &Finding| json!({"rule": it.rule.id(), "path": it.path, "line": it.span.line, "message": it.message});
    let task = |(task, findings): &(Task, Vec<Finding>)| {
        json!({
            "id": task.id, "statement": task.statement, "owner": task.owner, "until": task.until.to_string(),
            "findings": findings.iter().map(finding).collect::<Value>(),
        })
    };
    crate::versioned(json!({"tasks": tasks.iter().map(task).collect::<Value>()}))
}
