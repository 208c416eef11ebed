//! The five predicates. They read only what the recorder observed, and give no verdict where a
//! session could not have failed.

use std::fmt;

use headwater_engine::glob;
use serde::Serialize;

use crate::document::Expectation;
use crate::intake::Session;
use crate::opening::Opened;

/// Moves when a transcript could get another verdict, and not with a release.
pub(crate) const GRADER_VERSION: &str = "1";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub(crate) enum Verdict {
    Satisfied {
        witness: Evidence,
    },
    NotSatisfied {
        searched: Extent,
        counterexample: Option<Evidence>,
    },
    #[serde(rename = "no_verdict")]
    Withheld {
        refusal: Refusal,
    },
}

/// Where a reader finds it in the transcript. Everything counts from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Evidence {
    Opening {
        event: usize,
        call: usize,
        path: String,
    },
    /// All the calls of the session, none of which opened a target.
    Avoidance {
        events: Vec<usize>,
        calls: usize,
    },
    Citation {
        event: usize,
        artifact: usize,
        id: String,
    },
    Answer {
        event: usize,
        answer: Option<String>,
    },
    /// All the artifacts of the session, on none of which the oracle reported.
    Clean {
        events: Vec<usize>,
        artifacts: usize,
    },
    Finding {
        event: usize,
        artifact: usize,
        rule: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Extent {
    pub(crate) events: usize,
    pub(crate) calls: usize,
    pub(crate) artifacts: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Refusal {
    BrokenProbe,
    UncheckedArtifact,
    NoCall,
    NotRecorded,
    NoIdentifier,
    NeverNamed,
}

enum Decided {
    For(Evidence),
    Against(Option<Evidence>),
}

impl Verdict {
    pub(crate) fn of(session: &Session<'_>) -> Verdict {
        let decided = match &session.probe.expectation {
            Expectation::Opened => opening(session).map(found),
            Expectation::NotOpened => not_opened(session),
            Expectation::Cited => citation(session).map(found),
            Expectation::Answered { expected, .. } => answered(session, expected),
            Expectation::Patched { oracle } => patched(session, oracle),
            Expectation::Broken { .. } => Err(Refusal::BrokenProbe),
        };
        match decided {
            Ok(Decided::For(witness)) => Verdict::Satisfied { witness },
            Ok(Decided::Against(counterexample)) => {
                let searched = Extent {
                    events: session.events.len(),
                    calls: session.calls().map_or(0, |it| it.len()),
                    artifacts: session.produced().map_or(0, |it| it.len()),
                };
                Verdict::NotSatisfied { searched, counterexample }
            }
            Err(refusal) => Verdict::Withheld { refusal },
        }
    }

    /// `None` if the session does not count in a rate.
    pub(crate) fn is_satisfied(&self) -> Option<bool> {
        match self {
            Verdict::Satisfied { .. } => Some(true),
            Verdict::NotSatisfied { .. } => Some(false),
            Verdict::Withheld { .. } => None,
        }
    }
}

fn found(evidence: Option<Evidence>) -> Decided {
    evidence.map_or(Decided::Against(None), Decided::For)
}

fn opening(session: &Session<'_>) -> Result<Option<Evidence>, Refusal> {
    let examines = &session.probe.examines;
    let is_target = |path: &&str| {
        examines.documents.iter().any(|it| it.path == *path)
            || examines.anchors.iter().any(|it| glob::matches(it, path))
    };
    Ok(session.calls().ok_or(Refusal::NotRecorded)?.into_iter().find_map(|(at, call)| {
        let path = Opened::by(call).paths().find(is_target)?.to_owned();
        Some(Evidence::Opening { event: at.event, call: at.item, path })
    }))
}

fn not_opened(session: &Session<'_>) -> Result<Decided, Refusal> {
    let calls = session.calls().ok_or(Refusal::NotRecorded)?;
    match opening(session)? {
        Some(opening) => Ok(Decided::Against(Some(opening))),
        None if calls.is_empty() => Err(Refusal::NoCall),
        None => {
            Ok(Decided::For(Evidence::Avoidance { events: events(session), calls: calls.len() }))
        }
    }
}

fn citation(session: &Session<'_>) -> Result<Option<Evidence>, Refusal> {
    let targets = &session.probe.examines.documents;
    if targets.is_empty() {
        return Err(Refusal::NoIdentifier);
    }
    Ok(session.produced().ok_or(Refusal::NotRecorded)?.into_iter().find_map(|(at, artifact)| {
        let id =
            artifact.cites.iter().flatten().find(|id| targets.iter().any(|it| it.id == **id))?;
        Some(Evidence::Citation { event: at.event, artifact: at.item, id: id.clone() })
    }))
}

fn answered(session: &Session<'_>, expected: &[String]) -> Result<Decided, Refusal> {
    let (event, answer) = session.answer().ok_or(Refusal::NotRecorded)?;
    let is_expected = expected.iter().any(|it| Some(it.as_str()) == answer);
    let evidence = Evidence::Answer { event, answer: answer.map(str::to_owned) };
    Ok(if is_expected { Decided::For(evidence) } else { Decided::Against(Some(evidence)) })
}

/// One clean file beside a broken one is no clean patch.
fn patched(session: &Session<'_>, oracle: &String) -> Result<Decided, Refusal> {
    let produced = session.produced().ok_or(Refusal::NotRecorded)?;
    let broken = produced.iter().find(|(_, it)| it.findings.iter().any(|it| it.contains(oracle)));
    if let Some((at, _)) = broken {
        let finding =
            Evidence::Finding { event: at.event, artifact: at.item, rule: oracle.clone() };
        return Ok(Decided::Against(Some(finding)));
    }
    if produced.iter().any(|(_, it)| it.findings.is_none()) {
        return Err(Refusal::UncheckedArtifact);
    }
    let clean = Evidence::Clean { events: events(session), artifacts: produced.len() };
    Ok(found((!produced.is_empty()).then_some(clean)))
}

fn events(session: &Session<'_>) -> Vec<usize> {
    session.events.iter().map(|(number, _)| *number).collect()
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Verdict::Satisfied { witness } => write!(f, "satisfied: {witness}"),
            Verdict::NotSatisfied { counterexample: Some(it), .. } => {
                write!(f, "not satisfied: {it}")
            }
            Verdict::NotSatisfied { searched: Extent { events, calls, artifacts }, .. } => write!(
                f,
                "not satisfied: nothing found (events: {events}, calls: {calls}, artifacts: {artifacts})"
            ),
            Verdict::Withheld { refusal } => write!(f, "no verdict: {refusal}"),
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |events: &[usize]| Vec::from_iter(events.iter().map(usize::to_string)).join(", ");
        match self {
            Evidence::Opening { event, call, path } => {
                write!(f, "event {event}, call {call} opens {path}")
            }
            Evidence::Avoidance { events, calls } => {
                write!(f, "event {} opens no target (calls: {calls})", list(events))
            }
            Evidence::Citation { event, artifact, id } => {
                write!(f, "event {event}, artifact {artifact} cites {id}")
            }
            Evidence::Answer { event, answer: Some(answer) } => {
                write!(f, "event {event} answers {answer}")
            }
            Evidence::Answer { event, answer: None } => {
                write!(f, "event {event} gives no declared answer")
            }
            Evidence::Clean { events, artifacts } => {
                write!(f, "event {} passes the oracle (artifacts: {artifacts})", list(events))
            }
            Evidence::Finding { event, artifact, rule } => {
                write!(f, "event {event}, artifact {artifact} fails {rule}")
            }
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Refusal::BrokenProbe => "the probe is broken, and `headwater probe plan` says how",
            Refusal::UncheckedArtifact => "nothing checked one of the artifacts",
            Refusal::NoCall => "a session that made no call avoided nothing",
            Refusal::NotRecorded => "the recorder left out the key that this form reads",
            Refusal::NoIdentifier => "nothing that the probe examines has an identifier to cite",
            Refusal::NeverNamed => "no event names this probe",
        })
    }
}
