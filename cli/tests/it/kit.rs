//! Holds the skills, the maintainer and the always-loaded lines to the engine that they describe.

use crate::support::Repo;

const FILES: [&str; 5] = [
    include_str!("../../../install/kit/skills/authoring.md"),
    include_str!("../../../install/kit/skills/taxonomy.md"),
    include_str!("../../../install/kit/skills/sweep.md"),
    include_str!("../../../install/kit/agents/maintainer.md"),
    include_str!("../../../install/kit/instructions.md"),
];

fn code_spans() -> impl Iterator<Item = &'static str> {
    FILES.iter().flat_map(|it| it.split('`').skip(1).step_by(2))
}

fn field<'a>(file: &'a str, key: &str) -> Option<&'a str> {
    file.lines().find_map(|it| it.strip_prefix(key)?.strip_prefix(": "))
}

fn started() -> Repo {
    let repo = Repo::empty();
    repo.git(&["init", "-q"]);
    repo.ok(&["init"]);
    repo
}

#[test]
fn every_command_runs() {
    let (repo, outside) = (started(), Repo::empty());
    repo.write("src/a.py", "pass\n").write("src/b.py", "pass\n");
    for title in ["Old", "New"] {
        let args = ["new", "guide", "--title", title, "--relates", "governs=src/a.py"];
        repo.ok(&args);
        repo.replace(&format!("docs/guides/{}.md", title.to_lowercase()), "draft", "accepted");
    }
    repo.commit_all("Start");

    let (scratch, manifest) = (outside.root().join("c"), outside.root().join("c/manifest"));
    let findings = outside.write("sweep.yml", "findings: []\n").root().join("sweep.yml");
    let commands: Vec<_> = code_spans().filter_map(|it| it.strip_prefix("headwater ")).collect();
    assert!(commands.len() > 20);
    for command in commands {
        let args = command.split(' ').map(|word| match word.trim_matches('"') {
            "DOC" | "OLD" => "GUIDE-old",
            "NEW" => "GUIDE-new",
            "KIND" => "decision",
            "PATH" => "src/b.py",
            "DESTINATION" => "docs/guides/moved.md",
            "RULE" => "link.path.unresolved",
            "FOLDER" => "docs/guides",
            "FINDINGS" => findings.as_str(),
            "BASE" => "HEAD",
            "SCRATCH" => scratch.as_str(),
            "MANIFEST" => manifest.as_str(),
            word => word,
        });
        let output = repo.run(&args.collect::<Vec<_>>());
        assert_eq!(output.status, 0, "headwater {command}\n{output}");
        repo.git(&["reset", "-q", "--hard"]);
        repo.git(&["clean", "-qfd"]);
    }
}

#[test]
fn every_rule_and_skill_that_is_named_exists() {
    let repo = Repo::empty();
    let is_word =
        |it: &str| !it.is_empty() && it.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    let rules: Vec<_> =
        code_spans().filter(|it| it.contains('.') && it.split('.').all(is_word)).collect();
    assert!(!rules.is_empty());
    for rule in rules {
        assert_eq!(repo.run(&["rule", rule]).status, 0, "{rule}");
    }
    for name in code_spans().filter(|it| it.starts_with("headwater-")) {
        assert!(FILES.iter().any(|it| field(it, "name") == Some(name)), "{name}");
    }
}

#[test]
fn the_descriptions_pass_the_scent_rules_against_each_other() {
    let repo = started();
    let shelve = |name: &str, description: &str| {
        let text = format!("---\nid: GUIDE-{name}\ntitle: {name}\nsummary: {description}\n---\n");
        repo.write(&format!("docs/guides/{name}.md"), text);
    };
    for file in &FILES[..4] {
        shelve(field(file, "name").unwrap(), field(file, "description").unwrap());
    }
    assert_eq!(repo.findings(), [""; 0]);
    // The rules are awake on this shelf.
    shelve("copy", field(FILES[0], "description").unwrap());
    assert!(repo.findings().iter().any(|it| it.starts_with("scent.summary.indistinct")));
}
