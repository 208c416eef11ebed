//! Puts pieces into files and takes them out, in memory until all of them fit.

mod block;
mod commit;
mod forward;
mod git_hook;
mod json;
mod json_pieces;
mod lefthook;
mod rule_files;

use std::collections::BTreeSet;
use std::{fs, io};

use camino::Utf8Path;
use headwater_engine::plan::Plan;
use headwater_engine::{Database, Fault, Options, path};
use jiff::civil::Date;

use crate::piece::Piece;
use crate::receipt::{Found, place};
use block::{Markers, has_same_words};
pub(crate) use git_hook::real_path;
pub(crate) use json::pretty;

/// Codex reads no further into its instructions, so in a longer file our lines go first.
const CODEX_READS: usize = 32 << 10;

pub struct Site<'a> {
    pub(crate) root: &'a Utf8Path,
    pub(crate) today: Date,
    pub plan: Plan,
    pub(crate) found: Found,
    executables: BTreeSet<String>,
}

impl<'a> Site<'a> {
    pub(crate) fn new(root: &'a Utf8Path, today: Date) -> Site<'a> {
        let (plan, found, executables) = Default::default();
        Site { root, today, plan, found, executables }
    }

    /// A file as the plan leaves it.
    pub(crate) fn read(&self, path: &str) -> Result<Option<String>, Fault> {
        if let Some(change) = self.plan.file(path) {
            return Ok(change.new.clone());
        }
        read_file(self.root, path)
    }

    /// The repository as the plan leaves it, except that a removed file is there and empty.
    pub(crate) fn preview(&self) -> Result<Database, Fault> {
        // Git's hooks may lie outside it.
        let inside = self.plan.files().filter(|(it, _)| path::normalize(it).is_ok());
        let mut options = Options::new(self.today, true);
        options.buffers = inside
            .map(|(path, it)| (path.to_owned(), it.new.clone().unwrap_or_default()))
            .collect();
        Database::open(self.root, options)
    }

    pub(crate) fn adopt(&mut self, plan: &Plan) {
        for (path, change) in plan.files() {
            self.plan.change(path, change.old.clone(), change.new.clone());
        }
    }

    /// A text file without our block.
    pub(crate) fn users_text(&self, path: &str) -> Result<String, Fault> {
        let text = self.read(path)?.unwrap_or_default();
        Markers::new(path, "").take(&text).map_err(|it| it.in_file(path))
    }

    pub(crate) fn write(&mut self, path: &str, new: Option<String>) -> Result<(), Fault> {
        self.plan.change(path, self.read(path)?, new);
        Ok(())
    }

    /// `is_ours` says that an earlier run placed the piece.
    pub(crate) fn put(&mut self, piece: &Piece, is_ours: bool) -> Result<(), Fault> {
        match piece {
            Piece::File { path, text } => self.put_file(path, text, is_ours),
            Piece::Member { path, keys, value } => self.put_member(path, keys, value, is_ours),
            Piece::Item { path, keys, value } => self.put_item(path, keys, value),
            Piece::Block { path, text } => {
                let old = self.read(path)?;
                if old.as_deref() == Some("") {
                    self.found.insert(place(path, &[]), String::new());
                }
                let old = old.unwrap_or_default();
                let is_cut = path.starts_with("AGENTS") && old.len() + text.len() > CODEX_READS;
                let new = Markers::new(path, "").put(&old, text, is_cut.then_some(0));
                self.write(path, Some(new.map_err(|it| it.in_file(path))?))
            }
            Piece::RuleHost { name } => self.put_rule_host(name, is_ours),
            Piece::GitHook { name, runs_guards } => self.put_git_hook(name, *runs_guards),
        }
    }

    pub(crate) fn take(&mut self, piece: &Piece) -> Result<(), Fault> {
        match piece {
            Piece::File { path, .. } => self.write(path, None),
            Piece::Member { path, keys, .. } => self.take_member(path, keys),
            Piece::Item { path, keys, value } => self.take_item(path, keys, value),
            Piece::Block { path, .. } => {
                let Some(old) = self.read(path)? else { return Ok(()) };
                let new = Markers::new(path, "").take(&old).map_err(|it| it.in_file(path))?;
                let stays = self.found.remove(&place(path, &[])).is_some() || !new.is_empty();
                self.write(path, stays.then_some(new))
            }
            Piece::RuleHost { name } => self.take_rule_host(name),
            Piece::GitHook { name, .. } => self.take_git_hook(name),
        }
    }

    fn put_file(&mut self, path: &str, text: &str, is_ours: bool) -> Result<(), Fault> {
        let is_script = text.starts_with("#!");
        if is_script {
            self.executables.insert(path.to_owned());
        }
        match self.read(path)? {
            // A checkout or a formatter may have changed the spacing, which only a shell minds.
            Some(old) if old == text || !is_script && has_same_words(&old, text) => Ok(()),
            Some(_) if !is_ours => Err(Fault::new(
                "a file of yours has this name, so nothing was written",
                "rename or delete it, and run the command again",
            )
            .in_file(path)),
            _ => self.write(path, Some(text.to_owned())),
        }
    }
}

/// A file as it is on disk, if it is there.
pub(crate) fn read_file(root: &Utf8Path, path: &str) -> Result<Option<String>, Fault> {
    match fs::read_to_string(root.join(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(|error| {
            let remedy = "make it a readable file in UTF-8";
            Fault::new(format!("cannot read this file: {error}"), remedy).in_file(path)
        }),
    }
}
