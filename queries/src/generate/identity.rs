//! The front matter that makes a generated file a node of the graph.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::corpus::page_at;
use headwater_engine::edit::scalar;
use headwater_engine::graph::{Half, incoming};
use headwater_engine::page::{fields, outline};
use headwater_engine::taxonomy::{End, Identity, Placement, Role, Stage};
use headwater_engine::{Db, Fault, Source, yaml};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::reading::day;

pub(super) struct Node<'a> {
    pub(super) identity: &'a Identity,
    pub(super) path: &'a str,
    pub(super) summary: &'a str,
    /// The documents that it is made from, which give it its dates.
    pub(super) listed: &'a [Source],
    pub(super) headings: &'a FxHashSet<&'a str>,
}

impl Node<'_> {
    pub(super) fn front_matter(&self, db: &dyn Db) -> Result<String, Fault> {
        let (taxonomy, Identity { id, kind, name }) = (db.taxonomy(), self.identity);
        let home = match taxonomy.placement(self.path) {
            Placement::Shelf(_, shelf) if shelf.carries(kind) => shelf,
            _ => {
                let message = format!("this path is on no shelf that admits a `{kind}`");
                return Err(Fault::new(message, "change `output` or `identity.kind`"));
            }
        };
        let lacks = |what: &str, name: &str| {
            let message =
                format!("a `{kind}` needs the {what} `{name}`, which an index cannot supply");
            Fault::new(message, "choose a kind that asks for less")
        };
        let sections = taxonomy.required_sections(kind);
        if let Some(section) = sections.iter().find(|it| !self.headings.contains(**it)) {
            return Err(lacks("section", section));
        }

        // Edges bind once the file exists, which is from the second pass on.
        let halves = page_at(db, self.path).map_or(&[][..], |it| incoming(db, it));
        let mut facets = IndexMap::from([("id", scalar(id))]);
        facets.extend(home.discriminator.as_deref().map(|key| (key, scalar(kind))));
        facets.extend(taxonomy.key_of(Role::Name).zip(name.as_deref().map(scalar)));
        for facet in taxonomy.required_facets(kind) {
            if !facets.contains_key(facet) {
                let value = self.derive(db, facet, halves);
                facets.insert(facet, value.ok_or_else(|| lacks("facet", facet))?);
            }
        }
        let lines = facets.iter().map(|(key, value)| format!("{}: {value}\n", scalar(key)));
        Ok(lines.chain([other_halves(db, halves)]).collect())
    }

    /// The value of a facet, as YAML.
    fn derive(&self, db: &dyn Db, facet: &str, halves: &[Half]) -> Option<String> {
        let (taxonomy, kind) = (db.taxonomy(), &self.identity.kind);
        let mut setters = halves.iter().filter_map(|half| {
            let entry = Some(half.entry(db)).filter(|it| it.end == End::From)?;
            Some((half.writer, entry.declaration(taxonomy).sets_state()?))
        });
        let date = |page| day(fields(db, page)?.get(facet)?);
        let others = self.listed.iter().copied().filter(|it| it.path(db) != self.path);
        match taxonomy.facets.get(facet)?.role? {
            Role::State => {
                let is_live = |state: &&str| {
                    taxonomy.state(state).and_then(|it| it.stage()) == Some(Stage::Live)
                        && taxonomy.lifecycle_of(kind).is_none_or(|it| it.names(state))
                };
                let live = taxonomy.permitted_values(kind, facet).into_iter().find(is_live);
                setters.next().map(|(_, state)| state).or(live).map(scalar)
            }
            Role::StateEntered => {
                let set = setters.filter_map(|(page, _)| date(page)).min();
                set.or_else(|| others.filter_map(date).max()).map(|it| it.to_string())
            }
            Role::Freshness => others.filter_map(date).min().map(|it| it.to_string()),
            Role::Scent => Some(yaml::quote(self.summary)),
            _ => None,
        }
    }
}

/// The `relations:` block that answers each edge which needs both halves.
fn other_halves(db: &dyn Db, halves: &[Half]) -> String {
    let mut owed = BTreeMap::<_, BTreeSet<_>>::new();
    for half in halves {
        let entry = half.entry(db);
        let relation = entry.declaration(db.taxonomy());
        if relation.needs_both_halves() {
            let inverse = relation.inverse.as_ref().filter(|_| entry.end == End::From);
            let targets = owed.entry(inverse.unwrap_or(&entry.relation)).or_default();
            targets.extend(outline(db, half.writer).id.as_deref());
        }
    }
    let mut block = String::from(if owed.is_empty() { "" } else { "relations:\n" });
    for (key, targets) in owed {
        block += &format!("  {}:\n", scalar(key));
        block.extend(targets.into_iter().map(|it: &str| format!("    - {}\n", scalar(it))));
    }
    block
}
