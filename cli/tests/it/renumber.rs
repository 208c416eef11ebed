//! `headwater renumber`.

use crate::support::Repo;

const CLAIM: &str = ".headwater/ids/decision/LIB-DEC-0003";

fn decide(repo: &Repo, slug: &str) {
    let path = format!("docs/decisions/0003-{slug}.md");
    let text = format!(
        "---\nid: LIB-DEC-0003\ntitle: Lend 3 {slug}\nsummary: Members may borrow {slug} too.\n\
         status: active\n---\n\n# 3. Lend 3 {slug}\n\n## Context\n\nAsked for.\n\n## Decision\n\nYes.\n"
    );
    repo.write(&path, text).write(CLAIM, format!("{path}\n"));
}

fn commit(repo: &Repo, date: &str) {
    repo.git(&["add", "."]);
    repo.git(&["commit", "-qm", "Work", "--date", date]);
}

/// `main` lends games, and `side` lends tools a day later. It ends on `side`.
fn branches() -> Repo {
    let repo = Repo::library();
    repo.git(&["init", "-qb", "main"]);
    commit(&repo, "2026-01-01T00:00:00");
    repo.git(&["branch", "side"]);
    decide(&repo, "games");
    repo.write("games.md", "See LIB-DEC-0003.\n");
    commit(&repo, "2026-01-02T00:00:00");
    repo.git(&["checkout", "-q", "side"]);
    decide(&repo, "tools");
    repo.replace("docs/specs/holds.md", "relations:\n", "relations:\n  implements: LIB-DEC-0003\n");
    repo.write("tools.md", "[ADR 3](docs/decisions/0003-tools.md), [LIB-DEC-0003]\n\n[LIB-DEC-0003]: docs/decisions/0003-tools.md\n");
    commit(&repo, "2026-01-03T00:00:00");
    repo
}

#[test]
fn fixes_a_conflicted_merge_or_rebase() {
    for verb in ["merge", "rebase"] {
        let repo = branches();
        repo.output(repo.isolated("git").args([verb, "main"]));
        assert!(repo.read(CLAIM).contains("<<<<<<<"));
        repo.write("unknown.md", "LIB-DEC-0003\n");
        let output = repo.run(&["renumber"]);
        assert!(output.stderr.starts_with("warning: unknown.md:1:1: nothing tells"), "{output}");
        assert_eq!(repo.read(CLAIM), "docs/decisions/0003-games.md\n");
        let tools = repo.read("docs/decisions/0004-tools.md");
        assert!(tools.contains("title: Lend 3 tools") && tools.contains("# 4. Lend 3 tools"));
        assert!(repo.read("docs/specs/holds.md").contains("implements: LIB-DEC-0004"));
        assert_eq!(repo.read("games.md"), "See LIB-DEC-0003.\n");
        assert_eq!(
            repo.read("tools.md"),
            "[ADR 4](docs/decisions/0004-tools.md), [LIB-DEC-0004]\n\n[LIB-DEC-0004]: docs/decisions/0004-tools.md\n"
        );
        assert_eq!(repo.findings(), [""; 0]);
        assert_eq!(repo.run(&["renumber"]).stdout, "No identifier is shared.\n");
    }
}

#[test]
fn without_git_the_claim_and_the_other_half_tell() {
    let repo = Repo::library();
    decide(&repo, "tools");
    decide(&repo, "games");
    repo.replace("docs/specs/holds.md", "relations:\n", "relations:\n  implements: LIB-DEC-0003\n");
    repo.replace(
        "docs/decisions/0003-tools.md",
        "status:",
        "relations: {implemented_by: LIB-SPEC-holds}\nstatus:",
    );
    assert_eq!(
        repo.json(&["renumber", "--json"])["renumbered"][0]["new_path"],
        "docs/decisions/0004-tools.md"
    );
    assert!(repo.read("docs/specs/holds.md").contains("implements: LIB-DEC-0004"));
}

#[test]
fn refuses_to_guess_until_a_document_is_named() {
    let repo = Repo::library();
    decide(&repo, "tools");
    decide(&repo, "games");
    repo.remove(CLAIM).refuses(&["renumber"], "name the one to renumber");
    repo.ok(&["renumber", "docs/decisions/0003-games.md"]);
    assert_eq!(repo.read(CLAIM), "docs/decisions/0003-tools.md\n");
    assert_eq!(repo.findings(), [""; 0]);
}

#[test]
fn a_copy_takes_the_number_in_its_file_name() {
    let repo = Repo::library();
    decide(&repo, "tools");
    repo.write("docs/decisions/0004-games.md", repo.read("docs/decisions/0003-tools.md"));
    let renumbered = &repo.json(&["renumber", "--json"])["renumbered"][0];
    assert_eq!(renumbered["new_id"], "LIB-DEC-0004");
    assert_eq!(renumbered["new_path"], "docs/decisions/0004-games.md");
}
