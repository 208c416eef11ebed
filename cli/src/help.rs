//! The help, with the verbs grouped by job. It is built only when somebody asks for it.

use std::mem;

use clap::error::{ContextKind, ErrorKind};
use clap::{Command, CommandFactory};
use headwater_engine::Fault;

use crate::Cli;

/// Each verb once, by an example that starts with its name.
const JOBS: &[(&str, &[&str])] = &[
    (
        "Every day",
        &[
            "check --strict",
            "drift --base main",
            "route \"refund part of an order\"",
            "explain src/refunds.py",
            "new decision --title \"Cap refunds\"",
            "verify docs/specs/refunds.md",
        ],
    ),
    (
        "Set up",
        &[
            "init",
            "install claude-code git",
            "uninstall git",
            "doctor",
            "taxonomy resolve",
            "infer",
            "tasks",
            "completions zsh",
            "man",
        ],
    ),
    (
        "Read",
        &[
            "show ADR-0007",
            "related ADR-0007",
            "governing-docs-for-path src/refunds.py",
            "resolve-identifier ADR-0007",
            "coverage",
            "graph --format html",
            "rule link.path.unresolved",
            "capture",
        ],
    ),
    (
        "Change",
        &[
            "link ADR-0007 governs src/refunds.py",
            "unlink ADR-0007 governs src/refunds.py",
            "accept ADR-0007",
            "supersede ADR-0003 ADR-0007",
            "set team=payments ADR-0003 ADR-0007",
            "rm ADR-0007",
            "mv docs/old.md docs/new.md",
            "renumber",
            "generate --check",
        ],
    ),
    (
        "Integrate",
        &["mcp --watch", "lsp", "export", "change main ../before", "derived", "json field prompt"],
    ),
    (
        "Run agents",
        &["orient required", "guard --base main", "ledger \"Cap refunds\"", "prove", "run status"],
    ),
    (
        "Measure",
        &[
            "probe plan --tier regression",
            "cost",
            "sweep plan",
            "neighbors \"wait longer between attempts\"",
            "shadow report",
        ],
    ),
];

/// Words that people try as verbs, with what does that job.
const GUESSES: &[(&str, &str)] = &[
    ("fix", "check --fix"),
    ("lint", "check"),
    ("list", "graph"),
    ("search", "route WORDS"),
    ("status", "check"),
    ("version", "--version"),
    ("watch", "check --watch"),
];

const WIDTH: usize = 80;
const INDENT: usize = 14;

/// One screen: the daily verbs with what they do, and the others by name.
pub(crate) fn command() -> Command {
    let (mut command, mut listing) = (Cli::command(), String::new());
    for example in JOBS[0].1 {
        let about = command.find_subcommand(verb_of(example)).and_then(Command::get_about);
        listing += &format!("  {:<9}{}\n", verb_of(example), about.unwrap_or_default());
    }
    listing.push('\n');
    for (job, examples) in &JOBS[1..] {
        let mut line = format!("{:INDENT$}", format!("{job}:"));
        for verb in examples.iter().map(|it| verb_of(it)) {
            if line.len() + verb.len() > WIDTH {
                listing += &format!("{}\n", mem::replace(&mut line, " ".repeat(INDENT)).trim_end());
            }
            line += &format!("{verb} ");
        }
        listing += &format!("{}\n", line.trim_end());
    }
    for example in JOBS.iter().flat_map(|it| it.1) {
        let after = format!("Example:\n  headwater {example}");
        command = command.mut_subcommand(verb_of(example), |it| it.after_help(after));
    }
    command.help_template(format!(
        "{{about}}\n\nUsage: headwater [--root DIR] [--no-color] VERB, or headwater --version\n\n{listing}\n\
         `headwater VERB --help` has its flags and an example.\n"
    ))
}

fn verb_of(example: &str) -> &str {
    example.split(' ').next().unwrap_or(example)
}

/// What to do instead, if the unknown word of a usage error is one that we expect.
pub(crate) fn lacking(error: &clap::Error) -> Option<Fault> {
    let is_verb = error.kind() == ErrorKind::InvalidSubcommand;
    let unknown = error.get(ContextKind::InvalidSubcommand).filter(|_| is_verb)?.to_string();
    let understood = Cli::command().ignore_errors(true).try_get_matches().ok()?;
    let written = match understood.subcommand_name() {
        Some(verb) => format!("{verb} {unknown}"),
        None => unknown,
    };
    if let Some((word, instead)) = GUESSES.iter().find(|it| it.0 == written) {
        return Some(Fault::new(
            format!("`{word}` is no verb"),
            format!("try `headwater {instead}`"),
        ));
    }
    crate::compat::lacking_verb(&written)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn each_verb_has_one_example_and_it_parses() {
        let examples = || JOBS.iter().flat_map(|it| it.1);
        let command = Cli::command();
        let mut listed: Vec<_> = examples().map(|it| verb_of(it)).collect();
        let mut verbs: Vec<_> = command.get_subcommands().map(Command::get_name).collect();
        listed.sort_unstable();
        verbs.sort_unstable();
        assert_eq!(listed, verbs);
        for example in examples() {
            let (plain, quoted) = example.split_once(" \"").unwrap_or((example, ""));
            let words = plain.split(' ').chain(quoted.strip_suffix('"'));
            if let Err(error) = Cli::try_parse_from(["headwater"].into_iter().chain(words)) {
                panic!("{example}: {error}");
            }
        }
    }
}
