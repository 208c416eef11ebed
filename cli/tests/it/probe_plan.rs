//! `probe plan`.

use headwater_engine::Digest;
use serde_json::json;

use crate::support::Repo;

const CONFIG: &str = ".headwater/probe.yml";
const GUIDE: &str = "docs/guides/retry.md";
const ASK: &str = "docs/probes/ask.md";
const FIND: &str = "docs/probes/find.md";

fn repo() -> Repo {
    let repo = Repo::empty();
    assert_eq!(repo.run(&["init"]).status + repo.run(&["taxonomy", "add", "probes"]).status, 0);
    repo.write(GUIDE, "---\nid: GUIDE-retry\n---\n").write("src/retry.rs", "");
    repo.write(
        FIND,
        "---\nid: PROBE-find\nprobe_category: discovery\nexpectation: opened\noracle: none\n\
         relations: {examines: [GUIDE-retry, src/retry.rs]}\n---\n\n## Task\n\nWait longer.\n",
    );
    repo.write(
        ASK,
        "---\nid: PROBE-ask\nprobe_category: consistency\nexpectation: answered\n---\n\n\
         ## Task\n\n### Phrasing 1\n\nOne\nline?\n\n### Phrasing 2\n\nTwo?\n\n### Phrasing 3\n\nThree?\n\n\
         ## Key\n\n```yaml\nanswers: [yes, no]\nexpected: [no]\n```\n",
    );
    repo.write(
        CONFIG,
        "instrument: [docs/probes]\nfolds: [nav.yml]\nanswer_keys: {PROBE-ask: [notes]}\n\
         sets: {asking: [PROBE-ask]}\ntiers:\n  \
         regression: {budget_cents: 40, session_cost_cents: 20, repetitions: 1, arms: [present]}\n  \
         campaign:\n    budget_cents: 9000\n    session_cost_cents: 20\n    repetitions: 2\n    \
         max_turns: 40\n    arms: [present, absent, mcp]\n    ablation: [CLAUDE.md]\n    \
         components: {mcp: [.mcp.json]}\n",
    );
    repo
}

#[track_caller]
fn plan(repo: &Repo, flags: &str) -> String {
    let output =
        repo.run(&Vec::from_iter(["probe", "plan"].into_iter().chain(flags.split_whitespace())));
    assert_eq!(output.status, 0, "{output}");
    output.stdout
}

#[track_caller]
fn assert_refused(repo: &Repo, flags: &str, reason: &str) {
    let text = plan(repo, flags);
    let (_, said) = text.split_once("## This run does not start\n\n").expect(&text);
    assert!(said.contains(reason), "{text}");
}

#[test]
fn the_text_has_the_markers_that_recorders_parse() {
    let repo = repo();
    repo.write("docs/guides/other.md", "---\nid: GUIDE-other\n---\n")
        .write("docs/loose.md", "---\n");
    let listing = |paths: &[&str]| {
        let line = |it: &&str| format!("{it}\t{}\n", Digest::of(repo.read(it)));
        Digest::of(paths.iter().map(line).collect::<String>())
    };
    let text = plan(&repo, "--tier campaign --seed 7");
    for marker in [
        &format!("\ntree: {}\n", listing(&["docs/guides/other.md", GUIDE, ASK, FIND])),
        &format!("\nread_set: {}\nseed: 7\n", listing(&[GUIDE, ASK, FIND])),
        &format!("\nselection: {}\n", Digest::of("PROBE-ask\nPROBE-find")),
        "\ntier: campaign\narms: [present, absent, mcp]\n",
        "\n- PROBE-ask (docs/probes/ask.md)\n    category: consistency\n    expects: answered\n",
        "\n    answers: yes, no\n    expected: no\n",
        "\n    examines: GUIDE-retry at docs/guides/retry.md, src/retry.rs\n",
        "12 sessions, at a declared $0.20 each",
        "$2.40, against a ceiling of $90.00.",
        "stops at a turn cap of 40",
    ] {
        assert!(text.contains(marker), "{marker}\n{text}");
    }
}

#[test]
fn the_seed_rotates_the_phrasings_alike_in_every_arm() {
    let repo = repo();
    let prompts = |seed| {
        let args = ["probe", "plan", "--json", "--tier=campaign", "--set=asking", "--seed", seed];
        let sessions = repo.json(&args)["sessions"].take();
        json!(Vec::from_iter(sessions.as_array().unwrap().iter().map(|it| &it["prompt"])))
    };
    let twice = |a, b| json!([a, a, a, b, b, b]);
    assert_eq!(prompts("0"), twice("One\nline?", "Two?"));
    assert_eq!(prompts("5"), twice("Three?", "One\nline?"));

    let saved = repo.read(ASK).replace("## Key", "## expectation").replace('\n', "\r\n");
    repo.write(ASK, format!("\u{feff}{saved}"));
    assert_eq!(prompts("0"), twice("One\nline?", "Two?"));
}

#[test]
fn the_lists_are_printed_alone() {
    let repo = repo();
    for (flags, printed) in [
        ("--instrument", "docs/probes\n"),
        ("--folds --json", "{\"version\":\"1.0\",\"paths\":[\"nav.yml\"]}\n"),
        ("--answer-keys PROBE-ask", "notes\n"),
        ("--answer-keys PROBE-find", ""),
        ("--tier campaign --delta --arm absent", "- CLAUDE.md\n"),
        ("--tier campaign --delta --arm mcp", "+ .mcp.json\n"),
    ] {
        assert_eq!(plan(&repo, flags), printed);
    }
}

#[test]
fn a_selection_that_is_undeclared_or_past_the_budget_does_not_start() {
    let repo = repo();
    for (flags, reason) in [
        ("--tier documentation", "is not declared"),
        ("--tier additive", "`additive` is not declared"),
        ("--tier campaign --arm present", "one batch"),
        ("--arm absent", "has no arm `absent`"),
        ("--set askin", "did you mean `asking`?"),
        ("--exclude PROBE-fnd", "did you mean `PROBE-find`?"),
        ("--category discovery --exclude PROBE-find", "no probe is left"),
        ("--repetitions 2", "not 2"),
    ] {
        assert_refused(&repo, flags, reason);
    }
    assert_eq!(repo.json(&["probe", "plan", "--json"])["starts"], true);
    repo.replace(CONFIG, "budget_cents: 40", "budget_cents: 39");
    assert_refused(&repo, "", "$0.40 (2 × $0.20), and the budget of `regression` is $0.39");
    assert_eq!(repo.json(&["probe", "plan", "--json"])["starts"], false);

    repo.replace(CONFIG, "[CLAUDE.md]", "[docs/guide, src]");
    assert_refused(&repo, "--tier campaign", "examines src/retry.rs, which the arm `absent`");
    assert!(plan(&repo, "--tier campaign --set asking").contains("## Cost"));
}

#[test]
fn no_name_of_a_probe_in_the_configuration_is_passed_over() {
    let repo = repo();
    repo.replace(CONFIG, "[PROBE-ask]", &format!("[PROBE-ask, {FIND}]"));
    assert!(plan(&repo, "--set asking").contains("PROBE-find"));
    repo.replace(CONFIG, "{PROBE-ask:", "{PROBE-aks:");
    let output = repo.run(&["probe", "plan"]).to_string();
    assert!(output.contains("`PROBE-aks` under `answer_keys` is no probe"), "{output}");
}

#[test]
fn a_broken_probe_refuses_a_plan_that_leaves_it_out() {
    let repo = repo();
    for (path, from, to, reason) in [
        (FIND, "id: PROBE-find\n", "", "has no `id`"),
        (FIND, "id: PROBE-find", "id: PROBE-ask", "`PROBE-ask` too"),
        (FIND, "oracle: none", "title: Wait: how long", "docs/probes/find.md:"),
        (FIND, "discovery", "Discovery", "did you mean `discovery`?"),
        (FIND, "opened", "patched", "needs an oracle"),
        (FIND, "opened\noracle: none", "patched\noracle: tests", "is no rule"),
        (FIND, "none", "link.path.unresolved", "only a `patched` probe"),
        (FIND, "GUIDE-retry, src/retry.rs", "GUIDE-gone", "examines nothing"),
        (FIND, "opened", "answered", "needs a closed set"),
        (ASK, "answered", "cited", "only an `answered` probe"),
        (ASK, "[no]", "[no, yes]", "every answer is expected"),
        (ASK, "[no]", "[]", "no answer is expected"),
        (ASK, "[no]", "[maybe]", "ask.md:26:11: `maybe` is expected"),
    ] {
        let good = repo.read(path);
        repo.replace(path, from, to);
        let other = if path == ASK { "--category discovery" } else { "--category consistency" };
        assert_refused(&repo, other, reason);
        repo.write(path, good);
    }
}

#[test]
fn a_new_answered_probe_has_a_key_to_fill_in() {
    let (repo, path) = (repo(), "docs/probes/wait.md");
    let new =
        "new probe --title Wait --facet probe_category=discovery --facet expectation=answered";
    assert_eq!(repo.remove(ASK).run(&Vec::from_iter(new.split(' '))).status, 0);
    assert_refused(&repo, "", "no answer is expected");
    repo.replace(path, "expected: []", "expected: [no]");
    assert_refused(&repo, "", "the probe has no task");
    repo.replace(path, "TODO: write this section.", "May it wait?");
    assert!(plan(&repo, "").contains("expected: no"));
}

#[test]
fn what_looks_like_a_slip_is_warned_of() {
    let repo = repo();
    assert_eq!(repo.run(&["probe", "plan", "--exclude", ASK]).stderr, "");
    repo.replace(CONFIG, "instrument:", "instruments:").replace(CONFIG, "max_turns", "max_turn");
    let output = repo.replace(FIND, "src/retry.rs", "GUIDE-gone").run(&["probe", "plan"]);
    for words in ["mean `instrument`", "mean `max_turns`", "binds to nothing", "can read this one"]
    {
        assert!(output.stdout.contains("## Cost") && output.stderr.contains(words), "{output}");
    }
}

#[test]
fn an_invalid_configuration_exits_1() {
    let repo = repo();
    let good = repo.read(CONFIG);
    for (from, to, reason) in [
        ("budget_cents: 40, ", "", "`budget_cents` is missing"),
        ("budget_cents: 40", "budget_cents: 0.4", "a whole number"),
        ("max_turns: 40", "max_turns: 0", "`max_turns` is 0"),
        ("campaign:", "campain:", "did you mean `campaign`?"),
        ("[present, absent, mcp]", "[absent, mcp]", "compares `present`"),
        ("[present, absent, mcp]", "[present, mcp]", "which the tier does not run"),
        ("{mcp: [.mcp.json]}", "{}", "nothing tells the arm `mcp`"),
        ("[CLAUDE.md]", "[../CLAUDE.md]", "climbs above"),
        ("[notes]", "[/notes]", "is absolute"),
        ("asking:", "first: [PROBE-ask], asking:", "in the set `first` already"),
        ("tiers:", "version: 2\ntiers:", "only version 1"),
    ] {
        let output = repo.write(CONFIG, good.replace(from, to)).run(&["probe", "plan"]);
        assert!(output.status == 1 && output.stderr.contains(reason), "{reason}\n{output}");
    }
    assert_eq!(repo.remove(CONFIG).run(&["probe", "plan"]).status, 1);
}
