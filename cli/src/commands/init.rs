//! `headwater init`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use headwater_engine::{Fault, git, path};
use headwater_queries::init::{Adoption, Request, init};
use jiff::ToSpan;
use jiff::civil::Date;
use serde_json::{Value, json};

use super::writing::Writing;
use crate::context::{self, Context, Outcome};
use crate::report::{count, one_line};

const STARTER: [&str; 2] =
    [include_str!("../../kit/starter/package.yml"), include_str!("../../kit/starter/taxonomy.yml")];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Look for documents only in this folder
    #[arg(long, value_name = "DIR")]
    corpus: Option<String>,
    /// Who owns the faults that are there already [default: git's user name]
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// The date from which their 90 days count [default: today, in UTC]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = context::parse_date)]
    now: Option<Date>,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let root = cx.root()?;
        let within = self.corpus.as_deref().filter(|it| *it != ".").map(|it| {
            let folder = path::normalize(it).ok().filter(|it| root.join(it).is_dir());
            folder.ok_or_else(|| {
                Fault::new(format!("`{it}` is no folder of {root}"), "name one from the root")
            })
        });
        let owner = self.owner.or_else(|| git::user_name(&root)).unwrap_or("maintainers".into());
        let today = self.now.unwrap_or_else(context::today);
        let within = within.transpose()?.unwrap_or_default();
        let until = today.saturating_add(90.days());
        let request = Request { starter: STARTER, within: &within, owner: &owner, today, until };

        // It draws only on a terminal, and clears itself when it is dropped.
        let spinner = indicatif::ProgressBar::new_spinner();
        spinner.enable_steady_tick(Duration::from_millis(100));
        let adoption = init(&root, &request, |step| spinner.set_message(step.to_owned()))?;
        spinner.set_message(format!("Writing {}", count(adoption.plan.files().len(), "file")));
        self.writing.commit(&root, &adoption.plan)?;
        spinner.finish_and_clear();
        adoption.displaced.iter().for_each(|it| cx.warn(it));
        self.writing.report(
            cx,
            &adoption.plan,
            &account(&adoption, &request),
            members(&adoption, &request),
        )
    }
}

fn account(adoption: &Adoption, request: &Request<'_>) -> String {
    let mut text = match adoption.adopted.len() {
        0 if adoption.plan.is_empty() => "There is nothing new to adopt.\n".to_owned(),
        0 => "Set up .headwater/. There are no documents yet.\n".to_owned(),
        number => format!("Adopted {}:\n", count(number, "document")),
    };
    for (pattern, kind, number) in &adoption.shelves {
        let _ = writeln!(text, "  {number} in {} as {kind}", one_line(pattern));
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
        let (faults, owner) =
            (count(adoption.held.values().sum(), "older fault"), one_line(request.owner));
        let _ = writeln!(
            text,
            "\nAdoption tasks in the lock hold {faults} for {owner}, until {}:",
            request.until
        );
        text.extend(adoption.held.iter().map(|(rule, number)| format!("  {number} {rule}\n")));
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

fn members(adoption: &Adoption, request: &Request<'_>) -> Value {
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
