//! Adoption tasks: known errors that somebody has undertaken to fix by a date.

use headwater_engine::taxonomy::{LOCK_PATH, Task};
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Fault, Span, shell_word, suggest};
use rustc_hash::FxHashMap;

use super::held::{HELD_PATH, Held, held, subject};
use super::{known_rule, parse_until};
use crate::check::{Escape, Finding, Rule};

/// Each task of the lock in order, or why it is malformed.
#[salsa::tracked(returns(deref))]
pub(super) fn tasks(db: &dyn Db) -> Vec<Result<Task, Fault>> {
    let Some(block) = &db.lock().adoption else { return Vec::new() };
    let written = match block.get("tasks") {
        Some(tasks) => list(tasks, "tasks"),
        None => only_keys(block, &["tasks"]).map(|()| &[][..]),
    };
    let read = |node: &Node| {
        read_task(node).map_err(|fault| {
            let id = node.get("id").and_then(Node::text).map(|it| format!(" `{it}`"));
            let message = format!("malformed task{}: {}", id.unwrap_or_default(), fault.message);
            Fault { message, ..fault }
        })
    };
    written.map_or_else(|fault| vec![Err(fault)], |it| it.iter().map(read).collect())
}

fn read_task(node: &Node) -> Result<Task, Fault> {
    only_keys(node, &["id", "statement", "owner", "until", "pairs"])?;
    let pairs = list(required(node, "pairs")?, "pairs")?;
    if pairs.is_empty() {
        return Err(Fault::new("`pairs` is empty", "remove the finished task").at(node.span));
    }
    Ok(Task {
        id: text(node, "id", Ok)?.to_owned(),
        statement: text(node, "statement", Ok)?.to_owned(),
        owner: text(node, "owner", Ok)?.to_owned(),
        until: text(node, "until", parse_until)?,
        pairs: pairs.iter().map(read_pair).collect::<Result<_, _>>()?,
    })
}

fn read_pair(node: &Node) -> Result<(String, String), Fault> {
    only_keys(node, &["path", "rule"])?;
    let (path, rule) = (text(node, "path", Ok)?, text(node, "rule", known_rule)?);
    match why_unholdable(path, rule) {
        Some(fault) => Err(fault.at(node.span)),
        None => Ok((path.to_owned(), rule.to_owned())),
    }
}

/// Why a task with this pair would be malformed.
pub(super) fn why_unholdable(path: &str, rule: &str) -> Option<Fault> {
    if rule == Rule::TaskExpired.id() {
        Some(Fault::new("no task can hold the expiry of a task", "renew or remove the lapsed one"))
    } else if path.contains('*') {
        let remedy = "name each file in full, or use a directive if its name has a `*`";
        Some(Fault::new(format!("the path `{path}` contains `*`"), remedy))
    } else {
        None
    }
}

fn only_keys(node: &Node, keys: &[&str]) -> Result<(), Fault> {
    let Some(other) = node.members().iter().find(|it| !keys.contains(&it.key.as_str())) else {
        return Ok(());
    };
    let remedy = suggest::one_of(&other.key, keys.iter().copied());
    Err(Fault::new(format!("the key `{}` is unknown", other.key), remedy).at(other.key_span))
}

fn required<'a>(node: &'a Node, key: &str) -> Result<&'a Node, Fault> {
    node.get(key).ok_or_else(|| Fault::new(format!("`{key}` is missing"), "add it").at(node.span))
}

fn list<'a>(node: &'a Node, key: &str) -> Result<&'a [Node], Fault> {
    let message = || format!("`{key}` is {}, not a list", node.describe());
    node.list().ok_or_else(|| Fault::new(message(), "start each item with `- `").at(node.span))
}

fn text<'a, T>(
    node: &'a Node,
    key: &str,
    read: impl FnOnce(&'a str) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let value = required(node, key)?;
    let no_text = || Fault::new(format!("`{key}` is {}", value.describe()), "write it as text");
    value.scalar().ok_or_else(no_text).and_then(read).map_err(|fault| fault.at(value.span))
}

/// Marks the findings that an open task holds. Of two tasks, the first counts.
pub(super) fn hold(db: &dyn Db, findings: &mut [Finding]) {
    let mut holders = FxHashMap::<_, Vec<_>>::default();
    for task in tasks(db).iter().flatten().filter(|it| it.until >= db.today()) {
        for (path, rule) in &task.pairs {
            holders.entry((path.as_str(), rule.as_str())).or_default().push(task);
        }
    }
    // How many more findings each pair may hold, by their subject. A pair with no list holds all.
    let mut room = FxHashMap::<_, FxHashMap<&str, usize>>::default();
    for (task, list) in held(db).iter().flatten() {
        for Held { path, rule, about } in list {
            *room.entry((&**task, &**path, &**rule)).or_default().entry(about).or_default() += 1;
        }
    }
    for finding in findings {
        let holders = holders.get_key_value(&(finding.path.as_str(), finding.rule.id()));
        let Some((&(path, rule), tasks)) = holders else { continue };
        let holder = tasks.iter().find(|task| match room.get_mut(&(&*task.id, path, rule)) {
            None => true,
            Some(room) => {
                room.get_mut(subject(finding)).filter(|it| **it > 0).map(|it| *it -= 1).is_some()
            }
        });
        finding.escape = holder.map(|it| Escape::Adoption {
            task: it.id.clone(),
            owner: it.owner.clone(),
            until: it.until,
        });
    }
}

/// The tasks that end soon and still hold something, and a list of held findings that does not read.
pub(in crate::check) fn warnings(db: &dyn Db, findings: &[Finding]) -> Vec<Finding> {
    const DAYS_OF_NOTICE: i64 = 14;
    let is_ending = |it: &&Task| {
        (0..DAYS_OF_NOTICE * 24).contains(&it.until.duration_since(db.today()).as_hours())
    };
    let warn = |Task { id, owner, until, .. }: &Task| {
        findings.iter().find(|it| it.is_held_by(id))?;
        let message = format!("the adoption task `{id}`, owned by {owner}, ends on {until}");
        let remedy = format!("`headwater tasks {}` lists what it holds", shell_word(id));
        Some(Finding::new(Rule::TaskExpiring, LOCK_PATH, Span::WHOLE_FILE, message, remedy))
    };
    let unread =
        held(db).as_ref().err().map(|it| Finding::from_fault(Rule::SettingsInvalid, HELD_PATH, it));
    tasks(db).iter().flatten().filter(is_ending).filter_map(warn).chain(unread).collect()
}

pub(in crate::check) fn expired(db: &dyn Db) -> impl Iterator<Item = Finding> {
    tasks(db).iter().flatten().filter(|it| it.until < db.today()).map(|task| {
        let Task { id, owner, until, .. } = task;
        let message = format!("the adoption task `{id}`, owned by {owner}, ended on {until}");
        let remedy = "fix its findings, or run `headwater tasks` with `--close` or `--until`";
        Finding::new(Rule::TaskExpired, LOCK_PATH, Span::WHOLE_FILE, message, remedy)
    })
}

pub(super) fn malformed(db: &dyn Db) -> impl Iterator<Item = Fault> {
    tasks(db).iter().filter_map(|it| Some(it.as_ref().err()?.clone().in_file(LOCK_PATH)))
}
