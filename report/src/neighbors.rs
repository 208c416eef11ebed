//! The nearest documents as text and as JSON.

use headwater_engine::Digest;
use headwater_probes::neighbors::{Neighbor, Ranking};
use serde_json::json;

use crate::one_line;

pub fn text(ranking: &Ranking, top: usize) -> String {
    if ranking.neighbors.is_empty() {
        return "No document has a summary.\n".to_owned();
    }
    let mut text = format!(
        "Nearest of {}, by {}:\n",
        crate::count(ranking.neighbors.len(), "document"),
        one_line(&ranking.model)
    );
    for Neighbor { path, summary, cosine, .. } in ranking.neighbors.iter().take(top) {
        text += &format!("  {cosine:7.4}  {} — {}\n", one_line(path), one_line(summary));
    }
    text
}

pub fn json(ranking: &Ranking, top: usize) -> String {
    let neighbors = ranking.neighbors.iter().take(top).map(|it| {
        json!({
            "path": it.path,
            "score": (f64::from(it.cosine) * 1e4).round() / 1e4,
            "summary_digest": Digest::of(&it.summary).to_string(),
        })
    });
    crate::versioned(json!({
        "task": ranking.task,
        "tree_digest": ranking.tree.to_string(),
        "lock_digest": ranking.lock.to_string(),
        "model": ranking.model,
        "model_digest": ranking.model_digest.to_string(),
        "considered": ranking.neighbors.len(),
        "neighbors": neighbors.collect::<Vec<_>>(),
    }))
}
