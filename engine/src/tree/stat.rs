//! The metadata of a file or a folder, by which what it holds is trusted without reading it.

use std::io;
use std::time::{Duration, SystemTime};

use camino::Utf8Path;
use xxhash_rust::xxh3::xxh3_64;

use super::content::Unreadable;

#[derive(Clone, Copy)]
pub(super) struct Stat {
    pub(super) size: u64,
    /// A hash of the metadata that a write cannot leave as it was.
    pub(super) stamp: u64,
    changed_at: Duration,
}

impl Stat {
    /// Asked before opening a file, since opening a pipe would wait for a writer.
    pub(super) fn of(full: &Utf8Path) -> Result<Stat, Unreadable> {
        #[cfg(unix)]
        let stat = Stat::from_unix(rustix::fs::stat(full.as_std_path()));
        #[cfg(not(unix))]
        let stat = full.metadata().map_err(unreadable).and_then(|it| {
            let since_epoch = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).ok();
            let modified = it.modified().ok().and_then(since_epoch).unwrap_or(Duration::MAX);
            it.is_file().then(|| Stat::new(it.len(), modified, [0; 3])).ok_or(Unreadable::Absent)
        });
        stat
    }

    pub(super) fn of_folder(full: &Utf8Path) -> Option<Stat> {
        #[cfg(unix)]
        let stat = rustix::fs::stat(full.as_std_path()).ok().map(Stat::of_any);
        #[cfg(not(unix))]
        let stat = Some(full).and(None);
        stat
    }

    #[cfg(unix)]
    fn from_unix(stat: rustix::io::Result<rustix::fs::Stat>) -> Result<Stat, Unreadable> {
        let it = stat.map_err(|errno| unreadable(errno.into()))?;
        let is_regular = rustix::fs::FileType::from_raw_mode(it.st_mode).is_file();
        is_regular.then(|| Stat::of_any(it)).ok_or(Unreadable::Absent)
    }

    #[cfg(unix)]
    #[allow(clippy::unnecessary_cast, reason = "the types of the fields differ between systems")]
    fn of_any(it: rustix::fs::Stat) -> Stat {
        let changed_at = Duration::new(it.st_ctime as u64, it.st_ctime_nsec as u32);
        let others = [it.st_ino as u64, it.st_mtime as u64, it.st_mtime_nsec as u64];
        Stat::new(it.st_size as u64, changed_at, others)
    }

    fn new(size: u64, changed_at: Duration, others: [u64; 3]) -> Stat {
        let fields = [[size, changed_at.as_secs(), changed_at.subsec_nanos().into()], others];
        let bytes = fields.map(|it| it.map(u64::to_le_bytes));
        Stat { size, stamp: xxh3_64(bytes.as_flattened().as_flattened()), changed_at }
    }

    /// A second write within one tick of the file system's clock would get the same stamp, so a
    /// stamp is trusted only once that tick is over.
    pub(super) fn has_settled(&self) -> bool {
        // Only Unix has a time that no program can set back.
        if !cfg!(unix) {
            return false;
        }
        let counts_whole_seconds = self.changed_at.subsec_nanos() == 0;
        let tick = Duration::from_millis(if counts_whole_seconds { 2_100 } else { 50 });
        SystemTime::UNIX_EPOCH.elapsed().is_ok_and(|now| now.saturating_sub(self.changed_at) > tick)
    }
}

/// Whether the file system is known to change a folder's times with its entries. Network and
/// virtual-machine mounts may not.
#[cfg(target_os = "linux")]
pub(super) fn has_reliable_folder_times(folder: &Utf8Path) -> bool {
    /// ext4, XFS, Btrfs, ZFS, tmpfs and overlayfs.
    const KNOWN: [u32; 6] =
        [0xef53, 0x5846_5342, 0x9123_683e, 0x2fc1_2fc1, 0x0102_1994, 0x794c_7630];
    rustix::fs::statfs(folder.as_std_path()).is_ok_and(|it| KNOWN.contains(&(it.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn has_reliable_folder_times(_: &Utf8Path) -> bool {
    false
}

fn unreadable(error: io::Error) -> Unreadable {
    match error.kind() {
        io::ErrorKind::PermissionDenied => Unreadable::Io(error.to_string()),
        _ => Unreadable::Absent,
    }
}

/// A folder that is held open, so that the system looks up one name and not a whole path.
pub(super) struct OpenFolder(Option<std::fs::File>);

impl OpenFolder {
    pub(super) const NONE: OpenFolder = OpenFolder(None);

    pub(super) fn at(full: &Utf8Path) -> OpenFolder {
        // The final dot makes this fail, and not wait, if a pipe has taken the folder's place.
        OpenFolder(cfg!(unix).then(|| std::fs::File::open(full.join(".")).ok()).flatten())
    }

    /// `path` starts at the root, and lies directly in this folder.
    pub(super) fn stat(&self, root: &Utf8Path, path: &str) -> Result<Stat, Unreadable> {
        match &self.0 {
            #[cfg(unix)]
            Some(folder) => {
                let name = crate::path::file_name(path);
                Stat::from_unix(rustix::fs::statat(folder, name, rustix::fs::AtFlags::empty()))
            }
            _ => Stat::of(&root.join(path)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn a_stamp_from_this_tick_is_not_trusted() {
        let has_settled = |changed_at| Stat::new(0, changed_at, [0; 3]).has_settled();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap();
        assert!(!has_settled(now + Duration::from_secs(60)));
        assert!(!has_settled(Duration::from_secs(now.as_secs())));
        assert!(has_settled(now - Duration::from_secs(3)));
    }
}
