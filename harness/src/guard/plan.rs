//! The plan guard: masters fix the scope, children cut it, and overviews say only what holds.

use std::collections::{BTreeSet, HashMap};

use headwater_engine::graph::outgoing;
use headwater_engine::suggest::fold;
use headwater_engine::{Db, Fault, Source, Span};
use headwater_queries::author::new::UNWRITTEN;
use headwater_queries::check::{Finding, Rule};

use super::Context;
use super::branch::{Branch, Versions};
use super::record::{Block, Form, Record, Row, words};
use crate::areas::documents_of_kind;

/// What every child plan restates under `## Contract`.
pub const CONTRACT: &[&str] = &[
    "This plan is one cut, and it lands in one pull request.",
    "Work on an identifier that this plan does not cover belongs to another plan.",
    "The catalog of the master is frozen, so a new idea goes into a new master.",
    "A person reviews and merges the work, and nobody pushes it to the default branch.",
    "A claim is made only after the command that proves it has run.",
    "The last todo is the ledger: a row in each touched area, and a pointer on the master.",
];

const FUTURE: &[&str] =
    &["will", "won't", "is going to", "are going to", "we plan to", "we intend to", "coming soon"];

pub(super) fn check(cx: &Context<'_>) -> Result<Vec<Finding>, Fault> {
    let db = cx.db;
    let Versions { present, gone } = Branch::new(cx)?.versions("master_plan")?;
    let mut found = Vec::new();
    for path in gone {
        let remedy = "restore it: its identifiers are cited by the ledgers";
        let message = "this master plan is gone, and its frozen catalog with it";
        found.push(Finding::new(Rule::GuardPlan, &path, Span::WHOLE_FILE, message, remedy));
    }
    let mut prefixes = HashMap::new();
    for (page, earlier) in present {
        let mut master = Plan::read(db, page, &mut found)?;
        master.forbid_todos("a master plan", "move it to a child plan");
        master.require("Design");
        master.check_catalog(&mut prefixes);
        if let Some(earlier) = earlier {
            master.check_frozen(&earlier);
        }
    }
    for page in documents_of_kind(db, "child_plan") {
        let mut child = Plan::read(db, page, &mut found)?;
        child.check_scope(master_of(db, page).map(|it| Record::read(db, it)).transpose()?);
        child.check_contract();
        child.check_last_todo();
    }
    for page in documents_of_kind(db, "overview") {
        let mut overview = Plan::read(db, page, &mut found)?;
        overview.forbid_todos("an overview", "move it to a plan");
        overview.forbid_future();
    }
    Ok(found)
}

/// The identifiers of a master's catalog, as written.
pub(super) fn identifiers(master: &Record) -> impl Iterator<Item = &str> {
    catalog(master).map(identifier)
}

fn catalog(master: &Record) -> impl Iterator<Item = &Row> {
    master.tables.iter().filter(|it| it.section == "catalog").flat_map(|it| &it.rows)
}

fn identifier(row: &Row) -> &str {
    row.cells.first().map_or("", |it| &it.plain)
}

/// What stands before the last hyphen, or else before the final number.
fn prefix(id: &str) -> Option<String> {
    let numbered = || id.split_at(id.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (prefix, rest) = id.rsplit_once('-').unwrap_or_else(numbered);
    (!prefix.is_empty() && !rest.is_empty() && words(id).eq([id]))
        .then(|| fold(prefix).into_owned())
}

fn master_of(db: &dyn Db, child: Source) -> Option<Source> {
    let masters = documents_of_kind(db, "master_plan");
    let cuts = outgoing(db, child).filter(|it| it.entry(db).relation == "cuts");
    cuts.filter_map(|it| it.target(db).node()).find(|it| masters.contains(it))
}

/// Lower-case words with a space around each, so that a phrase is found whatever its punctuation.
fn spaced(text: &str) -> String {
    words(&fold(&text.replace('’', "'"))).fold(" ".to_owned(), |all, word| all + word + " ")
}

fn is_todo(block: &Block) -> bool {
    let prose = block.text.prose.to_lowercase();
    let is_marked = prose.contains("todo:")
        || words(&block.text.prose).any(|it| matches!(it, "TODO" | "FIXME" | "TBD"));
    is_marked
        || match block.form {
            Form::Heading => {
                matches!(spaced(&prose).replace([' ', '-'], "").as_str(), "todo" | "todos")
            }
            Form::Item { .. } => ["[ ]", "[x]"].iter().any(|it| prose.starts_with(it)),
            Form::Other => false,
        }
}

struct Plan<'a> {
    path: &'a str,
    record: Record,
    found: &'a mut Vec<Finding>,
}

impl<'a> Plan<'a> {
    fn read(db: &'a dyn Db, page: Source, found: &'a mut Vec<Finding>) -> Result<Self, Fault> {
        Ok(Plan { path: page.path(db), record: Record::read(db, page)?, found })
    }

    fn report(&mut self, span: Span, message: impl Into<String>, remedy: impl Into<String>) {
        self.found.push(Finding::new(Rule::GuardPlan, self.path, span, message, remedy));
    }

    /// The heading of a section that has to be there and to say something.
    fn require(&mut self, name: &str) -> Option<Span> {
        let heading = self.record.heading(name);
        if self.record.section(name).any(|it| it.form != Form::Heading) {
            return heading;
        }
        let message = format!("the section `## {name}` is missing or empty");
        self.report(heading.unwrap_or_default(), message, "write it");
        None
    }

    fn forbid_todos(&mut self, kind: &str, remedy: &str) {
        let todos = self.record.blocks.iter().filter(|it| is_todo(it));
        for text in Vec::from_iter(todos.map(|it| it.text.clone())) {
            let remedy = if text.plain == UNWRITTEN { "write this section" } else { remedy };
            self.report(text.span, format!("{kind} has a todo"), remedy);
        }
    }

    fn forbid_future(&mut self) {
        let future = |block: &Block| {
            let prose =
                spaced(&block.text.prose).replace(" at will ", " ").replace("'ll ", " will ");
            let phrase = FUTURE.iter().find(|it| prose.contains(&format!(" {it} ")))?;
            Some((block.text.span, phrase))
        };
        for (span, phrase) in Vec::from_iter(self.record.blocks.iter().filter_map(future)) {
            let message = format!("an overview speaks of the future, with `{phrase}`");
            self.report(span, message, "say what holds today, and keep the rest for a plan");
        }
    }

    /// `prefixes` has the master that holds each prefix so far.
    fn check_catalog(&mut self, prefixes: &mut HashMap<String, String>) {
        let items =
            Vec::from_iter(catalog(&self.record).map(|it| (identifier(it).to_owned(), it.span)));
        let Some((first, first_span)) = items.first() else {
            let remedy = "under `## Catalog`, write a table whose first column is the identifier";
            let heading = self.record.heading("Catalog").unwrap_or_default();
            return self.report(heading, "a master plan has no catalog", remedy);
        };
        let (shared, mut seen) = (prefix(first), BTreeSet::new());
        for (id, span) in &items {
            if prefix(id).is_none() {
                self.report(*span, format!("`{id}` is no identifier"), "write it like `PAY-1`");
            } else if shared.is_some() && prefix(id) != shared {
                let message = format!("`{id}` does not have the prefix of `{first}`");
                self.report(*span, message, "keep a catalog under one prefix");
            } else if !seen.insert(fold(id)) {
                self.report(*span, format!("`{id}` is in the catalog twice"), "renumber one");
            }
        }
        if let Some(rival) = shared.and_then(|it| prefixes.insert(it, self.path.to_owned())) {
            let message = format!("the prefix of `{first}` is also that of `{rival}`");
            self.report(*first_span, message, "give the newer master a prefix of its own");
        }
    }

    fn check_frozen(&mut self, earlier: &Record) {
        const REMEDY: &str =
            "restore the catalog, and put new work in a new master with a new prefix";
        let by_id =
            |it| HashMap::<_, _>::from_iter(catalog(it).map(|it| (fold(identifier(it)), it)));
        let (before, now) = (by_id(earlier), by_id(&self.record));
        // A master that had no catalog yet has frozen nothing.
        if before.is_empty() {
            return;
        }
        let mut changes = Vec::new();
        for (id, row) in &now {
            match before.get(id) {
                None => changes.push((row.span, identifier(row), "added to")),
                Some(old) if old != row => changes.push((row.span, identifier(row), "changed in")),
                Some(_) => {}
            }
        }
        let heading = self.record.heading("Catalog").unwrap_or_default();
        let removed = before.iter().filter(|(id, _)| !now.contains_key(*id));
        changes.extend(removed.map(|(_, row)| (heading, identifier(row), "removed from")));
        for (span, id, how) in changes {
            let message = format!("`{id}` was {how} a frozen catalog");
            self.found.push(Finding::new(Rule::GuardPlan, self.path, span, message, REMEDY));
        }
    }

    fn check_scope(&mut self, master: Option<Record>) {
        let headings = (self.require("Covers"), self.require("Does not cover"));
        let Some(master) = master else {
            let remedy = "give it the relation `cuts`, with the id of its master";
            return self.report(Span::WHOLE_FILE, "a child plan cuts no master plan", remedy);
        };
        let (Some(covers), Some(excludes)) = headings else { return };
        let items: BTreeSet<_> = identifiers(&master).map(str::to_uppercase).collect();
        let shared = identifiers(&master).find_map(prefix);
        let named = |section| -> BTreeSet<String> {
            let all = self.record.section(section).flat_map(|it| words(&it.text.plain));
            // Under the prefix `PAY`, `PAY-9` is a wrong identifier and `pay-per-view` is a word.
            let is_numbered = |it: &str| prefix(it) == shared && it.contains(char::is_numeric);
            all.map(str::to_uppercase).filter(|it| items.contains(it) || is_numbered(it)).collect()
        };
        let (covered, excluded) = (named("Covers"), named("Does not cover"));
        if covered.is_empty() {
            self.report(
                covers,
                "a child plan covers no identifier",
                "name items of its master's catalog",
            );
        }
        for (span, named) in [(covers, &covered), (excludes, &excluded)] {
            for id in named.difference(&items) {
                self.report(span, format!("`{id}` is not in the master's catalog"), "correct it");
            }
        }
        for id in covered.intersection(&excluded) {
            self.report(
                excludes,
                format!("`{id}` is both covered and not covered"),
                "name it once",
            );
        }
        let unnamed = items.iter().filter(|it| !covered.contains(*it) && !excluded.contains(*it));
        let unnamed = Vec::from_iter(unnamed.map(|it| format!("`{it}`"))).join(", ");
        if !unnamed.is_empty() {
            let message = format!("a child plan does not say whether it covers {unnamed}");
            self.report(
                excludes,
                message,
                "name each item under `## Covers` or `## Does not cover`",
            );
        }
    }

    fn check_contract(&mut self) {
        let written =
            Vec::from_iter(self.record.section("Contract").map(|it| it.text.plain.as_str()));
        let written = spaced(&written.join(" "));
        let heading = self.record.heading("Contract").unwrap_or_default();
        for item in CONTRACT.iter().filter(|it| !written.contains(&spaced(it))) {
            let message = "a child plan leaves out an item of the contract";
            self.report(heading, message, format!("add under `## Contract`: {item}"));
        }
    }

    fn check_last_todo(&mut self) {
        let Some(heading) = self.require("Todos") else { return };
        let todos = self.record.section("Todos").filter(|it| it.form == Form::Item { depth: 1 });
        let last = todos.last().map(|it| &it.text);
        if !last.is_some_and(|it| it.plain.to_lowercase().contains("ledger")) {
            let remedy =
                "end the list with a ledger row in each touched area, and a pointer on the master";
            self.report(
                last.map_or(heading, |it| it.span),
                "the last todo is not the ledger",
                remedy,
            );
        }
    }
}
