//! Writes what a site has planned.

use std::collections::BTreeSet;
use std::fs;

use camino::Utf8Path;
use headwater_engine::Fault;

use super::Site;

impl Site<'_> {
    /// The files that [`Site::commit`] would change, even if only in their mode.
    pub fn stale_files(&self) -> BTreeSet<&str> {
        let wrong_mode = self.executables.iter().filter(|it| !is_executable(&self.root.join(it)));
        self.plan.files().map(|(path, _)| path).chain(wrong_mode.map(String::as_str)).collect()
    }

    pub fn commit(&self) -> Result<(), Fault> {
        let mut plan = self.plan.clone();
        for path in &self.executables {
            let full = self.root.join(path);
            match plan.file(path) {
                None if is_executable(&full) => {}
                None => plan.make_executable(
                    path,
                    &fs::read_to_string(&full).map_err(Fault::cannot("read", &full))?,
                ),
                Some(_) => plan.make_executable(path, ""),
            }
        }
        plan.commit(self.root)?;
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

#[cfg(not(unix))]
pub(super) fn is_executable(path: &Utf8Path) -> bool {
    path.is_file()
}
