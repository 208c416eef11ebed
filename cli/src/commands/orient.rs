//! `headwater orient`: the gate that has an agent read before it works.

use std::{env, io};

use camino::Utf8Path;
use headwater_engine::{Database, Fault, Options, Sweep, path};
use headwater_harness::orient::{self, SWITCH, Standing};
use headwater_queries::host::Host;
use headwater_report::{self as report, one_line};
use serde_json::{Value, json};

use crate::clock::today;
use crate::context::{Context, Outcome, finish};
use crate::flags::one_of;

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Print the reads that open the gate, one path a line, in order
    Required {
        /// Add the overview and the ledger of the area that owns this path
        #[arg(long = "for", value_name = "PATH")]
        paths: Vec<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Say which reads each conversation still owes on this branch
    Status(Selection),
    /// Open the gate from your own terminal, until the next session start or branch change
    Open(Selection),
    /// Answer an agent host's event on standard input
    Hook {
        /// The host that sends the event
        #[arg(value_parser = one_of(Host::ALL, Host::name))]
        host: Host,
        /// The event that the hook is registered for [default: the one that the payload names]
        event: Option<String>,
        // The answer is JSON either way.
        #[arg(long = "json", hide = true)]
        _json: bool,
    },
}

#[derive(clap::Args)]
pub(crate) struct Selection {
    /// Only this conversation
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Action {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        cx.succeed(match self {
            Action::Required { paths, json } => required(cx, &paths, json)?,
            Action::Status(selection) => status(cx, &selection)?,
            Action::Open(selection) => open(cx, &selection)?,
            Action::Hook { host, event, .. } => hook(cx, host, event.as_deref())?,
        })
    }
}

fn required(cx: &Context, paths: &[String], json: bool) -> Result<String, Fault> {
    let mut reads = cx.ask(|db| orient::required(db))??;
    let root = cx.root()?;
    for written in paths {
        let full = root.join(cx.subfolder()).join(written);
        let inside = full.strip_prefix(&root).ok().and_then(|it| path::normalize(it.as_str()).ok());
        let mut more = match inside {
            Some(path) => cx.ask(|db| orient::area_reads(db, &path))?,
            None => Vec::new(),
        };
        if more.is_empty() {
            cx.warn(&Fault::new(format!("no area owns `{written}`"), "the map lists the areas"));
        }
        more.retain(|it| !reads.contains(it));
        reads.extend(more);
    }
    Ok(if json {
        report::versioned(json!({"required": reads}))
    } else {
        report::one_per_line(&reads)
    })
}

fn status(cx: &Context, Selection { session, json }: &Selection) -> Result<String, Fault> {
    let required = cx.ask(|db| orient::required(db))??;
    let mut standings = orient::standings(&cx.root()?, &required)?;
    if let Some(session) = session {
        standings.retain(|it| it.conversation == *session);
        if standings.is_empty() {
            return Err(unseen(session));
        }
    }
    let value = |Standing { conversation, pending }: &Standing| json!({"session": conversation, "open": pending.is_empty(), "pending": pending});
    let line = |it: &Standing| {
        let state = match it.pending.as_slice() {
            [] => "open".to_owned(),
            pending => format!("closed until it reads {}", pending.join(", ")),
        };
        one_line(&format!("{}: {state}", it.conversation)) + "\n"
    };
    Ok(if *json {
        report::versioned(json!({"sessions": standings.iter().map(value).collect::<Value>()}))
    } else if standings.is_empty() {
        "The gate has seen no conversation in this worktree.\n".to_owned()
    } else {
        standings.iter().map(line).collect()
    })
}

fn open(cx: &Context, Selection { session, json }: &Selection) -> Result<String, Fault> {
    let root = cx.root()?;
    if let Some(session) = session
        && orient::standings(&root, &[])?.iter().all(|it| it.conversation != *session)
    {
        return Err(unseen(session));
    }
    let opened = orient::open(&root, session.as_deref())?;
    Ok(if *json {
        report::versioned(json!({"opened": opened}))
    } else if opened.is_empty() {
        "No such conversation waits at the gate on this branch.\n".to_owned()
    } else {
        opened.iter().map(|it| format!("{}: open\n", one_line(it))).collect()
    })
}

fn unseen(session: &str) -> Fault {
    Fault::new(
        format!("the gate has not seen the conversation `{session}` in this worktree"),
        "run this in the worktree that it works in; `headwater orient status` lists them",
    )
}

fn hook(cx: &Context, host: Host, event: Option<&str>) -> Result<String, Fault> {
    // Input that cannot be read is denied like any other malformed event.
    let payload = io::read_to_string(io::stdin()).unwrap_or_default();
    if env::var(SWITCH).is_ok_and(|it| it == "off") {
        return Ok(String::new());
    }
    let required = |root: &Utf8Path| {
        let mut db = Database::open(root, Options::new(today(), true))?;
        let reads = db.answer(|db| orient::Syllabus::of(db));
        finish(db, Sweep::Partial)?;
        reads
    };
    let verdict = orient::judge(&cx.root()?, event, payload.as_bytes(), required);
    Ok(report::orient::answer(verdict, host))
}
