//! Export profiles.

use super::{Filter, Projection, Taxonomy, Tombstone, distinct};
use crate::{Fault, suggest};

/// What all projections with one `profile` name share.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub name: String,
    pub filter: Filter,
    pub tombstone: Tombstone,
}

impl Taxonomy {
    /// In the order of their first declarations.
    pub fn profile_names(&self) -> Vec<&str> {
        distinct(self.projections.iter().map(Projection::profile_name))
    }

    /// The profile of a projection. A filter or a tombstone on one member holds for all.
    pub fn profile_of(&self, projection: &Projection) -> Profile {
        let name = projection.profile_name();
        let others = self.projections.iter().filter(|it| it.profile_name() == name);
        let mut members = std::iter::once(projection).chain(others);
        let filter = members.clone().map(|it| &it.filter).find(|it| !it.is_empty());
        Profile {
            name: name.to_owned(),
            filter: filter.cloned().unwrap_or_default(),
            tombstone: members.find_map(|it| it.tombstone).unwrap_or_default(),
        }
    }

    /// A declared profile whose filter can be applied.
    pub fn profile(&self, name: &str) -> Result<Profile, Fault> {
        let Some(member) = self.projections.iter().find(|it| it.profile_name() == name) else {
            let remedy = match self.profile_names() {
                names if names.is_empty() => "declare a `graph_export` projection".to_owned(),
                names => suggest::one_of(name, names),
            };
            return Err(Fault::new(format!("no projection has the profile `{name}`"), remedy));
        };
        let profile = self.profile_of(member);
        profile.filter.validate(self)?;
        Ok(profile)
    }
}
