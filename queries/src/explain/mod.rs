//! What the taxonomy and the graph say about one document or code path.

mod code;
mod impact;
mod lookup;
mod related;

use headwater_engine::corpus::{exclusion, page_at};
use headwater_engine::interned::PathKey;
use headwater_engine::page::{
    Class, FrontMatter, Untyped, classify, front_matter, outline, role_value,
};
use headwater_engine::taxonomy::{Placement, Role};
use headwater_engine::{Database, Db, Fault, Id, Source, suggest};

use crate::citations::all_citations;
use crate::reading::read_outlines;
use crate::target::{self, Located};

pub use crate::target::typed_in;
pub use code::{Entry, Governance, GoverningEdge, Retired, Standing};
pub use impact::Touched;
pub use lookup::{
    GoverningDocs, Holder, Neighbours, corpus_file, governing_docs, neighbours, resolve_identifier,
};
pub use related::{Governs, Reach, Related};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    pub path: String,
    pub id: Option<Id>,
    pub kind: Option<String>,
    pub name: Option<String>,
    /// How the kind was decided, or why there is none.
    pub derivation: Vec<String>,
    /// Its name and its intent.
    pub purpose: Option<(String, String)>,
    pub summary: Option<String>,
    pub state: Option<String>,
    pub warrant: Option<String>,
    /// The facets that the kind requires.
    pub facets: Vec<String>,
    /// The sections that the kind requires.
    pub sections: Vec<String>,
    pub permitted: Vec<Permitted>,
    /// The halves written here, and then those written elsewhere.
    pub related: Vec<Related>,
    /// The distinct paths that its `governs` edges match, if it has any.
    pub governed_entries: Option<usize>,
    /// The path and line of each comment in code that cites it.
    pub cited_by: Vec<(String, u32)>,
    /// For a path that is no page.
    pub governance: Option<Governance>,
}

/// A relation that a kind may declare.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Permitted {
    pub relation: String,
    pub to: Vec<String>,
    pub inverse: Option<String>,
}

/// Explains the file that a path or an identifier names.
pub fn explain(db: &Database, target: &str) -> Result<Explanation, Fault> {
    read_outlines(db);
    Ok(match target::locate(db, target)? {
        Located::Corpus(path) => explanation(db, PathKey::new(db, path)).clone(),
        Located::Code(path) => {
            let governance = Some(code::governance(db, &path));
            Explanation { path, governance, ..Explanation::default() }
        }
    })
}

#[salsa::tracked]
fn explanation<'db>(db: &'db dyn Db, path: PathKey<'db>) -> Explanation {
    let (path, taxonomy) = (path.text(db).to_owned(), db.taxonomy());
    let Some(page) = page_at(db, &path) else {
        let why = match exclusion(db.consumer(), &path) {
            Some(it) => format!("`{}` excludes it: {}", it.path, it.reason),
            None => "it is not Markdown".to_owned(),
        };
        let governance = Some(code::governance(db, &path));
        return Explanation { path, derivation: vec![why], governance, ..Explanation::default() };
    };
    let outline = outline(db, page);
    let any_page = Explanation {
        path,
        id: outline.id.clone(),
        name: role_value(db, page, Role::Name).map(str::to_owned),
        derivation: derivation(db, page),
        summary: role_value(db, page, Role::Scent).map(str::to_owned),
        state: outline.state.clone(),
        warrant: outline.warrant.clone(),
        ..Explanation::default()
    };
    let Some(kind) = &outline.kind else { return any_page };

    let citing = all_citations(db).filter(|(_, it)| outline.id.as_deref() == Some(&*it.id));
    let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect();
    let permitted = taxonomy.relations.iter().filter(|(_, it)| taxonomy.admits(&it.from, kind));
    let permitted = permitted.map(|(name, it)| Permitted {
        relation: name.clone(),
        to: it.to.clone(),
        inverse: it.inverse.clone(),
    });
    Explanation {
        kind: Some(kind.clone()),
        purpose: taxonomy.purpose_of(kind).map(|(name, it)| (name.to_owned(), it.intent.clone())),
        facets: owned(taxonomy.required_facets(kind)),
        sections: owned(taxonomy.required_sections(kind)),
        permitted: permitted.collect(),
        related: related::halves(db, page),
        governed_entries: related::governed_entries(db, page),
        cited_by: citing.map(|(file, it)| (file.path(db).to_owned(), it.span.line)).collect(),
        ..any_page
    }
}

fn derivation(db: &dyn Db, page: Source) -> Vec<String> {
    let (path, taxonomy) = (page.path(db), db.taxonomy());
    let mut steps = Vec::new();
    if outline(db, page).class == Class::Generated {
        steps.push("it is marked as generated".to_owned());
    }
    let mut discriminator = None;
    if let Placement::Shelf(name, shelf) = taxonomy.placement(path) {
        steps.push(format!("`{}` puts it on the shelf `{name}`", shelf.path));
        discriminator = shelf.discriminator.as_ref().filter(|_| !shelf.homogeneous);
    }
    steps.push(match front_matter(db, page) {
        _ if let Some(kind) =
            outline(db, page).typed_kind().filter(|_| outline(db, page).is_id_implied) =>
        {
            format!("its path and its text give it the kind `{kind}`")
        }
        FrontMatter::Absent(fault) | FrontMatter::Broken(fault) => {
            format!("{}: {}", fault.message, fault.remedy)
        }
        FrontMatter::Parsed { fields, .. } => match classify(taxonomy, path, fields) {
            Ok(kind) => match discriminator {
                Some(key) => format!("its `{key}` says `{kind}`"),
                None => format!("that shelf holds only the kind `{kind}`"),
            },
            Err(Untyped::Unshelved) => "no shelf gives this path a kind".to_owned(),
            Err(Untyped::Tie(first, second)) => {
                format!("the shelves `{first}` and `{second}` have an equal claim to it")
            }
            Err(Untyped::Discriminator { shelf, key }) => {
                format!("its `{key}` has to be {}", suggest::alternatives(&shelf.kinds))
            }
        },
    });
    steps
}
