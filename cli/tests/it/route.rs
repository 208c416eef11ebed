use serde_json::{Value, json};

use crate::support::Repo;

fn route(repo: &Repo, task: &str) -> Value {
    repo.json(&["route", task, "--json"])
}

/// Each pointer as `identifier by`.
fn offered(route: &Value) -> Vec<String> {
    let line = |it: &Value| format!("{} {}", it["id"], it["evidence"]["by"]).replace('"', "");
    route["pointers"].as_array().unwrap().iter().map(line).collect()
}

fn write_spec(repo: &Repo, slug: &str, title: &str, more_fields: &str, body: &str) {
    let fields = format!("id: LIB-SPEC-{slug}\ntitle: {title}\nstatus: active\n{more_fields}");
    repo.write(&format!("docs/specs/{slug}.md"), format!("---\n{fields}---\n{body}\n"));
}

#[test]
fn the_text_says_why_and_how_to_govern() {
    let repo = Repo::library();
    repo.append("src/holds.py", "# changed\n");
    let task = "src/holds.py src/[id].py overdue loan pauses borrowing";
    let output = repo.run(&["route", task, "--budget", "1"]);
    let lines: Vec<_> = output.stdout.lines().collect();
    assert!(lines[1].starts_with("  docs/specs/holds.md (Holds) — How members"), "{output}");
    assert_eq!(lines[2], "    governs src/holds.py");
    assert_eq!(lines[3], "    suspect: src/holds.py changed after this was verified");
    assert!(lines[4].contains("more withheld"), "{output}");
    assert_eq!(lines[5], "  src/[id].py is in the governed scope, and nothing governs it");
    assert_eq!(lines[7..], ["    relations:", "      governs:", "        - src/[id].py"]);
    assert_eq!(repo.json(&["route", task, "--budget", "1", "--json"])["text"], output.stdout);
}

#[test]
fn a_path_is_found_inside_punctuation() {
    let repo = Repo::library();
    for word in ["src/holds.py:12:3", "(`./src/holds.py`).", "src/holds.py's", "src\\holds.py."] {
        assert_eq!(route(&repo, word)["anchors"], json!(["src/holds.py"]), "{word}");
    }
    for word in [
        "/src/holds.py",
        "https://a/src/holds.py",
        "../src/holds.py",
        "holds.py",
        "/a/node_modules/b/src/holds.py",
    ] {
        assert_eq!(route(&repo, word)["anchors"], json!([]), "{word}");
    }
    assert_eq!(offered(&route(&repo, "src/loans/unwritten.py"))[0], "LIB-SPEC-loans anchor");
}

#[cfg(unix)]
#[test]
fn a_path_is_followed_through_a_link() {
    let repo = Repo::library();
    std::os::unix::fs::symlink("src/loans", repo.root().join("lending")).unwrap();
    assert_eq!(route(&repo, "lending/new.py")["anchors"], json!(["src/loans/new.py"]));
}

#[test]
fn an_edge_is_suspect_until_it_is_stamped_again() {
    let repo = Repo::library();
    let suspect = || route(&repo, "src/holds.py")["pointers"][0]["evidence"]["suspect"].clone();
    assert_eq!(suspect(), json!([]));
    repo.append("src/holds.py", "# changed\n");
    let edge = &suspect()[0];
    assert_eq!(edge["target"], "src/holds.py");
    let [verified, current] = ["verified", "current"].map(|key| edge[key].as_str().unwrap());
    repo.replace("docs/specs/holds.md", verified, current);
    assert_eq!(suspect(), json!([]));
}

#[test]
fn named_documents_use_up_the_budget_and_are_never_cut() {
    let repo = Repo::library();
    let task = "Charge a daily fine for loans and renewals in src/loans/a.py and src/holds.py";
    let route = repo.json(&["route", task, "--budget", "1", "--json"]);
    let expected = [
        "LIB-SPEC-loans anchor",
        "LIB-SPEC-holds anchor",
        "LIB-DEC-0002 name",
        "LIB-DEC-0001 name",
    ];
    assert_eq!(offered(&route), expected);
}

#[test]
fn a_name_needs_two_words_after_its_number() {
    let repo = Repo::library();
    write_spec(&repo, "a", "4.2 Shelf marks", "", "");
    write_spec(&repo, "b", "7 Barcodes", "", "");
    let route = route(&repo, "7 barcodes and SHELF-marks");
    assert_eq!(offered(&route), ["LIB-SPEC-a name"]);
    assert_eq!(route["pointers"][0]["evidence"]["words"], json!(["shelf", "marks"]));
}

#[test]
fn a_single_character_tells_two_names_apart() {
    let repo = Repo::library();
    write_spec(&repo, "a", "Phase 1 rollout", "", "");
    write_spec(&repo, "b", "Phase 2 rollout", "", "");
    let route = route(&repo, "plan the phase 2 rollout");
    assert_eq!(offered(&route), ["LIB-SPEC-b name", "LIB-SPEC-a terms"]);
    assert_eq!(route["pointers"][0]["evidence"]["words"], json!(["phase", "rollout"]));
}

#[test]
fn cues_rank_above_prose() {
    let repo = Repo::library();
    write_spec(&repo, "a", "Desks", "", "## Barcodes");
    write_spec(&repo, "b", "Barcodes", "", "");
    write_spec(
        &repo,
        "c",
        "Trolleys",
        "",
        "They have a barcode. A barcode is read, and then the barcode is kept.",
    );
    write_spec(&repo, "d", "Barcodes", "", "");
    repo.write("docs/untyped.md", "# Barcodes\n");
    let route = route(&repo, "the barcode");
    assert_eq!(
        offered(&route),
        ["LIB-SPEC-b terms", "LIB-SPEC-d terms", "LIB-SPEC-a terms", "LIB-SPEC-c terms"]
    );
    let evidence = json!({"by": "terms", "terms": ["barcode"], "rank": 3, "of": 4});
    assert_eq!(route["pointers"][2]["evidence"], evidence);

    write_spec(&repo, "e", "Kiosks", "", "Call `printReceipt`.");
    assert_eq!(offered(&repo.json(&["route", "print_receipt", "--json"])), ["LIB-SPEC-e terms"]);
}

#[test]
fn only_a_file_in_scope_is_ungoverned() {
    let repo = Repo::library();
    repo.write(".gitignore", "*.pyc\n").write("src/desk/a.py", "");
    let route = route(&repo, "src/new.py src/new.pyc src/desk src/holds.py tools/new.py");
    assert_eq!(route["ungoverned"], json!([{"path": "src/new.py", "relations": ["governs"]}]));
}

#[test]
fn silence_has_a_reason_and_is_no_failure() {
    let repo = Repo::library();
    for (task, reason) in [
        ("a ?", "no_terms"),
        ("xylophone", "no_document_reached"),
        ("why is that", "no_document_reached"),
    ] {
        assert_eq!(route(&repo, task)["silence"]["reason"], reason, "{task}");
        repo.ok(&["route", task]);
    }
    assert_eq!(route(&repo, "holds").get("silence"), None);
}

#[test]
fn a_summary_stays_on_its_line_and_an_assertion_is_stated() {
    let repo = Repo::library();
    let fields = "summary: \"One\\ntwo\\e[0m\"\nprovenance: {warrant: asserted}\n";
    write_spec(&repo, "a", "Barcodes", fields, "");
    let text = repo.run(&["route", "barcodes"]).stdout;
    assert!(text.contains("(Barcodes) — One two [0m [unwarranted"), "{text}");
}

#[test]
fn no_task_and_no_budget_are_refused() {
    let repo = Repo::library();
    for args in [&["route", "--json"][..], &["route", "holds", "--budget", "0"]] {
        let output = repo.run(args);
        assert_eq!((output.status, output.stdout.as_str()), (1, ""), "{args:?}");
    }
}

#[test]
fn a_path_is_found_in_a_trace_a_diff_or_quotes_and_from_a_subfolder() {
    let repo = Repo::library();
    let absolute = repo.root().join("src/holds.py");
    for task in [
        &format!("File \"{absolute}\", line 3, in hold"),
        &format!("see file://{absolute}#L3"),
        "at hold (/home/runner/work/library/src/holds.py:3:1)",
        "C:\\work\\library\\src\\holds.py:3",
        "--- a/src/holds.py\n+++ b/src/holds.py\n@@ -1 +1 @@",
        "src/holds.py#L3-L9",
    ] {
        assert_eq!(
            repo.json(&["route", "--json", "--", task])["anchors"],
            json!(["src/holds.py"]),
            "{task}"
        );
    }
    for task in ["edit holds.py", "edit ./holds.py", "edit src/holds.py"] {
        assert!(
            repo.run_in("src", &["route", task]).stdout.contains("governs src/holds.py"),
            "{task}"
        );
    }
    repo.write("src/loans/Old Rules/a.py", "");
    for task in ["edit `src/loans/Old Rules/a.py`.", "it's in (\"src/loans/Old Rules/a.py:3\")"] {
        let route = route(&repo, task);
        assert_eq!(
            (&route["anchors"], &route["ungoverned"]),
            (&json!(["src/loans/Old Rules/a.py"]), &json!([]))
        );
    }
}
