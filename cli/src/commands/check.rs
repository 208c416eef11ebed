//! `headwater check`.

use camino::Utf8PathBuf;
use headwater_engine::manifest::Manifest;
use headwater_engine::{Db, Fault, Options, Sweep};
use headwater_queries::check::{Severity, check};
use headwater_report::check::{Detail, Format, Style, render};

use crate::clock::Clock;
use crate::context::{self, Context, Outcome};
use crate::flags::{one_of, parse_path};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Exit 1 if there is an error
    #[arg(long)]
    strict: bool,
    /// Mend what has one certain repair, then report what is left
    #[arg(long)]
    fix: bool,
    /// With --fix, print the patch in place of the report, and write nothing
    #[arg(long, visible_alias = "dry-run", requires = "fix", conflicts_with_all = ["format", "json"])]
    diff: bool,
    /// Keep running, and report again whenever the report changes
    #[arg(long, conflicts_with_all = ["strict", "fix", "diff", "change"])]
    watch: bool,
    /// Neither read nor write .headwater/cache/
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    clock: Clock,
    /// Compare with the earlier versions that `headwater change` recorded
    #[arg(long, value_name = "MANIFEST", value_parser = parse_path)]
    change: Option<Utf8PathBuf>,
    /// The form of the report
    #[arg(long, value_parser = one_of(Format::ALL, Format::name), default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Also list idle escapes, unverified edges and what became of each file
    #[arg(long, short, conflicts_with = "quiet")]
    verbose: bool,
    /// Print only the live findings: as text, one line for each
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    wide: crate::compat::Wide,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let style = self.style(cx)?;
        let mut options = Options::new(self.clock.today(), !self.no_cache);
        if let Some(file) = &self.change {
            options.manifest = Some(Manifest::read(file, &cx.root()?)?);
        }
        let mut db = cx.open(options)?;
        if self.watch {
            return super::watch::run(cx, db, style, self.clock);
        } else if self.diff {
            return super::fix::preview(cx, &mut db, self.strict);
        } else if self.fix {
            super::fix::write(cx, &mut db)?;
        }
        let (output, passes) = db.answer(|db| {
            let report = check(db);
            let is_accepted = (db as &dyn Db).consumer().engine_mismatch().is_none();
            (render(db, report, style), is_accepted && report.count(Severity::Error) == 0)
        });
        context::finish(db, Sweep::Whole);
        cx.print(output)?;
        Ok(context::status(passes || !self.strict))
    }

    fn style(&self, cx: &Context) -> Result<Style, Fault> {
        let format = if self.json { Format::Json } else { self.format };
        self.wide.ensure_suits(format)?;
        if self.watch && !matches!(format, Format::Text | Format::Json) {
            let message = "`--watch` prints only text or JSON";
            return Err(Fault::new(message, "use `--format json` for one report a line"));
        }
        let detail = match (self.quiet, self.verbose) {
            (true, _) => Detail::Quiet,
            (_, true) => Detail::Verbose,
            _ => Detail::Normal,
        };
        Ok(Style { format, detail, palette: cx.palette() })
    }
}
