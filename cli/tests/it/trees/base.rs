use super::{BROKEN, HOLDS, LOANS, NONE, committed, found};
use crate::support::{NOW, Repo, ok, shell};

const DEAD_LINK: &str = "link.path.unresolved docs/specs/loans.md";
const SINCE_HEAD: [&str; 2] = ["--base", "HEAD"];

fn with_old_fault() -> Repo {
    let repo = committed();
    repo.append(LOANS, BROKEN).commit_all("Break");
    repo
}

#[test]
fn each_tree_has_its_own_findings() {
    let repo = with_old_fault();
    repo.replace(LOANS, BROKEN, "").append(HOLDS, BROKEN).git(&["add", "-A"]);
    repo.replace(HOLDS, BROKEN, "");
    assert_eq!(found(&repo, &[]), NONE);
    assert_eq!(found(&repo, &["--staged"]), ["link.path.unresolved docs/specs/holds.md"]);
    assert_eq!(found(&repo, &["--rev", "HEAD"]), [DEAD_LINK]);
    assert_eq!(found(&repo, &["--rev", "HEAD~", "--base", "HEAD"]), NONE);
    // The excerpt comes from the tree too.
    assert!(repo.ok(&["check", "--staged"]).contains("See [this](gone.md)"));
}

#[test]
fn a_finding_that_moved_with_its_line_or_its_file_is_not_new() {
    let repo = committed();
    repo.append("docs/guides/close-a-branch.md", BROKEN).commit_all("Break");
    repo.replace("docs/guides/close-a-branch.md", "\n# ", "\nA first line.\n\n# ");
    assert_eq!(found(&repo, &SINCE_HEAD), NONE);
    repo.ok(&["mv", "docs/guides/close-a-branch.md", "docs/guides/old/close.md"]);
    assert_eq!((found(&repo, &SINCE_HEAD).len(), found(&repo, &[]).len()), (0, 1));
    let summary = repo.ok(&["check", "--strict", "--base", "HEAD"]);
    assert!(summary.contains("no new findings (1 older, and not shown)"), "{summary}");
}

#[test]
fn a_second_finding_like_an_old_one_is_placed_on_the_new_line() {
    let repo = with_old_fault();
    repo.replace(LOANS, "## Loan period\n", "## Loan period\n\nAlso [this](gone.md).\n");
    let report = repo.ok(&["check", "--base", "HEAD"]);
    assert!(report.contains("Also [this]") && !report.contains("See [this]"), "{report}");
}

#[test]
fn a_link_that_broke_because_another_file_went_is_new_in_every_format() {
    let repo = with_old_fault();
    repo.append(HOLDS, "\n[The branches](../../config/branches.toml)\n").commit_all("Link");
    repo.remove("config/branches.toml");
    for format in ["text", "json", "sarif", "markdown"] {
        let report =
            repo.run(&["check", "--base", "HEAD", "--strict", "--format", format, "--now", NOW]);
        assert_eq!(report.status, 1);
        assert!(
            report.stdout.contains("branches.toml") && !report.stdout.contains("gone.md"),
            "{report}"
        );
    }
}

#[test]
fn removing_a_directive_makes_its_finding_new() {
    let (repo, allow) = (
        committed(),
        "<!-- headwater allow=link.path.unresolved scope=file until=2999-01-01 reason=false_positive -->",
    );
    repo.append(LOANS, &format!("{BROKEN}\n{allow}\n")).commit_all("Hide");
    assert_eq!(found(&repo, &SINCE_HEAD), NONE);
    assert_eq!(found(repo.replace(LOANS, allow, ""), &SINCE_HEAD), [DEAD_LINK]);
}

#[test]
fn the_rules_that_compare_two_versions_need_only_a_base() {
    let repo = committed();
    repo.replace(HOLDS, "status: active", "status: draft");
    let transition = format!("lifecycle.transition.not_permitted {HOLDS}");
    assert!(found(&repo, &SINCE_HEAD).contains(&transition));
    assert!(!found(&repo, &[]).contains(&transition));
}

#[test]
fn a_base_from_before_the_taxonomy_or_with_a_broken_one_is_judged_by_todays() {
    let repo = Repo::library();
    ok(shell(
        repo.append(LOANS, BROKEN),
        "git init -q && git add docs src config && git commit -qm Old",
    ));
    assert_eq!(found(&repo, &SINCE_HEAD), NONE);
    assert_eq!(found(&repo, &["--staged"]), [DEAD_LINK]);
    let lock = repo.read(".headwater/taxonomy.lock");
    repo.write(".headwater/taxonomy.lock", "lock: [").commit_all("Break the lock");
    assert_eq!(found(repo.write(".headwater/taxonomy.lock", lock), &SINCE_HEAD), NONE);
    repo.refuses(&["check", "--rev", "HEAD"], "taxonomy.lock");
}

#[test]
fn a_failure_of_git_is_an_error() {
    Repo::library().refuses(&["check", "--staged"], "is in no git repository");
    let repo = committed();
    repo.refuses(&["check", "--base", "nowhere"], "git knows no revision `nowhere`");
    let blob = repo.git(&["rev-parse", &format!("HEAD:{LOANS}")]);
    repo.remove(&format!(".git/objects/{}/{}", &blob[..2], blob[2..].trim()));
    repo.refuses(&["check", "--no-cache", "--base", "HEAD"], "`git cat-file` failed");
    repo.write(".gitignore", "*.py\n").write(".git/index", "garbage");
    repo.refuses(&["check"], "cannot read git's index");
}

#[test]
fn every_format_of_repository_reads_alike() {
    for (init, after) in [
        ("--object-format=sha256", "true"),
        ("", "git update-index --split-index"),
        ("", "git update-index --index-version 4"),
        ("", "git gc -q"),
    ] {
        let repo = Repo::library();
        let commit = format!("git init -q {init} && git add -A && git commit -qm Start && {after}");
        ok(shell(&repo, &commit));
        repo.append(LOANS, BROKEN).git(&["add", LOANS]);
        assert_eq!(found(&repo, &["--staged", "--base", "HEAD"]), [DEAD_LINK], "{commit}");
    }
}

#[test]
fn a_partial_clone_fetches_what_its_base_lacks() {
    let origin = with_old_fault();
    origin.append(LOANS, "\nMore.\n").append(HOLDS, BROKEN).commit_all("Break again");
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = Repo::empty();
    clone.git(&["clone", "-q", "--filter=blob:none", &format!("file://{}", origin.root()), "."]);
    assert_eq!(found(&clone, &["--base", "HEAD~"]), ["link.path.unresolved docs/specs/holds.md"]);
}
