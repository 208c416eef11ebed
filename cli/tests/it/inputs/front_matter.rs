//! Front matter as people type it.

use super::{FLAWED, FLAWS, PAGE, assert_clean, assert_message, clean, with_page};
use crate::support::Repo;

#[test]
fn other_spellings_of_the_same_yaml_change_nothing() {
    for (from, to) in [
        ("---\nid", "--- \t\nid"),
        ("actve\n---", "actve\n---  "),
        ("title: Fees", "title: Fees # for now"),
        ("status: actve", "status:\tactve"),
        ("status: actve", "\"status\" : 'actve'"),
        ("id: LIB-SPEC-fees\ntitle: Fees", "title: Fees\nid: LIB-SPEC-fees"),
    ] {
        assert_eq!(with_page(FLAWED.replacen(from, to, 1)).findings(), FLAWS, "{to}");
    }
}

#[test]
fn comments_and_folded_text_only_move_the_lines() {
    let folded = FLAWED.replace("summary: What a ", "# A note.\nsummary: >-\n  What a\n  ");
    assert_eq!(
        with_page(folded).findings(),
        FLAWS.map(|it| it.replace(":5", ":8").replace(":10", ":13"))
    );
}

#[test]
fn what_cannot_be_read_gets_its_line_and_cause() {
    const UNTYPED: &str = "document.untyped";
    const UNREADABLE: &str = "document.unreadable";
    let title = |to: &str| clean().replace("title: Fees", to);
    for (text, rule, line, words) in [
        (format!("\n{}", clean()), UNTYPED, 2, "must come first"),
        (format!("<!-- Draft -->\n\n{}", clean()), UNTYPED, 3, "must come first"),
        (format!(" {}", clean()), UNTYPED, 1, "must come first"),
        (format!("\n{}", clean().replacen("\n", "\n\n# A note.\n", 1)), UNTYPED, 2, "come first"),
        ("# Fees\n".to_owned(), UNTYPED, 0, "no front matter"),
        (String::new(), UNTYPED, 0, "no front matter"),
        (clean().replace("active\n---", "active"), UNREADABLE, 1, "never closed"),
        (title("title: [WIP] Fees"), UNREADABLE, 3, "`title: \"[WIP] Fees\"`"),
        (title("owner: @ops"), UNREADABLE, 3, "`owner: \"@ops\"`"),
        (title("title: Fees: a guide"), UNREADABLE, 3, "`title: \"Fees: a guide\"`"),
        (title("tags:\n\t- fees"), UNREADABLE, 4, "indent with spaces"),
        (title("title: Fees\ntitle: Fines"), UNREADABLE, 4, "`title` is repeated"),
        (
            title("<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b"),
            "document.conflicted",
            3,
            "conflict",
        ),
        (title("title: !!str Fees"), UNREADABLE, 3, "tags"),
    ] {
        assert_message(&with_page(text), &format!("{rule} {PAGE}:{line}"), words);
    }
}

#[test]
fn a_slip_in_a_key_or_a_state_is_named() {
    for (to, rule, line, words) in [
        ("Status: Active", "facet.required.missing", 0, "`status: active`"),
        (
            "status: active\nrelation: {governs: src/holds.py}",
            "facet.key.misspelled",
            6,
            "`relations`",
        ),
        ("status: [nonsense]", "facet.value.malformed", 5, "`nonsense`"),
        ("status: [active]", "facet.value.malformed", 5, "one value"),
    ] {
        let repo = with_page(clean().replace("status: active", to));
        assert_message(&repo, &format!("{rule} {PAGE}:{line}"), words);
    }
    assert_clean(&with_page(clean().replace("title:", "sidebar_position: 3\ntags: [a]\ntitle:")));
}

#[test]
fn a_date_is_the_day_as_written_or_else_is_refused() {
    let repo = Repo::fixture("rule-examples");
    let overlay = "\
add:
  kinds.spec.facets.require: [created]
  kinds.spec.relations.expect:
    - {id: built, relation: governs, within: 30d, since: created, rationale: It needs code.}
";
    repo.write(".headwater/overlay.yml", overlay).run(&["taxonomy", "resolve"]);
    let dated = |date| repo.write(PAGE, format!("---\nid: SPEC-fees\ncreated: {date}\n---\n"));
    // The 29th is the last overdue day, and the offsets would move each date across that line.
    for date in [
        "2026-01-29",
        "'2026-01-29'",
        "2026-01-29T23:30:00-08:00",
        "2026-01-29 09:30",
        "2026-1-29",
        "29 January 2026",
    ] {
        assert_eq!(dated(date).findings(), [format!("relation.participation.overdue {PAGE}:3")]);
    }
    assert_clean(dated("2026-01-30T00:30:00+09:00"));
    for date in ["01/04/2025", "2025-02-30", "20250401", "April 2025"] {
        assert_message(dated(date), &format!("facet.date.invalid {PAGE}:3"), "YYYY-MM-DD");
    }
}
