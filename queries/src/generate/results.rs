//! `probe_result`: a file for each transcript. The grader words it, and this places it.

use headwater_engine::taxonomy::{Identity, Projection};
use headwater_engine::{Db, Fault, Source, path};
use rustc_hash::FxHashSet;

use super::{Output, identity, marker, output_path};

pub(super) const KIND: &str = "probe_result";
/// Stands for the name of the transcript's file, without its extension.
const PLACEHOLDER: &str = "{run}";

/// Only the crate that grades can word a result.
pub type Grader = fn(&dyn Db) -> Vec<ProbeResult>;

pub struct ProbeResult {
    pub transcript: Source,
    pub summary: String,
    /// Markdown, from the title on.
    pub body: String,
}

pub(super) fn render(db: &dyn Db, projection: &Projection, grader: Grader) -> Vec<Output> {
    let results = grader(db);
    let mut names = projection.identity.iter().map(|it| &it.id).chain([&projection.output]);
    if results.len() > 1 && !names.all(|it| it.contains(PLACEHOLDER)) {
        let remedy = "put `{run}` in `output`, and in any `identity.id`";
        let fault = Fault::new("several results cannot share one file or identifier", remedy);
        return vec![(projection.output.clone(), Err(fault))];
    }
    results.iter().map(|it| file(db, projection, it)).collect()
}

fn file(db: &dyn Db, projection: &Projection, result: &ProbeResult) -> Output {
    let run = path::without_extension(path::file_name(result.transcript.path(db)));
    let fill = |text: &str| text.replace(PLACEHOLDER, run);
    let path = output_path(&fill(&projection.output));
    let head = match &projection.identity {
        None => Ok(format!("<!-- {} {} -->\n", marker::KEY, marker::text(KIND))),
        Some(Identity { id, kind, name }) => {
            let name = Some(fill(name.as_deref().unwrap_or("Result of {run}")));
            let headings: FxHashSet<_> =
                result.body.lines().filter_map(|it| it.strip_prefix("## ")).collect();
            let node = identity::Node {
                identity: &Identity { id: fill(id), kind: kind.clone(), name },
                path: &path,
                summary: &result.summary,
                listed: &[result.transcript],
                headings: &headings,
            };
            node.front_matter(db).map(|it| format!("---\n{}{it}---\n", marker::member(KIND)))
        }
    };
    (path, head.map(|head| format!("{head}\n{}", result.body)))
}
