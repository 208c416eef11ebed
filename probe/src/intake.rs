//! Sets a transcript against the corpus: which probes it was a run of, and its sessions.

use headwater_engine::corpus::{page_at, pages};
use headwater_engine::page::outline;
use headwater_engine::{Db, Fault, Source, path};
use indexmap::{IndexMap, IndexSet};

use crate::config::config;
use crate::document::{Probe, Probes};
use crate::identity;
use crate::opening::Opened;
use crate::recorded::Recorded;
use crate::transcript::{Artifact, Call, Event, Transcript};

/// A transcript that was not refused.
pub struct Run<'a> {
    /// Its file, as a report names it.
    pub(crate) name: &'a str,
    pub transcript: &'a Transcript,
    /// Every probe, unless the selection is recovered.
    pub selection: Vec<&'a Probe>,
    /// Whether its `selection` is the digest of probes that the corpus has.
    pub is_recovered: bool,
    pub sessions: Vec<Session<'a>>,
    /// The events that name no probe of the selection, counted from 1.
    pub dropped: Vec<usize>,
}

pub struct Session<'a> {
    pub(crate) probe: &'a Probe,
    pub(crate) name: &'a str,
    pub(crate) recorded: Option<&'a Recorded>,
    /// Each with its number in the transcript.
    pub(crate) events: Vec<(usize, &'a Event)>,
}

/// An item of an event's list. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) event: usize,
    pub(crate) item: usize,
}

/// Each `probe_transcript` document, with what it holds.
pub fn transcripts(db: &dyn Db) -> Vec<(Source, Result<Transcript, Fault>)> {
    let is_transcript = |it: &Source| outline(db, *it).typed_kind() == Some("probe_transcript");
    let read = |it: Source| it.text(db).map_err(|it| it.fault()).and_then(Transcript::parse);
    pages(db).iter().copied().filter(is_transcript).map(|it| (it, read(it))).collect()
}

impl<'a> Run<'a> {
    pub fn admit(
        db: &dyn Db,
        probes: &'a Probes,
        name: &'a str,
        transcript: &'a Transcript,
    ) -> Result<Run<'a>, Fault> {
        let recovered = match &transcript.recorded {
            Some(recorded) => Some(recorded.probes.iter().collect()),
            None => recover(db, &probes.known, transcript),
        };
        let is_recovered = recovered.is_some();
        if let Some(fault) = probes.faults.first().filter(|_| !is_recovered) {
            let path = fault.path.as_deref().unwrap_or_default();
            let message = format!("the run may be of {path}: {}", fault.message);
            return Err(Fault::new(message, &fault.remedy));
        }
        if !is_recovered && transcript.identity.lock != db.lock().digest.to_string() {
            let message = "the run was made under another taxonomy, of probes that are not these";
            return Err(Fault::new(message, "grade it in the revision that it was recorded in"));
        }
        let selection = recovered.unwrap_or_else(|| probes.known.iter().collect());
        let by_id: IndexMap<_, _> = selection.iter().map(|&it| (it.id.as_str(), it)).collect();
        let (mut sessions, mut dropped) = (IndexMap::new(), Vec::new());
        for (number, event) in (1..).zip(&transcript.events) {
            let Some(&probe) = by_id.get(event.probe.as_str()) else {
                dropped.push(number);
                continue;
            };
            let new = || Session {
                probe,
                name: &event.session,
                recorded: transcript.recorded.as_ref(),
                events: Vec::new(),
            };
            let session = sessions.entry((&event.probe, &event.session)).or_insert_with(new);
            session.events.push((number, event));
        }
        let sessions = sessions.into_values().collect();
        Ok(Run { name, transcript, selection, is_recovered, sessions, dropped })
    }

    pub(crate) fn sessions_of(&self, probe: &Probe) -> impl Iterator<Item = &Session<'a>> {
        self.sessions.iter().filter(|it| it.probe.id == probe.id)
    }

    /// What a reader of its rate has to know.
    pub fn notes(&self, db: &dyn Db) -> Vec<String> {
        let dropped = |number| format!("dropped: event {number} names no probe of the selection");
        let mut notes: Vec<_> = self.dropped.iter().map(dropped).collect();
        let faults = self.selection.iter().filter_map(|it| it.expectation.fault());
        notes.extend(faults.map(|it| format!("broken: {it}")));
        if !self.is_recovered {
            notes.push("note: its selection is unknown, so it is read against every probe".into());
        } else if self.has_moved(db) {
            notes.push("note: a probe, or what it examines, has changed since the run, so this result is stale".into());
        }
        notes
    }

    /// Whether its probes, or the documents that they examine, are no longer what it saw.
    pub fn has_moved(&self, db: &dyn Db) -> bool {
        let now = identity::read_set(db, self.selection.iter().copied());
        now.to_string() != self.transcript.identity.read_set
    }
}

/// A run that stopped early names fewer probes than it selected, so categories and sets are tried.
fn recover<'a>(db: &dyn Db, all: &'a [Probe], transcript: &Transcript) -> Option<Vec<&'a Probe>> {
    let those = |keep: &dyn Fn(&Probe) -> bool| {
        let probes: Vec<_> = all.iter().filter(|it| keep(it)).collect();
        let digest = identity::selection(probes.iter().copied());
        (digest.to_string() == transcript.identity.selection).then_some(probes)
    };
    let named: IndexSet<_> = transcript.events.iter().map(|it| &it.probe).collect();
    those(&|it| named.contains(&it.id))
        .or_else(|| those(&|_| true))
        .or_else(|| {
            let category = all.iter().find(|it| named.contains(&it.id))?.category;
            those(&|it| it.category == category)
        })
        .or_else(|| {
            config(db).ok()?.sets.values().find_map(|set| those(&|it| set.contains(&it.id)))
        })
}

impl<'a> Session<'a> {
    /// `None` if nothing watched for calls.
    pub(crate) fn calls(&self) -> Option<Vec<(Place, &'a Call)>> {
        self.items(|it| it.calls.as_deref())
    }

    pub(crate) fn produced(&self) -> Option<Vec<(Place, &'a Artifact)>> {
        self.items(|it| it.produced.as_deref())
    }

    /// The last that was recorded, with its event.
    pub(crate) fn answer(&self) -> Option<(usize, Option<&'a str>)> {
        self.events.iter().rev().find_map(|(at, it)| Some((*at, it.answer.as_ref()?.as_deref())))
    }

    /// The typed documents that it opened, in the order that it first did.
    pub(crate) fn opened(&self, db: &dyn Db) -> Option<IndexSet<String>> {
        let of_call = |call: &Call| -> Vec<String> {
            match self.recorded {
                Some(it) => Opened::by(call)
                    .paths()
                    .filter(|path| it.documents.contains_key(*path))
                    .map(str::to_owned)
                    .collect(),
                None => documents(db, call).iter().map(|it| it.path(db).to_owned()).collect(),
            }
        };
        Some(self.calls()?.iter().flat_map(|(_, call)| of_call(call)).collect())
    }

    fn items<T>(&self, list: fn(&Event) -> Option<&[T]>) -> Option<Vec<(Place, &'a T)>> {
        let mut found: Option<Vec<_>> = None;
        for &(event, it) in &self.events {
            if let Some(items) = list(it) {
                let placed = (1..).zip(items).map(|(item, it)| (Place { event, item }, it));
                found.get_or_insert_default().extend(placed);
            }
        }
        found
    }
}

/// The typed documents that a call opened.
pub(crate) fn documents(db: &dyn Db, call: &Call) -> Vec<Source> {
    let opened = Opened::by(call);
    let is_in_corpus = |it: &&str| path::is_markdown(it) && path::is_under(it, &db.consumer().root);
    let pages = opened.paths().filter(is_in_corpus).filter_map(|it| page_at(db, it));
    pages.filter(|&it| outline(db, it).typed_kind().is_some()).collect()
}
