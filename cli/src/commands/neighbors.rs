//! `headwater neighbors`: the documents whose summaries are nearest to a task in meaning.

use std::num::NonZeroUsize;

use camino::Utf8PathBuf;
use headwater_engine::Fault;
use headwater_probes::neighbors::{Model, Pin, Summaries, model_folder};
use headwater_report as report;
use indicatif::ProgressBar;

use crate::context::{Context, Outcome};
use crate::flags::{parse_count, parse_path};
use crate::input;

pub(super) const TOP: NonZeroUsize = NonZeroUsize::new(10).unwrap();

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The task in your own words. `-` reads standard input
    #[arg(required_unless_present = "fetch_script", value_name = "WORD")]
    words: Vec<String>,
    /// The folder of the model's files [default: $HEADWATER_MODEL_DIR, or .headwater/models]
    #[arg(long, value_name = "DIR", value_parser = parse_path)]
    model: Option<Utf8PathBuf>,
    /// How many documents to list
    #[arg(long, value_name = "N", default_value_t = TOP, value_parser = parse_count)]
    top: NonZeroUsize,
    /// Print a script that downloads the pinned model, to pipe into `sh`
    #[arg(long, conflicts_with_all = ["words", "json"])]
    fetch_script: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let root = cx.root()?;
        let folder = self.model.unwrap_or_else(|| model_folder(&root));
        if self.fetch_script {
            return cx.succeed(Pin::of(&root)?.fetch_script(&folder));
        }
        let task = input::task(&self.words)?;
        if task.trim().is_empty() {
            return Err(Fault::new("the task is empty", "say it in a few words").into());
        }
        let summaries = cx.ask(|db| Summaries::of(db))?;
        let bar = ProgressBar::no_length();
        let ranking = Model::load(&root, &folder)?.rank(&summaries, &task, |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();
        let print = if self.json { report::neighbors::json } else { report::neighbors::text };
        cx.succeed(print(&ranking?, self.top.get()))
    }
}
