//! `headwater export`, and `route` and `mcp` over a profile.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::Repo;

const PROFILES: &str = "  facets.tier: {type: string, volatility: mutable}
  projections:
    - {kind: graph_export, output: out/all.json}
    - kind: graph_export
      output: out/partner.json
      profile: partner
      filter: {exclude: {tier: [internal]}}
    - kind: graph_export
      output: out/public.json
      profile: public
      tombstone: sealed
      committed: false
      filter: {exclude: {tier: [internal]}}
";

const MERGER: &str = "---
id: LIB-DEC-0077
title: Zanzibar merger
summary: Overdue loans move to the quokka consortium.
status: active
tier: [board, internal]
relations:
  supersedes: LIB-DEC-0002
  governs: [src/xylophone.py, src/holds.py]
---
";

/// Each is only in the withheld documents, or in what is said of them.
const SECRETS: [&str; 8] =
    ["0077", "0078", "zanzibar", "quokka", "xylophone", "wombat", "boardroom", "unreadable-plan"];

fn plain() -> Repo {
    let repo = Repo::library();
    repo.append(".headwater/overlay.yml", PROFILES);
    repo.ok(&["taxonomy", "resolve"]);
    repo
}

/// Kept documents name the withheld one in every way that they can.
fn with_secrets() -> Repo {
    let repo = plain();
    let path = "docs/decisions/boardroom/0077-zanzibar.md";
    repo.write(path, MERGER)
        .write("docs/decisions/unreadable-plan.md", "---\nid: LIB-DEC-0078\ntier: [internal\n---\n")
        .write("src/xylophone.py", "# LIB-DEC-0077\n")
        .write(".headwater/ids/decision/LIB-DEC-0077", path)
        .replace(
            "docs/decisions/0002-no-fines.md",
            "relations:\n",
            "see: [lib-dec-0077]\nnotes: {LIB-DEC-0077: x, why: read boardroom/0077-zanzibar.md.}\n\
             relations:\n  superseded_by: [{to: LIB-DEC-0077, cue: wombat}, LIB-DEC-00777]\n  \
             misspelt: LIB-DEC-0077\n",
        )
        .replace("docs/specs/holds.md", "governs:\n", &format!("governs:\n    - {path}\n"))
        .replace("docs/specs/holds.md", "py\n", "py\n      cue: wombat\n")
        .replace("docs/specs/loans.md", "LIB-DEC-0002", "[LIB-DEC-0002, LIB-DEC-0078]")
        .append(
            "docs/specs/holds.md",
            "See [the quokka deal](../decisions/boardroom/0077-zanzibar.md).\n",
        );
    repo
}

/// The replies to calls of every tool. No question holds a secret, though some come near one.
fn served(repo: &Repo, flags: &[&str]) -> String {
    let mut calls = vec![("kinds", json!({"format": "json"}))];
    for task in ["overdue loans consortium", "change src/holds.py", "LIB-DEC-0001", "merger deal"] {
        calls.push(("route", json!({"task": task, "budget": 1})));
    }
    for name in [
        "LIB-DEC-0002",
        "LIB-DEC-0177",
        "LIB-SPEC-holds",
        "LIB-SPEC-loans",
        "src",
        "src/holds.py",
        "src/xylophon.py",
        "docs/decisions/boardrom",
        "docs/decisions/unreadable-pan.md",
        ".headwater/ids/decision/LIB-DEC-0177",
    ] {
        calls.extend(["explain", "related"].map(|it| (it, json!({"target": name}))));
        calls.push(("resolve_identifier", json!({"id": name})));
        calls.push(("governing_docs_for_path", json!({"path": name})));
    }
    let call = |(name, arguments)| ("tools/call", json!({"name": name, "arguments": arguments}));
    let requests = calls.into_iter().map(call).chain([("tools/list", json!({}))]);
    let line = |(method, params): (&str, Value)| {
        json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string() + "\n"
    };
    repo.write("requests", String::from_iter(requests.map(line)));
    let input = File::open(repo.root().join("requests")).unwrap();
    let output = repo.output(repo.command(&[&["mcp"], flags].concat()).stdin(input));
    assert_eq!(output.status, 0, "{output}");
    output.stdout
}

fn all_output(repo: &Repo, profile: &str) -> String {
    let verbs = [
        ["export", "--format", "json"],
        ["export", "--format", "jsonschema"],
        ["route", "--json", "overdue loans and fines in src/holds.py"],
    ];
    let printed = verbs.map(|it| repo.json(&[&it[..], &["--profile", profile]].concat()));
    json!(printed).to_string() + &served(repo, &["--profile", profile])
}

#[test]
fn nothing_of_a_withheld_document_gets_out() {
    let repo = with_secrets();
    let found = |profile| {
        let output = all_output(&repo, profile).to_lowercase();
        assert!(output.contains("pause borrowing instead of fining"));
        Vec::from_iter(SECRETS.into_iter().filter(|it| output.contains(it)))
    };
    assert_eq!(found("default"), SECRETS);
    assert_eq!(found("partner"), [""; 0]);
    assert_eq!(found("public"), [""; 0]);
}

#[test]
fn a_sealed_profile_answers_as_if_the_documents_were_never_written() {
    assert_eq!(all_output(&with_secrets(), "public"), all_output(&plain(), "public"));
}

#[test]
fn a_counted_profile_tells_a_removed_match_from_no_match() {
    let repo = with_secrets();
    let route = |profile, task| repo.json(&["route", "--json", "--profile", profile, task]);
    let removed = route("partner", "Zanzibar merger");
    assert_eq!(removed["tombstones"], json!([{"rule": "partner.exclude.tier", "documents": 1}]));
    assert_eq!(removed["silence"]["reason"], "filtered");
    for silent in [route("partner", "volcano"), route("public", "Zanzibar merger")] {
        assert_eq!(silent["silence"]["reason"], "no_document_reached");
        assert_eq!(silent.get("tombstones"), None);
    }
    let export = repo.json(&["export", "--format", "json", "--profile", "partner"]);
    let digest = headwater_engine::Digest::of("LIB-DEC-0077").to_string();
    assert_eq!(
        export["tombstones"],
        json!([{"rule": "partner.exclude.tier", "documents": 1, "identifiers": [digest]}])
    );
}

#[test]
fn a_public_name_that_starts_with_a_withheld_one_stays() {
    let repo = plain();
    repo.write("docs/specs/hold.md", "---\nid: LIB-SPEC-hold\ntier: internal\n---\n")
        .write("docs/specs/hold-fees.md", "---\nid: LIB-SPEC-hold-fees\n---\n")
        .write(
            "docs/specs/a.md",
            "---\nsee: [LIB-SPEC-hold-fees, LIB-SPEC-holds, LIB-SPEC-hold]\n---\n",
        );
    let export = repo.json(&["export", "--format", "json", "--profile", "public"]);
    let documents = export["graph"]["documents"].as_array().unwrap();
    let document = documents.iter().find(|it| it["path"] == "docs/specs/a.md").unwrap();
    assert_eq!(document["facets"]["see"], json!(["LIB-SPEC-hold-fees", "LIB-SPEC-holds"]));
}

#[test]
fn a_server_over_a_profile_neither_checks_nor_writes() {
    let repo = plain();
    let replies = served(&repo, &["--profile", "default"]);
    let listing = replies.lines().last().unwrap();
    assert!(listing.contains(r#""name":"route""#) && !listing.contains(r#""name":"check""#));
    assert_ne!(repo.run(&["mcp", "--profile", "partner", "--write"]).status, 0);
    assert!(repo.run(&["mcp", "--profile", "partnr"]).stderr.contains("did you mean `partner`?"));
}

#[test]
fn an_unfiltered_export_holds_attributes_and_lists_of_paths() {
    let repo = Repo::library();
    let entry = "[{to: [src/members.py, ./src/holds.py], cue: 1.10}]";
    repo.replace("docs/standards/privacy.md", "src/members.py", entry);
    let export = repo.json(&["export", "--format", "json", "--at", "2026-03-01"]);
    assert_eq!(export["profile"]["generated_at"], "2026-03-01");
    let edge = export["graph"]["edges"].as_array().unwrap().last().unwrap();
    assert_eq!(edge["target"]["id"], "12:src/holds.py14:src/members.py");
    assert_eq!(edge["attributes"], json!({"cue": "1.10"}));
    let schema = repo.json(&["export", "--format", "jsonschema"]);
    assert_eq!(schema["$defs"]["runbook"]["required"], json!(["title", "summary", "status"]));
    assert_eq!(schema["allOf"][1]["then"], json!({"$ref": "#/$defs/runbook"}));
}

#[test]
fn printing_needs_one_profile_a_built_format_and_a_sound_filter() {
    let repo = plain();
    let refuses = |flags: &[&str], reason| {
        repo.refuses(&[&["export", "--format"], flags].concat(), reason);
    };
    refuses(&["json"], "several profiles");
    refuses(&["rdf", "--profile", "partner"], "`rdf` is no format");
    let print = |flag| repo.ok(&["export", "--profile", "partner", flag]);
    assert_eq!(print("--json"), print("--format=json"));
    repo.replace(".headwater/overlay.yml", "{tier: [internal]}", "{teir: [internal]}");
    repo.ok(&["taxonomy", "resolve"]);
    refuses(&["json", "--profile", "partner"], "did you mean `tier`?");
}

#[test]
fn a_misspelt_value_lets_nothing_out() {
    for (exclude, tier, reason) in [
        ("status: [actve]", "internal", Some("did you mean `active`?")),
        ("tier: [intrenal]", "internal", Some("docs/specs/deal.md has `internal`")),
        ("tier: [internal]", "Internal", Some("docs/specs/deal.md has `Internal`")),
        ("tier: [internal]", "external", None),
    ] {
        let repo = plain();
        repo.write("docs/specs/deal.md", format!("---\nid: LIB-SPEC-deal\ntier: {tier}\n---\n"))
            .replace(".headwater/overlay.yml", "tier: [internal]", exclude);
        assert_eq!(repo.run(&["taxonomy", "resolve"]).status, 0);
        for command in [&["export", "--format", "json"][..], &["route", "deal"]] {
            let output = repo.run(&[command, &["--profile", "partner"]].concat());
            assert_eq!(output.status, i32::from(reason.is_some()), "{output}");
            assert!(output.stderr.contains(reason.unwrap_or_default()), "{output}");
        }
    }
}

#[test]
fn declared_files_are_written_compared_and_never_forced() {
    let repo = plain();
    let status = |flags: &[&str]| repo.run(&[&["export"], flags].concat()).status;
    assert!(repo.ok(&["export", "--dry-run"]).contains("+++ b/out/all.json"));
    assert_eq!(status(&["--check"]), 1);
    assert_eq!(status(&["--at", "2026-03-01"]), 1);
    assert_eq!(status(&["--at", "2026-03-01", "--profile", "public"]), 0);
    assert!(repo.read("out/public.json").contains("2026-03-01"));
    repo.ok(&["generate"]);
    assert_eq!(repo.run(&["export", "--check"]).stdout, "2 exports up to date\n");
    repo.replace("docs/specs/holds.md", "title: Holds", "title: Reservations");
    assert!(repo.run(&["export", "--check"]).stdout.contains("stale: out/partner.json"));
    repo.write("out/partner.json", "{}");
    assert_eq!(status(&[]), 1);
    assert_eq!(repo.read("out/partner.json"), "{}");
    assert!(!repo.read("out/all.json").contains("Reservations"));
}

#[test]
fn the_wording_of_another_engine_is_kept_but_not_another_fact() {
    let repo = plain();
    repo.replace("docs/specs/loans.md", "LIB-DEC-0002", "LIB-DEC-0009\nreason: mine").replace(
        "docs/specs/loans.md",
        "  governs:",
        "other:",
    );
    repo.ok(&["export"]);
    repo.replace("out/all.json", "no document has this identifier", "unknown");
    repo.ok(&["export", "--check"]);
    repo.replace("out/all.json", r#""reason": "mine""#, r#""reason": "yours""#);
    assert_eq!(repo.run(&["export", "--check"]).status, 1);
}

/// Has the profile `public` write an index of each form, a navigation and an export.
fn with_projections() -> Repo {
    let repo = Repo::library();
    let more = "    - {kind: graph_export, output: out/open.json, profile: public}
    - {kind: site_nav, output: out/nav.yml, profile: public}
    - {kind: shelf_index, output: out/index.md, for: [specifications], profile: public}
    - {kind: shelf_sections, output: out/sections.md, for: [specifications], profile: public}
";
    repo.append(".headwater/overlay.yml", PROFILES).append(".headwater/overlay.yml", more);
    repo.ok(&["taxonomy", "resolve"]);
    repo
}

const PROJECTED: [&str; 4] = ["out/open.json", "out/nav.yml", "out/index.md", "out/sections.md"];

#[test]
fn no_output_of_a_profile_has_a_trace_of_a_random_withheld_document() {
    const COUNT: usize = 12;
    for seed in 0..4 {
        let (repo, mut rng) = (with_projections(), fastrand::Rng::with_seed(seed));
        let is_withheld: Vec<_> = (0..COUNT).map(|it| it == 0 || (it > 1 && rng.bool())).collect();
        // All that is a document's own has its mark in it.
        let mark = |it: usize| format!("zq{}x", char::from(b'a' + it as u8));
        for (number, &is_withheld) in is_withheld.iter().enumerate() {
            let mut mention = || {
                let other = mark(rng.usize(..COUNT));
                match rng.u8(..7) {
                    0 => format!("LIB-SPEC-{other}"),
                    1 => format!("lib-spec-{other}"),
                    2 => format!("docs/specs/café_{other}.md"),
                    3 => format!("[this](caf%C3%A9_{other}.md)"),
                    4 => format!("[this](cafe\u{301}_{other})"),
                    5 => format!("café\\_{other}.md"),
                    _ => "nothing".to_owned(),
                }
            };
            let [title, summary, body] = [(); 3].map(|()| mention());
            let (own, other) = (mark(number), mark(rng.usize(..COUNT)));
            let tier = if is_withheld { "internal" } else { "open" };
            let text = format!(
                "---\nid: LIB-SPEC-{own}\ntitle: 'Loans {own}, after {title}'\n\
                 summary: 'Overdue loans {own}, see {summary}'\nstatus: active\ntier: {tier}\n\
                 relations:\n  supersedes: LIB-SPEC-{other}\n  governs: [src/holds.py, src/{own}.py]\n\
                 ---\n# Merger deal {own}\n\nRead {body}.\n"
            );
            repo.write(&format!("docs/specs/café_{own}.md"), text)
                .write(&format!("src/{own}.py"), "");
        }
        repo.ok(&["generate"]);
        for output in
            PROJECTED.map(|it| repo.read(it)).into_iter().chain([all_output(&repo, "public")])
        {
            for (number, &is_withheld) in is_withheld.iter().enumerate() {
                let is_shown = output.contains(&mark(number));
                assert_eq!(is_shown, !is_withheld, "seed {seed}, {}:\n{output}", mark(number));
            }
        }
    }
}

#[test]
fn an_unclear_marking_stops_the_profile_and_withdraws_its_files() {
    let repo = with_projections();
    let mark = |line| {
        let text = format!("---\nid: LIB-SPEC-deal\ntitle: Zebra\n{line}\n---\n");
        repo.write("docs/specs/deal.md", text);
    };
    mark("tier: open\ntime: internal");
    repo.ok(&["generate"]);
    assert!(PROJECTED.iter().all(|it| repo.read(it).contains("Zebra")));
    for line in [
        "Tier: internal",
        "teir: internal",
        "tier: internal, board",
        "tier: {is: internal}",
        "meta: {tier: internal}",
    ] {
        mark(line);
        repo.refuses(&["export", "--json", "--profile", "public"], "docs/specs/deal.md");
    }
    repo.run(&["generate"]);
    assert!(PROJECTED.iter().all(|it| !repo.root().join(it).exists()));
}

#[cfg(unix)]
#[test]
fn a_view_reads_nothing_from_the_disk() {
    use headwater_engine::{Database, Options};
    use headwater_queries::{explain, export::View};

    let repo = with_secrets();
    std::os::unix::fs::symlink(".", repo.root().join("alias")).unwrap();
    repo.write(".gitignore", "src/\n!src/holds.py\n");
    let whole = Database::open(repo.root(), Options::new(jiff::civil::date(2026, 3, 1), false));
    let whole = whole.unwrap();
    let [mut first, mut second] = [(); 2].map(|()| View::new(&whole, "public").unwrap().unwrap());
    let answers = |view: &mut View| {
        let palette = headwater_report::Palette::new(false);
        let paths = ["docs/specs/holds.md", "alias/docs/specs/holds.md", "src", "src/xylophone.py"];
        let targets = paths.into_iter().flat_map(|it| [it.to_owned(), repo.root().join(it).into()]);
        let answer = |target: String| {
            explain::explain(view.database(), &target)
                .map(|it| headwater_report::explain::text(&it, palette))
        };
        targets.map(answer).collect::<Vec<_>>()
    };
    let with_disk = answers(&mut first);
    assert!(with_disk[1].is_ok());
    repo.remove("");
    assert_eq!(answers(&mut second), with_disk);
}
