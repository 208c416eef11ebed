//! Where git shows that the targets of dead links and edges went. No query may ask this.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::history::moves;
use headwater_engine::page::Link;
use headwater_engine::site::{self, Lack, Resolution, Target};
use headwater_engine::{Db, Logged, Source, Span};

use super::moved_edges::{DeadEdge, head, renamed_ids};
use super::rules::is_editable;
use super::{Finding, Fix, Report, Rule};
use crate::spelling::path_edit;

/// More paths than this would not fit on git's command line.
const MOST_PATHS: usize = 500;

/// Asks git once, and only if a link or an edge is dead.
#[derive(Default)]
pub struct Moves(OnceCell<BTreeMap<String, String>>);

impl Moves {
    /// The report with a fix for each link or edge whose target has moved.
    pub fn apply<'a>(&self, db: &dyn Db, report: &'a Report) -> Cow<'a, Report> {
        let findings = report.findings.iter().enumerate();
        let dead: Vec<_> = findings.filter_map(|(at, it)| Some((at, Dead::of(db, it)?))).collect();
        let findings = report.findings.iter().enumerate();
        let edges: Vec<_> =
            findings.filter_map(|(at, it)| Some((at, DeadEdge::of(db, it)?))).collect();
        let mut report = Cow::Borrowed(report);
        let Some(head) = (dead.len() + edges.len() > 0).then(|| head(db)).flatten() else {
            return report;
        };
        let moves = self.0.get_or_init(|| {
            let mut paths: BTreeSet<_> = dead.iter().flat_map(|it| it.1.paths()).collect();
            paths.extend(edges.iter().flat_map(|it| it.1.witnesses(db, &head)));
            moves(db, paths.into_iter().take(MOST_PATHS).collect()).logged().unwrap_or_default()
        });
        let ids = std::cell::LazyCell::new(|| renamed_ids(&head, db));
        for (at, edge) in edges {
            let finding = &mut report.to_mut().findings[at];
            match edge.is_to_document() {
                true => edge.follow_id(db, &ids, finding),
                false => edge.follow_path(db, moves, finding),
            };
        }
        for (at, dead) in dead {
            let paths = dead.paths();
            let Dead { file, link, mut target, .. } = dead;
            let Some((old, new)) = paths.iter().find_map(|it| moves.get_key_value(it)) else {
                continue;
            };
            let text = file.text(db).unwrap_or_default();
            target.path.clone_from(old);
            let after = |it: &str| if it == old { new } else { it }.to_owned();
            let Some(way) = site::respell(db, file.path(db), link, &target, after) else {
                continue;
            };
            let finding = &mut report.to_mut().findings[at];
            finding.remedy = format!("it has moved to `{new}`, so write `{way}`");
            finding.fix =
                path_edit(text, link, &way).filter(|_| is_editable(db, file)).map(|edit| {
                    let span = Span {
                        start: edit.range.start as u32,
                        end: edit.range.end as u32,
                        ..link.span
                    };
                    Fix::Replace { span, with: edit.replacement }
                });
        }
        report
    }
}

struct Dead<'db> {
    file: Source,
    link: &'db Link,
    target: Target,
    lack: Lack,
}

impl<'db> Dead<'db> {
    fn of(db: &'db dyn Db, finding: &Finding) -> Option<Dead<'db>> {
        let rules = [
            Rule::LinkUnresolved,
            Rule::LinkDead,
            Rule::IncludeUnresolved,
            Rule::NavigationUnresolved,
        ];
        if !rules.contains(&finding.rule) || finding.escape.is_some() || finding.is_fixable() {
            return None;
        }
        let file = Source::at(db, &finding.path);
        let links = site::links(db, file);
        let sorted = links.binary_search_by_key(&finding.span.start, |it| it.span.start).ok();
        let link =
            &links[sorted.or_else(|| links.iter().position(|it| it.span == finding.span))?];
        match site::resolve(db, file, link) {
            Resolution::Missing(target, lack @ (Lack::File | Lack::Address))
                if !target.path.starts_with("..") =>
            {
                Some(Dead { file, link, target, lack })
            }
            _ => None,
        }
    }

    /// The files that it may have meant.
    fn paths(&self) -> Vec<String> {
        let ends = ["", ".md", ".mdx", "/index.md", "/index.mdx", "/_index.md", "/README.md"];
        let count = if self.lack == Lack::Address { ends.len() } else { 2 };
        ends[..count].iter().map(|it| format!("{}{it}", self.target.path)).collect()
    }
}
