//! `check --fix`, with and without `--diff`.

use crate::support::{Output, Repo};

const LOANS: &str = "docs/specs/loans.md";
const OLD: &str = "docs/decisions/0001-daily-fines.md";
const CLAIM: &str = ".headwater/ids/decision/LIB-DEC-0002";

fn fix(repo: &Repo) -> Output {
    repo.run(&["check", "--fix", "--strict"])
}

#[test]
fn a_link_gets_its_extension_wherever_its_path_is_written() {
    let body = "\n[a](holds¤#pickup \"holds\") [`](holds)`](<./holds¤>) [holds] [b][Holds]\n\
        [![c](holds¤)](/docs/specs/holds¤?plain=1) <a href=\"holds¤\">d</a> [e](late\\_fees¤)\n\n\
        > [f](holds¤)\n\n[holds]:\n  holds¤#the-queue 'holds'\n";
    let repo = Repo::library();
    let before = repo.read(LOANS);
    repo.write("docs/specs/late_fees.md", "").append(LOANS, &body.replace('¤', ""));
    fix(&repo);
    assert_eq!(repo.read(LOANS), before + &body.replace('¤', ".md"));
}

#[test]
fn a_value_is_quoted_only_where_that_is_the_one_reading() {
    for (written, right) in [
        ("title: Loans: a guide", Some(r#"title: "Loans: a guide""#)),
        ("title: [WIP] \"Loans\"", Some(r#"title: "[WIP] \"Loans\"""#)),
        ("title: `loan` rules", Some(r#"title: "`loan` rules""#)),
        ("title: Loans: a guide # or a comment", None),
        ("title: Loans: a\n  guide", None),
        ("title: Loans form: runbook", None),
        ("title: 'It's due'", None),
        ("title: *alias", None),
        ("form: a: b", None),
    ] {
        let repo = Repo::library();
        let before = repo.replace(LOANS, "title: Loans and renewals", written).read(LOANS);
        let output = fix(&repo);
        assert_eq!(output.stdout.contains("document.unreadable"), right.is_none(), "{output}");
        assert_eq!(repo.read(LOANS), before.replace(written, right.unwrap_or(written)));
    }
}

#[test]
fn a_claim_follows_its_holder_and_keeps_its_other_bytes() {
    let repo = Repo::library();
    repo.write(CLAIM, "\u{feff}docs/decisions/gone.md\r\nA note.\r\n");
    assert_eq!(fix(&repo).status, 0);
    assert_eq!(repo.read(CLAIM), "\u{feff}docs/decisions/0002-no-fines.md\r\nA note.\r\n");
}

#[test]
fn the_diff_holds_every_round_applies_with_git_and_writes_nothing() {
    const NEW: &str = "docs/decisions/0003 né.md";
    let page = "\u{feff}---\r\nid: LIB-DEC-0003\r\ntitle: A: b\r\nsummary: C: d\r\nstatus: active\r\n\
        ---\r\n## Context\r\n## Decision\r\nA\rB [it](0002-no-fines)";
    let [patched, fixed] = [(); 2].map(|()| Repo::library());
    for repo in [&patched, &fixed] {
        repo.write(NEW, page).remove(".headwater/ids");
    }
    let findings = patched.findings();
    let preview = patched.run(&["check", "--fix", "--diff"]);
    assert_eq!((preview.status, patched.read(NEW).as_str()), (0, page));
    assert!(preview.stderr.starts_with("Would fix 6 findings in 4 files:"), "{preview}");
    assert_eq!(patched.run(&["check", "--fix", "--diff", "--strict"]).status, 1);
    assert_eq!(patched.findings(), findings);

    patched.write("fix.patch", &preview.stdout).git(&["apply", "fix.patch"]);
    assert_eq!(fix(&fixed).status, 0);
    for path in [NEW, CLAIM, ".headwater/ids/decision/LIB-DEC-0003"] {
        assert_eq!(patched.read(path), fixed.read(path));
    }
    assert_eq!(fix(&patched).stderr, "Nothing to fix.\n");
}

#[test]
fn one_fix_that_cannot_be_written_stops_them_all() {
    let repo = Repo::library();
    let before = repo.append(LOANS, "\n[a](holds)\n").read(LOANS);
    repo.remove(".headwater/ids").write(".headwater/ids", "in the way");
    let output = fix(&repo);
    assert_eq!((output.status, output.stdout.as_str()), (1, ""));
    assert!(output.stderr.contains("`.headwater/ids` is in the way"), "{output}");
    assert_eq!(repo.read(LOANS), before);
}

#[test]
fn fixes_that_do_not_settle_are_refused() {
    let repo = Repo::library();
    // Each round gets as far as one more of these lines.
    let before =
        repo.replace(LOANS, "status:", &("title: A: b\n".repeat(101) + "status:")).read(LOANS);
    let output = fix(&repo);
    assert!(output.status == 1 && output.stderr.contains("not settled"), "{output}");
    assert_eq!(repo.read(LOANS), before);
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let repo = Repo::library();
    let path = repo.append(LOANS, "\n[a](holds)\n").root().join(LOANS);
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o750)).unwrap();
    assert_eq!(fix(&repo).status, 0);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

/// Each page is made with `«` and `»` around what the reported fixes have to add.
#[test]
fn a_fix_changes_only_what_it_reported() {
    const RELATIONS: [&str; 7] = [
        "«relations:\n\tsuperseded_by:\n\t\t- ID\n»",
        "relations: {«superseded_by: [ID]»}¶",
        "relations: { governs: src/holds.py«, superseded_by: [ID]» }¶",
        "relations:¶\tsuperseded_by: [«ID»]¶\tgoverns: 'src/holds.py'¶",
        "relations:¶\tsuperseded_by:¶«\t\t- ID\n»",
        "relations:¶\tgoverns:¶\t- src/holds.py¶«\tsuperseded_by:\n\t- ID\n»",
        "relations:¶\tgoverns:¶\t\t- to: src/holds.py¶«\tsuperseded_by:\n\t\t- ID\n»",
    ];
    let (repo, mut rng) = (Repo::library(), fastrand::Rng::with_seed(3));
    let mut pages = Vec::new();
    for number in 1000..1100 {
        let mut pick = |options: &[&'static str]| options[rng.usize(..options.len())];
        let mut page = format!(
            "{}---\nid: LIB-DEC-{number}¶{}\n{}\nstatus: superseded¶provenance:\n\tnote: x¶{}---\n\
             ## Context\n## Decision\n{}{}",
            pick(&["", "\u{feff}"]),
            pick(&["title: «\"»Fées: old«\"»", "title:   'Fées'", "title: «\"»@desk«\"»  "]),
            pick(&[
                "summary: «\"»Why: no«\"»",
                "summary: >-\n\tFolded\n\ttext",
                "# Why\nsummary: A"
            ]),
            pick(&RELATIONS).replace("ID", "LIB-DEC-0002"),
            pick(&["`[a](0002-no-fines)`", "é [a](0002-no-fines«.md»#context)  "]),
            pick(&["", "\n", "\n[b]\n\n[b]: <0002-no-fines«.md»>"]),
        );
        page = page.replace('¶', pick(&["\n", " # note\n"]));
        page =
            page.replace('\t', pick(&["  ", "   ", "    "])).replace('\n', pick(&["\n", "\r\n"]));
        let path = format!("docs/decisions/{number}-old.md");
        repo.write(&path, page.split(['«', '»']).step_by(2).collect::<String>());
        pages.push((path, page));
    }
    let ids: String = (1000..1100).map(|it| format!("LIB-DEC-{it}, ")).collect();
    let successor = "docs/decisions/0002-no-fines.md";
    repo.replace(
        successor,
        "supersedes: LIB-DEC-0001",
        &format!("supersedes: [{ids}LIB-DEC-0001]"),
    );
    let untouched = [successor, OLD, LOANS, CLAIM].map(|it| (it, repo.read(it)));

    let output = fix(&repo);
    assert_eq!(output.status, 0, "{output}");
    for (path, page) in &pages {
        assert_eq!(repo.read(path), page.replace(['«', '»'], ""));
    }
    untouched.iter().for_each(|(path, text)| assert_eq!(repo.read(path), *text));
    // Beside what is marked, each page needs a claim. A pair of quotes is marked twice.
    let marked = |page: &str| page.matches('«').count() - page.matches("«\"»").count() / 2;
    let findings: usize = pages.iter().map(|(_, page)| marked(page) + 1).sum();
    assert!(output.stderr.starts_with(&format!("Fixed {findings} findings in 200 files:")));
}
