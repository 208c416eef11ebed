//! What makes an edge suspect, who hears of it, and what a green check rules out.

use super::{FEES, SPEC, complaints, shop};
use crate::support::{NOW, Repo};

#[test]
fn a_suspect_edge_names_files_and_symbols_and_verify_shows_the_change() {
    let repo = shop();
    repo.write(
        "src/fees.py",
        format!("# Fees.\n{}", FEES.replace(" * ", "*").replace('\n', "\r\n")),
    );
    assert_eq!(complaints(&repo), "");
    repo.write("src/fees.py", FEES.replace("* RATE", "+ RATE"))
        .write("src/new.py", "")
        .remove("src/fees_test.py");
    let changes = "`src/fees.py` (`fee`), `src/fees_test.py` (removed), `src/new.py` (new);";
    assert!(complaints(&repo).contains(changes), "{}", complaints(&repo));
    let document = repo.read(SPEC);
    insta::assert_snapshot!(repo.ok(&["verify", "src/fees.py"]));
    assert_eq!((complaints(&repo), repo.read(SPEC)), (String::new(), document));
    // The stamp that `link` wrote fits again, but the document has moved on.
    repo.git(&["checkout", "src"]);
    assert!(complaints(repo.remove("src/new.py")).contains("`src/fees.py` (`fee`)"));
    repo.ok(&["verify", "--all"]);
    assert_eq!(repo.ok(&["verify", "--all"]), "No edge is suspect.\n");
}

#[test]
fn an_edge_leaves_out_what_it_excludes() {
    let repo = shop();
    repo.ok(&["link", "ADR-0001", "governs", "!*_test.py"]);
    repo.write("src/fees_test.py", "A = 2\n").write("src/more/b_test.py", "");
    assert_eq!(complaints(&repo), "");
    assert!(repo.ok(&["explain", "src/fees_test.py"]).contains("Nothing governs it"));
    assert!(repo.ok(&["coverage"]).contains("1 of 3"));
    repo.ok(&["unlink", "ADR-0001", "governs", "!*_test.py"]);
    assert!(complaints(&repo).contains("`src/fees_test.py` (`A`)"));
    repo.refuses(&["link", "ADR-0001", "governs", "!*.go"], "reaches `*.go`");
}

#[test]
fn a_stamp_without_readings_keeps_its_meaning() {
    let repo = shop();
    assert_eq!(complaints(repo.remove(".headwater/readings")), "");
    assert!(
        complaints(repo.append("src/fees.py", "# More.\n")).contains("relation.target.suspect")
    );
    repo.write(".headwater/settings.yml", "inline_stamps: true\n").ok(&["verify", "ADR-0001"]);
    assert_eq!(complaints(repo.remove(".headwater/readings")), "");
}

#[test]
fn the_gate_names_what_a_commit_makes_suspect_and_one_setting_makes_that_fail() {
    let repo = shop();
    repo.append("src/fees.py", "CAP = 9\n").git(&["add", "-A"]);
    let said = repo.ok(&["check", "--gate"]);
    assert!(
        said.contains(&format!("1 document suspect:\n  {SPEC}: `src/fees.py` (`CAP`)\n")),
        "{said}"
    );
    repo.commit_all("Cap");
    repo.write("notes.txt", "").git(&["add", "-A"]);
    assert_eq!(repo.ok(&["check", "--gate"]), "");
    repo.write(".headwater/settings.yml", "rules: {relation.target.suspect: error}\n");
    assert_eq!(repo.run(&["check", "--strict"]).status, 1);
}

#[test]
fn edges_follow_a_move_that_git_made() {
    for has_readings in [true, false] {
        let repo = shop();
        repo.write("lib/a.py", "A = 1\n").write("docs/guides/start.md", "# Start\n");
        repo.ok(&["link", "ADR-0001", "governs", "lib/a.py"]);
        repo.ok(&["link", "ADR-0001", "see_also", "GUIDE-start"]);
        if !has_readings {
            repo.remove(".headwater/readings");
        }
        repo.commit_all("More");
        for (old, new) in [
            ("src", "app"),
            ("lib/a.py", "lib/b.py"),
            ("docs/guides/start.md", "docs/guides/begin.md"),
        ] {
            repo.git(&["mv", old, new]);
        }
        repo.ok(&["check", "--fix"]);
        assert_eq!(complaints(&repo), "");
        assert!(complaints(repo.append("lib/b.py", "B = 1\n")).contains("`lib/b.py` has changed"));
    }
}

#[test]
fn a_document_that_cannot_be_read_is_an_error_and_keeps_its_code() {
    for (broken, rule) in [
        ("<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\nrelations:", "document.conflicted"),
        ("a: [\nrelations:", "document.unreadable"),
    ] {
        let repo = shop();
        assert!(
            complaints(repo.replace(SPEC, "relations:", broken))
                .contains(&format!("error[{rule}]"))
        );
        let said = repo.ok(&["explain", "src/fees.py"]);
        assert!(said.contains("seems to govern it") && !said.contains("Nothing governs"), "{said}");
        assert_eq!(repo.json(&["coverage", "--json"])["ungoverned"], serde_json::json!([]));
    }
    let example = "\n```\n<<<<<<< HEAD\n=======\n>>>>>>> b\n```\n";
    assert_eq!(complaints(shop().append(SPEC, example)), "");
}

#[test]
fn a_lock_that_lags_behind_its_sources_is_an_error() {
    for (path, old, new) in [
        (".headwater/overlay.yml", "add:\n", "add:\n  kinds.guide.facets.require: [title]\n"),
        (".headwater/taxonomy.yml", "  overlay: .headwater/overlay.yml\n", ""),
    ] {
        assert!(complaints(shop().replace(path, old, new)).contains("error[taxonomy.lock.stale]"));
    }
}

#[test]
fn a_task_holds_what_was_there_and_can_be_listed_extended_and_closed() {
    let repo = Repo::empty();
    repo.git(&["init", "-q"]);
    repo.write("docs/a.md", "# A\n\n[Old](old.md)\n")
        .ok(&["init", "--owner", "docs", "--now", NOW]);
    repo.write("docs/a.md", "# A\n\n[New](new.md)\n\n[Older](old.md)\n").ok(&[
        "mv",
        "docs/a.md",
        "docs/b.md",
    ]);
    let said = complaints(&repo);
    assert!(said.contains("new.md") && !said.contains("old.md"), "{said}");
    assert!(repo.ok(&["tasks", "--now", NOW]).contains("holds 1 finding until 2026-05-30"));
    repo.ok(&["tasks", "AD-1", "--until", "2026-03-10"]);
    assert!(complaints(&repo).contains("adoption.task.expiring"));

    // A task from before there were lists holds all, until `infer` gives it one.
    assert!(!complaints(repo.remove(".headwater/held.yml")).contains("new.md"));
    repo.ok(&["infer", "--write", "--owner", "docs", "--now", NOW]);
    assert!(complaints(repo.append("docs/b.md", "\n[C](c.md)\n")).contains("c.md"));
    repo.ok(&["tasks", "AD-1", "--close"]);
    assert!(complaints(&repo).contains("old.md"));
}
