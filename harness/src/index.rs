//! The generated parts of the map and the inventory.
//!
//! They are lists, not tables, so that a Markdown formatter has nothing to realign. They hold no
//! count, which two branches would each raise by one, to merge cleanly and be wrong.

use std::ops::Range;

use headwater_engine::page::{outline, role_value};
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::Role;
use headwater_engine::{Db, Fault, Source, path};
use headwater_queries::loaded::always_applied;
use headwater_queries::markdown;

use crate::areas::{Area, areas, documents_of_kind, source_folders};

const BEGIN: &str = "<!-- headwater guard map: begin -->";
const END: &str = "<!-- headwater guard map: end -->";

/// The kinds that have a generated part.
pub(crate) const KINDS: [&str; 2] = ["map", "inventory"];

/// The generated part of one page, as it stands and as the disk gives it.
pub(crate) struct Part<'db> {
    pub(crate) text: &'db str,
    /// The bytes between the markers.
    pub(crate) range: Option<Range<usize>>,
    pub(crate) due: String,
}

impl<'db> Part<'db> {
    pub(crate) fn of(db: &'db dyn Db, page: Source) -> Result<Part<'db>, Fault> {
        let placed = |fault: Fault| fault.in_file(page.path(db));
        let text = page.text(db).map_err(|it| placed(it.fault()))?;
        let writer = Writer { db, folder: path::parent(page.path(db)) };
        let is_map = outline(db, page).kind.as_deref() == Some("map");
        let due = if is_map { writer.map() } else { writer.inventory() };
        Ok(Part { text, range: between_markers(text).map_err(placed)?, due })
    }

    pub(crate) fn is_current(&self) -> bool {
        self.is_in(self.text)
    }

    /// Whether a version of the page has what is due.
    pub(crate) fn is_in<'a>(&'a self, text: &'a str) -> bool {
        let range = between_markers(text).ok().flatten();
        // A merge may have put the lines of two branches in either order.
        let sorted = |text| {
            let mut lines = Vec::from_iter(lines(text));
            lines.sort_unstable();
            lines
        };
        range.is_some_and(|it| sorted(&text[it]) == sorted(&self.due))
    }

    /// The whole page. One without markers gets them at its end.
    fn rewritten(&self) -> String {
        let eol = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let (text, due) = (self.text, format!("\n\n{}\n", self.due).replace('\n', eol));
        match &self.range {
            Some(range) => format!("{}{due}{}", &text[..range.start], &text[range.end..]),
            None if text.ends_with('\n') => format!("{text}{eol}{BEGIN}{due}{END}{eol}"),
            None => format!("{text}{eol}{eol}{BEGIN}{due}{END}{eol}"),
        }
    }
}

/// The lines that are compared. Blank lines, and the counts that older pages have, are left out.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
    let lines = lines.take_while(|it| !it.starts_with("### Kinds of document"));
    lines.map(|it| it.split_once(" (").filter(|_| it.starts_with("### ")).map_or(it, |it| it.0))
}

/// A page with nothing in its generated part.
pub(crate) fn emptied(text: &str) -> Option<String> {
    let range = between_markers(text).ok()??;
    Some(format!("{}\n{}", &text[..range.start], &text[range.end..]))
}

/// Brings the generated parts up to date, and keeps every other byte.
pub fn refresh(db: &dyn Db) -> Result<Plan, Fault> {
    let mut plan = Plan::default();
    for page in KINDS.iter().flat_map(|it| documents_of_kind(db, it)) {
        let part = Part::of(db, page)?;
        if !part.is_current() {
            plan.change(page.path(db), Some(part.text.to_owned()), Some(part.rewritten()));
        }
    }
    Ok(plan)
}

fn between_markers(text: &str) -> Result<Option<Range<usize>>, Fault> {
    // A marker that shares its line with other text is only being talked about.
    let starts = |marker: &str| -> Vec<usize> {
        let is_alone = |at: &usize| {
            let before = text[..*at].rsplit('\n').next().unwrap_or_default();
            let after = text[at + marker.len()..].lines().next().unwrap_or_default();
            before.trim().is_empty() && after.trim().is_empty()
        };
        text.match_indices(marker).map(|(at, _)| at).filter(is_alone).collect()
    };
    match (&starts(BEGIN)[..], &starts(END)[..]) {
        ([], []) => Ok(None),
        (&[begin], &[end]) if begin < end => Ok(Some(begin + BEGIN.len()..end)),
        _ => Err(Fault::new(
            format!("`{BEGIN}` and `{END}` are not one pair"),
            "leave one of each, around the generated lines",
        )),
    }
}

struct Writer<'db> {
    db: &'db dyn Db,
    /// Where links start.
    folder: &'db str,
}

impl Writer<'_> {
    fn map(&self) -> String {
        let area = |area: &Area| {
            let ledger = area.ledger.map_or("no ledger".into(), |it| self.link("ledger", it));
            let patterns: Vec<_> = area.patterns.iter().map(|it| markdown::code(it)).collect();
            let owned = if patterns.is_empty() { "nothing".into() } else { patterns.join(", ") };
            format!("{} ({ledger}) owns {owned}", self.link(&area.name, area.overview))
        };
        [
            list("Read next", self.links(&["inventory", "hazards"])),
            list("Areas", areas(self.db).iter().map(area)),
            list(
                "Always-applied rules",
                always_applied(self.db).iter().map(|it| markdown::code(it)),
            ),
        ]
        .join("\n")
    }

    fn inventory(&self) -> String {
        let (db, areas) = (self.db, areas(self.db));
        let folder = |folder: &String| {
            let owners = areas.iter().filter(|it| it.reaches(folder));
            let owners: Vec<_> = owners.map(|it| self.link(&it.name, it.overview)).collect();
            let owners = if owners.is_empty() { "no owner".into() } else { owners.join(", ") };
            format!("{}: {owners}", markdown::code(&format!("{folder}/")))
        };
        [
            list("Source folders", source_folders(db).iter().map(folder)),
            list("Master plans", self.links(&["master_plan"])),
        ]
        .join("\n")
    }

    fn links(&self, kinds: &[&str]) -> Vec<String> {
        let db = self.db;
        let link = |it| self.link(role_value(db, it, Role::Name).unwrap_or(it.path(db)), it);
        kinds.iter().flat_map(|it| documents_of_kind(db, it)).map(link).collect()
    }

    fn link(&self, text: &str, page: Source) -> String {
        let way = path::relative(self.folder, page.path(self.db));
        format!("[{}]({})", markdown::text(text), markdown::destination(&way))
    }
}

fn list(title: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().map(|it| format!("- {it}\n")).collect();
    let gap = if items.is_empty() { "" } else { "\n" };
    format!("### {title}\n{gap}{}", items.concat())
}
