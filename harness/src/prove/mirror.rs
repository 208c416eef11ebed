//! A copy of the working tree, where mutations are made. It is kept, so builds stay incremental.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::{Duration, SystemTime};
use std::{env, io, thread};

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::{Digest, Fault, FileLock, git, write};

use super::link;
use super::tree::Tree;

pub(super) struct Mirror<'a> {
    source: &'a Tree,
    pub(super) tree: Tree,
    /// Each regular file as it was copied, and when.
    copies: BTreeMap<&'a str, (Digest, Option<SystemTime>)>,
    /// Whether a command has run since the last write.
    has_run: bool,
    _lock: FileLock,
}

impl<'a> Mirror<'a> {
    /// Takes the mirror for this process, and makes it equal to the tree.
    pub(super) fn open(source: &'a Tree) -> Result<Mirror<'a>, Fault> {
        let home = home(source)?;
        let busy =
            Fault::new("another `prove` is running in this repository", "wait for it to end");
        let lock = FileLock::take(&home.join("lock"), busy)?;
        let top = home.join("tree");
        let tree = Tree { top, prefix: source.prefix.clone(), files: source.files.clone() };
        let mut mirror =
            Mirror { source, tree, copies: BTreeMap::new(), has_run: true, _lock: lock };
        mirror.copy_history()?;

        // An earlier copy may be an ignored file, which git would not list as a stray.
        let list = home.join("copied");
        let earlier = fs::read_to_string(&list).unwrap_or_default();
        mirror.remove_strays(earlier.split_terminator('\0'))?;
        let names: String = source.files.iter().flat_map(|it| [it, "\0"]).collect();
        write::atomically(&list, names.as_bytes()).map_err(Fault::cannot("write", &list))?;
        mirror.reset()?;
        Ok(mirror)
    }

    /// Undoes the last mutation, and what commands did to anything but ignored files.
    pub(super) fn reset(&mut self) -> Result<(), Fault> {
        let args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
        let present = run_git(&self.tree.top, &args)?;
        self.remove_strays(present.split_terminator('\0'))?;
        let source = self.source;
        for path in &source.files {
            let copied = self.copies.get(path.as_str()).copied();
            let full = self.tree.top.join(path);
            if copied.is_some_and(|(_, time)| time.is_some() && time == modified(&full)) {
                continue;
            }
            let Some(digest) = self.copy(path).map_err(Fault::cannot("mirror", path.as_ref()))?
            else {
                continue;
            };
            if copied.is_some_and(|(first, _)| first != digest) {
                let fault = Fault::new("the file changed during the run", "run `prove` again");
                return Err(fault.in_file(path));
            }
            self.copies.insert(path, (digest, modified(&full)));
        }
        Ok(())
    }

    pub(super) fn mutate(&mut self, path: &str, text: &str) -> Result<(), Fault> {
        let full = self.tree.top.join(path);
        let permissions = full.metadata().map_err(Fault::cannot("mutate", &full))?.permissions();
        self.write(path, text.as_bytes(), permissions).map_err(Fault::cannot("mutate", &full))
    }

    /// The folder to run a command in.
    pub(super) fn enter(&mut self) -> Utf8PathBuf {
        self.has_run = true;
        self.tree.root()
    }

    /// Gives the mirror a repository of its own, which borrows the objects and has no remote.
    fn copy_history(&self) -> Result<(), Fault> {
        let top = &self.tree.top;
        remove(&top.join(".git"))
            .and_then(|()| fs::create_dir_all(top))
            .map_err(Fault::cannot("clear", top))?;
        let source = self.source.top.as_str();
        run_git(top, &["clone", "-q", "--mirror", "--shared", "-o", "origin", source, ".git"])?;
        run_git(top, &["config", "--file", ".git/config", "--remove-section", "remote.origin"])?;
        run_git(top, &["config", "--file", ".git/config", "core.bare", "false"])?;
        run_git(top, &["reset", "-q"]).map(drop)
    }

    fn remove_strays<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Result<(), Fault> {
        let top = &self.tree.top;
        let strays: BTreeSet<_> = paths.filter(|it| !self.source.files.contains(*it)).collect();
        for path in strays.into_iter().map(Utf8Path::new) {
            let folders = || path.ancestors().skip(1).map(|it| top.join(it));
            let full = top.join(path);
            // A folder that git lists is a submodule, whose files are copies like any other.
            if (full.is_symlink() || full.is_file()) && folders().all(|it| !it.is_symlink()) {
                fs::remove_file(&full).map_err(Fault::cannot("remove", &full))?;
                let _ = folders().try_for_each(fs::remove_dir);
            }
        }
        Ok(())
    }

    /// Leaves an equal copy untouched. A link has no digest.
    fn copy(&mut self, path: &str) -> io::Result<Option<Digest>> {
        let (from, to) = (self.source.top.join(path), self.tree.top.join(path));
        self.make_folders(path)?;
        if from.is_symlink() {
            let target = link::target(&self.source.top, &self.tree.top, path)?;
            if target.is_none() || target != to.read_link_utf8().ok() {
                remove(&to)?;
                target.map_or(Ok(()), |it| link::create(&it, &to))?;
            }
            return Ok(None);
        }
        let (bytes, permissions) = (fs::read(&from)?, from.metadata()?.permissions());
        let is_equal = to.symlink_metadata().is_ok_and(|it| {
            it.is_file()
                && it.permissions() == permissions
                && fs::read(&to).is_ok_and(|old| old == bytes)
        });
        if !is_equal {
            self.write(path, &bytes, permissions)?;
        }
        Ok(Some(Digest::of(bytes)))
    }

    /// Replaces whatever else stands on the way to a file, so that no write follows a link.
    fn make_folders(&self, path: &str) -> io::Result<()> {
        for (end, _) in path.match_indices('/') {
            let folder = self.tree.top.join(&path[..end]);
            if !folder.symlink_metadata().is_ok_and(|it| it.is_dir()) {
                remove(&folder)?;
                fs::create_dir(folder)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, path: &str, bytes: &[u8], permissions: fs::Permissions) -> io::Result<()> {
        if std::mem::take(&mut self.has_run) {
            await_next_second();
        }
        let full = self.tree.top.join(path);
        remove(&full)?;
        fs::write(&full, bytes)?;
        fs::set_permissions(full, permissions)
    }
}

/// Python trusts its bytecode while the size and the whole second of the source are the same. A
/// time in the future would need no wait, but it makes `make` and cargo build again and again.
fn await_next_second() {
    // The file system's clock lags by up to a tick.
    const SECOND_AND_TICK: Duration = Duration::from_millis(1_020);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    thread::sleep(SECOND_AND_TICK - Duration::new(0, now.subsec_nanos()));
}

fn modified(path: &Utf8Path) -> Option<SystemTime> {
    path.symlink_metadata().and_then(|it| it.modified()).ok()
}

fn remove(path: &Utf8Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(it) if it.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Outside the checkout, since build tools look in the folders above for manifests and modules.
fn home(source: &Tree) -> Result<Utf8PathBuf, Fault> {
    let no_place = || {
        let remedy = "set XDG_CACHE_HOME to a folder outside the repository";
        Fault::new("there is no place for the mirror", remedy)
    };
    let named = env::var("XDG_CACHE_HOME").ok().map(Utf8PathBuf::from);
    let usual = || Utf8PathBuf::try_from(env::home_dir()?.join(".cache")).ok();
    let cache = named.filter(|it| it.is_absolute()).or_else(usual).ok_or_else(no_place)?;
    let digest = Digest::of(source.top.join(&source.prefix).as_str()).to_string();
    let home = cache.join("headwater/prove").join(&digest[digest.len() - 16..]);
    fs::create_dir_all(&home).map_err(Fault::cannot("create", &home))?;
    let home = home.canonicalize_utf8().map_err(Fault::cannot("open", &home))?;
    if home.starts_with(&source.top) { Err(no_place()) } else { Ok(home) }
}

fn run_git(mirror: &Utf8Path, args: &[&str]) -> Result<String, Fault> {
    let remedy = format!("fix what git reports, or delete {mirror}");
    let output = git::run(git::scratch_command(mirror).args(args), b"");
    Ok(String::from_utf8_lossy(&output.map_err(|it| Fault { remedy, ..it })?).into_owned())
}
