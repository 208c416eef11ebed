//! `headwater export`: the graph or a schema, for other tools and other readers.

use headwater_engine::taxonomy::Projection;
use headwater_engine::{Database, Db, Fault, suggest};
use headwater_queries::export;
use headwater_queries::generate::{Generated, plan_exports};
use headwater_report::generated::changes;
use headwater_report::{count, one_per_line};
use jiff::civil::Date;

use super::writing::Writing;
use crate::context::{self, Context, Outcome};
use crate::flags::parse_date;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Take only this profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Print one export, as `json` or `jsonschema`, and write no file
    #[arg(long, value_name = "FORMAT")]
    format: Option<String>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write nothing, and fail if a committed export is out of date
    #[arg(long, conflicts_with_all = ["dry_run", "format", "json"])]
    check: bool,
    /// Print the patch, and write nothing
    #[arg(long, conflicts_with_all = ["format", "json"])]
    dry_run: bool,
    /// Say in the export that it was made on this day
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_date)]
    at: Option<Date>,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        if let Some(format) = self.format.as_deref().or(self.json.then_some("json")) {
            return cx.succeed(cx.ask(|db| self.one(db, format))??);
        }
        let generated = cx.ask(|db| self.plan(db))??;
        let account = self.account(&generated);
        if self.check {
            cx.print(account)?;
            return Ok(context::status(generated.plan.is_empty()));
        }
        let writing = Writing { dry_run: self.dry_run, json: false };
        writing.commit(&cx.root()?, &generated.plan)?;
        writing.report(cx, &generated.plan, &account, ())
    }

    fn plan(&self, db: &Database) -> Result<Generated, Fault> {
        let taxonomy = (db as &dyn Db).taxonomy();
        if let Some(name) = &self.profile {
            taxonomy.profile(name)?;
        }
        let mut exports: Vec<_> = (taxonomy.projections.iter())
            .filter(|it| it.kind == "graph_export")
            .filter(|it| self.profile.as_ref().is_none_or(|name| name == it.profile_name()))
            .collect();
        if exports.is_empty() && !self.check {
            let remedy = "declare a `graph_export` projection, or print one with `--format json`";
            return Err(Fault::new("there is no export to write", remedy));
        }
        exports.retain(|it| it.is_committed() || !self.check);
        plan_exports(db, &exports, self.at)
    }

    fn account(&self, Generated { plan, outputs, declined, .. }: &Generated) -> String {
        let changed = changes(plan, self.check, "export").into_iter();
        let declined = declined.iter().map(|it| format!("declined: {it}"));
        let current = plan.is_empty().then(|| count(outputs.len(), "export") + " up to date");
        one_per_line(changed.chain(declined).chain(current))
    }

    fn one(&self, db: &dyn Db, format: &str) -> Result<String, Fault> {
        let profile = match (&self.profile, db.taxonomy().profile_names().as_slice()) {
            (Some(chosen), _) => Some(db.taxonomy().profile(chosen)?.name),
            (None, []) => None,
            (None, &[only]) => Some(only.to_owned()),
            (None, several) => {
                let remedy = format!("choose {} with `--profile`", suggest::alternatives(several));
                return Err(Fault::new("the taxonomy has several profiles", remedy));
            }
        };
        let format = Some(format.to_owned());
        export::render(db, &Projection { profile, format, ..Projection::default() }, self.at)
    }
}
