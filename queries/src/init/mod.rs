//! `init`: from an ordinary repository to a governed one, as one plan.
//!
//! It surveys the Markdown, fits the starter taxonomy to it, adds front matter if that is asked for,
//! and puts the errors that were there before into adoption tasks.

mod adopt;
mod facets;
mod overlay;
mod record;
mod shelves;
mod survey;

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;

use headwater_engine::edit::adoption::with_tasks;
use headwater_engine::files::entry_kind;
use headwater_engine::page::outline;
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{CONSUMER_PATH, LOCK_PATH, Placement, Severity, lock_for};
use headwater_engine::{Change, Database, Db, Fault, Options, Source};
use jiff::civil::Date;
use rustc_hash::FxHashSet;

use crate::check::{Finding, HELD_PATH, Proposal, Rule, check, infer};

pub(crate) const PACKAGE: &str = "starter";
const MANIFEST_PATH: &str = ".headwater/packages/starter/package.yml";
const PACKAGE_PATH: &str = ".headwater/packages/starter/taxonomy.yml";
pub(crate) const OVERLAY_PATH: &str = ".headwater/overlay.yml";
const ATTRIBUTES_PATH: &str = ".headwater/.gitattributes";
/// Two branches may both append to a log. The lock holds a digest, which no merge gets right.
const ATTRIBUTES: &str = "*.jsonl merge=union\ntaxonomy.lock -merge\n";

pub struct Request<'a> {
    /// The `package.yml` and the taxonomy source of the starter package.
    pub starter: [&'a str; 2],
    /// The one folder to look in. The empty path is the whole repository.
    pub within: &'a str,
    /// Globs of files that are no documents.
    pub excluded: &'a [String],
    /// Folders, each with the kind of the starter that its documents are.
    pub kinds: &'a [(String, String)],
    pub writes_front_matter: bool,
    pub owner: &'a str,
    pub today: Date,
    /// The last day of the adoption tasks.
    pub until: Date,
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Adoption {
    pub plan: Plan,
    /// The path of each document that this run adopts.
    pub adopted: Vec<String>,
    /// For each shelf that holds any of them: its pattern, its kind and how many.
    pub shelves: Vec<(String, String, usize)>,
    /// Paths, each with the reason.
    pub left_out: Vec<(String, String)>,
    /// How many findings of each rule the new adoption tasks hold.
    pub held: BTreeMap<&'static str, usize>,
    /// Each key that the documents have, and that another one takes the place of.
    pub displaced: Vec<Fault>,
    /// The identifier and title of one document, for examples.
    pub example: Option<(String, String)>,
}

type Files = BTreeMap<String, String>;
/// Findings as a task knows them: by rule and path.
type Pairs = FxHashSet<(Rule, String)>;

/// Works out the plan, and writes nothing. `progress` is told each step.
pub fn init(
    root: &Utf8Path,
    request: &Request<'_>,
    progress: impl Fn(&str),
) -> Result<Adoption, Vec<Fault>> {
    let disk = Database::of_folder(root).map_err(|fault| vec![fault])?;
    let exists = |path: &str| entry_kind(&disk, path).is_some();
    let is_first_run = !exists(CONSUMER_PATH);
    let mut options = Options::new(request.today, false);
    let mut files = Files::new();
    if is_first_run {
        let package = [MANIFEST_PATH, PACKAGE_PATH].into_iter().zip(request.starter);
        files.extend(package.map(|(path, text)| (path.to_owned(), text.to_owned())));
        files.insert(OVERLAY_PATH.into(), "add: {}\n".into());
        files.insert(CONSUMER_PATH.into(), overlay::declaration(request.within, request.excluded));
        files.insert(LOCK_PATH.into(), lock_for(&files)?);
        if let Some(left) = files.keys().find(|it| exists(it)) {
            let message = format!("`{left}` is here, but `{CONSUMER_PATH}` is missing");
            return Err(vec![Fault::new(message, "restore that file, or move `.headwater/` away")]);
        }
        options.buffers.extend(files.clone());
    }
    let mut db = Database::open(root, options).map_err(|fault| vec![fault])?;
    let on_disk = if is_first_run { Files::new() } else { configuration(&db) };
    files.extend(on_disk.clone());
    let standing =
        if is_first_run { Pairs::default() } else { check(&db).live().map(pair).collect() };

    progress("Reading the documents");
    let kinds = shelves::told_kinds(&db, request.kinds).map_err(|fault| vec![fault])?;
    let survey = survey::survey(&db, request.within);
    let overlay = if is_first_run {
        let shelves =
            shelves::find(&Vec::from_iter(&survey.records), <dyn Db>::taxonomy(&db), &kinds, true);
        if !exists(ATTRIBUTES_PATH) {
            files.insert(ATTRIBUTES_PATH.into(), ATTRIBUTES.into());
        }
        Some(overlay::first(&db, request.within, &shelves, &survey.records))
    } else {
        overlay::extended(&db, &survey, &kinds)
    };
    if let Some(overlay) = overlay {
        files.insert(OVERLAY_PATH.into(), overlay);
        files.insert(LOCK_PATH.into(), lock_for(&files)?);
        stage(&mut db, files.iter().map(|(path, text)| (path.as_str(), Some(text))))?;
    }

    // A repository from before `infer` has no other way to type a page.
    let writes_front_matter = request.writes_front_matter || !<dyn Db>::infers(&db);
    let displaced = if is_first_run { facets::displaced(&survey.records) } else { Vec::new() };
    let mut adoption =
        Adoption { displaced, ..adopt::adopt(&db, survey, is_first_run, writes_front_matter) };
    stage(&mut db, adoption.plan.files().map(|(path, it)| (path, it.new.as_ref())))?;

    progress("Checking");
    let Proposal { tasks, held, .. } =
        tasks_for_old_findings(&db, request, &mut adoption, &standing);
    files.extend(held.map(|it| (HELD_PATH.to_owned(), it)));
    files.insert(
        LOCK_PATH.into(),
        with_tasks(&files[LOCK_PATH], &tasks).map_err(|fault| vec![fault])?,
    );
    for (path, text) in files {
        adoption.plan.change(&path, on_disk.get(&path).cloned(), Some(text));
    }
    adoption.shelves = count_shelves(&db, &adoption.adopted);
    Ok(adoption)
}

/// Lets the database see files as they will be.
fn stage<'a>(
    db: &mut Database,
    files: impl Iterator<Item = (&'a str, Option<&'a String>)>,
) -> Result<(), Vec<Fault>> {
    db.apply(files.map(|(path, text)| Change::Buffer(path.to_owned(), text.cloned())))
        .map_err(|fault| vec![fault])
}

/// The files that resolving reads.
fn configuration(db: &dyn Db) -> Files {
    let sources = db.lock().sources.iter().map(|it| it.path.as_str());
    sources
        .chain([CONSUMER_PATH, MANIFEST_PATH, LOCK_PATH, HELD_PATH])
        .filter_map(|it| read(db, it))
        .collect()
}

fn read(db: &dyn Db, path: &str) -> Option<(String, String)> {
    Some((path.to_owned(), Source::at(db, path).text(db).ok()?.to_owned()))
}

fn pair(finding: &Finding) -> (Rule, String) {
    (finding.rule, finding.path.clone())
}

/// Of the errors that were `standing` before a later run, it holds only those in the files that it
/// changes, or it would excuse whatever has broken since.
fn tasks_for_old_findings(
    db: &Database,
    request: &Request<'_>,
    adoption: &mut Adoption,
    standing: &Pairs,
) -> Proposal {
    let touched: BTreeSet<_> = adoption.plan.files().map(|(path, _)| path).collect();
    let report = check(db);
    let old = report.live().filter(|it| {
        it.severity != Severity::Info
            && (touched.contains(&*it.path) || !standing.contains(&pair(it)))
    });
    let proposal = infer(db, old.clone(), request.owner, request.until);
    old.for_each(|it| *adoption.held.entry(it.rule.id()).or_default() += 1);
    proposal
}

fn count_shelves(db: &dyn Db, adopted: &[String]) -> Vec<(String, String, usize)> {
    let mut counts = BTreeMap::<_, usize>::new();
    for path in adopted {
        if let Placement::Shelf(_, shelf) = db.taxonomy().placement(path)
            && let Some(kind) =
                outline(db, Source::at(db, path)).kind.as_ref().filter(|it| shelf.carries(it))
        {
            *counts.entry((&shelf.path, kind)).or_default() += 1;
        }
    }
    counts.into_iter().map(|((path, kind), count)| (path.clone(), kind.clone(), count)).collect()
}
