//! `headwater shadow`: switch the shadow log, and mine it.

use std::process::{Command, ExitCode};

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::Fault;
use headwater_probes::neighbors::{Model, Pin, Summaries, model_folder};
use headwater_probes::shadow::{Entry, Log, Prompt, Report, Turns, cues};
use headwater_queries::route::{BUDGET, route};
use headwater_report as report;
use serde_json::json;

use crate::context::{Context, Outcome};
use crate::flags::parse_path;
use crate::input;

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Log your prompts in this clone, with what `route` and `neighbors` make of each
    Enable {
        /// First download the model of `neighbors` with curl (90 MB), and fill its cache
        #[arg(long)]
        fetch: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Stop logging, and keep what is logged
    Disable {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Count silence, agreement between the two paths, and what was then opened
    Report {
        /// The log's folder [default: $HEADWATER_SHADOW_LOG_DIR, or the one in .git]
        #[arg(long, value_name = "DIR", value_parser = parse_path)]
        log: Option<Utf8PathBuf>,
        /// Probe transcripts to join
        #[arg(long, value_name = "FILE", num_args = 1..)]
        transcript: Vec<Utf8PathBuf>,
        /// Claude Code session logs to join: files, or folders of them
        #[arg(long, value_name = "PATH", num_args = 1..)]
        sessions: Vec<Utf8PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Log the payload on standard input. Only the intent hook calls this
    #[command(hide = true)]
    Append {
        /// Whether the hook gave the pointers to the agent
        #[arg(long, action = clap::ArgAction::Set)]
        injected: bool,
    },
}

impl Action {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let root = cx.root()?;
        match self {
            Action::Enable { fetch, json } => {
                if fetch {
                    fetch_model(cx, &root)?;
                }
                cx.print(switch(&root, true, json)?)?;
                if !root.join(".headwater/hooks/intent.sh").exists() {
                    let message = "no intent hook is installed, so nothing will be logged";
                    cx.warn(&Fault::new(message, "run `headwater install HOST`"));
                }
            }
            Action::Disable { json } => cx.print(switch(&root, false, json)?)?,
            Action::Report { log, transcript, sessions, json } => {
                let log = log.map_or_else(|| Log::of(&root), |it| Ok(Log::at(it)))?;
                // A log can be read anywhere, and then only lacks the proposals.
                let cues = cx.ask(|db| cues(db)).unwrap_or_default();
                let mined = Report::of(&log, &Turns::read(&transcript, &sessions)?, &cues)?;
                let print = if json { report::shadow::json } else { report::shadow::text };
                cx.print(print(&log, &mined))?;
                if !transcript.is_empty() && mined.probe_prompts == 0 {
                    let remedy =
                        "`probe run` keeps its own: `--log .git/headwater-probe-runs/shadow-log`";
                    cx.warn(&Fault::new("this log has no prompt of a probe", remedy));
                }
            }
            Action::Append { injected } => append(cx, &root, injected)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn fetch_model(cx: &Context, root: &Utf8Path) -> Result<(), Fault> {
    let folder = model_folder(root);
    if Model::load(root, &folder).is_err() {
        let status =
            Command::new("sh").args(["-c", &Pin::of(root)?.fetch_script(&folder)]).status();
        if !status.is_ok_and(|it| it.success()) {
            let remedy = "try again, or leave out `--fetch` to log only what `route` says";
            return Err(Fault::new("the model could not be downloaded", remedy));
        }
    }
    let summaries = cx.ask(|db| Summaries::of(db))?;
    Model::load(root, &folder)?.rank(&summaries, "fill the cache", |_, _| {}).map(drop)
}

fn switch(root: &Utf8Path, on: bool, json: bool) -> Result<String, Fault> {
    Log::in_git(root)?.switch(on)?;
    // The environment outranks the switch.
    let log = Log::of(root)?;
    let folder = log.folder().as_str();
    Ok(match (log.is_on(), on) {
        _ if json => report::versioned(json!({"enabled": log.is_on(), "log": folder})),
        (true, true) => format!("The intent hook now logs your prompts in {folder}.\n"),
        (true, false) => "The log stays on until you unset HEADWATER_SHADOW_LOG_DIR.\n".to_owned(),
        (false, _) => format!("The log is off. What was logged stays in {folder}.\n"),
    })
}

fn append(cx: &Context, root: &Utf8Path, injected: bool) -> Result<(), Fault> {
    let log = Log::of(root)?;
    let Some(prompt) = Prompt::parse(&input::read()?).filter(|_| log.is_on()) else {
        return Ok(());
    };
    log.append(Entry::new(prompt, root, injected), |entry| answer(cx, root, entry))
}

/// Asks both paths. One that fails leaves its members empty.
fn answer(cx: &Context, root: &Utf8Path, entry: &mut Entry) {
    let budget = BUDGET.get();
    let Ok((route, summaries)) = cx.ask(|db| (route(db, &entry.task, budget), Summaries::of(db)))
    else {
        entry.skip = Some("route_failed".to_owned());
        return;
    };
    entry.route = Some(report::route::json(&route));
    entry.lock_digest = summaries.lock().to_string();
    entry.tree_digest = Some(summaries.tree().to_string());
    let model = Model::load(root, &model_folder(root));
    if let Ok(ranking) = model.and_then(|mut it| it.rank(&summaries, &entry.task, |_, _| {})) {
        entry.model_digest = Some(ranking.model_digest.to_string());
        entry.neighbors = Some(report::neighbors::json(&ranking, super::neighbors::TOP.get()));
    }
}
