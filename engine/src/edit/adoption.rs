//! Adds tasks to the lock's adoption block, which lies outside its digest.

use super::data::Data;
use super::{TextEdit, settings};
use crate::plan::Plan;
use crate::taxonomy::{LOCK_PATH, Lock, Task};
use crate::{Db, Fault, Lines, Source, yaml};

/// Plans to append the tasks to the lock.
pub fn append_tasks(db: &dyn Db, tasks: &[Task]) -> Result<Plan, Fault> {
    let old = Source::at(db, LOCK_PATH).text(db).map_err(|it| it.fault().in_file(LOCK_PATH))?;
    let mut plan = Plan::default();
    plan.change(LOCK_PATH, Some(old.to_owned()), Some(with_tasks(old, tasks)?));
    Ok(plan)
}

/// The text of a lock with more tasks.
pub fn with_tasks(old: &str, tasks: &[Task]) -> Result<String, Fault> {
    if tasks.is_empty() {
        return Ok(old.to_owned());
    }
    let text = match Lock::parse(old)?.adoption {
        Some(_) => old.to_owned(),
        None => add_block(old)?,
    };
    let tasks = tasks.iter().map(data).collect();
    settings::push_all(&text, &["adoption", "tasks"], tasks).map_err(|fault| {
        let message = "cannot add to the adoption block as it is written";
        let remedy = "write `adoption.tasks` as a list with one `- ` for each task";
        Fault::new(message, remedy).at(fault.span).in_file(LOCK_PATH)
    })
}

pub fn without_task(lock: &str, index: usize) -> Result<String, Fault> {
    settings::remove_key(lock, &["adoption", "tasks"], Some(index))
}

pub fn set_until(lock: &str, index: usize, until: jiff::civil::Date) -> Result<String, Fault> {
    let tree = yaml::parse(lock)?;
    let date = tree.find(["adoption", "tasks"]).and_then(|it| it.list()?.get(index)?.get("until"));
    let date = date.ok_or_else(|| Fault::new("the task has no `until`", "add one"))?;
    Ok(TextEdit::new(date.span.range(), until.to_string()).apply(lock))
}

/// The block belongs above `resolved` and the comments on that, not last.
fn add_block(text: &str) -> Result<String, Fault> {
    let (tree, lines) = (yaml::parse(text)?, Lines::new(text));
    let resolved = tree.member("resolved").map_or(1, |it| it.key_span.line);
    let is_comment = |line: &str| line.trim().is_empty() || line.starts_with('#');
    let above = (1..resolved).rev().find(|&line| !is_comment(lines.text(line))).unwrap_or(0);
    let newline = &text[lines.range(1).end..lines.range(2).start];
    Ok(TextEdit::insert(lines.range(above + 1).start, ["adoption:", newline].concat()).apply(text))
}

fn data(task: &Task) -> Data {
    let pair = |(path, rule): &(String, String)| {
        Data::map([("path", Data::text(path)), ("rule", Data::text(rule))])
    };
    Data::map([
        ("id", Data::text(&task.id)),
        ("statement", Data::text(&task.statement)),
        ("owner", Data::text(&task.owner)),
        ("until", Data::Text(task.until.to_string())),
        ("pairs", Data::List(task.pairs.iter().map(pair).collect())),
    ])
}
