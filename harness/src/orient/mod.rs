//! The orientation gate: a conversation may not work on a branch before it has read the map.

mod action;
mod event;
mod shell;
mod state;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::corpus::pages;
use headwater_engine::page::unreadable_as;
use headwater_engine::{Db, Fault, find_root, path, shell_word};

use crate::areas::{Area, areas, covers, documents_of_kind};
use crate::config::CONFIG_PATH;
use action::Action;
use event::Event;
use state::{AreaReads, Record, Store};

/// Set to `off` in the host's environment, which no tool call can change, it lifts the gate.
pub const SWITCH: &str = "HEADWATER_ORIENT";

/// The reads that open the gate, in order, as paths from the root. Having none is an error, since
/// losing the documents must not lift the gate unseen.
pub fn required(db: &dyn Db) -> Result<Vec<String>, Fault> {
    let mut paths = Vec::new();
    for kind in ["map", "inventory", "hazards"] {
        // An error in its front matter does not excuse a page from being read.
        let broken = pages(db).iter().filter(|&&it| unreadable_as(db, it, kind).is_some());
        paths.extend(
            documents_of_kind(db, kind).iter().chain(broken).map(|it| it.path(db).to_owned()),
        );
    }
    if paths.is_empty() {
        return Err(Fault::new(
            "there is no document of the kind `map`, `inventory` or `hazards`",
            "restore them with their front matter, or run `headwater install harness`",
        ));
    }
    Ok(paths)
}

/// The overview and the ledger of the area that owns a path.
pub fn area_reads(db: &dyn Db, path: &str) -> Vec<String> {
    areas(db).iter().filter(|it| it.owns(path)).flat_map(|it| it.documents(db)).collect()
}

/// All that the gate may ask a conversation to read.
pub struct Syllabus {
    required: Vec<String>,
    areas: Vec<AreaReads>,
}

impl Syllabus {
    pub fn of(db: &dyn Db) -> Result<Syllabus, Fault> {
        let reads = |it: Area| AreaReads { reads: it.documents(db), patterns: it.patterns };
        Ok(Syllabus { required: required(db)?, areas: areas(db).into_iter().map(reads).collect() })
    }
}

impl From<Vec<String>> for Syllabus {
    fn from(required: Vec<String>) -> Syllabus {
        Syllabus { required, areas: Vec::new() }
    }
}

/// What the gate tells the host.
#[derive(Debug)]
pub enum Verdict {
    /// No objection. The host's own permissions still apply.
    Pass,
    /// Context for a session that starts.
    Point(String),
    Deny(String),
}

/// Answers a host's event. `project` is the repository that holds the hook, `event` is the name
/// that the hook was registered under, and `required` is asked only while the gate is closed.
pub fn judge(
    project: &Utf8Path,
    event: Option<&str>,
    payload: &[u8],
    required: impl FnOnce(&Utf8Path) -> Result<Syllabus, Fault>,
) -> Verdict {
    let verdict = Event::parse(payload, event, project).and_then(|event| match event {
        Some(event) => decide(&checkout(&event.cwd, project), &event, required),
        None => Ok(Verdict::Pass),
    });
    verdict.unwrap_or_else(|fault| {
        Verdict::Deny(format!(
            "Denied: the orientation gate cannot decide, so it stays closed: {fault}.\n\
             A person can restart the agent host with {SWITCH}=off in its environment."
        ))
    })
}

/// A session may move into another worktree, but it does not shed the gate by leaving them all.
fn checkout(cwd: &Utf8Path, project: &Utf8Path) -> Utf8PathBuf {
    let root = cwd.canonicalize_utf8().ok().and_then(|it| find_root(&it));
    root.filter(|it| it.join(CONFIG_PATH).exists()).unwrap_or_else(|| project.to_owned())
}

fn decide(
    root: &Utf8Path,
    event: &Event,
    required: impl FnOnce(&Utf8Path) -> Result<Syllabus, Fault>,
) -> Result<Verdict, Fault> {
    let store = Store::lock(root)?;
    let mut record = match store.load(&event.conversation) {
        Some(record) if record.branch == store.branch && event.action != Action::Start => record,
        // Saved at once, so that the gate has closed even if the taxonomy does not load.
        _ => store.save(Record::closed(&event.conversation, &store.branch))?,
    };
    // An open gate asks nothing of the corpus, so an agent can fix what it has just broken.
    if record.is_open {
        return in_an_area(root, &store, record, &event.action);
    }
    let Syllabus { required, areas } = required(root)?;
    record.areas = areas;
    let document = |file: &Utf8Path| {
        let file = file.canonicalize().ok()?;
        required.iter().find(|it| root.join(it).canonicalize().is_ok_and(|it| it == file))
    };
    let (is_allowed, reads) = match &event.action {
        Action::Read { file, lines } => {
            let is_code = inside(root, file).is_some_and(|it| owed(&record, &it).is_some());
            (
                !is_code || document(file).is_some(),
                Vec::from_iter(document(file).filter(|_| lines.cover(file))),
            )
        }
        Action::Cat(files) => {
            let reads: Option<Vec<_>> = files.iter().map(|it| document(it)).collect();
            (reads.is_some(), reads.unwrap_or_default())
        }
        Action::Harmless => (true, Vec::new()),
        Action::Start | Action::Work | Action::Write(_) => (false, Vec::new()),
    };
    let has_read = !reads.is_empty();
    // The map comes first, and a read before it is none.
    for read in reads {
        if *read == required[0] || record.read.contains(&required[0]) {
            record.read.insert(read.clone());
        }
    }
    let pending = record.pending(&required);
    if has_read {
        record.is_open = pending.is_empty();
        store.save(record)?;
    }

    Ok(match pending.first() {
        Some(next) if event.action == Action::Start => Verdict::Point(format!(
            "Orient yourself first: writes, searches, subagents and the shell are denied until \
             you have read these, in order: {}. {} Then `headwater orient required --for PATH` \
             names the overview and the ledger of the area that you work in.",
            pending.join(", "),
            next_read(root, next),
        )),
        Some(next) if !is_allowed => Verdict::Deny(format!(
            "Denied: this conversation has not oriented itself on this branch. {} \
             `headwater orient required` lists every read.\n\
             A person can run `headwater orient open --session={}` in their own terminal, in \
             {root}, or restart the agent host with {SWITCH}=off in its environment.",
            next_read(root, next),
            shell_word(&event.conversation),
        )),
        _ => Verdict::Pass,
    })
}

/// Code comes after the overview and the ledger of its area.
fn in_an_area(
    root: &Utf8Path,
    store: &Store,
    mut record: Record,
    action: &Action,
) -> Result<Verdict, Fault> {
    let (files, is_whole_read) = match action {
        Action::Read { file, lines } => (std::slice::from_ref(file), lines.cover(file)),
        Action::Cat(files) => (&files[..], true),
        Action::Write(files) => (&files[..], false),
        _ => return Ok(Verdict::Pass),
    };
    let known = record.read.len();
    for path in files.iter().filter_map(|it| inside(root, it)) {
        if record.areas.iter().any(|it| it.reads.contains(&path)) {
            record.read.extend(is_whole_read.then_some(path));
        } else if let Some(next) = owed(&record, &path).filter(|it| root.join(it).exists()) {
            return Ok(Verdict::Deny(format!(
                "Denied: {path} lies in an area whose overview and ledger come before its code. {}",
                next_read(root, next)
            )));
        }
    }
    if record.read.len() > known {
        store.save(record)?;
    }
    Ok(Verdict::Pass)
}

/// The first unread document of the areas that own a path.
fn owed<'a>(record: &'a Record, file: &str) -> Option<&'a String> {
    let owns = |it: &&AreaReads| it.patterns.iter().any(|it| covers(it, file));
    record.areas.iter().filter(owns).flat_map(|it| &it.reads).find(|it| !record.read.contains(*it))
}

/// As a path from the root. The file need not exist.
fn inside(root: &Utf8Path, file: &Utf8Path) -> Option<String> {
    let real = |above: &Utf8Path| {
        Some(above.canonicalize_utf8().ok()?.join(file.strip_prefix(above).ok()?))
    };
    path::normalize(file.ancestors().find_map(real)?.strip_prefix(root).ok()?.as_str()).ok()
}

fn next_read(root: &Utf8Path, path: &str) -> String {
    let file = shell_word(root.join(path).as_str());
    format!("Read {path} next, all of it, with your read tool or with `cat {file}`.")
}

/// Where one conversation stands on the branch that is checked out.
#[derive(Debug)]
pub struct Standing {
    pub conversation: String,
    /// The reads that it still owes. The gate is open if there are none.
    pub pending: Vec<String>,
}

/// Every conversation that the gate has seen in this worktree, the latest first.
pub fn standings(root: &Utf8Path, required: &[String]) -> Result<Vec<Standing>, Fault> {
    let store = Store::lock(root)?;
    let standing = |record: Record| Standing {
        pending: if record.branch == store.branch {
            record.pending(required)
        } else {
            required.to_vec()
        },
        conversation: record.conversation,
    };
    Ok(store.all().into_iter().map(standing).collect())
}

/// Opens the gate for one conversation, or for all, and names those that it was closed for.
/// Only a gate that has closed on this branch opens, so an agent cannot open one ahead of time.
pub fn open(root: &Utf8Path, conversation: Option<&str>) -> Result<Vec<String>, Fault> {
    let store = Store::lock(root)?;
    let mut records = store.all();
    records.retain(|it| !it.is_open && it.branch == store.branch);
    records.retain(|it| conversation.is_none_or(|name| name == it.conversation));
    let open = |record| {
        Ok(store.save(Record { is_open: true, areas: Vec::new(), ..record })?.conversation)
    };
    records.into_iter().map(open).collect()
}
