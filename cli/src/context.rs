//! What every verb shares: the repository, the two output streams and the exit status.

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::{Database, Db, Fault, OWN_FOLDER, Options, Sweep, find_root, git, plan};
use headwater_queries::explain::typed_in;
use headwater_report::{self as report, Palette};
use jiff::civil::Date;

use crate::clock::today;
use crate::flags::parse_path;

/// Why a verb gave no answer. It exits 1, with nothing on standard output.
pub(crate) struct Refusal(pub(crate) Vec<Fault>);

pub(crate) type Outcome = Result<ExitCode, Refusal>;

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        Refusal(vec![fault])
    }
}

impl From<Vec<Fault>> for Refusal {
    fn from(faults: Vec<Fault>) -> Refusal {
        Refusal(faults)
    }
}

pub(crate) fn status(success: bool) -> ExitCode {
    if success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Options of every verb")]
pub(crate) struct Context {
    /// The repository [default: the nearest governed folder, or else the top of the checkout]
    #[arg(long, global = true, value_name = "DIR", value_parser = parse_path)]
    root: Option<Utf8PathBuf>,
    /// Print no colour, as when NO_COLOR is set
    #[arg(long, global = true)]
    no_color: bool,
    #[command(flatten)]
    _no_banner: crate::compat::NoBanner,
}

impl Context {
    /// The absolute path of the repository: the governed folder, or else the top of the checkout.
    pub(crate) fn root(&self) -> Result<Utf8PathBuf, Fault> {
        let root = self.nearest_root()?;
        let is_chosen = self.has_root() || root.join(OWN_FOLDER).is_dir();
        Ok((!is_chosen).then(|| git::top(&root)).flatten().unwrap_or(root))
    }

    /// The governed folder, or else the working directory.
    pub(crate) fn nearest_root(&self) -> Result<Utf8PathBuf, Fault> {
        let start = self.root.as_deref().unwrap_or(".".into());
        let start = start.canonicalize_utf8().map_err(|error| {
            Fault::new(format!("cannot open {start}: {error}"), "name the repository with `--root`")
        })?;
        Ok(self.root.is_none().then(|| find_root(&start)).flatten().unwrap_or(start))
    }

    /// Undoes a write that an earlier run left unfinished, before anything reads its files.
    pub(crate) fn recover(&self) {
        match self.root().map(|root| plan::recover(&root)) {
            Ok(Ok(true)) => {
                self.note("An earlier command was interrupted, and its changes were undone.")
            }
            Ok(Err(fault)) => self.warn(&fault),
            // The verb says why there is no root, if it needs one.
            Ok(Ok(false)) | Err(_) => {}
        }
    }

    /// The root, for a verb that makes sense only after `init`.
    pub(crate) fn governed_root(&self) -> Result<Utf8PathBuf, Fault> {
        let root = self.root()?;
        match root.join(OWN_FOLDER).is_dir() {
            true => Ok(root),
            false => {
                Err(Fault::new(format!("{root} is not governed"), "run `headwater init` first"))
            }
        }
    }

    /// Something that exists in the repository, as a path from the root. It may be written from
    /// the working directory or from the root.
    pub(crate) fn locate(&self, written: &Utf8Path) -> Option<String> {
        let root = self.root().ok()?;
        let starts = [root.join(self.subfolder()), root.clone()];
        let full = starts.iter().find_map(|it| it.join(written).canonicalize_utf8().ok())?;
        Some(full.strip_prefix(root).ok()?.as_str().replace('\\', "/"))
    }

    /// Whether `--root` names the repository.
    pub(crate) fn has_root(&self) -> bool {
        self.root.is_some()
    }

    /// The working directory as a path from the root. With `--root` it plays no part, and is empty.
    pub(crate) fn subfolder(&self) -> String {
        let here = self.root.is_none().then(|| Utf8Path::new(".").canonicalize_utf8().ok());
        let inside =
            |here: Utf8PathBuf| Some(here.strip_prefix(self.root().ok()?).ok()?.to_string());
        here.flatten().and_then(inside).unwrap_or_default()
    }

    /// An identifier or a path as it would be typed in the root.
    pub(crate) fn operand(&self, db: &dyn Db, written: &str) -> String {
        let (mark, rest) = written.split_at(usize::from(written.starts_with('!')));
        mark.to_owned() + &typed_in(db, &self.subfolder(), rest)
    }

    pub(crate) fn operands(&self, db: &dyn Db, written: &[String]) -> Vec<String> {
        written.iter().map(|it| self.operand(db, it)).collect()
    }

    pub(crate) fn open(&self, options: Options) -> Result<Database, Fault> {
        let db = Database::open(&self.root()?, options)?;
        if let Some(mismatch) = (&db as &dyn Db).consumer().engine_mismatch() {
            self.warn(&mismatch);
        }
        Ok(db)
    }

    /// Answers one question about the repository as it is today, from the snapshot.
    pub(crate) fn ask<T>(&self, ask: impl FnMut(&Database) -> T) -> Result<T, Fault> {
        self.with_database(today(), |db| db.answer(ask))
    }

    /// Lends the repository to work that asks more than once, or tries edits on it.
    pub(crate) fn with_database<T>(
        &self,
        today: Date,
        work: impl FnOnce(&mut Database) -> T,
    ) -> Result<T, Fault> {
        let mut db = self.open(Options::new(today, true))?;
        let answer = work(&mut db);
        finish(db, Sweep::Partial)?;
        Ok(answer)
    }

    /// The colours for standard output.
    pub(crate) fn palette(&self) -> Palette {
        self.palette_for(AutoStream::choice(&io::stdout()))
    }

    fn palette_for(&self, choice: ColorChoice) -> Palette {
        Palette::new(!self.no_color && choice != ColorChoice::Never)
    }

    pub(crate) fn print(&self, output: impl AsRef<[u8]>) -> Result<(), Refusal> {
        let mut stdout = AutoStream::always(io::stdout().lock());
        stdout.write_all(output.as_ref()).and_then(|()| stdout.flush()).map_err(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe {
                // The reader has what it wanted, so there is nothing to tell.
                return Refusal(Vec::new());
            }
            let message = format!("cannot write to standard output: {error}");
            Fault::new(message, "free some space, or send the output elsewhere").into()
        })
    }

    /// Prints the answer of a verb, and exits 0.
    pub(crate) fn succeed(&self, output: impl AsRef<[u8]>) -> Outcome {
        self.print(output).map(|()| ExitCode::SUCCESS)
    }

    /// Tells, on standard error, what the verb did.
    pub(crate) fn note(&self, text: &str) {
        let _ = writeln!(AutoStream::always(io::stderr()), "{text}");
    }

    pub(crate) fn warn(&self, fault: &Fault) {
        self.complain(annotate_snippets::Level::WARNING, fault);
    }

    pub(crate) fn error(&self, fault: &Fault) {
        self.complain(annotate_snippets::Level::ERROR, fault);
    }

    fn complain(&self, level: annotate_snippets::Level<'static>, fault: &Fault) {
        let file = fault.path.as_ref().filter(|_| fault.span.line > 0);
        let text = file.and_then(|path| std::fs::read_to_string(self.root().ok()?.join(path)).ok());
        let palette = self.palette_for(AutoStream::choice(&io::stderr()));
        self.note(&report::snippet::fault(level, fault, text.as_deref(), palette));
    }
}

/// Saves the snapshot, and fails if git did under a query.
pub(crate) fn finish(db: Database, sweep: Sweep) -> Result<(), Fault> {
    db.save(sweep);
    let verdict = <dyn Db>::ensure_readable(&db);
    // Freeing the database would only delay the exit.
    std::mem::forget(db);
    verdict
}
