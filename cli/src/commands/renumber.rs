//! `headwater renumber`.

use headwater_engine::worktrees::Turn;
use headwater_queries::author::renumber;
use headwater_queries::explain::typed_in;
use headwater_report::one_per_line;

use super::writing::Writing;
use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The path of the document to renumber [default: each that came later to its identifier]
    document: Option<String>,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let (root, here) = (cx.root()?, cx.subfolder());
        let _turn = (!self.writing.dry_run).then(|| Turn::wait(&root)).transpose()?;
        let (plan, proposal) = cx.ask(|db| {
            let document = self.document.as_deref().map(|it| typed_in(db, &here, it));
            renumber::propose(db, document.as_deref()).map(|it| (it.rewrite.plan(db), it))
        })??;
        let mut account = one_per_line(proposal.documents.iter().map(|it| {
            format!("{} in {} is now {} in {}.", it.old_id, it.old_path, it.new_id, it.new_path)
        }));
        if account.is_empty() {
            account += "No identifier is shared.";
        }
        let members = std::collections::BTreeMap::from([("renumbered", &proposal.documents)]);
        super::mv::finish(cx, &self.writing, &proposal.rewrite, &plan, account, members)
    }
}
