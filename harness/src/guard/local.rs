//! The `local` guard: every service address that the configuration names is on this machine.

use std::env;

use headwater_engine::{Fault, Source, Span, without_bom};
use headwater_queries::check::{Finding, Rule};

use super::Context;
use super::address::{self, Doubt};
use crate::config::{Addresses, CONFIG_PATH};

pub(super) fn check(cx: &Context<'_>) -> Result<Vec<Finding>, Fault> {
    let Addresses { env: variables, dotenv } = &cx.config.local;
    let mut findings = Vec::new();
    let mut report = |path: &str, span, message: String, remedy: &str| {
        findings.push(Finding::new(Rule::GuardLocal, path, span, message, remedy.to_owned()));
    };

    for (path, keys) in dotenv {
        let text = match Source::at(cx.db, path).text(cx.db) {
            Ok(text) => text,
            Err(reason) => {
                let message = format!("cannot inspect `{path}`: {}", reason.fault().message);
                report(
                    CONFIG_PATH,
                    Span::WHOLE_FILE,
                    message,
                    "write it, or take it out of `local`",
                );
                continue;
            }
        };
        for key in keys {
            let values = assignments(text, key);
            if values.is_empty() {
                let message = format!("`{path}` does not set `{key}`");
                report(CONFIG_PATH, Span::WHOLE_FILE, message, SET_IT);
            }
            // Loaders disagree on whether the first or the last one wins.
            for (line, value) in values {
                if let Err(doubt) = unquote(value).and_then(address::inspect) {
                    // Placed in the configuration, since a report quotes the line that it points at.
                    let message = format!("`{key}` on line {line} of `{path}` {doubt}");
                    report(CONFIG_PATH, Span::WHOLE_FILE, message, remedy(doubt));
                }
            }
        }
    }

    // Most loaders let the environment win over the file.
    let mut names: Vec<_> = variables.iter().chain(dotenv.values().flatten()).collect();
    names.sort();
    names.dedup();
    for name in names {
        match env::var_os(name).map(|it| address::inspect(&it.to_string_lossy())) {
            Some(Err(doubt)) => {
                let message = format!("the variable `{name}` {doubt}");
                report(CONFIG_PATH, Span::WHOLE_FILE, message, remedy(doubt));
            }
            None if variables.contains(name) => {
                let message =
                    format!("the variable `{name}` is not set, so the suite would choose");
                report(CONFIG_PATH, Span::WHOLE_FILE, message, SET_IT);
            }
            _ => {}
        }
    }
    Ok(findings)
}

const SET_IT: &str = "set it to an address on localhost, 127.0.0.1, [::1] or a socket";

fn remedy(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Ambiguous => "write one plain address, and percent-encode its user and password",
        Doubt::Unknown => "write it as a URL, a host with its port, or `sqlite:` and a path",
        Doubt::Remote | Doubt::NoHost | Doubt::Indirect => SET_IT,
    }
}

/// Each line of a dotenv file that sets the key, with the text of its value.
fn assignments<'a>(text: &'a str, key: &str) -> Vec<(usize, &'a str)> {
    let value = |line: &'a str| {
        let line = without_bom(line).trim();
        let exported = line.strip_prefix("export").filter(|it| it.starts_with([' ', '\t']));
        let rest = exported.unwrap_or(line).trim_start().strip_prefix(key)?;
        Some(rest.trim_start().strip_prefix(['=', ':'])?.trim())
    };
    (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, value(line)?))).collect()
}

/// A value without its quotes and its comment.
fn unquote(written: &str) -> Result<&str, Doubt> {
    let value = match written.chars().next() {
        Some(quote @ ('\'' | '"')) => {
            let (value, after) = written[1..].split_once(quote).ok_or(Doubt::Ambiguous)?;
            if !after.is_empty() && !after.trim_start().starts_with('#') {
                return Err(Doubt::Ambiguous);
            }
            value
        }
        _ => written.split(" #").flat_map(|it| it.split("\t#")).next().unwrap_or(written),
    };
    // Some loaders expand variables even between single quotes.
    if value.contains(['$', '`']) { Err(Doubt::Indirect) } else { Ok(value) }
}
