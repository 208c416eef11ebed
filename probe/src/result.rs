//! A grade as Markdown.
//!
//! A generated result reads transcripts, probes and the relations of the documents that a session
//! opened. It leaves out routing and their text, or an edit to any document could outdate it.

use headwater_engine::{Db, Fault, Source};
use headwater_queries::generate::ProbeResult;
use headwater_queries::markdown::text;

use crate::behaviour::{Agreement, Consistency, Scent};
use crate::document::probes;
use crate::grade::{Effect, Grade, ProbeRate, Rerun, Side, Unpaired, grade};
use crate::intake::{Run, transcripts};
use crate::plan::dollars;
use crate::recall::from_history;
use crate::stats::Movement;

/// With fewer sessions in an arm, an interval promises more than it holds.
const ENOUGH: usize = 10;

/// One for each transcript. A refused one gets a result that says so, or its old rate would stand.
pub fn results(db: &dyn Db) -> Vec<ProbeResult> {
    let (probes, mut transcripts) = (probes(db), transcripts(db));
    for (page, transcript) in &mut transcripts {
        transcript.iter_mut().for_each(|it| from_history(db, page.path(db), it));
    }
    let (mut runs, mut pages, mut results) = (Vec::new(), Vec::new(), Vec::new());
    let result = |transcript: Source, body: String| {
        let name = transcript.path(db);
        let summary = format!("What the grader makes of the sessions in {name}.");
        ProbeResult { transcript, summary, body: format!("# Result of {}\n\n{body}", text(name)) }
    };
    for (page, transcript) in &transcripts {
        let transcript = transcript.as_ref().map_err(Fault::clone);
        match transcript.and_then(|it| Run::admit(db, &probes, page.path(db), it)) {
            Ok(run) => {
                runs.push(run);
                pages.push(*page);
            }
            Err(fault) => {
                let why = text(&fault.to_string());
                let claim = "Every claim is unmeasured, as the transcript was not graded";
                results.push(result(*page, format!("## Claim\n\n{claim}: {why}.\n")));
            }
        }
    }
    for (page, run) in pages.iter().zip(&runs) {
        let notes = Some(run.notes(db)).filter(|it| !it.is_empty());
        let notes = notes.map(|it| section("Notes", it) + "\n").unwrap_or_default();
        results.push(result(*page, notes + &grade(db, run, &runs).markdown(None)));
    }
    results
}

impl Grade<'_> {
    pub fn markdown(&self, routing: Option<Scent>) -> String {
        let verdicts = self.verdicts.iter().map(|it| {
            let session = it.session.map(|it| format!(", session {it}")).unwrap_or_default();
            format!("{} ({}){session}: {}", it.probe, it.expects, it.verdict)
        });
        let mut rate = vec![
            format!("Satisfied, with a 95% Wilson interval: {}", self.rate),
            format!("Without a verdict, and outside the rate: {}", self.refused),
        ];
        rate.extend(
            self.probes
                .iter()
                .filter(|it| self.probes.len() > 1 || !it.others.is_empty())
                .map(probe_rate),
        );
        rate.extend(self.rerun.iter().flat_map(rerun));
        let mut behaviour = Vec::from_iter(routing.into_iter().flat_map(|it| scent("Routing", it)));
        behaviour.extend(scent("Traversal", self.traversal));
        behaviour
            .push(format!("Consistency among its sessions: {}", consistency(self.consistency)));
        let identity = self.identity.texts().map(|(key, value)| format!("{key}: {value}"));
        let cost = format!("cost: {}", dollars(self.identity.cost_cents));
        let sections = [
            section("Claim", self.claims()),
            section("Rate", rate),
            section("Verdicts", verdicts),
            section("Behaviour", behaviour),
            section("Run", identity.into_iter().chain([cost, format!("grader: {}", self.grader)])),
        ];
        sections.join("\n")
    }

    fn claims(&self) -> Vec<String> {
        let unmeasured = self.effects.is_empty().then(|| self.unmeasured());
        let measured = self.effects.iter().map(effect);
        measured.chain(unmeasured).chain(self.unpaired.iter().map(unpaired)).collect()
    }

    fn unmeasured(&self) -> String {
        let claim = match self.identity.tier.as_str() {
            "campaign" => "The governance claim",
            "documentation" => "The documentation claim",
            "additive" => "The layer claim",
            tier => {
                return format!(
                    "Every claim is unmeasured: the {tier} tier has no counterfactual."
                );
            }
        };
        format!(
            "{claim} is unmeasured. It needs verdicts in this arm and in its counterfactual, \
             with the same selection, model, served version and tree."
        )
    }
}

fn section(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let items: String = lines.into_iter().map(|it| format!("- {}\n", text(&it))).collect();
    format!("## {title}\n\n{items}")
}

fn effect(effect: &Effect<'_>) -> String {
    let standing = match effect.is_supported {
        true => "supported",
        false if effect.difference.high < 0.0 => "contradicted",
        false => "not shown",
    };
    let fewest = effect.treated.rate.of.min(effect.control.rate.of);
    let reading = match (standing, effect.sessions_needed) {
        ("not shown", _) if effect.difference.low > -0.1 && effect.difference.high < 0.1 => {
            " It changes nothing that matters, so consider deleting it.".to_owned()
        }
        ("not shown", needed) => {
            let needed = needed.map(|it| it.max(ENOUGH as u64)).filter(|it| *it > fewest as u64);
            let needed = needed.map(|it| format!(" It would take about {it}.")).unwrap_or_default();
            format!(
                " With {fewest} in an arm, the sessions are too few to tell the arms apart.{needed}"
            )
        }
        _ if fewest < ENOUGH => format!(
            " With {fewest} in an arm, the sessions are too few to tell the arms apart reliably."
        ),
        _ => String::new(),
    };
    format!(
        "{}: {standing}.{reading} The difference, with a 95% Newcombe interval, is {}. Treated: {}. Control: {}.",
        effect.claim.sentence(),
        effect.difference.points(),
        side(&effect.treated),
        side(&effect.control),
    )
}

fn probe_rate(ProbeRate { probe, rate, others }: &ProbeRate<'_>) -> String {
    let beside: String =
        others.iter().map(|it| format!("; in the {} arm, {}", it.arm, it.rate)).collect();
    let is_same =
        |it: &Side<'_>| it.rate.of >= ENOUGH && it.rate.hits * rate.of == rate.hits * it.rate.of;
    let is_idle = rate.of >= ENOUGH && !others.is_empty() && others.iter().all(is_same);
    let advice = if is_idle {
        ". Its arms never differ, so it measures nothing: consider deleting it"
    } else {
        ""
    };
    format!("Of {probe}: {rate}{beside}{advice}")
}

fn unpaired(Unpaired { claim, transcript, differs }: &Unpaired<'_>) -> String {
    format!(
        "{}: not compared with {transcript}, which differs in {}.",
        claim.sentence(),
        differs.join(", ")
    )
}

fn side(Side { transcript, tier, arm, rate }: &Side<'_>) -> String {
    format!("{rate} in the {arm} arm of the {tier} tier, from {transcript}")
}

fn rerun(rerun: &Rerun<'_>) -> [String; 3] {
    let movement = match rerun.movement {
        Movement::Variance => "variance, as the intervals overlap",
        Movement::Drift => "drift, as the intervals do not overlap",
    };
    let changed =
        if rerun.changed.is_empty() { "nothing".into() } else { rerun.changed.join(", ") };
    [
        format!("The run before: {}", side(&rerun.earlier)),
        format!("Since then: {movement}. Changed in the identity: {changed}"),
        format!("Consistency with that run: {}", consistency(rerun.consistency)),
    ]
}

fn scent(name: &str, Scent { precision, abandonment }: Scent) -> [String; 2] {
    [format!("{name} precision: {precision}"), format!("{name} abandonment: {abandonment}")]
}

fn consistency(Consistency { opened, cited, answered }: Consistency) -> String {
    let parts = [(opened, "documents opened"), (cited, "citations"), (answered, "answer")];
    let word = |(Agreement { same, pairs }, what)| {
        (pairs > 0).then(|| format!("the same {what} in {same} of {pairs} pairs"))
    };
    let parts: Vec<_> = parts.into_iter().filter_map(word).collect();
    if parts.is_empty() { "unmeasured".to_owned() } else { parts.join(", ") }
}
