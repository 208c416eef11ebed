//! Makes the record of what a run saw: at the run, or for a transcript without one from git.

use headwater_engine::graph::outgoing;
use headwater_engine::{Database, Db, Options, Source, Tree, git};
use headwater_queries::route::{BUDGET, route};
use indexmap::IndexSet;

use crate::config::{Config, config, covers};
use crate::document::{Probe, probes};
use crate::identity;
use crate::intake::{Run, documents};
use crate::recorded::Recorded;
use crate::transcript::{Event, Transcript};

/// `known` gives the pointers for a session's prompt in its own workspace, if those were kept.
pub(crate) fn observe(
    db: &Database,
    config: &Config,
    probes: &[Probe],
    transcript: &Transcript,
    known: impl Fn(&Event) -> Option<Vec<String>>,
) -> Recorded {
    let offer = |task: &str| -> Vec<_> {
        let paths = route(db, task, usize::MAX).pointers.into_iter().map(|it| it.pointer.path);
        paths
            .filter(|path| !config.instrument.iter().any(|it| covers(it, path)))
            .take(BUDGET.get())
            .collect()
    };
    let has_hook = !matches!(transcript.identity.arm.as_str(), "absent" | "no-hook");
    let mut recorded = Recorded { probes: probes.to_vec(), ..Recorded::default() };
    for event in &transcript.events {
        let phrasings =
            probes.iter().filter(|it| it.id == event.probe).flat_map(|it| &it.phrasings);
        let offers: IndexSet<_> = match known(event) {
            Some(pointers) => [pointers].into(),
            None => phrasings.map(|it| offer(it)).collect(),
        };
        if let Some(offered) = offers.first().filter(|_| has_hook && offers.len() == 1) {
            recorded
                .pointers
                .entry(event.probe.clone())
                .or_default()
                .insert(event.session.clone(), offered.clone());
        }
        for page in event.calls.iter().flatten().flat_map(|it| documents(db, it)) {
            recorded.documents.insert(page.path(db).to_owned(), targets(db, page));
        }
    }
    recorded
}

pub(crate) fn targets(db: &dyn Db, page: Source) -> Vec<String> {
    let targets: IndexSet<_> = outgoing(db, page).filter_map(|it| it.target(db).node()).collect();
    targets.iter().map(|it| it.path(db).to_owned()).collect()
}

/// Gives a transcript that has no record the one of the commit that added it, if its probes were
/// then what the run saw.
pub fn from_history(db: &dyn Db, path: &str, transcript: &mut Transcript) {
    if transcript.recorded.is_some() {
        return;
    }
    let log = ["log", "--format=%H", "--diff-filter=A", "--follow", "--", path];
    let added = git::text(db.root(), &log).unwrap_or_default();
    let Some(commit) = added.lines().last() else { return };
    transcript.recorded = [commit.to_owned(), format!("{commit}^")].iter().find_map(|revision| {
        let mut options = Options::new(db.today(), false);
        options.tree = Some(Tree::revision(db.root(), revision).ok()?);
        Database::open(db.root(), options).ok()?.answer(|then| at_present(then, transcript))
    });
}

/// The record that a tree gives, if its probes are those that the run saw.
pub fn at_present(db: &Database, transcript: &Transcript) -> Option<Recorded> {
    let (all, config) = (probes(db), config(db).ok()?);
    let run = Run::admit(db, &all, "", transcript)
        .ok()
        .filter(|it| it.is_recovered && !it.has_moved(db))?;
    let selection = Vec::from_iter(run.selection.into_iter().cloned());
    let surroundings = identity::surroundings(db, &config);
    Some(Recorded { surroundings, ..observe(db, &config, &selection, transcript, |_| None) })
}
