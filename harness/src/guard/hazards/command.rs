//! Whether the programs, scripts and tasks that a command names exist. Nothing is run.

use std::{env, fs};

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::without_bom;
use headwater_queries::shell;
use serde_json::Value;

use super::Context;
use crate::guard::Guard;

/// Words of the shell that the program follows.
const LEADING: &[&str] =
    &["!", "{", "if", "then", "else", "elif", "while", "until", "do", "time", "env", "exec"];
const BUILT_IN: &[&str] =
    &[":", "[", "[[", "}", "command", "done", "exit", "export", "fi", "for", "set", "test", "type"];
const INTERPRETERS: &[&str] =
    &[".", "bash", "node", "perl", "python", "python3", "ruby", "sh", "source", "zsh"];

/// What the first part of a command that cannot run lacks.
pub(super) fn missing(cx: &Context<'_>, code: &str) -> Option<String> {
    let mut folder = cx.db.root().to_owned();
    shell::commands(code.trim_start_matches("$ ")).iter().find_map(|words| {
        let words = words.iter().map(String::as_str);
        let words: Vec<_> =
            words.skip_while(|it| LEADING.contains(it) || it.contains('=')).collect();
        missing_from(cx, &mut folder, &words)
    })
}

fn missing_from(cx: &Context<'_>, folder: &mut Utf8PathBuf, words: &[&str]) -> Option<String> {
    let is_literal = |word: &str| !word.starts_with('-') && !word.contains(['$', '*', '=', '~']);
    let task = match *words {
        ["cd", to] => {
            folder.push(to);
            return (is_literal(to) && !folder.is_dir())
                .then(|| format!("there is no folder `{to}`"));
        }
        ["headwater", "guard", ref names @ ..] => {
            let mut names = names.iter().take_while(|it| is_literal(it));
            return names
                .find(|it| it.parse::<Guard>().is_err())
                .map(|it| format!("no guard is called `{it}`"));
        }
        ["headwater", verb, ..] if is_literal(verb) => {
            return (!(cx.is_verb)(verb)).then(|| format!("Headwater has no verb `{verb}`"));
        }
        ["headwater", ..] => return None,
        // A flag may choose another package, as `-w` and `--prefix` do.
        ["npm" | "pnpm" | "yarn", "run", name, ref rest @ ..]
        | ["npm", name @ "test", ref rest @ ..]
            if is_literal(name)
                && rest.first().is_none_or(|it| *it == "--" || !it.starts_with('-')) =>
        {
            (!has_script(folder, name)).then(|| format!("package.json has no script `{name}`"))
        }
        ["make", name, ..] if is_literal(name) => {
            (!has_target(folder, name)).then(|| format!("the makefile has no target `{name}`"))
        }
        [program, ref rest @ ..] if INTERPRETERS.contains(&program) => {
            // After one of these flags comes code or a module, and no file.
            let is_inline = |it: &&&str| it.starts_with('-') && it.ends_with(['c', 'm', 'e', 'p']);
            // After a flag, a word without a dot may be its value, as in `-o pipefail`.
            let is_script = |it: &&&str| {
                !it.starts_with('-') && (it.contains('.') || rest.first() == Some(*it))
            };
            let script = rest.iter().take_while(|it| !is_inline(it)).find(is_script);
            let script = script.filter(|it| is_literal(it) && !folder.join(it).exists());
            script.map(|it| format!("there is no script `{it}`"))
        }
        _ => None,
    };
    let program = words.first().filter(|it| is_literal(it) && !BUILT_IN.contains(it));
    task.or_else(|| missing_program(folder, program?))
}

fn missing_program(folder: &Utf8Path, program: &str) -> Option<String> {
    if matches!(program, "." | "source") {
        None
    } else if program.contains('/') {
        (!folder.join(program).is_file()).then(|| format!("there is no file `{program}`"))
    } else {
        let names = [program.to_owned(), format!("{program}{}", env::consts::EXE_SUFFIX)];
        let search = env::var_os("PATH").unwrap_or_default();
        let exists =
            env::split_paths(&search).any(|it| names.iter().any(|name| it.join(name).is_file()));
        (!exists).then(|| format!("`{program}` is not on the PATH"))
    }
}

fn has_script(folder: &Utf8Path, name: &str) -> bool {
    let text = fs::read_to_string(folder.join("package.json")).unwrap_or_default();
    let package = serde_json::from_str::<Value>(without_bom(&text));
    package.is_ok_and(|it| it["scripts"].get(name).is_some())
}

/// A makefile that includes others or computes its targets gets the benefit of the doubt.
fn has_target(folder: &Utf8Path, name: &str) -> bool {
    let names = ["GNUmakefile", "makefile", "Makefile"];
    let text = names.iter().find_map(|it| fs::read_to_string(folder.join(it)).ok());
    text.unwrap_or_default().lines().filter(|it| !it.starts_with(['\t', '#'])).any(|line| {
        let targets = line.split_once(':').map_or("", |it| it.0);
        line.trim_start_matches('-').starts_with("include ")
            || targets.split_whitespace().any(|it| it == name || it.contains(['%', '$']))
    })
}
