//! `headwater related`, `resolve-identifier` and `governing-docs-for-path`: one fact each.

use headwater_queries::explain::{governing_docs, neighbours, resolve_identifier};
use headwater_report::{self as report, Palette, lookup};
use serde_json::Value;

use super::explain::ask_about;
use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct RelatedArgs {
    /// An identifier, or the path of a document
    target: String,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
pub(crate) struct ResolveArgs {
    /// The identifier of a document
    id: String,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
pub(crate) struct GoverningArgs {
    /// A path, which need not exist
    path: String,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
struct Format {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl RelatedArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let answer = ask_about(cx, &self.target, neighbours)?;
        self.format.print(cx, &answer, lookup::related_text, lookup::related_value)
    }
}

impl ResolveArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let answer = cx.ask(|db| resolve_identifier(db, &self.id))??;
        self.format.print(cx, &answer, lookup::holder_text, lookup::holder_value)
    }
}

impl GoverningArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let answer = ask_about(cx, &self.path, governing_docs)?;
        self.format.print(cx, &answer, lookup::governing_text, lookup::governing_value)
    }
}

impl Format {
    fn print<T>(
        &self,
        cx: &Context,
        answer: &T,
        text: fn(&T, Palette) -> String,
        value: fn(&T) -> Value,
    ) -> Outcome {
        cx.succeed(if self.json {
            report::json(&value(answer))
        } else {
            text(answer, cx.palette())
        })
    }
}
