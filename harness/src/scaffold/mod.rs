//! The first text of each document that the harness needs.

mod fit;

pub use fit::fitted;

use headwater_engine::edit::scalar;
use headwater_engine::files::entry_kind;
use headwater_engine::graph::holders;
use headwater_engine::page::outline;
use headwater_engine::taxonomy::Role;
use headwater_engine::{Db, Fault, glob, path, yaml};
use headwater_queries::governance::NO_DESIGN;
use headwater_queries::markdown;

use crate::areas::{area_folders, areas, documents_folder, documents_of_kind};
use crate::guard::CONTRACT;

/// The kinds that the guards know by name.
pub const KINDS: [&str; 7] =
    ["map", "inventory", "hazards", "overview", "ledger", "master_plan", "child_plan"];

/// The kind, title, summary and body of each document that a repository has once.
const SINGLES: [[&str; 4]; 3] = [
    [
        "map",
        "Map",
        "Where a session starts, with the order of reading, the areas and the rules that always apply.",
        include_str!("map.md"),
    ],
    [
        "inventory",
        "Inventory",
        "What the repository holds, from source folders and their owners to plans.",
        include_str!("inventory.md"),
    ],
    [
        "hazards",
        "Hazards",
        "Mistakes that were paid for already, each with its cost and the check that catches it.",
        include_str!("hazards.md"),
    ],
];

#[derive(Debug)]
#[non_exhaustive]
pub struct Document {
    pub kind: &'static str,
    pub path: String,
    pub text: String,
    id: String,
}

/// What the repository lacks. The taxonomy has to declare [`KINDS`].
pub fn missing(db: &dyn Db) -> Result<Vec<Document>, Fault> {
    let home = path::join(documents_folder(db), "harness");
    let mut draft = Draft { db, documents: Vec::new() };
    for [kind, title, summary, body] in SINGLES {
        if documents_of_kind(db, kind).is_empty() {
            let page = Page { kind, name: "repository", title, summary, governs: None, body };
            draft.add(&home, &page)?;
        }
    }

    let areas = areas(db);
    for area in areas.iter().filter(|it| it.ledger.is_none()) {
        let overview = area.overview.path(db);
        let id = outline(db, area.overview).id.as_deref().unwrap_or_default();
        draft.add_ledger(path::parent(overview), &area.name, id, overview)?;
    }
    for folder in area_folders(db) {
        if !areas.iter().any(|it| it.reaches(&folder)) {
            draft.add_area(&format!("{home}/areas/{}", folder.replace('/', "-")), &folder)?;
        }
    }
    Ok(draft.documents)
}

/// The paths and first texts of the files beside the documents.
pub fn companions(db: &dyn Db) -> [(String, String); 2] {
    let contract: String = CONTRACT.iter().map(|it| format!("- {it}\n")).collect();
    let template = include_str!("child_plan.md").replace("{contract}\n", &contract);
    // Two branches that each add a line at one place both keep theirs.
    let attributes = "ledger.md merge=union\ninventory.md merge=union\n".to_owned();
    [
        (".headwater/templates/child_plan.md".to_owned(), template),
        (path::join(documents_folder(db), "harness/.gitattributes"), attributes),
    ]
}

struct Page<'a> {
    kind: &'static str,
    /// What its identifier is made from.
    name: &'a str,
    title: &'a str,
    summary: &'a str,
    governs: Option<&'a str>,
    body: &'a str,
}

struct Draft<'db> {
    db: &'db dyn Db,
    documents: Vec<Document>,
}

impl Draft<'_> {
    fn add_area(&mut self, home: &str, folder: &str) -> Result<(), Fault> {
        if glob::has_wildcard(folder) {
            let message = "no pattern can name a folder with `*` or `?` in its name";
            return Err(Fault::new(message, "rename it, or have git ignore it").in_file(folder));
        }
        let shown = format!("{folder}/");
        let page = Page {
            kind: "overview",
            name: folder,
            title: &format!("Overview of {folder}"),
            summary: &format!(
                "What {shown} is and is not, its locked design, and when work is done."
            ),
            governs: Some(&format!("{folder}/**")),
            body: &include_str!("overview.md")
                .replace("{no design}", NO_DESIGN)
                .replace("{folder}", &markdown::code(&shown)),
        };
        let id = self.add(home, &page)?;
        match entry_kind(self.db, &path::join(home, "ledger.md")) {
            Some(_) => Ok(()),
            None => self.add_ledger(home, folder, &id, &shown),
        }
    }

    fn add_ledger(&mut self, home: &str, name: &str, id: &str, proof: &str) -> Result<(), Fault> {
        let (today, proof) = (self.db.today(), markdown::code(proof).replace('|', "\\|"));
        let row = format!("| {today} | {id} | This ledger was opened. | {proof} |");
        let page = Page {
            kind: "ledger",
            name,
            title: &format!("Ledger of {name}"),
            summary: &format!(
                "What landed in {name} and when, newest first, with the proof of each."
            ),
            governs: None,
            body: &include_str!("ledger.md").replace("{row}", &row),
        };
        self.add(home, &page).map(drop)
    }

    /// Returns the identifier.
    fn add(&mut self, home: &str, page: &Page<'_>) -> Result<String, Fault> {
        let (kind, path) = (page.kind, format!("{home}/{}.md", page.kind));
        if entry_kind(self.db, &path).is_some() {
            let message = format!("a new {kind} has to go here, so nothing was written");
            let remedy = match page.governs {
                Some(pattern) => format!("make this file govern `{pattern}`, or move it"),
                None => "fix what `headwater check` says of this file, or move it".to_owned(),
            };
            return Err(Fault::new(message, remedy).in_file(path));
        }
        let id = self.free_id(page)?;
        let mut text = format!("---\nid: {}\n{}", scalar(&id), self.facets(page));
        if let Some(pattern) = page.governs {
            let relation = scalar(fit::governing_relation(self.db.taxonomy()));
            text += &format!("relations:\n  {relation}:\n    - {}\n", yaml::quote(pattern));
        }
        text += &format!("---\n\n# {}\n\n{}", markdown::text(page.title), page.body);
        self.documents.push(Document { kind, path, text, id: id.clone() });
        Ok(id)
    }

    /// The title and the summary, and whatever else is required and needs no author.
    fn facets(&self, page: &Page<'_>) -> String {
        let taxonomy = self.db.taxonomy();
        let required = taxonomy.required_facets(page.kind);
        let lines = taxonomy.facets.iter().filter_map(|(key, facet)| {
            let value = match facet.role? {
                Role::Name => page.title.to_owned(),
                Role::Scent => page.summary.to_owned(),
                _ if !required.contains(&key.as_str()) => return None,
                Role::State => match taxonomy.lifecycle_of(page.kind) {
                    Some(lifecycle) => lifecycle.initial.clone(),
                    None => (*taxonomy.permitted_values(page.kind, key).first()?).to_owned(),
                },
                Role::StateEntered | Role::Created | Role::Freshness => self.db.today().to_string(),
                _ => return None,
            };
            Some(format!("{}: {}\n", scalar(key), scalar(&value)))
        });
        lines.collect()
    }

    /// Folders such as `my-app` and `my_app` give one slug, so the later one gets a number.
    fn free_id(&self, page: &Page<'_>) -> Result<String, Fault> {
        let words = page.name.split(|c: char| !c.is_ascii_alphanumeric());
        let words: Vec<_> = words.filter(|it| !it.is_empty()).collect();
        let slug = if words.is_empty() { "area".into() } else { words.join("-").to_lowercase() };
        let scheme = self.db.taxonomy().scheme_of(page.kind);
        let pattern = scheme.and_then(|(_, it)| it.id_pattern().ok());
        let id = |number| {
            let slug = if number == 1 { slug.clone() } else { format!("{slug}-{number}") };
            pattern.as_ref()?.fill(number, &slug)
        };
        let is_free = |id: &String| {
            holders(self.db, id).is_empty() && self.documents.iter().all(|it| it.id != *id)
        };
        (1..1000).filter_map(id).find(is_free).ok_or_else(|| {
            let message = format!("the kind `{}` has no identifier to give", page.kind);
            Fault::new(message, "give it an `identifier.scheme` with a `{slug}`")
        })
    }
}
