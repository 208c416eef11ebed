//! The `check` verb and its text report.

use insta::assert_snapshot;

use crate::support::Repo;

const LOANS: &str = "docs/specs/loans.md";

fn with_slips() -> Repo {
    let repo = Repo::library();
    repo.replace(LOANS, "status: active", "status: Active")
        .replace(LOANS, ": LIB-DEC-0002", ": LIB-DEC-002")
        .append(LOANS, "\nSee [é](hodls.md), [it](0002-no-fines.md) and [why](holds.md#hold).\n");
    repo
}

#[test]
fn a_clean_run_prints_one_line() {
    assert_snapshot!(Repo::library().run(&["check", "--strict"]));
}

#[test]
fn a_slip_gets_its_line_and_the_nearest_valid_name() {
    assert_snapshot!(with_slips().run(&["check"]));
}

#[test]
fn quiet_gives_one_line_a_finding_and_strict_fails() {
    assert_snapshot!(with_slips().run(&["check", "--quiet", "--strict"]));
}

#[test]
fn verbose_says_what_became_of_each_file() {
    let repo = Repo::library();
    repo.write("docs/notes.md", "# Notes\n").write("docs/logo.png", "");
    assert_snapshot!(repo.run(&["check", "--verbose"]));
}

#[test]
fn a_subfolder_gives_the_same_report() {
    let repo = with_slips();
    assert_eq!(repo.run_in("src/loans", &["check"]), repo.run(&["check"]));
}

#[test]
fn colour_follows_the_environment() {
    let repo = with_slips();
    let is_colored = |args: &[&str], variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        repo.output(repo.command(args).envs(variables)).stdout.contains('\u{1b}')
    };
    assert!(!is_colored(&["check"], &[]));
    assert!(is_colored(&["check"], &["CLICOLOR_FORCE"]));
    assert!(!is_colored(&["check"], &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_colored(&["check", "--no-color"], &["CLICOLOR_FORCE"]));
}

#[test]
fn no_cache_writes_nothing() {
    let repo = Repo::library();
    repo.run(&["check", "--no-cache"]);
    assert!(!repo.root().join(".headwater/cache").exists());
}

#[test]
fn a_refusal_exits_1_with_nothing_on_standard_output() {
    let repo = Repo::library();
    repo.refuses(&["check", "--now", "2026-02-30"], "YYYY-MM-DD");
    repo.refuses(&["check", "--json", "--format", "text"], "--json");
    repo.remove(".headwater/taxonomy.lock");
    repo.refuses(&["check"], "headwater taxonomy resolve");
}

#[test]
fn valid_yaml_that_loses_words_or_an_edge_is_reported() {
    for (lines, expected) in [
        ("title: Fix #12 now", Some("facet.value.malformed")),
        ("title: Fix # a comment", None),
        ("title: 'Fix #12 now'", None),
        ("title: Holds\ngoverns: src/members.py", None),
        ("title: Holds\nimplements: LIB-DEC-0002", Some("facet.key.misspelled")),
        ("title: Holds\nimplements: []", None),
    ] {
        let repo = Repo::library();
        let findings = repo.replace("docs/specs/holds.md", "title: Holds", lines).findings();
        let rules: Vec<_> = findings.iter().filter_map(|it| it.split(' ').next()).collect();
        assert_eq!(rules, Vec::from_iter(expected), "{lines}");
    }
}

#[test]
fn a_remembered_report_gives_way_to_any_change_of_its_inputs() {
    let repo = Repo::library();
    repo.git(&["init", "-q"]);
    repo.append("docs/specs/loans.md", "\n[a](../../notes/a.txt) [b](b.md#b)\n");
    let mut seen = std::collections::HashSet::new();
    let changes: [&dyn Fn(); 7] = [
        &|| (),
        &|| _ = repo.write("notes/a.txt", ""),
        &|| _ = repo.write("docs/specs/b.md", "# A\n"),
        &|| _ = repo.write(".git/info/exclude", "notes\n"),
        &|| _ = repo.write("docs/specs/b.md", "# B\n"),
        &|| _ = repo.git(&["add", "-f", "notes"]),
        &|| _ = repo.append("src/loans/renewal.py", "x = 1\n"),
    ];
    for change in changes {
        change();
        let fresh = repo.ok(&["check", "--no-cache"]);
        assert_eq!([repo.ok(&["check"]), repo.ok(&["check"])], [&*fresh; 2]);
        assert!(seen.insert(fresh), "the change shows in the report");
    }
}
