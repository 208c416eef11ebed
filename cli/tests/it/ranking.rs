//! The gate of `route`, and the order of what passes it.

use serde_json::{Value, json};

use crate::support::Repo;

fn ids(repo: &Repo, task: &str, budget: &str) -> Vec<String> {
    let route = repo.json(&["route", task, "--json", "--budget", budget]);
    let id = |it: &Value| it["id"].as_str().unwrap().trim_start_matches("LIB-").to_owned();
    route["pointers"].as_array().unwrap().iter().map(id).collect()
}

/// Writes a document whose file name says nothing of its subject.
fn add(repo: &Repo, id: &str, title: &str, more_fields: &str) {
    let (scheme, name) = id.split_once('-').unwrap();
    let shelf = match scheme {
        "DEC" => "decisions",
        "SPEC" => "specs",
        _ => "guides",
    };
    let fields = format!("id: LIB-{id}\ntitle: {title}\nstatus: active\n{more_fields}");
    repo.write(&format!("docs/{shelf}/{name}.md"), format!("---\n{fields}\n---\n"));
}

fn barcodes() -> Repo {
    let repo = Repo::library();
    add(&repo, "SPEC-a", "Barcodes", "");
    add(&repo, "SPEC-b", "Barcodes", "");
    add(&repo, "GUIDE-c", "Barcodes", "form: runbook");
    add(&repo, "GUIDE-d", "Barcodes", "form: runbook");
    add(&repo, "GUIDE-e", "Barcodes", "form: tutorial");
    add(&repo, "DEC-0009", "Barcodes on the back cover", "");
    repo
}

#[test]
fn the_question_picks_the_purpose_and_its_kinds_take_turns() {
    let repo = barcodes();
    assert_eq!(ids(&repo, "why barcodes", "1"), ["DEC-0009"]);
    assert_eq!(ids(&repo, "how do I do barcodes", "3"), ["GUIDE-c", "GUIDE-e", "GUIDE-d"]);
    assert_eq!(ids(&repo, "what does a barcode do?", "2"), ["SPEC-a", "SPEC-b"]);
}

#[test]
fn a_task_that_asks_nothing_is_open_to_every_purpose() {
    let repo = barcodes();
    assert_eq!(ids(&repo, "barcodes", "5"), ["GUIDE-c", "SPEC-a", "DEC-0009", "GUIDE-e", "SPEC-b"]);
    let route = repo.json(&["route", "it is slow when barcodes do this", "--json"]);
    assert_eq!(route["matched"], json!([]));
}

#[test]
fn a_turn_never_goes_to_a_weak_match() {
    let repo = barcodes();
    add(&repo, "SPEC-f", "Barcode scanner calibration", "");
    assert_eq!(ids(&repo, "why calibrate barcode scanners", "5"), ["SPEC-f"]);
}

#[test]
fn the_gate_gives_the_same_verdicts_in_a_larger_corpus() {
    let repo = Repo::library();
    for size in [0, 400] {
        for n in 0..size {
            add(&repo, &format!("SPEC-n{n}"), &format!("Topic{n} of area{}", n % 20), "");
        }
        assert_eq!(ids(&repo, "allow a third renewal of a loan", "5"), ["SPEC-loans"], "{size}");
        for task in ["fix the typo", "speed up the copy of shader buffers", "what about the"] {
            assert_eq!(ids(&repo, task, "5"), [""; 0], "{task} at {size}");
        }
    }
}

#[test]
fn a_nucleus_wins_a_tie_with_its_satellite() {
    let repo = Repo::library();
    add(&repo, "DEC-0008", "Printed barcodes", "");
    add(&repo, "SPEC-a", "Barcodes", "");
    assert_eq!(ids(&repo, "barcodes", "5"), ["SPEC-a", "DEC-0008"]);
    add(&repo, "SPEC-a", "Barcodes", "relations: {implements: LIB-DEC-0008}");
    assert_eq!(ids(&repo, "barcodes", "5"), ["DEC-0008", "SPEC-a"]);
}

#[test]
fn a_superseded_match_brings_its_successor_first() {
    let repo = Repo::library();
    let route = repo.json(&["route", "daily charges", "--json"]);
    let [newer, older] = &route["pointers"].as_array().unwrap()[..] else { panic!("{route}") };
    let mut lent = older["evidence"].clone();
    lent["succeeds"] = json!("LIB-DEC-0001");
    assert_eq!((&newer["id"], &newer["evidence"]), (&json!("LIB-DEC-0002"), &lent));
    assert_eq!(older["terminal_state"], "superseded");
    assert!(route["text"].as_str().unwrap().contains("[superseded]"));
    assert_eq!(ids(&repo, "daily charges", "1"), ["DEC-0002"]);
}

#[test]
fn an_identifier_or_a_path_finds_its_document_outright() {
    let repo = Repo::library();
    add(&repo, "SPEC-holds-v2", "Other", "");
    for (task, id) in [
        ("see (LIB-DEC-0002).", "DEC-0002"),
        ("per lib-dec-2's wording", "DEC-0002"),
        ("LIB-SPEC-holds-v2を直す", "SPEC-holds-v2"),
        ("edit docs/standards/privacy.md:3", "STD-privacy"),
    ] {
        let route = repo.json(&["route", task, "--json", "--budget", "1"]);
        assert_eq!(route["pointers"][0]["evidence"]["by"], "name", "{task}");
        assert_eq!(ids(&repo, task, "1"), [id], "{task}");
    }
}

#[test]
fn other_scripts_route_too() {
    let repo = Repo::library();
    add(&repo, "SPEC-a", "返却期限の延長", "");
    add(&repo, "SPEC-b", "Возврат книг", "");
    add(&repo, "SPEC-c", "Prêts différés", "");
    assert_eq!(ids(&repo, "返却期限を変更する", "5"), ["SPEC-a"]);
    assert_eq!(ids(&repo, "ошибка возврата книги", "5"), ["SPEC-b"]);
    assert_eq!(ids(&repo, "le pret differe", "5"), ["SPEC-c"]);
}

const PROXIES: &str = "# Networks\n\nTraffic can go through a SOCKS proxy. Pass `--tunnel-port`, or set `max_hops` in `relay.toml`.\n";

/// Three pages with no set-up.
fn manual() -> Repo {
    let repo = Repo::empty();
    repo.write("docs/networks.md", PROXIES)
        .write("docs/storage.md", "# Storage\n\nBodies are kept on disk, and evicted by age.\n")
        .write("CONTRIBUTING.md", "# Contributing\n\n## Running tests\n\nWrite tests, run the linter, commit and push for review.\n");
    repo
}

fn paths(repo: &Repo, task: &str) -> Vec<String> {
    let route = repo.json(&["route", task, "--json"]);
    route["pointers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["path"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn prose_and_the_code_that_a_page_mentions_reach_it() {
    let repo = manual();
    for task in [
        "support SOCKS proxies",
        "the daemon panics whenever maxHops overflows a signed byte",
        "the daemon ignores --tunnel-port under heavy parallel usage",
        "validate the encoding of conf/relay.toml eagerly at boot",
    ] {
        assert_eq!(paths(&repo, task), ["docs/networks.md"], "{task}");
    }
}

#[test]
fn chatter_neither_drowns_a_task_nor_opens_the_gate() {
    let repo = manual();
    let chatter = "Good morning! Sorry to bother you again. Please write tests and run the linter. Then commit, and push it for review.\n\n";
    assert_eq!(paths(&repo, &chatter.repeat(30)), [""; 0]);
    for times in [1, 30] {
        let task = format!("{0}Support SOCKS proxies.\n\n{0}", chatter.repeat(times));
        assert_eq!(paths(&repo, &task), ["docs/networks.md"]);
    }
}

#[test]
fn navigation_and_the_text_of_links_are_evidence() {
    let repo = manual();
    repo.write("mkdocs.yml", "site_name: A\nnav:\n  - Disk quotas: storage.md\n");
    assert_eq!(paths(&repo, "quotas"), ["docs/storage.md"]);
    repo.append("CONTRIBUTING.md", "\nSee the [janitor](docs/storage.md).\n");
    assert_eq!(paths(&repo, "janitor evicts")[0], "docs/storage.md");
}

#[test]
fn changelogs_placeholders_and_editions_do_not_crowd_out_the_page() {
    let repo = manual();
    for path in
        ["CHANGELOG.md", "docs/de/networks.md", "docs/v1/networks.md", "docs/networks.ja.md"]
    {
        repo.write(path, PROXIES);
    }
    repo.write("docs/socks.md", "# Proxies\n\nTODO\n")
        .append("docs/de/networks.md", "\n## Weiterleitung\n");
    let offered = paths(&repo, "traffic through a SOCKS proxy");
    assert!(
        offered[0] == "docs/networks.md" && !offered[1..].iter().any(|it| it.contains("networks")),
        "{offered:?}"
    );
    assert_eq!(paths(&repo, "Weiterleitung"), ["docs/de/networks.md"]);
}

#[test]
fn a_record_that_has_ended_never_leads_a_live_one_in_its_line() {
    let repo = Repo::empty();
    let record = |name: &str, status: &str, relations: &str, title: &str| {
        let fields = format!("id: ADR-{name}\nstatus: {status}\nrelations: {{{relations}}}");
        repo.write(&format!("adr/{name}-a.md"), format!("---\n{fields}\n---\n# {title}\n"));
    };
    record("0001", "superseded", "superseded_by: ADR-0002", "Paper receipts");
    record("0002", "accepted", "supersedes: ADR-0001", "Receipts by mail, and barcodes");
    record("0003", "rejected", "supersedes: ADR-0002", "Barcodes");
    repo.ok(&["init"]);
    for task in ["paper receipts", "barcodes", "ADR-0003 and ADR-0002"] {
        assert_eq!(paths(&repo, task)[0], "adr/0002-a.md", "{task}");
    }
}

#[test]
fn why_tells_the_evidence_and_what_a_missing_page_lacks() {
    let repo = manual();
    let why = |task, page| repo.json(&["route", task, "--json", "--expect", page])["why"].take();
    let pages = why("SOCKS proxy networks", "docs/storage.md");
    assert_eq!(pages[0]["evidence"][0], json!({"field": "title", "terms": ["networks"]}));
    assert_eq!(
        (&pages[1]["verdict"], &pages[1]["lacks"][0]),
        (&json!("no_shared_word"), &json!("socks"))
    );
    assert_eq!(why("defragment shader buffers by age", "docs/storage.md")[0]["verdict"], "gated");
    repo.write("tests/a.md", "# Quotas");
    assert_eq!(why("quotas", "tests/a.md")[0]["verdict"], "not_indexed");
    assert!(
        repo.ok(&["route", "--why", "SOCKS proxy"])
            .contains("docs/networks.md: offered as number 1")
    );
}
