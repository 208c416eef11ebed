//! `new`: a document with its identifier, claim, facets, sections and edges.

mod edges;
mod facets;
mod place;
mod slug;
mod template;
mod text;
mod trial;

pub(super) use facets::parse_value;
pub use text::UNWRITTEN;

use headwater_engine::claims::{claim_path, is_claimed};
use headwater_engine::graph::holders;
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{Piece, Role, Taxonomy};
use headwater_engine::worktrees::Turn;
use headwater_engine::{Change, Database, Db, Fault, suggest};

use super::number::next_number;
use crate::capture::{self, Reading, Share, Surface};
use crate::check::Finding;
use place::Place;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    pub kind: String,
    pub title: String,
    pub summary: Option<String>,
    /// Names and values.
    pub facets: Vec<(String, String)>,
    /// Relations, or their inverses, and targets.
    pub relates: Vec<(String, String)>,
    pub directory: Option<String>,
}

/// Reads a facet or a relation that is written as `name=value`.
pub fn parse_pair(text: &str) -> Result<(String, String), String> {
    let pair = text.split_once('=').filter(|(k, v)| !k.trim().is_empty() && !v.trim().is_empty());
    let (name, value) = pair.ok_or("write a name, `=` and a value")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Proposal {
    pub plan: Plan,
    /// What the store records, which includes the path and the identifier.
    pub reading: Reading,
    /// The facets that hold a placeholder.
    pub unwritten: Vec<String>,
    /// The key of the summary, if the document may have one and has none.
    pub lacks_summary: Option<String>,
    /// The path of the template that it was made from.
    pub template: Option<String>,
    /// Whether some generated file lists documents.
    pub is_listed: bool,
    /// What `check` newly says about the files.
    pub findings: Vec<Finding>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Created {
    pub proposal: Proposal,
    /// Why the store lacks the reading. The document is written all the same.
    pub unrecorded: Option<Fault>,
}

/// The whole verb: it waits its turn, writes the files, and records the reading.
pub fn create(db: &mut Database, request: &Request, surface: Surface) -> Result<Created, Fault> {
    let root = (db as &dyn Db).root().to_owned();
    let _turn = Turn::wait(&root)?;
    // Whoever had the turn before may have written.
    db.apply([Change::Path(String::new())])?;
    let proposal = propose(db, request, surface)?;
    proposal.plan.commit(&root)?;
    let unrecorded = capture::record(db, &proposal.reading).err();
    db.apply(proposal.plan.files().map(|(path, _)| Change::Path(path.to_owned())))?;
    Ok(Created { proposal, unrecorded })
}

/// Works out the files and tries them against `check`. It writes nothing, and reserves no number.
pub fn propose(db: &mut Database, request: &Request, surface: Surface) -> Result<Proposal, Fault> {
    let mut proposal = db.answer(|db| draft(db, request, surface))?;
    proposal.findings = trial::run(db, &proposal)?;
    Ok(proposal)
}

fn draft(db: &dyn Db, request: &Request, surface: Surface) -> Result<Proposal, Fault> {
    let (taxonomy, kind) = (db.taxonomy(), request.kind.as_str());
    ensure_concrete(taxonomy, kind)?;
    let slug = slug::slug(&request.title);
    if slug.is_empty() {
        let message = "the title has no letter or digit to make a name from";
        return Err(Fault::new(message, "give a title in words"));
    }
    let place = Place::choose(taxonomy, kind, request.directory.as_deref())?;
    let number = std::cell::LazyCell::new(|| next_number(db, kind));
    // A failure is kept for below, since only a name that has a number asks for one.
    let failure = std::cell::OnceCell::new();
    let number = || number.clone().map_err(|it| failure.set(it)).unwrap_or_default();
    let id = mint(db, kind, &slug, number)?;
    let fields = facets::fill(db, request, &place)?;
    let path = place.path(db, |name| match name {
        "slug" => Some(slug.clone()),
        "seq" => Some(number().to_string()),
        _ => fields.iter().find(|it| it.name == name)?.in_file_name(),
    })?;
    failure.into_inner().map_or(Ok(()), Err)?;

    let mut plan = Plan::default();
    let template = template::find(db, kind, &place);
    let sections = if template.is_some() {
        taxonomy.required_sections(kind)
    } else {
        taxonomy.usual_sections(kind)
    };
    let mut page = text::front_matter(db, &path, id.as_deref(), &fields);
    page += &match template {
        Some(it) => template::fill(db, it, &path, id.as_deref(), &fields, &request.title),
        None => text::opening(db, &path, &fields, &request.title),
    };
    page += &text::sections(&page, &sections);
    let is_answered = fields.iter().any(|it| it.name == "expectation" && it.value == "answered");
    if kind == "probe" && is_answered && !sections.contains(&"Key") {
        page += text::ANSWER_KEY;
    }
    plan.change(&path, None, Some(page));
    if let Some((id, (scheme, _))) = id.as_deref().zip(taxonomy.scheme_of(kind))
        && taxonomy.needs_claim(kind)
        && let Some(claim) = claim_path(scheme, id)
    {
        plan.change(&claim, None, Some(format!("{path}\n")));
    }
    let state = fields.iter().find(|it| Some(it.name) == taxonomy.key_of(Role::State));
    let writer =
        edges::Writer { path: &path, id: id.as_deref(), state: state.map(|it| &*it.value) };
    let edge_halves = edges::declare(db, request, &writer, &mut plan)?;

    let count = |origin| fields.iter().filter(move |it| it.origin == origin);
    let reading = Reading {
        lock: db.lock().digest.to_string(),
        date: db.today().to_string(),
        surface: Some(surface.name().to_owned()),
        kind: kind.to_owned(),
        document: path,
        fields: Share::of(count(facets::Origin::Engine).count(), fields.len()),
        sections: Share::of(sections.len(), sections.len()),
        identifier: Share::of(id.iter().len(), id.iter().len()),
        edge_halves,
        id,
    };
    let unwritten = count(facets::Origin::Placeholder).map(|it| it.name.to_owned()).collect();
    let is_lacking =
        |key: &&str| !taxonomy.forbids(kind, key) && fields.iter().all(|it| it.name != *key);
    let lacks_summary = taxonomy.key_of(Role::Scent).filter(is_lacking).map(str::to_owned);
    Ok(Proposal {
        plan,
        reading,
        unwritten,
        lacks_summary,
        template: template.map(|it| it.path(db).to_owned()),
        is_listed: crate::generate::is_in_use(db),
        findings: Vec::new(),
    })
}

fn ensure_concrete(taxonomy: &Taxonomy, kind: &str) -> Result<(), Fault> {
    let problem = match taxonomy.kinds.get(kind) {
        None => "is no kind of this taxonomy",
        Some(it) if it.is_abstract => "is abstract, so no document has it as its kind",
        Some(_) => return Ok(()),
    };
    let concrete = taxonomy.kinds.iter().filter(|(_, it)| !it.is_abstract);
    let remedy = suggest::one_of(kind, concrete.map(|(name, _)| name.as_str()));
    Err(Fault::new(format!("`{kind}` {problem}"), remedy))
}

fn mint(
    db: &dyn Db,
    kind: &str,
    slug: &str,
    number: impl Fn() -> u64,
) -> Result<Option<String>, Fault> {
    let Some((name, scheme)) = db.taxonomy().scheme_of(kind) else {
        if db.taxonomy().is_endpoint(kind) {
            // An edge needs an identifier, and with no scheme any will do.
            let id = format!("{}-{slug}", kind.to_uppercase());
            return ensure_free(db, None, id).map(Some);
        }
        return Ok(None);
    };
    let invalid = |why: String, remedy| Fault::new(format!("the scheme `{name}`: {why}"), remedy);
    let pattern = scheme.id_pattern().map_err(|why| invalid(why, "correct its `pattern`"))?;
    let is_numbered = pattern.pieces.iter().any(|it| matches!(it, Piece::Sequence(_)));
    let number = if is_numbered { number() } else { 0 };
    let id = pattern.fill(number, slug).ok_or_else(|| {
        invalid(format!("the next number, {number}, does not fit `{pattern}`"), "widen its `{seq}`")
    })?;
    ensure_free(db, Some(name), id).map(Some)
}

fn ensure_free(db: &dyn Db, scheme: Option<&str>, id: String) -> Result<String, Fault> {
    let message = match holders(db, &id).first() {
        Some(holder) => format!("`{id}` is already the identifier of {}", holder.path(db)),
        None if scheme.is_some_and(|it| is_claimed(db, it, &id)) => {
            format!("`{id}` is already claimed")
        }
        None => return Ok(id),
    };
    Err(Fault::new(message, "choose a title that starts with other words"))
}
