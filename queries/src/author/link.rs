//! `link`: one edge, with its other half and its stamp.

use headwater_engine::files::{EntryKind, entry_kind};
use headwater_engine::graph::{Target, node};
use headwater_engine::page::{
    FrontMatter, SYMBOL, VERIFIED_REVISION, declared_entries, is_excluded, outline,
};
use headwater_engine::plan::Plan;
use headwater_engine::readings::{Recording, Scope, Standing, standing};
use headwater_engine::revision::reach_of_all;
use headwater_engine::symbol::Symbol;
use headwater_engine::taxonomy::{End, Family, Stage};
use headwater_engine::{Database, Db, Fault, edit, suggest};

use super::revise::{Document, try_out};
use super::supersede::ensure_no_cycle;
use crate::governance::{relations_onto, to_record};
use crate::rehearsal::rehearse;
use crate::target::{Located, from_root, locate};

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Link {
    pub plan: Plan,
    pub document: String,
    /// An identifier, a path or a glob.
    pub target: String,
    /// The key under which the target names the document in turn.
    pub other_half: Option<String>,
    /// The revision, if the plan records one.
    pub stamp: Option<String>,
    /// Why there is no stamp, and what `check` will newly warn of.
    pub warnings: Vec<String>,
}

/// Plans an entry for each target under `key`, which is a relation's name or its inverse. A target
/// that starts with `!` is left out of the edges that reach it.
pub fn link(
    db: &mut Database,
    document: &str,
    key: &str,
    targets: &[String],
    cue: Option<&str>,
) -> Result<(Plan, Vec<Link>), Fault> {
    let (mut plan, mut links) = (Plan::default(), Vec::new());
    rehearse(db, |db| {
        for target in targets.iter().map(|it| it.trim()) {
            let link = db.answer(|db| match target.strip_prefix('!') {
                Some(glob) => exclude(db, document, key, glob),
                None => propose(db, document, key, target, cue),
            })?;
            db.stage_step(&link.plan, &mut plan)?;
            links.push(link);
        }
        Ok(())
    })?;
    let warnings = try_out(db, &plan)?;
    if let Some(last) = links.last_mut() {
        last.warnings.extend(warnings);
    }
    Ok((plan, links))
}

fn exclude(db: &dyn Db, document: &str, key: &str, written: &str) -> Result<Link, Fault> {
    let (document, glob) = (Document::named(db, document)?, [from_root(db, written)?]);
    let mut link = Link {
        document: document.id.to_owned(),
        target: format!("!{}", glob[0]),
        ..Link::default()
    };
    let reaches =
        |it: &Scope<'_>| reach_of_all(db, it.patterns).iter().any(|it| is_excluded(&glob, it));
    let halves =
        document.halves(key).filter_map(|it| Some((it, Scope::of(db, it).filter(reaches)?)));
    let (halves, mut recording) = (Vec::from_iter(halves), Recording::new(db, document.page));
    if halves.is_empty() {
        let message = format!("no edge of `{}` under `{key}` reaches `{written}`", document.id);
        return Err(Fault::new(message, "link the folder first, and then leave files out"));
    }
    for (half, scope) in halves.into_iter().filter(|it| !it.1.excluded.contains(&glob[0])) {
        document.set_excluded(&mut link.plan, half, &[scope.excluded, &glob].concat())?;
        // A stamp alone would go on covering them.
        if *standing(db, half) == Standing::Verified {
            recording.add(scope);
        }
    }
    if !recording.is_empty() {
        recording.write(&mut link.plan);
    }
    Ok(link)
}

fn propose(
    db: &dyn Db,
    document: &str,
    key: &str,
    target: &str,
    cue: Option<&str>,
) -> Result<Link, Fault> {
    let (taxonomy, document) = (db.taxonomy(), Document::named(db, document)?);
    let (name, relation, end) = taxonomy.relation_written_as(key).ok_or_else(|| {
        Fault::new(
            format!("`{key}` is no relation"),
            suggest::one_of(key, taxonomy.relation_keys()),
        )
    })?;
    document.ensure_admitted(name, end)?;

    let far_kinds = relation.kinds_at(end.other());
    let anchors: Vec<_> = far_kinds.iter().filter_map(|it| taxonomy.anchors.get(it)).collect();
    let mut link = Link { document: document.id.to_owned(), ..Link::default() };
    let entry = match Document::named(db, target) {
        Ok(other) if anchors.len() < far_kinds.len() || node(db, target).is_some() => {
            to_document(db, &mut link, document, (key, name, end), other)?
        }
        Err(_) if anchors.is_empty() && matches!(locate(db, target), Ok(Located::Code(_))) => {
            let message = format!("`{key}` ends at a document, and `{target}` is none");
            let onto_code = relations_onto(db, |it| taxonomy.anchors.contains_key(it));
            let remedy = match &onto_code[..] {
                [] => "name a document".to_owned(),
                names => format!("for code, use {}", suggest::alternatives(names)),
            };
            return Err(Fault::new(message, remedy));
        }
        Err(fault) if anchors.is_empty() => return Err(fault),
        _ => {
            let takes_stamp = anchors.iter().any(|it| it.resolver == "source-tree")
                && (relation.governing_end() == Some(end)
                    || relation.attributes.contains_key(VERIFIED_REVISION));
            to_files(db, &mut link, document, key, target, takes_stamp)?
        }
    };
    if let Some(cue) = cue {
        if cue.trim().is_empty() {
            return Err(Fault::new(
                "the cue is blank",
                "say when to follow the edge, or give none",
            ));
        }
        document.set_attributes(&mut link.plan, "cue", &[(entry, cue)])?;
    }
    Ok(link)
}

/// Gives the index of the entry.
fn to_document(
    db: &dyn Db,
    link: &mut Link,
    document: Document<'_>,
    (key, name, end): (&str, &str, End),
    other: Document<'_>,
) -> Result<usize, Fault> {
    let (taxonomy, relation) = (db.taxonomy(), &db.taxonomy().relations[name]);
    other.ensure_admitted(name, end.other())?;
    if other.page == document.page {
        let message = format!("`{}` is at both ends of this edge", other.id);
        return Err(Fault::new(message, "name two documents"));
    }
    if relation.family == Family::Succession {
        let (old, new) = if end == End::From { (other, document) } else { (document, other) };
        ensure_no_cycle(db, name, old, new)?;
    }
    link.target = other.id.to_owned();
    let entry = match document.half_to(key, other) {
        Some(half) => half.index,
        None => add(db, link, document, key)?,
    };

    // `check` asks no other half of a draft, and warns of a live document that names one.
    let stage = |it: Document<'_>| outline(db, it.page).stage(taxonomy);
    let waits = (stage(document), stage(other)) == (Some(Stage::Initial), Some(Stage::Live));
    let other_key = if end == End::From { relation.inverse.as_deref() } else { Some(name) };
    if let Some(other_key) = other_key.filter(|_| relation.needs_both_halves() && !waits) {
        other.name(&mut link.plan, other_key, document)?;
        link.other_half = Some(other_key.to_owned());
    }
    Ok(entry)
}

/// Gives the index of the entry. One that exists keeps its stamp, which only `verify` may move.
fn to_files(
    db: &dyn Db,
    link: &mut Link,
    document: Document<'_>,
    key: &str,
    target: &str,
    takes_stamp: bool,
) -> Result<usize, Fault> {
    let (file, name) = Symbol::split(target);
    let pattern = pattern_for(db, file)?;
    let symbols = Vec::from_iter(name.map(|it| Symbol::new(&pattern, it)));
    let mut listing = document
        .halves(key)
        .filter(|it| matches!(it.target(db), Target::Anchor(it) if it.patterns.contains(&pattern)))
        .peekable();
    let first = listing.peek().copied();
    link.target = pattern.clone();
    if let Some(half) = listing.find(|it| {
        it.entry(db).symbols.is_empty()
            || symbols.iter().all(|new| it.entry(db).symbols.contains(new))
    }) {
        return Ok(half.index);
    }
    // The reference engine would take a symbol behind a path for a missing file.
    let entry = match (name, first) {
        (Some(name), _) if db.infers() => {
            link.target = format!("{pattern}#{name}");
            add(db, link, document, key)?
        }
        (Some(name), Some(half)) => {
            let names = half.entry(db).symbols.iter().map(|it| it.name.as_str()).chain([name]);
            document.set_attributes(
                &mut link.plan,
                SYMBOL,
                &[(half.index, &Vec::from_iter(names).join(" "))],
            )?;
            return Ok(half.index);
        }
        _ => {
            let entry = add(db, link, document, key)?;
            document.set_attributes(
                &mut link.plan,
                SYMBOL,
                &Vec::from_iter(name.map(|it| (entry, it))),
            )?;
            entry
        }
    };
    let patterns = [pattern];
    match takes_stamp.then(|| to_record(db, document.page, &patterns, &symbols)) {
        Some(Ok(current)) => {
            let mut recording = Recording::new(db, document.page);
            recording.add(Scope { patterns: &patterns, symbols: &symbols, excluded: &[] });
            if !recording.is_empty() {
                recording.write(&mut link.plan);
            }
            let stamp = link.stamp.insert(current.stamp().to_string());
            document.set_attributes(&mut link.plan, VERIFIED_REVISION, &[(entry, stamp)])?;
        }
        Some(Err(why)) => {
            let path = document.page.path(db);
            link.warnings.push(format!("{path}: `{}` has no stamp: {why}", link.target));
        }
        None => {}
    }
    Ok(entry)
}

/// A path or a glob from the root. A folder stands for all that is in it.
pub(super) fn pattern_for(db: &dyn Db, written: &str) -> Result<String, Fault> {
    let path = from_root(db, written)?;
    Ok(if entry_kind(db, &path).is_some_and(EntryKind::is_folder) { path + "/**" } else { path })
}

/// Plans the first edit, which is the bare entry, and gives its index.
fn add(db: &dyn Db, link: &mut Link, document: Document<'_>, key: &str) -> Result<usize, Fault> {
    document.edit(&mut link.plan, |text| edit::add_entry(text, key, &link.target))?;
    let text =
        link.plan.file(document.page.path(db)).and_then(|it| it.new.as_deref()).unwrap_or_default();
    let (taxonomy, front_matter) = (db.taxonomy(), FrontMatter::parse(text));
    let declared = front_matter.fields().map(|it| declared_entries(taxonomy, it).entries);
    let mut entries = declared.iter().flatten();
    let index = entries.position(|(it, _)| {
        it.key(taxonomy) == key && it.written_target() == link.target.replace("::", ".")
    });
    index.ok_or_else(|| {
        let message = format!("`{}` is under `{key}` already, and binds to nothing", link.target);
        Fault::new(message, "fix what `headwater check` reports of it")
    })
}
