//! `headwater mv`.

use crate::support::Repo;

const NO_FINES: &str = "docs/decisions/0002-no-fines.md";

#[track_caller]
fn mv(repo: &Repo, old: &str, new: &str) -> String {
    let output = repo.run(&["mv", old, new]);
    assert_eq!(output.status, 0, "{output}");
    output.stderr
}

#[test]
fn links_and_the_claim_follow_a_document_in_their_own_style() {
    let repo = Repo::library();
    let readme = |[plain, angled]: [&str; 2]| {
        format!(
            "[a](./{plain}#decision \"t\") ![b](/{plain}) [c][r]\r\n\r\n> [d](<{angled}>)\r\n\r\n\
             <a href='{plain}'>e</a> `[f]({NO_FINES})`\r\n\r\n[r]: {plain}\r\n[unused]: {plain}?x\r\n"
        )
    };
    repo.write("README.md", readme([NO_FINES; 2]));
    repo.write(".gitignore", "out/\n").write("out/a.md", format!("[a](../{NO_FINES})"));
    let new = "docs/decisions/new/0002-no fines.md";
    assert_eq!(mv(&repo, "LIB-DEC-0002", new), "");
    assert_eq!(repo.read("README.md"), readme([&new.replace(' ', "%20"), new]));
    assert!(repo.read(new).contains("(../0001-daily-fines.md#decision)"));
    assert!(repo.read("out/a.md").contains(NO_FINES));
    assert_eq!(repo.read(".headwater/ids/decision/LIB-DEC-0002"), format!("{new}\n"));
    assert_eq!(repo.findings(), [""; 0]);
}

#[test]
fn a_current_stamp_stays_current_and_a_suspect_one_suspect() {
    let repo = Repo::library();
    repo.append("src/holds.py", "# changed\n");
    let before = repo.findings();
    assert_eq!(before, ["relation.target.suspect docs/specs/holds.md:8"]);
    mv(&repo, "src", "lib/app");
    assert!(repo.read("docs/specs/loans.md").contains("to: lib/app/loans/**"));
    assert_eq!(repo.findings(), before);
    assert!(mv(&repo, "lib/app/loans/renewal.py", "lib").contains("`lib/renewal.py` leaves"));
    assert_eq!(repo.findings(), before);
    assert!(mv(&repo, "lib/renewal.py", "lib/app/loans").contains("enters `lib/app/loans/**`"));
    assert_eq!(repo.findings(), before);
}

#[test]
fn a_stamp_covers_the_links_that_the_move_rewrites() {
    let repo = Repo::library();
    repo.write("notes.md", format!("[a]({NO_FINES})\r\n"));
    mv(&repo, "notes.md", "src/loans");
    mv(&repo, NO_FINES, "docs/decisions/0002-No-Fines.md");
    assert_eq!(repo.read("src/loans/notes.md"), "[a](../../docs/decisions/0002-No-Fines.md)\r\n");
    assert_eq!(repo.findings(), [""; 0]);
}

#[test]
fn a_dry_run_prints_a_patch_that_does_the_same() {
    let [patched, moved] = [Repo::library(), Repo::library()];
    let trees = [&patched, &moved].map(|repo| {
        repo.write("docs/specs/a b.png", [0xff, 0, 1]).git(&["init", "-q"]);
        if std::ptr::eq(repo, &moved) {
            mv(repo, "docs/specs", "docs/old/specs");
        } else {
            repo.write(
                ".git/patch",
                repo.run(&["mv", "docs/specs", "docs/old/specs", "--dry-run"]).stdout,
            );
            repo.git(&["apply", ".git/patch"]);
        }
        repo.git(&["add", "docs"]);
        repo.git(&["write-tree"])
    });
    assert_eq!(trees[0], trees[1]);
}

#[test]
fn warns_of_another_shelf_and_of_leaving_the_corpus() {
    let repo = Repo::library();
    assert!(mv(&repo, "LIB-SPEC-holds", "docs/standards").contains("(kind `standard`)"));
    assert!(
        mv(&repo, "docs/standards/holds.md", ".")
            .contains("holds.md: this document leaves the corpus")
    );
}

#[test]
fn an_adoption_task_follows_its_document() {
    let repo = Repo::empty();
    repo.write("docs/adr/0001-a.md", "# A\n\n[gone](gone.md)\n").run(&["init"]);
    assert_eq!(mv(&repo, "ADR-0001", "docs/adr/0001-b, c.md"), "");
    assert_eq!(repo.run(&["check", "--strict"]).status, 0);
    let warned = mv(&repo, "docs/adr", "docs/records");
    assert!(warned.contains("overlay.yml") && !warned.contains("taxonomy.lock"), "{warned}");
}

#[test]
fn refuses_to_overwrite_or_to_leave_the_repository() {
    let repo = Repo::library();
    for (old, new, why) in [
        ("src/holds.py", "src/members.py", "exists already"),
        ("src/holds.py", "../holds.py", "climbs above"),
        ("src/holds.py", ".git/holds.py", "belongs to git"),
        ("src/holds.py", "src/members.py/a", "is no folder"),
        ("src", "src/loans", "into itself"),
        ("src/holds.py", "src", "is there already"),
        (NO_FINES, "docs/decisions/0002-pause", "did you mean `docs/decisions/0002-pause.md`"),
        ("src/hold.py", "a.py", "did you mean `src/holds.py`"),
    ] {
        repo.refuses(&["mv", old, new], why);
    }
    assert_eq!(repo.findings(), [""; 0]);
}

#[test]
fn in_a_subfolder_a_name_means_the_file_there() {
    let repo = Repo::library();
    repo.write("README.md", "top").write("src/README.md", "inner");
    repo.output(repo.command(&["mv", "README.md", "a.md"]).current_dir(repo.root().join("src")));
    assert_eq!([repo.read("README.md"), repo.read("src/a.md")], ["top", "inner"]);
}

#[cfg(unix)]
#[test]
fn modes_and_symbolic_links_go_along() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let repo = Repo::library();
    let at = |path| repo.root().join(path);
    repo.write("bin/run.md", "[a](../src/holds.py)");
    std::fs::set_permissions(at("bin/run.md"), PermissionsExt::from_mode(0o750)).unwrap();
    symlink("run.md", at("bin/go")).unwrap();
    mv(&repo, "bin", "tools/bin");
    assert_eq!(repo.read("tools/bin/go"), "[a](../../src/holds.py)");
    assert_eq!(at("tools/bin/go").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}
