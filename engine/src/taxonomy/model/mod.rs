//! The declarations of a resolved taxonomy, each beside the questions that it answers.
//!
//! Reading is lenient on purpose: a lock was validated when it was written, and a later format may
//! add keys and values that mean nothing here.

mod facet;
mod filter;
mod kind;
mod profile;
mod projection;
mod regime;
mod relation;
mod scheme;
mod shelf;
mod surface;

use serde::Deserialize;

pub use facet::*;
pub use filter::*;
pub use kind::*;
pub use profile::*;
pub use projection::*;
pub use regime::*;
pub use relation::*;
pub use scheme::*;
pub use shelf::*;
pub use surface::*;

/// Declarations by name, in the order of the lock.
pub type Named<T> = indexmap::IndexMap<String, T, rustc_hash::FxBuildHasher>;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Taxonomy {
    pub purposes: Named<Purpose>,
    pub facets: Named<Facet>,
    pub regimes: Regimes,
    pub kinds: Named<Kind>,
    pub shelves: Named<Shelf>,
    pub identifier_schemes: Named<Scheme>,
    pub relations: Named<Relation>,
    pub anchors: Named<Anchor>,
    pub(crate) core: Core,
    pub surface: Surface,
    pub projections: Vec<Projection>,
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    names.collect::<indexmap::IndexSet<_, rustc_hash::FxBuildHasher>>().into_iter().collect()
}
