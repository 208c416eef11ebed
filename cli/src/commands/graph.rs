//! `headwater graph`: the documents and their edges, as a diagram or a page.

use headwater_engine::Fault;
use headwater_queries::drift;
use headwater_queries::explain::typed_in;
use headwater_queries::graph::{around, whole};
use headwater_report::graph::{dot, html, mermaid};

use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An identifier, or the path of a document or of governed code [default: everything]
    target: Option<String>,
    /// How many edges to follow from the target
    #[arg(long, value_name = "N", default_value_t = 1, requires = "target")]
    depth: usize,
    /// The form of the drawing
    #[arg(long, value_enum, default_value = "mermaid")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Mermaid,
    Dot,
    Html,
}

/// Mermaid's default `maxEdges` and `maxTextSize`.
const MERMAID_LIMITS: (usize, usize) = (500, 50_000);

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let folder = cx.subfolder();
        let (output, edges) = cx.ask(|db| {
            let graph = match &self.target {
                Some(target) => around(db, &typed_in(db, &folder, target), self.depth)?,
                None => whole(db),
            };
            let output = match self.format {
                Format::Mermaid => mermaid::render(&graph),
                Format::Dot => dot::render(&graph),
                Format::Html => {
                    // Outside git there is no change to speak of.
                    let drift = drift::base(db, None).and_then(|it| drift::drift(&it, db, &[]));
                    html::render(db, &graph, drift.ok().as_ref())
                }
            };
            Ok::<_, Fault>((output, graph.edges.len()))
        })??;
        let (max_edges, max_size) = MERMAID_LIMITS;
        if matches!(self.format, Format::Mermaid) && (edges > max_edges || output.len() > max_size)
        {
            cx.warn(&Fault::new(
                "this diagram is larger than Mermaid draws by default",
                "name a target, lower `--depth`, or use `--format html`",
            ));
        }
        cx.succeed(output)
    }
}
