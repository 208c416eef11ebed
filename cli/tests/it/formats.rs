//! The SARIF and Markdown reports.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::support::{NOW, Repo};

const DIRECTIVE: &str = "<!-- headwater allow=link.path.unresolved scope=block until=2030-01-01 \
                         reason=false_positive note=<b>a</b> \\| `b` *c* -->";

fn results(repo: &Repo, flags: &[&str]) -> Vec<Value> {
    let log = repo.json(&[&["check", "--format", "sarif", "--now", NOW], flags].concat());
    log["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn sarif_encodes_paths_and_counts_code_points() {
    let repo = Repo::library();
    repo.write("docs/é #1.md", "---\n---\n😀 [a\nb](x)\n");
    let results = results(&repo, &[]);
    let result = results.iter().find(|it| it["ruleId"] == "link.path.unresolved").unwrap();
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "docs/%C3%A9%20%231.md");
    let region = json!({"startLine": 3, "startColumn": 3, "endLine": 4, "endColumn": 6});
    assert_eq!(location["region"], region);
}

#[test]
fn sarif_marks_escaped_findings_and_quiet_leaves_them_out() {
    let repo = Repo::library();
    repo.append("docs/specs/holds.md", &format!("\n{DIRECTIVE}\n[a](x)\n"));
    assert_eq!(results(&repo, &[])[0]["suppressions"][0]["kind"], "inSource");
    assert!(results(&repo, &["--quiet"]).is_empty());
}

#[test]
fn a_sarif_fix_fixes_its_finding() {
    let (repo, page) = (Repo::library(), "docs/specs/holds.md");
    repo.append(page, "\nSee [it](loans).\n");
    let edit = &results(&repo, &[])[0]["fixes"][0]["artifactChanges"][0]["replacements"][0];
    let at = |key: &str| edit["deletedRegion"][key].as_u64().unwrap() as usize - 1;
    let mut lines: Vec<_> = repo.read(page).lines().map(str::to_owned).collect();
    let text = edit["insertedContent"]["text"].as_str().unwrap();
    lines[at("startLine")].replace_range(at("startColumn")..at("endColumn"), text);
    assert_eq!(lines.last().unwrap(), "See [it](loans.md).");
}

#[test]
fn markdown_keeps_text_as_text() {
    let repo = Repo::library();
    repo.append(
        "docs/specs/holds.md",
        &format!("\n{DIRECTIVE}\n[a](x|y)\n\n[a](<`\\<i\\>|*z*>)\n"),
    );
    let report = repo.run(&["check", "--format", "markdown", "--now", NOW]).stdout;
    let mut text = String::new();
    for event in Parser::new_ext(&report, Options::ENABLE_TABLES) {
        match event {
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::InlineHtml(tag) => assert!(tag.ends_with("code>"), "{report}"),
            Event::Start(Tag::Emphasis | Tag::Link { .. }) => panic!("{report}"),
            _ => {}
        }
    }
    for written in ["x|y", "`<i>|*z*", "<b>a</b> \\| `b` *c*"] {
        assert!(text.contains(written), "{written} is not in {report}");
    }
}
