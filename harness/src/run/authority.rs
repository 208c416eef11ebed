//! Which stage may run which command. It catches a mistake, not an agent that hides a command in a
//! script: against that, only a commit that was reported, verified and ruled on ever lands.

use headwater_queries::shell;

/// The parent's alone.
const RULINGS: [&str; 6] = ["start", "finish", "rule", "claim", "release", "supervise"];

const GIT_WRITES: [&str; 10] = [
    "add",
    "commit",
    "merge",
    "rebase",
    "cherry-pick",
    "revert",
    "am",
    "apply",
    "push",
    "update-ref",
];

/// Why the agent of this name may not run a command line, if it may not.
pub fn refusal(agent: &str, line: &str) -> Option<String> {
    let stage = agent.strip_prefix("hw-").unwrap_or(agent);
    let commands = shell::commands(line);
    let (what, whose) = commands.iter().find_map(|words| {
        owner(&Vec::from_iter(words.iter().map(String::as_str))).filter(|it| it.1 != stage)
    })?;
    Some(format!(
        "Denied: {what} is not for {agent}. It belongs to {}. Report what you need.",
        match whose {
            "parent" | "nobody" => whose.replace("parent", "the parent"),
            stage => format!("hw-{stage}"),
        }
    ))
}

/// What a command does that only one stage may, and that stage.
fn owner<'a>(words: &[&'a str]) -> Option<(String, &'a str)> {
    let start = words
        .iter()
        .position(|it| !it.contains('=') && !matches!(*it, "env" | "exec" | "command"))?;
    let program = words[start].rsplit('/').next()?;
    let mut arguments = Vec::new();
    let mut rest = words[start + 1..].iter();
    while let Some(&word) = rest.next() {
        match word {
            "-C" | "-c" | "--root" | "--issue" => _ = rest.next(),
            _ if word.starts_with('-') => {}
            _ => arguments.push(word),
        }
    }
    let is_forced =
        words.iter().any(|it| it.starts_with("--force") || matches!(*it, "-f" | "--no-verify"));
    let whose = match (program, &arguments[..]) {
        ("headwater", ["run", verb, ..]) if RULINGS.contains(verb) => "parent",
        ("headwater", ["run", "integrate", ..]) => "integrate",
        ("headwater", ["run", "report", stage, ..]) => stage,
        ("headwater", ["run", "board", "take" | "propose", ..]) => "build",
        ("gh", ["pr", "merge", ..]) => "nobody",
        ("git", ["push" | "commit", ..]) if is_forced => "nobody",
        ("git", [verb, ..]) if GIT_WRITES.contains(verb) => "build",
        _ => return None,
    };
    let shown = if program == "git" { 1 } else { 2 };
    Some((format!("`{program} {}`", arguments[..shown].join(" ")), whose))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_act_has_one_owner() {
        for (agent, line, is_refused) in [
            ("hw-verify", "cargo test && git -C ../x commit -am fix", true),
            ("hw-verify", "git diff main | headwater run report verify --issue 1", false),
            ("hw-verify", "git checkout --detach abc; echo git commit", false),
            ("hw-build", "git add -A && git commit -m 'Add it'", false),
            ("hw-build", "git push --force-with-lease", true),
            ("hw-build", "git commit -m 'Treat -f as a file'", false),
            ("hw-verify", "headwater run report verify <<'E'\nRAN: `git apply x`\nE", false),
            ("hw-verify", "if true; then git commit -am fix; fi", true),
            ("hw-build", "headwater run report --issue 1 verify", true),
            ("hw-build", "A=1 /bin/headwater run claim --issue 1 --branch b src", true),
            ("hw-iterate", "headwater run rule --issue 1 merge", true),
            ("hw-iterate", "headwater run integrate", true),
            ("hw-integrate", "headwater run integrate", false),
            ("hw-integrate", "gh pr merge 3", true),
        ] {
            assert_eq!(refusal(agent, line).is_some(), is_refused, "{agent}: {line}");
        }
    }
}
