//! `headwater init`, on the layouts that projects really have.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{NOW, Repo};

const DECIDED: &str = "\n## Decision\n\nEvery job goes through one durable queue. Nothing else.\n";

fn repo(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::empty();
    files.iter().for_each(|(path, text)| _ = repo.write(path, text));
    repo
}

/// Runs `init`, and holds it to what it promises of any repository.
#[track_caller]
fn init(repo: &Repo) -> Value {
    let report = repo.json(&["init", "--front-matter", "--json", "--now", NOW, "--owner", "ops"]);
    for gate in [&["check", "--strict", "--now", NOW][..], &["taxonomy", "resolve", "--check"]] {
        repo.ok(gate);
    }
    assert_eq!(repo.json(&["init", "--front-matter", "--json", "--now", NOW])["files"], json!([]));
    report
}

/// The keys that were put before a body, which has to be as it was.
#[track_caller]
fn added(repo: &Repo, path: &str, body: &str) -> String {
    let text = repo.read(path);
    text.strip_suffix(body).unwrap().replace("---\n", "").trim_end().replace('\n', " | ")
}

#[test]
fn each_way_to_state_a_status_and_a_date_is_read() {
    for (head, expected) in [
        ("Date: 2021-03-04\n\n## Status\n\nAccepted\n", "status: accepted | date: 2021-03-04"),
        ("- Status: **Proposed**\n- Date: 4 March 2021\n", "status: proposed | date: 2021-03-04"),
        ("**Status:** ~~Accepted~~ Rejected  \n**Date:** 01/04/2021\n", "status: rejected"),
        (
            "| Status | Deprecated |\n|---|---|\n| Date | 2021/03/04 |\n",
            "status: deprecated | date: 2021-03-04",
        ),
        ("## Status: On hold\n", "status: on-hold"),
        ("```\nStatus: accepted\n```\n", ""),
    ] {
        let body = format!("# ADR-007: Queues: one\n\n{head}{DECIDED}");
        let repo = repo(&[("docs/adr/007-queues.md", &body)]);
        init(&repo);
        let keys = "id: ADR-0007 | title: \"Queues: one\" | summary: Every job goes through one durable queue.";
        let expected = format!("{keys} | {expected}");
        assert_eq!(
            added(&repo, "docs/adr/007-queues.md", &body),
            expected.trim_end_matches([' ', '|'])
        );
    }
}

#[test]
fn a_succession_gets_both_halves() {
    let old = "# Cron\n\n- Status: superseded by [queues](20210304-queues.md)\n";
    let new = "# Queues\n\n- Status: accepted\n";
    let repo = repo(&[("docs/adr/20200101-cron.md", old), ("docs/adr/20210304-queues.md", new)]);
    assert_eq!(init(&repo)["held"]["findings"], json!({}));
    assert_eq!(
        added(&repo, "docs/adr/20200101-cron.md", old),
        "id: ADR-20200101-cron | title: Cron | status: superseded | date: 2020-01-01 | relations: |   superseded_by: |     - ADR-20210304-queues"
    );
    assert!(
        repo.read("docs/adr/20210304-queues.md").contains("supersedes:\n    - ADR-20200101-cron")
    );
}

#[test]
fn existing_keys_serve_where_they_can() {
    let first = "\u{feff}---\r\nstatus: Final # ok\r\ndescription: Jobs wait in a queue.\r\n---\r\nText\r\n";
    let repo = repo(&[("rfcs/rfc-1.md", first)]);
    init(&repo);
    assert_eq!(
        repo.read("rfcs/rfc-1.md"),
        first.replace("queue.\r\n", "queue.\r\nid: RFC-0001\r\n")
    );

    let second = "---\nstatus: superseded by RFC-1\n---\n";
    let repo = self::repo(&[("rfcs/rfc-1.md", first), ("rfcs/rfc-2.md", second)]);
    init(&repo);
    assert!(repo.read("rfcs/rfc-1.md").contains("\r\nstate: final\r\n"));
    assert!(
        repo.read("rfcs/rfc-2.md")
            .contains("state: superseded\nrelations:\n  superseded_by:\n    - RFC-0001")
    );
}

#[test]
fn existing_identifiers_stay() {
    for (ids, minted) in [(["DR-01", "DR-02"], "DR-03"), (["queues", "DR-02"], "3-c")] {
        let [a, b] = ids.map(|id| format!("---\nid: {id}\n---\n{DECIDED}"));
        let repo = repo(&[("adr/1-a.md", &a), ("adr/2-b.md", &b), ("adr/3-c.md", DECIDED)]);
        assert_eq!(init(&repo)["held"]["findings"], json!({}));
        assert!(repo.read("adr/3-c.md").starts_with(&format!("---\nid: {minted}\n")));
    }
}

#[test]
fn a_large_repository_is_sorted_onto_shelves() {
    let record = &format!("# Queues\n\nStatus: accepted\n{DECIDED}");
    let repo = repo(&[
        (".gitignore", "build/\n"),
        ("README.md", "# Shop"),
        ("build/docs/0001-a.md", record),
        ("docs/adr/0000-template.md", record),
        ("docs/adr/0001-a.md", record),
        ("docs/adr/0002-use-a-template.md", "# Templates\n\n[gone](gone.md)"),
        ("docs/adr/0003-broken.md", "---\ntitle: a: b\n---\n"),
        ("docs/adr/glossary.md", "# Glossary"),
        ("docs/runbooks/db/restore.md", "# Restore"),
        ("docs/setup.md", "# Setup"),
        ("keps/12-sidecars/README.md", "# Sidecars\n\nStatus: provisional"),
        ("node_modules/x/docs/adr/0001-a.md", record),
        ("services/billing/adr/0001-a.md", record),
        ("services/billing/main.go", ""),
    ]);
    assert_snapshot!(repo.run(&["init", "--front-matter", "--now", NOW, "--owner", "ops"]));
    init(&repo);
    assert!(repo.read("services/billing/adr/0001-a.md").contains("id: BILLING_ADR-0001"));
}

#[test]
fn a_later_run_adopts_what_is_new_and_excuses_nothing_else() {
    let repo = Repo::empty();
    assert_eq!(init(&repo)["adopted"], json!([]));
    assert_eq!(repo.findings(), [""; 0]);
    repo.write("docs/decisions/0001-a.md", DECIDED)
        .write("docs/rfcs/0001-b.md", "# B\n\nStatus: draft\n");
    assert_eq!(init(&repo)["adopted"], json!(["docs/decisions/0001-a.md", "docs/rfcs/0001-b.md"]));

    repo.append("docs/decisions/0001-a.md", "[gone](gone.md)\n").write("docs/guides/c.md", "# C\n");
    assert_eq!(
        repo.json(&["init", "--front-matter", "--json"])["adopted"],
        json!(["docs/guides/c.md"])
    );
    assert_eq!(repo.run(&["check", "--strict"]).status, 1);
}

#[test]
fn a_dry_run_prints_the_patch_that_a_real_one_applies() {
    let [dry, real] = [(); 2].map(|()| repo(&[("adr/0001-a.md", DECIDED)]));
    let patch = dry.run(&["init", "--front-matter", "--dry-run"]).stdout;
    assert!(!dry.root().join(".headwater").exists());
    dry.write("patch", patch).git(&["apply", "patch"]);
    real.run(&["init", "--front-matter"]);
    for path in ["adr/0001-a.md", ".headwater/taxonomy.lock", ".headwater/ids/decision/ADR-0001"] {
        assert_eq!(dry.read(path), real.read(path));
    }
}

#[test]
fn a_later_run_holds_what_it_causes_in_older_records() {
    let repo = repo(&[("adr/0001-a.md", "# A\n\nStatus: Accepted\n"), ("src/a.py", "")]);
    init(&repo);
    assert!(repo.read(".headwater/overlay.yml").contains(r#"title: "Decisions""#));
    assert_eq!(repo.run(&["link", "ADR-0001", "governs", "src"]).status, 0);
    repo.write("adr/0002-b.md", "# B\n\n## Status\n\nAccepted\n\nSupersedes [A](0001-a.md)\n");
    init(&repo);
    assert!(!repo.read("adr/0001-a.md").contains("superseded_by"), "it says that it is in force");
    repo.replace("adr/0001-a.md", "status: accepted", "status: superseded");
    repo.replace("adr/0001-a.md", "Status: Accepted", "Status: Superseded");
    repo.write("adr/0003-c.md", "# C\n\n## Status\n\nAccepted\n\nSupersedes [A](0001-a.md)\n");
    init(&repo);
    assert!(repo.read("adr/0001-a.md").contains("superseded_by"));
}

#[test]
fn a_key_that_cannot_serve_and_a_half_removed_setup_are_named() {
    let repo = repo(&[("adr/0001-a.md", "---\nstatus: on hold\n---\n# A\n")]);
    assert!(repo.run(&["init", "--front-matter"]).stderr.contains("so `state` takes its place"));
    let output = repo.remove(".headwater/taxonomy.yml").run(&["init", "--front-matter"]);
    assert!(output.stderr.contains("`.headwater/taxonomy.yml` is missing"), "{output}");
}

#[test]
fn a_later_run_gives_the_first_guides_the_starters_kind() {
    for (records, guide) in [("doc/adr/0001-a.md", "doc/setup.md"), ("README.md", "docs/setup.md")]
    {
        let repo = repo(&[(records, DECIDED)]);
        init(&repo);
        init(repo.write(guide, "# Setup\n"));
        assert!(repo.read(guide).contains("id: GUIDE-setup"), "{}", repo.read(guide));
        let rfc = guide.replace("setup.md", "rfcs/0001-b.md");
        assert_eq!(
            init(repo.write(&rfc, "# B\n\nStatus: draft\n"))["shelves"][0]["kind"],
            "other_specification"
        );
    }
}

#[test]
fn a_subfolder_of_a_checkout_is_governed_only_on_request() {
    let repo = repo(&[("docs/adr/0001-a.md", "# Queues\n")]);
    repo.git(&["init", "-q"]);
    assert!(repo.run_in("docs", &["init"]).stderr.contains("not the top of the git checkout"));
    assert_eq!(repo.run_in("docs", &["init", "--root", "."]).status, 0);
}

#[test]
fn a_new_record_without_a_summary_is_told_to_get_one() {
    let repo = Repo::empty();
    init(&repo);
    let hint = "add a `summary`";
    assert!(repo.ok(&["new", "decision", "--title", "One"]).contains(hint));
    assert!(!repo.ok(&["new", "decision", "--title", "Two", "--summary", "Why."]).contains(hint));
}
