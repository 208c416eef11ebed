//! The `rule` verb, the examples on each rule's page, and the manual's copy of those pages.
//!
//! An example is the blocks with a `title="PATH"` under `## Bad` or `## Good`, and those above both
//! headings, laid over `corpus-fixtures/rule-examples`. A block for the lock is added to its end.
//! Two remarks after the path have an effect: `(before the change)` gives `--change` an earlier
//! version, and `(not yet resolved)` writes the file after the lock.

use std::fmt::Write;
use std::{env, fs, thread};

use headwater_queries::check::Rule;
use insta::assert_snapshot;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{NOW, Repo};

const LOCK: &str = ".headwater/taxonomy.lock";

struct Block {
    start: usize,
    path: String,
    remark: String,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let mut events = Parser::new(page).into_offset_iter();
    let mut blocks = Vec::new();
    while let Some((event, range)) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event
            && let Some(title) = info.split('"').nth(1)
        {
            let (path, remark) = title.split_once(' ').unwrap_or((title, ""));
            let text = events.by_ref().map_while(|(event, _)| match event {
                Event::Text(text) => Some(text.into_string()),
                _ => None,
            });
            let (path, remark) = (path.to_owned(), remark.to_owned());
            blocks.push(Block { start: range.start, path, remark, text: text.collect() });
        }
    }
    blocks
}

/// The rule and severity of each live finding of an example.
fn run_example(rule: Rule, blocks: &[&Block]) -> Vec<(String, String)> {
    let repo = Repo::fixture("rule-examples");
    let (mut manifest, mut late) = (String::new(), Vec::new());
    for block in blocks {
        if block.remark == "(before the change)" {
            let prior = format!("prior/{}", block.start);
            repo.write(&prior, &block.text);
            writeln!(manifest, "prior\t{}\t{}", block.path, repo.root().join(prior)).unwrap();
        } else if block.remark == "(not yet resolved)" || block.path == LOCK {
            late.push(block);
        } else {
            repo.write(&block.path, &block.text);
        }
    }
    let resolved = repo.run(&["taxonomy", "resolve"]);
    assert_eq!(resolved.status, 0, "{}\n{resolved}", rule.id());
    for Block { path, text, .. } in late {
        if path == LOCK {
            repo.append(path, text)
        } else {
            repo.write(path, text)
        };
    }
    let mut args = vec!["check", "--json", "--no-cache", "--now", NOW];
    if !manifest.is_empty() {
        repo.write("manifest", format!("headwater change 1\n{manifest}"));
        args.extend(["--change", "manifest"]);
    }
    let report = repo.json(&args);
    let live = report["findings"].as_array().unwrap().iter().filter(|it| it["escape"] == "none");
    live.map(|it| ["rule", "severity"].map(|key| it[key].as_str().unwrap().to_owned()).into())
        .collect()
}

fn check_examples(rule: Rule) {
    let (id, page) = (rule.id(), rule.documentation());
    let [bad, good] = ["\n## Bad\n", "\n## Good\n"]
        .map(|it| page.find(it).unwrap_or_else(|| panic!("{id} lacks {it:?}")));
    let blocks = blocks(page);
    let run = |part: std::ops::Range<usize>| {
        let chosen = blocks.iter().filter(|it| it.start < bad || part.contains(&it.start));
        run_example(rule, &chosen.collect::<Vec<_>>())
    };
    let found = run(bad..good);
    assert!(found.iter().any(|(it, _)| it == id), "the bad example of {id} gives {found:?}");
    let found = run(good..page.len());
    let is_clean = found.iter().all(|(it, severity)| it != id && severity != "error");
    assert!(is_clean, "the good example of {id} gives {found:?}");
}

#[test]
fn each_bad_example_fires_its_rule_and_each_good_one_passes() {
    thread::scope(|scope| {
        for &rule in Rule::ALL {
            scope.spawn(move || check_examples(rule));
        }
    });
}

#[test]
fn each_page_opens_with_one_sentence_and_goes_on_to_a_reason() {
    for rule in Rule::ALL {
        let (id, summary) = (rule.id(), rule.summary());
        assert!(summary.ends_with('.') && !summary.contains(". "), "{id}: {summary}");
        let reason = rule.documentation().lines().nth(2).unwrap_or_default();
        assert!(!reason.is_empty() && !reason.starts_with("## "), "{id} gives no reason");
    }
}

#[test]
fn a_page_needs_no_repository() {
    assert_snapshot!(Repo::empty().run(&["rule", "facet.required.missing"]));
}

#[test]
fn the_list_has_every_rule() {
    let repo = Repo::empty();
    assert_eq!(repo.run(&["rule"]).stdout.lines().count(), Rule::ALL.len() + Rule::GUARDS.len());
    for (list, id) in [("rules", "link.path.unresolved"), ("guards", "guard.map")] {
        let mut one = repo.json(&["rule", id, "--json"]);
        assert_eq!(one["severity"], "error");
        one.as_object_mut().unwrap().remove("version");
        assert!(repo.json(&["rule", "--json"])[list].as_array().unwrap().contains(&one));
    }
}

#[test]
fn a_wrong_id_is_refused_with_the_reason() {
    let repo = Repo::empty();
    let absent = Rule::NOT_IMPLEMENTED.map(|id| (id, "is not implemented"));
    for (id, expected) in absent.into_iter().chain([
        ("link.path.unresolve", "did you mean `link.path.unresolved`?"),
        ("shelf", "`shelf.discriminator.unresolved` or `shelf.placement_is_primary`?"),
        ("nonsense", "run `headwater rule`"),
    ]) {
        repo.refuses(&["rule", id], expected);
    }
}

#[test]
fn the_manual_has_the_same_text() {
    const MARK: &str = "<!-- The rest is generated from queries/src/check/docs/. -->\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md");
    let written = fs::read_to_string(path).unwrap();
    let expected = format!("{}{MARK}{}", written.split_once(MARK).unwrap().0, reference());
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, expected).unwrap();
    } else {
        let command = "UPDATE_DOCS=1 cargo test --workspace the_manual";
        assert!(written == expected, "docs/rules.md is stale: run `{command}`");
    }
}

fn reference() -> String {
    let list = Repo::empty().json(&["rule", "--json"]);
    let mut table = "\n| Rule | Severity | Fires when |\n|---|---|---|\n".to_owned();
    let mut pages = String::new();
    for entry in list["rules"].as_array().unwrap() {
        let [id, severity, summary, page] =
            ["rule", "severity", "summary", "documentation"].map(|it| entry[it].as_str().unwrap());
        writeln!(table, "| [`{id}`](#{}) | {severity} | {summary} |", id.replace('.', "")).unwrap();
        let mut page = page.to_owned();
        // GitHub does not show the title of a block.
        for Block { start, path, remark, .. } in blocks(&page).iter().rev() {
            page.insert_str(*start, &format!("{}:\n\n", format!("`{path}` {remark}").trim_end()));
        }
        let page = page.replace("\n## Bad\n", "\n**Bad**\n").replace("\n## Good\n", "\n**Good**\n");
        write!(pages, "\n## {id}\n\n{page}").unwrap();
    }
    let absent: String = Rule::NOT_IMPLEMENTED.map(|id| format!("- `{id}`\n")).concat();
    let about = "Directives and adoption tasks may name these rules of the reference engine, but they never fire.";
    format!("{table}{pages}\n## Not implemented\n\n{about}\n\n{absent}")
}
