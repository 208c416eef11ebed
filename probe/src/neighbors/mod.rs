//! Ranks documents by how near their summaries are to a task in meaning. No agent sees the result.

mod cache;
mod encoder;
mod pin;
mod tokenizer;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::{Db, Digest, Fault, corpus, git};
use headwater_queries::pointer::pointer_to;

use cache::Cache;
use encoder::Encoder;
pub use pin::Pin;

/// What a ranking needs of a repository, so that no inference runs inside a query.
pub struct Summaries {
    tree: Digest,
    lock: Digest,
    /// A path and its summary.
    documents: Vec<(String, String)>,
}

impl Summaries {
    pub fn of(db: &dyn Db) -> Summaries {
        let pointers = corpus::pages(db).iter().filter_map(|&it| pointer_to(db, it).as_ref());
        let documents = pointers.filter_map(|it| Some((it.path.clone(), it.summary.clone()?)));
        Summaries {
            tree: crate::identity::tree(db),
            lock: db.lock().digest,
            documents: documents.collect(),
        }
    }

    pub fn tree(&self) -> Digest {
        self.tree
    }

    pub fn lock(&self) -> Digest {
        self.lock
    }
}

#[non_exhaustive]
pub struct Ranking {
    pub task: String,
    pub tree: Digest,
    pub lock: Digest,
    pub model: String,
    pub model_digest: Digest,
    /// Every document that has a summary, the nearest first.
    pub neighbors: Vec<Neighbor>,
}

#[non_exhaustive]
pub struct Neighbor {
    pub path: String,
    pub summary: String,
    pub cosine: f32,
}

/// Where the model's files are looked for, unless the user names a folder.
pub fn model_folder(root: &Utf8Path) -> Utf8PathBuf {
    if let Some(folder) = std::env::var("HEADWATER_MODEL_DIR").ok().filter(|it| !it.is_empty()) {
        return folder.into();
    }
    let own = root.join(".headwater/models");
    if own.is_dir() {
        return own;
    }
    let shared = git::common_folder(root).map(|it| it.join("headwater-models"));
    shared.ok().filter(|it| it.is_dir()).unwrap_or(own)
}

/// The pinned model, with the vectors that it has made for one repository.
pub struct Model {
    pin: Pin,
    encoder: Encoder,
    cache: Cache,
}

impl Model {
    pub fn load(root: &Utf8Path, folder: &Utf8Path) -> Result<Model, Fault> {
        let pin = Pin::of(root)?;
        pin.verify(folder)?;
        let encoder = Encoder::load(folder, pin.max_tokens())?;
        Ok(Model { cache: Cache::open(root, &pin), encoder, pin })
    }

    /// `progress` is told how many summaries are done, and of how many.
    pub fn rank(
        &mut self,
        summaries: &Summaries,
        task: &str,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Ranking, Fault> {
        let wanted = self.encoder.encode(task)?;
        let mut neighbors = Vec::new();
        for (path, summary) in &summaries.documents {
            let vector = self.cache.vector(summary, wanted.len(), || {
                progress(neighbors.len(), summaries.documents.len());
                self.encoder.encode(summary)
            })?;
            let cosine = dot(vector, &wanted);
            neighbors.push(Neighbor { path: path.clone(), summary: summary.clone(), cosine });
        }
        self.cache.keep_only(summaries.documents.iter().map(|(_, summary)| summary.as_str()));
        neighbors.sort_by(|a, b| b.cosine.total_cmp(&a.cosine).then_with(|| a.path.cmp(&b.path)));
        Ok(Ranking {
            task: task.to_owned(),
            tree: summaries.tree,
            lock: summaries.lock,
            model: self.pin.name().to_owned(),
            model_digest: self.pin.digest(),
            neighbors,
        })
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
