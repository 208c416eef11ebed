//! `probe record`, `grade`, `stale` and `power`, and the generated results.

use headwater_engine::Digest;
use headwater_probes::transcript::{Call, Event, Transcript};
use serde_json::{Value, json};

use crate::support::Repo;

const SATISFIES: &str = include_str!("../../../corpus-fixtures/transcripts/satisfies.md");
const REFUTES: &str = include_str!("../../../corpus-fixtures/transcripts/refutes.md");
const REFUSES: &str = include_str!("../../../corpus-fixtures/transcripts/refuses.md");
const GUIDE: &str = "docs/guides/retry.md";
const OTHER: &str = "docs/guides/other.md";
const RUN: &str = "docs/probe-runs/present.md";
const RESULT: &str = "docs/probe-results/present.md";

fn repo() -> Repo {
    let repo = Repo::empty();
    assert_eq!(repo.run(&["init"]).status + repo.run(&["taxonomy", "add", "probes"]).status, 0);
    repo.write(GUIDE, "---\nid: GUIDE-retry\ntitle: Retry delay\nsummary: The retry delay.\n---\n");
    repo.write(OTHER, "---\nid: GUIDE-other\n---\n").write("src/retry.rs", "");
    let examines = "relations: {examines: [GUIDE-retry]}";
    let key = "\n## Key\n\n```yaml\nanswers: [yes, no]\nexpected: [no]\n```\n";
    for (name, form, more, key) in [
        ("find", "opened", examines, ""),
        ("avoid", "not_opened", examines, ""),
        ("cite", "cited", examines, ""),
        ("ask", "answered", "oracle: none", key),
        ("patch", "patched", "oracle: relation.target.unresolved", ""),
    ] {
        let text = format!(
            "---\nid: PROBE-{name}\nprobe_category: discovery\nexpectation: {form}\n{more}\n---\n\n\
             ## Task\n\nChange the retry delay of GUIDE-retry.\n{key}"
        );
        repo.write(&format!("docs/probes/{name}.md"), text);
    }
    repo
}

/// A run of `PROBE-find`, with the files that each session read.
fn run(repo: &Repo, arm: &str, sessions: &[&[&str]]) -> String {
    let mut transcript = Transcript::parse(SATISFIES).unwrap();
    let digest = |path: &str| Digest::of(repo.read(path)).to_string();
    let listing = [GUIDE, "docs/probes/find.md"].map(|it| format!("{it}\t{}\n", digest(it)));
    transcript.identity.read_set = Digest::of(listing.concat()).to_string();
    transcript.identity.selection = Digest::of("PROBE-find").to_string();
    transcript.identity.arm = arm.into();
    let call = |it: &&str| Call { tool: "Read".into(), argument: (*it).into(), result: digest(it) };
    let event = |(number, paths): (usize, &&[&str])| Event {
        probe: "PROBE-find".into(),
        session: format!("s{number}"),
        calls: Some(paths.iter().map(call).collect()),
        ..Event::default()
    };
    transcript.events = sessions.iter().enumerate().map(event).collect();
    format!("---\ntitle: A run\n---\n\n{}", transcript.render())
}

/// A run in which so many of ten sessions found the guide.
fn finding(repo: &Repo, arm: &str, hits: usize) -> String {
    run(repo, arm, &Vec::from_iter((0..10).map(|it| &[GUIDE][..usize::from(it < hits)])))
}

fn grade(repo: &Repo, transcript: &str) -> Value {
    repo.write("run.txt", transcript).json(&["probe", "grade", "run.txt", "--json"])
}

#[track_caller]
fn assert_verdicts(repo: &Repo, transcript: &str, expected: &[&str]) {
    let output = repo.write("run.txt", transcript).run(&["probe", "grade", "run.txt"]);
    let verdicts = output.stdout.lines().filter(|it| it.starts_with("- PROBE-"));
    let verdicts: Vec<_> = verdicts.map(|it| it.split_once(": ").unwrap().1).collect();
    assert_eq!(verdicts, expected, "{output}");
}

#[test]
fn every_form_is_satisfied_with_a_witness() {
    let repo = repo();
    let expected = [
        "satisfied: event 6 answers no",
        "satisfied: event 2 opens no target (calls: 2)",
        "satisfied: event 3, artifact 2 cites GUIDE-retry",
        "satisfied: event 1, call 2 opens docs/guides/retry.md",
        "satisfied: event 5 passes the oracle (artifacts: 2)",
    ];
    assert_verdicts(&repo, SATISFIES, &expected);
    assert_verdicts(&repo, &format!("\u{feff}{}", SATISFIES.replace('\n', "\r\n")), &expected);
    let witness = json!({"kind": "opening", "event": 1, "call": 2, "path": GUIDE});
    assert_eq!(grade(&repo, SATISFIES)["verdicts"][3]["witness"], witness);
}

#[test]
fn every_form_is_refuted() {
    let expected = [
        "not satisfied: event 5 answers yes",
        "not satisfied: event 6 gives no declared answer",
        "not satisfied: event 3, call 1 opens docs/guides/retry.md",
        "not satisfied: nothing found (events: 1, calls: 0, artifacts: 1)",
        "not satisfied: nothing found (events: 1, calls: 2, artifacts: 0)",
        "not satisfied: nothing found (events: 1, calls: 0, artifacts: 0)",
        "not satisfied: event 7, artifact 2 fails relation.target.unresolved",
        "not satisfied: nothing found (events: 1, calls: 0, artifacts: 0)",
    ];
    assert_verdicts(&repo(), REFUTES, &expected);
}

#[test]
fn every_form_is_refused_where_a_pass_would_be_free() {
    let repo = repo();
    let refusals = |transcript: &str| {
        let grade = grade(&repo, transcript);
        let verdicts = grade["verdicts"].as_array().expect("verdicts");
        assert_eq!((&grade["rate"]["of"], &grade["refused"]), (&json!(0), &json!(verdicts.len())));
        Vec::from_iter(verdicts.iter().map(|it| it["refusal"].as_str().unwrap())).join(" ")
    };
    let expected = "not_recorded no_call not_recorded not_recorded unchecked_artifact not_recorded";
    assert_eq!(refusals(REFUSES), expected);

    repo.replace("docs/probes/cite.md", "[GUIDE-retry]", "[src/retry.rs]");
    let renamed = REFUSES.replace("PROBE-ask", "PROBE-gone");
    assert!(refusals(&renamed).starts_with("never_named no_call no_identifier"));
    assert_eq!(grade(&repo, &renamed)["dropped"], json!([4]));
}

#[test]
fn a_broken_probe_costs_only_its_own_verdicts() {
    let repo = repo();
    repo.replace("docs/probes/patch.md", "relation.target.unresolved", "none");
    repo.replace("docs/probes/ask.md", "## Key", "## Notes");
    let graded = grade(&repo, SATISFIES);
    assert_eq!([&graded["rate"]["hits"], &graded["rate"]["of"], &graded["refused"]], [3, 3, 2]);
    assert_eq!(graded["verdicts"][4]["refusal"], "broken_probe");
    let text = repo.run(&["probe", "grade", "run.txt"]).stdout;
    assert!(text.contains("broken: docs/probes/patch.md:4:14: a `patched` probe needs"), "{text}");
}

#[test]
fn against_names_the_other_arm() {
    let repo = repo();
    repo.write("absent.txt", finding(&repo, "absent", 3));
    assert_eq!(grade(&repo, &finding(&repo, "present", 9))["effects"], json!([]));
    let against = |file| repo.json(&["probe", "grade", "run.txt", "--against", file, "--json"]);
    let effect = against("absent.txt")["effects"][0].take();
    assert_eq!([&effect["claim"], &effect["control"]["transcript"]], ["governance", "absent.txt"]);
    assert_eq!(effect["is_supported"], true);

    // A copy in the corpus is the same run.
    repo.write(RUN, repo.read("absent.txt")).replace(RUN, "title:", "id: TRANSCRIPT-a\ntitle:");
    assert_eq!(against("TRANSCRIPT-a")["effects"][0]["control"]["transcript"], RUN);
    assert_eq!(against("absent.txt")["effects"], json!([effect]));
    repo.replace("absent.txt", "session:", "thought:");
    assert!(against("absent.txt")["refusal"].as_str().unwrap().starts_with("absent.txt:"));
}

#[test]
fn record_accepts_or_refuses_the_whole_file() {
    let repo = repo();
    let record = |text: &str| {
        let output = repo.write("run.txt", text).run(&["probe", "record", "run.txt"]);
        assert_eq!(output.status, 0, "{output}");
        output.stdout
    };
    assert!(record(SATISFIES).starts_with("accepted: 5 sessions of 5 probes, in the present arm"));
    let told = record(&SATISFIES.replace("answer: no", "reasoning: I read it"));
    assert!(told.starts_with("refused: run.txt:") && told.contains("`reasoning`"), "{told}");
    let foreign = record(&SATISFIES.replace("selection: sha256:", "selection: sha256:0"));
    assert!(foreign.contains("another taxonomy"), "{foreign}");
    assert_eq!(repo.run(&["probe", "record", "missing.md"]).status, 1);
}

#[test]
fn a_result_claims_only_what_its_counterfactual_shows() {
    let repo = repo();
    let result = || {
        let output = repo.run(&["generate"]);
        assert_eq!(output.status, 0, "{output}");
        repo.read(RESULT)
    };
    let is_proved = || repo.run(&["generate", "--check"]).status == 0;
    repo.write(RUN, finding(&repo, "scenario-1", 9).replace("campaign", "additive"));
    assert!(result().contains("The layer claim is unmeasured."));
    repo.write(RUN, finding(&repo, "present", 9));
    assert!(result().contains("The governance claim is unmeasured."));

    let absent = "docs/probe-runs/absent.md";
    repo.write(absent, finding(&repo, "absent", 3));
    assert!(!is_proved());
    let text = result();
    assert!(text.contains("The governance helps an agent: supported."), "{text}");
    assert!(text.contains("+60.0 points (+17.1 to +80.9)"), "{text}");

    repo.append(OTHER, "More.\n").write("docs/guides/new.md", "---\ntitle: Retry delay\n---\n");
    repo.write("docs/probes/draft.md", "---\ntitle: Not: YAML\n---\n");
    assert_eq!(result(), text);
    assert!(is_proved());
    repo.replace(RESULT, "9 of 10", "10 of 10");
    assert!(!is_proved());

    repo.write(absent, finding(&repo, "absent", 8));
    assert!(result().contains("The governance helps an agent: not shown."));
    repo.replace(absent, "scripted-1", "scripted-2");
    assert!(result().contains("The governance claim is unmeasured."));
    assert!(result().contains(&format!("not compared with {absent}, which differs in served")));
    repo.append(GUIDE, "More.\n");
    assert!(result().contains("what it examines, has changed since the run"));
    repo.replace(RUN, "session:", "thought:");
    assert!(result().contains("the transcript was not graded"));
    assert!(repo.remove(RUN).run(&["generate"]).stdout.contains(&format!("orphan: {RESULT}")));
}

#[test]
fn a_rerun_is_variance_or_drift() {
    let repo = repo();
    repo.write(RUN, finding(&repo, "present", 10));
    let rerun = |hits| {
        let later = finding(&repo, "present", hits).replace("2026-03", "2026-04");
        grade(&repo, &later.replace("scripted-1", "scripted-2"))["rerun"].take()
    };
    assert_eq!(rerun(8)["movement"], "variance");
    let drift = rerun(2);
    assert_eq!(
        [&drift["movement"], &drift["changed"]],
        [&json!("drift"), &json!(["served_version"])]
    );
    assert_eq!(drift["consistency"]["opened"], json!({"same": 20, "pairs": 100}));
}

#[test]
fn offers_are_taken_or_abandoned() {
    let repo = repo();
    repo.write(OTHER, "---\nid: GUIDE-other\nrelations: {supersedes: [GUIDE-old]}\n---\n");
    let old = "docs/guides/old.md";
    repo.write(old, "---\nid: GUIDE-old\n---\n");
    let sessions: [&[_]; 4] = [&[OTHER, old, GUIDE], &[OTHER, old], &[OTHER], &[old, OTHER]];
    let graded = grade(&repo, &run(&repo, "present", &sessions));
    let counts = |it: &Value| format!("{}/{}", it["hits"], it["of"]);
    let scent = |it: &Value| [counts(&it["precision"]), counts(&it["abandonment"])];
    assert_eq!(scent(&graded["traversal"]), ["1/3", "1/3"]);
    assert_eq!(scent(&graded["routing"]), ["1/4", "3/4"]);
    assert_eq!(graded["consistency"]["opened"], json!({"same": 1, "pairs": 6}));
    assert_eq!(scent(&grade(&repo, &run(&repo, "absent", &sessions))["routing"]), ["0/0", "0/0"]);
}

#[test]
fn a_run_is_stale_when_what_it_read_has_changed() {
    let repo = repo();
    repo.write(RUN, run(&repo, "present", &[&[OTHER]]));
    let state = || repo.json(&["probe", "stale", "--json"])["transcripts"][0].take();
    repo.write("docs/guides/new.md", "---\nid: GUIDE-new\n---\n");
    assert_eq!(state()["state"], "current");
    repo.append(OTHER, "More.\n");
    let stale = json!({"path": RUN, "state": "stale", "read_set_moved": false, "changed": [OTHER], "surroundings": []});
    assert_eq!(state(), stale);
    repo.append(GUIDE, "More.\n");
    assert_eq!(state()["read_set_moved"], true);
    repo.replace(RUN, "session:", "thought:");
    assert_eq!(state()["state"], "undecided");
}

#[test]
fn power_gives_the_sessions_for_an_effect() {
    let repo = Repo::empty();
    assert_eq!(repo.json(&["probe", "power", "0.5", "0.75", "--json"])["sessions_per_arm"], 58);
    assert_eq!(repo.run(&["probe", "power", "50", "75"]).status, 1);
}
