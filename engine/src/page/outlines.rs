//! The small summary of a page that the graph is built from. It has no spans, so an edit to the
//! prose, or to a facet that the graph does not read, wakes nothing beyond the page itself.

use jiff::civil::Date;

use super::header::is_generated;
use super::implied;
use super::{Entry, FrontMatter, declared_entries, front_matter, role_value};
use crate::taxonomy::{FacetValue, Placement, Role, Shelf, Stage, Taxonomy};
use crate::yaml::Node;
use crate::{Db, Fault, Id, Key, Source, StoredDay};

pub const WARRANTS: [&str; 4] = ["accepted", "asserted", "regenerated", "transcribed"];

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Outline {
    pub class: Class,
    /// Whether its front matter loaded, or it needs none.
    pub is_parsed: bool,
    /// The identifier follows from its path.
    pub is_id_implied: bool,
    /// Only a typed page, or a generated one, can have a kind.
    pub kind: Option<String>,
    pub id: Option<Id>,
    /// Only if it is a value of the state facet.
    pub state: Option<String>,
    pub warrant: Option<String>,
    /// Whether it says that nobody accepted it, or says something unknown.
    pub is_unwarranted: bool,
    /// The day in its freshness facet.
    #[rkyv(with = rkyv::with::Map<StoredDay>)]
    pub verified_on: Option<Date>,
    /// Whether `provenance.evidence_basis` is `evidenced`.
    pub claims_evidence: bool,
    /// What it declares under `relations:`. Only a node declares anything.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum Class {
    Typed,
    Generated,
    Untyped,
    Unreadable,
}

#[salsa::tracked]
pub fn outline(db: &dyn Db, page: Source) -> Outline {
    Key::bytes(db, page).and_path().and_taxonomy().get_or_compute(|| {
        let (taxonomy, front_matter) = (db.taxonomy(), front_matter(db, page));
        let fields = front_matter.fields();
        let (path, empty) = (page.path(db), Node::empty_map());
        let infers = db.infers() && !matches!(front_matter, FrontMatter::Broken(_));
        let mut kind =
            fields.or(infers.then_some(&empty)).and_then(|it| classify(taxonomy, path, it).ok());
        let written_id = fields.and_then(|it| it.get("id")?.scalar());
        let written_id = written_id.filter(|it| !infers || implied::is_own_id(taxonomy, kind, it));
        if infers {
            kind = implied::kind(db, page, kind, written_id.is_some());
        }
        let implied_id = kind.filter(|_| infers).map(|it| implied::implied_id(taxonomy, it, path));
        let id = written_id.or(implied_id.as_deref());
        let provenance = |key| fields?.get("provenance")?.get(key)?.text();
        let state = role_value(db, page, Role::State).filter(|it| taxonomy.state(it).is_some());
        let verified_on = role_value(db, page, Role::Freshness).and_then(crate::read_day);
        let declared = fields.filter(|_| kind.is_some() && id.is_some());
        let entries = declared.into_iter().flat_map(|it| declared_entries(taxonomy, it).entries);
        let mut entries: Vec<_> = entries.map(|(entry, _)| entry).collect();
        // They come last, so that an index names the same entry here and in the front matter.
        entries.extend(
            kind.filter(|_| infers)
                .map(|it| implied::entries(db, page, it, &entries))
                .unwrap_or_default(),
        );
        Outline {
            class: match front_matter {
                _ if is_generated(db, page) => Class::Generated,
                FrontMatter::Broken(_) => Class::Unreadable,
                _ if kind.is_some() => Class::Typed,
                _ => Class::Untyped,
            },
            is_parsed: fields.is_some() || infers,
            is_id_implied: written_id.is_none() && id.is_some(),
            kind: kind.map(str::to_owned),
            id: id.map(Id::new),
            state: state.map(str::to_owned),
            warrant: provenance("warrant").map(str::to_owned),
            is_unwarranted: match provenance("warrant") {
                // `new` wrote that, and then somebody set the state by hand.
                Some("asserted") => state != Some("accepted") || db.is_shared(),
                other => other.is_some_and(|it| !WARRANTS.contains(&it)),
            },
            verified_on,
            claims_evidence: provenance("evidence_basis") == Some("evidenced"),
            entries,
        }
    })
}

/// Why a page on the shelf of one kind cannot be read, if that is so. It then has no kind.
pub fn unreadable_as<'db>(db: &'db dyn Db, page: Source, kind: &str) -> Option<&'db Fault> {
    let broken = (outline(db, page).class == Class::Unreadable).then(|| front_matter(db, page))?;
    match (broken, db.taxonomy().placement(page.path(db))) {
        (FrontMatter::Broken(fault), Placement::Shelf(_, shelf)) => {
            (shelf.kind.as_deref() == Some(kind)).then_some(fault)
        }
        _ => None,
    }
}

impl Outline {
    /// Whether an edge can start or end here.
    pub(crate) fn is_node(&self) -> bool {
        self.kind.is_some() && self.id.is_some()
    }

    /// The kind, if the rules for documents apply to this page.
    pub fn typed_kind(&self) -> Option<&str> {
        self.kind.as_deref().filter(|_| self.class == Class::Typed)
    }

    pub fn stage(&self, taxonomy: &Taxonomy) -> Option<Stage> {
        taxonomy.state(self.state.as_deref()?).and_then(FacetValue::stage)
    }

    /// Whether it is history, and so governs no code.
    pub fn is_retired(&self, taxonomy: &Taxonomy) -> bool {
        self.stage(taxonomy) == Some(Stage::Terminal)
    }
}

/// Why a parsed page has no kind.
pub enum Untyped<'a> {
    Unshelved,
    Tie(&'a str, &'a str),
    /// On a mixed shelf, this key names none of its kinds.
    Discriminator {
        shelf: &'a Shelf,
        key: &'a str,
    },
}

/// The kind that a path and its front matter give.
pub fn classify<'a>(
    taxonomy: &'a Taxonomy,
    path: &str,
    fields: &Node,
) -> Result<&'a str, Untyped<'a>> {
    match taxonomy.placement(path) {
        Placement::Unshelved => Err(Untyped::Unshelved),
        Placement::Tie(first, second) => Err(Untyped::Tie(first, second)),
        Placement::Shelf(_, shelf) if shelf.homogeneous => {
            shelf.kind.as_deref().ok_or(Untyped::Unshelved)
        }
        Placement::Shelf(_, shelf) => {
            let key = shelf.discriminator.as_deref().ok_or(Untyped::Unshelved)?;
            let written = fields.get(key).and_then(Node::scalar);
            let mut kinds = shelf.kinds.iter().map(String::as_str);
            kinds.find(|&kind| Some(kind) == written).ok_or(Untyped::Discriminator { shelf, key })
        }
    }
}
