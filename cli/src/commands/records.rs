//! `headwater accept`, `set` and `rm`.

use headwater_queries::author::{accept::accept, remove::remove, set::set};
use headwater_report::{count, edges, listing};
use serde_json::json;

use super::writing::Writing;
use crate::clock::Clock;
use crate::context::{Context, Outcome};
use crate::flags::parse_owner;

#[derive(clap::Args)]
pub(crate) struct AcceptArgs {
    /// The document, by identifier or path
    document: String,
    /// Who accepts it [default: git's user name]
    #[arg(long, value_name = "NAME", value_parser = parse_owner)]
    by: Option<String>,
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    writing: Writing,
}

impl AcceptArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let acceptance = cx.with_database(self.clock.today(), |db| {
            let document = cx.operand(db, &self.document);
            accept(db, &document, self.by.as_deref())
        })??;
        self.writing.commit(&cx.root()?, &acceptance.plan)?;
        let (account, members) = edges::acceptance(&acceptance);
        self.writing.report(cx, &acceptance.plan, &account, members)
    }
}

#[derive(clap::Args)]
pub(crate) struct SetArgs {
    /// The facet and its value. With no value after the `=`, the facet is removed
    #[arg(value_name = "NAME=VALUE", value_parser = parse_assignment)]
    facet: (String, String),
    /// Each by identifier or path
    #[arg(required = true, value_name = "DOCUMENT")]
    documents: Vec<String>,
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    writing: Writing,
}

fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a name, `=` and a value")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl SetArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let (name, value) =
            (&self.facet.0, Some(&*self.facet.1).filter(|it| !it.trim().is_empty()));
        let (plan, warnings) = cx.with_database(self.clock.today(), |db| {
            let documents = cx.operands(db, &self.documents);
            set(db, name, value, &documents)
        })??;
        self.writing.commit(&cx.root()?, &plan)?;
        let verb = if value.is_some() { "Set" } else { "Removed" };
        let line = format!("{verb} `{name}` in {}.", count(plan.files().len(), "document"));
        self.writing.report(
            cx,
            &plan,
            &edges::account(vec![line], &warnings),
            json!({"warnings": warnings}),
        )
    }
}

#[derive(clap::Args)]
pub(crate) struct RemoveArgs {
    /// The document, by identifier or path
    document: String,
    #[command(flatten)]
    writing: Writing,
}

impl RemoveArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let plan = cx.ask(|db| remove(db, &cx.operand(db, &self.document)))??;
        self.writing.commit(&cx.root()?, &plan)?;
        let paths =
            |is_kept| plan.files().filter(move |it| it.1.new.is_some() == is_kept).map(|it| it.0);
        let account =
            listing("Removed:", paths(false)) + &listing("Took its edges out of:", paths(true));
        self.writing.report(cx, &plan, &account, json!({}))
    }
}
