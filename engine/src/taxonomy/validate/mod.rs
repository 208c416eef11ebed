//! What a well-formed taxonomy must also satisfy to be usable.

mod facets;
mod kinds;
mod lifecycles;
mod overlap;
mod projections;
mod relations;
mod requirements;
mod shelves;

use super::Taxonomy;
use crate::yaml::Node;
use crate::{Fault, Span, suggest};

/// `tree` is what `taxonomy` was read from. It has the spans, and the keys that only we look at.
pub(super) fn faults(taxonomy: &Taxonomy, tree: &Node) -> Vec<Fault> {
    let mut ctx = Context { taxonomy, root: Place::root(tree), faults: Vec::new() };
    facets::check(&mut ctx);
    kinds::check(&mut ctx);
    lifecycles::check(&mut ctx);
    projections::check(&mut ctx);
    relations::check(&mut ctx);
    requirements::check(&mut ctx);
    shelves::check(&mut ctx);
    ctx.faults
}

struct Context<'a> {
    taxonomy: &'a Taxonomy,
    root: Place<'a>,
    faults: Vec<Fault>,
}

impl<'a> Context<'a> {
    fn refuse(&mut self, place: Place<'_>, message: impl Into<String>, remedy: impl Into<String>) {
        self.faults.push(Fault::new(message, remedy).at(place.span));
    }

    /// Refuses a name that is not among the known ones. Returns whether it is.
    fn expect_among<'n>(
        &mut self,
        place: Place<'_>,
        name: &str,
        what: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> bool {
        let known: Vec<_> = known.into_iter().collect();
        let is_known = known.contains(&name);
        if !is_known {
            self.refuse(place, format!("`{name}` is not {what}"), suggest::one_of(name, known));
        }
        is_known
    }

    fn expect_facet(&mut self, place: Place<'_>, name: &str) -> bool {
        let facets = self.taxonomy.facets.keys().map(String::as_str);
        self.expect_among(place, name, "a declared facet", facets)
    }

    /// A facet without `values` takes any value.
    fn expect_facet_value(&mut self, place: Place<'_>, facet: &str, value: &str) {
        if self.expect_facet(place, facet) && !self.taxonomy.facets[facet].values.is_empty() {
            let values = self.taxonomy.facets[facet].values.iter().map(|it| it.text());
            self.expect_among(place, value, &format!("a value of `{facet}`"), values);
        }
    }

    fn concrete_kinds(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.taxonomy.kinds.iter().filter(|(_, it)| !it.is_abstract).map(|(name, _)| name.as_str())
    }
}

/// A place in the merged tree. One that does not exist points at the nearest that does.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    node: Option<&'a Node>,
    pub(super) span: Span,
}

impl<'a> Place<'a> {
    pub(super) fn root(node: &'a Node) -> Place<'a> {
        Place { node: Some(node), span: node.span }
    }

    /// A scalar is marked itself, and a collection by its key.
    pub(super) fn get(self, key: &str) -> Place<'a> {
        match self.node.and_then(|node| node.member(key)) {
            Some(it) if it.value.scalar().is_some() => Place::root(&it.value),
            Some(it) => Place { node: Some(&it.value), span: it.key_span },
            None => Place { node: None, ..self },
        }
    }

    pub(super) fn entries(self) -> impl Iterator<Item = (&'a str, Place<'a>)> {
        let members = self.node.into_iter().flat_map(Node::members);
        members.map(move |it| (it.key.as_str(), self.get(&it.key)))
    }

    fn items(self) -> impl Iterator<Item = Place<'a>> {
        self.node.and_then(Node::list).into_iter().flatten().map(Place::root)
    }

    /// The items of a list that are text.
    pub(super) fn texts(self) -> impl Iterator<Item = (&'a str, Place<'a>)> {
        self.items().filter_map(|item| Some((item.text()?, item)))
    }

    fn text(self) -> Option<&'a str> {
        self.node?.text()
    }

    pub(super) fn is_null(self) -> bool {
        self.node.is_none_or(Node::is_null)
    }

    fn exists(self) -> bool {
        self.node.is_some()
    }
}
