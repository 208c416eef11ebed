//! The help, the completions, and the manual's copy of the help.

use std::{env, fs};

use crate::support::Repo;

#[test]
fn a_verb_of_the_reference_engine_that_we_lack_says_so() {
    let repo = Repo::empty();
    for words in [&["gate", "--read-set", "x"][..], &["taxonomy", "vendor"]] {
        repo.refuses(words, "of the reference engine");
    }
    repo.refuses(&["fix"], "`headwater check --fix`");
    repo.refuses(&["chekc"], "'check'");
    repo.refuses(&["probe", "gate"], "unrecognized subcommand");
}

#[test]
fn completions_know_the_flags_of_each_verb() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Repo::empty().run(&["completions", shell]).stdout;
        assert!(script.contains("no-cache") && script.contains("supervise"), "{shell}");
    }
}

fn section(repo: &Repo, words: &[&str]) -> String {
    let help = repo.run(&[words, &["-h"]].concat()).stdout;
    let is_own = |it: &&str| !it.starts_with("Options of every verb") && !it.starts_with("Example");
    let own: Vec<_> = help.trim_end().split("\n\n").filter(is_own).collect();
    let lines = own.join("\n\n").lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let listed =
        own.iter().filter(|it| it.starts_with("Commands:")).flat_map(|it| it.lines().skip(1));
    let actions = listed.filter_map(|it| it.split_whitespace().next()).filter(|it| *it != "help");
    let nested: String = actions.map(|it| section(repo, &[words, &[it]].concat())).collect();
    format!("\n## {}\n\n```text\n{lines}\n```\n{nested}", words.join(" "))
}

#[test]
fn the_manual_has_the_same_help() {
    const MARK: &str = "<!-- The rest is generated from the help. -->\n";
    let repo = Repo::empty();
    let overview = repo.run(&["-h"]).stdout;
    assert!(
        overview.lines().count() <= 24 && overview.lines().all(|it| it.len() <= 80),
        "{overview}"
    );
    let parts = Vec::from_iter(overview.split("\n\n"));
    let daily = parts[2].lines().filter_map(|it| it.split_whitespace().next());
    let others = parts[3].lines().flat_map(|it| it.rsplit(':').next().unwrap().split_whitespace());
    let sections: String = daily.chain(others).map(|it| section(&repo, &[it])).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/commands.md");
    let written = fs::read_to_string(path).unwrap();
    let head = written.split_once(MARK).unwrap().0;
    let expected = format!("{head}{MARK}\n```text\n{}\n```\n{sections}", overview.trim_end());
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, expected).unwrap();
    } else {
        let command = "UPDATE_DOCS=1 cargo test --workspace the_manual";
        assert!(written == expected, "docs/commands.md is stale: run `{command}`");
    }
}

#[test]
fn an_empty_folder_name_is_refused() {
    let repo = Repo::empty();
    repo.refuses(&["neighbors", "--fetch-script", "--model", ""], "the path is empty");
    repo.refuses(&["probe", "run", "--journal", ""], "the path is empty");
    repo.refuses(&["shadow", "report", "--log", ""], "the path is empty");
}
