//! `headwater check`.

mod fix;
mod gate;
mod trees;
mod watch;

use camino::Utf8PathBuf;
use headwater_engine::manifest::Manifest;
use headwater_engine::{Db, Fault, Options, Sweep};
use headwater_queries::check::{Moves, Severity, check, mark};
use headwater_report::check::{Detail, Format, Style, render};

use crate::clock::Clock;
use crate::context::{self, Context, Outcome};
use crate::flags::{one_of, parse_path};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Exit 1 if there is an error
    #[arg(long)]
    strict: bool,
    /// Fix what has one certain repair, then report what is left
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
    #[command(flatten)]
    trees: trees::Trees,
    /// Judge the commit that is being made: print only its new errors, and exit 3 if it has any
    #[arg(long, conflicts_with_all = ["strict", "fix", "watch", "change", "format", "json", "verbose", "quiet"])]
    gate: bool,
    /// Print nothing, and keep the findings under this name for `--since`
    #[arg(long, value_name = "NAME", conflicts_with_all = ["gate", "base", "since", "strict", "fix", "watch", "no_cache", "format", "json"])]
    mark: Option<String>,
    /// Compare with the earlier versions that `headwater change` recorded
    #[arg(long, value_name = "MANIFEST", value_parser = parse_path)]
    change: Option<Utf8PathBuf>,
    /// The form of the report
    #[arg(long, value_parser = one_of(Format::ALL, Format::name), default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Also list unused suppressions, unverified edges and what became of each file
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
        let (style, root) = (self.style(cx)?, cx.root()?);
        let options = || Options::new(self.clock.today(), !self.no_cache);
        if self.gate {
            return gate::run(cx, self.trees.or_next_commit(&root)?, options);
        }
        let mut options = options();
        options.tree = self.trees.judged(&root)?;
        options.manifest = self.change.as_ref().map(|it| Manifest::read(it, &root)).transpose()?;
        let mut db = cx.open(options)?;
        if self.watch {
            return watch::run(cx, &root, !self.no_cache, style, self.clock);
        } else if let Some(name) = &self.mark {
            mark(&mut db, name)?;
            context::finish(db, Sweep::Whole)?;
            return Ok(context::status(true));
        }
        let comparison = self.trees.compare(&mut db, &root)?;
        if self.diff {
            return fix::preview(cx, &mut db, self.strict);
        } else if self.fix {
            fix::write(cx, &mut db)?;
        }
        let moves = Moves::default();
        let (output, passes) = db.answer(|db| {
            let report = comparison.as_ref().map_or_else(|| check(db), |it| it.check(db).into());
            let report = &moves.apply(db, &report);
            let is_accepted = (db as &dyn Db).consumer().engine_mismatch().is_none();
            (render(db, report, style), is_accepted && report.count(Severity::Error) == 0)
        });
        context::finish(db, Sweep::Whole)?;
        // Freeing the earlier trees would only delay the exit.
        std::mem::forget(comparison);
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
