//! `headwater cost`.

use headwater_queries::host::Host;
use headwater_queries::loaded::{Loaded, loaded};
use headwater_report::{self as report, one_line};
use serde_json::json;

use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let hosts =
            cx.ask(|db| Vec::from_iter(Host::ALL.iter().map(|&it| (it.name(), loaded(db, it)))))?;
        let total = |items: &[Loaded]| items.iter().map(|it| it.bytes).sum::<usize>();
        let text = |(host, items): &(&str, Vec<Loaded>)| {
            let line = |it: &Loaded| {
                format!("  {:>6}  {:<12} {}\n", it.bytes, it.layer.name(), one_line(&it.path))
            };
            format!(
                "{host}: {} bytes on every turn\n{}",
                total(items),
                String::from_iter(items.iter().map(line))
            )
        };
        let value = |(host, items): &(&str, Vec<Loaded>)| {
            let files = items
                .iter()
                .map(|it| json!({"path": it.path, "layer": it.layer.name(), "bytes": it.bytes}));
            json!({"host": host, "bytes": total(items), "files": Vec::from_iter(files)})
        };
        cx.succeed(match self.json {
            true => report::versioned(json!({"hosts": Vec::from_iter(hosts.iter().map(value))})),
            false => hosts.iter().map(text).collect(),
        })
    }
}
