//! The README shows what the binary prints.

use crate::support::Repo;

#[test]
fn the_example_prints_what_the_readme_shows() {
    let readme = include_str!("../../../README.md");
    let (_, rest) = readme.split_once("```text\n").unwrap();
    let (shown, _) = rest.split_once("```").unwrap();
    assert_eq!(Repo::fixture("example").run(&["check"]).stdout, shown);
}

#[test]
fn the_library_checks_clean() {
    assert_eq!(Repo::library().findings(), [""; 0]);
}

#[test]
fn the_first_session_prints_what_the_readme_shows() {
    let repo = Repo::empty();
    repo.git(&["init", "-q", "-b", "main"]);
    repo.write("README.md", "# Shop\n\nSee [pools](docs/pools.md#time-outs).\n");
    repo.write("docs/pools.md", "# Connection pools\n\nCall `open_pool` once.\n\n## Timeouts\n");
    repo.write("pool.py", "def open_pool(size): ...\n").commit_all("Start");
    repo.write("pool.py", "def make_pool(size): ...\n");
    let session = include_str!("../../../README.md").split("```console").nth(1).unwrap();
    for step in session.split("\n```").next().unwrap().split("\n$ headwater ").skip(1) {
        let (line, shown) = step.split_once('\n').unwrap();
        let words = Vec::from_iter(line.splitn(2, ' ').map(|it| it.trim_matches('"')));
        assert_eq!(repo.ok(&words).trim_end(), shown);
    }
}
