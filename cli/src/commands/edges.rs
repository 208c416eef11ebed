//! `headwater link`, `supersede` and `verify`.

use headwater_engine::Options;
use headwater_queries::author::{link::link, supersede::supersede, verify::verify};
use headwater_queries::explain::typed_in;
use jiff::civil::Date;

use super::writing::Writing;
use crate::context::{self, Context, Outcome};
use crate::report::edges;

#[derive(clap::Args)]
pub(crate) struct LinkArgs {
    /// The document that declares the edge, by identifier or path
    document: String,
    /// A relation, or its inverse
    relation: String,
    /// A document, a file, a folder or a quoted glob
    target: String,
    /// When a reader should follow the edge
    #[arg(long, value_name = "TEXT")]
    cue: Option<String>,
    #[command(flatten)]
    writing: Writing,
}

impl LinkArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let mut db = cx.open(Options::new(context::today(), true))?;
        let folder = cx.subfolder().unwrap_or_default();
        let [document, target] =
            [&self.document, &self.target].map(|it| typed_in(&db, &folder, it));
        let link = link(&mut db, &document, &self.relation, &target, self.cue.as_deref())?;
        self.writing.commit(&cx.root()?, &link.plan)?;
        let (account, members) = edges::link(&link, &self.relation);
        self.writing.report(cx, &link.plan, &account, members)
    }
}

#[derive(clap::Args)]
pub(crate) struct SupersedeArgs {
    /// The document that is replaced, by identifier or path
    old: String,
    /// The document that takes its place
    new: String,
    /// The relation of succession, if several fit
    #[arg(long, value_name = "NAME")]
    relation: Option<String>,
    /// The date to record [default: today, in UTC]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = context::parse_date)]
    now: Option<Date>,
    #[command(flatten)]
    writing: Writing,
}

impl SupersedeArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let mut db = cx.open(Options::new(self.now.unwrap_or_else(context::today), true))?;
        let folder = cx.subfolder().unwrap_or_default();
        let [old, new] = [&self.old, &self.new].map(|it| typed_in(&db, &folder, it));
        let succession = supersede(&mut db, &old, &new, self.relation.as_deref())?;
        self.writing.commit(&cx.root()?, &succession.plan)?;
        succession.by_hand.iter().for_each(|it| cx.warn(it));
        let (account, members) = edges::succession(&succession);
        self.writing.report(cx, &succession.plan, &account, members)
    }
}

#[derive(clap::Args)]
pub(crate) struct VerifyArgs {
    /// The document that was read, by identifier or path
    document: String,
    /// Only the edge to this file, folder or glob [default: the whole document]
    target: Option<String>,
    /// The date to record [default: today, in UTC]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = context::parse_date)]
    now: Option<Date>,
    #[command(flatten)]
    writing: Writing,
}

impl VerifyArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let now = self.now.unwrap_or_else(context::today);
        let mut db = cx.open(Options::new(now, true))?;
        let folder = cx.subfolder().unwrap_or_default();
        let document = typed_in(&db, &folder, &self.document);
        let target = self.target.map(|it| typed_in(&db, &folder, &it));
        let verification = db.answer(|db| verify(db, &document, target.as_deref()))?;
        self.writing.commit(&cx.root()?, &verification.plan)?;
        let (account, members) = edges::verification(&verification, now);
        self.writing.report(cx, &verification.plan, &account, members)
    }
}
