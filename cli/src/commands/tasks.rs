//! `headwater tasks`.

use headwater_queries::check::tasks;
use headwater_report as report;
use jiff::civil::Date;
use serde_json::json;

use super::writing::Writing;
use crate::clock::Clock;
use crate::context::{Context, Outcome};
use crate::flags::parse_date;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only the task with this id
    id: Option<String>,
    /// Remove the task, so that what it holds is reported
    #[arg(long, requires = "id", conflicts_with = "until")]
    close: bool,
    /// Move the last day on which the task holds
    #[arg(long, requires = "id", value_name = "YYYY-MM-DD", value_parser = parse_date)]
    until: Option<Date>,
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let (plan, account) = match (self.id.as_deref(), self.until) {
            (Some(id), Some(until)) => {
                (cx.ask(|db| tasks::extend(db, id, until))??, format!("{id} now ends on {until}."))
            }
            (Some(id), None) if self.close => {
                (cx.ask(|db| tasks::close(db, id))??, format!("Closed {id}."))
            }
            (id, _) => return self.list(cx, id),
        };
        self.writing.commit(&cx.root()?, &plan)?;
        self.writing.report(cx, &plan, &report::one_line(&account), json!({"task": self.id}))
    }

    fn list(&self, cx: &Context, id: Option<&str>) -> Outcome {
        let today = self.clock.today();
        let tasks = cx.with_database(today, |db| db.answer(|db| tasks::list(db, id)))??;
        cx.succeed(match self.writing.json {
            true => report::tasks::json(&tasks),
            false => report::tasks::text(&tasks, today, cx.palette()),
        })
    }
}
