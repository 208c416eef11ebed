//! Probe documents: a task, and what a session that was given it is expected to do.

use std::ops::Range;

use headwater_engine::corpus::pages;
use headwater_engine::graph::{Target, outgoing};
use headwater_engine::page::{self, Heading, outline, unreadable_as};
use headwater_engine::yaml::{self, Node};
use headwater_engine::{Db, Fault, Lines, Source, Span, suggest};
use headwater_queries::check::Rule;
use pulldown_cmark::{Event, Tag, TagEnd};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probe {
    pub id: String,
    pub path: String,
    pub category: Category,
    pub expectation: Expectation,
    pub examines: Examines,
    /// The wordings of the task. There is none if `## Task` is absent or empty.
    #[serde(skip)]
    pub phrasings: Vec<String>,
}

named! {
    pub enum Category {
        Discovery = "discovery",
        Sufficiency = "sufficiency",
        Navigability = "navigability",
        Consistency = "consistency",
    }
}

named! {
    /// An expectation without its data.
    pub enum Form {
        Opened = "opened",
        NotOpened = "not_opened",
        Cited = "cited",
        Answered = "answered",
        Patched = "patched",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expectation {
    Opened,
    NotOpened,
    Cited,
    /// `expected` is a non-empty proper subset of `answers`.
    Answered {
        answers: Vec<String>,
        expected: Vec<String>,
    },
    /// The oracle is the id of a rule of `check`.
    Patched {
        oracle: String,
    },
    /// The probe lacks what its form needs. No run is planned, and its sessions get no verdict.
    #[serde(skip)]
    Broken {
        form: Form,
        fault: Fault,
    },
}

/// What the entries under `examines` bind to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Examines {
    pub documents: Vec<Examined>,
    /// Normalized paths, or patterns of paths.
    pub anchors: Vec<String>,
    /// Where an entry binds to nothing.
    #[serde(skip)]
    pub(crate) unbound: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Examined {
    pub id: String,
    pub path: String,
}

impl Expectation {
    pub fn form(&self) -> Form {
        match self {
            Expectation::Opened => Form::Opened,
            Expectation::NotOpened => Form::NotOpened,
            Expectation::Cited => Form::Cited,
            Expectation::Answered { .. } => Form::Answered,
            Expectation::Patched { .. } => Form::Patched,
            Expectation::Broken { form, .. } => *form,
        }
    }

    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Expectation::Broken { fault, .. } => Some(fault),
            _ => None,
        }
    }
}

impl Form {
    /// Whether it is a predicate over what the probe examines.
    pub(crate) fn needs_targets(self) -> bool {
        matches!(self, Form::Opened | Form::NotOpened | Form::Cited)
    }
}

impl Examines {
    /// The paths of the documents, and then the anchors.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.documents.iter().map(|it| &it.path).chain(&self.anchors).map(String::as_str)
    }
}

/// The probes of a corpus.
pub struct Probes {
    /// Sorted by identifier.
    pub(crate) known: Vec<Probe>,
    /// Errors of probes that cannot be identified or read. Skipping one would silently change the
    /// denominator of a rate.
    pub(crate) faults: Vec<Fault>,
}

pub fn probes(db: &dyn Db) -> Probes {
    let (mut known, mut faults) = (Vec::new(), Vec::new());
    for &page in pages(db) {
        let probe = match outline(db, page).typed_kind() {
            Some("probe") => read(db, page),
            _ => match unreadable_as(db, page, "probe") {
                Some(fault) => Err(fault.clone()),
                None => continue,
            },
        };
        match probe {
            Ok(probe) => known.push(probe),
            Err(fault) => faults.push(fault.in_file(page.path(db))),
        }
    }
    known.sort_by(|a, b| a.id.cmp(&b.id));
    let mut shared = Vec::new();
    for pair in known.windows(2).filter(|it| it[0].id == it[1].id) {
        let message = format!("{} has the identifier `{}` too", pair[0].path, pair[0].id);
        faults.push(Fault::new(message, "give one of them another").in_file(&pair[1].path));
        shared.push(pair[0].id.clone());
    }
    known.retain(|it| !shared.contains(&it.id));
    Probes { known, faults }
}

impl Probes {
    /// By its identifier or its path.
    pub fn find(&self, name: &str) -> Result<&Probe, Fault> {
        self.known.iter().find(|it| it.id == name || it.path == name).ok_or_else(|| {
            let remedy = match suggest::nearest(name, self.known.iter().map(|it| it.id.as_str())) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => "use the `id` of a probe".to_owned(),
            };
            Fault::new(format!("there is no probe `{name}`"), remedy)
        })
    }
}

fn read(db: &dyn Db, page: Source) -> Result<Probe, Fault> {
    let text = page.text(db).map_err(|it| it.fault())?;
    let fields = page::fields_or_empty(db, page);
    let required = |key: &str| {
        fields.get(key).filter(|it| !it.is_null()).ok_or_else(|| {
            Fault::new(format!("the probe has no `{key}`"), format!("add `{key}:` to it"))
        })
    };
    let id = required("id")?.deserialize()?;
    let category = required("probe_category")?.deserialize()?;
    let declared = required("expectation")?;
    let form: Form = declared.deserialize()?;
    let sections = Sections { text, headings: &page::body(db, page).headings };

    let examines = examines(db, page);
    let expectation = expectation(form, declared.span, fields, &sections, &examines)
        .unwrap_or_else(|it| Expectation::Broken { form, fault: it.in_file(page.path(db)) });
    let (path, phrasings) = (page.path(db).to_owned(), sections.phrasings());
    Ok(Probe { id, path, category, expectation, examines, phrasings })
}

fn expectation(
    form: Form,
    declared: Span,
    fields: &Node,
    sections: &Sections<'_>,
    examines: &Examines,
) -> Result<Expectation, Fault> {
    let oracle = fields.get("oracle").filter(|it| !it.is_null() && it.text() != Some("none"));
    if let Some(oracle) = oracle.filter(|_| form != Form::Patched) {
        let message = format!("only a `patched` probe has an oracle, and this one is `{form}`");
        return Err(Fault::new(message, "write `oracle: none`").at(oracle.span));
    }
    let key = sections.key_block();
    let lists_answers = |it: &&Node| it.get("answers").is_some();
    if let Some(key) = key.iter().flatten().find(lists_answers).filter(|_| form != Form::Answered) {
        let message = format!("only an `answered` probe has answers, and this one is `{form}`");
        return Err(Fault::new(message, "remove the block").at(key.span));
    }
    let expectation = match form {
        Form::Opened => Expectation::Opened,
        Form::NotOpened => Expectation::NotOpened,
        Form::Cited => Expectation::Cited,
        Form::Answered => answered(key.transpose()?, declared)?,
        Form::Patched => patched(oracle, declared)?,
    };

    if form.needs_targets() && examines.paths().next().is_none() {
        let message = format!("the probe expects `{form}`, but examines nothing that exists");
        let remedy = "name a document or a file under `relations.examines`";
        return Err(Fault::new(message, remedy).at(declared));
    }
    Ok(expectation)
}

fn answered(key: Option<Node>, declared: Span) -> Result<Expectation, Fault> {
    #[derive(Deserialize)]
    struct Key {
        answers: Vec<String>,
        expected: Vec<String>,
    }

    let node = key.ok_or_else(|| {
        let remedy = "put a `yaml` block with the lists `answers` and `expected` under `## Key`";
        Fault::new("an `answered` probe needs a closed set of answers", remedy).at(declared)
    })?;
    let Key { answers, expected } = node.deserialize()?;
    let fault = if let Some(stray) = expected.iter().find(|it| !answers.contains(it)) {
        Fault::new(format!("`{stray}` is expected, but is not in `answers`"), "add it there")
    } else if expected.is_empty() {
        Fault::new("no answer is expected", "list the right answers under `expected`")
    } else if answers.iter().all(|it| expected.contains(it)) {
        Fault::new("every answer is expected, so none can fail", "add a wrong one to `answers`")
    } else {
        return Ok(Expectation::Answered { answers, expected });
    };
    Err(fault.at(node.get("expected").map_or(declared, |it| it.span)))
}

fn patched(oracle: Option<&Node>, declared: Span) -> Result<Expectation, Fault> {
    let remedy = "name a rule that `headwater rule` lists under `oracle`";
    let node = oracle
        .ok_or_else(|| Fault::new("a `patched` probe needs an oracle", remedy).at(declared))?;
    let oracle: String = node.deserialize()?;
    if Rule::from_id(&oracle).is_some() {
        return Ok(Expectation::Patched { oracle });
    }
    let nearest = suggest::nearest(&oracle, Rule::ALL.iter().map(|it| it.id()));
    let remedy = nearest.map_or(remedy.to_owned(), |it| format!("did you mean `{it}`?"));
    Err(Fault::new(format!("the oracle `{oracle}` is no rule of `check`"), remedy).at(node.span))
}

fn examines(db: &dyn Db, page: Source) -> Examines {
    let mut examines = Examines::default();
    for half in outgoing(db, page).filter(|it| it.entry(db).key(db.taxonomy()) == "examines") {
        match half.target(db) {
            Target::Node(node) => examines.documents.push(Examined {
                id: outline(db, *node).id.clone().map(String::from).unwrap_or_default(),
                path: node.path(db).to_owned(),
            }),
            Target::Anchor(anchor) => examines.anchors.extend_from_slice(&anchor.patterns),
            Target::Unbound(_) => examines.unbound.push(half.span(db)),
        }
    }
    examines
}

struct Sections<'a> {
    text: &'a str,
    headings: &'a [Heading],
}

impl Sections<'_> {
    fn headings(&self) -> impl Iterator<Item = &Heading> {
        self.headings.iter().filter(|it| !it.is_quoted)
    }

    /// What stands under a heading, with its subsections.
    fn section(&self, title: &str) -> Option<Range<usize>> {
        let mut headings = self.headings();
        let heading = headings.find(|it| it.level > 1 && it.text.eq_ignore_ascii_case(title))?;
        let next = headings.find(|it| it.level <= heading.level);
        Some(heading.span.range().end..next.map_or(self.text.len(), |it| it.span.range().start))
    }

    /// The task, cut at each `### Phrasing N`.
    fn phrasings(&self) -> Vec<String> {
        let Some(task) = self.section("Task") else { return Vec::new() };
        let cuts = self.headings().filter(|it| {
            task.contains(&it.span.range().start) && it.slug.split('-').next() == Some("phrasing")
        });
        let (mut parts, mut start) = (Vec::new(), task.start);
        for cut in cuts.map(|it| it.span.range()) {
            parts.push(&self.text[start..cut.start]);
            start = cut.end;
        }
        parts.push(&self.text[start..task.end]);
        let parts = parts.into_iter().map(str::trim).filter(|it| !it.is_empty());
        parts.map(|it| it.replace("\r\n", "\n")).collect()
    }

    /// The first code block under `Key`, or else under `Expectation`.
    fn key_block(&self) -> Option<Result<Node, Fault>> {
        let block = ["Key", "Expectation"].iter().find_map(|it| self.code(self.section(it)?))?;
        Some(yaml::parse_part(&Lines::new(self.text), block))
    }

    fn code(&self, section: Range<usize>) -> Option<Range<usize>> {
        let mut lines = page::events(&self.text[..section.end], section.start)
            .skip_while(|(event, _)| !matches!(event, Event::Start(Tag::CodeBlock(_))))
            .skip(1)
            .take_while(|(event, _)| *event != Event::End(TagEnd::CodeBlock))
            .map(|(_, range)| range);
        let first = lines.next()?;
        // An indented block's first line has to keep the indent that its others have.
        let start = self.text[..first.start].trim_end_matches(' ').len();
        Some(start..lines.last().unwrap_or(first).end)
    }
}
