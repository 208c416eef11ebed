//! Adds the missing front-matter keys to each record on a shelf. Nothing else in a file changes.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::claims::{claim_path, claims, is_claimed};
use headwater_engine::corpus::{exclusion, page_at, pages};
use headwater_engine::naming::{self, slug};
use headwater_engine::page::{PAGE, classify, outline, states};
use headwater_engine::taxonomy::{Piece, Placement, Role, Shelf, Stage};
use headwater_engine::{Db, Fault, edit, glob, path};

use super::Adoption;
use super::record::Record;
use super::shelves::{STRAY, is_stray};
use super::survey::Survey;
use crate::author::may_write;

struct Shelved<'a> {
    record: &'a Record,
    shelf: &'a Shelf,
    kind: &'a str,
    id: String,
    /// A later run leaves a document alone once it has an identifier.
    is_new: bool,
}

pub(super) fn adopt(db: &dyn Db, survey: Survey, is_first_run: bool, writes: bool) -> Adoption {
    let mut adoption = Adoption::default();
    // What an earlier run excluded has been told already.
    let is_news = |path: &str| {
        is_first_run || exclusion(db.consumer(), path).is_none() && page_at(db, path).is_some()
    };
    let told = survey.left_out.iter().filter(|(path, _)| is_news(path));
    adoption.left_out = told
        .map(|(path, why)| (path.clone(), (*why).to_owned()))
        .chain(survey.unreadable)
        .collect();

    let mut shelved = Vec::new();
    for record in &survey.records {
        match place(db, record, is_first_run) {
            Ok(it) => shelved.push(it),
            Err(_) if db.infers() => {}
            Err(why) => adoption
                .left_out
                .extend(is_news(&record.path).then(|| (record.path.clone(), why.to_owned()))),
        }
    }
    mint_identifiers(db, &mut shelved);
    if !writes && is_first_run {
        adoption.adopted = shelved.iter().map(|it| it.record.path.clone()).collect();
    }

    let mut halves = halves(db, &shelved);
    // An ordinary page has nothing to gain from front matter.
    let needs_it = |it: &Shelved<'_>| writes && !(db.infers() && it.kind == PAGE);
    for (index, it) in shelved.iter().enumerate().filter(|(_, it)| needs_it(it)) {
        let (path, old) = (&it.record.path, it.record.file.text(db).unwrap_or_default());
        match with_front_matter(db, it, old, halves.remove(&index).unwrap_or_default()) {
            Ok(new) => adoption.plan.change(path, Some(old.to_owned()), Some(new)),
            Err(fault) => {
                adoption.left_out.push((path.clone(), fault.message));
                continue;
            }
        }
        if it.is_new {
            adoption.adopted.push(path.clone());
            claim(db, it, &mut adoption);
        }
    }
    let is_live = |it: &&Shelved<'_>| {
        it.record.stated.state.as_deref().is_none_or(|it| states::stage(it) == Stage::Live)
    };
    adoption.example = shelved
        .iter()
        .filter(is_live)
        .find_map(|it| Some((it.id.clone(), it.record.stated.title.clone()?)));
    adoption.left_out.sort();
    adoption
}

fn place<'a>(
    db: &'a dyn Db,
    record: &'a Record,
    is_first_run: bool,
) -> Result<Shelved<'a>, &'static str> {
    let taxonomy = db.taxonomy();
    let (Some(_), Placement::Shelf(_, shelf)) =
        (page_at(db, &record.path), taxonomy.placement(&record.path))
    else {
        return Err("on no shelf");
    };
    let kind = classify(taxonomy, &record.path, &record.fields)
        .map_err(|_| "its shelf is mixed, and it names no kind")?;
    if is_stray(shelf.layout.as_deref(), record) {
        return Err(STRAY);
    }
    let id = record.fields.get("id");
    let is_new = is_first_run
        || id.is_none() && (taxonomy.is_endpoint(kind) || taxonomy.scheme_of(kind).is_some());
    Ok(Shelved {
        record,
        shelf,
        kind,
        id: id.and(outline(db, record.file).id.as_deref()).unwrap_or_default().to_owned(),
        is_new,
    })
}

/// A numbered file keeps its number, even if another has it too: that is an error for people to see.
fn mint_identifiers(db: &dyn Db, shelved: &mut [Shelved<'_>]) {
    let written = pages(db).iter().map(|&it| outline(db, it)).filter(|it| !it.is_id_implied);
    let held = written.filter_map(|it| it.id.clone().map(String::from));
    let mut taken: BTreeSet<_> = held.chain(claims(db).iter().map(|it| it.id.clone())).collect();
    let mut highest =
        shelved.iter().filter_map(|it| it.record.naming.number()).max().unwrap_or_default();
    for it in shelved.iter_mut().filter(|it| it.is_new && it.record.fields.get("id").is_none()) {
        let pattern = db.taxonomy().scheme_of(it.kind).and_then(|(_, it)| it.id_pattern().ok());
        let pieces = pattern.map_or(vec![Piece::Slug], |it| it.pieces);
        let within =
            it.record.path.strip_prefix(glob::literal_prefix(&it.shelf.path)).unwrap_or_default();
        let name = slug(within.rsplit_once('.').map_or(within, |(name, _)| name));
        let own_number = it
            .record
            .naming
            .number()
            .filter(|_| pieces.iter().any(|it| matches!(it, Piece::Sequence(_))));
        for attempt in 1.. {
            it.id = (pieces.iter())
                .map(|piece| match piece {
                    Piece::Literal(text) => text.clone(),
                    Piece::Sequence(width) => {
                        highest += u64::from(own_number.is_none());
                        format!("{:0width$}", own_number.unwrap_or(highest))
                    }
                    Piece::Slug if attempt == 1 && !name.is_empty() => name.clone(),
                    Piece::Slug => format!("{name}-{attempt}"),
                })
                .collect();
            let can_vary =
                own_number.is_none() && pieces.iter().any(|it| !matches!(it, Piece::Literal(_)));
            if taken.insert(it.id.clone()) || !can_vary {
                break;
            }
        }
    }
}

/// For each record, the halves that it and others state: a key and an identifier.
fn halves<'a>(
    db: &'a dyn Db,
    shelved: &'a [Shelved<'_>],
) -> BTreeMap<usize, BTreeSet<(&'a str, &'a str)>> {
    let by_path: BTreeMap<_, _> = shelved.iter().map(|it| &*it.record.path).zip(0..).collect();
    let number =
        |it: &'a Shelved<'_>| (naming::place(&it.record.path).0, it.record.naming.number());
    let by_number: BTreeMap<_, _> = shelved.iter().map(number).zip(0..).collect();
    let mut halves = BTreeMap::<usize, BTreeSet<_>>::new();
    for (index, it) in shelved.iter().enumerate().filter(|(_, it)| it.is_new) {
        for (key, written) in &it.record.stated.edges {
            let linked = written.split('#').next().unwrap_or_default().replace("%20", " ");
            let linked = path::resolve(&it.record.path, &linked).unwrap_or_default();
            let numbered = || by_number.get(&(number(it).0, Some(written.parse().ok()?)));
            let other =
                by_path.get(&*linked).or_else(numbered).copied().filter(|&other| other != index);
            let Some((other, (name, relation, _))) =
                other.zip(db.taxonomy().relation_written_as(key))
            else {
                continue;
            };
            // A new record may claim to supersede one that says it is in force.
            let is_retired = |it: &str| states::stage(it) == Stage::Terminal;
            if key == "supersedes"
                && !shelved[other].record.stated.state.as_deref().is_some_and(is_retired)
            {
                continue;
            }
            halves.entry(index).or_default().insert((&**key, &*shelved[other].id));
            let back = if name == key { relation.inverse.as_deref() } else { Some(name) };
            halves.entry(other).or_default().extend(back.map(|back| (back, &*it.id)));
        }
    }
    halves
}

fn with_front_matter(
    db: &dyn Db,
    it: &Shelved<'_>,
    old: &str,
    halves: BTreeSet<(&str, &str)>,
) -> Result<String, Fault> {
    let (taxonomy, record) = (db.taxonomy(), it.record);
    let values = taxonomy
        .key_of(Role::State)
        .map(|key| taxonomy.permitted_values(it.kind, key))
        .unwrap_or_default();
    let state = values.into_iter().find(|value| Some(slug(value)) == record.stated.state);
    let facets = [
        (Role::Name, record.stated.title.clone()),
        (Role::Scent, record.stated.summary.clone()),
        (Role::State, state.map(str::to_owned)),
        (Role::Created, record.stated.created.clone()),
    ];
    let facets = facets.into_iter().filter_map(|(role, value)| taxonomy.key_of(role).zip(value));
    let wanted = [("id", it.id.clone())].into_iter().chain(facets);
    let is_free = |key: &str| record.fields.get(key).is_none() && may_write(db, &record.path, key);
    let missing =
        wanted.filter(|(key, _)| it.is_new && is_free(key) && !taxonomy.forbids(it.kind, key));

    let mut text = old.to_owned();
    for (key, value) in missing {
        text = edit::set_key(&text, key, &value)?.apply(&text);
    }
    // Under `relations`, a record that is new here may keep something of its own.
    let is_ours = !it.is_new || is_free("relations");
    let is_written = |&(key, target): &(&str, &str)| {
        let mut entries = outline(db, record.file).entries.iter();
        entries.any(|it| !it.is_implied && it.key(taxonomy) == key && it.targets == [target])
    };
    for (key, target) in halves.into_iter().filter(|it| is_ours && !is_written(it)) {
        text = edit::add_entry(&text, key, target)?.apply(&text);
    }
    Ok(text)
}

fn claim(db: &dyn Db, it: &Shelved<'_>, adoption: &mut Adoption) {
    if db.taxonomy().needs_claim(it.kind)
        && let Some((scheme, _)) = db.taxonomy().scheme_of(it.kind)
        && !is_claimed(db, scheme, &it.id)
        && let Some(claim) = claim_path(scheme, &it.id)
    {
        adoption.plan.change(&claim, None, Some(format!("{}\n", it.record.path)));
    }
}
