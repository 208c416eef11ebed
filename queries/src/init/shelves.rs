//! Groups documents into shelves, each with a kind and a way of naming.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::foreign::MANUALS;
use headwater_engine::naming::{self, Naming, slug};
use headwater_engine::page::PAGE;
use headwater_engine::taxonomy::{Placement, Taxonomy};
use headwater_engine::{Db, Fault, Source, glob, path, suggest};

use super::record::Record;

/// The starter's kinds, each with the words that folders of that kind are named by.
const KINDS: [(&str, &str); 5] = [
    ("decision", "adr adrs madr decision decisions"),
    (
        "specification",
        "rfc rfcs rfd spec specs specification specifications design designs proposal proposals",
    ),
    ("standard", "standard standards convention conventions guidelines policy policies"),
    ("runbook", "runbook runbooks playbook playbooks ops operations oncall"),
    ("guide", "guide guides tutorial tutorials howto howtos"),
];

pub(super) struct Shelf {
    pub(super) folder: String,
    pub(super) pattern: String,
    /// The starter's kind that it is like.
    pub(super) family: &'static str,
    /// The name of the shelf, its kind and its scheme.
    pub(super) name: String,
    pub(super) layout: Option<String>,
    /// The namespace and, if they are numbered, the digits of its identifiers. `None` if those that
    /// its documents already have follow no pattern.
    pub(super) scheme: Option<(String, Option<usize>)>,
}

/// The family of each folder for which somebody has named one.
pub(super) type Kinds = BTreeMap<String, &'static str>;

/// From the flag, and from the file in which adr-tools keeps its folder.
pub(super) fn told_kinds(db: &dyn Db, told: &[(String, String)]) -> Result<Kinds, Fault> {
    let adr_dir = Source::at(db, ".adr-dir").text(db).ok().and_then(|it| path::normalize(it).ok());
    let mut kinds = Kinds::from_iter(adr_dir.map(|it| (it, "decision")));
    for (folder, kind) in told {
        let families = KINDS.iter().map(|it| it.0).chain([PAGE]);
        let unknown = || {
            Fault::new(
                format!("`{kind}` is no kind of the starter"),
                suggest::one_of(kind, families.clone()),
            )
        };
        kinds.insert(folder.clone(), families.clone().find(|it| it == kind).ok_or_else(unknown)?);
    }
    Ok(kinds)
}

pub(super) const STRAY: &str = "not named like the records beside it, and it states no status";

pub(super) fn is_stray(layout: Option<&str>, record: &Record) -> bool {
    layout.is_some()
        && record.naming == Naming::Free
        && record.stated.state.is_none()
        && record.fields.get("id").is_none()
}

/// The shelves for some records. With `may_replace`, the first of each family takes the place of
/// the starter's. Any other gets a kind of its own, since identifiers are numbered by kind.
pub(super) fn find(
    records: &[&Record],
    taxonomy: &Taxonomy,
    kinds: &Kinds,
    may_replace: bool,
) -> Vec<Shelf> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for &record in records {
        folders.entry(naming::place(&record.path).0).or_default().push(record);
    }
    let shelves = folders
        .into_iter()
        .filter_map(|(folder, records)| Some((shelf(folder, &records, kinds)?, records)));
    let mut shelves: Vec<_> = shelves.collect();
    shelves.sort_by(|a, b| a.0.folder.cmp(&b.0.folder));
    let mut found: Vec<(Shelf, Vec<&Record>)> = Vec::new();
    for (shelf, records) in shelves {
        let is_part_of = |outer: &Shelf| {
            shelf.layout.is_none()
                && outer.family == shelf.family
                && outer.pattern.ends_with("**")
                && (shelf.folder == outer.folder || path::is_under(&shelf.folder, &outer.folder))
        };
        match found.iter_mut().find(|(outer, _)| is_part_of(outer)) {
            Some((_, members)) => members.extend(records),
            None => found.push((shelf, records)),
        }
    }
    found.sort_by_key(|(_, records)| std::cmp::Reverse(records.len()));

    let mut names: BTreeSet<_> = taxonomy.kinds.keys().filter(|_| !may_replace).cloned().collect();
    let mut namespaces: BTreeSet<_> =
        taxonomy.identifier_schemes.values().map(|it| it.namespace.clone()).collect();
    let name_it = |(mut shelf, records): (Shelf, Vec<&Record>)| {
        let qualifier = qualifier(&shelf.folder);
        shelf.name = first_free(
            &mut names,
            shelf.family.to_owned(),
            &format!("{qualifier}_{}", shelf.family),
        );
        let usual = taxonomy.identifier_schemes.get(shelf.family).map_or("DOC", |it| &it.namespace);
        if shelf.name == shelf.family {
            namespaces.remove(usual);
        }
        shelf.scheme = scheme(&shelf, &records, usual).and_then(|(wanted, digits, is_in_use)| {
            let namespace = first_free(
                &mut namespaces,
                wanted.clone(),
                &format!("{}_{wanted}", qualifier.to_uppercase()),
            );
            (namespace == wanted || !is_in_use).then_some((namespace, digits))
        });
        if shelf.scheme.as_ref().is_none_or(|(_, digits)| digits.is_none()) {
            shelf.layout = shelf.layout.filter(|it| !it.contains("{seq"));
        }
        shelf
    };
    found.into_iter().map(name_it).collect()
}

fn shelf(folder: &str, records: &[&Record], kinds: &Kinds) -> Option<Shelf> {
    let most = |holds: &dyn Fn(&Record) -> bool| {
        2 * records.iter().filter(|it| holds(it)).count() > records.len()
    };
    let model = series_model(records);
    let by_name = folder.rsplit('/').flat_map(|it| it.split(['-', '_', ' '])).find_map(|word| {
        KINDS
            .iter()
            .find(|(_, words)| words.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
            .map(|it| it.0)
    });
    let told = kinds.iter().rfind(|(it, _)| *it == folder || path::is_under(folder, it));
    let is_manual = |it: &&str| MANUALS.contains(&&*path::file_name(it).to_lowercase());
    let (folder, family) = match (told, by_name) {
        (Some((_, &PAGE)), _) => return None,
        (Some((folder, family)), _) => (&**folder, *family),
        // What the records say counts for more than what their folder is called.
        _ if most(&|it| {
            it.stated.has_decision_heading && (model.is_some() || it.stated.state.is_some())
        }) =>
        {
            (folder, "decision")
        }
        (_, Some(family)) => (folder, family),
        _ if model.is_some() && most(&|it| it.stated.state.is_some()) => (folder, "specification"),
        // The chapters of a manual are one shelf.
        _ => (path::ancestors(folder).find(is_manual)?, "guide"),
    };
    // The numbers of a guide's chapters give an order, and identify nothing.
    let model = model.filter(|_| matches!(family, "decision" | "specification"));
    let own_folder = model.filter(|it| path::parent(&it.path) != folder);
    let pattern = match own_folder {
        Some(record) => format!("*/{}", path::file_name(&record.path)),
        None if folder.is_empty() => "*.md".to_owned(),
        None => "**".to_owned(),
    };
    let layout = model.and_then(|it| it.naming.layout());
    Some(Shelf {
        folder: folder.to_owned(),
        pattern: path::join(folder, &pattern),
        family,
        name: String::new(),
        layout,
        scheme: None,
    })
}

/// The earliest record of the series that at least half of them are in. It shows any padding.
fn series_model<'a>(records: &[&'a Record]) -> Option<&'a Record> {
    let mut series = BTreeMap::<_, Vec<_>>::new();
    for &record in records {
        series.entry(record.naming.series()).or_default().push(record);
    }
    series.remove(&None);
    let largest =
        series.into_values().max_by_key(Vec::len).filter(|it| 2 * it.len() >= records.len())?;
    largest.into_iter().min_by_key(|it| it.naming.number())
}

/// The namespace, the digits, and whether documents already use them.
fn scheme(
    shelf: &Shelf,
    records: &[&Record],
    usual: &str,
) -> Option<(String, Option<usize>, bool)> {
    let ids = records.iter().filter_map(|it| {
        let id = it.fields.get("id")?.scalar()?;
        (!it.is_id_taken || id.starts_with(char::is_uppercase)).then_some(id)
    });
    let mut ids = ids.map(|id| {
        let (namespace, rest) = id
            .split_once('-')
            .filter(|(it, _)| !it.is_empty() && !it.contains(char::is_lowercase))?;
        Some((namespace, rest.chars().all(|c| c.is_ascii_digit()).then_some(rest.len())))
    });
    if let Some(first) = ids.next() {
        return first
            .filter(|_| ids.all(|it| it == first))
            .map(|(namespace, digits)| (namespace.to_owned(), digits, true));
    }
    if !shelf.layout.as_ref().is_some_and(|it| it.contains("{seq")) {
        return Some((usual.to_owned(), None, false));
    }
    let prefix =
        series_model(records).and_then(|it| it.naming.series()).filter(|it| !it.is_empty());
    let highest = records.iter().filter_map(|it| it.naming.number()).max().unwrap_or_default();
    Some((prefix.unwrap_or(usual.to_owned()), Some(highest.to_string().len().max(4)), false))
}

/// The nearest folder name that says more than the kind does.
fn qualifier(folder: &str) -> String {
    let is_telling = |name: &String| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.is_ascii()
            && !MANUALS.contains(&&**name)
            && !KINDS.iter().any(|(_, words)| words.split(' ').any(|it| it == name))
    };
    folder
        .rsplit('/')
        .map(slug)
        .find(is_telling)
        .map_or("other".to_owned(), |it| it.replace('-', "_"))
}

fn first_free(taken: &mut BTreeSet<String>, best: String, next: &str) -> String {
    let mut candidates =
        [best, next.to_owned()].into_iter().chain((2..).map(|it| format!("{next}{it}")));
    candidates.find(|it| taken.insert(it.clone())).unwrap_or_default()
}

/// Whether a later run should look for a shelf for a record: it is on none, or is one of a series
/// that has appeared below a shelf of freely named documents.
pub(super) fn wants_shelf(taxonomy: &Taxonomy, record: &Record) -> bool {
    match taxonomy.placement(&record.path) {
        Placement::Shelf(_, shelf) if !shelf.carries(PAGE) => {
            shelf.layout.is_none()
                && record.naming != Naming::Free
                && record.stated.state.is_some()
                && glob::literal_prefix(&shelf.path) != naming::place(&record.path).0
        }
        _ => true,
    }
}
