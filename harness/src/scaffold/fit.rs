//! The `harness` bundle, reworded for a taxonomy that is not the starter.

use headwater_engine::taxonomy::{End, Role, Taxonomy};
use headwater_engine::yaml::quote;

const RESOLVER: &str = "source-tree";

/// The bundle's kinds descend from the starter's `document`, which gives them a title, a summary
/// and the right to govern code. Here they get these directly.
pub fn fitted(bundle: &str, taxonomy: &Taxonomy) -> String {
    let list = |keys: Vec<&str>| keys.into_iter().map(quote).collect::<Vec<_>>().join(", ");
    let optional = [Role::Name, Role::Scent].into_iter().filter_map(|it| taxonomy.key_of(it));
    // What a package demands of all its documents, and only an author knows, means nothing here.
    let foreign = taxonomy.facets.iter().filter(|(_, it)| it.required && it.role.is_none());
    let facets = format!(
        "facets: {{optional: [{}], forbid: [{}]}}",
        list(optional.collect()),
        list(foreign.map(|(key, _)| key.as_str()).collect()),
    );
    let mut layer = bundle.replace("is_a: document", &facets);

    let anchor = code_anchor(taxonomy).unwrap_or_else(|| {
        layer += &format!("  anchors.code: {{resolver: {RESOLVER}}}\n");
        "code"
    });
    let own = |name| {
        let ends = format!("from: [overview], to: [{}]", quote(anchor));
        format!("  relations.{name}: {{family: governance, {ends}, created_by: agent}}\n")
    };
    layer += &match taxonomy.relations.contains_key("governs") {
        false => own("governs"),
        true if governs_code(taxonomy, "governs") => {
            "add_to:\n  relations.governs.from: [overview]\n".to_owned()
        }
        true => own("governs_code"),
    };
    layer
}

/// The relation by which an overview governs its folders.
pub(super) fn governing_relation(taxonomy: &Taxonomy) -> &str {
    let fits = |name: &&str| {
        governs_code(taxonomy, name) && taxonomy.admits(&taxonomy.relations[*name].from, "overview")
    };
    let declared = taxonomy.relations.keys().map(String::as_str);
    ["governs"].into_iter().chain(declared).find(fits).unwrap_or("governs")
}

fn governs_code(taxonomy: &Taxonomy, relation: &str) -> bool {
    taxonomy.relations.get(relation).zip(code_anchor(taxonomy)).is_some_and(|(it, anchor)| {
        it.governing_end() == Some(End::From) && it.to.iter().any(|it| it == anchor)
    })
}

fn code_anchor(taxonomy: &Taxonomy) -> Option<&str> {
    taxonomy.anchors.iter().find(|(_, it)| it.resolver == RESOLVER).map(|(name, _)| name.as_str())
}
