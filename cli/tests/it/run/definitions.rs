use headwater_harness::run::{DOCTRINE, Stage};

use super::*;

fn installed() -> Repo {
    let repo = Repo::library();
    let output = repo.run(&["install", "orchestration"]);
    assert_eq!(output.status, 0, "{output}");
    repo
}

fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.lines().find_map(|it| it.strip_prefix(key)?.strip_prefix(": "))
}

fn definitions(repo: &Repo) -> Vec<(String, String)> {
    let stages = Stage::ALL.map(|it| format!("agents/hw-{}", it.name()));
    let others = [
        "agents/headwater-product-owner",
        "commands/next-run",
        "commands/next",
        "skills/hw-run-policy/SKILL",
        "skills/hw-verification-bar/SKILL",
    ];
    let names = stages.into_iter().chain(others.map(String::from));
    names.map(|it| (it.clone(), repo.read(&format!(".claude/{it}.md")))).collect()
}

#[test]
fn each_says_what_it_owns_and_only_the_builder_can_write() {
    for (name, text) in definitions(&installed()) {
        assert!(text.contains("\n## Owns\n") && text.contains("\n## Never\n"), "{name}");
        if name.starts_with("skills") {
            continue;
        }
        let tools = field(&text, "tools").or(field(&text, "allowed-tools")).expect(&name);
        assert!(field(&text, "model").is_some() && text.contains("\n## Report\n"), "{name}");
        assert_eq!(
            tools.contains("Edit") || tools.contains("Write"),
            name == "agents/hw-build",
            "{name}"
        );
        assert_eq!(
            tools.contains("Agent"),
            name.starts_with("commands") || name.ends_with("iterate"),
            "{name}"
        );
    }
}

#[test]
fn each_stage_has_the_block_that_report_demands() {
    for (stage, (name, text)) in Stage::ALL.into_iter().zip(definitions(&installed())) {
        let block = text.split("```text\n").nth(1).unwrap();
        let keys: Vec<_> = block.lines().filter_map(|it| Some(it.split_once(':')?.0)).collect();
        assert_eq!(keys, stage.keys(), "{name}");
        assert!(text.contains(&format!("`headwater run report {}", stage.name())), "{name}");
    }
}

#[test]
fn every_command_that_they_name_parses() {
    let (repo, nowhere) = (installed(), Repo::empty());
    let mut seen = 0;
    for (name, text) in definitions(&repo) {
        for span in text.split('`').filter(|it| it.starts_with("headwater ")) {
            // What a wait repeats is a command of ours too.
            for command in span.split(" -- ").filter_map(|it| it.strip_prefix("headwater ")) {
                let command = command.replace("RULING", "merge");
                let words = command.split(' ').map(|it| if it == "N" { "1" } else { it });
                // Clap meets a word that it does not know before it meets `--help`.
                let output = nowhere.output(nowhere.command(&[]).args(words).arg("--help"));
                assert_eq!(output.status, 0, "{name}: {span}\n{output}");
                seen += 1;
            }
        }
    }
    assert!(seen > 40, "{seen}");
    assert_eq!(nowhere.run(&["run", "status", "--no-such-flag", "--help"]).status, 1);
}

#[test]
fn the_doctrine_is_short_and_the_settings_stay_the_users() {
    // English takes about four bytes a token, so three is on the safe side.
    assert!(DOCTRINE.lines().count() <= 10 && DOCTRINE.len() / 3 <= 600);
    let repo = installed();
    assert!(repo.read(".claude/commands/next-run.md").contains(DOCTRINE));
    repo.git(&["init", "-q"]);
    repo.replace(SETTINGS, "width: 3", "width: 5");
    assert_eq!(repo.run(&["install", "--check"]).status, 0);
    assert_eq!(repo.run(&["uninstall", "orchestration"]).status, 0);
    assert!(!repo.root().join(".claude/agents/hw-build.md").exists());
    assert_eq!(repo.json(&["run", "start", "--json"])["width"], 5);
}

#[test]
fn codex_and_copilot_get_the_stages_without_claudes_keys() {
    let repo = Repo::library();
    repo.ok(&["install", "codex", "copilot", "orchestration"]);
    for path in [
        ".codex/agents/hw-build.toml",
        ".github/agents/hw-build.agent.md",
        ".agents/skills/next-run/SKILL.md",
    ] {
        assert!(repo.read(path).contains("## Owns") && !repo.read(path).contains("opus"), "{path}");
    }
}
