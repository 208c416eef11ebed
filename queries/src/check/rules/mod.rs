//! The rules, grouped into queries by what they read. Each query costs a memo for every page, so
//! there are few.

mod agents;
mod cited;
mod claims;
mod configuration;
mod dates;
mod edges;
mod ends;
mod facets;
mod history;
mod identifiers;
mod keys;
mod lifecycle;
mod links;
mod lock;
mod pair;
mod participation;
mod prose;
mod scent;
mod sections;
mod shelves;
mod succession;
mod surface;
mod suspect;
mod unread;
mod warrants;

use headwater_engine::page::{PAGE, fields, fields_or_empty, outline};
use headwater_engine::taxonomy::Taxonomy;
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Key, Source, Span, graph};

use super::{Finding, Rule};
pub(super) use links::{is_editable, judge as judge_links};
pub(super) use scent::{summary_findings, warm as warm_scent};

/// A typed page, as the rules that read only one page see it.
struct Document<'db> {
    db: &'db dyn Db,
    taxonomy: &'db Taxonomy,
    page: Source,
    kind: &'db str,
    fields: &'db Node,
}

impl<'db> Document<'db> {
    fn new(db: &'db dyn Db, page: Source) -> Option<Self> {
        let kind = outline(db, page).typed_kind()?;
        Some(Document {
            db,
            taxonomy: db.taxonomy(),
            page,
            kind,
            fields: fields_or_empty(db, page),
        })
    }

    fn path(&self) -> &'db str {
        self.page.path(self.db)
    }

    fn finding(
        &self,
        rule: Rule,
        span: Span,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Finding {
        Finding::new(rule, self.path(), span, message, remedy)
    }
}

/// What follows from a page's own bytes and the taxonomy alone, which the snapshot can keep.
#[salsa::tracked(returns(deref))]
pub(super) fn own_findings(db: &dyn Db, page: Source) -> Vec<Finding> {
    Key::bytes(db, page).and_path().and_taxonomy().get_or_compute(|| {
        let mut found = Vec::new();
        unread::check_page(db, page, &mut found);
        shelves::check_discriminator(db, page, &mut found);
        let Some(document) = Document::new(db, page) else { return found };
        edges::check_declarations(&document, &mut found);
        // The other keys of an ordinary page belong to its site, or to nobody.
        let is_ordinary = db.infers() && (document.kind == PAGE || !db.is_governed());
        if !is_ordinary {
            facets::check(&document, &mut found);
            keys::check(&document, &mut found);
            dates::check(&document, &mut found);
            sections::check(&document, &mut found);
            shelves::check_placement(&document, &mut found);
            identifiers::check(&document, &mut found);
            edges::check_cardinality(&document, &mut found);
            lifecycle::check_state(&document, &mut found);
            warrants::check(&document, &mut found);
            prose::check(&document, &mut found);
            surface::check(&document, &mut found);
            unread::check_coverage(&document, &mut found);
        }
        found
    })
}

/// What follows from the pages and files that a page names, or that name it.
#[salsa::tracked(returns(deref))]
pub(super) fn graph_findings(db: &dyn Db, page: Source) -> Vec<Finding> {
    let mut found = Vec::new();
    for half in graph::outgoing(db, page).filter(|it| !it.entry(db).is_implied) {
        edges::check_target(db, half, &mut found);
        if let Some(pair) = pair::Pair::new(db, half) {
            pair.check(&mut found);
        }
    }
    claims::check_missing(db, page, &mut found);
    found.extend(dates::check_freshness(db, page));
    found.extend(suspect::unreadable_readings(db, page));
    participation::check(db, page, &mut found);
    found.extend_from_slice(&links::judge(db, page).findings);
    scent::check_cues(db, page, &mut found);
    found
}

/// What follows from the bytes of governed files.
#[salsa::tracked(returns(deref))]
pub(super) fn revision_findings(db: &dyn Db) -> Vec<Finding> {
    graph::anchored(db).iter().filter_map(|&half| suspect::check(db, half)).collect()
}

/// What belongs to no single page.
#[salsa::tracked(returns(deref))]
pub(super) fn corpus_findings(db: &dyn Db) -> Vec<Finding> {
    let mut found = Vec::new();
    unread::check_corpus(db, &mut found);
    lock::check(db, &mut found);
    agents::check(db, &mut found);
    claims::check_stale(db, &mut found);
    lifecycle::check_set_twice(db, &mut found);
    configuration::check(db, &mut found);
    history::check(db, &mut found);
    cited::check(db, &mut found);
    links::check_sites(db, &mut found);
    if db.is_governed() {
        identifiers::check_shared(db, &mut found);
        succession::check(db, &mut found);
        found.extend_from_slice(summary_findings(db));
    }
    prose::check_outside_root(db, &mut found);
    found
}

/// Where a page writes a key of its front matter, or else its first line.
fn key_span(db: &dyn Db, page: Source, key: &str) -> Span {
    fields(db, page).and_then(|it| it.member(key)).map_or(Span::FIRST_LINE, member_span)
}

/// A key, with its value if that is on the same line.
fn member_span(member: &headwater_engine::yaml::Member) -> Span {
    let value = member.value.span;
    let end = if value.line == member.key_span.line { value.end } else { member.key_span.end };
    Span { end, ..member.key_span }
}

/// A page as a message names it: by its identifier, or else by its path.
fn label(db: &dyn Db, page: Source) -> &str {
    outline(db, page).id.as_deref().unwrap_or_else(|| page.path(db))
}
