//! Rule files: for each standard, a pointer that a host loads when its agent opens governed code.

mod host;

use headwater_engine::corpus::pages;
use headwater_engine::files::{EntryKind, Folder, entry_kind};
use headwater_engine::page::{outline, role_value};
use headwater_engine::settings::load;
use headwater_engine::taxonomy::{Role, Stage, Taxonomy};
use headwater_engine::yaml::Node;
use headwater_engine::{Database, Db, Digest, Fault, Source, graph, path, suggest};
use rustc_hash::FxHashMap;

use self::host::{FORMS, Form};
use super::{Generated, existing, marker, shelves};
use crate::host::Host;
use crate::markdown;
use crate::reading::read_outlines;
use crate::settings::{Budget, RuleFiles, SETTINGS_PATH, Settings, settings};

const KIND: &str = "agent_rules";
/// How many of the dropped standards a finding names.
const NAMED: usize = 3;

struct Standard {
    page: Source,
    /// What its files are called.
    name: String,
    globs: Vec<String>,
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Rendered {
    /// Paths and texts.
    files: Vec<(String, String)>,
    overruns: Vec<Fault>,
}

/// Works out the rule files alone, and writes nothing.
pub fn plan_rule_files(db: &Database) -> Result<Generated, Fault> {
    // The invalid setting may be `rule_files`, which would remove every rule file.
    if let Some(fault) = settings(db).faults.first() {
        return Err(fault.clone());
    }
    if let Some(wanted) = &settings(db).rule_files {
        unknown_kind(wanted, (db as &dyn Db).taxonomy()).map_or(Ok(()), Err)?;
        read_outlines(db);
    }
    let Rendered { files, overruns } = rendered(db);
    let mut generated = Generated { over_budget: overruns.clone(), ..Generated::default() };
    for (path, text) in files {
        generated.produce(db, path.clone(), text)?;
    }
    generated.outputs.sort();
    for (path, text) in on_disk(db) {
        if generated.outputs.binary_search(&path).is_err() {
            generated.plan.change(&path, Some(text.to_owned()), None);
        }
    }
    Ok(generated)
}

/// The files of an `agent_rules` projection: one for each standard if its output has a placeholder,
/// and otherwise one that lists them all.
pub(super) fn projected(db: &dyn Db, output: &str) -> Result<Vec<(String, String)>, Fault> {
    let Some(wanted @ RuleFiles { budget: Some(budget), .. }) = &settings(db).rule_files else {
        let remedy = format!("add `rule_files: {{{}}}` to {SETTINGS_PATH}", Budget::EXAMPLE);
        return Err(Fault::new("it has no budget", remedy));
    };
    let (standards, folder) = (standards(db, wanted), path::parent(output));
    let files = match output
        .split_once('{')
        .and_then(|(start, rest)| Some((start, rest.split_once('}')?.1)))
    {
        Some((start, end)) => {
            let form = FORMS.iter().find(|it| it.folder == folder).unwrap_or(&FORMS[0]);
            let mut rendered = Rendered::default();
            let file = |it: &Standard| {
                let path = format!("{start}{}{end}", it.name);
                Some((
                    path.clone(),
                    rendered.fit(db, form, path::parent(&path), it, budget.file as usize)?,
                ))
            };
            let files = Vec::from_iter(standards.iter().filter_map(file));
            rendered.overruns.into_iter().next().map_or(Ok(files), Err)?
        }
        None => {
            let line = |it: &Standard| {
                let globs = Vec::from_iter(it.globs.iter().map(|it| markdown::code(it))).join(", ");
                let way = markdown::destination(&path::relative(folder, it.page.path(db)));
                format!("- {globs}: [{}]({way})\n", markdown::text(shelves::label(db, it.page)))
            };
            let lines: String = standards.iter().map(line).collect();
            let text = format!(
                "---\n{}---\n\nBefore you change a file, read the standard that governs it:\n\n{lines}",
                marker::member(KIND)
            );
            vec![(output.to_owned(), text)]
        }
    };
    let sizes = || files.iter().map(|it| it.1.len());
    if sizes().sum::<usize>() > budget.total as usize || sizes().any(|it| it > budget.file as usize)
    {
        let message = format!("its {} bytes are over the budget", sizes().sum::<usize>());
        return Err(Fault::new(message, "narrow `rule_files.kinds`, or raise `rule_files.budget`"));
    }
    Ok(files)
}

/// The rule files that are there now, for any host.
pub(super) fn on_disk(db: &dyn Db) -> impl Iterator<Item = (String, &str)> {
    let paths = FORMS.iter().flat_map(move |form| {
        Folder::at(db, form.folder).entries(db).map(|(name, _)| path::join(form.folder, name))
    });
    paths.filter(|it| is_in_place(it)).filter_map(move |path| {
        let text = existing(db, &path).filter(|it| marker::kind(it) == Some(KIND))?;
        Some((path, text))
    })
}

pub(super) fn is_in_place(path: &str) -> bool {
    FORMS.iter().any(|it| it.holds(path))
}

pub(crate) fn overruns(db: &dyn Db) -> &[Fault] {
    &rendered(db).overruns
}

/// What `taxonomy validate` has against the rule files. It runs before there is a lock to open.
pub fn budget_faults(db: &dyn Db, taxonomy: &Taxonomy) -> Vec<Fault> {
    // What else is wrong with the file is for `check` to say.
    let read = |tree: &Node| Ok(tree.get("rule_files").map(|_| Settings::read(tree)));
    let own = load(db, SETTINGS_PATH, read).ok().flatten().flatten().unwrap_or_default();
    if !own.faults.is_empty() {
        return own.faults;
    }
    Vec::from_iter(match own.rule_files {
        Some(wanted) => unknown_kind(&wanted, taxonomy),
        None => taxonomy.projections.iter().find(|it| it.kind == KIND).map(|it| {
            let message = format!("the `{KIND}` projection `{}` has no budget", it.output);
            let remedy = format!("add `rule_files: {{{}}}` to {SETTINGS_PATH}", Budget::EXAMPLE);
            Fault::new(message, remedy)
        }),
    })
}

fn unknown_kind(wanted: &RuleFiles, taxonomy: &Taxonomy) -> Option<Fault> {
    let kind = wanted.kinds.iter().flatten().find(|it| !taxonomy.kinds.contains_key(*it))?;
    let remedy = suggest::one_of(kind, taxonomy.kinds.keys().map(String::as_str));
    Some(
        Fault::new(format!("`{kind}` under `rule_files` is no kind"), remedy)
            .in_file(SETTINGS_PATH),
    )
}

#[salsa::tracked]
fn rendered(db: &dyn Db) -> Rendered {
    let mut rendered = Rendered::default();
    if let Some(wanted @ RuleFiles { budget: Some(budget), .. }) = &settings(db).rule_files {
        let standards = standards(db, wanted);
        for form in FORMS.iter().filter(|it| wanted.hosts.contains(&it.host)) {
            rendered.add_host(db, form, &standards, budget);
        }
    }
    // Hosts differ by a few bytes, and one finding says all that there is to do.
    rendered.overruns.sort_by(|a, b| a.path.cmp(&b.path));
    rendered.overruns.dedup_by(|a, b| a.path == b.path);
    rendered
}

impl Rendered {
    /// An agent loads the files of one host only, so each host has the whole budget.
    fn add_host(&mut self, db: &dyn Db, form: &Form, standards: &[Standard], budget: &Budget) {
        let (mut total, mut dropped) = (0, Vec::new());
        for standard in standards {
            let Some(text) = self.fit(db, form, form.folder, standard, budget.file as usize) else {
                continue;
            };
            total += text.len();
            if total <= budget.total as usize {
                self.files.push((form.path(&standard.name), text));
            } else {
                dropped.push(standard.page.path(db));
            }
        }
        if !dropped.is_empty() {
            let mut names = dropped[..dropped.len().min(NAMED)].join(", ");
            names.extend(
                (dropped.len() > NAMED).then(|| format!(" and {} more", dropped.len() - NAMED)),
            );
            let message = format!(
                "the rules in {} need {total} bytes of {}, so there is none for {names}",
                form.folder, budget.total
            );
            let remedy = "shorten summaries, narrow `rule_files.kinds`, or raise `budget.total`";
            self.overruns.push(Fault::new(message, remedy).in_file(SETTINGS_PATH));
        }
    }

    /// The text of one file. If it is too long, the summary goes before the pointer does.
    fn fit(
        &mut self,
        db: &dyn Db,
        form: &Form,
        folder: &str,
        standard: &Standard,
        limit: usize,
    ) -> Option<String> {
        let (page, path) = (standard.page, standard.page.path(db));
        let subject = match form.host {
            Host::ClaudeCode | Host::Cursor => "this file".to_owned(),
            Host::Codex => "a file at those paths".to_owned(),
            // VS Code applies `src/**` to a `src` at any depth, even above the repository.
            Host::Copilot => {
                format!("a file at `{}` from the repository's root", standard.globs.join("`, `"))
            }
        };
        // The notice is short, since a formatter would fold a longer one.
        let pointer = format!(
            "---\n\"{}\": \"{KIND}. Do not edit.\"\n{}---\n\nBefore you change {subject}, read the standard that governs it: [{}]({}).\n",
            marker::KEY,
            (form.scope)(&standard.globs),
            markdown::text(shelves::label(db, page)),
            markdown::destination(&path::relative(folder, path)),
        );
        let summary = role_value(db, page, Role::Scent)
            .map(|it| format!("In short: {}\n", markdown::text(it)));
        let size = pointer.len() + summary.as_ref().map_or(0, String::len);
        if size <= limit {
            return Some(pointer + &summary.unwrap_or_default());
        }
        let (outcome, trim) = match pointer.len() <= limit {
            true => ("has no summary", "shorten the summary"),
            false => ("is left out", "govern fewer or shorter patterns"),
        };
        let message = format!("its rule file needs {size} bytes of {limit}, so it {outcome}");
        self.overruns
            .push(Fault::new(message, format!("{trim}, or raise `budget.file`")).in_file(path));
        Some(pointer).filter(|it| it.len() <= limit)
    }
}

/// The standards in force that govern code. Satellites come last, so that they are dropped first.
fn standards(db: &dyn Db, wanted: &RuleFiles) -> Vec<Standard> {
    let taxonomy = db.taxonomy();
    let is_standard = |kind: &str| match &wanted.kinds {
        Some(kinds) => taxonomy.admits(kinds, kind),
        None => {
            kind == "standard" || taxonomy.purpose_of(kind).is_some_and(|it| it.0 == "constraint")
        }
    };
    let mut standards = Vec::new();
    for &page in pages(db) {
        let outline = outline(db, page);
        if let Some(id) = &outline.id
            && outline.typed_kind().is_some_and(is_standard)
            && !matches!(outline.stage(taxonomy), Some(Stage::Initial | Stage::Terminal))
        {
            let name = id.replace(|c: char| !c.is_ascii_alphanumeric(), "-").to_ascii_lowercase();
            standards.push(Standard { page, name, globs: governed(db, page) });
        }
    }
    standards.retain(|it| !it.globs.is_empty());

    let mut uses = FxHashMap::<_, usize>::default();
    standards.iter().for_each(|it| *uses.entry(it.name.clone()).or_default() += 1);
    for standard in standards.iter_mut().filter(|it| uses[&it.name] > 1) {
        let digest = Digest::of(standard.page.path(db).as_bytes()).to_string();
        standard.name = format!("{}-{}", standard.name, &digest[digest.len() - 8..]);
    }
    standards.sort_by_cached_key(|it| is_satellite(db, it.page));
    standards
}

fn governed(db: &dyn Db, page: Source) -> Vec<String> {
    let halves = graph::outgoing(db, page).filter(|it| it.entry(db).governs(db.taxonomy()));
    let patterns = halves.filter_map(|it| it.target(db).tree_patterns()).flatten();
    let glob = |pattern: &String| match entry_kind(db, pattern).is_some_and(EntryKind::is_folder) {
        true => host::glob(pattern) + "/**",
        false => host::glob(pattern),
    };
    let mut globs: Vec<_> = patterns.map(glob).collect();
    globs.sort();
    globs.dedup();
    globs
}

/// Whether an edge, written at either end, has another document as its nucleus.
fn is_satellite(db: &dyn Db, page: Source) -> bool {
    let writer_is_nucleus = |half: graph::Half| {
        let entry = half.entry(db);
        let nucleus = entry.declaration(db.taxonomy()).nucleus?;
        half.target(db).node().map(|_| nucleus == entry.end)
    };
    graph::outgoing(db, page).any(|it| writer_is_nucleus(it) == Some(false))
        || graph::incoming(db, page).iter().any(|&it| writer_is_nucleus(it) == Some(true))
}
