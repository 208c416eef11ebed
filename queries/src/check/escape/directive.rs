//! Directives: comments that hide the findings of one rule in a block or a file.

use std::collections::BTreeMap;

use headwater_engine::page::front_matter;
use headwater_engine::{Db, Fault, Key, Lines, Source, Span, StoredDay, suggest};
use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{blocks, known_rule, parse_until};
use crate::check::{Escape, Finding};

const FIELDS: [&str; 5] = ["allow", "scope", "until", "reason", "note"];

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Directive {
    span: Span,
    rule: String,
    /// The first and last line of its block. `None` for the whole file.
    block: Option<(u32, u32)>,
    #[rkyv(with = StoredDay)]
    until: Date,
    reason: String,
    note: Option<String>,
}

/// Each directive of a file in order, or why it is invalid.
#[salsa::tracked(returns(deref))]
fn directives(db: &dyn Db, file: Source) -> Vec<Result<Directive, Fault>> {
    Key::bytes(db, file).get_or_compute(|| {
        let text = file.text(db).unwrap_or_default();
        if !text.contains("<!--") {
            return Vec::new();
        }
        let lines = Lines::new(text);
        let comments = blocks::comments(text, front_matter(db, file).body_start(text));
        let read = |comment: blocks::Comment| {
            let fields = after_opening(&text[comment.range.clone()])?;
            let block =
                comment.block.map(|it| (lines.line_of(it.start), lines.line_of(it.end - 1)));
            let span = lines.span(comment.range);
            Some(Directive::parse(fields, span, block).map_err(|fault| fault.at(span)))
        };
        comments.into_iter().filter_map(read).collect()
    })
}

pub(in crate::check) fn warm(db: &dyn Db, file: Source) {
    directives(db, file);
}

/// What follows `<!-- headwater`, if the comment is meant as a directive.
fn after_opening(comment: &str) -> Option<&str> {
    let rest = comment.strip_prefix("<!--")?.trim_start().strip_prefix("headwater")?;
    rest.strip_prefix(|c: char| c == ':' || c.is_whitespace())
        .filter(|_| !rest.starts_with(":generated") && !rest.starts_with(":index"))
}

impl Directive {
    fn parse(text: &str, span: Span, block: Option<(u32, u32)>) -> Result<Directive, Fault> {
        let text = text.strip_suffix("-->").filter(|it| !it.contains(['\n', '\r']));
        let text = text.ok_or_else(|| Fault::new("it spans lines", "write it on one line"))?;
        let fields = read_fields(text)?;
        let required = |name: &str| {
            let remedy = "give `allow`, `scope`, `until` and `reason`, before any `note`";
            fields
                .get(name)
                .copied()
                .ok_or_else(|| Fault::new(format!("it has no `{name}`"), remedy))
        };
        let choice = |name: &str, values: [&str; 2]| match required(name)? {
            value if values.contains(&value) => Ok(value),
            value => {
                Err(Fault::new(format!("`{value}` is no {name}"), suggest::one_of(value, values)))
            }
        };
        let rule = known_rule(required("allow")?)?.to_owned();
        let no_block =
            || Fault::new("no block follows it", "put it above the block that it covers");
        let block = match choice("scope", ["file", "block"])? {
            "block" => Some(block.ok_or_else(no_block)?),
            _ => None,
        };
        let until = parse_until(required("until")?)?;
        Ok(Directive {
            span,
            rule,
            block,
            until,
            reason: choice("reason", ["false_positive", "accepted_deviation"])?.to_owned(),
            note: fields.get("note").filter(|it| !it.is_empty()).map(|it| it.to_string()),
        })
    }
}

fn read_fields(text: &str) -> Result<FxHashMap<&str, &str>, Fault> {
    let (mut fields, mut rest) = (FxHashMap::default(), text.trim());
    while !rest.is_empty() {
        let (field, after) = match rest.split_once(char::is_whitespace) {
            Some(parts) if !rest.starts_with("note=") => parts,
            _ => (rest, ""),
        };
        let Some((name, value)) = field.split_once('=') else {
            let remedy = "write each field as `name=value`, with no space around the `=`";
            return Err(Fault::new(format!("`{field}` is no field"), remedy));
        };
        if !FIELDS.contains(&name) {
            return Err(Fault::new(format!("`{name}` is no field"), suggest::one_of(name, FIELDS)));
        }
        if fields.insert(name, value.trim()).is_some() {
            return Err(Fault::new(format!("it gives `{name}` twice"), "keep one"));
        }
        rest = after.trim_start();
    }
    Ok(fields)
}

/// The directives in force, by rule and by the first line of their block.
struct InForce<'db>(BTreeMap<(&'db str, Option<u32>), &'db Directive>);

impl<'db> InForce<'db> {
    fn new(db: &'db dyn Db, file: Source) -> Self {
        let mut index = BTreeMap::new();
        for it in directives(db, file).iter().flatten().filter(|it| it.until >= db.today()) {
            index.entry((it.rule.as_str(), it.block.map(|(first, _)| first))).or_insert(it);
        }
        InForce(index)
    }

    fn covering(&self, finding: &Finding) -> Option<&'db Directive> {
        let (rule, line) = (finding.rule.id(), finding.span.line);
        // Blocks do not overlap, so only the last to start can hold the line.
        let nearest = self.0.range((rule, Some(0))..=(rule, Some(line))).next_back();
        let nearest =
            nearest.map(|(_, it)| it).filter(|it| it.block.is_some_and(|it| line <= it.1));
        nearest.or_else(|| self.0.get(&(rule, None))).copied()
    }
}

/// Marks those of a file's live findings that a directive covers.
pub(super) fn hide(db: &dyn Db, file: Source, findings: &mut [Finding]) {
    let in_force = InForce::new(db, file);
    for finding in findings.iter_mut().filter(|it| it.escape.is_none()) {
        finding.escape = in_force.covering(finding).map(|it| Escape::Directive {
            line: it.span.line,
            reason: it.reason.clone(),
            until: it.until,
            note: it.note.clone(),
        });
    }
}

/// The directives of a file that are invalid, have expired, or cover none of its findings.
pub(super) fn idle(db: &dyn Db, file: Source, findings: &[Finding]) -> Vec<Fault> {
    let in_force = InForce::new(db, file);
    let used: FxHashSet<_> =
        findings.iter().filter_map(|it| Some(in_force.covering(it)?.span)).collect();
    let cause = |directive: &Result<Directive, Fault>| match directive {
        Err(fault) => Some(Fault {
            message: format!("invalid directive: {}", fault.message),
            ..fault.clone()
        }),
        Ok(it) if it.until < db.today() => {
            let message = format!("expired directive: its last day was {}", it.until);
            Some(Fault::new(message, "move `until`, or remove it").at(it.span))
        }
        Ok(it) if used.contains(&it.span) => None,
        Ok(it) => {
            let place = match it.block {
                Some((first, last)) if first == last => format!("on line {first}"),
                Some((first, last)) => format!("on lines {first} to {last}"),
                None => "in this file".to_owned(),
            };
            let message = format!("unused directive: it hides no `{}` {place}", it.rule);
            Some(Fault::new(message, "move or remove it").at(it.span))
        }
    };
    directives(db, file).iter().filter_map(cause).map(|it| it.in_file(file.path(db))).collect()
}
