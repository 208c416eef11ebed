//! `coverage` and `graph`.

use serde_json::{Value, json};

use crate::support::Repo;

#[test]
fn coverage_counts_the_scope_less_what_git_ignores() {
    let repo = Repo::library();
    repo.write("src/fees/late.py", "").write("src/fees/late.pyc", "").write(".gitignore", "*.pyc");
    repo.append("src/holds.py", "# changed\n");
    let report = repo.json(&["coverage", "--json"]);
    assert_eq!(report["ungoverned"], json!(["src/fees/late.py"]));
    assert_eq!(report["folders"][0], json!({"path": "src", "files": 5, "governed": 4}));
    assert_eq!(report["suspect"][0]["target"], "src/holds.py");
    assert!(report["unstamped"].to_string().contains("src/members.py"));
}

#[test]
fn the_text_stays_short_and_keeps_the_largest_gap() {
    let repo = Repo::library();
    for number in 0..100 {
        repo.write(&format!("src/m{number}/a.py"), "");
    }
    repo.write("src/z/a.py", "").write("src/z/b.py", "");
    let text = repo.run(&["coverage"]).stdout;
    assert!(text.lines().count() < 45 && text.contains(" src/z/\n"), "{text}");
}

#[test]
fn with_no_scope_coverage_shows_what_is_governed_and_how_to_declare_one() {
    let text = Repo::fixture("example").run(&["coverage"]).stdout;
    assert!(text.contains("1 file governed") && text.contains("anchors.code.scope"), "{text}");
}

#[test]
fn an_edge_written_from_both_ends_is_one_edge() {
    let text = Repo::library().run(&["graph", "LIB-DEC-0001"]).stdout;
    let edges: Vec<_> = text.lines().filter(|it| it.contains("-->")).collect();
    assert_eq!(edges, ["  n1 -->|\"supersedes\"| n0"]);
}

#[test]
fn depth_counts_edges_from_a_governed_path() {
    let repo = Repo::library();
    let draw = |depth| repo.run(&["graph", "src/loans/renewal.py", "--depth", depth]).stdout;
    assert!(draw("1").contains("LIB-SPEC-loans") && !draw("1").contains("LIB-DEC-0002"));
    assert!(draw("2").contains("LIB-DEC-0002"));
}

#[test]
fn a_mistyped_target_gets_the_nearest_identifier() {
    Repo::library().refuses(&["graph", "LIB-SPEC-lons"], "did you mean `LIB-SPEC-loans`?");
}

#[test]
fn a_title_full_of_markup_stays_text() {
    let repo = Repo::library();
    repo.replace("docs/specs/holds.md", "title: Holds", r#"title: "</script>\"\\N&\n%%`|#""#);
    let draw = |format| repo.run(&["graph", "LIB-SPEC-holds", "--format", format]).stdout;
    assert!(draw("dot").contains(r#""</script>\"\\N&amp; %%`|#\n"#));
    assert!(draw("mermaid").contains("#60;/script#62;#34;#92;N#38; #37;#37;#96;#124;#35;<br>"));
    let page = draw("html");
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(rest.split_once('<').unwrap().0).unwrap();
    assert_eq!(data["nodes"][0]["title"], r#"</script>"\N& %%`|#"#);
}
