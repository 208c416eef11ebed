//! `headwater explain`: what one document is, owes and is tied to, or what governs a code path.

use std::num::NonZeroUsize;

use clap::builder::PossibleValue;
use headwater_engine::{Database, Db, Fault};
use headwater_queries::explain::{Touched, explain, typed_in};
use headwater_report as report;
use headwater_report::impact::{self, Aspect};

use crate::context::{Context, Outcome, status};
use crate::flags::{one_of, parse_count};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An identifier, or the path of a document or of code
    target: String,
    /// More paths, with `--only`
    #[arg(value_name = "PATH")]
    more: Vec<String>,
    /// Say only this of each path, and nothing where there is nothing to say
    #[arg(long, value_name = "ASPECT", value_delimiter = ',', conflicts_with = "json")]
    #[arg(value_parser = one_of(Aspect::ALL, describe))]
    only: Vec<Aspect>,
    /// Leave out what an earlier run with this name has said
    #[arg(long, value_name = "NAME", requires = "only")]
    once: Option<String>,
    /// First forget what those runs have said
    #[arg(long, requires = "once")]
    afresh: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// List at most this many paths for each pattern. The counts stay whole
    #[arg(long, value_name = "N", requires = "json", value_parser = parse_count)]
    paths_at_most: Option<NonZeroUsize>,
}

fn describe(aspect: Aspect) -> PossibleValue {
    let (name, help) = match aspect {
        Aspect::Governing => ("governing", "The documents that govern the path"),
        Aspect::Impact => (
            "impact",
            "Those, or how to declare one. For a document, what it governs and what points at it",
        ),
        Aspect::Suspect => ("suspect", "The governing edges that are suspect"),
        Aspect::Free => {
            ("free", "Exit 1, and say nothing else, if `headwater new` should write the path")
        }
    };
    PossibleValue::new(name).help(help)
}

/// Asks about an operand, which may be a path from the working directory.
pub(super) fn ask_about<T>(
    cx: &Context,
    written: &str,
    query: fn(&Database, &str) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let folder = cx.subfolder();
    cx.ask(|db| query(db, &typed_in(db, &folder, written)))?
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        if !self.only.is_empty() {
            return self.run_aspects(cx);
        } else if !self.more.is_empty() {
            let remedy = "name one, or add `--only impact` for a few lines on each";
            return Err(Fault::new("`explain` takes one target", remedy).into());
        }
        let explanation = ask_about(cx, &self.target, explain)?;
        cx.succeed(if self.json {
            let paths_at_most = self.paths_at_most.map_or(usize::MAX, NonZeroUsize::get);
            report::explain::json(&explanation, paths_at_most)
        } else {
            report::explain::text(&explanation, cx.palette())
        })
    }

    fn run_aspects(&self, cx: &Context) -> Outcome {
        let folder = cx.subfolder();
        let (text, success) = cx.ask(|db| {
            let written = std::iter::once(&self.target).chain(&self.more);
            let paths: Vec<_> =
                written.filter_map(|it| Touched::new(db, &typed_in(db, &folder, it))).collect();
            let (db, name): (&dyn Db, _) = (db, self.once.as_deref());
            name.filter(|_| self.afresh).into_iter().for_each(|it| db.forget_news(it));
            let is_news = |key: &str| name.is_none_or(|name| db.is_news(name, key));
            let free = self.only.contains(&Aspect::Free).then(|| impact::free(&paths));
            match free.filter(|it| !it.is_empty()) {
                Some(refusal) => (refusal, false),
                None => (impact::text(&paths, &self.only, &is_news, cx.palette()), true),
            }
        })?;
        cx.print(text)?;
        Ok(status(success))
    }
}
