//! `headwater link`, `supersede` and `verify`.

use headwater_queries::author::{link::link, supersede::supersede, verify::verify};
use headwater_queries::explain::typed_in;
use headwater_report::edges;

use super::writing::Writing;
use crate::clock::{self, Clock};
use crate::context::{Context, Outcome};
use crate::flags::parse_prose;

#[derive(clap::Args)]
pub(crate) struct LinkArgs {
    /// The document that declares the edge, by identifier or path
    document: String,
    /// A relation, or its inverse
    relation: String,
    /// A document, a file, a folder or a quoted glob
    target: String,
    /// When a reader should follow the edge
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = parse_prose)]
    cue: Option<String>,
    #[command(flatten)]
    writing: Writing,
}

impl LinkArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let folder = cx.subfolder().unwrap_or_default();
        let link = cx.with_database(clock::today(), |db| {
            let [document, target] =
                [&self.document, &self.target].map(|it| typed_in(db, &folder, it));
            link(db, &document, &self.relation, &target, self.cue.as_deref())
        })??;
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
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    writing: Writing,
}

impl SupersedeArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let folder = cx.subfolder().unwrap_or_default();
        let succession = cx.with_database(self.clock.today(), |db| {
            let [old, new] = [&self.old, &self.new].map(|it| typed_in(db, &folder, it));
            supersede(db, &old, &new, self.relation.as_deref())
        })??;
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
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    writing: Writing,
}

impl VerifyArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let now = self.clock.today();
        let folder = cx.subfolder().unwrap_or_default();
        let verification = cx.with_database(now, |db| {
            let document = typed_in(db, &folder, &self.document);
            let target = self.target.map(|it| typed_in(db, &folder, &it));
            db.answer(|db| verify(db, &document, target.as_deref()))
        })??;
        self.writing.commit(&cx.root()?, &verification.plan)?;
        let (account, members) = edges::verification(&verification, now);
        self.writing.report(cx, &verification.plan, &account, members)
    }
}
