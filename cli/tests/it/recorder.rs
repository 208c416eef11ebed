//! `probe run`, against a script that stands in for an agent.

#![cfg(unix)]

use std::os::unix::fs::symlink;

use camino::Utf8Path;
use headwater_engine::Digest;
use headwater_probes::transcript::{Event, Transcript};
use serde_json::{Value, json};

use crate::support::{Output, Repo};

const DECISION: &str = "docs/decisions/0002-no-fines.md";
const JOURNAL: &str = ".git/headwater-probe-runs/campaign.jsonl";
const RUN: [&str; 4] = ["probe", "run", "--tier", "campaign"];

const CONFIG: &str = "\
instrument: [docs/probes, docs/probe-runs, docs/probe-results]
answer_keys: {PROBE-fine: [notes/key.txt]}
folds: [notes/fold.txt]
tiers:
  campaign:
    budget_cents: 100
    session_cost_cents: 10
    repetitions: 2
    max_turns: 7
    arms: [present, absent]
    ablation: [CLAUDE.md, .headwater]
";

/// Two probes, two arms and two repetitions. The first session is of `fine`, in `present`.
struct Campaign {
    repo: Repo,
    /// Where the stand-in takes its modes from, and notes what it saw.
    desk: Repo,
}

impl Campaign {
    fn new() -> Campaign {
        let (repo, desk) = (Repo::library(), Repo::empty());
        repo.append(".headwater/overlay.yml", include_str!("inputs/probe-kinds.yml"));
        succeed(&repo, &[&["taxonomy", "resolve"]]);
        let probe = |name: &str, facets: &str, body: &str| {
            let text = format!(
                "---\nid: PROBE-{name}\ntitle: Probe {name}\nstatus: active\n\
                 summary: Asks an agent about lateness, {name} way.\n{facets}\n---\n\n\
                 # Probe {name}\n\n## Task\n\n{body}\n"
            );
            repo.write(&format!("docs/probes/{name}.md"), text);
        };
        let key = "## Key\n\n```yaml\nanswers: [yes, no]\nexpected: [no] # SECRET\n```";
        let facets = "probe_category: sufficiency\nexpectation: answered";
        probe("fine", facets, &format!("-Is a late member's $HOME fined?\n\n{key}"));
        let facets = "probe_category: discovery\nexpectation: opened\n\
                      relations:\n  examines: [LIB-DEC-0002]";
        probe("found", facets, "Charge for late returns.");

        desk.write("agent.sh", include_str!("inputs/agent.sh")).write("starts", "");
        let (script, folder) = (desk.root().join("agent.sh"), desk.root().as_str());
        let command = json!(["sh", script.as_str(), folder, "{max_turns}", "{budget_usd}"]);
        repo.write(".headwater/recorder.yml", format!("version: 1\ncommand: {command}\n"));
        repo.write(".headwater/probe.yml", CONFIG).write(".gitignore", "build/\n");
        repo.write("CLAUDE.md", "Read the decisions.\n").write("notes/key.txt", "SECRET\n");
        repo.git(&["init", "-q"]);
        Campaign { repo, desk }
    }

    fn mode(&self, start: u32, mode: &str) -> &Campaign {
        self.desk.write(&format!("mode.{start}"), mode);
        self
    }

    fn run(&self, flags: &[&str]) -> Output {
        let mut command = self.repo.command(&RUN);
        command
            .env("XDG_CONFIG_HOME", self.desk.root())
            .env("CLAUDE_PROJECT_DIR", self.repo.root());
        self.repo.output(command.args(flags).env_remove("HEADWATER_SHADOW_LOG_DIR"))
    }

    #[track_caller]
    fn stops(&self, flags: &[&str], reason: &str) -> Output {
        let output = self.run(flags);
        assert!(output.status == 1 && output.stderr.contains(reason), "{output}");
        assert!(!self.repo.root().join("docs/probe-runs").exists());
        output
    }

    #[track_caller]
    fn completes(&self, flags: &[&str]) -> Value {
        let output = self.run(&[flags, &["--json"]].concat());
        assert_eq!(output.status, 0, "{output}");
        succeed(&self.repo, &[&["check", "--strict"]]);
        serde_json::from_str(&output.stdout).unwrap()
    }

    fn starts(&self) -> usize {
        self.desk.read("starts").lines().count()
    }

    fn text(&self, run: &Value, arm: usize) -> String {
        self.repo.read(run["transcripts"][arm]["path"].as_str().unwrap())
    }

    fn events(&self, run: &Value, arm: usize) -> Vec<Event> {
        Transcript::parse(&self.text(run, arm)).unwrap().events
    }
}

#[track_caller]
fn succeed(repo: &Repo, commands: &[&[&str]]) {
    for args in commands {
        let output = repo.run(args);
        assert_eq!(output.status, 0, "{args:?}\n{output}");
    }
}

#[test]
fn a_campaign_runs_from_plan_to_result() {
    let campaign = Campaign::new();
    let repo = &campaign.repo;
    let plan = repo.run(&["probe", "plan", "--tier", "campaign"]).stdout;
    let run = campaign.completes(&[]);
    assert_eq!(run["sessions"], json!({"planned": 8, "observed": 8, "resumed": 0}));
    assert_eq!(run["spent_cents"], 40);

    for (index, arm, answer, live) in [(0, "present", "no", 4), (1, "absent", "yes", 0)] {
        let text = campaign.text(&run, index);
        assert!(text.contains(&format!("hook was live in {live} of 4")), "{text}");
        assert!(!text.contains("muse") && !text.contains("headwater-session"), "{text}");
        let Transcript { identity, events, .. } = Transcript::parse(&text).unwrap();
        assert_eq!((&*identity.arm, identity.cost_cents), (arm, 20));
        assert_eq!((&*identity.model, &*identity.served_version), ("stand-in", "stand-in-1"));
        assert!(plan.contains(&format!("\ntree: {}\n", identity.tree)));
        assert_eq!(events[0].answer, Some(Some(answer.to_owned())));
        assert_eq!(events[0].produced, Some(vec![]));
    }
    let first = &campaign.events(&run, 0)[0];
    let read = &first.calls.as_ref().unwrap()[1];
    assert_eq!(read.argument, DECISION);
    assert_eq!(read.result, Digest::of(repo.read(DECISION)).to_string());
    let given = format!("{}\n7\n1.00\n-Is a late member's $HOME fined?\n", first.session);
    assert_eq!(campaign.desk.read("given.1"), given);

    let path = run["transcripts"][0]["path"].as_str().unwrap();
    let recorded = repo.run(&["probe", "record", path]);
    assert!(recorded.status == 0 && !recorded.stdout.contains("refused"), "{recorded}");
    assert_eq!(repo.run(&["generate", "--check"]).status, 1);
    succeed(repo, &[&["generate"], &["generate", "--check"], &["check", "--strict"]]);
    let result = repo.read(&path.replace("probe-runs", "probe-results"));
    assert!(result.contains(": supported."), "{result}");
}

#[test]
fn the_starter_bundle_has_a_place_for_run_after_run() {
    let Campaign { repo: library, desk } = Campaign::new();
    let repo = Repo::empty();
    repo.write(DECISION, "# No fines\n\nA late member pays nothing.\n")
        .write("CLAUDE.md", "Read.\n");
    repo.write(".headwater/recorder.yml", library.read(".headwater/recorder.yml"));
    repo.git(&["init", "-q"]);
    let facets = ["--facet=probe_category=discovery", "--facet=expectation=opened"];
    let new = ["new", "probe", "--title=Fines", "--relates=examines=ADR-0002"];
    succeed(&repo, &[&["init"], &["taxonomy", "add", "probes"], &[&new[..], &facets].concat()]);
    repo.replace("docs/probes/fines.md", "TODO: write this section.", "Charge for lateness.");

    let campaign = Campaign { repo, desk };
    let runs = [(); 2].map(|()| campaign.completes(&["--repetitions", "1"]));
    assert_ne!(campaign.events(&runs[0], 0)[0].session, campaign.events(&runs[1], 0)[0].session);
    succeed(&campaign.repo, &[&["generate"], &["generate", "--check"], &["check", "--strict"]]);
    assert_eq!(campaign.repo.root().join("docs/probe-results").read_dir().unwrap().count(), 4);
}

#[test]
fn no_arm_sees_the_instrument() {
    let campaign = Campaign::new();
    let (repo, root) = (&campaign.repo, campaign.repo.root());
    repo.write("notes/diary.txt", "PROBE-fine wants a SECRET.");
    repo.write("notes/link.md", "[SECRET](../docs/probes/fine.md)");
    repo.write("notes/PROBE-fine.txt", "SECRET").write(".headwater/cache/old", "SECRET");
    repo.write("notes/fold.txt", "PROBE-fine is folded.");
    repo.write("notes/other.txt", "PROBE-fine-print is another.");
    for (link, target) in [
        ("to-shelf", "docs/probes".into()),
        ("to-key", root.join("notes/key.txt")),
        ("to-notes", root.join("notes")),
        ("to-history", ".git".into()),
        ("to-outside", campaign.desk.root().to_owned()),
        ("AGENTS.md", "CLAUDE.md".into()),
    ] {
        symlink(target, root.join(link)).unwrap();
    }
    repo.git(&["add", "--all"]);
    repo.git(&["commit", "-m", "SECRET"]);
    campaign.completes(&["--exclude", "PROBE-found", "--repetitions", "1"]);

    for (start, is_present) in [(1, true), (2, false)] {
        let seen = campaign.desk.read(&format!("seen.{start}"));
        for leak in
            ["SECRET", "./docs/probes", "probe.yml", "recorder.yml", "./to-outside", root.as_str()]
        {
            assert!(!seen.contains(leak), "session {start} saw {leak}");
        }
        for kept in ["is folded", "is another", "./to-notes/fold.txt", DECISION, "diff --git"] {
            assert!(seen.contains(kept), "session {start} lacked {kept}");
        }
        for governance in ["./CLAUDE.md", "./AGENTS.md", "./.headwater/taxonomy.lock"] {
            assert_eq!(seen.contains(governance), is_present, "{governance}");
        }
    }
}

#[test]
fn what_one_arm_adds_the_others_lack() {
    let campaign = Campaign::new();
    let arms = "absent, mcp]\n    components: {mcp: [.mcp.json]}";
    campaign.repo.replace(".headwater/probe.yml", "absent]", arms);
    campaign.stops(&["--repetitions", "1"], "no such file to add");
    campaign.repo.write(".mcp.json", "{}").append(".gitignore", ".mcp.json\n");
    let run = campaign.completes(&["--repetitions", "1"]);
    let has_it = |start| campaign.desk.read(&format!("seen.{start}")).contains("./.mcp.json");
    assert_eq!([1, 2, 3].map(has_it), [false, false, true]);
    assert_eq!(campaign.events(&run, 2)[0].produced, Some(vec![]));
}

#[test]
fn artifacts_are_checked_even_where_the_arm_has_no_taxonomy() {
    let campaign = Campaign::new();
    let run = campaign.mode(2, "writes").completes(&["--repetitions", "1"]);
    let event = campaign.events(&run, 1).remove(0);
    let [spec, code] = &event.produced.unwrap()[..] else { panic!("two files were written") };
    assert_eq!((&*spec.path, &*code.path), ("docs/specs/holds.md", "src/holds.py"));
    assert_eq!(
        spec.findings.as_ref().unwrap(),
        &["link.path.unresolved", "relation.target.suspect"]
    );
    assert_eq!(code.findings, Some(vec![]));
    assert_eq!(code.cites, Some(vec!["LIB-DEC-0002".to_owned()]));
    assert_eq!(event.calls.unwrap()[1].result, code.result);
    assert!(!campaign.repo.read("src/holds.py").contains("LIB-DEC-00011"));
}

#[test]
fn the_run_stops_at_the_budget_and_goes_on_with_more() {
    let campaign = Campaign::new();
    campaign.mode(2, "dear").stops(&[], "$0.55 of $1.00 is spent, and a session may cost $0.50");
    campaign.stops(&[], "is spent");
    assert_eq!(campaign.starts(), 2);
    campaign.repo.replace(".headwater/probe.yml", "100", "200");
    let run = campaign.completes(&[]);
    assert_eq!((campaign.starts(), &run["spent_cents"]), (8, &json!(85)));
}

#[test]
fn an_unknown_cost_stops_the_run_which_can_be_finished_early() {
    let campaign = Campaign::new();
    campaign.mode(2, "free").stops(&[], "reported no cost");
    let run = campaign.completes(&["--finish"]);
    assert_eq!((campaign.starts(), &run["transcripts"][1]["cost_cents"]), (2, &json!(10)));
    assert!(campaign.text(&run, 1).contains("observed 1 of 4 planned"));
}

#[test]
fn a_killed_run_resumes_and_repeats_only_what_was_lost() {
    let campaign = Campaign::new();
    // This returns only when nothing holds the pipes any more.
    let killed = campaign.mode(3, "kills").repo.command(&RUN).output().unwrap();
    assert_eq!(killed.status.code(), None);
    assert!(!String::from_utf8_lossy(&killed.stderr).contains("survivor"));
    campaign.repo.append(JOURNAL, "{\"ended\":{\"endi");

    let run = campaign.completes(&[]);
    assert_eq!(run["sessions"], json!({"planned": 8, "observed": 8, "resumed": 2}));
    assert_eq!((campaign.starts(), &run["spent_cents"]), (9, &json!(50)));
    assert!(campaign.desk.read("starts").lines().all(|it| !Utf8Path::new(it).exists()));
}

#[test]
fn other_conditions_are_never_mixed_into_a_run() {
    let campaign = Campaign::new();
    campaign.mode(2, "refused").stops(&[], "the agent failed: Overloaded");
    campaign.stops(&["--seed", "1"], "differs in: seed");
    campaign.mode(3, "upgraded").stops(&[], "the model changed");
    campaign.repo.append("CLAUDE.md", "Twice.\n");
    campaign.stops(&[], "differs in: files");
    assert_eq!(campaign.starts(), 3);
    let run = campaign.completes(&["--restart"]);
    assert_eq!((campaign.starts(), &run["sessions"]["resumed"]), (11, &json!(0)));
}

#[test]
fn a_session_that_times_out_has_no_event_and_leaves_no_child() {
    let campaign = Campaign::new();
    campaign.repo.append(".headwater/recorder.yml", "timeout_seconds: 1\n");
    let output = campaign.mode(1, "hangs").stops(&[], "timed out");
    assert!(!output.stderr.contains("survivor"));
    campaign.repo.replace(".headwater/recorder.yml", "seconds: 1", "seconds: 600");
    let run = campaign.completes(&[]);
    assert_eq!((campaign.starts(), campaign.events(&run, 0).len()), (8, 3));
}

#[test]
fn a_turn_cap_and_garbage_lose_no_more_than_they_must() {
    let campaign = Campaign::new();
    let run = campaign.mode(1, "capped").mode(3, "noisy").mode(5, "torn").completes(&[]);
    let events = campaign.events(&run, 0);
    let calls: Vec<_> = events.iter().map(|it| it.calls.as_ref().map(Vec::len)).collect();
    assert_eq!(calls, [Some(2), Some(2), None, Some(2)]);
    assert_eq!([&events[0].answer, &events[2].answer], [&Some(None), &Some(Some("no".into()))]);
    let text = campaign.text(&run, 0);
    assert!(text.contains("| turn cap | live | 0 |") && text.contains("| live | 3 |"), "{text}");
}

#[test]
fn nothing_starts_until_the_set_up_is_sound() {
    let campaign = Campaign::new();
    let (repo, file) = (&campaign.repo, ".headwater/recorder.yml");
    let sound = repo.read(file);
    repo.remove(file);
    campaign.stops(&[], "there is no default");
    for (text, reason) in [
        ("version: 2\nhost: x", "only version 1"),
        ("version: 1\ncommand: []", "is empty"),
        ("version: 1\ncommand: [./agent]", "turn cap"),
        ("version: 1\ncommand: [./agent, '{max_turns}']", "cannot run `./agent`"),
    ] {
        repo.write(file, text);
        campaign.stops(&[], reason);
    }
    repo.write(file, sound);
    campaign.stops(&["--journal", "notes/runs"], "every arm would see the journal");
    campaign.stops(&["--finish"], "has no unfinished run");
    repo.replace(".headwater/probe.yml", "CLAUDE.md, .headwater", "CLAUD.md");
    campaign.stops(&[], "removes no file");
    repo.write(".headwater/probe.yml", CONFIG);
    repo.append(DECISION, "\nPROBE-found looks for this.\n");
    campaign.stops(&[], "list it under `folds`");
    assert_eq!(campaign.starts(), 0);
    // A command that never started has begun no run.
    campaign.completes(&["--exclude", "PROBE-found"]);
}

#[test]
fn a_later_edit_changes_no_grade_and_marks_it_stale() {
    for has_record in [true, false] {
        let campaign = Campaign::new();
        let (repo, run) = (&campaign.repo, campaign.completes(&[]));
        let path = run["transcripts"][0]["path"].as_str().unwrap();
        if !has_record {
            repo.write(path, repo.read(path).split("\n## Recorded against").next().unwrap());
            repo.commit_all("Run");
        }
        let grade = || {
            let grade = repo.json(&["probe", "grade", path, "--json"]);
            (
                ["verdicts", "rate", "probes", "routing", "traversal"].map(|it| grade[it].clone()),
                grade["stale"].clone(),
            )
        };
        let (before, is_stale) = grade();
        assert_eq!(is_stale, false);
        for (file, part) in [
            ("src/holds.py", "code"),
            (".cursor/hooks.json", "hooks"),
            ("AGENTS.md", "instructions"),
        ] {
            assert!(
                repo.write(file, "{}")
                    .ok(&["probe", "stale"])
                    .contains(&format!("of the {part} has"))
            );
        }
        repo.replace("docs/probes/fine.md", "expected: [no]", "expected: [yes]");
        repo.remove("docs/probes/found.md").remove(DECISION);
        assert_eq!(grade(), (before, true.into()));
    }
}

#[test]
fn few_sessions_are_called_few_and_a_run_is_not_due_twice() {
    let campaign = Campaign::new();
    let run = campaign.completes(&["--repetitions", "1"]);
    let page = campaign.repo.ok(&[
        "probe",
        "grade",
        run["transcripts"][0]["path"].as_str().unwrap(),
        "--html",
    ]);
    assert!(
        page.contains("too few to tell the arms apart") && page.matches("<circle").count() == 6,
        "{page}"
    );
    assert!(campaign.run(&["--if-due"]).stdout.contains("is due on") && campaign.starts() == 4);
}

#[test]
fn an_arm_has_only_its_own_layers_and_no_hosts_leftovers() {
    let campaign = Campaign::new();
    let (repo, seen) = (&campaign.repo, campaign.desk.root().join("seen"));
    let script = format!(
        r#"ls -d CLAUDE.md .cursor 2>/dev/null | xargs >>'{seen}'; echo '{{"type":"turn.completed"}}'"#
    );
    let command = json!(["sh", "-c", script]);
    repo.write(".headwater/recorder.yml", format!("version: 1\nhost: codex\ncommand: {command}\n"));
    repo.write(".cursor/rules/a.mdc", "").append(
        ".headwater/probe.yml",
        "  \
additive: {budget_cents: 99, session_cost_cents: 1, repetitions: 1, arms: [scenario-0, scenario-1]}
layers: {claude: {paths: [CLAUDE.md]}}
scenarios: {0: {layers: []}, 1: {base: 0, layers: [claude]}}
",
    );
    campaign.completes(&["--repetitions", "1", "--exclude", "PROBE-fine"]);
    let run =
        repo.json(&["probe", "run", "--tier", "additive", "--exclude", "PROBE-fine", "--json"]);
    assert_eq!(campaign.desk.read("seen"), ".cursor CLAUDE.md\n\n.cursor\n.cursor CLAUDE.md\n");
    assert!(
        repo.ok(&["probe", "grade", run["transcripts"][1]["path"].as_str().unwrap()])
            .contains("The layer that")
    );
    assert_eq!(repo.ok(&["probe", "plan", "--delta", "--scenario", "1"]), "= claude CLAUDE.md\n");
}
