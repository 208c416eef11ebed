//! `taxonomy add`.

use crate::support::Repo;

const OVERLAY: &str = ".headwater/overlay.yml";
const ADD: &[&str] = &["taxonomy", "add", "probes"];

fn started(records: &str) -> Repo {
    let repo = Repo::empty();
    repo.write(&format!("{records}/0001-cents.md"), "# Keep cents\n\nPrices are whole cents.\n");
    repo.git(&["init", "-q"]);
    repo.ok(&["init"]);
    repo
}

#[test]
fn one_command_makes_new_probe_work_under_any_corpus_root() {
    for records in ["docs/adr", "doc/decisions"] {
        let repo = started(records);
        repo.ok(ADD);
        let facets = ["--facet=probe_category=discovery", "--facet=expectation=opened"];
        let new = ["new", "probe", "--title=Cents", "--relates=examines=ADR-0001"];
        repo.ok(&[&new[..], &facets].concat());
        assert!(repo.ok(&["probe", "plan"]).contains("the probe has no task"));

        let instrument = repo.ok(&["probe", "plan", "--instrument"]);
        let probe = format!("{}/cents.md", instrument.lines().next().unwrap());
        assert!(probe.starts_with("docs/probes/"), "{probe}");
        repo.replace(&probe, "TODO: write this section.", "Add a discount.");
        let plan = repo.json(&["probe", "plan", "--tier=campaign", "--json"]);
        assert_eq!(plan["sessions"][0]["prompt"], "Add a discount.");
        repo.ok(&["taxonomy", "resolve", "--check"]);
        repo.ok(&["check", "--strict"]);
    }
}

#[test]
fn a_dry_run_and_a_second_run_write_nothing() {
    let repo = started("docs/adr");
    repo.write(".headwater/probe.yml", "# mine\n");
    repo.git(&["add", "-A"]);
    assert!(repo.ok(&[ADD, &["--dry-run"]].concat()).contains("+  kinds.probe:"));
    assert_eq!(repo.git(&["diff", "--stat"]) + &repo.git(&["clean", "-nd"]), "");
    repo.ok(ADD);
    assert_eq!(repo.read(".headwater/probe.yml"), "# mine\n");
    assert_eq!(repo.json(&[ADD, &["--json"]].concat())["files"], serde_json::json!([]));
}

#[test]
fn the_projection_joins_those_of_the_overlay_in_its_own_layout() {
    let ours = r#"{kind: probe_result, output: "docs/probe-results/{run}.md"}"#;
    let nav = "{kind: site_nav, output: nav.yml}";
    for (before, after) in [
        ("add: {} # none\n".into(), format!("add: # none\n  projections:\n    - {ours}\n")),
        (format!("add:\n  projections: [{nav}]"), format!("add:\n  projections: [{nav}, {ours}]")),
        (
            format!("\u{feff}add:\r\n  projections:\r\n  - {nav}\r\n# end\r\n"),
            format!("\u{feff}add:\r\n  projections:\r\n  - {nav}\r\n  - {ours}\r\n# end\r\n"),
        ),
    ] {
        let repo = Repo::empty();
        repo.ok(&["init"]);
        repo.write(OVERLAY, before);
        repo.ok(ADD);
        assert_eq!(repo.read(OVERLAY), after);
    }
}

#[test]
fn a_bundle_that_cannot_be_added_changes_nothing() {
    let repo = started("docs/adr");
    repo.refuses(&["taxonomy", "add", "probe"], "did you mean `probes`?");

    repo.write(
        OVERLAY,
        "add:\n  shelves.probe: {path: docs/p/**, homogeneous: true, kind: guide}\n",
    );
    repo.refuses(ADD, "conflicts with");
    assert!(!repo.root().join(".headwater/packages/starter/bundles").exists());

    Repo::library().refuses(ADD, "has no bundle `probes`");
}
