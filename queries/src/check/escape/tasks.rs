//! `tasks`: the adoption tasks with what each holds, and the plans that end or extend one.

use headwater_engine::edit::adoption::{set_until, without_task};
use headwater_engine::edit::settings::remove_key;
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{LOCK_PATH, Task};
use headwater_engine::{Database, Db, Fault, Source, suggest};
use jiff::civil::Date;

use super::HELD_PATH;
use super::adoption::tasks;
use crate::check::{Finding, check};
use crate::wording::offer;

/// Each task, or the one with this id, and the findings that it holds today.
pub fn list(db: &Database, id: Option<&str>) -> Result<Vec<(Task, Vec<Finding>)>, Fault> {
    id.map(|it| position(db, it)).transpose()?;
    let report = check(db);
    let with_findings = |task: &Task| {
        let findings = report.findings.iter().filter(|it| it.is_held_by(&task.id));
        (task.clone(), findings.cloned().collect())
    };
    Ok(tasks(db)
        .iter()
        .flatten()
        .filter(|it| id.is_none_or(|id| it.id == id))
        .map(with_findings)
        .collect())
}

pub fn close(db: &dyn Db, id: &str) -> Result<Plan, Fault> {
    let (mut plan, index) = (Plan::default(), position(db, id)?);
    rewrite(db, &mut plan, LOCK_PATH, |it| without_task(it, index))?;
    rewrite(db, &mut plan, HELD_PATH, |it| remove_key(it, &[id], None))?;
    Ok(plan)
}

pub fn extend(db: &dyn Db, id: &str, until: Date) -> Result<Plan, Fault> {
    let (mut plan, index) = (Plan::default(), position(db, id)?);
    rewrite(db, &mut plan, LOCK_PATH, |it| set_until(it, index, until))?;
    Ok(plan)
}

fn position(db: &dyn Db, id: &str) -> Result<usize, Fault> {
    tasks(db).iter().position(|it| it.as_ref().is_ok_and(|it| it.id == id)).ok_or_else(|| {
        let ids = tasks(db).iter().flatten().map(|it| it.id.as_str());
        let remedy = offer(suggest::nearest(id, ids), "`headwater tasks` lists them");
        Fault::new(format!("no adoption task has the id `{id}`"), remedy)
    })
}

fn rewrite(
    db: &dyn Db,
    plan: &mut Plan,
    path: &str,
    edit: impl FnOnce(&str) -> Result<String, Fault>,
) -> Result<(), Fault> {
    if let Ok(old) = Source::at(db, path).text(db) {
        plan.change(path, Some(old.to_owned()), Some(edit(old).map_err(|it| it.in_file(path))?));
    }
    Ok(())
}
