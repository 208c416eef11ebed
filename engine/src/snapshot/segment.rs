//! A large table that is seldom written and a small one over it, so that an edit rewrites little.

use std::io;
use std::sync::{Mutex, MutexGuard, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::table::{Record, Table};

/// The recent table is folded into the base once it is more than this fraction of it.
const RECENT_SHARE: usize = 16;

/// Values keep the order in which they were first asked for, so that a later run reads them in a row.
type BySlot<T> = IndexMap<u64, T, FxBuildHasher>;
type News = BySlot<(u64, Vec<u8>)>;

pub(super) struct Segment {
    recent_path: Utf8PathBuf,
    base_path: Utf8PathBuf,
    build: u64,
    may_map: bool,
    tables: OnceLock<[Table; 2]>,
    /// Seals and bytes by slot, not saved yet.
    news: Mutex<News>,
}

impl Segment {
    pub(super) fn new(folder: &Utf8Path, name: &str, build: u64, may_map: bool) -> Segment {
        Segment {
            recent_path: folder.join(format!("{name}.recent")),
            base_path: folder.join(format!("{name}.base")),
            build,
            may_map,
            tables: OnceLock::new(),
            news: Mutex::default(),
        }
    }

    pub(super) fn get(&self, slot: u64) -> impl Iterator<Item = Record<'_>> {
        self.tables.get_or_init(|| self.open()).iter().filter_map(move |table| table.get(slot))
    }

    pub(super) fn put(&self, slot: u64, seal: u64, bytes: Vec<u8>) {
        self.news().insert(slot, (seal, bytes));
    }

    pub(super) fn retain_news(&self, keep: impl Fn(u64) -> bool) {
        self.news().retain(|slot, _| keep(*slot));
    }

    /// How many values are not saved yet, and their bytes.
    pub(super) fn news_size(&self) -> (usize, usize) {
        let news = self.news();
        (news.len(), news.values().map(|it| it.1.len()).sum())
    }

    /// The caller holds the writer's lock. `is_live` says whether an old slot is worth keeping in
    /// a table of some size.
    pub(super) fn save(&self, is_live: impl Fn(u64, usize) -> bool) -> io::Result<()> {
        let news = std::mem::take(&mut *self.news());
        // Opened afresh, to keep what others saved since this process started.
        let [recent, base] = self.open();
        let mut records: BySlot<_> = recent.records().map(|it| (it.slot, it)).collect();
        records.extend(
            news.iter().map(|(&slot, (seal, bytes))| (slot, Record { slot, seal: *seal, bytes })),
        );

        if records.values().map(Record::size).sum::<usize>() * RECENT_SHARE <= base.size() {
            return Table::write(&self.recent_path, self.build, records.into_values().collect());
        }
        let mut all: BySlot<_> = base
            .records()
            .filter(|it| is_live(it.slot, base.size()))
            .map(|it| (it.slot, it))
            .collect();
        all.extend(records);
        Table::write(&self.base_path, self.build, all.into_values().collect())?;
        if recent.size() > 0 { std::fs::remove_file(&self.recent_path) } else { Ok(()) }
    }

    fn open(&self) -> [Table; 2] {
        [&self.recent_path, &self.base_path].map(|path| Table::open(path, self.build, self.may_map))
    }

    fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().expect("no panic while held")
    }
}
