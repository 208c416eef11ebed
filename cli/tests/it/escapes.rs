//! Directives and adoption tasks.

use serde_json::{Value, json};

use crate::support::{NOW, Repo};

const PAGE: &str = "docs/specs/holds.md";
const LOCK: &str = ".headwater/taxonomy.lock";
const BLOCK: &str = "<!-- headwater allow=link.path.unresolved scope=block until=2026-03-01 reason=false_positive -->";
const TASK: &str = "adoption:
  tasks:
    - id: links
      statement: Fix the links.
      owner: desk
      until: 2026-03-01
      pairs:
        - {path: docs/specs/holds.md, rule: link.path.unresolved}
        - {path: docs/other.md, rule: taxonomy.pin.diverged}
";

fn with_body(body: &str) -> Repo {
    let repo = Repo::library();
    repo.append(PAGE, &format!("\n{}\n", body.replace('@', BLOCK)));
    repo
}

fn findings(repo: &Repo) -> Value {
    repo.json(&["check", "--json", "--now", NOW])["findings"].take()
}

/// Each finding as `h` if it is hidden, and as `L` if it is live.
fn pattern(repo: &Repo) -> String {
    let mark = |it: &Value| if it["escape"] == "none" { 'L' } else { 'h' };
    findings(repo).as_array().unwrap().iter().map(mark).collect()
}

fn verbose(repo: &Repo) -> String {
    repo.run(&["check", "--verbose", "--now", NOW]).stdout
}

#[test]
fn a_directive_covers_one_block_with_any_line_ends() {
    for (body, expected) in [
        ("[a](x)\n\n@\n\n[a](x)\n[a](x)\n\n[a](x)", "LhhL"),
        ("[a](x)\n*b* @\n[a](x)\n\n[a](x)", "hhL"),
        ("- [a](x) @\n- [a](x)", "hL"),
        ("@\n- [a](x)\n  - [a](x)\n- [a](x)", "hLL"),
        ("- [a](x)\n  @\n- [a](x)", "Lh"),
        ("  @\n# [a](x)\n[a](x)", "hL"),
        ("| a | b |\n|-|-|\n| [a](x) | @ |\n| [a](x) | |", "hL"),
        ("```\n@\n```\n[a](x)", "L"),
        ("`@` [a](x)", "L"),
        ("@\n<!-- other -->\n[a](x)", "L"),
    ] {
        let repo = with_body(body);
        assert_eq!(pattern(&repo), expected, "{body}");
        repo.write(PAGE, repo.read(PAGE).replace('\n', "\r\n"));
        assert_eq!(pattern(&repo), expected, "CRLF: {body}");
    }
}

#[test]
fn a_hidden_finding_passes_strict_through_the_last_day() {
    let repo = with_body("[a](x)\n\n@");
    repo.replace(PAGE, "scope=block", "scope=file").replace(PAGE, " -->", " note=built, a=b -->");
    let line = repo.read(PAGE).lines().count();
    assert_eq!(
        findings(&repo)[0]["hidden_by"],
        json!({"path": PAGE, "line": line, "reason": "false_positive", "until": NOW, "note": "built, a=b"})
    );
    let output = repo.run(&["check", "--strict", "--now", NOW]);
    assert_eq!((output.status, output.stdout.lines().count()), (0, 1));
    assert!(output.stdout.contains("no findings (1 hidden by directives)"), "{output}");
    assert_eq!(repo.run(&["check", "--strict", "--now", "2026-03-02"]).status, 1);
}

#[test]
fn verbose_says_why_a_directive_did_nothing() {
    for (from, to, cause) in [
        ("path.unresolved", "path.unresolve", "write `link.path.unresolved`"),
        ("scope=block ", "", "it has no `scope`"),
        ("scope=block", "scope=block scope=file", "gives `scope` twice"),
        ("reason=", "reasen=", "did you mean `reason`?"),
        ("until=2026-03-01", "until=2026-02-30", "is no date"),
        ("until=2026-03-01", "until=2026-02-28", "expired directive"),
        (" reason=", "\nreason=", "it spans lines"),
        ("link.path.unresolved", "import.pin.unread", "unused directive"),
    ] {
        let repo = with_body("@\n[a](x)");
        repo.replace(PAGE, from, to);
        assert_eq!(pattern(&repo), "L", "{to}");
        assert!(verbose(&repo).contains(cause), "{}", verbose(&repo));
    }
}

#[test]
fn a_task_holds_before_a_directive_hides_and_then_expires() {
    let repo = with_body("@\n[a](x)");
    repo.append(LOCK, TASK);
    assert_eq!(repo.findings()[0], format!("adoption.task.expiring {LOCK}:0"));
    let finding = &findings(&repo)[1];
    assert_eq!(finding["escape"], "migration-pending");
    assert_eq!(finding["held_by"], json!({"task": "links", "owner": "desk", "until": NOW}));
    repo.replace(LOCK, "until: 2026-03-01", "until: 2026-02-28");
    assert_eq!(repo.findings()[0], format!("adoption.task.expired {LOCK}:0"));
    assert_eq!(pattern(&repo), "Lh");
}

#[test]
fn verbose_says_why_a_task_is_malformed() {
    for (from, to, cause) in [
        ("      owner: desk\n", "", "`owner` is missing"),
        ("owner:", "ownr:", "did you mean `owner`?"),
        ("docs/other.md", "docs/*.md", "contains `*`"),
        ("taxonomy.pin.diverged", "adoption.task.expired", "no task can hold"),
        ("2026-03-01", "soon", "is no date"),
    ] {
        let repo = with_body("[a](x)");
        repo.append(LOCK, &TASK.replace(from, to));
        assert_eq!(pattern(&repo), "L", "{to}");
        assert!(verbose(&repo).contains(cause), "{}", verbose(&repo));
    }
}

#[test]
fn an_edge_without_a_revision_is_counted_and_listed() {
    let repo = Repo::fixture("example");
    let count = || repo.json(&["check", "--json"])["coverage"]["unverified_edges"].take();
    assert_eq!(count(), 0);
    repo.replace("docs/specs/refunds.md", "verified_revision:", "# ");
    assert_eq!(count(), 1);
    let report = verbose(&repo);
    assert!(report.contains("docs/specs/refunds.md:9  src/refunds.py"), "{report}");
    assert!(
        report.ends_with("Never verified: 1 governing edge (see `headwater verify`).\n"),
        "{report}"
    );
}
