//! All that ranking knows of one document, as one small stored value.

use headwater_engine::page::{Entry, body, fields, outline, role_value};
use headwater_engine::taxonomy::{Role, Taxonomy, ValueType};
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Key, Source};

use super::names::{IdKey, Phrase};
use crate::tokens::{self, Stem};

#[derive(Clone, Copy)]
pub(super) enum Field {
    Name,
    Summary,
    Facets,
    Path,
    Anchors,
    Headings,
    Code,
}

impl Field {
    pub(super) const ALL: [Field; 7] = {
        use Field::*;
        [Name, Summary, Facets, Path, Anchors, Headings, Code]
    };

    fn shift(self) -> u32 {
        self as u32 * COUNT_BITS
    }
}

const COUNT_BITS: u32 = Stem::FREE_BITS / Field::ALL.len() as u32;
/// A score has all but stopped growing at this count.
const MAX_COUNT: u64 = (1 << COUNT_BITS) - 1;

/// A stem, with its count in each field in the bits that it leaves free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(super) struct Posting(u64);

impl Posting {
    pub(super) fn stem(self) -> Stem {
        Stem::within(self.0)
    }

    pub(super) fn count(self, field: Field) -> u64 {
        (self.0 >> field.shift()) & MAX_COUNT
    }

    fn counted(self, field: Field) -> Posting {
        Posting(self.0 + (u64::from(self.count(field) < MAX_COUNT) << field.shift()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(super) struct Terms {
    /// For each stem, and each pair of neighbouring stems. Sorted.
    pub(super) postings: Vec<Posting>,
    /// The number of stems in each field.
    pub(super) lengths: [u32; Field::ALL.len()],
    pub(super) name: Option<Phrase>,
    pub(super) id: Option<IdKey>,
}

/// `None` for a page that has no kind, so that ranking needs no outline.
#[salsa::tracked]
pub(super) fn terms_of(db: &dyn Db, page: Source) -> Option<Terms> {
    let root = &db.consumer().root;
    Key::bytes(db, page).and_path().and_text(root).and_taxonomy().get_or_compute(|| {
        outline(db, page).kind.as_ref()?;
        let (mut found, mut lengths) = (Vec::new(), [0; Field::ALL.len()]);
        for field in Field::ALL {
            for token in texts(db, page, root, field).into_iter().flat_map(tokens::tokens) {
                found.push((token.stem, field));
                found.extend(token.previous.map(|it| (it.followed_by(token.stem), field)));
                lengths[field as usize] += 1;
            }
        }
        found.sort_unstable_by_key(|&(stem, _)| stem);
        let postings = found.chunk_by(|a, b| a.0 == b.0).map(|same| {
            same.iter().fold(Posting(same[0].0.0), |posting, &(_, field)| posting.counted(field))
        });
        let name = role_value(db, page, Role::Name).and_then(Phrase::of_name);
        let id = outline(db, page).id.as_deref().map(IdKey::of);
        Some(Terms { postings: postings.collect(), lengths, name, id })
    })
}

fn texts<'db>(db: &'db dyn Db, page: Source, root: &str, field: Field) -> Vec<&'db str> {
    let taxonomy = db.taxonomy();
    match field {
        Field::Name => Vec::from_iter(role_value(db, page, Role::Name)),
        Field::Summary => Vec::from_iter(role_value(db, page, Role::Scent)),
        Field::Facets => {
            let members = fields(db, page).into_iter().flat_map(Node::members);
            let values = members.filter(|it| is_descriptive(taxonomy, &it.key));
            values.flat_map(|it| it.value.one_or_many()).filter_map(Node::text).collect()
        }
        Field::Path => {
            let path = page.path(db).strip_prefix(root).unwrap_or_default();
            vec![without_extension(path)]
        }
        Field::Anchors => {
            let entries = outline(db, page).entries.iter().filter(|it| names_paths(taxonomy, it));
            entries.flat_map(|it| &it.targets).map(|it| without_extension(it)).collect()
        }
        Field::Headings => body(db, page).headings.iter().map(|it| it.text.as_str()).collect(),
        Field::Code => body(db, page).code.iter().map(String::as_str).collect(),
    }
}

/// A facet with a role is a field of its own, or says nothing of the subject. Nor does a date.
fn is_descriptive(taxonomy: &Taxonomy, key: &str) -> bool {
    let facet = taxonomy.facets.get(key);
    facet.is_some_and(|it| it.role.is_none() && it.value_type != Some(ValueType::Date))
}

/// Judged from the spelling, because a stored value may not depend on what the entry binds to.
fn names_paths(taxonomy: &Taxonomy, entry: &Entry) -> bool {
    entry.identifier(taxonomy).is_none_or(|it| it.contains('/'))
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(path, |(rest, _)| rest)
}
