//! Writes what a site has planned, with the renames and file modes that a plan cannot hold.

use std::collections::BTreeSet;
use std::{fs, io};

use camino::Utf8Path;
use headwater_engine::Fault;

use super::Site;

impl Site<'_> {
    /// The files that a commit would change, be it only in their mode.
    pub fn drift(&self) -> BTreeSet<&str> {
        let lame = self.executables.iter().filter(|it| !is_executable(&self.root.join(it)));
        self.plan.files().map(|(path, _)| path).chain(lame.map(String::as_str)).collect()
    }

    pub fn commit(&self) -> Result<(), Fault> {
        let failed = |path: &str, error: io::Error| {
            Fault::new(format!("cannot change this file: {error}"), "check its permissions")
                .in_file(path)
        };
        let rename = |from: &str, to: &str| {
            fs::rename(self.root.join(from), self.root.join(to)).map_err(|it| failed(from, it))
        };
        let moved = self.set_aside.iter().try_for_each(|(from, to)| rename(from, to));
        if let Err(fault) = moved.and_then(|()| self.plan.commit(self.root)) {
            self.set_aside.iter().for_each(|(from, to)| _ = rename(to, from));
            return Err(fault);
        }
        self.brought_back.iter().try_for_each(|(from, to)| rename(from, to))?;
        for path in &self.executables {
            make_executable(&self.root.join(path)).map_err(|it| failed(path, it))?;
        }
        for (path, _) in self.plan.files().filter(|(_, it)| it.new.is_none()) {
            // Only an empty folder can be removed this way.
            let mut folders = Utf8Path::new(path).ancestors().skip(1);
            let _ = folders
                .all(|it| !it.as_str().is_empty() && fs::remove_dir(self.root.join(it)).is_ok());
        }
        Ok(())
    }
}

#[cfg(unix)]
pub(super) fn is_executable(path: &Utf8Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|it| it.permissions().mode() & 0o100 != 0)
}

#[cfg(unix)]
fn make_executable(path: &Utf8Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    if is_executable(path) {
        return Ok(());
    }
    // Whoever may read it may run it.
    let mode = path.metadata()?.permissions().mode();
    fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
pub(super) fn is_executable(path: &Utf8Path) -> bool {
    path.is_file()
}

#[cfg(not(unix))]
fn make_executable(_: &Utf8Path) -> io::Result<()> {
    Ok(())
}
