//! `headwater guard`.

use headwater_engine::Fault;
use headwater_harness::config::{CONFIG_PATH, Config};
use headwater_harness::guard::{self, Guard};
use headwater_harness::index;
use headwater_queries::check::Severity;
use headwater_report as report;
use headwater_report::check::Format;

use crate::context::{self, Context, Outcome, Refusal};
use crate::flags::one_of;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// map, ledger, plan, reach, hazards or local [default: those of .headwater/harness.yml]
    #[arg(value_name = "NAME")]
    names: Vec<Guard>,
    /// Compare with the merge base of this revision [default: `base`, or the default branch]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// First rewrite the generated parts of the map and the inventory
    #[arg(long)]
    fix: bool,
    /// The form of the report
    #[arg(long, value_parser = one_of(Format::ALL, Format::name), default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let format = if self.json { Format::Json } else { self.format };
        if self.fix {
            self.fix_map(cx)?;
        }
        let (output, passes) = cx.ask(|db| {
            let config = Config::load(db)?;
            let is_verb = <super::Verb as clap::Subcommand>::has_subcommand;
            let mut guards =
                if self.names.is_empty() { &config.guards } else { &self.names }.clone();
            guards.sort();
            guards.dedup();
            if guards.is_empty() {
                let remedy = "list some under `guards`, or run `headwater uninstall harness`";
                return Err(Fault::new("no guard is switched on", remedy)
                    .in_file(CONFIG_PATH)
                    .into());
            }
            let judgement = guard::run(db, &config, &guards, self.base.as_deref(), is_verb);
            let passes = judgement.findings.iter().all(|it| it.severity != Severity::Error);
            let output = report::guard::render(db, &guards, &judgement, format, cx.palette());
            Ok::<_, Refusal>((output, passes))
        })??;
        cx.print(output)?;
        Ok(context::status(passes))
    }

    fn fix_map(&self, cx: &Context) -> Result<(), Fault> {
        if !self.names.is_empty() && !self.names.contains(&Guard::Map) {
            return Err(Fault::new("`--fix` fixes only the map", "name `map`, or leave it out"));
        }
        let plan = cx.ask(|db| index::refresh(db))??;
        plan.commit(&cx.root()?)?;
        plan.files().for_each(|(path, _)| cx.note(&format!("wrote {}", report::one_line(path))));
        Ok(())
    }
}
