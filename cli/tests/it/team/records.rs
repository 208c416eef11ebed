//! A record from its template to its retirement, and back.

use super::{SPEC, complaints, shop};
use crate::support::{NOW, Repo};

const NEXT: &str = "docs/decisions/0002-use-mills.md";

fn with_draft() -> Repo {
    let repo = shop();
    repo.ok(&["new", "decision", "--title", "Use mills", "--now", NOW]);
    repo
}

#[test]
fn a_retired_record_stops_governing_and_leads_to_its_successor() {
    let repo = with_draft();
    repo.ok(&["supersede", "ADR-0001", "ADR-0002"]);
    let said = repo.ok(&["accept", "ADR-0002"]);
    assert!(
        said.contains("ADR-0001 is now `superseded`")
            && said.contains("link ADR-0002 governs 'src/**'"),
        "{said}"
    );
    assert!(
        repo.read(SPEC).contains("Status: Superseded")
            && repo.read(NEXT).contains("accepted_by: Test")
    );
    assert_eq!(complaints(repo.append("src/fees.py", "CAP = 9\n")), "");
    assert!(repo.ok(&["explain", "src/fees.py"]).contains(&format!("now see {NEXT}")));
    let route = repo.ok(&["route", "src/fees.py"]);
    assert!(route.contains(NEXT) && !route.contains("nobody"), "{route}");

    repo.ok(&["supersede", "ADR-0001", "ADR-0002", "--take-edges"]);
    assert!(repo.ok(&["governing", "src/fees.py"]).starts_with(NEXT));
    repo.ok(&["unlink", "ADR-0002", "governs", "src"]);
    assert_eq!(complaints(repo.remove("src")), "");
}

#[test]
fn a_status_that_is_set_by_hand_is_an_acceptance_too() {
    let repo = with_draft();
    assert!(repo.ok(&["route", "ADR-0002"]).contains("nobody has accepted it"));
    repo.replace(NEXT, "status: draft", "status: accepted");
    assert!(!repo.ok(&["route", "ADR-0002"]).contains("nobody"));
}

#[test]
fn what_a_verb_makes_a_verb_takes_back() {
    let repo = shop();
    repo.write("docs/guides/start.md", "# Start\n").commit_all("Guide");
    repo.ok(&["link", "GUIDE-start", "governs", "src/fees.py", "src/fees_test.py"]);
    repo.ok(&["set", "summary=Read this first.", "GUIDE-start", "ADR-0001"]);
    repo.ok(&["new", "decision", "--title", "Use mills", "--relates", "see_also=GUIDE-start"]);
    repo.ok(&["link", "GUIDE-start", "see_also", "ADR-0002"]);

    repo.ok(&["rm", "ADR-0002"]);
    repo.ok(&["set", "summary=", "GUIDE-start", "ADR-0001"]);
    repo.ok(&["unlink", "GUIDE-start", "governs", "src/fees_test.py", "src/fees.py"]);
    assert_eq!(repo.git(&["status", "--short", "docs"]), "");
    repo.refuses(&["unlink", "ADR-0001", "governs", "lib"], "has no `lib` under `governs`");
    repo.append(SPEC, "\n[Start](../guides/start.md)\n")
        .refuses(&["rm", "GUIDE-start"], "this link leads to");
}

#[test]
fn unlinking_a_succession_puts_the_old_record_back_in_force() {
    let repo = with_draft();
    repo.ok(&["accept", "ADR-0002"]);
    repo.ok(&["supersede", "ADR-0001", "ADR-0002"]);
    assert!(
        repo.ok(&["unlink", "ADR-0002", "supersedes", "ADR-0001"])
            .contains("ADR-0001 is now `accepted`")
    );
    assert!(!repo.read(SPEC).contains("uperseded") && complaints(&repo).is_empty());
}

#[test]
fn a_move_to_another_shelf_takes_the_identifier_and_the_readings_along() {
    let repo = shop();
    repo.ok(&["new", "guide", "--title", "Testing", "--directory", "docs/guides/more"]);
    repo.ok(&["accept", "GUIDE-testing"]);
    repo.ok(&["link", "ADR-0001", "see_also", "GUIDE-testing"]);
    repo.ok(&["link", "GUIDE-testing", "governs", "src/fees_test.py"]);
    repo.append("src/fees_test.py", "B = 1\n").ok(&["verify", "--all"]);
    repo.ok(&["mv", "GUIDE-testing", "docs/specifications/testing.md"]);
    assert!(repo.read(SPEC).contains("SPEC-testing"));
    assert_eq!(complaints(&repo), "");
}

#[test]
fn new_fills_the_template_of_the_repository_or_else_gives_the_usual_sections() {
    let repo = with_draft();
    assert!(repo.read(NEXT).contains("\n## Consequences\n"));
    let template = "# DR-NNNN — Title\r\n\r\n- **Status:** proposed | accepted\r\n- **Date:** YYYY-MM-DD\r\n\r\n## Why\r\n\r\nSee [a record](NNNN-a.md).\r\n";
    repo.write("docs/decisions/TEMPLATE.md", template)
        .ok(&["new", "decision", "--title", "Cap fees", "--now", NOW]);
    let body = "# DR-0003 — Cap fees\n\n- **Status:** draft\n- **Date:** 2026-03-01\n\n## Why\n\nSee `[a record](NNNN-a.md)`.\n";
    let text = repo.read("docs/decisions/0003-cap-fees.md");
    assert!(text.ends_with(body), "{text}");

    // A copy by hand is a record like the rest.
    repo.write(
        "docs/decisions/0004-vouchers.md",
        template.replace("NNNN — Title", "0004 — Expire vouchers"),
    );
    assert!(complaints(&repo).contains("0004-vouchers.md"));
    assert!(repo.ok(&["route", "expire the vouchers"]).contains("0004-vouchers.md"));
}

#[test]
fn an_index_is_a_table_in_a_page_and_the_gate_keeps_it_current() {
    const README: &str = "docs/decisions/README.md";
    let page = |table: &str| {
        format!(
            "# Decisions\n\nOurs.\n\n<!-- headwater:index -->\n\n{table}\n<!-- /headwater:index -->\n\nMore.\n"
        )
    };
    let repo = shop();
    repo.ok(&["generate", "--check", "--if-used"]);
    repo.write(README, page("| No. | Title |\n|--|--|\n")).ok(&["generate"]);
    let table = "| No. | Title |\n|---|---|\n| [ADR-0001](0001-cents.md) | Keep money in cents |\n";
    assert_eq!(repo.read(README), page(table));
    repo.replace(README, "|---|---|", "| --- | ----- |").commit_all("Index");
    repo.ok(&["generate", "--check"]);
    assert!(!repo.ok(&["check", "--verbose"]).contains("directive"));
    // The index does not take the state of the first record that it lists.
    repo.write(README, page("| ID | Title | Status |\n|--|--|--|\n")).ok(&["generate"]);
    assert!(!repo.ok(&["explain", "--json", README]).contains("accepted"));
    repo.write(README, page(table));

    assert!(
        repo.ok(&["new", "decision", "--title", "A | `b`"]).contains("run `headwater generate`")
    );
    repo.git(&["add", "-A"]);
    let gate = repo.run(&["check", "--gate"]);
    assert!(gate.status == 3 && gate.stdout.contains(README), "{gate}");
    assert_eq!(repo.run(&["generate", "--check", "--if-used"]).status, 1);
    repo.commit_all("Past the gate");
    repo.ok(&["check", "--gate"]);
    repo.ok(&["generate"]);
    assert!(repo.read(README).contains("| A &#124; `b` |"));
    repo.replace(README, "| Title |", "| Owner |")
        .refuses(&["generate"], "nothing can fill the column `Owner`");
}

#[test]
fn what_resolve_accepts_new_can_write_and_validate_names_what_has_no_effect() {
    let repo = shop();
    let more = "add:\n  kinds.note: {is_a: document, purpose: behavior}\n  shelves.note: {path: notes/**, homogeneous: true, kind: note, group_by: status}\n";
    repo.replace(".headwater/overlay.yml", "add:\n", more).ok(&["taxonomy", "resolve"]);
    assert!(repo.run(&["taxonomy", "validate"]).stderr.contains("`group_by` has no effect"));
    repo.ok(&["new", "note", "--title", "Lunch"]);
    repo.ok(&["link", "NOTE-lunch", "see_also", "ADR-0001"]);
    assert_eq!(complaints(&repo), "");
    let schema = repo.json(&["taxonomy", "schema"]);
    let shelf = &schema["definitions"]["values"]["patternProperties"][r"^shelves\.[A-Za-z0-9_-]+$"];
    assert_eq!(shelf["required"], serde_json::json!(["path", "homogeneous"]));
}

#[test]
fn a_filter_reads_what_records_state_in_prose() {
    let export = "  projections:
    - {kind: graph_export, output: out.json, filter: {exclude: {status: [draft]}}}
";
    let next = "---\nrelations:\n  governs: [src/fees.py]\n---\n# Use mills\n\n\
                Status: Accepted\n\nSupersedes [1](0001-cents.md)\n";
    let repo = shop();
    repo.append(".headwater/overlay.yml", export).write(NEXT, next);
    repo.replace(SPEC, "Accepted", "Superseded");
    repo.write("docs/decisions/0003-merger.md", "# Merger\n\nStatus: Draft\n");
    repo.ok(&["taxonomy", "resolve"]);
    let exported = repo.ok(&["export", "--json"]);
    assert!(exported.contains(NEXT) && !exported.contains("merger"), "{exported}");
}

#[test]
fn a_blank_label_in_a_template_gets_its_value_after_a_space() {
    let repo = shop();
    repo.write(".headwater/templates/decision.md", "# Title\n\nStatus:\n\n**Date:**\n");
    repo.ok(&["new", "decision", "--title", "Use mills", "--now", NOW]);
    let text = repo.read(NEXT);
    assert!(text.contains(&format!("Status: draft\n\n**Date:** {NOW}\n")), "{text}");
}
