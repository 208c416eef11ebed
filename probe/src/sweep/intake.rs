//! Reads back what a sweep returned, and carries only the findings whose citations hold.

use std::collections::HashMap;

use headwater_engine::corpus::page_at;
use headwater_engine::page::outline;
use headwater_engine::yaml::{self, Node};
use headwater_engine::{Db, Fault, Lines, Source, Span, path, suggest};
use serde::Deserialize;

use super::proposal::{self, Proposal, are_joined};
use super::{Class, Slice, slice};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Intake {
    pub slice: Slice,
    /// Why the whole file is refused. Then no finding was read.
    pub refusal: Option<Fault>,
    pub findings: Vec<Finding>,
    pub refused: Vec<Refused>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    pub class: Class,
    pub message: String,
    pub remedy: &'static str,
    /// Never empty. The finding sits on the first.
    pub documents: Vec<String>,
    pub evidence: Vec<Evidence>,
    pub proposal: Option<Proposal>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evidence {
    pub path: String,
    /// Where the quotation starts.
    pub span: Span,
    pub quote: String,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// Its place in the file's list, from 1.
    pub number: usize,
    pub line: u32,
    pub reason: Fault,
}

impl Finding {
    /// The first quotation from its first document.
    pub fn span(&self) -> Span {
        let first = self.evidence.iter().find(|it| it.path == self.documents[0]);
        first.map_or(Span::WHOLE_FILE, |it| it.span)
    }
}

#[derive(Deserialize)]
struct Written {
    class: Class,
    message: String,
    documents: Vec<String>,
    evidence: Vec<Quotation>,
    proposal: Option<proposal::Written>,
}

#[derive(Deserialize)]
struct Quotation {
    path: String,
    quote: String,
}

pub fn intake(db: &dyn Db, text: &str) -> Intake {
    let file = yaml::parse(text);
    let under = file.as_ref().ok().and_then(|it| it.get("slice")?.text()).unwrap_or(".");
    let (findings, refused) = (Vec::new(), Vec::new());
    let mut intake = Intake { slice: slice(db, under), refusal: None, findings, refused };
    let items = file.as_ref().map_err(Fault::clone).and_then(|it| items(db, it));
    let mut texts = Texts::new();
    for (index, item) in items.iter().copied().flatten().enumerate() {
        match spelled(item)
            .and_then(|()| item.deserialize())
            .and_then(|it| verify(db, &mut texts, it))
        {
            Ok(finding) => intake.findings.push(finding),
            Err(reason) => {
                intake.refused.push(Refused { number: index + 1, line: item.span.line, reason });
            }
        }
    }
    Intake { refusal: items.err(), ..intake }
}

fn items<'a>(db: &dyn Db, file: &'a Node) -> Result<&'a [Node], Fault> {
    let template = "start from the template that `headwater sweep plan` prints";
    if file.map().is_none() {
        return Err(Fault::new(
            format!("the file is {}, not a mapping", file.describe()),
            template,
        ));
    }
    let stated = file.get("taxonomy").and_then(Node::text);
    let stated = stated.ok_or_else(|| Fault::new("the file names no `taxonomy`", template))?;
    let current = db.lock().digest.to_string();
    if stated != current {
        let message = format!("the sweep was made under the taxonomy {stated}, not {current}");
        return Err(Fault::new(message, "plan the sweep again"));
    }
    if file.get("findings").is_none() {
        return Err(Fault::new("the file has no key `findings`", template));
    }
    file.get("findings").and_then(Node::list).ok_or_else(|| {
        Fault::new("`findings` is no list", "write `findings: []` if there are none")
    })
}

/// Unknown keys are passed over, which must not lose a proposal under a mistyped one.
fn spelled(item: &Node) -> Result<(), Fault> {
    let is_typo = |key: &str| key != "proposal" && suggest::nearest(key, ["proposal"]).is_some();
    match item.members().iter().find(|it| is_typo(&it.key)) {
        Some(it) => Err(Fault::new(format!("`{}` is no key", it.key), "did you mean `proposal`?")),
        None => Ok(()),
    }
}

fn verify<'db>(
    db: &'db dyn Db,
    texts: &mut Texts<'db>,
    written: Written,
) -> Result<Finding, Fault> {
    let Written { class, message, documents, evidence, proposal } = written;
    let parts = [
        ("message", message.trim().is_empty()),
        ("documents", documents.is_empty()),
        ("evidence", evidence.is_empty()),
    ];
    if let Some((key, _)) = parts.iter().find(|(_, is_empty)| *is_empty) {
        return Err(Fault::new(format!("`{key}` is empty"), "fill it in, or drop the finding"));
    }
    let pages = documents.iter().map(|written| {
        typed_page(db, written).ok_or_else(|| {
            Fault::new(format!("{written} is no typed document"), "use a path from the briefing")
        })
    });
    let pages = pages.collect::<Result<Vec<_>, _>>()?;
    let evidence = evidence.into_iter().map(|it| locate(db, texts, &pages, it));
    let evidence = evidence.collect::<Result<_, _>>()?;
    let proposal = proposal.map(|it| proposal::verify(db, it)).transpose()?;
    if let (Some(relation), &[a, b]) = (class.implied_relation(), pages.as_slice())
        && are_joined(db, relation, [a, b])
    {
        let message = format!("the two documents are joined by `{relation}` already");
        return Err(Fault::new(message, "drop the finding"));
    }
    let documents = pages.iter().map(|it| it.path(db).to_owned()).collect();
    Ok(Finding { class, message, remedy: class.remedy(), documents, evidence, proposal })
}

fn typed_page(db: &dyn Db, written: &str) -> Option<Source> {
    let page = page_at(db, &path::normalize(written).ok()?)?;
    outline(db, page).typed_kind().map(|_| page)
}

fn locate<'db>(
    db: &'db dyn Db,
    texts: &mut Texts<'db>,
    pages: &[Source],
    quotation: Quotation,
) -> Result<Evidence, Fault> {
    let Quotation { path, quote } = quotation;
    let page = typed_page(db, &path).filter(|it| pages.contains(it)).ok_or_else(|| {
        Fault::new(format!("{path} is quoted, but is not under `documents`"), "add it there")
    })?;
    let text = page.text(db).map_err(|it| it.fault())?;
    let prose = texts.entry(page).or_insert_with(|| Collapsed::new(text));
    let span = prose.find(&quote).ok_or_else(|| {
        let remedy = "copy the passage exactly, with its letter case and markup";
        Fault::new(format!("{path} does not say \"{}\"", quote.trim()), remedy)
    })?;
    Ok(Evidence { path: page.path(db).to_owned(), span, quote })
}

/// The pages that have been quoted so far.
type Texts<'db> = HashMap<Source, Collapsed<'db>>;

/// A text with one space for each run of white space.
struct Collapsed<'a> {
    text: String,
    /// Where each word starts here, and in the original.
    starts: Vec<(usize, usize)>,
    lines: Lines<'a>,
}

impl<'a> Collapsed<'a> {
    fn new(original: &'a str) -> Collapsed<'a> {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for word in original.split_whitespace() {
            starts.push((text.len(), word.as_ptr().addr() - original.as_ptr().addr()));
            text.extend([word, " "]);
        }
        Collapsed { text, starts, lines: Lines::new(original) }
    }

    /// Where a quotation starts in the original.
    fn find(&self, quote: &str) -> Option<Span> {
        let quote = quote.split_whitespace().collect::<Vec<_>>().join(" ");
        let at = memchr::memmem::find(self.text.as_bytes(), quote.as_bytes())
            .filter(|_| !quote.is_empty())?;
        let (word, original) = self.starts[self.starts.partition_point(|it| it.0 <= at) - 1];
        Some(self.lines.span(original + at - word..original + at - word))
    }
}
