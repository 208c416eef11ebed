//! Which facets a new document has, and where each value comes from.

use headwater_engine::corpus::pages;
use headwater_engine::edit::scalar;
use headwater_engine::page::fields;
use headwater_engine::taxonomy::{Facet, Role, Stage, Taxonomy, ValueType};
use headwater_engine::{Db, Fault, glob, suggest, yaml};
use indexmap::IndexSet;
use jiff::civil::Date;

use super::Request;
use super::place::Place;
use super::slug::slug;
use crate::author::number::{highest_in_names, next_after};

pub(super) struct Field<'a> {
    pub(super) name: &'a str,
    pub(super) value: String,
    pub(super) origin: Origin,
    /// The discriminator need not be declared.
    facet: Option<&'a Facet>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Engine,
    Hand,
    Placeholder,
}

impl Field<'_> {
    pub(super) fn yaml(&self) -> String {
        match self.facet.filter(|it| it.values.is_empty()).map(value_type) {
            None => scalar(&self.value),
            Some(ValueType::Integer | ValueType::Boolean | ValueType::Date) => self.value.clone(),
            Some(_) => yaml::quote(&self.value),
        }
    }

    pub(super) fn in_file_name(&self) -> Option<String> {
        let slug = slug(&self.value);
        (self.origin != Origin::Placeholder && !slug.is_empty()).then_some(slug)
    }
}

fn value_type(facet: &Facet) -> ValueType {
    match facet.role {
        Some(Role::StateEntered | Role::Created | Role::Freshness) => ValueType::Date,
        _ => facet.value_type.unwrap_or(ValueType::String),
    }
}

pub(super) fn fill<'a>(
    db: &'a dyn Db,
    request: &Request,
    place: &Place<'a>,
) -> Result<Vec<Field<'a>>, Fault> {
    let (taxonomy, kind) = (db.taxonomy(), request.kind.as_str());
    let is_open = |it: &&str| taxonomy.facets.contains_key(*it) && !taxonomy.forbids(kind, it);
    let mut needed = IndexSet::<_>::from_iter(taxonomy.required_facets(kind));
    needed.extend(place.discriminator());
    needed.extend(place.placeholders().filter(is_open));
    if request.summary.is_some() {
        needed.insert(taxonomy.key_of(Role::Scent).filter(is_open).ok_or_else(|| {
            Fault::new(format!("the kind `{kind}` has no summary"), "leave out `--summary`")
        })?);
    }
    let optional = taxonomy.lineage(kind).flat_map(|(_, it)| &it.facets.optional);
    let mut names = needed.clone();
    names.extend(optional.map(String::as_str).filter(is_open));
    names.retain(|&it| it != "id" || taxonomy.scheme_of(kind).is_none());

    for (index, (name, _)) in request.facets.iter().enumerate() {
        if !names.contains(name.as_str()) {
            let message =
                format!("the kind `{kind}` neither requires nor lists the facet `{name}`");
            return Err(Fault::new(message, suggest::one_of(name, names)));
        }
        if request.facets[..index].iter().any(|(earlier, _)| earlier == name) {
            return Err(Fault::new(format!("`{name}` is given twice"), "give it one value"));
        }
    }

    let mut filled = Vec::new();
    for name in names {
        let (facet, is_needed) = (taxonomy.facets.get(name), needed.contains(name));
        let given = request.facets.iter().find(|(it, _)| it == name).map(|(_, it)| it.as_str());
        let role = facet.and_then(|it| it.role);
        let derived = match role {
            _ if place.discriminator() == Some(name) => Some(kind.to_owned()),
            Some(Role::Name) => Some(request.title.clone()),
            Some(Role::Scent) => request.summary.clone(),
            Some(Role::State) => first_state(taxonomy, kind, name).map(str::to_owned),
            Some(Role::StateEntered | Role::Created) => Some(db.today().to_string()),
            Some(Role::Freshness) => is_needed.then(|| db.today().to_string()),
            _ => None,
        };
        let (value, origin) = match (given, derived) {
            (Some(_), derived) if derived.is_some() || role == Some(Role::Scent) => {
                return Err(not_by_hand(name, role));
            }
            (_, Some(value)) => (value, Origin::Engine),
            (Some(value), None) => (parse_value(taxonomy, kind, name, value)?, Origin::Hand),
            (None, None) if is_needed => fall_back(db, kind, name, place)?,
            (None, None) => continue,
        };
        filled.push(Field { name, value, origin, facet });
    }
    Ok(filled)
}

fn first_state<'a>(taxonomy: &'a Taxonomy, kind: &str, facet: &str) -> Option<&'a str> {
    let mut initial = taxonomy.permitted_values(kind, facet);
    initial.retain(|it| taxonomy.state(it).and_then(|it| it.stage()) == Some(Stage::Initial));
    match (taxonomy.lifecycle_of(kind), initial.as_slice()) {
        (Some(lifecycle), _) => Some(&lifecycle.initial),
        (None, [only]) => Some(only),
        (None, _) => None,
    }
}

fn not_by_hand(name: &str, role: Option<Role>) -> Fault {
    let remedy = match role {
        Some(Role::Name) => "use `--title`",
        Some(Role::Scent) => "use `--summary`",
        Some(Role::State) => "leave it out: a document starts in its initial state",
        _ => "leave it out: `new` fills it in",
    };
    Fault::new(format!("`--facet` cannot set `{name}`"), remedy)
}

pub(in crate::author) fn parse_value(
    taxonomy: &Taxonomy,
    kind: &str,
    name: &str,
    value: &str,
) -> Result<String, Fault> {
    let (permitted, word) = (taxonomy.permitted_values(kind, name), value.trim());
    let accepted = match taxonomy.facets.get(name).map(value_type) {
        _ if permitted.contains(&word) => Ok(word.to_owned()),
        _ if !permitted.is_empty() => Err(suggest::one_of(word, permitted)),
        Some(ValueType::Integer) => parsed::<i64>(word, "give a whole number"),
        Some(ValueType::Boolean) => parsed::<bool>(word, "give `true` or `false`"),
        Some(ValueType::Date) => parsed::<Date>(word, "give a day as YYYY-MM-DD"),
        _ => Ok(value.to_owned()),
    };
    accepted.map_err(|remedy| Fault::new(format!("`{value}` is not a value of `{name}`"), remedy))
}

fn parsed<T: std::str::FromStr + ToString>(text: &str, remedy: &str) -> Result<String, String> {
    text.parse::<T>().map(|it| it.to_string()).map_err(|_| remedy.to_owned())
}

/// The value of a facet that has to be there, and that nobody gave.
fn fall_back(
    db: &dyn Db,
    kind: &str,
    name: &str,
    place: &Place<'_>,
) -> Result<(String, Origin), Fault> {
    let permitted = db.taxonomy().permitted_values(kind, name);
    let hint = match db.taxonomy().facets.get(name).map(value_type) {
        _ if !permitted.is_empty() => format!(", with {}", suggest::alternatives(permitted)),
        Some(ValueType::Integer) if place.placeholders().any(|it| it == name) => {
            let next = next_after(db, |db| {
                let shelved =
                    pages(db).iter().filter(|it| glob::matches(&place.shelf.path, it.path(db)));
                let number = |&page| fields(db, page)?.get(name)?.text()?.parse().ok();
                shelved.filter_map(number).chain(highest_in_names(db, place.shelf, name)).max()
            })?;
            return Ok((next.to_string(), Origin::Engine));
        }
        Some(ValueType::Integer | ValueType::Boolean | ValueType::Date) => String::new(),
        _ => return Ok(("TODO: write this.".to_owned(), Origin::Placeholder)),
    };
    let message = format!("the kind `{kind}` needs the facet `{name}`, which only you can know");
    Err(Fault::new(message, format!("add `--facet {name}=VALUE`{hint}")))
}
