//! The adoption tasks that would hold today's findings.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::corpus::pages;
use headwater_engine::edit::adoption::append_tasks;
use headwater_engine::page::{Class, outline, role_value};
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{Role, Task};
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Fault, Source};
use jiff::civil::Date;

use super::adoption::{self, why_unholdable};
use super::held::{HELD_PATH, held, with_task};
use crate::check::Finding;

#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proposal {
    /// One for each rule. So a rule that the reference engine lacks spoils no task that it needs.
    pub tasks: Vec<Task>,
    /// The text of [`HELD_PATH`] with their findings, unless it has all of them already.
    pub held: Option<String>,
    /// Why some live findings are in no task.
    pub unheld: Vec<Fault>,
    /// Markdown files that have no kind or cannot be read.
    pub untyped: Vec<String>,
    /// Typed documents that have no summary.
    pub unsummarized: Vec<String>,
}

impl Proposal {
    pub fn plan(&self, db: &dyn Db) -> Result<Plan, Fault> {
        let mut plan = append_tasks(db, &self.tasks)?;
        let old = Source::at(db, HELD_PATH).text(db).ok().map(str::to_owned);
        plan.change(HELD_PATH, old.clone(), self.held.clone().or(old));
        Ok(plan)
    }
}

/// Proposes tasks for the live ones of some findings.
pub fn infer<'a>(
    db: &dyn Db,
    findings: impl Iterator<Item = &'a Finding> + Clone,
    owner: &str,
    until: Date,
) -> Proposal {
    let (mut by_rule, mut unheld) = (BTreeMap::<_, BTreeSet<_>>::new(), Vec::new());
    for finding in findings.clone().filter(|it| it.escape.is_none()) {
        let (path, rule) = (finding.path.as_str(), finding.rule.id());
        match why_unholdable(path, rule) {
            Some(fault) => unheld.push(fault.in_file(path)),
            None => _ = by_rule.entry(rule).or_default().insert(path),
        }
    }
    unheld.dedup();
    let tasks = by_rule.into_iter().zip(free_ids(db)).map(|((rule, paths), id)| Task {
        id,
        statement: format!("Fix the findings of {rule} that stood on {}.", db.today()),
        owner: owner.to_owned(),
        until,
        pairs: paths.into_iter().map(|path| (path.to_owned(), rule.to_owned())).collect(),
    });
    let paths = |wanted: &dyn Fn(Source, Class) -> bool| {
        let pages = pages(db).iter().filter(|&&page| wanted(page, outline(db, page).class));
        pages.map(|page| page.path(db).to_owned()).collect()
    };
    let lacks_summary =
        |page| role_value(db, page, Role::Scent).is_none_or(|it| it.trim().is_empty());
    let tasks: Vec<_> = tasks.collect();
    let on_disk = Source::at(db, HELD_PATH).text(db).ok();
    let mut text = None::<String>;
    for task in &tasks {
        let is_its = |it: &&Finding| it.escape.is_none() && it.rule.id() == task.pairs[0].1;
        text =
            Some(with_task(text.as_deref().or(on_disk), &task.id, findings.clone().filter(is_its)));
    }
    // A task that came without a list would hold any new finding of its rule in its files.
    let is_unlisted = |it: &&Task| held(db).as_ref().is_ok_and(|all| !all.contains_key(&it.id));
    for task in adoption::tasks(db).iter().flatten().filter(is_unlisted) {
        let mut its = findings.clone().filter(|it| it.is_held_by(&task.id)).peekable();
        if its.peek().is_some() {
            text = Some(with_task(text.as_deref().or(on_disk), &task.id, its));
        }
    }
    Proposal {
        tasks,
        held: text,
        unheld,
        untyped: paths(&|_, class| matches!(class, Class::Untyped | Class::Unreadable)),
        unsummarized: paths(&|page, class| class == Class::Typed && lacks_summary(page)),
    }
}

/// A malformed task keeps its id, since somebody may fix it.
fn free_ids(db: &dyn Db) -> impl Iterator<Item = String> {
    let written = db.lock().adoption.iter().filter_map(|it| it.get("tasks"));
    let mut taken: BTreeSet<_> =
        written.flat_map(Node::one_or_many).filter_map(|it| it.get("id")?.text()).collect();
    taken.extend(held(db).iter().flatten().map(|it| it.0.as_str()));
    (1u32..).map(|number| format!("AD-{number}")).filter(move |id| !taken.contains(id.as_str()))
}
