//! `headwater link`, `unlink` and `supersede`.

use headwater_queries::author::{link::link, supersede::supersede, unlink::unlink};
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
    /// A document, a file, FILE#SYMBOL, a folder or a quoted glob. '!GLOB' leaves files out
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    /// When a reader should follow the edge
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = parse_prose)]
    cue: Option<String>,
    #[command(flatten)]
    writing: Writing,
}

impl LinkArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let (plan, links) = cx.with_database(clock::today(), |db| {
            let (document, targets) =
                (cx.operand(db, &self.document), cx.operands(db, &self.targets));
            link(db, &document, &self.relation, &targets, self.cue.as_deref())
        })??;
        self.writing.commit(&cx.root()?, &plan)?;
        let (account, members) = edges::links(&links, &self.relation);
        self.writing.report(cx, &plan, &account, members)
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
    /// Have the new document govern the code that the old one did
    #[arg(long)]
    take_edges: bool,
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    writing: Writing,
}

impl SupersedeArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let succession = cx.with_database(self.clock.today(), |db| {
            let [old, new] = [&self.old, &self.new].map(|it| cx.operand(db, it));
            supersede(db, &old, &new, self.relation.as_deref(), self.take_edges)
        })??;
        self.writing.commit(&cx.root()?, &succession.plan)?;
        succession.by_hand.iter().for_each(|it| cx.warn(it));
        let (account, members) = edges::succession(&succession);
        self.writing.report(cx, &succession.plan, &account, members)
    }
}

#[derive(clap::Args)]
pub(crate) struct UnlinkArgs {
    /// The document that declares the edge, by identifier or path
    document: String,
    /// A relation, or its inverse
    relation: String,
    /// Each as `link` takes it
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    writing: Writing,
}

impl UnlinkArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let unlinked = cx.with_database(self.clock.today(), |db| {
            let (document, targets) =
                (cx.operand(db, &self.document), cx.operands(db, &self.targets));
            unlink(db, &document, &self.relation, &targets)
        })??;
        self.writing.commit(&cx.root()?, &unlinked.plan)?;
        let what = format!("{} {} {}", self.document, self.relation, self.targets.join(", "));
        let (account, members) = edges::unlinked(&unlinked, &what);
        self.writing.report(cx, &unlinked.plan, &account, members)
    }
}
