use serde_json::{Value, json};

use crate::support::Repo;

fn governance(repo: &Repo, path: &str) -> Value {
    repo.json(&["explain", path, "--json"])["governance"].take()
}

#[test]
fn a_code_path_shows_the_standing_of_each_edge() {
    let repo = Repo::library();
    let standing = |path| governance(&repo, path)["edges"][0]["standing"].take();
    assert_eq!(standing("src/holds.py"), "verified");
    assert_eq!(standing("src/members.py"), "unverified");
    assert_eq!(standing("src/loans/unwritten.py"), "verified");
    repo.append("src/loans/renewal.py", "# changed\n");
    assert_eq!(standing("src/loans/checkout.py"), "suspect");
    assert!(repo.run(&["explain", "src/loans"]).stdout.contains("governs src/loans/** [suspect"));
    assert_eq!(governance(&repo, "src/loans/renewl.py")["nearest"], "src/loans/renewal.py");
}

#[test]
fn a_folder_counts_its_governed_files() {
    let repo = Repo::library();
    let src = governance(repo.write("src/loose.py", ""), "src/");
    assert_eq!((&src["files"], &src["governed_files"]), (&json!(5), &json!(4)));
    assert_eq!(src["edges"].as_array().unwrap().len(), 3);
}

#[test]
fn the_offered_declaration_works_when_pasted() {
    for path in ["config", "config/branches.toml"] {
        let repo = Repo::library();
        let text = repo.run(&["explain", path]).stdout;
        let block: Vec<_> = text.lines().filter_map(|it| it.strip_prefix("    ")).collect();
        let pasted = format!("{}\nstatus:", block.join("\n"));
        repo.replace("docs/guides/close-a-branch.md", "status:", &pasted);
        let answer = repo.json(&["governing", "config/branches.toml", "--json"]);
        assert_eq!(answer["pointers"][0]["path"], "docs/guides/close-a-branch.md", "{text}");
    }
}

#[test]
fn a_path_may_start_from_a_subfolder() {
    let repo = Repo::library();
    repo.write("src/config/branches.toml", "");
    for (written, meant) in [
        ("holds.py", "src/holds.py"),
        (".", "src"),
        ("loans/new.py", "src/loans/new.py"),
        ("../docs/specs/holds.md", "docs/specs/holds.md"),
        ("LIB-SPEC-holds", "docs/specs/holds.md"),
        ("config/branches.toml", "config/branches.toml"),
        ("./config/branches.toml", "src/config/branches.toml"),
    ] {
        let output = repo.run_in("src", &["explain", written]);
        assert_eq!(output.stdout.lines().next(), Some(meant), "{output}");
    }
}

#[test]
fn show_copies_the_bytes_of_corpus_files_only() {
    let repo = Repo::library();
    assert_eq!(repo.run(&["show", "LIB-SPEC-holds"]).stdout, repo.read("docs/specs/holds.md"));
    let bytes = b"\xff\x1b[1m\r\n\0";
    repo.write("docs/scratch/raw.md", bytes);
    assert_eq!(repo.command(&["show", "docs/scratch/raw.md"]).output().unwrap().stdout, bytes);
    assert!(repo.run(&["show", "src/holds.py"]).stderr.contains("outside the corpus root"));
}

#[test]
fn related_gives_the_halves_of_explain() {
    let repo = Repo::library();
    let halves = |verb| repo.json(&[verb, "LIB-DEC-0002", "--json"])["related"].take();
    assert_eq!(halves("related"), halves("explain"));
    let text = repo.run(&["related", "LIB-DEC-0002"]).stdout;
    assert!(text.contains("from docs/specs/loans.md (implemented_by) — How long"), "{text}");
}

#[test]
fn an_identifier_resolves_to_its_holder() {
    let repo = Repo::library();
    repo.write("docs/loose.md", "---\nid: LOOSE\n---\n");
    repo.write("docs/copy.md", "---\nid: LIB-SPEC-holds\n---\n");
    let holds = repo.json(&["resolve_identifier", "LIB-SPEC-holds", "--json"]);
    assert_eq!(holds["pointer"]["path"], "docs/specs/holds.md");
    assert_eq!(holds["also_claimed_by"], json!(["docs/copy.md"]));
    assert_eq!(repo.run(&["resolve-identifier", "LOOSE"]).stdout, "docs/loose.md [has no kind]\n");
    repo.refuses(&["resolve-identifier", "lib-spec-loans"], "`LIB-SPEC-loans`?");
}

#[test]
fn an_ungoverned_path_is_an_answer() {
    let output = Repo::library().run(&["governing_docs_for_path", "src/hold.py"]);
    let expected = "No document governs `src/hold.py`. Did you mean `src/holds.py`?\n";
    assert_eq!((output.status, output.stdout.as_str()), (0, expected));
}

#[test]
fn kinds_include_what_they_inherit() {
    let repo = Repo::library();
    let kinds = repo.json(&["taxonomy", "kinds", "--json"]);
    assert_eq!(kinds["abstract"], json!(["document"]));
    assert_eq!(kinds["kinds"][0]["when"]["declared"], "A choice would be costly to reverse.");
    assert_eq!(kinds["kinds"][4]["required_facets"], json!(["title", "summary", "status"]));
    assert!(repo.run(&["taxonomy", "kinds"]).stdout.contains("with `form: runbook`"));
}
