//! `generate` and `derived`.

use crate::support::Repo;

const SETTINGS: &str = ".headwater/settings.yml";
const INDEX: &str = "docs/decisions/README.md";
const DECISIONS: &str = "{kind: shelf_index, output: '{shelf}/README.md', for: [decisions]}";
const PRIVACY: &str = ".cursor/rules/headwater-lib-std-privacy.mdc";

fn with_projections(projections: &str) -> Repo {
    let repo = Repo::library();
    repo.append(".headwater/overlay.yml", &format!("  projections: [{projections}]\n"));
    expect(&repo, &["taxonomy", "resolve"], 0);
    repo
}

fn with_budget(file: usize, total: usize) -> Repo {
    let repo = Repo::library();
    let budget = format!("budget: {{file: {file}, total: {total}}}");
    repo.write(
        SETTINGS,
        format!("rule_files: {{hosts: [claude-code, codex, cursor, copilot], {budget}}}\n"),
    );
    repo
}

/// Both streams of a run that ends with this status.
#[track_caller]
fn expect(repo: &Repo, args: &[&str], status: i32) -> String {
    let output = repo.run(args);
    assert_eq!(output.status, status, "{args:?}\n{output}");
    output.stdout + &output.stderr
}

#[test]
fn an_index_is_in_reading_order_and_feeds_the_navigation() {
    let repo = with_projections(&format!("{{kind: site_nav, output: nav.yml}}, {DECISIONS}"));
    assert!(expect(&repo, &["generate", "--check"], 1).contains("missing: nav.yml"));
    expect(&repo, &["generate"], 0);
    let index = repo.read(INDEX);
    assert!(
        index.find("(0002-no-fines.md) — ").unwrap()
            < index.find("fines.md) (superseded)").unwrap()
    );
    assert!(repo.read("nav.yml").contains("      - \"decisions\": \"decisions/README.md\"\n"));
    expect(&repo, &["generate", "--check"], 0);

    repo.replace("docs/decisions/0002-no-fines.md", "title: Pause", "title: Stop] <b>");
    assert!(expect(&repo, &["generate", "--check"], 1).contains(&format!("stale: {INDEX}")));
    expect(&repo, &["generate"], 0);
    assert!(repo.read(INDEX).contains(r"- [Stop\] \<b\> borrowing"));
}

#[test]
fn the_wording_and_line_ends_of_an_existing_file_stay() {
    let repo = with_projections(DECISIONS);
    expect(&repo, &["generate"], 0);
    repo.replace(INDEX, "Do not edit", "Hands off").replace(INDEX, "Read these", "Take them");
    repo.write(INDEX, repo.read(INDEX).replace('\n', "\r\n"));
    expect(&repo, &["generate", "--check"], 0);
    let before = repo.read(INDEX);
    repo.replace("docs/decisions/0002-no-fines.md", "title: Pause", "title: Stop");
    expect(&repo, &["generate"], 0);
    assert_eq!(repo.read(INDEX), before.replace("[Pause", "[Stop"));
}

#[test]
fn a_hand_written_file_stops_every_write_and_an_orphan_stays() {
    let repo = with_projections(DECISIONS);
    repo.write(INDEX, "# Mine\n");
    assert!(expect(&repo, &["generate"], 1).contains("without the marker"));
    assert!(!repo.root().join(".headwater/corpus.json").exists());

    repo.remove(INDEX).write("docs/old.md", "<!-- headwater:generated shelf_index. Old. -->\n");
    assert!(expect(&repo, &["generate"], 1).contains("orphan: docs/old.md"));
    repo.remove("docs/old.md");
    expect(&repo, &["generate", "--check"], 0);
}

#[test]
fn an_identity_makes_a_node_unless_its_kind_asks_for_too_much() {
    let index = |kind| {
        let identity = format!("{{id: LIB-GUIDE-{kind}, kind: {kind}, name: 'All: {kind}'}}");
        format!(
            "{{kind: shelf_sections, for: [guides], output: docs/guides/{kind}.md, identity: {identity}}}"
        )
    };
    let repo = with_projections(&format!("{}, {}", index("tutorial"), index("runbook")));
    assert!(expect(&repo, &["generate"], 0).contains("declined: docs/guides/runbook.md"));
    assert!(expect(&repo, &["show", "LIB-GUIDE-tutorial"], 0).contains("\n## All: tutorial\n"));
    expect(&repo, &["check", "--strict"], 0);
}

#[test]
fn rule_files_follow_their_standard() {
    let repo = with_budget(2000, 16000);
    assert_eq!(expect(&repo, &["generate", "--check", "--rule-files"], 1).lines().count(), 4);
    expect(&repo, &["generate"], 0);
    for (path, scope) in [
        (PRIVACY, "globs: src/members.py\nalwaysApply: false"),
        (".claude/rules/headwater-lib-std-privacy.md", "paths:\n  - \"src/members.py\""),
        (
            ".github/instructions/headwater-lib-std-privacy.instructions.md",
            "applyTo: \"src/members.py\"",
        ),
    ] {
        let text = repo.read(path);
        assert!(
            text.contains(scope) && text.contains("(../../docs/standards/privacy.md)"),
            "{text}"
        );
    }
    assert_eq!(expect(&repo, &["generate", "--check", "--rule-files"], 0), "");

    repo.write(".cursor/rules/headwater-mine.mdc", "Mine.\n");
    repo.replace("docs/standards/privacy.md", "status: active", "status: superseded");
    assert_eq!(expect(&repo, &["generate"], 0).matches("removed ").count(), 4);
    assert_eq!(repo.read(".cursor/rules/headwater-mine.mdc"), "Mine.\n");
}

#[test]
fn a_file_over_budget_loses_its_summary_first() {
    let repo = with_budget(290, 16000);
    repo.replace("docs/standards/privacy.md", "Logs never", &("Logs never ".repeat(5) + "do"));
    expect(&repo, &["generate"], 0);
    assert!(repo.read(PRIVACY).len() <= 290 && !repo.read(PRIVACY).contains("Logs never"));
    assert_eq!(repo.findings(), ["rule_file.budget.exceeded docs/standards/privacy.md:0"]);
    assert!(
        expect(&repo, &["generate", "--check", "--rule-files"], 1).contains("shorten the summary")
    );
}

#[test]
fn a_satellite_is_dropped_before_its_nucleus() {
    let repo = with_budget(2000, 500);
    let relation =
        "{family: derivation, from: [standard], to: [standard], nucleus: to, created_by: author}";
    repo.append(".headwater/overlay.yml", &format!("  relations.refines: {relation}\n"));
    expect(&repo, &["taxonomy", "resolve"], 0);
    let satellite = repo.read("docs/standards/privacy.md").replace("STD-privacy", "STD-a");
    repo.write(
        "docs/standards/a.md",
        satellite.replace("relations:", "relations:\n  refines: LIB-STD-privacy"),
    );
    assert!(expect(&repo, &["generate"], 0).contains("none for docs/standards/a.md"));
    assert!(repo.read(PRIVACY).contains("Logs never"));
}

#[test]
fn rules_without_a_budget_fail_validation() {
    let repo = with_projections("{kind: agent_rules, output: rules.md}");
    assert!(expect(&repo, &["taxonomy", "validate"], 1).contains("has no budget"));
    repo.write(SETTINGS, "rule_files: {hosts: [cursor]}\n");
    assert!(expect(&repo, &["taxonomy", "validate"], 1).contains("`rule_files` has no budget"));
    expect(&repo, &["generate"], 1);
    repo.replace(SETTINGS, "]", "], budget: {file: 2000, total: 16000}");
    expect(&repo, &["taxonomy", "validate"], 0);
}

#[test]
fn derived_passes_after_init_and_sees_a_wrong_attribute() {
    let repo = Repo::empty();
    repo.write("docs/setup.md", "# Setup\n\nInstall it.\n").git(&["init", "-q"]);
    for verb in ["init", "derived", "generate", "derived"] {
        expect(&repo, &[verb], 0);
    }
    repo.write(".gitattributes", "corpus.json merge=union\n/docs/setup.md -merge\n");
    assert_eq!(expect(&repo, &["derived"], 1).matches("mismatch: ").count(), 2);
}

#[test]
fn one_path_is_answered_while_the_lock_is_in_conflict() {
    let repo = with_projections(DECISIONS);
    expect(&repo, &["generate"], 0);
    repo.write(".headwater/taxonomy.lock", "<<<<<<< ours\n");
    assert!(expect(&repo, &["derived", INDEX], 0).contains("`headwater generate`"));
    assert!(
        expect(&repo, &["derived", ".headwater/taxonomy.lock"], 0).contains("taxonomy resolve")
    );
    assert_eq!(expect(&repo, &["derived", "docs/specs/holds.md"], 1), "");
}

#[test]
fn a_declared_projection_of_rules_is_built() {
    let repo = with_projections(
        "{kind: agent_rules, output: 'rules/{id}.md'}, {kind: agent_rules, output: RULES.md}",
    );
    repo.write(".headwater/settings.yml", "rule_files: {budget: {file: 2000, total: 9000}}\n")
        .ok(&["generate"]);
    assert!(repo.read("rules/lib-std-privacy.md").contains("](../docs/standards/privacy.md)"));
    assert!(repo.read("RULES.md").contains("- `src/members.py`: ["));
    repo.ok(&["generate", "--check"]);
}

#[test]
fn all_that_a_host_always_loads_is_costed_and_its_skills_are_graded() {
    let repo = with_budget(2000, 3000);
    repo.write("CLAUDE.md", "@notes/a.txt `@b.txt`\n")
        .write("notes/a.txt", "a".repeat(3000))
        .write("b.txt", "b");
    repo.write(
        ".claude/skills/x/SKILL.md",
        "---\nname: deploy-shop\ndescription: Deploy the shop\n---\nLong.\n",
    );
    assert_eq!(repo.json(&["cost", "--json"])["hosts"][0]["bytes"], 22 + 3000 + 26);
    let report = repo.ok(&["check", "--verbose"]);
    assert!(
        report.contains("trim the imports") && report.contains("repeats the skill's name"),
        "{report}"
    );
}
