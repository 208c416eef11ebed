//! Repositories as people already have them: with no `.headwater`, and after an `init` that leaves
//! their pages alone.

use crate::support::{Repo, ok};

const POLL: &str = "docs/adr/0001-poll.md";

fn ordinary() -> Repo {
    let repo = Repo::empty();
    repo.write("README.md", "# Shop\n\nA till for small shops, with [records](docs/adr/0001-poll.md).\n")
        .write(POLL, "# 1. Poll for jobs\n\n## Status\n\nSuperseded - [2. Push](0002-push.md)\n\n## Decision\n\nWorkers poll the queue each second.\n")
        .write("docs/adr/0002-push.md", "# 2. Push jobs\n\n| Status | Date |\n|---|---|\n| Accepted | Jan 19, 2025 |\n\n## Decision\n\nThe broker pushes each job to a worker.\n")
        .write("docs/adr/README.md", "# Records\n")
        .write("docs/adr/template.md", "# {Title}\n\n[ADR-0005](0005-example.md)\n")
        .write("docs/refunds.md", "---\nid: refunds\nstatus: beta\n---\n# Refund an order\n\nA customer can return an order within a month.\n")
        .write("tests/fixtures/a.md", "[a](gone.md)\n")
        .write("src/till.py", "");
    repo.git(&["init", "-q"]);
    repo.commit_all("Start");
    repo
}

#[test]
fn it_works_at_once_from_any_folder_and_writes_nothing() {
    let repo = ordinary();
    assert!(
        ok(repo.run_in("src", &["check", "--strict"]))
            .starts_with("Checked 5 documents: no findings")
    );
    assert!(repo.ok(&["route", "refund an order"]).contains("docs/refunds.md"));
    let explained = repo.json(&["explain", "--json", "docs/adr/0002-push.md"]);
    assert_eq!([&explained["kind"], &explained["state"]], ["decision", "accepted"]);
    assert!(explained["related"].to_string().contains(POLL), "{explained}");
    assert!(repo.ok(&["graph"]).contains("Poll for jobs"));
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");

    repo.write("AGENTS.md", "Read [this](gone.md).\n");
    assert_eq!(repo.findings(), ["link.path.unresolved AGENTS.md:1"]);
    repo.ok(&["mv", POLL, "docs/adr/0001-polling.md"]);
    assert!(repo.read("README.md").contains("0001-polling.md"));
    repo.refuses(&["link", "README.md", "governs", "src/till.py"], "headwater init");
}

#[test]
fn init_writes_only_its_own_folder_and_any_page_can_then_govern() {
    let repo = ordinary();
    repo.ok(&["init", "--owner", "team"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "?? .headwater/\n");
    assert_eq!(repo.findings(), [""; 0]);
    assert!(repo.ok(&["related", "ADR-0001"]).contains("ADR-0002"));
    repo.ok(&["new", "decision", "--title", "Cap refunds"]);
    assert!(repo.root().join("docs/adr/0003-cap-refunds.md").exists());

    repo.ok(&["link", "README.md", "governs", "src/till.py"]);
    assert!(repo.read("README.md").starts_with("---\nrelations:\n"));
    assert_eq!(repo.write("src/till.py", "x").findings(), ["relation.target.suspect README.md:4"]);
}

#[test]
fn a_claim_to_supersede_a_record_in_force_is_no_edge() {
    for (claim, edge) in
        [("[the first](0001-a.md)", None), ("amends [the first](0001-a.md) for tax", Some("amend"))]
    {
        let repo = Repo::empty();
        repo.write("docs/adr/0001-a.md", "# A\n\nStatus: accepted\n");
        repo.write(
            "docs/adr/0002-b.md",
            format!("# B\n\n- Status: accepted\n- Supersedes: {claim}\n"),
        );
        for init in [&["init"][..], &["init", "--front-matter"]] {
            repo.ok(init);
            let related = repo.ok(&["related", "--json", "ADR-0001"]);
            assert!(
                !related.contains("supersede") && related.contains("amend") == edge.is_some(),
                "{related}"
            );
        }
    }
}

#[test]
fn records_are_told_by_content_and_a_flag_corrects_a_guess() {
    let kind = |flags: &[&str]| {
        let repo = Repo::empty();
        repo.write(
            "docs/design/DR-0001-a.md",
            "# DR-0001 — .NET only\n\nStatus: accepted\n\n## Decision\n\nYes.\n",
        );
        repo.ok(&[&["init"], flags].concat());
        let page = repo.json(&["explain", "--json", "docs/design/DR-0001-a.md"]);
        let graph = repo.ok(&["graph", "--format", "html"]);
        assert!(page["kind"].is_null() || graph.contains("\".NET only\""), "{graph}");
        page["kind"].as_str().map(str::to_owned)
    };
    assert_eq!(kind(&[]).unwrap(), "decision");
    assert_eq!(kind(&["--kind", "docs/design=specification"]).unwrap(), "specification");
    assert_eq!(kind(&["--ignore", "docs/design/**"]), None);
}

#[test]
fn a_new_record_continues_its_series_past_other_branches() {
    let repo = Repo::empty();
    repo.write(".adr-dir", "log\n")
        .write("log/0001-a.md", "# A\n\nStatus: accepted\n")
        .git(&["init", "-qb", "main"]);
    repo.ok(&["init"]);
    repo.commit_all("Start");
    repo.git(&["checkout", "-qb", "other"]);
    repo.ok(&["new", "decision", "--title", "B"]);
    repo.commit_all("B");
    repo.git(&["checkout", "-q", "main"]);
    assert!(repo.ok(&["new", "decision", "--title", "C"]).contains("log/0003-c.md"));

    let dated = Repo::empty();
    dated.write("docs/adr/20260102-a.md", "# A\n\nStatus: accepted\n").ok(&["init"]);
    assert!(
        dated
            .ok(&["new", "decision", "--title", "B", "--now", "2026-09-14"])
            .contains("20260914-b.md")
    );
}

#[test]
fn each_way_to_write_front_matter_gives_the_same_page() {
    let explained = |front_matter: &str| {
        let repo = Repo::empty();
        repo.write("a.md", format!("{front_matter}\n\n# Heading\n"));
        assert_eq!(repo.findings(), [""; 0], "{front_matter}");
        repo.ok(&["explain", "--json", "a.md"])
    };
    let clean = explained("---\ntitle: Tills\nsummary: Tills\nstatus: draft\n---");
    assert!(clean.contains("Tills") && clean.contains("draft"), "{clean}");
    for other in [
        "+++\ntitle = 'Tills'\nsummary = \"Tills\"\nstatus = 'draft'\ndate = 2025-01-04T10:00:00Z\n[menu]\nweight = 1\n+++",
        "{\n  \"title\": \"Tills\",\n  \"summary\": \"Tills\",\n  \"status\": \"Draft\"\n}",
        "---\nbase: &base {title: &name Tills, status: accepted}\n<<: *base\nsummary: *name\nstatus: draft\n---",
    ] {
        assert_eq!(explained(other), clean, "{other}");
    }

    let bomb: String =
        (1..30).map(|it| format!("a{it}: &a{it} [*a{0}, *a{0}]\n", it - 1)).collect();
    let report =
        Repo::empty().write("a.md", format!("---\na0: &a0 x\n{bomb}---\n")).ok(&["check", "-q"]);
    assert!(report.contains("the aliases expand to more than the limit"), "{report}");
}

#[test]
fn no_key_is_written_that_the_generator_reads_its_own_way() {
    let record = "# Queues\n\nStatus: accepted\n\n## Decision\n\nYes.\n";
    for (config, text, folder, taken) in [
        ("docusaurus.config.js", "export default {presets: ['classic']}", "docs", "\nid:"),
        ("mkdocs.yml", "site_name: A", "docs", "\nstatus:"),
        ("book.toml", "[book]", "src", "---"),
    ] {
        let repo = Repo::empty();
        repo.write(config, text).write(&format!("{folder}/adr/0001-queues.md"), record);
        repo.ok(&["init", "--front-matter"]);
        repo.ok(&["new", "decision", "--title", "Locks"]);
        for (name, id) in [("0001-queues", "ADR-0001"), ("0002-locks", "ADR-0002")] {
            let path = format!("{folder}/adr/{name}.md");
            assert!(!repo.read(&path).contains(taken), "{}", repo.read(&path));
            assert_eq!(repo.json(&["explain", "--json", &path])["id"], id);
        }
    }
}
