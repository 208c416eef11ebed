//! What `init` adopted, left out and holds.

use std::collections::BTreeMap;
use std::fmt::Write;

use headwater_queries::init::{Adoption, Request};
use serde_json::{Value, json};

use crate::{count, one_line};

pub fn text(adoption: &Adoption, request: &Request<'_>) -> String {
    let mut text = match adoption.adopted.len() {
        0 if adoption.plan.is_empty() => "There is nothing new to adopt.\n".to_owned(),
        0 => "Set up .headwater/. There are no documents yet.\n".to_owned(),
        number => format!("Adopted {}:\n", count(number, "document")),
    };
    for (pattern, kind, number) in &adoption.shelves {
        let _ = writeln!(text, "  {number} in {} as {kind}", one_line(pattern));
    }
    if !adoption.shelves.is_empty() && !request.writes_front_matter {
        text += "No page was changed. For other guesses, delete .headwater/ and run this with `--kind DIR=KIND` or `--ignore GLOB`.\n";
    }

    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    adoption.left_out.iter().for_each(|(path, why)| by_reason.entry(why).or_default().push(path));
    text += if by_reason.is_empty() { "" } else { "\nLeft out:\n" };
    for (why, paths) in by_reason {
        const SHOWN: usize = 12;
        let _ = writeln!(text, "  {}", one_line(why));
        text.extend(paths.iter().take(SHOWN).map(|it| format!("    {}\n", one_line(it))));
        text.extend(
            (paths.len() > SHOWN)
                .then(|| format!("    and {} more, which --json lists\n", paths.len() - SHOWN)),
        );
    }

    if !adoption.held.is_empty() {
        let (held, owner) =
            (count(adoption.held.values().sum(), "older finding"), one_line(request.owner));
        let _ = writeln!(
            text,
            "\nAdoption tasks in the lock hold {held} for {owner}, until {}:",
            request.until
        );
        text.extend(adoption.held.iter().map(|(rule, number)| format!("  {number} {rule}\n")));
        text += "`headwater tasks` lists them.\n";
    }
    if !adoption.plan.is_empty() {
        text += "\nTry next:\n  headwater check\n";
        text += &match &adoption.example {
            Some((id, title)) => {
                let words: Vec<_> = title
                    .split(|c: char| !c.is_alphanumeric())
                    .filter(|it| !it.is_empty())
                    .collect();
                format!(
                    "  headwater route \"{}\"\n  headwater link {} governs PATH\n",
                    words.join(" ").to_lowercase(),
                    one_line(id)
                )
            }
            None => "  headwater new decision --title \"Our first decision\"\n".to_owned(),
        };
    }
    text
}

pub fn value(adoption: &Adoption, request: &Request<'_>) -> Value {
    let shelves = adoption
        .shelves
        .iter()
        .map(|(path, kind, number)| json!({"path": path, "kind": kind, "documents": number}));
    let left_out = adoption.left_out.iter().map(|(path, why)| json!({"path": path, "reason": why}));
    json!({
        "adopted": adoption.adopted,
        "shelves": shelves.collect::<Value>(),
        "left_out": left_out.collect::<Value>(),
        "held": {"owner": request.owner, "until": request.until.to_string(), "findings": adoption.held},
    })
}
