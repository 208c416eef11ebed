//! A document, with what it states about itself.

use headwater_engine::naming::{self, Naming};
use headwater_engine::page::{Stated, fields, stated};
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Source};

pub(super) struct Record {
    pub(super) file: Source,
    pub(super) path: String,
    pub(super) naming: Naming,
    pub(super) fields: Node,
    pub(super) stated: Stated,
}

impl Record {
    pub(super) fn read(db: &dyn Db, file: Source) -> Record {
        let path = file.path(db);
        Record {
            file,
            path: path.to_owned(),
            naming: Naming::of(naming::place(path).1),
            fields: fields(db, file).cloned().unwrap_or_else(Node::empty_map),
            stated: stated(db, file).clone(),
        }
    }
}
