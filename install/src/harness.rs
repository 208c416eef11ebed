//! The harness: its hooks and rules, which stay ours, and its documents, which become the user's.

use headwater_engine::corpus::page_at;
use headwater_engine::page::outline;
use headwater_engine::taxonomy::CONSUMER_PATH;
use headwater_engine::{Database, Db, Fault, git};
use headwater_harness::config::CONFIG_PATH;
use headwater_harness::scaffold::{self, Document, KINDS};
use headwater_harness::{guard, index};
use headwater_queries::bundle;
use headwater_queries::check::{Severity, check};
use headwater_queries::host::Host;

use crate::hosts::orientation_pieces;
use crate::piece::Piece;
use crate::receipt::Receipt;
use crate::scripts::{GUARD, ORIENT, PUSH};
use crate::site::Site;
use crate::starter::HARNESS;
use crate::{kit, workflow};

const CONFIG: &str = include_str!("../kit/harness/harness.yml");
const CONSTITUTION: &str = ".headwater/constitution.md";

/// The hosts that get the orientation gate.
pub(crate) fn hosts(receipt: &Receipt) -> Vec<Host> {
    let installed: Vec<_> = receipt.targets.iter().filter_map(|it| it.host()).collect();
    if installed.is_empty() { vec![Host::ClaudeCode] } else { installed }
}

/// All but the commit hook, which it shares with the target `git`.
pub(crate) fn pieces(site: &Site<'_>, receipt: &Receipt) -> Result<Vec<Piece>, Fault> {
    let mut pieces = vec![
        Piece::file(GUARD, include_str!("../kit/hooks/guard.sh")),
        Piece::file(PUSH, include_str!("../kit/hooks/push.sh")),
        Piece::GitHook { name: "pre-push".into(), runs_guards: true },
        Piece::file(ORIENT, include_str!("../kit/hooks/orient.sh")),
    ];
    for host in hosts(receipt) {
        pieces.extend(orientation_pieces(host));
        pieces.extend(kit::instructions(host, receipt, site)?);
    }
    // GitHub reads workflows only at the top of a repository.
    if git::prefix(site.root)?.is_empty() {
        pieces.push(workflow::guards(receipt.origin.as_ref()));
    }
    Ok(pieces)
}

impl Site<'_> {
    /// Adds whichever of the bundle, the configuration and the documents is missing.
    pub(crate) fn seed_harness(&mut self) -> Result<(), Fault> {
        if !(&self.preview()? as &dyn Db).is_governed() {
            return Err(Fault::new("the harness needs a taxonomy", "run `headwater init` first"));
        }
        self.add_bundle()?;
        let mut db = self.preview()?;
        if self.read(CONFIG_PATH)?.is_none() {
            let reach = db.answer(|db| guard::reach::baseline(db, self.today));
            let text = format!("{}\n", format!("{CONFIG}\n{reach}").trim_end());
            self.write(CONFIG_PATH, Some(text))?;
        }
        let constitution =
            (CONSTITUTION.to_owned(), include_str!("../kit/harness/constitution.md").to_owned());
        for (path, text) in
            db.answer(|db| scaffold::companions(db)).into_iter().chain([constitution])
        {
            if self.read(&path)?.is_none() {
                self.write(&path, Some(text))?;
            }
        }
        let documents = db.answer(|db| scaffold::missing(db))?;
        for document in &documents {
            self.write(&document.path, Some(document.text.clone()))?;
        }
        match documents.is_empty() {
            true => Ok(()),
            false => self.preview()?.answer(|db| ensure_fit(db, &documents)),
        }
    }

    pub(crate) fn refresh_map(&mut self) -> Result<(), Fault> {
        let plan = self.preview()?.answer(|db| index::refresh(db))?;
        self.adopt(&plan);
        Ok(())
    }

    fn add_bundle(&mut self) -> Result<(), Fault> {
        let db = self.preview()?;
        let taxonomy = (&db as &dyn Db).taxonomy();
        if KINDS.iter().all(|it| taxonomy.kinds.contains_key(*it)) {
            return Ok(());
        }
        let first = |mut faults: Vec<Fault>| faults.swap_remove(0);
        let plan = match bundle::is_selectable(self.root, HARNESS.name).map_err(first)? {
            true => bundle::add(self.root, HARNESS.name, &[HARNESS]),
            false => bundle::inline(self.root, &scaffold::fitted(HARNESS.source, taxonomy)),
        };
        let plan = plan.map_err(first).map_err(|Fault { message, .. }| {
            let message = format!(
                "the harness does not fit this taxonomy, so nothing was written: {message}"
            );
            let remedy =
                format!("end the clash, or declare these kinds yourself: {}", KINDS.join(", "));
            Fault::new(message, remedy).in_file(CONSUMER_PATH)
        })?;
        self.adopt(&plan);
        Ok(())
    }
}

/// An overlay may shelve, exclude or demand things so that our documents would fail `check`.
fn ensure_fit(db: &Database, documents: &[Document]) -> Result<(), Fault> {
    for Document { kind, path, .. } in documents {
        let refuse = |why: &str, remedy: &str| {
            let message =
                format!("the new {kind} would not be valid, so nothing was written: {why}");
            Err(Fault::new(message, remedy).in_file(path))
        };
        if page_at(db, path).is_none_or(|it| outline(db, it).typed_kind() != Some(kind)) {
            let remedy = "give the kind a shelf here that the corpus includes, or write the \
                document with `headwater new`";
            return refuse("the taxonomy gives this path another kind, or none", remedy);
        }
        let report = check(db);
        let mut errors = report.live().filter(|it| it.severity == Severity::Error);
        if let Some(error) = errors.find(|it| it.path == *path) {
            let remedy = "add the kinds of the harness to the taxonomy, write the document with \
                `headwater new`, and install again";
            return refuse(&error.message, remedy);
        }
    }
    Ok(())
}
