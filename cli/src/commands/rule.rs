//! `headwater rule`: the rules of `check` and `guard`. It needs no repository.

use headwater_engine::{Fault, suggest};
use headwater_queries::check::Rule;
use headwater_report as report;

use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rule to explain, such as link.path.unresolved [default: list them all]
    id: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let rule = self.id.as_deref().map(find).transpose()?;
        cx.succeed(match (rule, self.json) {
            (Some(rule), true) => report::rule::json(rule),
            (Some(rule), false) => report::rule::text(rule, cx.palette()),
            (None, true) => report::rule::list_json(),
            (None, false) => report::rule::list(cx.palette()),
        })
    }
}

fn find(id: &str) -> Result<Rule, Fault> {
    const LIST: &str = "run `headwater rule` to list the rules";
    let rules = || Rule::ALL.iter().chain(Rule::GUARDS).copied();
    rules().find(|it| it.id() == id).ok_or_else(|| {
        if Rule::NOT_IMPLEMENTED.contains(&id) {
            let message =
                format!("`{id}` is a rule of the reference engine that is not implemented");
            return Fault::new(message, LIST);
        }
        let ids = rules().map(Rule::id);
        let containing: Vec<_> = ids.clone().filter(|it| it.contains(id)).collect();
        let near = suggest::nearest(id, ids.chain(Rule::NOT_IMPLEMENTED));
        let meant = near.map_or(containing, |it| vec![it]);
        let remedy = match meant.len() {
            1..=6 => format!("did you mean {}?", suggest::alternatives(meant)),
            _ => LIST.to_owned(),
        };
        Fault::new(format!("no rule is called `{id}`"), remedy)
    })
}
