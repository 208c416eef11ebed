//! Writes a plan, whole or not at all.

use std::collections::BTreeSet;
use std::{fs, io};

use camino::{Utf8Path, Utf8PathBuf};

use super::journal::Journal;
use super::step::{Step, is_free};
use super::{FileChange, Plan, Rename};
use crate::{Digest, Fault, FaultKind, FileLock, Logged, write};

impl Plan {
    /// Makes every change or none. It refuses if a file is no longer as it was read.
    ///
    /// Writers take turns. If the process is killed, the next run undoes what it had done.
    pub fn commit(&self, root: &Utf8Path) -> Result<(), Fault> {
        if self.is_empty() {
            return Ok(());
        }
        let root = &root.canonicalize_utf8().map_err(Fault::cannot("open", root))?;
        let _lock = FileLock::wait_for_folder(root)?;
        Journal::recover(root)?;
        let (steps, files): (Vec<_>, Vec<_>) = self.steps(root)?.into_iter().unzip();
        let journal = Journal::begin(root, steps).map_err(|it| unwritable(root.as_str(), &it))?;
        match self.take(root, &journal.steps, &files) {
            // What is left over, the next run removes.
            Ok(()) => _ = journal.clean_up(root).logged(),
            Err(fault) => return journal.roll_back(root).and(Err(fault)),
        }
        Ok(())
    }

    /// Drafts come first, where nearly all that can fail does, and then one rename for each file.
    fn take(&self, root: &Utf8Path, steps: &[Step], files: &[Option<&str>]) -> Result<(), Fault> {
        let change = |file: &Option<&str>| self.files.get_key_value((*file)?);
        for (step, file) in steps.iter().zip(files) {
            let text = change(file).and_then(|(_, it)| it.new.as_deref()).unwrap_or_default();
            let is_executable = file.is_some_and(|it| self.executables.contains(it));
            step.prepare(root, text, is_executable).map_err(|it| unwritable(step.path(), &it))?;
        }
        for (step, file) in steps.iter().zip(files) {
            // Again, since an editor takes no lock.
            change(file).map_or(Ok(()), |(path, it)| ensure_unchanged(root, path, it))?;
            step.take(root).map_err(|it| unwritable(step.path(), &it))?;
        }
        Journal::mark_done(root).map_err(|it| unwritable(root.as_str(), &it))
    }

    /// Each with the planned file that it writes. Files are created first and removed last, so that
    /// contents on the move are never nowhere.
    fn steps(&self, root: &Utf8Path) -> Result<Vec<(Step, Option<&str>)>, Fault> {
        let mut writes = Vec::new();
        for (number, (path, change)) in self.files().enumerate() {
            ensure_unchanged(root, path, change)?;
            writes.push((write_step(root, path, change, number)?, Some(path)));
        }
        writes.sort_by_key(|(it, _)| {
            (matches!(it, Step::Remove { .. }), !matches!(it, Step::Create { .. }))
        });
        let mut steps = writes;
        for rename in &self.renames {
            steps.push((self.move_step(root, rename)?, None));
        }

        let made = steps.iter().filter_map(|(step, _)| match step {
            Step::Create { path, .. } | Step::Move { to: path, .. } => Some(Utf8Path::new(path)),
            _ => None,
        });
        let is_missing = |it: &&Utf8Path| root.join(it).symlink_metadata().is_err();
        let folders: BTreeSet<_> =
            made.flat_map(|it| it.ancestors().skip(1).take_while(is_missing)).collect();
        let folders: Vec<_> =
            folders.iter().map(|it| (Step::CreateFolder(it.to_string()), None)).collect();
        Ok(folders.into_iter().chain(steps).collect())
    }

    fn move_step(&self, root: &Utf8Path, rename: &Rename) -> Result<Step, Fault> {
        let (from, to) = (entry(root, &rename.from)?, entry(root, &rename.to)?);
        let is_removed = self.files.get(&rename.to).is_some_and(|it| it.new.is_none());
        let problem = match from.symlink_metadata() {
            Err(error) => error.to_string(),
            Ok(_) if !is_removed && !is_free(&from, &to) => "something is already there".to_owned(),
            Ok(_) => return Ok(Step::Move { from: spell(root, &from), to: spell(root, &to) }),
        };
        let message =
            format!("cannot move this to `{}`, so nothing was changed: {problem}", rename.to);
        Err(Fault::new(message, "check both folders and their permissions").in_file(&rename.from))
    }
}

fn write_step(
    root: &Utf8Path,
    planned: &str,
    change: &FileChange,
    number: usize,
) -> Result<Step, Fault> {
    // An edit goes through a symbolic link, and leaves the link.
    let is_edit = change.old.is_some() && change.new.is_some();
    let full = if is_edit { write::destination(root, planned)? } else { entry(root, planned)? };
    let scratch = |end| {
        spell(
            root,
            &full.with_file_name(format!(".headwater-{}-{number}.{end}", std::process::id())),
        )
    };
    let (path, draft, backup) = (spell(root, &full), scratch("new"), scratch("old"));
    Ok(match change.new.as_ref().map(|it| Digest::of(it).to_string()) {
        None => Step::Remove { path, backup },
        Some(digest) if !is_edit => Step::Create { path, draft, digest },
        Some(digest) if has_other_names(&full) => {
            Step::Overwrite { path, draft, busy: scratch("busy"), backup, digest }
        }
        Some(digest) => Step::Replace { path, draft, backup, digest },
    })
}

/// The real place of an entry, which may itself be a symbolic link.
fn entry(root: &Utf8Path, path: &str) -> Result<Utf8PathBuf, Fault> {
    let path = Utf8Path::new(path);
    let folder = path.parent().map_or("", Utf8Path::as_str);
    Ok(write::destination(root, folder)?.join(path.file_name().unwrap_or_default()))
}

/// From the root where it can be, so that a journal holds when its folder is moved.
fn spell(root: &Utf8Path, full: &Utf8Path) -> String {
    full.strip_prefix(root).map_or_else(|_| full.to_string(), |it| Vec::from_iter(it).join("/"))
}

#[cfg(unix)]
fn has_other_names(file: &Utf8Path) -> bool {
    file.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::nlink(&it) > 1)
}

#[cfg(not(unix))]
fn has_other_names(_: &Utf8Path) -> bool {
    false
}

fn ensure_unchanged(root: &Utf8Path, path: &str, change: &FileChange) -> Result<(), Fault> {
    let problem = match &change.old {
        None if root.join(path).symlink_metadata().is_ok() => "something is already here",
        Some(old) if !fs::read(root.join(path)).is_ok_and(|it| it == old.as_bytes()) => {
            "the file has changed since it was read"
        }
        _ => return Ok(()),
    };
    let message = format!("{problem}, so nothing was written");
    Err(Fault::new(message, "look at it, and run the command again").in_file(path))
}

fn unwritable(path: &str, error: &io::Error) -> Fault {
    let message = format!("cannot write here, so no file was changed: {error}");
    let fault = Fault::new(message, "check the folder's permissions and the free space");
    fault.in_file(path).of_kind(FaultKind::Io)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Commits changes in a folder that holds `a` and `b`, and lists what is there afterwards.
    fn commit(changes: &[(&str, Option<&str>, Option<&str>)]) -> (bool, String) {
        let folder = tempfile::tempdir().unwrap();
        let root = Utf8Path::from_path(folder.path()).unwrap();
        fs::write(root.join("a"), "1").and(fs::write(root.join("b"), "2")).unwrap();
        let mut plan = Plan::default();
        for (path, old, new) in changes {
            plan.change(path, old.map(Into::into), new.map(Into::into));
        }
        let is_done = plan.commit(root).is_ok();
        let show = |it: camino::Utf8DirEntry| {
            it.file_name().to_owned() + &fs::read_to_string(it.path()).unwrap_or_default()
        };
        let mut left: Vec<_> = root.read_dir_utf8().unwrap().flatten().map(show).collect();
        left.sort();
        (is_done, left.join(" "))
    }

    #[test]
    fn edits_creates_and_removes() {
        let changes = [("a", Some("1"), Some("3")), ("b", Some("2"), None), ("c", None, Some("2"))];
        assert_eq!(commit(&changes), (true, "a3 c2".to_owned()));
    }

    #[test]
    fn a_failed_rename_takes_back_the_edits_and_the_renames_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let root = Utf8Path::from_path(folder.path()).unwrap();
        fs::write(root.join("a"), "1").and(fs::write(root.join("b"), "2")).unwrap();
        let mut plan = Plan::default();
        plan.change("a", Some("1".into()), Some("3".into()));
        for from in ["a", "b"] {
            plan.rename(Rename { from: from.into(), to: "d/c".into(), files: vec![from.into()] });
        }
        assert!(plan.commit(root).is_err());
        assert_eq!(["a", "b"].map(|it| fs::read_to_string(root.join(it)).unwrap()), ["1", "2"]);
        assert!(!root.join("d").exists());
    }

    #[test]
    fn one_failure_leaves_everything_as_it_was() {
        let stale = ("b", Some("0"), Some("4"));
        let taken = ("b", None, Some("4"));
        let under_a_file = ("b/c", None, Some("4"));
        // This one fails only at its rename, after others have been made.
        let twice = ("d/e/./f", None, Some("4"));
        for bad in [stale, taken, under_a_file, twice] {
            let changes = [("a", Some("1"), Some("3")), ("d/e/f", None, Some("5")), bad];
            assert_eq!(commit(&changes), (false, "a1 b2".to_owned()), "{bad:?}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn links_inside_survive_and_one_that_leads_out_is_refused() {
        use std::os::unix::fs::symlink;
        let folder = tempfile::tempdir().unwrap();
        let root = Utf8Path::from_path(folder.path()).unwrap().join("root");
        fs::create_dir_all(root.join(".git")).and(fs::write(root.join("a"), "1")).unwrap();
        fs::hard_link(root.join("a"), root.join("hard")).unwrap();
        let links = [("a", "soft"), ("..", "up"), ("../gone", "dangling"), (".git", "git")];
        links.iter().try_for_each(|(target, link)| symlink(target, root.join(link))).unwrap();
        let write = |path, old: Option<&str>| {
            let mut plan = Plan::default();
            plan.change(path, old.map(Into::into), Some("2".into()));
            plan.commit(&root).map_err(|it| it.message)
        };
        write("soft", Some("1")).unwrap();
        assert!(root.join("soft").is_symlink());
        assert_eq!(fs::read_to_string(root.join("hard")).unwrap(), "2");
        for path in ["up/x", "dangling/x", "git/hooks/pre-commit"] {
            assert!(write(path, None).unwrap_err().contains("outside the repository"), "{path}");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
