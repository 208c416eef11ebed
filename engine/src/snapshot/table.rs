//! One file of the snapshot: a memory-mapped hash table from slots to sealed bytes.
//!
//! It is a header (the build, the number of buckets), the buckets (slot, seal, and offset with
//! length) and the bytes, in little-endian words. Nothing is validated when it is opened, so a run
//! pays only for the entries that it reads.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::Deref;

use camino::Utf8Path;
use memmap2::Mmap;

use super::address::TABLE_BITS;

const WORD: usize = 8;
const HEADER: usize = 2 * WORD;
type Bucket = [[u8; WORD]; 3];
const EMPTY: Bucket = [[0; WORD]; 3];

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub(super) slot: u64,
    pub(super) seal: u64,
    pub(super) bytes: &'a [u8],
}

impl Record<'_> {
    pub(super) fn size(&self) -> usize {
        size_of::<Bucket>() + self.bytes.len()
    }
}

type Bytes = Box<dyn Deref<Target = [u8]> + Send + Sync>;

#[derive(Default)]
pub(super) struct Table {
    map: Option<Bytes>,
    buckets: usize,
}

impl Table {
    /// A file that is missing, cut short or from another build is an empty table.
    pub(super) fn open(path: &Utf8Path, build: u64, may_map: bool) -> Table {
        let attempt = || {
            // A link may lead to a device that never ends.
            path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
            let map: Bytes = match may_map {
                // SAFETY: we replace a table only by a rename, so these bytes do not change.
                #[allow(unsafe_code)]
                true => Box::new(unsafe { Mmap::map(&File::open(path).ok()?) }.ok()?),
                false => Box::new(fs::read(path).ok()?),
            };
            let [written_by, buckets] = map.as_chunks().0.first_chunk()?.map(u64::from_le_bytes);
            let buckets = usize::try_from(buckets).ok()?;
            let fits = buckets <= (map.len() - HEADER) / size_of::<Bucket>();
            (written_by == build && fits).then_some(Table { map: Some(map), buckets })
        };
        attempt().unwrap_or_default()
    }

    pub(super) fn size(&self) -> usize {
        self.bytes().len()
    }

    pub(super) fn get(&self, slot: u64) -> Option<Record<'_>> {
        let buckets = self.buckets();
        let probed = probe(slot, buckets.len()).map(|index| &buckets[index]);
        self.record(probed.take_while(|it| **it != EMPTY).find(|it| it[0] == slot.to_le_bytes())?)
    }

    /// In the order in which their bytes lie.
    pub(super) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let mut filled: Vec<_> = self.buckets().iter().filter(|it| **it != EMPTY).collect();
        filled.sort_unstable_by_key(|[_, _, place]| u64::from_le_bytes(*place));
        filled.into_iter().filter_map(|it| self.record(it))
    }

    pub(super) fn write(
        path: &Utf8Path,
        build: u64,
        mut records: Vec<Record<'_>>,
    ) -> io::Result<()> {
        // One table's values lie together, so that a run maps in only the pages of those it reads.
        records.sort_by_key(|it| it.slot & TABLE_BITS);
        let mut buckets = vec![EMPTY; records.len() * 3 / 2 + 1];
        let mut offset = HEADER + size_of_val(&*buckets);
        for record in &records {
            let start = u32::try_from(offset).map_err(io::Error::other)?;
            let place = (u64::from(start) << 32) | record.bytes.len() as u64;
            let free = probe(record.slot, buckets.len()).find(|&index| buckets[index] == EMPTY);
            buckets[free.expect("more buckets than records")] =
                [record.slot, record.seal, place].map(u64::to_le_bytes);
            offset += record.bytes.len();
        }

        // A draft left by a killed writer is unlinked, never truncated.
        let draft = path.with_extension("draft");
        let _ = fs::remove_file(&draft);
        let mut out = BufWriter::with_capacity(offset.min(1 << 18), File::create_new(&draft)?);
        out.write_all([build, buckets.len() as u64].map(u64::to_le_bytes).as_flattened())?;
        out.write_all(buckets.as_flattened().as_flattened())?;
        records.iter().try_for_each(|record| out.write_all(record.bytes))?;
        drop(out.into_inner()?);
        // Renaming over a file makes ext4 write the new one out at once, which a cache can spare.
        let _ = fs::remove_file(path);
        fs::rename(draft, path)
    }

    fn bytes(&self) -> &[u8] {
        self.map.as_ref().map_or(&[], |it| it)
    }

    fn buckets(&self) -> &[Bucket] {
        let words = self.bytes().get(HEADER..).unwrap_or_default().as_chunks().0;
        &words.as_chunks().0[..self.buckets]
    }

    fn record(&self, bucket: &Bucket) -> Option<Record<'_>> {
        let [slot, seal, place] = bucket.map(u64::from_le_bytes);
        let bytes = self.bytes().get((place >> 32) as usize..)?.get(..place as u32 as usize)?;
        Some(Record { slot, seal, bytes })
    }
}

/// The buckets to try, in order.
fn probe(slot: u64, buckets: usize) -> impl Iterator<Item = usize> {
    let mixed = slot.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let first = ((u128::from(mixed) * buckets as u128) >> 64) as usize;
    (first..buckets).chain(0..first)
}
