use super::{BROKEN, HOLDS, LOANS, committed};
use crate::support::{Repo, ok, shell};

fn gated() -> Repo {
    let repo = committed();
    repo.ok(&["install", "git"]);
    repo.commit_all("Install");
    repo
}

#[track_caller]
fn assert_refused(repo: &Repo, line: &str, path: &str) {
    let output = shell(repo, line);
    assert!(output.status == 1 && output.stderr.contains(path), "{line}\n{output}");
}

#[track_caller]
fn assert_silent(repo: &Repo, line: &str) {
    assert_eq!(shell(repo, line).to_string(), "status: 0\n", "{line}");
}

#[test]
fn it_judges_what_is_staged_and_not_the_disk() {
    let repo = gated();
    repo.append(LOANS, "\nFine.\n").git(&["add", LOANS]);
    repo.append(LOANS, BROKEN).write("docs/specs/draft.md", "---\nid: x\n---\n[a](b.md)\n");
    assert_silent(&repo, "git add -N docs/specs/draft.md && git commit -qm Part");
    repo.git(&["add", LOANS]);
    assert_refused(repo.replace(LOANS, BROKEN, ""), "git commit -qm Broken", LOANS);
}

#[test]
fn it_judges_the_temporary_index_of_all_and_of_a_path() {
    let repo = gated();
    repo.append(LOANS, BROKEN).append(HOLDS, "\nFine.\n");
    assert_refused(&repo, "git commit -qam All", LOANS);
    assert_refused(&repo, "cd docs && git commit -qm One specs/loans.md", LOANS);
    assert_silent(&repo, &format!("git add {LOANS} && git commit -qm Other {HOLDS}"));
}

#[test]
fn it_refuses_only_what_the_commit_introduces() {
    let repo = gated();
    ok(shell(repo.append(LOANS, BROKEN), "git commit -qam Old --no-verify"));
    assert_silent(repo.append(LOANS, "\nFine.\n"), "git commit -qam More");
    let refusal = shell(repo.append(HOLDS, BROKEN), "git commit -qam New");
    assert!(refusal.stderr.contains(HOLDS) && !refusal.stderr.contains(LOANS), "{refusal}");
    assert_eq!(repo.run(&["check", "--gate", "--base", "HEAD"]).status, 3);
}

#[test]
fn an_amended_commit_is_held_against_its_parent() {
    let repo = gated();
    ok(shell(repo.append(LOANS, BROKEN), "git commit -qam Old --no-verify"));
    assert_refused(&repo, "git commit -q --amend -m Reworded", LOANS);
    assert_silent(&repo, "git commit -q --allow-empty -m 'Not an --amend'");
    assert_silent(repo.replace(LOANS, BROKEN, ""), "git commit -qam Fix");
    // This gives up the fix, and adds nothing that the parent lacks.
    assert_silent(repo.append(LOANS, BROKEN), "git commit -qa --amend --allow-empty -m Undone");
}

#[test]
fn a_merge_answers_only_for_what_neither_side_had() {
    for finish in [
        "git merge -q --no-edit side",
        "git merge -q --no-commit side 2>/dev/null; git commit -qm M",
    ] {
        let repo = gated();
        ok(shell(
            repo.append(LOANS, BROKEN),
            "git checkout -qb side && git commit -qam Old --no-verify",
        ));
        ok(shell(
            &repo,
            "git checkout -q main && echo a >a.txt && git add a.txt && git commit -qm A",
        ));
        assert_silent(&repo, finish);

        repo.git(&["checkout", "-qB", "side"]);
        ok(shell(repo.append(HOLDS, "\n[A](../../a.txt)\n"), "git commit -qam Link"));
        ok(shell(&repo, "git checkout -q main && git rm -q a.txt && git commit -qm Gone"));
        assert_refused(&repo, finish, "a.txt");
    }
}

#[test]
fn the_first_commit_answers_for_everything() {
    let repo = Repo::library();
    repo.git(&["init", "-q"]);
    repo.ok(&["install", "git"]);
    assert_refused(repo.append(LOANS, BROKEN), "git add -A && git commit -qm First", LOANS);
    assert_silent(repo.replace(LOANS, BROKEN, ""), "git add -A && git commit -qm First");
    assert_silent(&repo, "git commit -q --amend -m Again");
}

#[test]
fn a_commit_cannot_break_the_lock() {
    let repo = gated();
    assert_refused(
        repo.write(".headwater/taxonomy.lock", "lock: ["),
        "git commit -qam Lock",
        "taxonomy.lock",
    );
}

#[test]
fn a_mark_leaves_out_what_was_wrong_when_it_was_made() {
    let repo = committed();
    assert_eq!(repo.append(LOANS, BROKEN).ok(&["check", "--mark", "turn"]), "");
    repo.ok(&["mv", LOANS, "docs/specs/lending.md"]);
    assert_eq!(repo.ok(&["check", "--gate", "--since", "turn"]), "");
    // A commit does not hide what came after the mark.
    repo.append(HOLDS, BROKEN).commit_all("Work");
    let refusal = repo.run(&["check", "--gate", "--since", "turn"]);
    assert!(
        refusal.status == 3 && refusal.stdout.contains("1 new error:\n  docs/specs/holds.md"),
        "{refusal}"
    );
    assert_eq!(repo.ok(&["check", "--gate", "--since", "never made"]), "");
}
