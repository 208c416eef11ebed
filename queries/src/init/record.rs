//! A document, with what it states about itself.

use headwater_engine::naming::{self, Naming};
use headwater_engine::page::{Stated, fields_or_empty, stated};
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Source, site};

pub(super) struct Record {
    pub(super) file: Source,
    pub(super) path: String,
    pub(super) naming: Naming,
    pub(super) fields: Node,
    /// Whether its site's generator has its own use for `id`.
    pub(super) is_id_taken: bool,
    pub(super) stated: Stated,
}

impl Record {
    pub(super) fn read(db: &dyn Db, file: Source) -> Record {
        let path = file.path(db);
        Record {
            file,
            path: path.to_owned(),
            naming: Naming::of(naming::place(path).1),
            fields: fields_or_empty(db, file).clone(),
            is_id_taken: site::is_key_taken(db, path, "id"),
            stated: stated(db, file).clone(),
        }
    }
}
