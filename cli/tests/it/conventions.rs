//! What a user can count on from one verb to the next. `src/conventions.rs` has the flags.

use serde_json::Value;

use crate::support::{Repo, ok};

#[test]
fn json_is_one_object_on_one_line_that_opens_with_its_version() {
    let (repo, outside) = (Repo::library(), Repo::empty());
    repo.git(&["init", "-q"]);
    repo.commit_all("Start");
    for line in [
        "capture",
        "change HEAD OUTSIDE",
        "check",
        "coverage",
        "derived",
        "derived .headwater/taxonomy.lock",
        "doctor",
        "explain LIB-SPEC-holds",
        "generate",
        "generate --check",
        "governing src/holds.py",
        "guard local",
        "infer",
        "init --root OUTSIDE --dry-run",
        "install git --check",
        "install git --dry-run",
        "link LIB-SPEC-holds governs src/members.py",
        "mv src/members.py src/people.py",
        "new decision --title Cap",
        "probe power 0.5 0.75",
        "related LIB-SPEC-holds",
        "renumber",
        "resolve-identifier LIB-SPEC-holds",
        "route holds",
        "rule",
        "rule link.path.unresolved",
        "supersede LIB-DEC-0001 LIB-DEC-0002",
        "shadow disable",
        "sweep plan",
        "taxonomy kinds",
        "taxonomy resolve",
        "taxonomy validate",
        "uninstall git",
        "verify LIB-SPEC-holds",
    ] {
        let words =
            line.split(' ').map(|it| if it == "OUTSIDE" { outside.root().as_str() } else { it });
        let output = repo.run(&Vec::from_iter(words.chain(["--json"])));
        let opens = output.stdout.starts_with(r#"{"version":""#);
        assert!(opens && output.stdout.lines().count() == 1, "{line}\n{output}");
        serde_json::from_str::<Value>(&output.stdout).unwrap();
    }
}

#[test]
fn the_verbs_that_scripts_start_with_print_json_too() {
    let (repo, outside) = (Repo::library(), Repo::empty());
    assert_eq!(repo.json(&["taxonomy", "validate", "--json"])["valid"], true);
    repo.remove(".headwater/taxonomy.lock");
    let resolve = || repo.json(&["taxonomy", "resolve", "--json"])["written"].clone();
    assert_eq!([resolve(), resolve()], [true, false]);
    repo.git(&["init", "-q"]);
    repo.git(&["commit", "-q", "--allow-empty", "-m", "Start"]);
    let recorded = repo.json(&["change", "HEAD", outside.root().as_str(), "--json"]);
    assert_eq!(recorded["manifest"], outside.root().join("manifest").as_str());
}

#[test]
fn a_path_may_start_from_the_working_folder_or_from_the_root() {
    let repo = Repo::library();
    for (verb, folder, name) in [
        ("derived", ".headwater", "taxonomy.lock"),
        ("explain", "src", "holds.py"),
        ("governing", "src", "holds.py"),
        ("graph", "src", "holds.py"),
        ("related", "docs/specs", "holds.md"),
        ("show", "docs/specs", "holds.md"),
    ] {
        let path = format!("{folder}/{name}");
        let expected = repo.ok(&[verb, &path]);
        for written in [name, &path] {
            assert_eq!(ok(repo.run_in(folder, &[verb, written])), expected, "{verb} {written}");
        }
    }
}

#[test]
fn a_folder_may_be_spelled_in_any_way() {
    let repo = Repo::empty();
    repo.write("docs/guides/setup.md", "# Setup\n\nPlug it in.\n");
    for folder in ["./", "docs/", "./docs/guides/..", repo.root().join("docs").as_str()] {
        let report = repo.json(&["init", "--dry-run", "--json", "--corpus", folder]);
        assert_eq!(report["adopted"][0], "docs/guides/setup.md", "{folder}");
    }
}

#[test]
fn a_verb_that_comes_too_early_points_to_init() {
    for line in ["taxonomy add probes", "taxonomy resolve", "taxonomy validate"] {
        Repo::empty().refuses(&Vec::from_iter(line.split(' ')), "run `headwater init`");
    }
}

#[test]
fn a_failed_check_still_prints_its_json() {
    let repo = Repo::library();
    repo.append(".headwater/overlay.yml", "  projections: [{kind: site_nav, output: nav.yml}]\n");
    for (args, member) in [
        (&["taxonomy", "resolve", "--check", "--json"][..], "faults"),
        (&["generate", "--check", "--json"], "files"),
        (&["install", "codex", "--check", "--json"], "drift"),
    ] {
        assert_eq!(repo.run(args).status, 1, "{args:?}");
        assert!(!repo.json(args)[member][0].is_null(), "{args:?}");
    }
    repo.append(".headwater/overlay.yml", "  [");
    assert_eq!(repo.json(&["taxonomy", "validate", "--json"])["valid"], false);
}

#[test]
fn a_bad_value_is_refused_in_plain_words() {
    let repo = Repo::library();
    for (line, reason) in [
        ("check --root=", "the path is empty"),
        ("check --change=", "the path is empty"),
        ("change HEAD ", "the path is empty"),
        ("init --owner=", "name a person"),
        ("route --budget 0 holds", "from 1 up"),
        ("explain LIB-SPEC-holds LIB-SPEC-loans", "takes one target"),
    ] {
        repo.refuses(&Vec::from_iter(line.split(' ')), reason);
    }
}

#[test]
fn a_text_that_was_left_out_does_not_swallow_the_next_flag() {
    let repo = Repo::library();
    for line in [
        "new decision --title --dry-run",
        "new decision --title A --summary --facet=status=draft",
        "link LIB-SPEC-holds governs src/members.py --cue --dry-run",
    ] {
        repo.refuses(&Vec::from_iter(line.split(' ')), "the text seems to be missing");
    }
    repo.ok(&["new", "decision", "--title", "--force is gone"]);
    repo.ok(&["link", "LIB-SPEC-holds", "governs", "src/members.py", "--cue", "-x is set"]);
}

#[cfg(unix)]
#[test]
fn the_name_of_a_file_cannot_steer_the_terminal() {
    let (repo, name) = (Repo::library(), "docs/specs/a\u{1b}[2J.md");
    repo.write(name, repo.read("docs/specs/holds.md")).remove("docs/specs/holds.md");
    let fixed = repo.append(name, "\n[Loans](loans)\n").run(&["check", "--fix"]);
    let moved = repo.ok(&["mv", name, "docs/specs/holds.md"]);
    for text in [moved, fixed.stderr] {
        assert!(text.contains("a [2J.md") && !text.contains('\u{1b}'), "{text}");
    }
}
