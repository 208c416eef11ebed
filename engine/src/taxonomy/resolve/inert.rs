//! The keys that the language accepts and this engine does nothing with.

use super::Resolution;
use crate::Fault;
use crate::taxonomy::validate::Place;

/// A `*` stands for any name.
const INERT: [&str; 14] = [
    "controls",
    "extends",
    "facets.*.severity",
    "mappings",
    "obligations",
    "relations.*.attributes.*.values",
    "relations.*.inherits",
    "relations.*.nuclearity",
    "shelves.*.group_by",
    "surface.archive",
    "surface.companions",
    "surface.deb",
    "surface.integration_points",
    "surface.prerequisites",
];

impl Resolution {
    /// A caution for each such key that the sources have.
    pub fn inert_keys(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for address in INERT {
            let mut places = vec![Place::root(&self.merged)];
            for step in address.split('.') {
                let members = places.into_iter().flat_map(Place::entries);
                places = members.filter(|it| step == "*" || it.0 == step).map(|it| it.1).collect();
            }
            let key = address.rsplit('.').next().unwrap_or_default();
            let message = format!("`{key}` has no effect on what Headwater checks or writes");
            let fault = Fault::new(message, "keep it only if another tool reads it");
            faults.extend(
                places.iter().filter(|it| !it.is_null()).map(|it| fault.clone().at(it.span)),
            );
        }
        self.sources.place(faults)
    }
}
