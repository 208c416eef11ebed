//! The manual's examples work, and print what it shows. `docs/contributing.md` has the conventions.

#![cfg(unix)]

use std::fs;

use camino::Utf8Path;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Repo, shell};

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");
const COMMANDS: &str = include_str!("../../../docs/commands.md");

/// For each file that an example may hold, a command that fails if it is invalid.
const READERS: [(&str, &str); 4] = [
    (".headwater/overlay.yml", "headwater taxonomy validate"),
    (".headwater/settings.yml", "headwater check --strict"),
    (".headwater/harness.yml", "headwater guard map"),
    (".headwater/probe.yml", "headwater probe plan"),
];

/// The name and the text of each page that is written by hand.
fn pages() -> Vec<(String, String)> {
    let docs = Utf8Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let entries = docs.read_dir_utf8().unwrap().map(Result::unwrap);
    entries
        .filter(|it| it.path().extension() == Some("md"))
        .filter(|it| !["commands.md", "rules.md"].contains(&it.file_name()))
        .map(|it| (it.file_name().to_owned(), fs::read_to_string(it.path()).unwrap()))
        .collect()
}

/// The info string and the content of each fenced block.
fn blocks(page: &str) -> Vec<(String, String)> {
    let (mut events, mut blocks) = (Parser::new(page), Vec::new());
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
            let text = events.by_ref().map_while(|it| match it {
                Event::Text(text) => Some(text.to_string()),
                _ => None,
            });
            blocks.push((info.to_string(), text.collect()));
        }
    }
    blocks
}

/// A `…` stands for any text, such as a date or a commit.
fn fits(shown: &str, printed: &str) -> bool {
    let Some((start, shown)) = shown.split_once('…') else { return shown == printed };
    let Some(rest) = printed.strip_prefix(start) else { return false };
    (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|it| fits(shown, it))
}

fn follow(repo: &Repo, name: &str, page: &str) {
    let cache = Repo::empty();
    let run = |script: &str| {
        let output =
            shell(repo, &format!("set -e; export XDG_CACHE_HOME='{}'\n{script}", cache.root()));
        assert_eq!(output.status, 0, "{name}:\n{script}\n{output}");
        output.stdout
    };
    for (info, text) in blocks(page) {
        if info == "sh" {
            run(&text);
        } else if info == "console" {
            for step in format!("\n{text}").split("\n$ ").skip(1) {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                let printed = run(command);
                let fits = fits(shown.trim_end(), printed.trim_end());
                assert!(fits, "{name}: `{command}` printed:\n{printed}");
            }
        } else if let Some(path) = text.lines().next().and_then(|it| it.strip_prefix("# ")) {
            if let Some((_, more)) = text.split_once("\nadd:\n") {
                // Each example extends the overlay that `init` wrote, which has an `add` already.
                repo.git(&["checkout", path]);
                repo.replace(path, "\nadd:\n", &format!("\nadd:\n{more}"));
            } else {
                repo.write(path, &text);
            }
            if path.starts_with(".headwater/") {
                let reader = READERS.iter().find(|(file, _)| *file == path);
                run(reader.unwrap_or_else(|| panic!("{name}: nothing reads {path}")).1);
            }
        }
    }
}

#[test]
fn each_page_runs_on_from_the_tutorial() {
    let examples = |page: &str| ["```sh\n", "```console\n"].iter().any(|it| page.contains(it));
    for (name, page) in pages().iter().filter(|(_, page)| examples(page) && page != TUTORIAL) {
        let repo = Repo::empty();
        follow(&repo, "tutorial.md", TUTORIAL);
        follow(&repo, name, page);
    }
}

/// The help of the verb that `words` start with.
fn help_of(words: &str) -> Option<&'static str> {
    let sections = COMMANDS.split("\n## ").filter_map(|it| it.split_once('\n'));
    let named = sections.filter(|(verb, _)| format!("{words} ").starts_with(&format!("{verb} ")));
    named.max_by_key(|(verb, _)| verb.len()).map(|(_, help)| help)
}

#[test]
fn the_commands_in_running_text_exist() {
    let readme = ("README.md".to_owned(), include_str!("../../../README.md").to_owned());
    let (everywhere, _) = COMMANDS.split_once("\n## ").unwrap();
    for (name, page) in pages().into_iter().chain([readme]) {
        for event in Parser::new(&page) {
            let Event::Code(span) = event else { continue };
            let words = span.strip_prefix("headwater ");
            let help = help_of(words.unwrap_or(&span));
            if words.is_none() && help.is_none() {
                continue;
            }
            let flags = span.split([' ', '[', ']']).filter(|it| it.starts_with("--"));
            for flag in flags {
                let helps = [help.unwrap_or_default(), everywhere];
                let known = helps.iter().flat_map(|it| it.split_whitespace()).any(|it| it == flag);
                assert!(known, "{name}: `{span}` has an unknown flag");
            }
            let verbless = words.is_some_and(|it| it.starts_with("--"));
            assert!(help.is_some() || verbless, "{name}: `{span}` has an unknown verb");
        }
    }
}
