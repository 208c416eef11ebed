//! Two clones of one commit agree, whatever else lies in them or is left out.

use headwater_engine::Digest;

use super::{BROKEN, HOLDS, LOANS, NONE, committed, found};
use crate::support::{Repo, ok, shell};

const SUSPECT: [&str; 1] = ["relation.target.suspect docs/specs/loans.md"];

fn clone_of(repo: &Repo) -> Repo {
    let clone = Repo::empty();
    clone.git(&["clone", "-q", repo.root().as_str(), "."]);
    clone
}

#[test]
fn each_of_gits_ignore_files_keeps_a_file_out() {
    let repo = committed();
    repo.write(".git/info/exclude", "*.swp\n").write(".git/mine", ".DS_Store\n");
    repo.write("src/.gitignore", "cache/\n").git(&["config", "core.excludesFile", ".git/mine"]);
    for path in
        ["src/loans/a.swp", "src/loans/.DS_Store", "src/loans/cache/a.py", "docs/specs/a.md.swp"]
    {
        repo.write(path, "x");
    }
    repo.write(".gitignore", "scratch.md\n")
        .write("docs/specs/scratch.md", format!("---\nid: x\n---\n{BROKEN}"));
    assert_eq!(found(&repo, &[]), NONE);
    assert_eq!(found(repo.write("src/loans/new.py", "x"), &[]), SUSPECT);
}

#[test]
fn an_ignore_file_above_the_root_counts_unless_it_covers_the_root() {
    let (outer, inner) = (Repo::empty(), Repo::library());
    ok(shell(&outer, &format!("git init -q && cp -R '{}' svc", inner.root())));
    outer.write("svc/src/loans/a.pyc", "x");
    let check = || ok(outer.run_in("svc", &["check", "--quiet"]));
    assert!(check().contains("suspect"));
    outer.write(".gitignore", "/svc/**/*.pyc\n");
    assert_eq!(check(), "");
    outer.write(".gitignore", "*\n");
    assert!(check().contains("suspect"));
}

#[test]
fn a_tracked_file_counts_whatever_matches_it() {
    for pattern in ["*.py\n", "src/\n", "*.{py,map}\n"] {
        let repo = committed();
        assert_eq!(found(repo.write(".gitignore", pattern), &[]), NONE, "{pattern}");
        assert_eq!(found(repo.append("src/loans/renewal.py", "# x\n"), &[]), SUSPECT, "{pattern}");
    }
}

#[test]
fn what_no_clone_has_is_a_dead_link_here_too_and_binds_everywhere() {
    let repo = committed();
    repo.write(".gitignore", "local.toml\n*.pyc\ndist/\n")
        .write("local.toml", "")
        .write("src/old/a.pyc", "");
    repo.append(HOLDS, "\n[a](../../local.toml) [b](../../src/old)\n").write("dist/a.js", "");
    repo.replace(LOANS, "  governs:\n", "  governs:\n    - dist/**\n    - local.toml\n")
        .commit_all("Link");
    let report = repo.ok(&["check", "--quiet"]);
    assert_eq!(found(&repo, &[]), ["link.path.unresolved docs/specs/holds.md"; 2]);
    assert!(report.contains("`local.toml`, which git ignores"), "{report}");
    assert_eq!(clone_of(&repo).ok(&["check", "--quiet"]), report);
}

#[test]
fn a_worktree_inside_the_corpus_is_no_part_of_it() {
    let repo = committed();
    repo.git(&["worktree", "add", "-q", "docs/specs/side"]);
    repo.git(&["worktree", "add", "-q", "src/loans/other"]);
    assert_eq!(found(&repo, &[]), NONE);
}

#[test]
fn a_submodule_is_read_where_it_is_checked_out_and_trusted_elsewhere() {
    let (repo, library) = (committed(), Repo::empty());
    ok(shell(library.write("lib.py", "x\n"), "git init -q && git add -A && git commit -qm Lib"));
    repo.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        library.root().as_str(),
        "src/loans/lib",
    ]);
    repo.append(HOLDS, "\n[a](../../src/loans/lib/lib.py)\n").ok(&["verify", LOANS]);
    repo.commit_all("Add");
    let clone = clone_of(&repo);
    for flags in [&[][..], &["--staged"], &["--rev", "HEAD"]] {
        assert_eq!((found(&repo, flags), found(&clone, flags)), (vec![], vec![]), "{flags:?}");
    }
    assert!(clone.run(&["verify", LOANS]).to_string().contains("this clone lacks"));
    assert_eq!(found(repo.append("src/loans/lib/lib.py", "y\n"), &[]), SUSPECT);
    assert_eq!(found(&repo, &["--staged"]), NONE);
}

#[test]
fn a_sparse_checkout_is_judged_whole() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let repo = committed();
        repo.git(&["sparse-checkout", "set", "--cone", index, "docs", ".headwater"]);
        assert!(!repo.root().join("src").exists());
        assert_eq!(
            (found(&repo, &[]), found(&repo, &["--staged", "--base", "HEAD"])),
            (vec![], vec![])
        );
        assert_eq!(found(repo.write("src/loans/new.py", "x"), &[]), SUSPECT);
    }
}

#[test]
fn a_stamp_holds_with_and_without_lfs_content() {
    // LFS keeps line ends as they are, which the stamp of a plain text leaves out.
    let (repo, content) = (committed(), "a,b\r\n1,2\r\n");
    let pointer = |it: &str| {
        format!(
            "version https://git-lfs.github.com/spec/v1\noid {}\nsize {}\n",
            Digest::of(it),
            it.len()
        )
    };
    repo.write(".gitattributes", "*.csv filter=lfs diff=lfs merge=lfs -text\n");
    repo.write("src/loans/a.csv", content).ok(&["verify", LOANS]);
    assert_eq!(found(repo.write("src/loans/a.csv", pointer(content)), &[]), NONE);
    assert_eq!(found(repo.write("src/loans/a.csv", pointer("other")), &[]), SUSPECT);
}

#[test]
#[cfg(target_os = "linux")]
fn a_governed_file_whose_name_is_not_unicode_is_named() {
    let repo = committed();
    ok(shell(&repo, r#"echo x >"$(printf 'src/loans/caf\351.py')" && git add -A"#));
    for flags in [&["check", "--quiet"][..], &["check", "--quiet", "--staged"]] {
        assert!(repo.ok(flags).contains("the name of `src/loans/caf\u{fffd}.py` is not UTF-8"));
    }
}

#[test]
fn verify_finds_a_stamp_that_a_merge_wrote() {
    let repo = committed();
    let stamp =
        format!("headwater verify {LOANS} >/dev/null && git add -A && git commit -qm Stamp");
    ok(shell(&repo, &format!("git checkout -qb side && echo b >src/loans/b.py && {stamp}")));
    ok(shell(&repo, &format!("git checkout -q main && echo a >src/loans/a.py && {stamp}")));
    ok(shell(&repo, &format!("git merge side >/dev/null; git checkout -q --ours docs && {stamp}")));
    let output = repo.append("src/loans/a.py", "more\n").ok(&["verify", LOANS]);
    assert!(output.contains("modified src/loans/a.py") && !output.contains("b.py"), "{output}");
}
