//! The vectors of one model, by summary digest. Deleting the file is always safe.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::{Digest, Fault, Logged, write};

use super::{Pin, dot};

pub(super) struct Cache {
    /// `None` if a symbolic link leads it out of the repository.
    path: Option<Utf8PathBuf>,
    header: String,
    vectors: BTreeMap<String, Vec<f32>>,
    has_news: bool,
}

impl Cache {
    pub(super) fn open(root: &Utf8Path, pin: &Pin) -> Cache {
        let model = pin.digest().to_string();
        let path = format!(".headwater/cache/embeddings/{}", model.replace("sha256:", ""));
        let path = write::destination(root, &path).logged();
        // The limit shapes a vector, but is no part of the model's digest.
        let header = format!("headwater-embed-cache 1 {model} {}\n", pin.max_tokens());
        let text = path.as_ref().and_then(|it| fs::read_to_string(it).logged()).unwrap_or_default();
        let lines = text.strip_prefix(&header).unwrap_or_default().lines();
        Cache { path, vectors: lines.filter_map(parse_line).collect(), header, has_news: false }
    }

    pub(super) fn vector(
        &mut self,
        summary: &str,
        width: usize,
        encode: impl FnOnce() -> Result<Vec<f32>, Fault>,
    ) -> Result<&[f32], Fault> {
        let vector = self.vectors.entry(key(summary)).or_default();
        if vector.len() != width {
            *vector = encode()?;
            self.has_news = true;
        }
        Ok(vector)
    }

    /// Drops the other vectors, and saves what changed. A failure costs only time.
    pub(super) fn keep_only<'a>(&mut self, summaries: impl Iterator<Item = &'a str>) {
        let (in_use, before): (HashSet<_>, _) = (summaries.map(key).collect(), self.vectors.len());
        self.vectors.retain(|key, _| in_use.contains(key));
        if !std::mem::take(&mut self.has_news) && self.vectors.len() == before {
            return;
        }
        let mut text = self.header.clone();
        for (key, vector) in &self.vectors {
            let bytes: Vec<u8> = vector.iter().flat_map(|it| it.to_le_bytes()).collect();
            text += &format!("{key}\t{}\n", const_hex::encode(bytes));
        }
        self.path.as_ref().and_then(|it| write::atomically(it, text.as_bytes()).logged());
    }
}

fn key(summary: &str) -> String {
    Digest::of(summary).to_string()
}

/// A vector whose length is not 1 is damaged.
fn parse_line(line: &str) -> Option<(String, Vec<f32>)> {
    let (key, hex) = line.split_once('\t')?;
    let bytes = const_hex::decode(hex).ok()?;
    let vector: Vec<_> = bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
    ((dot(&vector, &vector) - 1.0).abs() < 1e-4).then(|| (key.to_owned(), vector))
}
