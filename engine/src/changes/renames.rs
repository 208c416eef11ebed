//! Pairs files that went with files that came. Unlike git's diff, it needs no move to be staged.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{Changes, Difference};
use crate::page::fields;
use crate::{Db, Source, path};

/// A line that more files have, such as a heading of their template, points to none of them.
const MOST_HOLDERS: usize = 16;

/// A file is renamed if it kept its bytes, its identifier, or half of its text as git asks.
pub fn find_renames(before: &dyn Db, after: &dyn Db, changes: &mut Changes) {
    let mut sides = Sides { before, after, changes };
    sides
        .pair_by(|db, file| Some((file.lf_digest(db)?, path::file_name(file.path(db)).to_owned())));
    sides.pair_by(|db, file| file.lf_digest(db));
    sides.pair_by(|db, file| {
        let page = path::is_markdown(file.path(db)).then_some(file)?;
        fields(db, page)?.get("id")?.scalar().map(str::to_owned)
    });
    sides.pair_by_lines();
}

struct Sides<'a> {
    before: &'a dyn Db,
    after: &'a dyn Db,
    changes: &'a mut Changes,
}

impl Sides<'_> {
    /// The files that went and those that came, or none if either is empty.
    fn unpaired(&self) -> [Vec<Source>; 2] {
        let paths = |wanted| {
            let paths = self.changes.iter().filter(|(_, it)| **it == wanted);
            paths.map(|(path, _)| path).collect::<Vec<_>>()
        };
        match (paths(Difference::Removed), paths(Difference::Added)) {
            (gone, come) if gone.is_empty() || come.is_empty() => Default::default(),
            (gone, come) => [Source::all(self.before, &gone), Source::all(self.after, &come)],
        }
    }

    fn pair(&mut self, old: Source, new: Source) {
        let from = old.path(self.before);
        self.changes.remove(from);
        self.changes.insert(new.path(self.after).to_owned(), Difference::Renamed(from.to_owned()));
    }

    fn pair_by<K: std::hash::Hash + Eq>(&mut self, key: impl Fn(&dyn Db, Source) -> Option<K>) {
        let [gone, come] = self.unpaired();
        let keyed = gone.into_iter().filter_map(|it| Some((key(self.before, it)?, it)));
        let mut gone: FxHashMap<_, _> = keyed.collect();
        for new in come {
            if let Some(old) = key(self.after, new).and_then(|it| gone.remove(&it)) {
                self.pair(old, new);
            }
        }
    }

    fn pair_by_lines(&mut self) {
        let [gone, come] = self.unpaired();
        let old_lines: Vec<_> = gone.iter().map(|&it| lines(self.before, it)).collect();
        let mut holders = FxHashMap::<u64, Vec<usize>>::default();
        for (index, lines) in old_lines.iter().enumerate() {
            lines.keys().for_each(|&line| holders.entry(line).or_default().push(index));
        }
        let mut pairs = Vec::new();
        for new in come {
            let new_lines = lines(self.after, new);
            let mut votes = FxHashMap::<usize, usize>::default();
            for (line, bytes) in &new_lines {
                let holders = holders.get(line).filter(|it| it.len() <= MOST_HOLDERS);
                holders
                    .into_iter()
                    .flatten()
                    .for_each(|&it| *votes.entry(it).or_default() += bytes);
            }
            let likeliest = votes.into_iter().max_by_key(|&(index, bytes)| (bytes, Reverse(index)));
            pairs.extend(
                likeliest.map(|(it, _)| (percent_shared(&old_lines[it], &new_lines), it, new)),
            );
        }
        pairs.sort_by_key(|&(percent, ..)| Reverse(percent));
        let mut taken = FxHashSet::default();
        for (percent, index, new) in pairs {
            if percent >= 50 && taken.insert(index) {
                self.pair(gone[index], new);
            }
        }
    }
}

/// The bytes that each distinct line takes up, by its hash.
fn lines(db: &dyn Db, file: Source) -> FxHashMap<u64, usize> {
    let mut lines = FxHashMap::default();
    for line in file.text(db).unwrap_or_default().lines() {
        *lines.entry(xxh3_64(line.as_bytes())).or_default() += line.len() + 1;
    }
    lines
}

fn percent_shared(old: &FxHashMap<u64, usize>, new: &FxHashMap<u64, usize>) -> usize {
    let shared: usize =
        new.iter().filter_map(|(line, bytes)| Some(bytes.min(old.get(line)?))).sum();
    shared * 100 / old.values().sum::<usize>().max(new.values().sum()).max(1)
}
