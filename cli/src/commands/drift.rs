//! `headwater drift`.

use camino::Utf8PathBuf;
use headwater_engine::{Change, Database, Db, Fault, Options, Sweep, Tree, path};
use headwater_queries::drift::{self, Drift, Level};
use headwater_report::count;
use headwater_report::drift::{Format, brief, render};

use crate::clock::today;
use crate::context::{self, Context, Outcome};
use crate::flags::{one_of, parse_path};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only these pages, and what changes to this code have caused [default: everything]
    #[arg(value_name = "PATH", value_parser = parse_path)]
    paths: Vec<Utf8PathBuf>,
    /// Compare with this revision [default: where the branch left the default one, else HEAD]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Compare what is staged with HEAD, in place of the files on disk
    #[arg(long, conflicts_with = "fix")]
    staged: bool,
    /// Audit against all history: names and paths that were here once, and are gone
    #[arg(long, conflicts_with_all = ["base", "staged"])]
    all: bool,
    /// Exit 1 if a passage is broken
    #[arg(long)]
    strict: bool,
    /// Rewrite each name or path whose rename leaves no doubt, then report what is left
    #[arg(long)]
    fix: bool,
    /// With --fix, print the patch in place of the report, and write nothing
    #[arg(long, visible_alias = "dry-run", requires = "fix", conflicts_with_all = ["format", "json", "quiet"])]
    diff: bool,
    /// Leave out what an earlier run with this name has reported
    #[arg(long, value_name = "NAME", conflicts_with_all = ["fix", "no_cache"])]
    once: Option<String>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// The form of the report
    #[arg(long, value_parser = one_of(Format::ALL, Format::name), default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Print a line for each of the first passages, and nothing if there is none
    #[arg(long, short, conflicts_with_all = ["format", "json"])]
    quiet: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let root = cx.root()?;
        let mut options = Options::new(today(), !self.no_cache);
        options.tree = self.staged.then(|| Tree::index(&root)).transpose()?;
        let mut db = cx.open(options)?;
        let base = self.base.as_deref().or(self.staged.then_some("HEAD"));
        let before = (!self.all).then(|| drift::base(&db, base)).transpose()?;
        let paths = self.paths.iter().map(|it| locate(cx, &db, before.as_ref(), it));
        let paths = paths.collect::<Result<Vec<_>, _>>()?;
        let ask = |db: &mut Database| -> Result<Drift, Fault> {
            db.answer(|db| match &before {
                Some(before) => drift::drift(before, db, &paths),
                None => drift::audit(db, &paths),
            })
        };

        let mut answer = ask(&mut db)?;
        if self.fix {
            let (plan, edits) = drift::fix(&db, &answer);
            if self.diff {
                cx.print(plan.diff())?;
                return Ok(context::status(!self.strict || answer.count(Level::Broken) == 0));
            }
            plan.commit(&root)?;
            cx.note(&format!(
                "Rewrote {} in {}.",
                count(edits, "name"),
                count(plan.files().len(), "page")
            ));
            db.apply(plan.files().map(|(path, _)| Change::Path(path.to_owned())))?;
            answer = ask(&mut db)?;
        }
        if let Some(name) = &self.once {
            answer.keep_news(&db, name);
        }
        let format = if self.json { Format::Json } else { self.format };
        let output =
            if self.quiet { brief(&answer) } else { render(&db, &answer, format, cx.palette()) };
        context::finish(db, Sweep::Partial)?;
        // Freeing the earlier tree would only delay the exit.
        std::mem::forget(before);
        cx.print(output)?;
        Ok(context::status(!self.strict || answer.count(Level::Broken) == 0))
    }
}

/// A path from the root. The change may have removed it.
fn locate(
    cx: &Context,
    db: &dyn Db,
    before: Option<&Database>,
    written: &Utf8PathBuf,
) -> Result<String, Fault> {
    let from_here = path::join(&cx.subfolder(), written.as_str());
    let spellings = db.tree().locate(written.as_str()).into_iter().flatten();
    let spellings = Some(from_here).filter(|_| written.is_relative()).into_iter().chain(spellings);
    let was_there = |it: &String| {
        before.is_some_and(|db| headwater_engine::files::entry_kind(db, it).is_some())
    };
    let removed = || spellings.filter_map(|it| path::normalize(&it).ok()).find(was_there);
    cx.locate(written).or_else(removed).ok_or_else(|| {
        Fault::new(
            format!("`{written}` is no file or folder of the repository"),
            "name a page, or code that changed",
        )
    })
}
