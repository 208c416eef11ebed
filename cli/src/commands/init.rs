//! `headwater init`.

use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::{Fault, Logged, OWN_FOLDER, git};
use headwater_install::starter;
use headwater_queries::author::new::parse_pair;
use headwater_queries::init::{Request, init};
use headwater_report::{self as report, count};

use super::writing::Writing;
use crate::clock::Clock;
use crate::context::{Context, Outcome};
use crate::flags::{parse_owner, parse_path};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Look for documents only in this folder
    #[arg(long, value_name = "DIR", value_parser = parse_path)]
    corpus: Option<Utf8PathBuf>,
    /// Say what the documents in a folder are, such as docs/design=decision
    #[arg(long, value_name = "DIR=KIND", value_parser = parse_pair)]
    kind: Vec<(String, String)>,
    /// Leave out the files that match, such as 'assets/**'
    #[arg(long, value_name = "GLOB")]
    ignore: Vec<String>,
    /// Write each record's identifier, title, summary and status into its front matter
    #[arg(long)]
    front_matter: bool,
    /// Who owns the errors that are there already, for 90 days [default: git's user name]
    #[arg(long, value_name = "NAME", value_parser = parse_owner)]
    owner: Option<String>,
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let root = cx.nearest_root()?;
        // A part of a checkout may be governed alone, but not by an accident of where the shell is.
        if !cx.has_root()
            && !root.join(OWN_FOLDER).is_dir()
            && let Some(folder) = git::prefix(&root).ok().filter(|it| !it.is_empty())
        {
            let message = format!("this is `{folder}`, not the top of the git checkout");
            let remedy =
                "run `headwater init` at the top, or add `--root .` to govern this folder alone";
            return Err(Fault::new(message, remedy).into());
        }
        let folder = |it: &Utf8Path| {
            let folder = cx.locate(it).filter(|it| root.join(it).is_dir());
            folder.ok_or_else(|| {
                Fault::new(format!("`{it}` is no folder of {root}"), "name one from the root")
            })
        };
        let within = self.corpus.as_deref().map(folder);
        let kinds = self.kind.iter().map(|(it, kind)| Ok((folder(it.as_ref())?, kind.clone())));
        let kinds = kinds.collect::<Result<Vec<_>, Fault>>()?;
        let owner =
            self.owner.or_else(|| git::user_name(&root).logged()?).unwrap_or("maintainers".into());
        let within = within.transpose()?.unwrap_or_default();
        let (today, until) = (self.clock.today(), self.clock.end_of_adoption());
        let request = Request {
            starter: starter::PACKAGE,
            within: &within,
            excluded: &self.ignore,
            kinds: &kinds,
            writes_front_matter: self.front_matter,
            owner: &owner,
            today,
            until,
        };

        // It draws only on a terminal, and clears itself when it is dropped.
        let spinner = indicatif::ProgressBar::new_spinner();
        spinner.enable_steady_tick(Duration::from_millis(100));
        let adoption = init(&root, &request, |step| spinner.set_message(step.to_owned()))?;
        spinner.set_message(format!("Writing {}", count(adoption.plan.files().len(), "file")));
        self.writing.commit(&root, &adoption.plan)?;
        spinner.finish_and_clear();
        adoption.displaced.iter().for_each(|it| cx.warn(it));
        let account = report::init::text(&adoption, &request);
        self.writing.report(cx, &adoption.plan, &account, report::init::value(&adoption, &request))
    }
}
