//! Holds the flags of every verb to the same conventions.

use std::collections::BTreeMap;

use clap::error::ErrorKind;
use clap::{Arg, Command, CommandFactory};

use crate::Cli;

/// The verbs whose output has a format of its own.
const WITHOUT_JSON: &[&str] = &[
    "completions",
    "graph",
    "json count",
    "json field",
    "json quote",
    "json shell",
    "man",
    "lsp",
    "mcp",
    "orient hook",
    "show",
    "taxonomy schema",
];

/// Each listed verb that has no verbs under it, by its full name.
fn leaves<'a>(command: &'a Command, above: &str) -> Vec<(String, &'a Command)> {
    let listed =
        command.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help");
    let leaves = listed.flat_map(|verb| {
        let name = format!("{above}{}", verb.get_name());
        if verb.has_subcommands() { leaves(verb, &(name + " ")) } else { vec![(name, verb)] }
    });
    leaves.collect()
}

fn flag<'a>(verb: &'a Command, name: &str) -> Option<&'a Arg> {
    verb.get_arguments().find(|it| it.get_long() == Some(name))
}

/// Whether the two flags refuse each other, if the verb has both.
fn are_exclusive(verb: &Command, a: &str, b: &str) -> bool {
    let refuses = |a, b| verb.get_arg_conflicts_with(a).contains(&b);
    flag(verb, a).zip(flag(verb, b)).is_none_or(|(a, b)| refuses(a, b) || refuses(b, a))
}

fn refuses_a_flag(verb: &Command, arg: &Arg) -> bool {
    let line = [verb.get_name(), &format!("--{}", arg.get_long().unwrap()), "--json"];
    verb.clone().try_get_matches_from(line).is_err_and(|it| it.kind() == ErrorKind::ValueValidation)
}

#[test]
fn every_verb_keeps_them() {
    let mut command = Cli::command();
    command.build();
    let (mut values, mut breaches) = (BTreeMap::new(), Vec::new());
    for (name, verb) in leaves(&command, "") {
        let mut hold = |holds: bool, what: &str| {
            breaches.extend((!holds).then(|| format!("{name}: {what}")));
        };
        let has_json = flag(verb, "json").is_some_and(|it| !it.is_hide_set());
        hold(has_json != WITHOUT_JSON.contains(&&*name), "`--json`, or a format of its own");
        hold(are_exclusive(verb, "json", "format"), "`--json` refuses `--format`");
        hold(are_exclusive(verb, "check", "dry-run"), "`--check` refuses `--dry-run`");
        for arg in verb.get_arguments().filter(|it| !it.is_hide_set()) {
            hold(arg.get_help().is_some(), &format!("`{}` has help", arg.get_id()));
            let is_bounded = !arg.is_allow_hyphen_values_set()
                || arg.is_positional()
                || refuses_a_flag(verb, arg);
            hold(is_bounded, &format!("`{}` does not swallow a flag", arg.get_id()));
            let Some(long) = arg.get_long() else { continue };
            let value = arg.get_action().takes_values().then(|| arg.get_value_names());
            let is_usual = *values.entry(long).or_insert(value) == value;
            hold(is_usual, &format!("`--{long}` takes what it takes elsewhere"));
        }
    }
    assert!(breaches.is_empty(), "{}", breaches.join("\n"));
}
