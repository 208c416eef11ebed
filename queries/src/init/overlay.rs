//! Writes the declaration, and the overlay that fits the starter taxonomy to a repository.

use headwater_engine::edit::scalar;
use headwater_engine::edit::settings::set_text;
use headwater_engine::matches::glob_matches;
use headwater_engine::page::{PAGE, states};
use headwater_engine::taxonomy::{self, Role, Stage, Taxonomy};
use headwater_engine::yaml::{self, quote};
use headwater_engine::{Db, glob, path};

use super::facets::{self, Key};
use super::record::Record;
use super::shelves::{self, Kinds, Shelf};
use super::survey::Survey;
use super::{OVERLAY_PATH, PACKAGE};

const SOURCE_FOLDERS: [&str; 11] = [
    "app", "apps", "cmd", "crates", "internal", "lib", "packages", "pkg", "services", "source",
    "src",
];

pub(super) fn declaration(root: &str, excluded: &[String]) -> String {
    let root = scalar(if root.is_empty() { "." } else { root });
    let mut text = format!(
        "taxonomy:\n  package: {PACKAGE}\n  version: 1.0.0\n  overlay: {OVERLAY_PATH}\ncorpus:\n  root: {root}\n  infer: true\n"
    );
    text += if excluded.is_empty() { "" } else { "  exclude:\n" };
    for path in excluded {
        text += &format!("    - path: {}\n      reason: no document\n", scalar(path));
    }
    text
}

/// The lines under each operation.
#[derive(Default)]
struct Overlay {
    removed: Vec<String>,
    overridden: Vec<String>,
    added: Vec<String>,
}

pub(super) fn first(db: &dyn Db, root: &str, shelves: &[Shelf], records: &[Record]) -> String {
    let (starter, keys, mut overlay) = (db.taxonomy(), facets::keys(records), Overlay::default());
    overlay.fit_facets(starter, &keys, records);
    let created = keys.iter().find(|it| it.role == Role::Created).map_or("date", |it| it.chosen);
    shelves.iter().for_each(|shelf| overlay.add_shelf(starter, shelf, created));

    // The kinds that have no documents yet get folders inside the corpus.
    let manual = if root.is_empty() { "docs" } else { root };
    for (name, shelf) in
        starter.shelves.iter().filter(|(name, _)| !shelves.iter().any(|it| it.name == **name))
    {
        let pattern = shelf.path.replacen("docs", manual, 1);
        if pattern != shelf.path {
            overlay.overridden.push(format!("shelves.{name}.path: {}", scalar(&pattern)));
        }
    }
    // Every other page counts too, and can govern code.
    overlay.added.extend([
        format!("shelves.{PAGE}: {{path: {}, homogeneous: true, kind: {PAGE}}}", quote(&path::join(root, "**"))),
        format!("identifier_schemes.{PAGE}: {{pattern: \"{{namespace}}-{{slug}}\", namespace: PAGE, allocation: minted-once}}"),
        format!("kinds.{PAGE}: {{is_a: document, purpose: behavior, identifier: {{scheme: {PAGE}}}}}"),
    ]);
    let scope = SOURCE_FOLDERS.map(|it| format!("{it}/**"));
    let scope = scope
        .iter()
        .filter(|it| glob::literal_prefix(it) != root && !glob_matches(db, it).is_empty());
    let scope: Vec<_> = scope.map(String::as_str).collect();
    overlay
        .added
        .extend((!scope.is_empty()).then(|| format!("anchors.code.scope: [{}]", scope.join(", "))));

    let header = "# Fits the starter taxonomy to this repository. After a change, run `headwater taxonomy resolve`.\n";
    let removed: Vec<_> = overlay.removed.iter().map(|it| format!("- {it}")).collect();
    let blocks = [("remove", &removed), ("override", &overlay.overridden), ("add", &overlay.added)];
    let blocks = blocks
        .iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(name, lines)| format!("{name}:\n{}", indented(lines)));
    format!("{header}{}", blocks.collect::<String>())
}

/// The overlay with shelves for folders that have appeared since, if there are any and it ends as
/// [`first`] left it.
pub(super) fn extended(db: &dyn Db, survey: &Survey, kinds: &Kinds) -> Option<String> {
    let (taxonomy, consumer) = (db.taxonomy(), db.consumer());
    let is_new = |it: &&Record| {
        path::is_under(&it.path, &consumer.root)
            && headwater_engine::corpus::exclusion(consumer, &it.path).is_none()
            && it.fields.get("id").is_none()
            && shelves::wants_shelf(taxonomy, it)
    };
    let records: Vec<_> = survey.records.iter().filter(is_new).collect();
    let (_, mut text) = super::read(db, OVERLAY_PATH).filter(|_| db.lock().package == PACKAGE)?;
    let (mut overlay, mut moved) = (Overlay::default(), Vec::new());
    let is_vacant = |name| {
        let is_empty = |it: &taxonomy::Shelf| {
            glob_matches(db, &it.path).iter().all(|it| !path::is_markdown(it))
        };
        taxonomy.shelves.get(name).is_some_and(|it| it.layout.is_none() && is_empty(it))
    };
    for shelf in shelves::find(&records, taxonomy, kinds, false) {
        // As on a first run, they take the starter's shelf, and so its kind and identifiers.
        if shelf.layout.is_none() && is_vacant(shelf.family) && !moved.contains(&shelf.family) {
            text = with_shelf_at(text, shelf.family, &shelf.pattern)?;
            moved.push(shelf.family);
        } else {
            overlay.add_shelf(taxonomy, &shelf, taxonomy.key_of(Role::Created)?);
        }
    }
    if overlay.added.is_empty() {
        return (!moved.is_empty()).then_some(text);
    }
    let (kept, opening) = match text.trim_end().strip_suffix("add: {}") {
        Some(kept) => (kept.trim_end(), "add:\n"),
        None if yaml::parse(&text).ok()?.get("add").is_none() => (text.trim_end(), "add:\n"),
        None => (text.trim_end(), ""),
    };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let extended = kept.to_owned()
        + &format!("\n{opening}{}", indented(&overlay.added)).replace('\n', line_end);
    let last = yaml::parse(&extended).ok()?.members().last()?.key.clone();
    (last == "add").then_some(extended)
}

fn with_shelf_at(mut text: String, shelf: &str, pattern: &str) -> Option<String> {
    let tree = yaml::parse(&text).ok()?;
    // `add` has to stay last, for the next run.
    if let (None, Some(add)) = (tree.get("override"), tree.member("add")) {
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        text.insert_str(add.key_span.start as usize, &format!("override: {{}}{line_end}"));
    }
    let (whole, part) = (format!("shelves.{shelf}"), format!("shelves.{shelf}.path"));
    match tree.find(["override", &whole]) {
        Some(_) => set_text(&text, &["override", &whole, "path"], pattern).ok(),
        None => set_text(&text, &["override", &part], pattern).ok(),
    }
}

fn indented(lines: &[String]) -> String {
    lines.iter().flat_map(|it| it.lines()).map(|line| format!("  {line}\n")).collect()
}

impl Overlay {
    fn add_shelf(&mut self, starter: &Taxonomy, shelf: &Shelf, created: &str) {
        let Shelf { name, family, pattern, .. } = shelf;
        let is_own = name != family;
        let lines = if is_own { &mut self.added } else { &mut self.overridden };
        let layout = shelf.layout.as_ref().filter(|_| !pattern.contains("*/"));
        let layout = layout.map(|it| {
            format!(", layout: {}", quote(&it.replace("{created", &format!("{{{created}"))))
        });
        let title = starter.shelves.get(name).and_then(|it| it.title.as_deref());
        lines.push(format!(
            "shelves.{name}: {{{}path: {}, homogeneous: true, kind: {name}{}}}",
            title.map(|it| format!("title: {}, ", quote(it))).unwrap_or_default(),
            quote(pattern),
            layout.unwrap_or_default()
        ));
        if let Some((namespace, digits)) = &shelf.scheme {
            let (rest, allocation) = match digits {
                Some(digits) => (format!("{{seq:0{digits}d}}"), "reconcile-first"),
                None => ("{slug}".to_owned(), "minted-once"),
            };
            let namespace = quote(namespace);
            lines.push(format!("identifier_schemes.{name}: {{pattern: \"{{namespace}}-{rest}\", namespace: {namespace}, allocation: {allocation}}}"));
        }
        if is_own {
            let purpose = starter.purpose_of(family).map_or("", |(name, _)| name);
            let identifier =
                shelf.scheme.as_ref().map(|_| format!(", identifier: {{scheme: {name}}}"));
            lines.push(format!(
                "kinds.{name}: {{is_a: document, purpose: {purpose}{}}}",
                identifier.unwrap_or_default()
            ));
        } else if shelf.scheme.is_none() {
            self.removed
                .extend([format!("kinds.{name}.identifier"), format!("identifier_schemes.{name}")]);
        }
    }

    fn fit_facets(&mut self, starter: &Taxonomy, keys: &[Key], records: &[Record]) {
        for &Key { role, usual, chosen } in keys {
            let facet = match role {
                Role::State => self.fit_states(starter, records, usual, chosen),
                _ if chosen == usual => None,
                Role::Name => Some(" {role: name, type: string, volatility: mutable}".to_owned()),
                Role::Scent => Some(" {role: scent, type: string, volatility: mutable}".to_owned()),
                Role::Created => {
                    Some(" {role: created, type: date, volatility: stable}".to_owned())
                }
                Role::StateEntered => {
                    Some(" {role: state_entered, type: date, volatility: mutable}".to_owned())
                }
                _ => Some(
                    " {role: freshness, type: date, volatility: mutable, stale_after_days: 365}"
                        .to_owned(),
                ),
            };
            let lines = if chosen == usual { &mut self.overridden } else { &mut self.added };
            lines.extend(facet.map(|it| format!("facets.{chosen}:{it}")));
            self.removed.extend((chosen != usual).then(|| format!("facets.{usual}")));
        }
        if !self.removed.is_empty() {
            let chosen: Vec<_> = keys.iter().map(|it| it.chosen).collect();
            self.overridden
                .push(format!("kinds.document.facets.optional: [{}]", chosen.join(", ")));
        }
    }

    /// The state facet, unless the starter's will do. Its lifecycle lets a document move in any way
    /// but back, since nobody has said more.
    fn fit_states(
        &mut self,
        starter: &Taxonomy,
        records: &[Record],
        usual: &str,
        chosen: &str,
    ) -> Option<String> {
        let (spellings, facet) = (facets::spellings(records, chosen), starter.facets.get(usual)?);
        if chosen == usual && spellings.values().all(|it| starter.state(it).is_some()) {
            return None;
        }
        let spelled = |state| scalar(spellings.get(state).copied().unwrap_or(state));
        let known = facet.values.iter().map(|it| it.text());
        let all: Vec<_> = known
            .chain(spellings.keys().copied().filter(|it| starter.state(it).is_none()))
            .collect();

        let (mut values, mut guidance, mut transitions) =
            (String::new(), String::new(), String::new());
        for &state in &all {
            let (role, meaning) = match states::stage(state) {
                Stage::Initial => ("initial", "Not in force yet."),
                Stage::Terminal => ("terminal-retained", "Not in force, and kept for the record."),
                _ => ("live", "In force."),
            };
            values += &format!("\n    - {{value: {}, role: {role}}}", spelled(state));
            guidance += &format!(
                "\n    {}: {}",
                spelled(state),
                facet.guidance.get(state).map_or(meaning, |it| it)
            );
            let may_follow = |next: &&str| {
                *next != state && (role == "initial" || states::stage(next) != Stage::Initial)
            };
            let exits: Vec<_> = all.iter().copied().filter(may_follow).map(spelled).collect();
            if states::stage(state) != Stage::Terminal {
                transitions += &format!("\n  {}: [{}]", spelled(state), exits.join(", "));
            }
        }
        self.overridden.extend([
            format!("regimes.lifecycle.standard.initial: {}", spelled("draft")),
            format!("regimes.lifecycle.standard.transitions:{transitions}"),
            format!("relations.supersedes.on_target.set_state: {}", spelled("superseded")),
        ]);
        Some(format!(
            "\n  role: state\n  volatility: mutable\n  values:{values}\n  guidance:{guidance}"
        ))
    }
}
