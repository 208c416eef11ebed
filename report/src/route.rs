//! A route as text and as JSON.

use anstyle::AnsiColor;
use headwater_queries::governance::Ungoverned;
use headwater_queries::route::{Evidence, Handicap, Offer, Route, Silence, Verdict, Why};
use serde::Serialize;

use crate::pointer::{self, PointerJson};
use crate::{FAINT, Palette, one_line};

/// Hooks search for this line, and show the lines indented by four spaces that follow it.
const UNGOVERNED: &str = "is in the governed scope, and nothing governs it";

/// Hooks that repositories have committed look for `Read first:` at the start.
pub fn text(route: &Route, palette: Palette) -> String {
    let mut lines = vec![route.silence.map_or("Read first:", says).to_owned()];
    for offer @ Offer { pointer, evidence, .. } in &route.pointers {
        lines.push(format!("  {}", pointer::text(pointer, palette)));
        lines.push(format!("    {}", palette.paint(FAINT, one_line(&ground(offer)))));
        let Evidence::Anchor { suspect, .. } = evidence else { continue };
        lines.extend(suspect.iter().map(|it| {
            let label = palette.paint(AnsiColor::Yellow.on_default(), "suspect:");
            format!("    {label} {} changed after this was verified", one_line(&it.target))
        }));
    }
    if route.withheld > 0 {
        let more = format!("{} more withheld; `--budget` shows them", route.withheld);
        lines.push(format!("  {}", palette.paint(FAINT, more)));
    }
    lines.extend(route.tombstones.iter().map(|it| {
        let documents = crate::count(it.documents, "matching document");
        format!("  {documents} removed by the rule `{}`", one_line(&it.rule))
    }));
    lines.extend(route.ungoverned.iter().flat_map(ungoverned));
    lines.join("\n") + "\n"
}

/// For a hook: nothing on silence, and never more than a host takes.
pub fn brief(route: &Route, palette: Palette) -> String {
    let text = if route.silence.is_some() { String::new() } else { text(route, palette) };
    crate::bounded(text, crate::HOOK_BYTES, "`headwater route TASK` has all of it")
}

fn ground(offer: &Offer) -> String {
    let reason = match &offer.evidence {
        Evidence::Anchor { anchors, .. } => format!("governs {}", anchors.join(", ")),
        Evidence::Name { .. } => "is named in the task".to_owned(),
        Evidence::Terms { terms, .. } => format!("matches {}", terms.join(", ")),
    };
    match &offer.succeeds {
        Some(older) => format!("succeeds {older}, which {reason}"),
        None => reason,
    }
}

pub(crate) fn ungoverned(Ungoverned { path, relations, .. }: &Ungoverned) -> Vec<String> {
    let mut lines = vec![format!("  {} {UNGOVERNED}", one_line(path))];
    if let Some(relation) = relations.first() {
        lines.extend(crate::edges::declaration(relation, path));
    }
    lines
}

fn says(silence: Silence) -> &'static str {
    match silence {
        Silence::NoPurposes => "No document matches, and the taxonomy declares no purpose.",
        Silence::NoTerms => "The task has no word to search for.",
        Silence::NoDocumentReached => "No document matches this task well enough to offer.",
        Silence::Filtered => "Each document that matches this task is outside the profile.",
    }
}

fn reason(silence: Silence) -> &'static str {
    match silence {
        Silence::NoPurposes => "no_purposes",
        Silence::NoTerms => "no_terms",
        Silence::NoDocumentReached => "no_document_reached",
        Silence::Filtered => "filtered",
    }
}

/// What follows the text of a route under `--why`.
pub fn why_text(pages: &[Why], palette: Palette) -> String {
    let page = |it: &Why| {
        let handicap =
            it.handicap.map(|it| format!(", and {}", handicap(it).1)).unwrap_or_default();
        let mut text = format!(
            "\n{}: {}{handicap}\n",
            palette.paint(crate::STRONG, one_line(&it.path)),
            verdict(it.verdict).1
        );
        let evidence = it.evidence.iter().map(|(field, terms)| (field.name(), terms));
        for (label, terms) in evidence.chain([("lacks", &it.lacks)]).filter(|it| !it.1.is_empty()) {
            text += &(crate::fact(label, crate::LABEL_WIDTH, &terms.join(", "), palette) + "\n");
        }
        text
    };
    pages.iter().map(page).collect()
}

pub fn why_json(route: &Route, pages: &[Why]) -> String {
    let page = |it: &Why| {
        let evidence = it
            .evidence
            .iter()
            .map(|(field, terms)| serde_json::json!({"field": field.name(), "terms": terms}));
        serde_json::json!({
            "path": it.path,
            "verdict": verdict(it.verdict).0,
            "handicap": it.handicap.map(|it| handicap(it).0),
            "evidence": Vec::from_iter(evidence),
            "lacks": it.lacks,
        })
    };
    let mut value = value(route);
    value["text"] =
        (text(route, Palette::new(false)) + &why_text(pages, Palette::new(false))).into();
    value["why"] = pages.iter().map(page).collect();
    crate::json(&value)
}

/// Its name, and what it says.
fn verdict(verdict: Verdict) -> (&'static str, String) {
    let (name, says) = match verdict {
        Verdict::Offered(place) => return ("offered", format!("offered as number {place}")),
        Verdict::OverBudget => ("over_budget", "missing, because it does not fit `--budget`"),
        Verdict::Outranked => ("outranked", "missing, because another page matches much better"),
        Verdict::Gated => (
            "gated",
            "missing, because no page matches well enough. Words in a title, a summary or a heading count most",
        ),
        Verdict::NoSharedWord => ("no_shared_word", "missing, because it has no word of the task"),
        Verdict::NotIndexed => (
            "not_indexed",
            "missing, because it is no page of the corpus or has no kind. `headwater explain` says which",
        ),
    };
    (name, says.to_owned())
}

fn handicap(handicap: Handicap) -> (&'static str, &'static str) {
    match handicap {
        Handicap::Past => ("past", "it counts a third as a record of changes"),
        Handicap::Placeholder => ("placeholder", "it counts a third as a placeholder"),
        Handicap::Edition => ("edition", "it gives way as a translation or an old version"),
    }
}

pub fn json(route: &Route) -> String {
    let text = Some(text(route, Palette::new(false)));
    crate::json(&RouteJson { text, ..route.into() })
}

/// The JSON without its copy of the text.
pub fn value(route: &Route) -> serde_json::Value {
    serde_json::json!(RouteJson::from(route))
}

#[derive(Serialize)]
struct RouteJson<'a> {
    version: &'static str,
    task: &'a str,
    terms: &'a [String],
    separating: &'a [String],
    distinctive: &'a [String],
    anchors: &'a [String],
    matched: Vec<MatchedJson<'a>>,
    pointers: Vec<OfferJson<'a>>,
    withheld: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tombstones: Vec<TombstoneJson<'a>>,
    ungoverned: Vec<UngovernedJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    silence: Option<SilenceJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

#[derive(Serialize)]
struct MatchedJson<'a> {
    purpose: &'a str,
    score: usize,
}

#[derive(Serialize)]
struct OfferJson<'a> {
    #[serde(flatten)]
    pointer: PointerJson<'a>,
    evidence: ReasonJson<'a>,
}

#[derive(Serialize)]
struct ReasonJson<'a> {
    #[serde(flatten)]
    evidence: EvidenceJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    succeeds: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(tag = "by", rename_all = "snake_case")]
enum EvidenceJson<'a> {
    Anchor { anchors: &'a [String], suspect: Vec<SuspectJson<'a>> },
    Name { words: &'a [String] },
    Terms { terms: &'a [String], rank: usize, of: usize },
}

#[derive(Serialize)]
struct SuspectJson<'a> {
    target: &'a str,
    verified: &'a str,
    current: &'a str,
}

#[derive(Serialize)]
struct TombstoneJson<'a> {
    rule: &'a str,
    documents: usize,
}

#[derive(Serialize)]
struct UngovernedJson<'a> {
    path: &'a str,
    relations: &'a [String],
}

#[derive(Serialize)]
struct SilenceJson {
    reason: &'static str,
    says: &'static str,
}

impl<'a> From<&'a Route> for RouteJson<'a> {
    fn from(route: &'a Route) -> Self {
        RouteJson {
            version: "1.1",
            task: &route.task,
            terms: &route.terms,
            separating: &route.separating,
            distinctive: &route.distinctive,
            anchors: &route.anchors,
            matched: (route.matched.iter())
                .map(|it| MatchedJson { purpose: &it.purpose, score: it.score })
                .collect(),
            pointers: (route.pointers.iter())
                .map(|Offer { pointer, evidence, succeeds, .. }| OfferJson {
                    pointer: pointer.into(),
                    evidence: ReasonJson {
                        evidence: evidence.into(),
                        succeeds: succeeds.as_deref(),
                    },
                })
                .collect(),
            withheld: route.withheld,
            tombstones: (route.tombstones.iter())
                .map(|it| TombstoneJson { rule: &it.rule, documents: it.documents })
                .collect(),
            ungoverned: (route.ungoverned.iter())
                .map(|it| UngovernedJson { path: &it.path, relations: &it.relations })
                .collect(),
            silence: route.silence.map(|it| SilenceJson { reason: reason(it), says: says(it) }),
            text: None,
        }
    }
}

impl<'a> From<&'a Evidence> for EvidenceJson<'a> {
    fn from(evidence: &'a Evidence) -> Self {
        match evidence {
            Evidence::Anchor { anchors, suspect } => {
                let suspect = suspect.iter().map(|it| SuspectJson {
                    target: &it.target,
                    verified: &it.verified,
                    current: &it.current,
                });
                EvidenceJson::Anchor { anchors, suspect: suspect.collect() }
            }
            Evidence::Name { words } => EvidenceJson::Name { words },
            &Evidence::Terms { ref terms, rank, of } => EvidenceJson::Terms { terms, rank, of },
        }
    }
}
